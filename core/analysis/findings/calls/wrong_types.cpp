#include <algorithm>

#include "core/analysis/findings/suspicions.hpp"
#include "core/base/text.hpp"
#include "core/language/expression.hpp"
#include "core/language/sizeofs.hpp"

// wrong-sizeof and type-mismatch: a size or a copy that is about another type than the memory's.
namespace pitchlab {
namespace {

// A size often has a name of its own, as in `size_t size = N*sizeof(float)`.
std::string withSizesSpelledOut(const Scene& scene, const std::string& text) {
  return withIdentifiers(text, [&](std::string_view name) {
    const Define* define = scene.findDefine(name);
    if (define == nullptr || sizeofsIn(define->expression).empty()) return std::string(name);
    return name == text ? define->expression : asSecondFactor(define->expression);
  });
}

// The first sizeof that is a pointer's, or has nothing to do with any of the buffers' types.
std::optional<std::string> foreignSizeofIn(const std::string& text, const std::vector<const Buffer*>& buffers) {
  for (const Sizeof& size : sizeofsIn(text)) {
    const auto suits = [&](const Buffer* buffer) {
      return size.type.size() == Bytes(1) || buffer->type.size() == Bytes(1) ||
             buffer->type.size() == size.type.size() || sizeOf(buffer->type.scalar) == sizeOf(size.type.scalar);
    };
    if (size.isOfPointer || std::ranges::none_of(buffers, suits)) return std::string(size.text);
  }
  return std::nullopt;
}

// Replaces one sizeof by another in all of a step's sizes.
Step withSizeof(const Scene& scene, Step step, const std::string& wrong, const std::string& right) {
  for (const Parameter& parameter : step.call->parameters) {
    const std::string text = withSizesSpelledOut(scene, step.field(parameter.path));
    if (parameter.kind != Kind::Integer || parameter.isForDrawing() || text.find(wrong) == std::string::npos) continue;
    step.set(parameter.path, withSizeofs(text, [&](const Sizeof& size) {
               return size.text == wrong ? right : std::string(size.text);
             }));
  }
  return step;
}

// `buffers` are those that the step's size is about.
void checkSizeof(const StepContext& context, const std::vector<const Buffer*>& buffers, std::vector<Access> cells,
                 Suspicions& found) {
  const Scene& scene = context.scene();
  const Slot slot = context.widthSlot();
  const std::string text = withSizesSpelledOut(scene, context.step().field(slot));
  // In a program, memory may well hold pointers or structs.
  const auto isOpaque = [](const Buffer* buffer) { return buffer->recorded && !buffer->recorded->elementName.empty(); };
  const auto wrong = std::ranges::any_of(buffers, isOpaque) ? std::nullopt : foreignSizeofIn(text, buffers);
  const Buffer& buffer = **std::ranges::min_element(buffers, {}, &Buffer::size);
  const Bytes wrongSize(context.evaluate(wrong.value_or("0")).value_or(0));
  if (!wrong || (wrongSize == buffer.type.size() && text != *wrong)) return;

  const bool isOfPointer = wrong->find('*') != std::string::npos;
  // sizeof(p) alone stands for the whole buffer, as it would for an array.
  const bool meansAll = isOfPointer && text == *wrong;
  const std::string right = meansAll && !context.uses().empty()
                                ? timesSizeof(std::to_string(buffer.size / buffer.type.size()), buffer.type)
                                : sizeofText(buffer.type);
  Change fix;
  for (const Buffer* each : buffers) {
    // The allocation may have the same mistake.
    if (meansAll || each->symbol != nullptr || each->createdAt == context.index() ||
        (!fix.splices.empty() && fix.splices[0].at == each->createdAt))
      continue;
    const Step mended = withSizeof(scene, scene.steps[each->createdAt], *wrong, right);
    if (mended != scene.steps[each->createdAt]) fix.splices.push_back({each->createdAt, 1, {mended}});
  }
  std::ranges::sort(fix.splices, {}, &Splice::at);
  const Step mended = withSizeof(scene, context.step(), *wrong, right);
  fix.label = tr("fix.write", excerpt(mended.field(slot)));
  fix.splices.push_back({context.index(), 1, {mended}});
  const std::string message =
      isOfPointer ? tr("finding.sizeof_pointer", context.label(slot), excerpt(buffer.name), bytesText(buffer.size))
                  : tr("finding.sizeof_other", context.label(slot), *wrong, bytesText(wrongSize), excerpt(buffer.name),
                       buffer.type.name(), bytesText(buffer.type.size()));
  found.push_back({FindingKind::WrongSizeof, message, slot, std::move(cells), fix});
}

// A copy moves bits, so integers do not become floats. Bytes, and integers of two sizes, are often mixed on purpose.
void checkConversion(const StepContext& context, const Use& from, const Use& to, Suspicions& found) {
  const ElementType source = from.buffer->type;
  const ElementType destination = to.buffer->type;
  const bool eitherIsBytes = sizeOf(source.scalar) == Bytes(1) || sizeOf(destination.scalar) == Bytes(1);
  if (source.scalar == destination.scalar || eitherIsBytes || from.region.isEmpty() ||
      (!isFloating(source.scalar) && !isFloating(destination.scalar)))
    return;
  // Texels of 16-bit floats are usually handled as their bits, and an array can hold bfloat16 in no other way.
  if ((from.isArray() || to.isArray()) && sizeOf(source.scalar) == Bytes(2) && sizeOf(destination.scalar) == Bytes(2))
    return;
  std::optional<Change> fix;
  const size_t creation = to.buffer->createdAt;
  if (to.buffer->symbol == nullptr && source.size() == destination.size() &&
      context.creationOf(*to.buffer).call->has({Role::Type})) {
    fix = settingField(context, tr("fix.retype", to.name(), source.name()), creation, "type", source.name());
  }
  const std::string message = tr("finding.no_conversion", from.name(), source.name(), to.name(), destination.name());
  found.push_back({FindingKind::TypeMismatch, message, to.pointer, {to.access()}, fix});
}

}  // namespace

void suspectWrongTypes(const StepContext& context, Suspicions& found) {
  if (const auto* allocation = context.planned().as<Allocation>()) {
    const Buffer& buffer = context.plan().buffers[allocation->buffer];
    if (buffer.space == Space::Device && !buffer.size.isZero())
      checkSizeof(context, {&buffer}, {context.whole(allocation->buffer)}, found);
  }
  const std::vector<Use>& uses = context.uses();
  if (uses.empty() || context.countsElements()) return;
  checkSizeof(context, {uses.front().buffer, uses.back().buffer}, touchedCells(context), found);
  if (uses.size() == 2 && !context.verdict().problem) checkConversion(context, uses[0], uses[1], found);
}

}  // namespace pitchlab
