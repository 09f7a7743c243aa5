#pragma once

#include "core/engine/kernel/checks/warp_access.hpp"
#include "core/engine/kernel/memory/global_objects.hpp"

namespace pitchlab {

// Remembers for the window who came to each cell of a buffer, where the attempt is not exact and so has no stamps that
// say it. A cell keeps its last store, and its first read or update in the lowest block, whichever core ran that.
class VisitRecorder final : public AccessCheck {
 public:
  using AccessCheck::AccessCheck;

  void after(const WarpAccess& access) override {
    if (access.memory.space != StateSpace::Global) return;
    const auto& object = static_cast<const GlobalObject&>(access.memory);
    if (object.common->readers.data() != nullptr) record(access, object);
  }

 private:
  void record(const WarpAccess& access, const GlobalObject& object) const;
};

}  // namespace pitchlab
