#pragma once

#include <mutex>

#include "core/engine/kernel/memory/backup.hpp"
#include "core/engine/kernel/order/block_log.hpp"
#include "core/engine/ptx/addresses.hpp"

namespace pitchlab {

// One instruction's first access by each thread in the grid's corner of 3 × 3 × 3, with x fastest.
using CornerAccesses = std::array<std::optional<Witness>, 27>;

// What all workers have in common of one buffer, or of one variable of the module.
struct CommonObject {
  LaunchInput::Source source;
  // Takes the place of borrowed contents at the first store.
  Contents copy;
  // Null until the first store.
  std::shared_ptr<Backup> backup;
  bool isStoredTo = false;
  // Unless the logging is full: the cells that were used, and the one way in which they were.
  CellBits cells;
  std::atomic<int> way = 0;
  // Only if the launch keeps its detail and the attempt is not exact. A stamp's time is one more than its block.
  ZeroedArray<AccessStamp> readers;
  ZeroedArray<AccessStamp> writers;
};

// The global memory of one attempt at a launch.
struct CommonObjects {
  // Guards the map, and whatever sets up an object or changes which flags it has.
  std::mutex mutex;
  // By their index in LaunchInput::memory.
  std::map<size_t, CommonObject> all;
  // Empty until the attempt allocates or frees.
  std::optional<DeviceHeap> heap;
  ChildLaunches children;
  // Stands for the contents of every block that has been freed.
  Contents freedBlock{Bytes(0)};
};

// One buffer, or one variable of the module, as one worker sees it.
struct GlobalObject : MemoryObject {
  // In LaunchInput::memory.
  size_t index = 0;
  CommonObject* common = nullptr;
  const Contents* contents = nullptr;
  BufferBytes live;
  // Null until this worker first stores to it.
  Backup* backup = nullptr;
  // A cell has 2^cellShift bytes.
  unsigned cellShift = 0;
  // As CommonObject::way, once this worker has used it.
  int way = 0;
  std::optional<BlockLog> blockLog;
  // All its accesses lie between these.
  uint64_t lowerBound = ~uint64_t{0};
  uint64_t upperBound = 0;
  BufferUse use;
  std::map<const Instruction*, CornerAccesses> cornerAccesses;

  Bytes granule() const { return Bytes(int64_t{1} << cellShift); }
};

// All that one worker's global and constant addresses can lead to. Each object is set up when the worker first comes to
// it, so the buffers that a kernel leaves alone cost nothing.
class GlobalObjects {
 public:
  GlobalObjects(Execution& execution, CommonObjects& common);

  uint64_t addressOf(size_t variable) const;
  // Null for a region that holds nothing.
  GlobalObject* in(uint64_t region) {
    GlobalObject* object = recent_[region % recent_.size()];
    return object != nullptr && object->index == region - ptx::kFirstMemoryRegion ? object : open(region);
  }
  // Those that the worker has come to, by their index.
  std::map<size_t, GlobalObject>& all() { return objects_; }

  // Both must come before a store to those bytes. This one takes at most a page of them.
  void prepareStore(GlobalObject& object, uint64_t offset, size_t size) {
    if (object.backup == nullptr) [[unlikely]]
      openForStores(object);
    object.backup->keep(object.live, offset);
    object.backup->keep(object.live, offset + size - 1);
  }
  void prepareUncertainty(GlobalObject& object, Uncertainty uncertainty) {
    const auto& flags = object.live.flags;
    if ((uncertainty.isApproximate && flags[BufferBytes::Approximate] == nullptr) ||
        (uncertainty.isVarying && flags[BufferBytes::Varying] == nullptr)) [[unlikely]]
      addFlags(object, uncertainty);
  }
  // Reads at most 8 bytes, unseen by the checks.
  std::optional<MarkedValue> peek(uint64_t address, size_t size);
  // Throws NeedsCloserLook if the block has met another.
  void endBlock();
  void forgetAll();

  ChildLaunches& children() { return common_.children; }
  // malloc and free. Both throw NeedsCloserLook.
  uint64_t allocate(uint64_t size, int line);
  DeviceHeap::Release release(uint64_t address);

 private:
  const DeviceHeap& heap() const;
  DeviceHeap& heapToChange();
  LaunchInput::Source sourceInHeap(uint64_t region);
  void describeBlock(GlobalObject& object) const;
  void forgetBlock(uint64_t region);
  GlobalObject* open(uint64_t region);
  const ptx::Variable* describe(GlobalObject& object) const;
  void openForStores(GlobalObject& object);
  void addFlags(GlobalObject& object, Uncertainty uncertainty);
  void relocate(CommonObject& common, const ptx::Variable& variable) const;

  Execution& execution_;
  CommonObjects& common_;
  Bytes smallestStore_;
  std::map<size_t, GlobalObject> objects_;
  // By the low bits of their region.
  std::array<GlobalObject*, 64> recent_{};
  std::vector<GlobalObject*> withBlockLogs_;
};

}  // namespace pitchlab
