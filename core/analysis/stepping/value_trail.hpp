#pragma once

#include "core/analysis/stepping/places.hpp"

namespace pitchlab {

// The accesses of one line to one array that had a part in a value.
struct TrailStage {
  // How many stages lie between it and the value.
  int depth = 0;
  // It read what nothing had written, or went outside its array.
  bool isFaulty = false;
  // In the order in which they were made.
  std::vector<const MemoryEvent*> events = {};
};

// Why a value is where it is: its write, the reads that this was computed from, the writes that those saw, and so on
// through shared memory to the block's inputs. An index that only chose among cells is not followed.
struct ValueTrail {
  // Each stage is followed by those that led to it. Empty if the block has not written the cell.
  std::vector<TrailStage> stages;
  // There were more events than were asked for.
  bool isCut = false;
};

// For the cell as it is after the moment. Points into the block.
ValueTrail trailOf(const Places& places, EventPlace cell, size_t moment, size_t mostEvents);

// The reads of buffers where the trail ends.
std::vector<const MemoryEvent*> inputsOf(const ValueTrail& trail);
// "B[0], [48] … [2256]", or one cell with its value. `count` gets the number of different cells.
std::string cellsText(const Places& places, const std::vector<const MemoryEvent*>& events, int64_t& count);

}  // namespace pitchlab
