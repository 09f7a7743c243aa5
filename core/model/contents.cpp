#include "core/model/contents.hpp"

#include <algorithm>
#include <bit>
#include <cstring>
#include <new>

namespace pitchlab {
namespace {

constexpr uint64_t kAllBits = ~uint64_t{0};

uint64_t lowBits(int64_t count) { return kAllBits >> (64 - count); }

// Splits a range of bits where its words end.
template <class Visit>
void forEachWordPart(Bytes offset, Bytes count, const Visit& visit) {
  const int64_t end = offset.count + count.count;
  for (int64_t first = offset.count; first < end;) {
    const int64_t length = std::min(64 - first % 64, end - first);
    visit(first, length);
    first += length;
  }
}

}  // namespace

Contents::Contents(Bytes size)
    : size_(size),
      bytes_(static_cast<uint8_t*>(std::calloc(size.asSize() + 1, 1))),
      written_(static_cast<uint64_t*>(std::calloc(size.asSize() / 64 + 1, sizeof(uint64_t)))) {
  if (!bytes_ || !written_) throw std::bad_alloc();
}

uint64_t Contents::loadBits(int64_t first, int64_t count) const {
  const uint64_t* word = written_.get() + first / 64;
  const int64_t shift = first % 64;
  uint64_t bits = word[0] >> shift;
  if (shift + count > 64) bits |= word[1] << (64 - shift);
  return bits & lowBits(count);
}

void Contents::storeBits(int64_t first, int64_t count, uint64_t bits) {
  uint64_t& word = written_.get()[first / 64];
  const uint64_t mask = lowBits(count) << (first % 64);
  word = (word & ~mask) | ((bits << (first % 64)) & mask);
}

Bytes Contents::countWritten(Bytes offset, Bytes count) const {
  int64_t total = 0;
  forEachWordPart(offset, count, [&](int64_t first, int64_t length) {
    const uint64_t bits = loadBits(first, length);
    total += bits == lowBits(length) ? length : std::popcount(bits);
  });
  return Bytes(total);
}

void Contents::setWritten(Bytes offset, Bytes count, bool written) {
  forEachWordPart(offset, count,
                  [&](int64_t first, int64_t length) { storeBits(first, length, written ? kAllBits : 0); });
}

void Contents::copyFrom(const Contents& source, Bytes from, Bytes to, Bytes count) {
  std::memcpy(at(to), source.at(from), count.asSize());
  const int64_t shift = from.count - to.count;
  forEachWordPart(to, count, [&](int64_t first, int64_t length) {
    storeBits(first, length, source.loadBits(first + shift, length));
  });
}

}  // namespace pitchlab
