#pragma once

#include <tuple>

#include "core/engine/kernel/checks/bounds.hpp"
#include "core/engine/kernel/checks/buffer_use.hpp"
#include "core/engine/kernel/checks/races.hpp"
#include "core/engine/kernel/checks/separation.hpp"
#include "core/engine/kernel/checks/unwritten.hpp"
#include "core/engine/kernel/checks/visits.hpp"
#include "core/engine/kernel/memory/lane_values.hpp"

namespace pitchlab {

// Shows each access to some checks, in their order. They are held by their own types, so no call is virtual.
template <class... Checks>
class CheckList {
 public:
  explicit CheckList(Execution& execution) : checks_(Checks(execution)...) {}

  // Calls `moveValues` unless the checks leave no lane. Gives the lanes that fault.
  template <class Move>
  LaneMask run(WarpAccess& access, const Move& moveValues) {
    const LaneMask wanted = access.lanes;
    (std::get<Checks>(checks_).before(access), ...);
    forEachLane(wanted & ~access.lanes, [&](size_t lane) { leaveUndefined(access.issued, lane); });
    if (access.lanes == 0) return access.faulted;
    moveValues();
    (std::get<Checks>(checks_).after(access), ...);
    return access.faulted;
  }

 private:
  std::tuple<Checks...> checks_;
};

// To add a check, derive a final class from AccessCheck in a header of this folder, and list it here. BoundsCheck
// comes first, so that the others see only lanes whose bytes exist.
using AccessChecks =
    CheckList<BoundsCheck, SeparationCheck, RaceCheck, UnwrittenCheck, BufferUseRecorder, VisitRecorder>;

}  // namespace pitchlab
