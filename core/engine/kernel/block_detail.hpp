#pragma once

#include "core/engine/kernel/launch_report.hpp"

namespace pitchlab {

// A byte of a buffer, or of one of a block's shared arrays.
struct EventPlace {
  bool isShared = false;
  // The buffer, or the array's index in sharedArraysOf.
  size_t object = 0;
  Bytes offset;
  auto operator<=>(const EventPlace&) const = default;
};

struct EventValue {
  uint64_t bits = 0;
  bool isDefined = false;
};

// One thread's read or write of a buffer. It may lie outside. A block that is stepped through also has events for
// shared memory, and their values.
struct MemoryEvent {
  // Or the shared array.
  BufferId buffer = 0;
  Bytes offset;
  int size = 0;
  int thread = 0;
  int line = 0;
  // The lanes of one instruction of a warp share a number.
  uint32_t request = 0;
  // Of the value that was written.
  uint32_t lineage = 0;
  bool isWrite = false;
  bool isShared = false;
  bool isDefined = false;
  uint64_t bits = 0;

  EventPlace place() const { return {isShared, buffer, offset}; }
  EventValue value() const { return {bits, isDefined}; }
  void setValue(EventValue value) {
    bits = value.bits;
    isDefined = value.isDefined;
  }
  Region region() const { return {offset, Bytes(size)}; }
};

// All that one block read and wrote, in order. A launch keeps too little for this, so the block is run again when the
// user asks about one of its threads.
struct BlockDetail {
  // The lineage of a value says which reads it was computed from. A node is either one read, with the event's index in
  // `first`, or a mix of two earlier nodes. Node 0 stands for no read.
  struct Node {
    uint32_t first = 0;
    uint32_t second = 0;
    bool isEvent() const { return second == 0; }
  };

  int64_t block = 0;
  std::vector<MemoryEvent> events;
  std::vector<Node> lineage{Node()};
  // True if the block did more than is kept.
  bool isCut = false;

  // The last event that is the witness's access.
  const MemoryEvent* eventOf(BufferId buffer, const Witness& witness) const;
  // The reads that a written value was computed from, through registers, shuffles, and shared and local memory.
  // An index that only chose among cells is not one of them.
  std::vector<const MemoryEvent*> sourcesOf(const MemoryEvent& write) const;
  // The reads, or the writes, of all lanes in the event's instruction.
  std::vector<const MemoryEvent*> requestOf(const MemoryEvent& event) const;
};

}  // namespace pitchlab
