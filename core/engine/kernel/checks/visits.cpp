#include "core/engine/kernel/checks/visits.hpp"

namespace pitchlab {

void VisitRecorder::record(const WarpAccess& access, const GlobalObject& object) const {
  const auto time = static_cast<uint32_t>(execution().block + 1);
  const uint64_t ofWarp = AccessStamp::of(time, access.issued.instruction.line, 0, 0, access.issued.thread(0)).bits;
  AccessStamp* stamps = (writesMemory(access.action()) ? object.common->writers : object.common->readers).data();
  const bool replaces = access.action() == ptx::Action::Store;
  const bool hasCompany = execution().hasCompany;
  const size_t size = access.size();
  forEachLane(access.lanes, [&](size_t lane) {
    const uint64_t offset = access.place.offsets[lane];
    for (size_t cell = offset >> object.cellShift; cell <= (offset + size - 1) >> object.cellShift; ++cell) {
      const std::atomic_ref stamp(stamps[cell].bits);
      AccessStamp old{replaces ? 0 : stamp.load(std::memory_order_relaxed)};
      while (old.time() == 0 || old.time() > time) {
        if (hasCompany && !replaces) {
          if (stamp.compare_exchange_weak(old.bits, ofWarp | lane, std::memory_order_relaxed)) break;
        } else {
          stamp.store(ofWarp | lane, std::memory_order_relaxed);
          break;
        }
      }
    }
  });
}

}  // namespace pitchlab
