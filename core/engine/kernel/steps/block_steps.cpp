#include "core/engine/kernel/steps/block_steps.hpp"

#include <algorithm>

namespace pitchlab {

std::span<const MemoryEvent> BlockSteps::eventsOf(uint32_t step) const {
  const size_t end = step + 1 < steps.size() ? steps[step + 1].firstEvent : detail.events.size();
  return std::span(detail.events).subspan(steps[step].firstEvent, end - steps[step].firstEvent);
}

const WarpStep& BlockSteps::stepOf(const MemoryEvent& event) const {
  return *std::prev(std::ranges::upper_bound(steps, indexOf(event), {}, &WarpStep::firstEvent));
}

std::optional<uint32_t> BlockSteps::stepAt(size_t moment, int warp) const {
  const std::vector<uint32_t>& own = moments[moment].steps;
  const auto found = std::ranges::find(own, warp, [&](uint32_t step) { return steps[step].warp; });
  return found == own.end() ? std::nullopt : std::optional(*found);
}

std::optional<EventValue> BlockSteps::valueAt(size_t moment, EventPlace place, Bytes size) const {
  EventValue whole{0, true};
  const Bytes piece = std::min(writes.granuleOf(place), size);
  for (Bytes done; done < size; done = done + piece) {
    const EventPlace at{place.isShared, place.object, place.offset + done};
    const std::span<const WriteIndex::Write> all = writes.to(at);
    if (all.empty()) return place.isShared ? std::optional(EventValue()) : std::nullopt;
    const auto next = std::ranges::upper_bound(all, moment, {}, &WriteIndex::Write::moment);
    const uint32_t index = next == all.begin() ? next->event : std::prev(next)->event;
    const MemoryEvent& event = detail.events[index];
    EventValue value = event.value();
    if (next == all.begin()) {
      if (place.isShared) return EventValue();
      value = std::ranges::lower_bound(replaced, index, {}, &std::pair<uint32_t, EventValue>::first)->second;
    }
    const uint64_t mask = ~uint64_t{0} >> (64 - 8 * piece.count);
    whole.bits |= (value.bits >> (8 * (at.offset - event.offset).count) & mask) << (8 * done.count);
    whole.isDefined = whole.isDefined && value.isDefined;
  }
  return whole;
}

}  // namespace pitchlab
