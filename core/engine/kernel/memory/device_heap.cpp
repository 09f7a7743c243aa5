#include "core/engine/kernel/memory/device_heap.hpp"

#include <algorithm>

#include "core/base/limits.hpp"
#include "core/engine/ptx/addresses.hpp"

namespace pitchlab {
namespace {

constexpr Bytes kDefaultHeap{8 << 20};
// The driver raises a lower limit to this.
constexpr Bytes kLeastHeap{4 << 20};

// About what a block takes of a GPU's heap, which hands out chunks of a few sizes. An H200 fits 1888 blocks of 4096
// bytes into 8 MiB, 78 of 100,000 bytes, and none of 8,000,000.
Bytes shareOfHeap(Bytes size) { return size + Bytes(std::max<int64_t>(size.count / 14, 64)); }

}  // namespace

uint64_t DeviceHeap::allocate(uint64_t size, Bytes limit, int line) {
  limit = limit.isZero() ? kDefaultHeap : std::max(limit, kLeastHeap);
  if (size > std::min(limit, limits::kBuffer).asSize() || blocks_.size() == ptx::kHeapRegions) return 0;
  const Bytes wanted(static_cast<int64_t>(size));
  if (used_ + shareOfHeap(wanted) > limit) return 0;
  uint64_t region = 0;
  do {
    region = ptx::kFirstHeapRegion + allocations_++ % ptx::kHeapRegions;
  } while (blocks_.contains(region));
  blocks_[region] = {std::make_shared<Contents>(wanted), line};
  used_ = used_ + shareOfHeap(wanted);
  return ptx::middleOfRegion(region);
}

DeviceHeap::Release DeviceHeap::release(uint64_t address) {
  const uint64_t region = ptx::regionOf(address);
  if (!hasGivenOut(region) || address != ptx::middleOfRegion(region)) return Release::NoBlock;
  const Block* block = find(region);
  if (block == nullptr) return Release::FreedBefore;
  used_ = used_ - shareOfHeap(block->contents->size());
  blocks_.erase(region);
  return Release::Done;
}

const DeviceHeap::Block* DeviceHeap::find(uint64_t region) const {
  const auto found = blocks_.find(region);
  return found == blocks_.end() ? nullptr : &found->second;
}

bool DeviceHeap::hasGivenOut(uint64_t region) const {
  return ptx::isHeapRegion(region) && region - ptx::kFirstHeapRegion < allocations_;
}

}  // namespace pitchlab
