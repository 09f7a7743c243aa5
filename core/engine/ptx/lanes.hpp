#pragma once

#include <array>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <cstring>

#include "platform/processor.hpp"

// The interpreter works on a whole warp at once. These are its values: one for each of the 32 lanes.
namespace pitchlab::ptx {

inline constexpr size_t kWarpSize = 32;

// One bit for each thread of a warp.
using LaneMask = uint32_t;
inline constexpr LaneMask kAllLanes = ~LaneMask{0};

template <class T>
using Lanes = std::array<T, kWarpSize>;

// A table, since loops that read it become vector instructions where those that shift do not.
inline constexpr Lanes<LaneMask> kLaneBits = [] {
  Lanes<LaneMask> bits{};
  for (size_t lane = 0; lane < kWarpSize; ++lane) bits[lane] = LaneMask{1} << lane;
  return bits;
}();

inline bool hasLane(LaneMask lanes, size_t lane) { return (lanes & kLaneBits[lane]) != 0; }
inline size_t firstLane(LaneMask lanes) { return static_cast<size_t>(std::countr_zero(lanes)); }

template <class Visit>
void forEachLane(LaneMask lanes, const Visit& visit) {
  for (; lanes != 0; lanes &= lanes - 1) visit(firstLane(lanes));
}

// What is known of a value besides its bits, as a set of flags. A result has the marks of its operands, so they follow
// a value through registers and memory to where it decides a branch or is stored.
using Marks = uint8_t;
// It stems from memory or a register that nothing wrote.
inline constexpr Marks kUndefined = 1;
// An approximate instruction had a part in it, so the GPU's last bits may differ.
inline constexpr Marks kApproximate = 2;
// It depends on the order of threads, on time, or on where memory lies.
inline constexpr Marks kVarying = 4;
// It was read from global or shared memory.
inline constexpr Marks kLoaded = 8;
// It stems from a real pointer or texture, and not from a number that only looks like one.
inline constexpr Marks kAddress = 16;
// With kUndefined: its first bytes have a value, as when a struct's member is loaded along with the padding behind it.
inline constexpr Marks kPadded = 32;

// By a byte: a word that has all bits of one byte for each of its bits.
inline constexpr std::array<uint64_t, 256> kByteMasks = [] {
  std::array<uint64_t, 256> masks{};
  for (size_t bits = 1; bits < masks.size(); ++bits) masks[bits] = masks[bits / 2] << 8U | (bits % 2 * 0xFFU);
  return masks;
}();

// The marks of 32 values, a byte each. They are tested eight at a time, as words.
struct LaneMarks {
  Lanes<Marks> lanes{};

  void set(LaneMask mask, Marks marks) {
    if (mask == kAllLanes) {
      using All [[gnu::vector_size(kWarpSize)]] = Marks;
      const All all = All{} + marks;
      std::memcpy(lanes.data(), &all, sizeof all);
      return;
    }
    auto words = std::bit_cast<std::array<uint64_t, 4>>(lanes);
    for (size_t word = 0; word < words.size(); ++word)
      words[word] ^= (words[word] ^ 0x0101010101010101U * marks) & bytesIn(mask, word);
    lanes = std::bit_cast<Lanes<Marks>>(words);
  }
  // The marks that any of these lanes has, and those that all have.
  Marks anyOf(LaneMask mask) const { return joined(mask, 0); }
  Marks allOf(LaneMask mask) const { return static_cast<Marks>(~joined(mask, ~uint64_t{0})); }
  // The lanes that have one particular mark.
  LaneMask with(Marks mark) const {
    // The product gathers the lowest bit of each of eight bytes.
    const auto words = std::bit_cast<std::array<uint64_t, 4>>(lanes);
    LaneMask mask = 0;
    for (size_t word = 0; word < words.size(); ++word) {
      const uint64_t bits = words[word] >> std::countr_zero(mark) & 0x0101010101010101U;
      mask |= static_cast<LaneMask>(bits * 0x0102040810204080U >> 56U) << (8 * word);
    }
    return mask;
  }

 private:
  // All bits of the bytes that stand for the mask's lanes in one word.
  static uint64_t bytesIn(LaneMask mask, size_t word) { return kByteMasks[mask >> (8 * word) & 0xFFU]; }

  Marks joined(LaneMask mask, uint64_t flip) const {
    const auto wordAt = [&](size_t word) {
      uint64_t bits = 0;
      std::memcpy(&bits, &lanes[8 * word], sizeof bits);
      return bits ^ flip;
    };
    // Mostly all lanes have the same.
    const uint64_t first = wordAt(0);
    if (first == std::rotl(first, 8) && first == wordAt(1) && first == wordAt(2) && first == wordAt(3) && mask != 0)
      return static_cast<Marks>(first);
    uint64_t any = 0;
    for (size_t word = 0; word < 4; ++word) any |= wordAt(word) & bytesIn(mask, word);
    any |= any >> 32U;
    any |= any >> 16U;
    return static_cast<Marks>(any | any >> 8U);
  }
};

// One PTX register across a warp. Values of up to 32 bits are narrow, and a predicate is all ones or zero.
struct alignas(32) Register {
  union {
    Lanes<uint64_t> wide{};
    Lanes<uint32_t> narrow;
  };
  LaneMarks marks;

  uint64_t get(size_t lane, bool isWide) const { return isWide ? wide[lane] : narrow[lane]; }
  void set(size_t lane, bool isWide, uint64_t bits) {
    if (isWide) {
      wide[lane] = bits;
    } else {
      narrow[lane] = static_cast<uint32_t>(bits);
    }
  }
  // Of a predicate.
  LaneMask trueLanes() const {
    LaneMask mask = 0;
    for (size_t lane = 0; lane < kWarpSize; ++lane) mask |= narrow[lane] & kLaneBits[lane];
    return mask;
  }
};

}  // namespace pitchlab::ptx
