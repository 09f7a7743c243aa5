#include "core/engine/kernel/threads/whole_warp.hpp"

#include "core/engine/kernel/threads/collectives.hpp"

namespace pitchlab {

PITCHLAB_WIDE_LOOPS bool shuffleWholeWarp(Execution& execution, const WarpInstruction& issued) {
  const Instruction& instruction = issued.instruction;
  if (!isShuffle(instruction.collective) || issued.lanes != ptx::kAllLanes || execution.detail != nullptr) return false;
  LaneMask named = ptx::kAllLanes;
  for (const LaneMask mask : issued.address().narrow) named &= mask;
  if (named != ptx::kAllLanes) return false;
  execution.noteSteering(issued.address(), issued);

  Lanes<uint32_t> sources;
  Lanes<uint32_t> inRange;
  const ptx::Collective kind = instruction.collective;
  const Register& steps = issued.in(1);
  const Register& limits = issued.in(2);
  for (uint32_t lane = 0; lane < kWarpSize; ++lane) {
    const ShuffleSource source = shuffleSource(kind, lane, steps.narrow[lane], limits.narrow[lane]);
    sources[lane] = source.lane;
    inRange[lane] = source.isInRange ? ptx::kAllLanes : 0;
  }
  const Register& operands = issued.in(0);
  Lanes<uint32_t> values;
  ptx::LaneMarks marks;
  for (size_t lane = 0; lane < kWarpSize; ++lane) {
    values[lane] = operands.narrow[sources[lane]];
    marks.lanes[lane] = operands.marks.lanes[sources[lane]] | steps.marks.lanes[lane];
  }
  issued.out(1).narrow = inRange;
  issued.out(0).narrow = values;
  issued.out(0).marks = issued.out(1).marks = marks;
  issued.warp.exchange = {issued.lanes, ++execution.clock.now, instruction.line, issued.address().narrow};
  return true;
}

}  // namespace pitchlab
