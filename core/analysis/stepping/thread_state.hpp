#pragma once

#include "core/analysis/stepping/places.hpp"

namespace pitchlab {

struct ShownVariable {
  std::string name;
  std::string value;
  // By the line that has just run.
  bool hasChanged = false;
};

// One thread, just after a moment of its block.
struct ThreadState {
  // Whether it has run the moment's line, and whether it has left the kernel.
  bool isActive = false;
  bool hasEnded = false;
  // The last line that it ran, and the function that this is in. Empty without a debug build.
  int line = 0;
  std::string function;
  // Those in scope that have a value, in the order in which they got their first.
  std::vector<ShownVariable> variables;
  // Its accesses in the moment.
  std::vector<const MemoryEvent*> accesses;
};

ThreadState threadStateAt(const Places& places, size_t moment, int thread);

// By warp: the lanes that run the moment's line, and those that have left the kernel before it.
struct LaneStates {
  std::vector<uint32_t> active;
  std::vector<uint32_t> ended;
};
LaneStates laneStatesAt(const BlockSteps& block, size_t moment);

}  // namespace pitchlab
