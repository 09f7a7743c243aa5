#include "core/analysis/stepping/thread_state.hpp"

#include <algorithm>
#include <cstring>
#include <ranges>

#include "core/base/numbers.hpp"
#include "core/base/text.hpp"
#include "core/engine/ptx/addresses.hpp"
#include "core/engine/ptx/program.hpp"

namespace pitchlab {
namespace {

using ptx::SourceType;
using ptx::SourceVariable;

// Of an array or a struct.
constexpr size_t kShownBytes = 128;
constexpr size_t kShownParts = 16;

// The first bytes of a variable.
struct VariableBytes {
  std::array<uint8_t, kShownBytes> bytes{};
  std::array<bool, kShownBytes> isKnown{};
  std::array<bool, kShownBytes> isDefined{};

  // Keeps what is known already, since changes are met from the latest backwards. Gives whether any byte was new.
  bool fill(int64_t offset, uint64_t bits, size_t size, bool defines) {
    bool isNew = false;
    for (size_t i = 0; i < size; ++i) {
      const size_t at = static_cast<size_t>(offset) + i;
      if (at >= kShownBytes || std::exchange(isKnown.at(at), true)) continue;
      bytes.at(at) = static_cast<uint8_t>(bits >> (8 * i));
      isDefined.at(at) = defines;
      isNew = true;
    }
    return isNew;
  }

  EventValue valueAt(Bytes offset, Bytes size) const {
    EventValue value;
    if (offset + size > Bytes(int64_t{kShownBytes})) return value;
    std::memcpy(&value.bits, &bytes.at(offset.asSize()), size.asSize());
    value.isDefined = std::ranges::count(std::span(isDefined).subspan(offset.asSize(), size.asSize()), false) == 0;
    return value;
  }
};

std::string pointerText(const Places& places, uint64_t address) {
  const uint64_t region = ptx::regionOf(address);
  const size_t buffer = region - ptx::kFirstMemoryRegion;
  if (address == 0) return "NULL";
  if (buffer < places.subject.plan().buffers.size()) {
    const Bytes offset(static_cast<int64_t>(address - ptx::addressOfMemory(buffer)));
    const Buffer& pointee = places.subject.plan().buffers[buffer];
    return offset.isZero() ? excerpt(pointee.name) : "&" + places.nameOf({false, buffer, offset}, pointee.type.size());
  }
  const size_t array = ptx::SharedSegments::segmentOf(address);
  if (region == ptx::kSharedRegion && array < places.block.arrays.size()) {
    const uint64_t start = ptx::baseOfRegion(region) + ptx::SharedSegments::start(array);
    return "&" + places.nameOf({true, array, Bytes(static_cast<int64_t>(address - start))}, Bytes(kLargest));
  }
  // The model's addresses would tell nothing.
  return region == ptx::kLocalRegion ? tr("inside.local_address") : tr("inside.other_address");
}

// "{x = 1, y = 2}" or "{0, 1, 2, …}"
std::string valueText(const Places& places, const SourceType& type, const VariableBytes& bytes, Bytes offset) {
  std::vector<std::string> parts;
  const auto add = [&](const std::string& lead, const SourceType& part, Bytes at) {
    const bool hasRoom = parts.size() < kShownParts && at < Bytes(int64_t{kShownBytes});
    parts.push_back(hasRoom ? lead + valueText(places, part, bytes, at) : "…");
    return hasRoom;
  };
  if (type.form == SourceType::Form::Array) {
    const Bytes stride = std::max(type.element->size, Bytes(1));
    for (Bytes at; at < type.size && add("", *type.element, offset + at); at = at + stride) {
    }
  }
  for (const SourceType::Member& member : type.members) {
    if (!add(member.name.empty() ? "" : member.name + " = ", *member.type, offset + member.offset)) break;
  }
  if (type.form == SourceType::Form::Array || type.form == SourceType::Form::Struct)
    return "{" + joined(parts, ", ") + "}";

  const EventValue value = bytes.valueAt(offset, type.size);
  if (!value.isDefined) return "?";
  if (type.form == SourceType::Form::Pointer) return pointerText(places, value.bits);
  if (type.form == SourceType::Form::Bool) return value.bits != 0 ? "true" : "false";
  return numberText(type.scalar, value, places.radix);
}

// Reads the variables of one thread from its changes.
class VariableReader {
 public:
  // `steps` are those of its warp, up to the thread's latest.
  VariableReader(const Places& places, size_t moment, int thread, std::span<const uint32_t> steps)
      : places_(places), block_(places.block), moment_(moment), thread_(thread), steps_(steps) {
    const std::vector<ThreadChange>& all = block_.changes[static_cast<size_t>(thread)];
    const auto momentOf = [&](const ThreadChange& change) { return size_t{block_.steps[change.step].moment}; };
    changes_ = {all.begin(), std::ranges::upper_bound(all, moment, {}, momentOf)};
  }

  void addTo(ThreadState& state) const {
    const std::vector<SourceVariable>& all = latest().routine->sourceVariables;
    // Of inlined functions, only the innermost is shown.
    int depth = 0;
    for (const SourceVariable& variable : all) {
      if (isInScope(variable, latest())) depth = std::max(depth, variable.inlineDepth);
    }
    std::multimap<int64_t, ShownVariable> found;
    for (size_t index = 0; index < all.size(); ++index) {
      if (!isInScope(all[index], latest()) || all[index].inlineDepth != depth) continue;
      state.function = all[index].function;
      if (auto shown = read(index)) found.insert(std::move(*shown));
    }
    for (auto& [first, shown] : found) state.variables.push_back(std::move(shown));
  }

 private:
  const WarpStep& latest() const { return block_.steps[steps_.back()]; }
  bool isInScope(const SourceVariable& variable, const WarpStep& step) const {
    return step.routine == latest().routine && variable.begin <= step.lastAt && step.at < variable.end;
  }

  // The step with which the thread last came into the variable's scope. A value from before that is an earlier round's.
  uint32_t entryOf(const SourceVariable& variable) const {
    uint32_t entry = steps_.back();
    for (const uint32_t index : steps_ | std::views::reverse) {
      const WarpStep& step = block_.steps[index];
      if (step.depth > latest().depth || !ptx::hasLane(step.lanes, static_cast<size_t>(thread_) % ptx::kWarpSize))
        continue;
      if (step.depth < latest().depth || !isInScope(variable, step)) return variable.isParameter ? index : entry;
      entry = index;
    }
    return entry;
  }

  // With the step that gave it its first value, or -1 for a parameter.
  std::optional<std::pair<int64_t, ShownVariable>> read(size_t index) const {
    const SourceVariable& variable = latest().routine->sourceVariables[index];
    const bool isLocal = variable.slot && !variable.slot->isKernelParameter;
    const int64_t start = variable.slot ? variable.slot->offset.count : 0;
    const uint32_t entry = entryOf(variable);
    VariableBytes bytes;
    ShownVariable shown{excerpt(variable.name), ""};
    std::optional<int64_t> first;
    for (const ThreadChange& change : changes_ | std::views::reverse) {
      if (change.step < entry) break;
      const bool isInSlot = isLocal && change.variable == ThreadChange::kLocalMemory &&
                            std::cmp_greater_equal(change.offset, start) &&
                            std::cmp_less(change.offset, start + variable.type->size.count);
      if (change.depth != latest().depth || (!isInSlot && change.variable != index)) continue;
      bytes.fill(isInSlot ? change.offset - start : 0, change.bits, change.size, change.isDefined);
      shown.hasChanged = shown.hasChanged || block_.steps[change.step].moment == moment_;
      first = change.step;
    }
    if (variable.constant) bytes.fill(0, *variable.constant, 8, true);
    const bool isGiven = variable.slot && !isLocal;
    for (size_t i = 0; isGiven && i < kShownBytes && static_cast<size_t>(start) + i < block_.parameters.size(); ++i)
      bytes.fill(static_cast<int64_t>(i), block_.parameters[static_cast<size_t>(start) + i], 1, true);
    if (!first && !isGiven && !variable.constant) return std::nullopt;
    shown.value = valueText(places_, *variable.type, bytes, Bytes(0));
    return std::pair(variable.isParameter ? -1 : first.value_or(0), std::move(shown));
  }

  const Places& places_;
  const BlockSteps& block_;
  size_t moment_;
  int thread_;
  std::span<const uint32_t> steps_;
  std::span<const ThreadChange> changes_;
};

// The warp's steps up to and with the moment.
std::span<const uint32_t> stepsUpTo(const BlockSteps& block, size_t moment, size_t warp) {
  const std::vector<uint32_t>& all = block.stepsOfWarps[warp];
  const auto momentOf = [&](uint32_t step) { return size_t{block.steps[step].moment}; };
  return {all.begin(), std::ranges::upper_bound(all, moment, {}, momentOf)};
}

}  // namespace

LaneStates laneStatesAt(const BlockSteps& block, size_t moment) {
  const size_t warps = block.stepsOfWarps.size();
  LaneStates states{std::vector<uint32_t>(warps), std::vector<uint32_t>(warps)};
  for (const uint32_t step : block.moments[moment].steps)
    states.active[static_cast<size_t>(block.steps[step].warp)] = block.steps[step].lanes;
  // Of a block that was cut short, nothing says which lanes would have gone on.
  for (size_t warp = 0; warp < warps && !block.detail.isCut; ++warp) {
    const std::span<const uint32_t> all = block.stepsOfWarps[warp];
    uint32_t goingOn = states.active[warp];
    for (size_t i = stepsUpTo(block, moment, warp).size(); i < all.size() && goingOn != ptx::kAllLanes; ++i)
      goingOn |= block.steps[all[i]].lanes;
    states.ended[warp] = ~goingOn;
  }
  return states;
}

ThreadState threadStateAt(const Places& places, size_t moment, int thread) {
  const BlockSteps& block = places.block;
  const auto warp = static_cast<size_t>(warpOf(thread));
  const size_t lane = static_cast<size_t>(thread) % ptx::kWarpSize;
  const LaneStates lanes = laneStatesAt(block, moment);
  ThreadState state;
  state.isActive = ptx::hasLane(lanes.active[warp], lane);
  state.hasEnded = ptx::hasLane(lanes.ended[warp], lane);
  const std::optional<uint32_t> own = state.isActive ? block.stepAt(moment, warpOf(thread)) : std::nullopt;
  for (const MemoryEvent& event : own ? block.eventsOf(*own) : std::span<const MemoryEvent>()) {
    if (event.thread == thread) state.accesses.push_back(&event);
  }

  std::span<const uint32_t> steps = stepsUpTo(block, moment, warp);
  while (!steps.empty() && (own ? steps.back() != *own : !ptx::hasLane(block.steps[steps.back()].lanes, lane)))
    steps = steps.first(steps.size() - 1);
  if (steps.empty()) return state;
  state.line = block.steps[steps.back()].line;
  VariableReader(places, moment, thread, steps).addTo(state);
  return state;
}

}  // namespace pitchlab
