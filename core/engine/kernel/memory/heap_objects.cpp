// The part of GlobalObjects that is about the blocks of the device's heap.
#include "core/base/text.hpp"
#include "core/engine/kernel/incident_text.hpp"
#include "core/engine/kernel/memory/global_objects.hpp"
#include "core/engine/ptx/addresses.hpp"

namespace pitchlab {

const DeviceHeap& GlobalObjects::heap() const { return common_.heap ? *common_.heap : *execution_.input.heap; }

// Only an exact attempt has one worker from start to end, and no other that remembers an object.
DeviceHeap& GlobalObjects::heapToChange() {
  if (!execution_.logging.isExact) throw NeedsCloserLook(LoggingPlan::exact());
  execution_.report.needsModel = true;
  if (!common_.heap) common_.heap = *execution_.input.heap;
  return *common_.heap;
}

LaunchInput::Source GlobalObjects::sourceInHeap(uint64_t region) {
  if (!heap().hasGivenOut(region)) return {};
  execution_.report.needsModel = true;
  const DeviceHeap::Block* block = heap().find(region);
  if (block == nullptr) return {&common_.freedBlock};
  const bool isOlder = execution_.input.heap->find(region) != nullptr;
  return isOlder ? execution_.input.memory(region - ptx::kFirstMemoryRegion)
                 : LaunchInput::Source{block->contents.get()};
}

void GlobalObjects::describeBlock(GlobalObject& object) const {
  object.isOnHeap = true;
  if (const DeviceHeap::Block* block = heap().find(object.index + ptx::kFirstMemoryRegion)) {
    object.name = tr("heap.block", lineText(execution_.plan.recording.get(), block->line));
  } else {
    object.refusal = IncidentKind::Freed;
  }
}

// A block that is older than the launch keeps its backup, since a fault would bring it back.
void GlobalObjects::forgetBlock(uint64_t region) {
  recent_[region % recent_.size()] = nullptr;
  objects_.erase(region - ptx::kFirstMemoryRegion);
  if (execution_.input.heap->find(region) == nullptr) common_.all.erase(region - ptx::kFirstMemoryRegion);
}

uint64_t GlobalObjects::allocate(uint64_t size, int line) {
  DeviceHeap& changed = heapToChange();
  while (true) {
    const uint64_t address = changed.allocate(size, execution_.launch.heapLimit, line);
    if (address == 0) return 0;
    // Regions come round again, but that of such a block must wait for the next launch.
    if (execution_.input.heap->find(ptx::regionOf(address)) == nullptr) {
      forgetBlock(ptx::regionOf(address));
      return address;
    }
    changed.release(address);
  }
}

DeviceHeap::Release GlobalObjects::release(uint64_t address) {
  const DeviceHeap::Release outcome = heapToChange().release(address);
  if (outcome == DeviceHeap::Release::Done) forgetBlock(ptx::regionOf(address));
  return outcome;
}

}  // namespace pitchlab
