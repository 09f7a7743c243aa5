#include "core/engine/kernel/memory/warp_addresses.hpp"

#include <bit>

#include "core/engine/ptx/addresses.hpp"

namespace pitchlab {
namespace {

PITCHLAB_WIDE_LOOPS LaneMask matchHighBits(const Addresses& addresses, uint64_t address, unsigned lowBits) {
  LaneMask lanes = 0;
  for (size_t lane = 0; lane < kWarpSize; ++lane) {
    const uint64_t apart = (addresses[lane] ^ address) >> lowBits;
    lanes |= (static_cast<uint32_t>(apart | apart >> 32U) == 0 ? ~0U : 0U) & ptx::kLaneBits[lane];
  }
  return lanes;
}

}  // namespace

LaneMask lanesInFirstObject(const Addresses& addresses, LaneMask lanes) {
  if (std::has_single_bit(lanes)) return lanes;
  const uint64_t first = addresses[ptx::firstLane(lanes)];
  const uint64_t region = ptx::regionOf(first);
  if (region == ptx::kSharedRegion) return lanes & matchHighBits(addresses, first, ptx::SharedSegments::kBits);
  if (region != ptx::kLocalRegion) return lanes & matchHighBits(addresses, first, ptx::kRegionBits);
  // All local objects share their incidents, whose witnesses stay in order if no lane is taken ahead of a lower one.
  const LaneMask others = lanes & ~matchHighBits(addresses, first, ptx::LocalSegments::kBits);
  return lanes & ~others & (others - 1);
}

}  // namespace pitchlab
