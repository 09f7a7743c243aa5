#include "core/engine/kernel/memory/access_events.hpp"

namespace pitchlab {

void recordEvents(Execution& execution, const WarpAccess& access, std::optional<size_t> object) {
  const Instruction& instruction = access.issued.instruction;
  std::vector<Lanes<Lineage>>& lineage = access.issued.frame.lineage;
  forEachLane(access.lanes, [&](size_t lane) {
    for (size_t i = 0; i < access.valueCount; ++i) {
      MemoryEvent event{object.value_or(0), access.offsetOf(lane, i), instruction.type.bytes(),
                        access.issued.thread(lane), instruction.line};
      event.isShared = access.memory.space == StateSpace::Shared;
      const Lineage stored = lineage[instruction.in.at(i)][lane];
      const Lineage loaded = instruction.action != ptx::Action::Store && object ? execution.record(event) : 0;
      lineage[instruction.out.at(i)][lane] = loaded;
      event.isWrite = true;
      event.lineage = execution.mix(stored, loaded);
      if (instruction.action != ptx::Action::Load && object) execution.record(event);
    }
  });
}

}  // namespace pitchlab
