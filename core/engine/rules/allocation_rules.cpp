#include <algorithm>

#include "core/base/limits.hpp"
#include "core/base/text.hpp"
#include "core/engine/module/module.hpp"
#include "core/engine/rules/rules.hpp"

namespace pitchlab {
namespace {

Space spaceOf(CallId id) {
  if (id == CallId::Malloc) return Space::Host;
  if (id == CallId::CudaMallocHost) return Space::Pinned;
  return id == CallId::CudaMallocArray || id == CallId::CudaMalloc3DArray ? Space::Array : Space::Device;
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

bool fitsWithin(const std::array<int64_t, 3>& extent, const std::array<int64_t, 3>& limit) {
  return std::ranges::equal(extent, limit, std::less_equal());
}

// An extent of 0 means that the array lacks that axis.
std::optional<Verdict> checkArray(const Buffer& array, const Arguments& arguments, const DeviceProfile& profile) {
  const auto extent = extentOf(arguments);
  if (extent[0] == 0 || (extent[1] == 0 && extent[2] != 0)) {
    return Verdict::invalidValue({FindingKind::OutOfBounds, tr("rule.array_empty")});
  }
  if (!hasChannelFormat(array.type)) {
    return Verdict::refused(
        Status::InvalidChannelDescriptor,
        {FindingKind::TextureTypeMismatch, tr("rule.no_channel_format", array.type.name()), {Role::Type}});
  }
  const std::array<std::array<int64_t, 3>, 3> limits{
      {{profile.maxArray1D, 0, 0}, {profile.maxArray2D[0], profile.maxArray2D[1], 0}, profile.maxArray3D}};
  const auto& limit = limits.at(static_cast<size_t>(array.dimensions - 1));
  if (fitsWithin(extent, limit) || (array.dimensions == 3 && fitsWithin(extent, profile.maxArray3DAlternate))) {
    return std::nullopt;
  }
  std::vector<std::string> sides;
  for (const int64_t side : limit) {
    if (side != 0) sides.push_back(std::to_string(side));
  }
  return Verdict::invalidValue({FindingKind::OutOfBounds, tr("rule.array_too_large", joined(sides, " × "))});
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

}  // namespace

bool hasChannelFormat(const ElementType& type) {
  return type.channels != 3 && sizeOf(type.scalar) <= Bytes(4) && !isNarrowReal(type.scalar);
}

Ruling ruleOnAllocation(const RuleContext& context) {
  const Arguments& arguments = context.arguments;
  Buffer buffer;
  buffer.name = context.step.field("name");
  buffer.type = parseElementType(context.step.field("type")).value_or(ElementType());
  buffer.space = spaceOf(arguments.call().id);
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

  std::optional<Verdict> refusal;
  if (buffer.space == Space::Array) {
    buffer.dimensions = 1 + (arguments.number(Role::Height) > 0 ? 1 : 0) + (arguments.number(Role::Depth) > 0 ? 1 : 0);
    refusal = checkArray(buffer, arguments, context.plan.profile);
  } else if (arguments.call().api == Api::Driver) {
    refusal = checkDriverAllocation(buffer, arguments);
  }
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
