#include "core/engine/kernel/memory/kernel_memory.hpp"

namespace pitchlab {

uint64_t KernelMemory::addressOf(size_t variable) {
  const std::optional<uint64_t> shared = scratch_.addressOf(variable);
  return shared ? *shared : global_.objects().addressOf(variable);
}

LaneMask KernelMemory::accessByObject(const WarpInstruction& issued) {
  const Register& pointer = issued.address();
  Addresses addresses;
  for (size_t lane = 0; lane < kWarpSize; ++lane) addresses[lane] = genericAddressOf(issued, lane);
  const LaneMask pointers = pointer.marks.with(ptx::kAddress);
  // Where an undefined address leads is not known, and is no second mistake. A library's is right whatever it
  // stems from.
  const LaneMask unknown = execution_.excusesUndefined(issued) ? 0 : pointer.marks.with(ptx::kUndefined) & issued.lanes;
  forEachLane(unknown, [&](size_t lane) { leaveUndefined(issued, lane); });

  LaneMask faulted = 0;
  for (LaneMask left = issued.lanes & ~unknown; left != 0;) {
    const LaneMask lanes = lanesInFirstObject(addresses, left);
    left &= ~lanes;
    const uint64_t region = ptx::regionOf(addresses[ptx::firstLane(lanes)]);
    GlobalObject* object = global_.objects().in(region);

    // A number that only looks like one of the model's addresses would lead nowhere on the GPU.
    const bool isReachable = reaches(issued.instruction.space, region, object != nullptr);
    // The heap's launches stay off the GPU, so its addresses may have come by way of the host.
    const LaneMask trusted = ptx::isHeapRegion(region) ? lanes : pointers;
    const LaneMask wild = isReachable ? lanes & ~trusted : lanes;
    forEachLane(wild, [&](size_t lane) {
      const Bytes address = bytesOf(std::min<uint64_t>(addresses[lane], kLargest));
      execution_.note(IncidentKind::Wild, issued, lane, address, Bytes(issued.instruction.accessBytes()));
    });
    faulted |= wild;
    if (lanes == wild) continue;
    const WarpInstruction part = issued.withLanes(lanes & ~wild);
    if (object != nullptr) {
      global_.access(part, *object, &addresses, faulted);
    } else {
      scratch_.access(part, addresses[ptx::firstLane(part.lanes)], &addresses, faulted);
    }
  }
  return faulted;
}

std::optional<MarkedValue> KernelMemory::peek(Frame& frame, size_t lane, uint64_t address, size_t size) {
  if (ptx::regionOf(address) >= ptx::kFirstMemoryRegion) return global_.objects().peek(address, size);
  return scratch_.peek(frame, lane, address, size);
}

}  // namespace pitchlab
