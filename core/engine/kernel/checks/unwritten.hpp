#pragma once

#include "core/engine/kernel/checks/warp_access.hpp"

namespace pitchlab {

// Notes the reads of values that nothing has written. A value of which some bytes are written does not count, since a
// wide load may take a struct's padding along. What becomes of an undefined value later is followed by its marks.
class UnwrittenCheck final : public AccessCheck {
 public:
  using AccessCheck::AccessCheck;

  void after(const WarpAccess& access) override {
    const LaneMask lanes = access.unwritten[0] | access.unwritten[1] | access.unwritten[2] | access.unwritten[3];
    // A struct is passed to a function whole, with any members that have no value yet.
    if (lanes == 0 || access.memory.space == StateSpace::Parameter) return;
    if (access.memory.space == StateSpace::Global || !access.issued.instruction.isInLibrary)
      execution().events.hasReadUnwritten = true;
    if (access.memory.space == StateSpace::Global) return noteValues(access);
    forEachLane(lanes, [&](size_t lane) {
      for (const LaneMask unwritten : access.unwritten) {
        if (hasLane(unwritten, lane)) note(access, witnessOf(access, lane));
      }
    });
  }

 private:
  // A buffer is drawn, so there each witness has the very value that was unwritten, and not the whole vector.
  void noteValues(const WarpAccess& access) const {
    for (size_t value = 0; value < access.valueCount; ++value) {
      forEachLane(access.unwritten.at(value), [&](size_t lane) {
        const ThreadId thread{execution().block, access.issued.thread(lane)};
        note(access, {thread, access.issued.instruction.line, access.offsetOf(lane, value), bytesOf(access.valueSize)});
      });
    }
  }

  [[gnu::noinline]] void note(const WarpAccess& access, const Witness& witness) const {
    const BlockEvents& events = execution().events;
    if (access.memory.space != StateSpace::Shared || !events.earlyReturn) {
      execution().noteIn(access.memory, IncidentKind::Unwritten, witness);
      return;
    }
    Incident& incident = execution().noteIn(access.memory, IncidentKind::LeftUnwritten, witness);
    if (incident.witnesses.size() > 1) return;
    incident.other = *events.earlyReturn;
    incident.causeLine = events.missedBarrierLine;
  }
};

}  // namespace pitchlab
