#include <algorithm>

#include "core/base/limits.hpp"
#include "core/base/text.hpp"
#include "core/engine/module/module.hpp"
#include "core/engine/rules/rules.hpp"

namespace pitchlab {
namespace {

Space spaceOf(const CallInfo& call) {
  const CallId id = call.id;
  if (id == CallId::Malloc) return Space::Host;
  if (id == CallId::CudaMallocHost) return Space::Pinned;
  return call.makesArray() ? Space::Array : Space::Device;
}

std::array<int64_t, 3> extentOf(const Arguments& arguments) {
  return {arguments.number(Role::Width), arguments.number(Role::Height), arguments.number(Role::Depth)};
}

// An array is held densely. Host memory has the scene's shape, and pitched memory the device's alignment.
Layout layoutOf(const Buffer& buffer, const Arguments& arguments, const DeviceProfile& profile) {
  const auto [width, height, depth] = extentOf(arguments);
  if (buffer.space == Space::Array) {
    const Bytes row = buffer.type.bytesIn(Elements(width));
    return {row, row, std::max<int64_t>(height, 1), std::max<int64_t>(depth, 1)};
  }
  if (buffer.space != Space::Device) {
    const auto shape = [&](int axis) { return arguments[{Role::Shape, Side::Neither, axis}].number; };
    const Bytes row = buffer.type.bytesIn(Elements(shape(0)));
    return {row, row, shape(1), shape(2)};
  }
  if (!buffer.isPitched) return {Bytes(width), Bytes(width)};
  const int64_t slices = arguments.call().has({Role::Depth}) ? depth : 1;
  if (width == 0 || height == 0 || slices == 0) return {};
  return {Bytes(width), roundUp(Bytes(width), profile.pitchAlignment), height, slices};
}

// Unlike the runtime, the driver refuses an allocation of no bytes.
std::optional<Verdict> checkDriverAllocation(const Buffer& buffer, const Arguments& arguments) {
  const int64_t accessSize = arguments.number(Role::AccessSize);
  if (buffer.isPitched && accessSize != 4 && accessSize != 8 && accessSize != 16) {
    return Verdict::invalidValue({FindingKind::BadArgument, tr("rule.access_size", accessSize), {Role::AccessSize}});
  }
  if (buffer.size.isZero()) return Verdict::invalidValue({FindingKind::BadArgument, tr("rule.driver_empty")});
  return std::nullopt;
}

void checkValues(const Buffer& buffer) {
  const int64_t scalars = buffer.size / sizeOf(buffer.type.scalar);
  const auto given = static_cast<int64_t>(buffer.values.count());
  if (buffer.values.isListed() && given != scalars) {
    throw InputError(tr("place.field", "values", tr("scene.value_count", given, scalars)));
  }
}

// The step hides the symbol of its name, which so has no buffer before it.
Ruling ruleOnModuleVariable(const RuleContext& context) {
  const std::string& name = context.step.field("name");
  const auto symbols = context.plan.module ? std::span(context.plan.module->symbols) : std::span<const Symbol>();
  const auto symbol = std::ranges::find(symbols, name, &Symbol::name);
  if (symbol == symbols.end() || !context.scene.recording) throw InputError(tr("scene.unknown_buffer", excerpt(name)));
  context.plan.buffers.push_back(bufferOfSymbol(*symbol));
  context.plan.buffers.back().createdAt = context.plan.steps.size();
  context.plan.buffers.back().device = context.plan.currentDevice();
  return {Allocation{context.plan.buffers.size() - 1}, {}};
}

}  // namespace

Ruling ruleOnAllocation(const RuleContext& context) {
  if (context.step.call->id == CallId::ModuleVariable) return ruleOnModuleVariable(context);
  const Arguments& arguments = context.arguments;
  if (arguments.call().id == CallId::CudaGetMipmappedArrayLevel) return ruleOnMipmapLevel(context);
  Buffer buffer;
  buffer.name = context.step.field("name");
  buffer.type = parseElementType(context.step.field("type")).value_or(ElementType());
  buffer.space = spaceOf(arguments.call());
  buffer.isPitched = arguments.call().has({Role::PitchVariable});
  buffer.isManaged = arguments.call().id == CallId::CudaMallocManaged;
  buffer.recorded = context.step.recorded;
  buffer.layout = layoutOf(buffer, arguments, context.plan.profile);
  buffer.size = buffer.layout.slicePitch() * buffer.layout.depth;
  buffer.values = context.step.values;
  buffer.device = isOnDevice(buffer.space) ? context.plan.currentDevice() : 0;
  buffer.createdAt = context.plan.steps.size();
  // These are limits of Pitchlab, and no rules of CUDA.
  if (buffer.size.count == kLargest) throw InputError(tr("limit.buffer_overflow", excerpt(buffer.name)));
  if (buffer.size > limits::kBuffer) throw InputError(tr("limit.buffer", excerpt(buffer.name), buffer.size));
  checkValues(buffer);

  if (buffer.space == Space::Array) return ruleOnArray(context, std::move(buffer));
  const auto refusal = arguments.call().api == Api::Driver ? checkDriverAllocation(buffer, arguments) : std::nullopt;
  if (refusal) return {RefusedAllocation{std::move(buffer)}, *refusal};
  context.plan.buffers.push_back(std::move(buffer));
  return {Allocation{context.plan.buffers.size() - 1}, {}};
}

Buffer bufferOfSymbol(const Symbol& symbol) {
  Buffer buffer;
  buffer.name = symbol.name;
  buffer.type = symbol.type;
  buffer.space = symbol.isConstant ? Space::Constant : Space::Device;
  buffer.size = symbol.size;
  buffer.symbol = &symbol;
  buffer.isManaged = symbol.isManaged;
  buffer.layout = {symbol.size, symbol.size};
  if (symbol.extents.size() > 1) {
    const Bytes row = symbol.type.size() * symbol.extents[0];
    buffer.layout = {row, row, symbol.extents[1], symbol.size / (row * symbol.extents[1])};
  }
  return buffer;
}

}  // namespace pitchlab
