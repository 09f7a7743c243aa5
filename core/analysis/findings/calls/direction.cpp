#include <algorithm>

#include "core/analysis/findings/suspicions.hpp"
#include "core/base/text.hpp"

// wrong-direction and wrong-device: the call is told that memory is somewhere else than it is, or copies the wrong way.
namespace pitchlab {
namespace {

std::string whereText(const Use& use) {
  if (use.buffer->space == Space::Pinned) return tr("finding.is_pinned", use.name());
  return tr(isOnDevice(use.buffer->space) ? "finding.is_on_device" : "finding.is_on_host", use.name());
}

// CUDA often works out the real direction by itself, and then the call succeeds.
std::string withConsequence(const StepContext& context, const std::string& cause) {
  return context.verdict().problem ? cause : sentences({cause, tr("finding.works_anyway")});
}

// By the call's `kind`, or by a function that is for one direction alone, such as cuMemcpyHtoD.
std::optional<Direction> statedDirection(const StepContext& context) {
  const CallInfo& call = context.call();
  if (call.has({Role::Direction})) {
    const auto kind = context.planned().arguments.choice<Direction>({Role::Direction});
    return kind != Direction::Default ? std::optional(kind) : std::nullopt;
  }
  const auto from = spaceRequiredOn(call, Side::Source);
  const auto to = spaceRequiredOn(call, Side::Destination);
  if (!from || !to || call.api == Api::C) return std::nullopt;
  return directionBetween(*from, *to);
}

Change withSidesSwapped(const StepContext& context) {
  Step swapped = context.step();
  for (const Parameter& parameter : context.call().parameters) {
    if (parameter.slot.side == Side::Neither) continue;
    swapped.set(parameter.path, context.step().field(Slot{parameter.slot.role, oppositeOf(parameter.slot.side)}));
  }
  return replacingStep(context, tr("fix.swap"), {swapped});
}

CallId driverCopyFor(Direction direction) {
  if (direction == Direction::HostToDevice) return CallId::CuMemcpyHtoD;
  if (direction == Direction::DeviceToHost) return CallId::CuMemcpyDtoH;
  return direction == Direction::DeviceToDevice ? CallId::CuMemcpyDtoD : CallId::Memcpy;
}

// The right `kind`, or for a call that has none, another function.
std::optional<Change> withDirection(const StepContext& context, const Use& source, const Use& destination,
                                    Direction right) {
  if (context.call().has({Role::Direction}))
    return rewriting(context, {Role::Direction}, constantName(Role::Direction, right));
  const BufferText from = context.spellAsPassed(source);
  const BufferText to = context.spellAsPassed(destination);
  const CallId flatCall = context.call().api == Api::Driver ? driverCopyFor(right) : CallId::CudaMemcpy;
  const std::optional<Step> step = context.isFlat() ? copyStep(flatCall, from, to, {context.text({Role::Width})})
                                                    : sameCopyBetween(context, from, to);
  return step ? std::optional(usingCall(context, *step)) : std::nullopt;
}

// Whether no earlier step wrote to the buffer, or tried to.
bool hasNoData(const StepContext& context, const Use& use) {
  return use.buffer->symbol == nullptr && context.timeline().writeBefore(use.id, use.step) == nullptr;
}

// The step whose results the copy overwrites although nothing has read them. A memset makes no results, and host code
// reads its memory unseen.
const Touch* unreadResultsIn(const StepContext& context, const Use& use) {
  const Touch* last = context.timeline().writeBefore(use.id, use.step);
  if (last == nullptr || !isOnDevice(use.buffer->space) || use.buffer->isManaged || !last->spans(use.region.offset) ||
      context.scene().steps[last->step].call->family == Family::Fill)
    return nullptr;
  return context.timeline().reads(use.id, last->step + 1, use.step).empty() ? last : nullptr;
}

// Whether a kernel goes on to read the buffer before anything has written it.
bool isReadByKernelNext(const StepContext& context, const Use& use) {
  const std::span<const Touch> writes = context.timeline().writes(use.id, use.step + 1);
  const size_t end = writes.empty() ? BufferTimeline::kEnd : writes.front().step + 1;
  return std::ranges::any_of(context.timeline().reads(use.id, use.step + 1, end),
                             [&](const Touch& each) { return context.launches().at(each.step) != nullptr; });
}

// In a program: the copy destroys results that nothing has read, and nothing reads what it puts there. The last round
// of a loop that prepares the next one does so too, but its line has copied before.
bool onlyDestroysResults(const StepContext& context, const Use& source, const Use& destination) {
  const Recording* recording = context.scene().recording.get();
  const Touch* results = unreadResultsIn(context, destination);
  if (recording == nullptr || context.scene().isExcerpt || results == nullptr || !context.step().recorded) return false;
  const BufferTimeline& timeline = context.timeline();
  const size_t next = context.index() + 1;
  const auto isSameLine = [&](const Touch& each) {
    const RecordedCall* call = context.scene().steps[each.step].recorded.get();
    return call != nullptr && call->line == context.step().recorded->line;
  };
  if (recording->ending.reason != Ending::Reason::Exit || !timeline.reads(destination.id, next).empty() ||
      !timeline.writes(destination.id, next).empty() ||
      std::ranges::any_of(timeline.writes(destination.id, 0, context.index()), isSameLine))
    return false;
  if (!isOnDevice(source.buffer->space)) return context.launches().at(results->step) != nullptr;
  return !timeline.reads(source.id, next).empty();
}

// Whether the last write to the destination was a copy from the same source, as in a loop.
bool cameFrom(const StepContext& context, const Use& source, const Use& destination) {
  const Touch* last = context.timeline().writeBefore(destination.id, destination.step);
  return last != nullptr && bufferReadBy(context.plan(), last->step) == source.id;
}

// Why the two pointers seem to be in each other's place, or nothing.
std::string signOfSwap(const StepContext& context, const Use& source, const Use& destination) {
  const bool canSwap = context.call().has({source.pointer.role, Side::Destination}) &&
                       context.call().has({destination.pointer.role, Side::Source});
  if (!canSwap || source.id == destination.id) return {};
  if (hasNoData(context, source) && !hasNoData(context, destination) && !cameFrom(context, source, destination)) {
    // A download of what a kernel has failed to write also goes from nothing onto data.
    const bool isKindRight =
        statedDirection(context) == directionBetween(destination.buffer->space, source.buffer->space) &&
        isOnDevice(source.buffer->space) != isOnDevice(destination.buffer->space);
    if (isKindRight || unreadResultsIn(context, destination) != nullptr || isReadByKernelNext(context, source))
      return tr("finding.swapped", source.name(), destination.name());
  }
  if (!onlyDestroysResults(context, source, destination)) return {};
  const size_t writer = unreadResultsIn(context, destination)->step;
  return tr("finding.swapped_onto_results", source.name(), destination.name(), placeOf(context, writer));
}

// For a copy whose stated direction suits its buffers, or that states none.
void checkSwap(const StepContext& context, const Use& source, const Use& destination, Suspicions& found) {
  const std::string sign = context.verdict().problem ? "" : signOfSwap(context, source, destination);
  if (sign.empty()) return;
  const Direction right = directionBetween(destination.buffer->space, source.buffer->space);
  const auto stated = statedDirection(context);
  std::optional<Change> fix = withSidesSwapped(context);
  std::string also;
  if (stated && *stated != right && context.call().has({Role::Direction})) {
    fix->splices.back().steps.front().set(Slot{Role::Direction}, constantName(Role::Direction, right));
    also = tr("finding.swap_kind_too", constantName(Role::Direction, right));
  } else if (stated && *stated != right) {
    fix = withDirection(context, destination, source, right);
  }
  found.push_back({FindingKind::WrongDirection, sentences({sign, also}), source.pointer, touchedCells(context), fix});
}

// The stated direction against the places of the two buffers. Managed memory is in both places.
void checkKind(const StepContext& context, const Use& source, const Use& destination, Suspicions& found) {
  const auto stated = statedDirection(context);
  const Direction right = directionBetween(source.buffer->space, destination.buffer->space);
  if (!stated || *stated == right || source.buffer->isManaged || destination.buffer->isManaged)
    return checkSwap(context, source, destination, found);
  const bool hasKind = context.call().has({Role::Direction});
  const std::string told = hasKind ? tr("finding.kind_is", constantName(Role::Direction, *stated))
                                   : tr("finding.call_is", context.callName());
  const std::string cause = tr("finding.direction", told, whereText(source), whereText(destination));
  // The kind may be right, and the two pointers in each other's place.
  const bool isReversed = *stated == directionBetween(destination.buffer->space, source.buffer->space);
  const std::string sign = isReversed ? signOfSwap(context, source, destination) : "";
  const bool areSwapped = !sign.empty();
  const std::string message = areSwapped ? sentences({cause, sign}) : withConsequence(context, cause);
  const auto fix = areSwapped ? withSidesSwapped(context) : withDirection(context, source, destination, right);
  const Slot blamed = hasKind ? Slot{Role::Direction} : source.pointer;
  found.push_back({FindingKind::WrongDirection, message, blamed, touchedCells(context), fix});
}

// The driver's structs state the memory of each side, and have another member for a host pointer.
void checkMemoryType(const StepContext& context, const Use& use, Suspicions& found) {
  const Slot slot{Role::MemoryType, use.side};
  const auto stated = context.planned().arguments.choice<MemoryType>(slot);
  const MemoryType right = isOnDevice(use.buffer->space) ? MemoryType::Device : MemoryType::Host;
  if ((stated != MemoryType::Host && stated != MemoryType::Device) || stated == right || use.isArray() ||
      use.buffer->isManaged)
    return;
  Step mended = context.with(slot, constantName(Role::MemoryType, right));
  mended.set(use.pointer, "");
  mended.set(Slot{right == MemoryType::Host ? Role::HostPointer : Role::Pointer, use.side},
             context.step().field(use.pointer));
  const std::string cause = tr("finding.memory_type", context.label(slot), context.text(slot), whereText(use));
  const Change fix = replacingStep(context, tr("fix.write", mended.field(slot)), {mended});
  found.push_back({FindingKind::WrongDirection, withConsequence(context, cause), slot, {use.access()}, fix});
}

// A peer copy states the device of each side.
void checkDevice(const StepContext& context, const Use& use, Suspicions& found) {
  const Slot slot{Role::Device, use.side};
  const int device = use.buffer->device;
  if (!context.call().has(slot) || !isOnDevice(use.buffer->space) || context.number(slot) == device) return;
  const std::string message = tr("finding.other_device", context.label(slot), context.number(slot), use.name(), device);
  found.push_back(
      wrongArgument(context, FindingKind::WrongDevice, message, slot, use.access(), std::to_string(device)));
}

}  // namespace

void suspectDirection(const StepContext& context, Suspicions& found) {
  if (context.call().family != Family::Copy || context.uses().empty() || context.uses().front().region.isEmpty())
    return;
  const bool namesBothSides = context.uses().size() == 2 && context.planned().reachesBytes(Side::Source) &&
                              context.planned().reachesBytes(Side::Destination);
  if (namesBothSides) checkKind(context, context.uses().front(), context.uses().back(), found);
  for (const Use& use : context.uses()) {
    checkMemoryType(context, use, found);
    checkDevice(context, use, found);
  }
}

}  // namespace pitchlab
