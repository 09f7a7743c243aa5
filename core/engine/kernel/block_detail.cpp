#include "core/engine/kernel/block_detail.hpp"

#include <algorithm>

namespace pitchlab {

const MemoryEvent* BlockDetail::eventOf(BufferId buffer, const Witness& witness) const {
  const auto found = std::ranges::find_if(events.rbegin(), events.rend(), [&](const MemoryEvent& event) {
    return event.thread == witness.thread.thread && event.buffer == buffer && event.isWrite == witness.isWrite &&
           event.offset < witness.offset + witness.size && witness.offset < event.region().end();
  });
  return found == events.rend() ? nullptr : &*found;
}

std::vector<const MemoryEvent*> BlockDetail::sourcesOf(const MemoryEvent& write) const {
  std::vector<const MemoryEvent*> sources;
  std::vector<bool> isSeen(lineage.size());
  for (std::vector<uint32_t> pending{write.lineage}; !pending.empty();) {
    const uint32_t index = pending.back();
    pending.pop_back();
    if (index == 0 || isSeen[index]) continue;
    isSeen[index] = true;
    const Node& node = lineage[index];
    if (node.isEvent()) {
      sources.push_back(&events[node.first]);
    } else {
      pending.insert(pending.end(), {node.first, node.second});
    }
  }
  // A cell that was read several times is listed once.
  const auto place = [](const MemoryEvent* event) { return std::pair(event->buffer, event->offset); };
  std::ranges::sort(sources, {}, place);
  const auto repeats = std::ranges::unique(sources, {}, place);
  sources.erase(repeats.begin(), repeats.end());
  return sources;
}

std::vector<const MemoryEvent*> BlockDetail::requestOf(const MemoryEvent& event) const {
  std::vector<const MemoryEvent*> request;
  for (const MemoryEvent& each : std::ranges::equal_range(events, event.request, {}, &MemoryEvent::request)) {
    if (each.isWrite == event.isWrite) request.push_back(&each);
  }
  return request;
}

}  // namespace pitchlab
