#pragma once

#include <span>

#include "core/engine/kernel/shared_arrays.hpp"
#include "core/engine/kernel/steps/write_index.hpp"

namespace pitchlab {

namespace ptx {
struct Routine;
}

// One warp's way through a source line, up to the line's end or its next branch.
struct WarpStep {
  int warp = 0;
  uint32_t lanes = 0;
  int line = 0;
  // Its first and its last instruction, and how many calls deep they are.
  const ptx::Routine* routine = nullptr;
  uint32_t at = 0;
  uint32_t lastAt = 0;
  uint32_t depth = 0;
  // Counts how often all warps have had their turn, which is mostly from barrier to barrier.
  uint32_t round = 0;
  // Its events reach to those of the next step.
  uint32_t firstEvent = 0;
  uint32_t moment = 0;
  bool isBarrier = false;
  bool changesVariables = false;
};

// A new value of one of a thread's variables, or of some bytes of its local memory.
struct ThreadChange {
  static constexpr uint16_t kLocalMemory = 0xFFFF;

  uint64_t bits = 0;
  uint32_t step = 0;
  // In the local memory of the call at `depth`.
  uint32_t offset = 0;
  uint16_t depth = 0;
  // Among the source variables of that call's routine.
  uint16_t variable = kLocalMemory;
  uint8_t size = 0;
  bool isDefined = true;
};

// Where stepping can stop: some warps have just run a source line.
struct Moment {
  int line = 0;
  // How many barriers the block has passed by then, and whether it has just come to one.
  int barriers = 0;
  bool isBarrier = false;
  // Between two barriers, warps are shown going through the lines together. If one of them uses what another writes
  // there, that would show values that no thread read. They then take turns, as they did on the model.
  bool isTurn = false;
  // One for each warp that takes part.
  std::vector<uint32_t> steps;
};

// All that one block did, kept so that any moment of it can be shown without running anything.
struct BlockSteps {
  // The debug build, or else the launch's own program, which knows no variables.
  std::shared_ptr<const ptx::Program> program;
  bool isDebugBuild = false;
  std::vector<SharedArray> arrays;
  // The kernel's parameters, with the model's addresses.
  std::vector<uint8_t> parameters;
  // With the accesses to shared memory, and all values.
  BlockDetail detail;
  // In the order in which they ran.
  std::vector<WarpStep> steps;
  // By warp, the indices of its steps. By thread, its changes.
  std::vector<std::vector<uint32_t>> stepsOfWarps;
  std::vector<std::vector<ThreadChange>> changes;
  std::vector<Moment> moments;
  WriteIndex writes;
  // By the event of each write to a buffer, what it replaced.
  std::vector<std::pair<uint32_t, EventValue>> replaced;
  // The event of a write whose value is not the launch's. A debug build may round otherwise, and a race may go the
  // other way.
  std::optional<uint32_t> differingWrite;

  std::span<const MemoryEvent> eventsOf(uint32_t step) const;
  uint32_t indexOf(const MemoryEvent& event) const { return static_cast<uint32_t>(&event - detail.events.data()); }
  const WarpStep& stepOf(const MemoryEvent& event) const;
  // The step in which the warp takes part in the moment. Nothing if it is elsewhere.
  std::optional<uint32_t> stepAt(size_t moment, int warp) const;
  // Some bytes of memory after a moment, as far as the block knows them: shared memory, or what it writes in a buffer.
  // At most 8.
  std::optional<EventValue> valueAt(size_t moment, EventPlace place, Bytes size) const;
};

// Fills in the moments and the writes, once the steps are complete.
void arrangeMoments(BlockSteps& block);

}  // namespace pitchlab
