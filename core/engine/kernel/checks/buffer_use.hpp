#pragma once

#include <optional>

#include "core/engine/kernel/checks/warp_access.hpp"
#include "core/engine/kernel/memory/global_objects.hpp"

namespace pitchlab {

// Records how the launch uses each object of global memory: its first read and write, and where the threads in the
// grid's corner go, from which the strides are worked out. It finds no mistake itself.
class BufferUseRecorder final : public AccessCheck {
 public:
  using AccessCheck::AccessCheck;

  void before(WarpAccess& access) override {
    if (access.memory.space != StateSpace::Global) return;
    auto& object = static_cast<GlobalObject&>(access.memory);
    if (access.action() == ptx::Action::Texture) {
      object.use.isSampled = true;
    } else if ((access.issued.lanes & access.issued.warp.inCorner) != 0) {
      recordCorner(access, object);
    }
    if (access.lanes == 0) return;
    object.lowerBound = std::min(object.lowerBound, access.place.lowerBound);
    object.upperBound = std::max(object.upperBound, access.place.upperBound);
    std::optional<Witness>& first = writesMemory(access.action()) ? object.use.firstWrite : object.use.firstRead;
    if (!first) first = witnessOf(access, ptx::firstLane(access.lanes));
    if (access.action() == ptx::Action::Atomic) object.use.hasAtomics = execution().report.doBlocksInteract = true;
  }

 private:
  // Lanes that are out of bounds count too, since a wrong stride is often why they are.
  [[gnu::noinline]] void recordCorner(const WarpAccess& access, GlobalObject& object) const {
    CornerAccesses& seen = object.cornerAccesses[&access.issued.instruction];
    forEachLane(access.issued.lanes & access.issued.warp.inCorner, [&](size_t lane) {
      const Witness witness = witnessOf(access, lane);
      const auto [x, y, z] = globalIndexOf(execution().launch, witness.thread);
      std::optional<Witness>& first = seen.at(static_cast<size_t>(x + 3 * y + 9 * z));
      if (!first) first = witness;
    });
  }
};

}  // namespace pitchlab
