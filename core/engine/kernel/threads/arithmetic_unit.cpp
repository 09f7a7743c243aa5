#include "core/engine/kernel/threads/arithmetic_unit.hpp"

namespace pitchlab {
namespace {

using ptx::Action;

}  // namespace

[[gnu::noinline]] void ArithmeticUnit::traceLineage(const WarpInstruction& issued) {
  const Instruction& instruction = issued.instruction;
  std::vector<Lanes<Lineage>>& lineage = issued.frame.lineage;
  forEachLane(issued.lanes, [&](size_t lane) {
    Lineage mixed = 0;
    // A selection does not stem from the operand that it passes over.
    const size_t passedOver = issued.in(2).narrow[lane] != 0 ? 1 : 0;
    for (size_t i = 0; i < 4; ++i) {
      if (instruction.action != Action::Select || i != passedOver)
        mixed = execution_.mix(mixed, lineage[instruction.in.at(i)][lane]);
    }
    lineage[instruction.out[0]][lane] = mixed;
  });
}

PITCHLAB_WIDE_LOOPS void ArithmeticUnit::calculate(const WarpInstruction& issued) {
  const Instruction& instruction = issued.instruction;
  if (execution_.detail != nullptr) traceLineage(issued);
  const bool isDirect = mayOverwriteAllLanes(issued);
  calculateInto(ptx::calculationOf(instruction), issued.frame.registers.view(), isDirect ? issued.out(0) : partial_);
  if (!isDirect) blendInto(issued.out(0), issued.lanes, instruction.hasWideResult);
}

void ArithmeticUnit::broadcast(const WarpInstruction& issued, uint64_t value, Marks marks) {
  forEachLane(issued.lanes, [&](size_t lane) { issued.setResult(0, lane, value, marks); });
}

}  // namespace pitchlab
