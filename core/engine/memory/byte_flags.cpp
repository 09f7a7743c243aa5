#include "core/engine/memory/byte_flags.hpp"

#include <algorithm>
#include <bit>
#include <cstring>

#include "platform/processor.hpp"

namespace pitchlab {
namespace {

constexpr uint64_t kAllBits = ~uint64_t{0};

uint64_t lowBits(int64_t count) { return kAllBits >> (64 - count); }

// Splits a range of bits into parts of a word at its ends, and the whole words between them.
template <class VisitPart, class VisitWords>
void split(Bytes offset, Bytes count, const VisitPart& visitPart, const VisitWords& visitWords) {
  if (count <= Bytes(0)) return;
  const int64_t head = std::min(-offset.count & 63, count.count);
  const int64_t words = (count.count - head) / 64;
  const int64_t tail = (count.count - head) % 64;
  if (head > 0) visitPart(offset.count, head);
  if (words > 0) visitWords((offset.count + head) / 64, words);
  if (tail > 0) visitPart(offset.count + count.count - tail, tail);
}

PITCHLAB_WIDE_LOOPS int64_t countBits(const uint64_t* words, int64_t count) {
  int64_t total = 0;
  for (int64_t i = 0; i < count; ++i) total += std::popcount(words[i]);
  return total;
}

PITCHLAB_WIDE_LOOPS void copyShifted(const uint64_t* __restrict from, int64_t shift, uint64_t* __restrict to,
                                     int64_t count) {
  for (int64_t i = 0; i < count; ++i) to[i] = from[i] >> shift | from[i + 1] << (64 - shift);
}

}  // namespace

uint64_t ByteFlags::load(int64_t first, int64_t count) const {
  const uint64_t* word = words() + first / 64;
  const int64_t shift = first % 64;
  uint64_t bits = word[0] >> shift;
  if (shift + count > 64) bits |= word[1] << (64 - shift);
  return bits & lowBits(count);
}

void ByteFlags::store(int64_t first, int64_t count, uint64_t bits) {
  uint64_t& word = words()[first / 64];
  const uint64_t mask = lowBits(count) << (first % 64);
  word = (word & ~mask) | ((bits << (first % 64)) & mask);
}

Bytes ByteFlags::count(Bytes offset, Bytes length) const {
  if (length <= Bytes(0) || areAll(offset, length, true)) return std::max(length, Bytes(0));
  int64_t total = 0;
  split(
      offset, length, [&](int64_t first, int64_t part) { total += std::popcount(load(first, part)); },
      [&](int64_t word, int64_t count) { total += countBits(words() + word, count); });
  return Bytes(total);
}

bool ByteFlags::areAll(Bytes offset, Bytes length, bool isSet) const {
  const uint64_t wanted = isSet ? kAllBits : 0;
  bool holds = true;
  split(
      offset, length,
      [&](int64_t first, int64_t part) { holds = holds && load(first, part) == (wanted & lowBits(part)); },
      [&](int64_t word, int64_t count) {
        const uint64_t* first = words() + word;
        holds = holds && *first == wanted && std::memcmp(first, first + 1, static_cast<size_t>(count - 1) * 8) == 0;
      });
  return holds;
}

void ByteFlags::set(Bytes offset, Bytes length, bool isSet) {
  split(
      offset, length, [&](int64_t first, int64_t part) { store(first, part, isSet ? kAllBits : 0); },
      [&](int64_t word, int64_t count) {
        std::memset(words() + word, isSet ? 0xFF : 0, static_cast<size_t>(count) * 8);
      });
}

void ByteFlags::copyFrom(const ByteFlags& source, Bytes from, Bytes to, Bytes length) {
  const int64_t shift = from.count - to.count;
  split(
      to, length, [&](int64_t first, int64_t part) { store(first, part, source.load(first + shift, part)); },
      [&](int64_t word, int64_t count) {
        const int64_t first = word * 64 + shift;
        if (first % 64 != 0) return copyShifted(source.words() + first / 64, first % 64, words() + word, count);
        std::memcpy(words() + word, source.words() + first / 64, static_cast<size_t>(count) * 8);
      });
}

}  // namespace pitchlab
