#pragma once

#include <map>
#include <memory>

#include "core/engine/memory/contents.hpp"

namespace pitchlab {

// The blocks that kernels have got from malloc or new, which last from launch to launch. Each has a region of addresses
// to itself, which is not given out again for a long time. So an overrun never reaches another block, and a block that
// was freed stays known as that.
//
// A copy shares the blocks' contents. A launch allocates and frees in a copy of the heap, which is dropped if it
// faults.
class DeviceHeap {
 public:
  struct Block {
    std::shared_ptr<Contents> contents;
    // Of the call that made it.
    int line = 0;
  };
  enum class Release : uint8_t { Done, FreedBefore, NoBlock };

  // Gives the block's address, or 0 if it does not fit. `limit` is cudaLimitMallocHeapSize, or 0 for the default.
  uint64_t allocate(uint64_t size, Bytes limit, int line);
  Release release(uint64_t address);

  // Null unless the region holds a block.
  const Block* find(uint64_t region) const;
  // Whether it holds one, or has held one.
  bool hasGivenOut(uint64_t region) const;

 private:
  std::map<uint64_t, Block> blocks_;
  uint64_t allocations_ = 0;
  Bytes used_;
};

}  // namespace pitchlab
