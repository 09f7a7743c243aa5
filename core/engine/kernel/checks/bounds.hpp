#pragma once

#include <optional>

#include "core/engine/kernel/checks/warp_access.hpp"

namespace pitchlab {

// Finds the lanes whose access cannot work, and takes them out of it: those that are outside the object or misaligned,
// and all of them if the object is freed, on the host, read-only or the like.
class BoundsCheck final : public AccessCheck {
 public:
  using AccessCheck::AccessCheck;

  void before(WarpAccess& access) override {
    const std::optional<IncidentKind> refusal = refusalOf(access);
    if (refusal || !access.place.fits) removeBadLanes(access, refusal);
  }

 private:
  // What is wrong for every lane, wherever it goes in the object.
  static std::optional<IncidentKind> refusalOf(const WarpAccess& access) {
    // The rules for textures have already judged the memory of a fetch.
    if (access.action() == ptx::Action::Texture || access.issued.instruction.isOnSurface) return std::nullopt;
    if (access.action() == ptx::Action::Atomic && access.memory.isPrivate()) return IncidentKind::Wild;
    if (access.memory.isReadOnly && writesMemory(access.action())) return IncidentKind::ReadOnly;
    return access.memory.refusal;
  }

  static std::optional<IncidentKind> problemAt(const WarpAccess& access, uint64_t offset) {
    const StateSpace space = access.memory.space;
    const bool needsAlignment = space != StateSpace::Parameter && access.action() != ptx::Action::Texture;
    if (needsAlignment && offset % access.size() != 0) return IncidentKind::Misaligned;
    // A negative offset has wrapped around to a huge one.
    const uint64_t room = access.memory.size.asSize();
    if (offset < room && offset + access.size() <= room) return std::nullopt;
    if (access.memory.isPrivate()) return IncidentKind::OutsideLocal;
    return space == StateSpace::Shared ? IncidentKind::OutsideShared : IncidentKind::Outside;
  }

  [[gnu::noinline]] void removeBadLanes(WarpAccess& access, std::optional<IncidentKind> refusal) const {
    LaneMask bad = 0;
    forEachLane(access.lanes, [&](size_t lane) {
      const std::optional<IncidentKind> problem = refusal ? refusal : problemAt(access, access.place.offsets[lane]);
      if (!problem) return;
      execution().noteIn(access.memory, *problem, witnessOf(access, lane));
      bad |= ptx::kLaneBits[lane];
      if (isFault(*problem)) access.faulted |= ptx::kLaneBits[lane];
    });
    access.removeLanes(bad);
  }
};

}  // namespace pitchlab
