// The rules for making CUDA arrays: plain, layered, cubemap and mipmapped ones.
#include <algorithm>
#include <bit>

#include "core/base/text.hpp"
#include "core/engine/rules/memory_use.hpp"
#include "core/engine/rules/rules.hpp"
#include "core/engine/texture/mipmap.hpp"

namespace pitchlab {
namespace {

// These hold for every GPU that CUDA 13 supports. The first is for each side of a layered, cubemap, mipmapped or
// gathered array, and for a 1D surface.
constexpr int64_t kLargestSpecialSide = 32768;
constexpr int64_t kMostLayers = 2048;
constexpr int64_t kMostFaces = 2046;

// An extent of 0 means that the array lacks that axis.
Extent arrayExtentOf(const Arguments& arguments) {
  return {arguments.number(Role::Width), arguments.number(Role::Height), arguments.number(Role::Depth)};
}

bool fitsWithin(const Extent& extent, const Extent& limit) {
  return std::ranges::equal(extent, limit, std::less_equal());
}

// Whether the extent goes with the flags.
std::optional<Problem> checkArrayShape(const Extent& extent, ArrayFlags flags) {
  const auto [width, height, depth] = extent;
  const bool isLayered = flags.has(ArrayFlag::Layered);
  if (width == 0 || (height == 0 && depth != 0 && !flags.hasLayers()))
    return Problem{FindingKind::OutOfBounds, tr("rule.array_empty")};
  if (isLayered && depth == 0) return Problem{FindingKind::BadArgument, tr("arrays.no_layers"), {Role::ArrayFlags}};
  const bool hasFaces = isLayered ? depth % kCubeFaces == 0 : depth == kCubeFaces;
  if (flags.has(ArrayFlag::Cubemap) && (width != height || !hasFaces))
    return Problem{FindingKind::BadArgument, tr("arrays.no_cube"), {Role::ArrayFlags}};
  return std::nullopt;
}

Extent largestExtentOf(const Buffer& array, bool isMipmapped, const DeviceProfile& profile) {
  if (array.dimensions == 3) return profile.maxArray3D;
  const bool isSpecial = isMipmapped || array.flags.hasLayers() || array.flags.has(ArrayFlag::TextureGather) ||
                         (array.dimensions == 1 && array.flags.has(ArrayFlag::SurfaceLoadStore));
  Extent limit{profile.maxArray2D[0], profile.maxArray2D[1], 0};
  if (array.dimensions == 1) limit = {profile.maxArray1D, 0, 0};
  if (isSpecial) limit = {kLargestSpecialSide, array.dimensions == 2 ? kLargestSpecialSide : 0, 0};
  if (array.flags.hasLayers()) limit[2] = array.flags.has(ArrayFlag::Cubemap) ? kMostFaces : kMostLayers;
  return limit;
}

std::optional<Verdict> checkArray(const Buffer& array, const Arguments& arguments, const DeviceProfile& profile) {
  const Extent extent = arrayExtentOf(arguments);
  if (const auto problem = checkArrayShape(extent, array.flags)) return Verdict::invalidValue(*problem);
  if (!hasChannelFormat(array.type)) {
    return Verdict::refused(
        Status::InvalidChannelDescriptor,
        {FindingKind::TextureTypeMismatch, tr("rule.no_channel_format", array.type.name()), {Role::Type}});
  }
  if (array.flags.has(ArrayFlag::TextureGather) && (extent[1] == 0 || extent[2] != 0))
    return Verdict::invalidValue({FindingKind::BadArgument, tr("arrays.gather_is_2d"), {Role::ArrayFlags}});
  const Extent limit = largestExtentOf(array, arguments.call().has({Role::Level}), profile);
  const bool hasAlternate = array.dimensions == 3 && !array.flags.has(ArrayFlag::SurfaceLoadStore);
  if (fitsWithin(extent, limit) || (hasAlternate && fitsWithin(extent, profile.maxArray3DAlternate)))
    return std::nullopt;
  std::vector<std::string> sides;
  for (const int64_t side : limit) {
    if (side != 0) sides.push_back(std::to_string(side));
  }
  return Verdict::invalidValue({FindingKind::OutOfBounds, tr("rule.array_too_large", joined(sides, " × "))});
}

}  // namespace

bool hasChannelFormat(const ElementType& type) {
  const Scalar scalar = type.scalar;
  if (type.channels == 3) return false;
  return isFloating(scalar) ? scalar == Scalar::Float || scalar == Scalar::Half : sizeOf(scalar) <= Bytes(4);
}

Ruling ruleOnArray(const RuleContext& context, Buffer array) {
  const Arguments& arguments = context.arguments;
  const auto [width, height, depth] = arrayExtentOf(arguments);
  array.flags = {static_cast<uint8_t>(arguments.number(Role::ArrayFlags))};
  const int64_t slices = array.flags.hasLayers() ? 0 : depth;
  array.dimensions = 1 + (height > 0 ? 1 : 0) + (slices > 0 ? 1 : 0);
  if (const auto refusal = checkArray(array, arguments, context.plan.profile))
    return {RefusedAllocation{std::move(array)}, *refusal};

  const BufferId id = context.plan.buffers.size();
  if (arguments.call().has({Role::Level})) {
    // CUDA makes at least one level, and none beyond the first of one element.
    const auto most = static_cast<int64_t>(std::bit_width(static_cast<uint64_t>(std::max({width, height, slices}))));
    array.levels.resize(static_cast<size_t>(std::clamp<int64_t>(arguments.number(Role::Level), 1, most)));
    array.levels.front() = id;
  }
  context.plan.buffers.push_back(std::move(array));
  return {Allocation{id}, {}};
}

std::optional<Verdict> checkMipmap(const RuleContext& context, Slot argument) {
  const MemoryUse use{
      .argument = argument, .pointer = context.arguments[argument].pointer, .expected = Expected::Array, .region = {}};
  if (auto verdict = checkTarget(use, context.arguments, context.plan)) return verdict;
  // Level 0 is the same buffer, but has a handle of its own.
  const Buffer& array = *liveArray(use, context.plan);
  if (array.isMipmapped() && trimmed(context.step.field(argument)) == array.name) return std::nullopt;
  const std::string label = context.arguments.label(argument.role, argument.side);
  return Verdict::undefined({FindingKind::BadArgument, tr("arrays.not_mipmapped", label), argument});
}

std::optional<BufferId> levelNamedBy(const PlannedStep& step, const Plan& plan) {
  const std::optional<BufferId> owner = step.arguments.pointer(Role::Array, Side::Source).buffer;
  if (step.call().id != CallId::CudaGetMipmappedArrayLevel || step.verdict.problem || !owner) return std::nullopt;
  return plan.buffers[*owner].levels[static_cast<size_t>(step.arguments.number(Role::Level))];
}

Ruling ruleOnMipmapLevel(const RuleContext& context) {
  const Slot argument{Role::Array, Side::Source};
  if (const auto verdict = checkMipmap(context, argument)) return {{}, *verdict};
  std::vector<Buffer>& buffers = context.plan.buffers;
  const BufferId owner = context.arguments[argument].pointer.buffer.value_or(0);
  const int64_t level = context.arguments.number(Role::Level);
  if (const int64_t count = std::ssize(buffers[owner].levels); level >= count) {
    const std::string message = tr("arrays.no_such_level", excerpt(buffers[owner].name), count - 1, level);
    return {{}, Verdict::invalidValue({FindingKind::OutOfBounds, message, {Role::Level}})};
  }
  std::optional<BufferId>& id = buffers[owner].levels[static_cast<size_t>(level)];
  if (id) return {};
  id = buffers.size();

  Buffer array = buffers[owner];
  array.name = context.step.field("name");
  array.levels.clear();
  array.mipmap = owner;
  array.level = static_cast<int>(level);
  const Layout& whole = array.layout;
  const auto [width, height, depth] =
      sizeOfLevel({array.type.elementsIn(whole.rowBytes).count, whole.height, whole.depth}, array.flags, array.level);
  const Bytes row = array.type.bytesIn(Elements(width));
  array.layout = {row, row, height, depth};
  array.size = row * height * depth;
  array.recorded = context.step.recorded;
  array.createdAt = context.plan.steps.size();
  buffers.push_back(std::move(array));
  return {Allocation{buffers.size() - 1}, {}};
}

}  // namespace pitchlab
