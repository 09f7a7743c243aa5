#pragma once

#include <span>

#include "core/engine/kernel/threads/execution.hpp"

// What the threads of a warp or a block do together.
namespace pitchlab {

inline bool isShuffle(ptx::Collective kind) {
  using enum ptx::Collective;
  return kind == Up || kind == Down || kind == Butterfly || kind == Index;
}

struct ShuffleSource {
  uint32_t lane = 0;
  bool isInRange = false;
};

// As the PTX manual defines shfl.sync. `limits` packs the last lane that may be read, and the mask that parts the warp
// into segments. A lane whose source is out of range keeps its own value.
inline ShuffleSource shuffleSource(ptx::Collective kind, uint32_t ownLane, uint32_t distance, uint32_t limits) {
  using enum ptx::Collective;
  const auto lane = static_cast<int>(ownLane);
  const auto step = static_cast<int>(distance & 31U);
  const auto segment = static_cast<int>(limits >> 8U & 31U);
  const int bound = (lane & segment) | (static_cast<int>(limits & 31U) & ~segment);
  int source = (lane & segment) | (step & ~segment);
  if (kind == Up) source = lane - step;
  if (kind == Down) source = lane + step;
  if (kind == Butterfly) source = lane ^ step;
  const bool isInRange = kind == Up ? source >= bound : source <= bound;
  return {isInRange ? static_cast<uint32_t>(source) : ownLane, isInRange};
}

// The live lanes that a group at a shuffle, a vote or a __syncwarp names in its masks.
LaneMask lanesAwaited(const Warp& warp, const Group& group);

// Carries out a shuffle, a vote or a __syncwarp among the groups. They may be at different instructions of the same
// kind, as after a branch. It is the caller who moves them on.
void performCollective(Execution& execution, Warp& warp, std::span<Group* const> groups);

// All live lanes are at a barrier. Gives __syncthreads_count, _and and _or their results.
void reduceInBlock(std::vector<Warp>& warps);

}  // namespace pitchlab
