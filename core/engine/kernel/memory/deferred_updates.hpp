#pragma once

#include "core/engine/kernel/memory/global_objects.hpp"

namespace pitchlab {

// Atomic operations on global memory whose results no thread reads, such as a block's addition to a total. Each chunk
// of blocks lists its own, and the lists are carried out in the order of the blocks when all have run. So a float sum
// has the same bits on any number of cores.
class DeferredUpdates {
 public:
  struct Update {
    size_t object = 0;
    uint64_t offset = 0;
    const ptx::AtomicOperation* operation = nullptr;
    MarkedValue operand;
    ThreadId thread;
  };
  using List = std::vector<Update>;

  DeferredUpdates(Execution& execution, GlobalObjects& objects) : execution_(execution), objects_(objects) {}

  // What follows goes to this list. One that would grow beyond `most` asks for a closer look.
  void beginChunk(List& list, size_t most) {
    list_ = &list;
    most_ = most;
  }
  void add(const WarpAccess& access, const GlobalObject& object);
  // Throws NeedsCloserLook if a cell has no value yet.
  void carryOut(const std::vector<List>& lists);

 private:
  Execution& execution_;
  GlobalObjects& objects_;
  List* list_ = nullptr;
  size_t most_ = 0;
  // By the low bits of a cell's index: where the list may have an update that the next one can join.
  std::vector<uint32_t> recent_;
};

}  // namespace pitchlab
