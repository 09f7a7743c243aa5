#pragma once

#include <span>

#include "core/engine/kernel/block_detail.hpp"

namespace pitchlab {

// Finds the writes of a block to any byte, in the order in which they were made.
class WriteIndex {
 public:
  struct Write {
    Bytes offset;
    uint32_t event = 0;
    uint32_t moment = 0;
  };

  // In the order of the events, and then finish().
  void add(const MemoryEvent& write, uint32_t event, uint32_t moment);
  void finish(const std::vector<MemoryEvent>& events);

  // The size of the object's smallest write. Bytes within such a piece share their writes.
  Bytes granuleOf(EventPlace place) const;
  std::span<const Write> to(EventPlace place) const;
  // All writes to the object of that place, by offset and then in order.
  std::span<const Write> toObjectOf(EventPlace place) const;
  // The last one up to and with a moment, and the last before an event. Null if there is none.
  const Write* latest(EventPlace place, size_t moment) const;
  const Write* before(EventPlace place, uint32_t event) const;

 private:
  struct Object {
    Bytes granule{8};
    std::vector<Write> writes;
  };

  const Object* objectOf(EventPlace place) const;

  std::map<std::pair<bool, size_t>, Object> objects_;
};

}  // namespace pitchlab
