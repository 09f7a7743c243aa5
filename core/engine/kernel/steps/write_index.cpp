#include "core/engine/kernel/steps/write_index.hpp"

#include <algorithm>
#include <tuple>

namespace pitchlab {

void WriteIndex::add(const MemoryEvent& write, uint32_t event, uint32_t moment) {
  // A misaligned write is a fault, and changes nothing.
  if (write.offset < Bytes(0) || !(write.offset % Bytes(write.size)).isZero()) return;
  Object& object = objects_[{write.isShared, write.buffer}];
  object.granule = std::min(object.granule, Bytes(write.size));
  object.writes.push_back({write.offset, event, moment});
}

void WriteIndex::finish(const std::vector<MemoryEvent>& events) {
  for (auto& [key, object] : objects_) {
    // A wide write is listed under each of its pieces.
    std::vector<Write>& writes = object.writes;
    for (size_t i = 0, count = writes.size(); i < count; ++i) {
      const Write write = writes[i];
      for (Bytes at = object.granule; at < Bytes(events[write.event].size); at = at + object.granule)
        writes.push_back({write.offset + at, write.event, write.moment});
    }
    std::ranges::sort(writes, {}, [](const Write& write) { return std::tie(write.offset, write.event); });
  }
}

const WriteIndex::Object* WriteIndex::objectOf(EventPlace place) const {
  const auto found = objects_.find({place.isShared, place.object});
  return found == objects_.end() ? nullptr : &found->second;
}

Bytes WriteIndex::granuleOf(EventPlace place) const {
  const Object* object = objectOf(place);
  return object != nullptr ? object->granule : Bytes(8);
}

std::span<const WriteIndex::Write> WriteIndex::toObjectOf(EventPlace place) const {
  const Object* object = objectOf(place);
  return object != nullptr ? object->writes : std::span<const Write>();
}

std::span<const WriteIndex::Write> WriteIndex::to(EventPlace place) const {
  const Object* object = objectOf(place);
  if (object == nullptr || place.offset < Bytes(0)) return {};
  return std::ranges::equal_range(object->writes, place.offset - place.offset % object->granule, {}, &Write::offset);
}

const WriteIndex::Write* WriteIndex::latest(EventPlace place, size_t moment) const {
  const std::span<const Write> all = to(place);
  const auto next = std::ranges::upper_bound(all, moment, {}, &Write::moment);
  return next == all.begin() ? nullptr : &*std::prev(next);
}

const WriteIndex::Write* WriteIndex::before(EventPlace place, uint32_t event) const {
  const std::span<const Write> all = to(place);
  const auto next = std::ranges::lower_bound(all, event, {}, &Write::event);
  return next == all.begin() ? nullptr : &*std::prev(next);
}

}  // namespace pitchlab
