#include <algorithm>

#include "core/analysis/findings/suspicions.hpp"
#include "core/base/text.hpp"

// not-portable: the call works on the GPUs that were measured, but NVIDIA's documentation does not promise it.
namespace pitchlab {
namespace {

Finding note(std::string message, Slot argument, const Use& use, std::optional<Change> fix) {
  return {FindingKind::NotPortable, std::move(message), argument, {use.access()}, std::move(fix)};
}

// Within the device, cuMemcpy2D may refuse a pitch that did not come from cuMemAllocPitch.
void checkAlignedCopy(const StepContext& context, Suspicions& found) {
  const auto isOnGpu = [](const Use& use) { return isOnDevice(use.buffer->space); };
  if (context.call().id != CallId::CuMemcpy2D || std::ranges::count_if(context.uses(), isOnGpu) < 2) return;
  for (const Use& use : context.uses()) {
    if (use.isArray() || (use.buffer->isPitched && use.region.pitch == use.buffer->layout.pitch)) continue;
    Step unaligned = context.step();
    unaligned.call = &callInfo(CallId::CuMemcpy2DUnaligned);
    const Slot pitch{Role::Pitch, use.side};
    found.push_back(note(tr("finding.unaligned", context.label(pitch), bytesText(use.region.pitch)), pitch, use,
                         usingCall(context, unaligned)));
    return;
  }
}

// A pitch below the width, or a number in place of the pitch that CUDA chose, which another GPU may choose otherwise.
void checkPitch(const StepContext& context, const Use& use, Suspicions& found) {
  const Slot slot{Role::Pitch, use.side};
  if (use.isArray() || context.isFlat() || !context.call().has(slot)) return;
  const Bytes passed(context.number(slot));
  if (passed < use.region.width && context.call().family == Family::Copy) {
    const std::string text = use.hasRows && use.region.pitch == use.layout.pitch
                                 ? context.spell(use).pitch
                                 : std::to_string(std::max(use.region.pitch, use.region.width).count);
    found.push_back(
        note(tr("finding.zero_pitch_works", context.label(slot)), slot, use, rewriting(context, slot, text)));
  } else if (use.buffer->isPitched && passed == use.layout.pitch && !context.usesPitchVariable(context.text(slot))) {
    const std::string variable = context.spell(use).pitch;
    const bool hasVariable = context.usesPitchVariable(variable);
    found.push_back(note(tr("finding.fixed_pitch", context.label(slot), passed, use.name()), slot, use,
                         hasVariable ? std::optional(rewriting(context, slot, variable)) : std::nullopt));
  }
}

// When an array takes part in a 3D copy, the x position on the other side counts the array's elements too.
void checkPosition(const StepContext& context, const Use& use, Suspicions& found) {
  const Slot slot{Role::X, use.side};
  const ElementType type = context.elementType();
  if (!context.countsElements() || use.isArray() || context.number(slot) == 0 || type.size() == Bytes(1)) return;
  Step mended = context.with(slot, "0");
  const Bytes offset = context.planned().arguments[use.pointer].pointer.offset;
  mended.set(use.pointer, "(char*)" + use.buffer->name + (offset.isZero() ? "" : " + " + std::to_string(offset.count)) +
                              " + " + timesSizeof(context.text(slot), type));
  found.push_back(
      note(tr("finding.position_unit", context.label(slot), elementsText(type.size() * context.number(slot), type)),
           slot, use, replacingStep(context, tr("fix.move_to_pointer"), {mended})));
}

// cudaMemcpyToArray. There is a fix if its bytes form a rectangle.
void checkDeprecated(const StepContext& context, Suspicions& found) {
  if (context.call().id != CallId::CudaMemcpyToArray || context.uses().size() < 2) return;
  const Use& array = context.uses().back();
  const Bytes count = array.region.width;
  const Bytes column = array.region.offset % array.layout.pitch;
  const bool isOneRow = column + count <= array.layout.rowBytes;
  std::optional<Change> fix;
  if (isOneRow || (column.isZero() && (count % array.layout.rowBytes).isZero())) {
    Step rectangle = stepOf(CallId::CudaMemcpy2DToArray);
    for (const Parameter& parameter : context.call().parameters)
      rectangle.set(parameter.slot, context.step().field(parameter.path));
    if (!isOneRow) rectangle.set("width", context.spell(array).rowBytes);
    rectangle.set("spitch", rectangle.field("width"));
    rectangle.set("height", std::to_string(isOneRow ? 1 : count / array.layout.rowBytes));
    fix = usingCall(context, rectangle);
  }
  found.push_back(note(tr("finding.deprecated"), array.pointer, array, fix));
}

// The GPUs that were measured make a surface on any array.
void checkSurfaceFlag(const StepContext& context, Suspicions& found) {
  const Use& use = context.uses().front();
  if (context.call().id != CallId::CudaCreateSurfaceObject || use.buffer->flags.has(ArrayFlag::SurfaceLoadStore))
    return;
  const Buffer& made = context.plan().buffers[use.buffer->mipmap.value_or(use.id)];
  const std::string flags =
      constantName(Role::ArrayFlags, made.flags.bits | static_cast<unsigned>(ArrayFlag::SurfaceLoadStore));
  found.push_back(note(tr("arrays.lacks_surface_flag", excerpt(made.name)), use.pointer, use,
                       settingField(context, tr("fix.write", flags), made.createdAt, "flags", flags)));
}

}  // namespace

void suspectUnportable(const StepContext& context, Suspicions& found) {
  if (context.verdict().problem || context.uses().empty() || context.uses().front().region.isEmpty()) return;
  checkAlignedCopy(context, found);
  checkDeprecated(context, found);
  checkSurfaceFlag(context, found);
  for (const Use& use : context.uses()) {
    checkPitch(context, use, found);
    checkPosition(context, use, found);
  }
}

}  // namespace pitchlab
