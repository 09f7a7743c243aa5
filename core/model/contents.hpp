#pragma once

#include <cstdint>
#include <cstdlib>
#include <memory>
#include <span>

#include "core/base/units.hpp"

namespace pitchlab {

// A buffer's bytes, and one bit for each that says whether anything defined it.
// Both start as untouched zero pages, so a large buffer costs only what is written.
// Ranges must lie inside the buffer.
class Contents {
 public:
  Contents() = default;
  // Throws std::bad_alloc.
  explicit Contents(Bytes size);

  Bytes size() const { return size_; }
  std::span<uint8_t> bytes() { return {bytes_.get(), size_.asSize()}; }
  std::span<const uint8_t> bytes() const { return {bytes_.get(), size_.asSize()}; }
  const uint8_t* at(Bytes offset) const { return bytes_.get() + offset.count; }
  uint8_t* at(Bytes offset) { return bytes_.get() + offset.count; }
  // Bit n%64 of word n/64 belongs to byte n.
  std::span<const uint64_t> writtenBits() const { return {written_.get(), (size_.asSize() + 63) / 64}; }

  Bytes countWritten(Bytes offset, Bytes count) const;
  bool isWritten(Bytes offset, Bytes count = Bytes(1)) const { return countWritten(offset, count) == count; }
  void setWritten(Bytes offset, Bytes count, bool written);

  // Copies bytes along with whether they are defined. The ranges must not overlap.
  void copyFrom(const Contents& source, Bytes from, Bytes to, Bytes count);

 private:
  struct Free {
    void operator()(void* memory) const { std::free(memory); }
  };

  uint64_t loadBits(int64_t first, int64_t count) const;
  void storeBits(int64_t first, int64_t count, uint64_t bits);

  Bytes size_;
  std::unique_ptr<uint8_t, Free> bytes_;
  std::unique_ptr<uint64_t, Free> written_;
};

}  // namespace pitchlab
