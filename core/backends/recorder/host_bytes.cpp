#include "core/backends/recorder/host_bytes.hpp"

#include <algorithm>
#include <cstring>

#include "core/backends/recorder/host_memory.hpp"
#include "core/engine/ptx/addresses.hpp"

namespace pitchlab {
namespace {

constexpr size_t kWord = 4;
constexpr size_t kMostRuns = 8;
// A step for each short gap would tell nobody anything.
constexpr size_t kShortGap = 256;
// How far isLoneWord looks.
constexpr size_t kLoneReach = 4096 * kWord;

Bytes sizeIn(size_t count) { return Bytes(static_cast<int64_t>(count)); }

// `size` is at least a word.
std::vector<uint8_t> repeatedPattern(size_t size, uint32_t pattern) {
  std::vector<uint8_t> bytes(size);
  std::memcpy(bytes.data(), &pattern, kWord);
  for (size_t done = kWord; done < size; done *= 2)
    std::memcpy(&bytes[done], bytes.data(), std::min(done, size - done));
  return bytes;
}

// Among millions of random numbers, one may be the pattern by chance. What a program forgets to write is seldom a
// single word with thousands of written ones on both sides.
bool isLoneWord(std::span<const uint8_t> bytes, size_t at, uint32_t pattern) {
  if (at < kLoneReach || at + kLoneReach + kWord > bytes.size()) return false;
  for (size_t distance = kWord; distance <= kLoneReach; distance += kWord) {
    if (std::memcmp(&bytes[at - distance], &pattern, kWord) == 0) return false;
    if (std::memcmp(&bytes[at + distance], &pattern, kWord) == 0) return false;
  }
  return true;
}

// From the first piece that differs to the last. Empty if none does.
Region changedPieces(Session& session, Address start, ExpectedBytes& expected, Bytes from, Bytes to) {
  std::vector<uint8_t> piece(std::min(ExpectedBytes::kPiece, to - from).asSize());
  const auto differs = [&](Bytes at) {
    const std::span wanted = std::span(piece).first(std::min(ExpectedBytes::kPiece, to - at).asSize());
    const size_t count = session.program.readInto(start + at.asSize(), wanted);
    return count > 0 && std::memcmp(piece.data(), expected.at(at, sizeIn(count)).data(), count) != 0;
  };
  Bytes first = from;
  while (first < to && !differs(first)) first = first + ExpectedBytes::kPiece;
  if (first >= to) return {};
  Bytes last = first + ExpectedBytes::kPiece * ((to - first - Bytes(1)) / ExpectedBytes::kPiece);
  while (last > first && !differs(last)) last = last - ExpectedBytes::kPiece;
  return {first, std::min(last + ExpectedBytes::kPiece, to) - first};
}

// Collects changed words into runs. A run may bridge a short gap, but never a word that is unwritten.
class RunFinder {
 public:
  RunFinder(std::span<const uint8_t> bytes, uint32_t pattern, size_t mostRuns)
      : bytes_(bytes), pattern_(pattern), mostRuns_(mostRuns) {}

  // `before` is what the bytes from `start` on were.
  void compare(size_t start, std::span<const uint8_t> before) {
    const std::span now = bytes_.subspan(start, before.size());
    if (std::memcmp(now.data(), before.data(), now.size()) == 0) return;
    // Eight bytes at a time, since a pointer must not be cut in two.
    for (size_t at = 0; at < now.size(); at += 2 * kWord) {
      const std::array words = wordsAt(now, at);
      const std::array old = wordsAt(before, at);
      const std::array isUnwritten{words[0] == pattern_ && !isLoneWord(bytes_, start + at, pattern_),
                                   words[1] == pattern_ && !isLoneWord(bytes_, start + at + kWord, pattern_)};
      const bool hasChanged = (!isUnwritten[0] && words[0] != old[0]) || (!isUnwritten[1] && words[1] != old[1]);
      for (size_t half = 0; half < 2 && at + half * kWord < now.size(); ++half) {
        if (isUnwritten[half]) {
          mayJoin_ = false;
        } else if (hasChanged) {
          add(start + at + half * kWord);
        }
      }
    }
  }

  // One run stands for too many.
  std::vector<Region> runs(Bytes from) {
    if (runs_.size() > mostRuns_) runs_ = {{runs_.front().first, runs_.back().second}};
    std::vector<Region> regions;
    regions.reserve(runs_.size());
    for (const auto& [start, end] : runs_) regions.push_back({from + sizeIn(start), sizeIn(end - start)});
    return regions;
  }

 private:
  // What lies beyond the end counts as unwritten.
  std::array<uint32_t, 2> wordsAt(std::span<const uint8_t> bytes, size_t at) const {
    std::array words{pattern_, pattern_};
    if (at + sizeof words <= bytes.size()) {
      std::memcpy(words.data(), &bytes[at], sizeof words);
    } else {
      std::memcpy(words.data(), &bytes[at], bytes.size() - at);
    }
    return words;
  }

  void add(size_t word) {
    const bool isApart = !mayJoin_ || word > runs_.back().second + kShortGap;
    if (isApart && runs_.size() <= mostRuns_) runs_.emplace_back(word, word);
    runs_.back().second = std::min(word + kWord, bytes_.size());
    mayJoin_ = true;
  }

  std::span<const uint8_t> bytes_;
  uint32_t pattern_;
  size_t mostRuns_;
  std::vector<std::pair<size_t, size_t>> runs_;
  bool mayJoin_ = false;
};

// Two neighbours in a long array of numbers can equal an address by chance.
bool holdsOnlyNumbers(const HostType& type) {
  return type.form == HostType::Form::Real || (type.isInteger() && (type.size == 2 || type.size == 4));
}

}  // namespace

std::span<const uint8_t> ExpectedBytes::at(Bytes from, Bytes count) {
  const std::span own(contents_.at(from), count.asSize());
  const bool isWritten = contents_.isWritten(from, count);
  const bool mayHaveAddresses = contents_.uncertaintyIn(from, count).isVarying;
  if (isWritten && !mayHaveAddresses) return own;
  if (contents_.isUnwritten(from, count)) {
    if (unwritten_.size() < own.size() + kWord)
      unwritten_ = repeatedPattern(own.size() + kWord, session_.addresses.unwritten);
    return std::span(unwritten_).subspan(from.asSize() % kWord, own.size());
  }
  piece_.assign(own.begin(), own.end());
  if (mayHaveAddresses) translateAddresses(from);
  if (!isWritten) markUnwritten(from);
  return piece_;
}

void ExpectedBytes::markUnwritten(Bytes from) {
  const std::span<const uint64_t> written = contents_.writtenBits();
  const uint32_t pattern = session_.addresses.unwritten;
  for (size_t at = 0; at < piece_.size(); ++at) {
    const size_t place = from.asSize() + at;
    if ((written[place / 64] >> (place % 64) & 1U) == 0)
      piece_[at] = static_cast<uint8_t>(pattern >> (8 * (place % kWord)));
  }
}

// The model marks the addresses that it stores as varying.
void ExpectedBytes::translateAddresses(Bytes from) {
  const AddressBook& addresses = session_.addresses;
  for (size_t at = (8 - from.asSize() % 8) % 8; at + 8 <= piece_.size(); at += 8) {
    uint64_t value = 0;
    std::memcpy(&value, &piece_[at], sizeof value);
    const uint64_t id = ptx::regionOf(value) - ptx::kFirstMemoryRegion;
    const uint64_t texture = value - ptx::baseOfRegion(ptx::kTextureRegion);
    const bool isBuffer =
        id < addresses.memories.size() && value - ptx::addressOfMemory(id) <= session_.plan().buffers[id].size.asSize();
    if ((!isBuffer && texture >= addresses.textures.size()) || !contents_.uncertaintyIn(from + sizeIn(at)).isVarying)
      continue;
    value =
        isBuffer ? addresses.memories[id].address + (value - ptx::addressOfMemory(id)) : AddressBook::handleOf(texture);
    std::memcpy(&piece_[at], &value, sizeof value);
  }
}

HostChanges hostChangesIn(Session& session, const Memory& memory, const Contents& known, Bytes from, Bytes to) {
  ExpectedBytes expected(session, known);
  const Region changed = changedPieces(session, memory.address, expected, from, to);
  if (changed.isEmpty()) return {};
  HostChanges changes{std::max(from, changed.offset - sizeIn(kLoneReach)), {}, {}};
  const Bytes end = std::min(to, changed.end() + sizeIn(kLoneReach));
  changes.bytes = session.program.read(memory.address + changes.from.asSize(), (end - changes.from).asSize());

  // A struct's padding is never written either.
  const bool isOpaque = memory.element && !memory.element->name.empty();
  RunFinder finder(changes.bytes, session.addresses.unwritten, isOpaque ? 1 : kMostRuns);
  const Bytes size = sizeIn(changes.bytes.size());
  for (Bytes at; at < size; at = at + ExpectedBytes::kPiece)
    finder.compare(at.asSize(), expected.at(changes.from + at, std::min(ExpectedBytes::kPiece, size - at)));
  changes.runs = finder.runs(changes.from);
  return changes;
}

std::vector<std::pair<Bytes, Address>> pointersIn(Session& session, const Memory& memory, Bytes from,
                                                  std::span<const uint8_t> bytes) {
  const HostType* type = memory.hostType != nullptr ? &withoutExtents(*memory.hostType) : nullptr;
  if (type != nullptr && holdsOnlyNumbers(*type) && bytes.size() > ExpectedBytes::kPiece.asSize()) return {};
  std::set<int64_t> typed;
  for (const ParameterPart& part : type != nullptr ? scalarsOf(*type, 4096) : std::vector<ParameterPart>()) {
    if (part.form == ParameterPart::Form::Pointer) typed.insert(part.offset.count);
  }
  // Pinned memory has ordinary addresses, which two ints can equal.
  const bool mayHoldPinned = type == nullptr || type->size == 0 || type->form == HostType::Form::Union;
  const bool hasTypedPointers = !typed.empty();
  std::vector<std::pair<Bytes, Address>> found;
  const Plan& plan = session.plan();
  for (size_t at = (8 - from.asSize() % 8) % 8; at + 8 <= bytes.size(); at += 8) {
    Address value = 0;
    std::memcpy(&value, &bytes[at], sizeof value);
    // The addresses that can be told by their value have 33 to 47 bits.
    if (!hasTypedPointers && (value >> 32U == 0 || value >> 47U != 0)) continue;
    const Bytes place = from + sizeIn(at);
    const auto target =
        mayHoldPinned && value >> 32U != 0 ? knownPointerAt(session, value) : session.addresses.onDevice(value);
    const bool isInside =
        target && target->offset >= Bytes(0) && target->offset <= plan.buffers[target->buffer.value_or(0)].size;
    if (isInside || session.addresses.textureAt(value) ||
        (value != 0 && hasTypedPointers && typed.contains(place.count % type->size)))
      found.emplace_back(place, value);
  }
  return found;
}

}  // namespace pitchlab
