#pragma once

#include "core/engine/kernel/order/hand_overs.hpp"

namespace pitchlab {

// The access that is being made, with all that orders earlier accesses before it.
struct CurrentAccess {
  AccessStamp stamp;
  uint32_t blockStart = 0;
  uint32_t barrier = 0;
  uint32_t gridBarrier = 1;
  uint32_t warpSync = 0;
  // Shared memory starts afresh with each block.
  bool outlivesBlocks = true;
  // An atomic access whose value is compared, so that its thread acts on the writes that came before.
  bool waits = false;
  // Null in a kernel that has none.
  const HandOvers* handOvers = nullptr;

  // The stamp of a warp has its first thread. This gives that of one lane.
  CurrentAccess byLane(size_t lane) const {
    return {{stamp.bits | lane}, blockStart, barrier, gridBarrier, warpSync, outlivesBlocks, waits, handOvers};
  }

  // Whether no barrier, and no __syncwarp of the whole warp, lies between the two accesses.
  bool isConcurrentWith(AccessStamp earlier) const {
    const uint32_t time = earlier.time();
    // A barrier orders the threads of its block, and not two blocks.
    if (time < barrier) return isInOtherBlock(earlier);
    return isInOtherWarp(earlier) || (time >= warpSync && AccessStamp{earlier.bits ^ stamp.bits}.has(
                                                              AccessStamp::kLane | AccessStamp::kManyThreads));
  }
  // Whether the GPU could make the two accesses in either order.
  bool isUnorderedWith(AccessStamp earlier) const {
    return isConcurrentWith(earlier) && (handOvers == nullptr || !handOvers->hasSeen(stamp.thread(), earlier));
  }

  bool isInOtherBlock(AccessStamp earlier) const {
    return outlivesBlocks && earlier.time() >= gridBarrier && earlier.time() < blockStart;
  }
  // Only for an access of the same block.
  bool isInOtherWarp(AccessStamp earlier) const {
    return ((earlier.bits ^ stamp.bits) & (AccessStamp::kThread | AccessStamp::kManyWarps)) > AccessStamp::kLane;
  }
  // Whether it is ordered before all that is still to come.
  bool isPast(AccessStamp earlier) const {
    return earlier.time() < gridBarrier || (!outlivesBlocks && earlier.time() < barrier);
  }
};

}  // namespace pitchlab
