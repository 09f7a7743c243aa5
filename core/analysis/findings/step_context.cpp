#include "core/analysis/findings/step_context.hpp"

#include <algorithm>

#include "core/edit/controls.hpp"
#include "core/engine/module/module.hpp"
#include "core/engine/rules/copy_request.hpp"
#include "core/engine/rules/rules.hpp"
#include "core/language/expression.hpp"
#include "core/language/sizeofs.hpp"

namespace pitchlab {
namespace {

// See `doubled_`.
std::string withSizesDoubled(const std::string& text) {
  return withSizeofs(text, [](const Sizeof& size) { return "(2*" + std::string(size.text) + ")"; });
}

std::vector<Define> withSizesDoubled(std::vector<Define> defines) {
  for (Define& define : defines) define.expression = withSizesDoubled(define.expression);
  return defines;
}

// Also for a texture that CUDA refused.
std::vector<MemoryUse> textureMemory(const Arguments& arguments, const Plan& plan) {
  const auto resource = arguments.choice<ResourceType>({Role::ResourceType});
  const Slot argument{isArrayResource(resource) ? Role::Array : Role::Pointer, Side::Source};
  const Pointer& pointer = arguments[argument].pointer;
  if (!pointer.buffer) return {};
  const Buffer& buffer = plan.buffers[*pointer.buffer];
  Region region{pointer.offset, isArrayResource(resource) ? buffer.size : arguments.bytes(Role::ResourceSize)};
  if (resource == ResourceType::Pitch2D) {
    region = {pointer.offset, texelTypeOf(arguments, buffer).size() * arguments.number(Role::Width),
              arguments.number(Role::Height), arguments.bytes(Role::Pitch, Side::Source)};
  }
  return {{argument, pointer, {}, region}};
}

// Empty if no argument names the memory on that side, as for a fetch or a launch.
std::optional<Slot> argumentOn(Side side, const PlannedStep& planned, const Plan& plan) {
  if (planned.call().family == Family::Copy) {
    // A struct has several members for a side, and CUDA's rules say which one counts.
    const CopyRequest request = describeCopy(planned.arguments, plan);
    return side == Side::Source ? request.source.argument : request.destination.argument;
  }
  for (const Parameter& parameter : planned.call().parameters) {
    if (parameter.slot.side == side && parameter.namesMemory()) return parameter.slot;
  }
  return std::nullopt;
}

// The memory that a step's arguments name, the source first.
std::vector<MemoryUse> memoryOf(const Plan& plan, size_t step) {
  const PlannedStep& planned = plan.steps[step];
  if (planned.call().family == Family::CreateTexture) return textureMemory(planned.arguments, plan);
  const Effects effects = effectsOf(plan, step);
  std::vector<MemoryUse> memory;
  for (const Side side : {Side::Source, Side::Destination}) {
    const std::vector<Access>& accesses = side == Side::Source ? effects.reads : effects.writes;
    const auto argument = argumentOn(side, planned, plan);
    if (argument && !accesses.empty()) memory.push_back({*argument, {accesses[0].buffer, {}}, {}, accesses[0].region});
  }
  return memory;
}

}  // namespace

StepContext::StepContext(const Scene& scene, const Plan& plan, const LaunchReports& launches)
    : scene_(scene),
      plan_(plan),
      launches_(launches),
      variables_(scene.defines),
      doubled_(withSizesDoubled(scene.defines)) {
  std::set<std::string, std::less<>> byteCounts;
  for (size_t index = 0; index < scene.steps.size(); ++index) {
    collectUses(index);
    const auto* allocation = plan.steps[index].as<Allocation>();
    if (allocation == nullptr) continue;
    const BufferId id = allocation->buffer;
    if (hasStatedRows(plan, id)) buffersByPitch_[layoutOf(id).pitch].insert(id);

    // The names in a shape count elements, unless the shape divides them, or its elements are single bytes.
    for (size_t axis = 0; axis < 3; ++axis) {
      const std::string& text = scene.steps[index].field(slotOnAxis(Role::Shape, axis));
      const bool isBytes =
          text.find('/') != std::string::npos || (plan.buffers[id].type.size() == Bytes(1) && axis == 0);
      for (const std::string_view name : identifiersIn(text)) (isBytes ? byteCounts : elementCounts_).emplace(name);
    }
  }
  for (const std::string& name : byteCounts) elementCounts_.erase(name);
  if (!scene.recording) return;
  for (const Define& define : scene.defines) noteElementCountsIn(define.expression);
  for (const Step& step : scene.steps) noteElementCountsIn(step.field(Slot{Role::Width}));
}

// A program has no shapes, but what it multiplies by an element's size is a number of elements.
void StepContext::noteElementCountsIn(const std::string& size) {
  const std::vector<std::string> factors = factorsOf(size);
  const auto isSize = [&](const std::string& factor) {
    return trimmed(factor).starts_with("sizeof") && evaluate(factor) > 1;
  };
  if (std::ranges::none_of(factors, isSize)) return;
  for (const std::string_view name : identifiersIn(size)) {
    if (variables_.isDefine(name) && !countsBytes(std::string(name))) elementCounts_.emplace(name);
  }
}

// Memory that is freed or empty has no rows to reason about, and is left out.
void StepContext::collectUses(size_t step) {
  for (const MemoryUse& memory : memoryOf(plan_, step)) {
    if (!memory.pointer.buffer) continue;
    const BufferId id = *memory.pointer.buffer;
    if (!plan_.buffers[id].isAliveAfter(step) || plan_.buffers[id].size.isZero()) continue;
    Use use{step,         memory.side(),           id, &plan_.buffers[id], memory.argument, memory.region,
            layoutOf(id), hasStatedRows(plan_, id)};
    if (!use.hasRows && use.side == Side::Source) inferRowsFromWriter(use);
    usesByStep_[step].push_back(use);
    usesByBuffer_[id].push_back(use);
  }
}

// Flat memory has the rows that were last written to it.
void StepContext::inferRowsFromWriter(Use& use) const {
  const std::vector<Use>& earlier = usesByBuffer_[use.id];
  // A read that follows another read has the rows that that one found.
  if (!earlier.empty() && earlier.back().side == Side::Source) {
    use.layout = earlier.back().layout;
    use.hasRows = earlier.back().hasRows;
    return;
  }
  const auto writer = std::ranges::find(earlier.rbegin(), earlier.rend(), Side::Destination, &Use::side);
  if (writer == earlier.rend() || plan_.steps[writer->step].verdict.problem || !writer->region.offset.isZero()) return;
  const Region& written = writer->region;
  const Use& origin = usesByStep_[writer->step].front();
  // Either a 2D call filled it row by row, or a flat copy filled it from a matrix of the same size.
  if (written.height > 1 && written.depth == 1 && written.pitch * written.height == use.buffer->size) {
    use.layout = {written.pitch, written.pitch, written.height};
    use.hasRows = true;
  } else if (origin.side == Side::Source && origin.hasRows && written.width == use.buffer->size &&
             written.width == origin.buffer->size) {
    use.layout = origin.layout;
    use.hasRows = true;
  }
}

void StepContext::moveTo(size_t step) {
  for (; index_ < step; ++index_) {
    passStep(variables_, scene_, plan_, index_);
    passStep(doubled_, scene_, plan_, index_, 2);
  }
}

const Use* StepContext::use(Side side) const {
  const auto found = std::ranges::find(uses(), side, &Use::side);
  return found == uses().end() ? nullptr : &*found;
}

const BufferTimeline& StepContext::timeline() const {
  if (!timeline_) timeline_.emplace(plan_, launches_, scene_.steps.size());
  return *timeline_;
}

ElementType StepContext::elementType() const {
  if (makesTexture() && !uses().empty()) return texelTypeOf(planned().arguments, *uses().front().buffer);
  for (const Use& each : uses()) {
    if (each.buffer->type.size() > Bytes(1) && (each.isArray() || !countsElements())) return each.buffer->type;
  }
  return {};
}

bool StepContext::isFlat() const {
  if (!makesTexture()) return !call().has({Role::Height});
  return planned().arguments.choice<ResourceType>({Role::ResourceType}) != ResourceType::Pitch2D;
}

Slot StepContext::widthSlot() const { return {makesTexture() && isFlat() ? Role::ResourceSize : Role::Width}; }

bool StepContext::countsElements() const {
  // The driver's 16- and 32-bit memsets always do, and a 3D copy does if an array takes part.
  if (fillUnit(call().id) > Bytes(1)) return true;
  return call().countsArrayElements() && std::ranges::any_of(uses(), &Use::isArray);
}

std::string StepContext::label(Slot slot) const {
  if (const auto* launch = planned().as<Launch>(); launch != nullptr && launch->kernel != nullptr) {
    const std::vector<KernelParameter>& parameters = launch->kernel->parameters;
    for (size_t i = 0; i < parameters.size(); ++i) {
      if (slot != kernelArgument(i)) continue;
      return parameters[i].name.empty() ? tr("launch.argument", static_cast<int64_t>(i) + 1)
                                        : excerpt(parameters[i].name);
    }
  }
  if (const Parameter* parameter = call().find(slot)) return parameter->label();
  return tr("finding.offset_of", planned().arguments.label(Role::Pointer, slot.side));
}

std::string StepContext::text(Slot slot) const {
  const Use* side = use(slot.side);
  if (side == nullptr && isPointerArithmetic(call(), slot)) return "0";
  return controlText(step(), slot, side != nullptr ? side->buffer->type : ElementType());
}

int64_t StepContext::number(Slot slot) const {
  return isPointerArithmetic(call(), slot) ? evaluate(text(slot)).value_or(0) : planned().arguments[slot].number;
}

std::optional<std::string> StepContext::asElements(Slot slot, const ElementType& type) const {
  const Bytes given(number(slot));
  if (type.size() == Bytes(1) || given.isZero() || !(given % type.size()).isZero()) return std::nullopt;
  return withoutSizeof(text(slot), type, given / type.size());
}

void StepContext::set(Step& step, Slot slot, const std::string& text) const {
  const Use* side = use(slot.side);
  if (side == nullptr) return step.set(slot, text);
  setControlText(step, slot, side->buffer->type, text);
}

Step StepContext::with(Slot slot, const std::string& text) const {
  Step changed = step();
  set(changed, slot, text);
  return changed;
}

BufferText StepContext::spell(const Use& use) const {
  return spellBuffer(scene_, plan_, use.id, use.layout, variables_);
}

BufferText StepContext::spellAsPassed(const Use& use) const {
  BufferText text = spell(use);
  if (use.isArray()) return text;
  // The call's own x, y and z go into the pointer, since the call that this is for may have none.
  const Bytes pointerOffset = planned().arguments[use.pointer].pointer.offset;
  text.pointer = pointerOffset == use.region.offset
                     ? step().field(use.pointer)
                     : "(char*)" + use.buffer->name + " + " + std::to_string(use.region.offset.count);
  if (use.region.pitch != use.layout.pitch && !isFlat()) text.pitch = std::to_string(use.region.pitch.count);
  if (use.region.depth > 1 && !use.region.pitch.isZero())
    text.height = std::to_string(use.region.slicePitch / use.region.pitch);
  return text;
}

bool StepContext::isPitchOfAnotherBuffer(Bytes pitch, BufferId id) const {
  const auto found = buffersByPitch_.find(pitch);
  return found != buffersByPitch_.end() && found->second.size() > found->second.count(id);
}

bool StepContext::countsBytes(const std::string& text) const {
  const auto plain = evaluate(text);
  const auto doubled = doubled_.tryEvaluate(withSizesDoubled(text));
  return plain && doubled && std::abs(*doubled) > std::abs(*plain);
}

bool StepContext::anyExpansion(const std::string& text, const std::function<bool(const std::string&)>& test) const {
  // A define that is known to count elements is not looked into: what it is made of says nothing more.
  std::set<std::string_view> seen;
  std::vector<const std::string*> pending{&text};
  while (!pending.empty()) {
    const std::string& next = *pending.back();
    pending.pop_back();
    if (test(next)) return true;
    for (const std::string_view name : identifiersIn(next)) {
      const Define* define = elementCounts_.contains(name) ? nullptr : scene_.findDefine(name);
      if (define != nullptr && seen.insert(name).second) pending.push_back(&define->expression);
    }
  }
  return false;
}

bool StepContext::mayCountBytes(const std::string& text, const ElementType& type) const {
  const auto couldBeSize = [&](std::string_view factor) {
    const Bytes value(evaluate(factor).value_or(0));
    const bool fits = value > Bytes(1) && ((value % type.size()).isZero() || value == sizeOf(type.scalar));
    return fits && !usesElementCount(std::string(factor));
  };
  const auto hasSizeFactor = [&](const std::string& expression) {
    // A divisor ends a factor too, as in W*4/2.
    return expression.find('*') != std::string::npos &&
           std::ranges::any_of(splitAt(expression, "*/+-() "), couldBeSize);
  };
  // In n*sizeof(float), n may be a quotient that cancels the sizeof when both are doubled.
  const auto isSizeof = [](const std::string& factor) {
    const std::vector<Sizeof> sizes = sizeofsIn(factor);
    return sizes.size() == 1 && sizes.front().text == trimmed(factor);
  };
  const auto hasSizeof = [&](const std::string& expression) {
    return std::ranges::any_of(factorsOf(expression), isSizeof);
  };
  const Define* define = scene_.findDefine(trimmed(text));
  return countsBytes(text) || hasSizeof(define != nullptr ? define->expression : text) ||
         anyExpansion(text, hasSizeFactor);
}

bool StepContext::usesElementCount(const std::string& text) const {
  return anyExpansion(text, [&](const std::string& expression) {
    return std::ranges::any_of(identifiersIn(expression),
                               [&](std::string_view name) { return elementCounts_.contains(name); });
  });
}

bool StepContext::usesPitchVariable(const std::string& text) const {
  return anyExpansion(text, [&](const std::string& expression) {
    return std::ranges::any_of(identifiersIn(expression),
                               [&](std::string_view name) { return variables_.isPitch(name); });
  });
}

}  // namespace pitchlab
