#pragma once

#include "core/engine/kernel/checks/access_checks.hpp"
#include "core/engine/kernel/memory/deferred_updates.hpp"

namespace pitchlab {

// Moves values to and from global and constant memory. A buffer has no marks, so a store turns them into what Contents
// knows of each byte (whether it is written, approximate or varying), and a load turns that back into marks.
class GlobalMemory {
 public:
  GlobalMemory(Execution& execution, CommonObjects& common)
      : execution_(execution), checks_(execution), objects_(execution, common), updates_(execution, objects_) {}

  GlobalObjects& objects() { return objects_; }
  DeferredUpdates& updates() { return updates_; }

  void beginBlock() { hasLoadedPadding_ = false; }
  // Adds the lanes that fault to `faulted`. With `addresses`, the lanes all lie in the object's region. Without, the
  // first does, and unless all lie inside the object this does nothing and gives false.
  bool access(const WarpInstruction& issued, GlobalObject& object, const Addresses* addresses, LaneMask& faulted);
  // For a fetch, which reads the bytes itself. Shows the checks the access, and gives the texel's marks and lineage.
  std::pair<Marks, Lineage> noteTexel(const WarpInstruction& issued, size_t lane, GlobalObject& object,
                                      const Region& texel);

 private:
  void load(WarpAccess& access, const GlobalObject& object);
  void store(WarpAccess& access, GlobalObject& object);
  void storeByLane(WarpAccess& access, GlobalObject& object);
  void update(WarpAccess& access, GlobalObject& object);
  Marks loadMarks(WarpAccess& access, const GlobalObject& object, size_t lane, size_t value);
  void storeMarks(const WarpInstruction& issued, size_t lane, GlobalObject& object, uint64_t offset, Marks marks);

  Execution& execution_;
  AccessChecks checks_;
  GlobalObjects objects_;
  DeferredUpdates updates_;
  // Whether the block has loaded unwritten bytes from a struct of which others are written.
  bool hasLoadedPadding_ = false;
};

}  // namespace pitchlab
