#pragma once

#include <array>
#include <span>

#include "core/engine/memory/byte_flags.hpp"

namespace pitchlab {

// Why the GPU's bytes may differ from the model's, although both are right.
struct Uncertainty {
  // One of the GPU's approximate instructions had a part in them.
  bool isApproximate = false;
  // They depend on the order of threads, or on where memory lies.
  bool isVarying = false;

  explicit operator bool() const { return isApproximate || isVarying; }
  bool operator==(const Uncertainty&) const = default;
};

// A buffer's bytes, and for each whether anything defined it, and its uncertainty. Ranges must lie inside the buffer.
class Contents {
 public:
  Contents() = default;
  // Throws std::bad_alloc.
  explicit Contents(Bytes size) : size_(size), bytes_(size.asSize()), written_(size) {}
  Contents copy() const;
  // The very same memory, for those who only read it.
  Contents share() const;
  // Takes a whole buffer's bytes from where they never change, such as a recording. It gets a copy of its own, at
  // another address, only when a non-const at() or bytes() asks for them. Those may then throw std::bad_alloc.
  void borrow(const std::shared_ptr<const uint8_t>& bytes);
  // The same for the bytes that another has borrowed, which must be of the same size.
  void borrowLike(const Contents& other);
  bool isBorrowed() const { return isBorrowed_; }

  Bytes size() const { return size_; }
  std::span<uint8_t> bytes() { return {ownBytes(), size_.asSize()}; }
  std::span<const uint8_t> bytes() const { return {bytes_.data(), size_.asSize()}; }
  const uint8_t* at(Bytes offset) const { return bytes_.data() + offset.count; }
  uint8_t* at(Bytes offset) { return ownBytes() + offset.count; }
  // Bit n%64 of word n/64 belongs to byte n.
  std::span<const uint64_t> writtenBits() const { return {written_.words(), (size_.asSize() + 63) / 64}; }
  std::span<uint64_t> writtenBits() { return {written_.words(), (size_.asSize() + 63) / 64}; }

  Bytes countWritten(Bytes offset, Bytes count) const { return written_.count(offset, count); }
  bool isWritten(Bytes offset, Bytes count = Bytes(1)) const { return written_.areAll(offset, count, true); }
  bool isUnwritten(Bytes offset, Bytes count) const { return written_.areAll(offset, count, false); }
  // Also clears the uncertainty.
  void setWritten(Bytes offset, Bytes count, bool written);

  // False as long as no byte has ever had one.
  bool mayBeUncertain() const { return uncertainty_[0].exists() || uncertainty_[1].exists(); }
  // Those of any byte in the range.
  Uncertainty uncertaintyIn(Bytes offset, Bytes count = Bytes(1)) const;
  // The flags for approximate (0) or varying (1) bytes, laid out as writtenBits(). Null until such a byte exists.
  uint64_t* uncertaintyWords(size_t which) { return uncertainty_.at(which).words(); }
  void addUncertainty(Bytes offset, Bytes count, Uncertainty uncertainty);

  // Copies bytes along with all that is known of them. The ranges must not overlap.
  void copyFrom(const Contents& source, Bytes from, Bytes to, Bytes count);

 private:
  uint8_t* ownBytes() {
    if (isBorrowed_) [[unlikely]]
      stopBorrowing();
    return bytes_.data();
  }
  void stopBorrowing();
  ByteFlags& uncertaintyFlags(size_t which);

  Bytes size_;
  ZeroedArray<uint8_t> bytes_;
  bool isBorrowed_ = false;
  ByteFlags written_;
  // Approximate, then varying. Each exists from its first use.
  std::array<ByteFlags, 2> uncertainty_;
};

}  // namespace pitchlab
