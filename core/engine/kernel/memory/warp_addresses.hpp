#pragma once

#include <algorithm>

#include "core/base/units.hpp"
#include "core/engine/ptx/lanes.hpp"

// Arithmetic on the addresses of a whole warp, in loops that become vector instructions. It all wraps around.
namespace pitchlab {

using ptx::forEachLane;
using ptx::hasLane;
using ptx::kWarpSize;
using ptx::LaneMask;
using ptx::Lanes;

using Addresses = Lanes<uint64_t>;

inline Bytes bytesOf(uint64_t offset) { return Bytes(static_cast<int64_t>(offset)); }

// The first of `lanes`, with others of them that point into the same object or miss the same one.
LaneMask lanesInFirstObject(const Addresses& addresses, LaneMask lanes);

// Lanes 0 to 7, 8 to 15 and so on.
inline constexpr size_t kOctet = 8;

// Whether each lane is `step` bytes further than the one before it, within its octet.
template <class Address>
bool hasOctetsOf(const Lanes<Address>& addresses, Address step) {
  using Vector [[gnu::vector_size(32)]] = Address;
  constexpr size_t kAtOnce = sizeof(Vector) / sizeof(Address);
  static constexpr std::array<Address, kOctet> kPlaces{0, 1, 2, 3, 4, 5, 6, 7};
  Vector differences = {};
#pragma GCC unroll 8
  for (size_t lane = 0; lane < kWarpSize; lane += kAtOnce) {
    Vector own;
    Vector places;
    std::memcpy(&own, &addresses[lane], sizeof own);
    std::memcpy(&places, &kPlaces[lane % kOctet], sizeof places);
    differences |= (own - places * step) ^ addresses[lane - lane % kOctet];
  }
  const auto words = std::bit_cast<std::array<uint64_t, 4>>(differences);
  return (words[0] | words[1] | words[2] | words[3]) == 0;
}

// Where some lanes go in one object. It has no initializers, since locate() fills it for every access.
//
// Mostly a warp's lanes take neighbouring cells, or all the same one: across the warp, or in each row of a narrow
// block. Those lanes are a run, which is checked, moved and logged in one piece.
struct alignas(32) WarpPlace {
  // Those of other lanes may be unset.
  Addresses offsets;
  // The bytes lie between these, which need not be the tightest bounds.
  uint64_t lowerBound;
  uint64_t upperBound;
  // The lanes in each run: 8, 16 or 32 if the whole warp falls into such runs, and else 1.
  size_t run;
  // Whether all lanes of a run have one address.
  bool isRepeated;
  // Whether every lane's bytes are aligned and inside.
  bool fits;

  bool isContiguous() const { return run > 1 && !isRepeated; }
  // For lanes that take `size` bytes each.
  size_t bytesPerRun(size_t size) const { return isRepeated ? size : run * size; }
  // `visit` gets each run's first lane.
  template <class Visit>
  void forEachRun(LaneMask lanes, const Visit& visit) const {
    if (run == 1) return forEachLane(lanes, visit);
    for (size_t lane = 0; lane < kWarpSize; lane += run) visit(lane);
  }

  template <class Address>
  void setOffsets(const Lanes<Address>& __restrict addresses, uint64_t base) {
    for (size_t lane = 0; lane < kWarpSize; ++lane) offsets[lane] = addresses[lane] - base;
  }

  // Sets the rest from the offsets. Each lane takes `size` bytes, a power of two, from an object of `room` bytes.
  //
  // It takes no minimum or maximum, which AVX2 lacks for 64 bits. The AND of the offsets is at most the least, and
  // their OR at least the greatest. A run is outside if its offset, or the room that is left behind it, is negative.
  void locate(LaneMask lanes, uint64_t size, uint64_t room) {
    run = 1;
    isRepeated = false;
    if (lanes == ptx::kAllLanes) findRuns(size);
    const uint64_t bytes = bytesPerRun(size);
    uint64_t anyBits = 0;
    uint64_t allBits = ~uint64_t{0};
    uint64_t anySpare = 0;
    const auto include = [&](size_t lane) {
      anyBits |= offsets[lane];
      allBits &= offsets[lane];
      anySpare |= room - bytes - offsets[lane];
    };
    if (run == 1 && lanes == ptx::kAllLanes) {
      for (size_t lane = 0; lane < kWarpSize; ++lane) include(lane);
    } else {
      forEachRun(lanes, include);
    }
    fits = (anyBits | anySpare) >> 62U == 0 && (anyBits & (size - 1)) == 0;
    lowerBound = allBits;
    upperBound = std::min(anyBits + bytes, room);
  }

 private:
  void findRuns(uint64_t size) {
    const uint64_t step = offsets[1] - offsets[0];
    if ((step != size && step != 0) || !hasOctetsOf(offsets, step)) return;
    isRepeated = step == 0;
    const auto follows = [&](size_t lane) { return offsets[lane] == offsets[lane - 1] + step; };
    run = kOctet;
    if (follows(8) && follows(24)) run = follows(16) ? 32 : 16;
  }
};

}  // namespace pitchlab
