#pragma once

#include <cstddef>
#include <cstdint>

// The model's addresses. Each object lies in the middle of a wide region of its own, so that an access which
// misses it, by little or by much, is still known to have meant it. An address's upper 24 bits are its region.
namespace pitchlab::ptx {

inline constexpr unsigned kRegionBits = 40;
// Region 0 holds NULL.
inline constexpr uint64_t kSharedRegion = 1;
inline constexpr uint64_t kLocalRegion = 2;
inline constexpr uint64_t kKernelParameterRegion = 3;
inline constexpr uint64_t kFunctionRegion = 4;
inline constexpr uint64_t kGridRegion = 5;
// An address that a kernel has stored is known again by its bits. So these lie far up, where a pair of ordinary numbers
// does not look like one.
inline constexpr uint64_t kTextureRegion = 0x2D9FFF;
// One for each buffer, and then one for each of the module's variables.
inline constexpr uint64_t kFirstMemoryRegion = kTextureRegion + 1;
// One for each block that a kernel allocates. No address of the host lies that high.
inline constexpr uint64_t kFirstHeapRegion = 0x500000;
inline constexpr uint64_t kHeapRegions = 0x200000;

constexpr bool isHeapRegion(uint64_t region) { return region - kFirstHeapRegion < kHeapRegions; }
// Whether it is that of a function, a texture, one of so many buffers and variables, or a block of the heap.
constexpr bool outlivesBlocks(uint64_t region, size_t objects) {
  return region == kFunctionRegion || region - kTextureRegion <= objects || isHeapRegion(region);
}
constexpr uint64_t regionOf(uint64_t address) { return address >> kRegionBits; }
constexpr uint64_t baseOfRegion(uint64_t region) { return region << kRegionBits; }
constexpr uint64_t middleOfRegion(uint64_t region) { return baseOfRegion(region) + (uint64_t{1} << (kRegionBits - 1)); }
constexpr uint64_t addressOfMemory(size_t index) { return middleOfRegion(kFirstMemoryRegion + index); }

// Shared and local memory part their region into segments of 2^Bits bytes, with an object in the middle of each.
template <unsigned Bits>
struct Segments {
  static constexpr unsigned kBits = Bits;
  static constexpr uint64_t start(size_t segment) { return (uint64_t{segment} << Bits) + (uint64_t{1} << (Bits - 1)); }
  static constexpr size_t segmentOf(uint64_t address) { return (address - baseOfRegion(regionOf(address))) >> Bits; }
};
// One for each shared variable. A shared address must fit 32 bits.
using SharedSegments = Segments<23>;
inline constexpr size_t kMostSharedVariables = 500;

// Two for each call on a thread's stack: its local memory, and its parameters.
using LocalSegments = Segments<26>;
constexpr uint64_t addressOfLocals(size_t depth) {
  return baseOfRegion(kLocalRegion) + LocalSegments::start(2 * depth);
}
constexpr uint64_t addressOfCallParameters(size_t depth) {
  return baseOfRegion(kLocalRegion) + LocalSegments::start(2 * depth + 1);
}

}  // namespace pitchlab::ptx
