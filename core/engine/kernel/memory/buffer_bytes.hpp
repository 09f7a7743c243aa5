#pragma once

#include <atomic>
#include <utility>

#include "core/engine/kernel/memory/lane_values.hpp"

namespace pitchlab {

// A buffer's Contents as a worker reads and writes them: the bytes, and the flags that have a bit for each byte.
//
// Workers store side by side. They never touch the same cell, or else the attempt is thrown away, but two cells may
// have their flags in one byte. So flags are read in words, of which only the cell's own bits count, and a byte that
// is not wholly the cell's is changed atomically.
struct BufferBytes {
  enum Flag : uint8_t { Written, Approximate, Varying };
  static constexpr size_t kFlags = 3;
  // The most bytes whose flags are read or set at once.
  static constexpr size_t kMostAtOnce = 32;

  uint8_t* bytes = nullptr;
  // Null for an uncertainty that no byte has had.
  std::array<uint8_t*, kFlags> flags{};

  // Before any store, the contents must have been given bytes of their own.
  static BufferBytes of(Contents& contents) {
    const auto asBytes = [](uint64_t* words) { return reinterpret_cast<uint8_t*>(words); };
    return {const_cast<uint8_t*>(std::as_const(contents).bytes().data()),
            {asBytes(contents.writtenBits().data()), asBytes(contents.uncertaintyWords(0)),
             asBytes(contents.uncertaintyWords(1))}};
  }

  static uint64_t maskOf(size_t count) { return (uint64_t{1} << count) - 1; }

  // From the lowest bit on, those of the bytes from `offset` on.
  uint64_t flagsAt(Flag flag, uint64_t offset) const {
    return flags[flag] == nullptr ? 0 : valueAt<uint64_t>(flags[flag] + offset / 8) >> (offset % 8);
  }

  void setFlags(Flag flag, uint64_t offset, size_t count, bool isSet, bool hasCompany) const {
    const uint64_t wrong = (flagsAt(flag, offset) ^ (isSet ? ~uint64_t{0} : 0)) & maskOf(count);
    if (wrong == 0) return;
    uint8_t* at = flags[flag] + offset / 8;
    if (count == kMostAtOnce && offset % 8 == 0) return setValueAt(at, isSet ? ~0U : 0U);
    for (uint64_t flips = wrong << (offset % 8); flips != 0; flips >>= 8U, ++at) {
      const auto own = static_cast<uint8_t>(flips);
      if (hasCompany && own != 0xFF) {
        std::atomic_ref(*at).fetch_xor(own, std::memory_order_relaxed);
      } else {
        *at ^= own;
      }
    }
  }
};

}  // namespace pitchlab
