#include <algorithm>
#include <utility>

#include "core/base/limits.hpp"
#include "core/base/text.hpp"
#include "core/engine/rules/memory_use.hpp"
#include "core/engine/rules/rules.hpp"
#include "core/engine/texture/mipmap.hpp"
#include "core/engine/texture/texture_unit.hpp"
#include "core/language/float_text.hpp"

namespace pitchlab {
namespace {

using Outcome = std::optional<Verdict>;

// A mipmapped texture always takes normalized coordinates. Unless it is told so, wrap and mirror still act as clamp.
void describeMipmapping(Texture& texture, const Buffer& array, const Arguments& arguments) {
  const auto real = [&](int index) {
    return static_cast<float>(arguments[{Role::LevelOfDetail, Side::Neither, index}].real);
  };
  texture.mipmapping = {.levels = static_cast<int>(array.levels.size()),
                        .filter = arguments.choice<Filter>(kMipmapFilter),
                        .bias = real(0),
                        .lowest = real(1),
                        .highest = real(2),
                        .isExact = arguments.number(Role::ExactTrilinear) != 0,
                        .anisotropy = arguments.number(Role::Anisotropy)};
  for (size_t axis = 0; axis < 3; ++axis) texture.addressModes.at(axis) = effectiveAddressMode(texture, axis);
  texture.normalizedCoords = true;
}

Texture describeTexture(BufferId id, const Buffer& buffer, const Arguments& arguments) {
  Texture texture;
  texture.resource = arguments.choice<ResourceType>({Role::ResourceType});
  texture.buffer = id;
  texture.isSurface = arguments.call().id == CallId::CudaCreateSurfaceObject;
  texture.isSeamless = arguments.number(Role::Seamless) != 0;
  texture.texel = texelTypeOf(arguments, buffer);
  texture.filter = arguments.choice<Filter>({Role::Filter});
  texture.readMode = arguments.choice<ReadMode>({Role::ReadMode});
  texture.normalizedCoords = arguments.number(Role::Normalized) != 0;
  for (size_t i = 0; i < texture.border.size(); ++i) {
    const auto index = static_cast<int>(i);
    texture.border.at(i) = floatOfBits(arguments[{Role::Border, Side::Neither, index}].number);
    if (i < 3) texture.addressModes.at(i) = arguments.choice<AddressMode>({Role::AddressMode, Side::Neither, index});
  }
  if (isArrayResource(texture.resource)) {
    texture.pitch = buffer.layout.pitch;
    texture.size = {buffer.type.elementsIn(buffer.layout.rowBytes).count, buffer.layout.height, buffer.layout.depth};
    texture.dimensions = buffer.dimensions;
    texture.flags = buffer.flags;
    // A direction leads to a place on a face, whatever the texture says of its coordinates.
    if (texture.flags.has(ArrayFlag::Cubemap)) texture.normalizedCoords = true;
    if (std::exchange(texture.resource, ResourceType::Array) == ResourceType::MipmappedArray)
      describeMipmapping(texture, buffer, arguments);
    return texture;
  }
  texture.offset = arguments.pointer(Role::Pointer, Side::Source).offset;
  if (texture.resource == ResourceType::Linear) {
    texture.size[0] = texture.texel.elementsIn(arguments.bytes(Role::ResourceSize)).count;
  } else {
    texture.pitch = arguments.bytes(Role::Pitch, Side::Source);
    texture.size = {arguments.number(Role::Width), arguments.number(Role::Height), 1};
    texture.dimensions = 2;
  }
  return texture;
}

// Whether the texels' type goes with the filter and the read mode.
Outcome checkFormat(const Texture& texture) {
  const auto mismatch = [](Status status, std::string message, Role role) {
    return Verdict::refused(status, {FindingKind::TextureTypeMismatch, std::move(message), {role}});
  };
  const Scalar scalar = texture.texel.scalar;
  const std::string type = texture.texel.name();
  if (!hasChannelFormat(texture.texel)) {
    return mismatch(Status::InvalidChannelDescriptor, tr("rule.no_channel_format", type), Role::Type);
  }
  const bool isNormalized = texture.readMode == ReadMode::NormalizedFloat;
  const bool canNormalize = sizeOf(scalar) <= Bytes(2) && !isFloating(scalar);
  if (texture.filter == Filter::Linear && !isFloating(scalar) && !(isNormalized && canNormalize)) {
    return mismatch(Status::InvalidFilterSetting, tr("rule.filtered_integers", type), Role::Filter);
  }
  if (isNormalized && !canNormalize) {
    return mismatch(Status::InvalidNormSetting, tr("rule.normalized_read", type), Role::ReadMode);
  }
  return std::nullopt;
}

// The alignment and the size of a texture on plain memory. An array's were checked when it was made.
Outcome checkGeometry(const Texture& texture, const DeviceProfile& profile) {
  if (texture.isSeamless && !texture.flags.has(ArrayFlag::Cubemap))
    return Verdict::invalidValue({FindingKind::BadArgument, tr("arrays.seamless"), {Role::Seamless}});
  if (texture.resource == ResourceType::Array) return std::nullopt;
  if (const Bytes excess = texture.offset % profile.textureAlignment; !excess.isZero()) {
    return Verdict::invalidValue({FindingKind::TextureMisaligned,
                                  tr("rule.texture_pointer", bytesText(texture.offset), profile.textureAlignment),
                                  {Role::Pointer, Side::Source},
                                  {texture.offset - excess, excess}});
  }
  if (texture.resource == ResourceType::Linear) {
    if (texture.size[0] <= (int64_t{1} << 30) && texture.region().width <= Bytes(int64_t{1} << 32)) return std::nullopt;
    return Verdict::invalidValue({FindingKind::OutOfBounds, tr("rule.linear_texture_refused"), {Role::ResourceSize}});
  }
  if (const Bytes excess = texture.pitch % profile.texturePitchAlignment; !excess.isZero()) {
    return Verdict::invalidValue({FindingKind::TextureMisaligned,
                                  tr("rule.texture_pitch", bytesText(texture.pitch), profile.texturePitchAlignment),
                                  {Role::Pitch, Side::Source},
                                  {texture.offset + texture.pitch - excess, excess, texture.size[1], texture.pitch}});
  }
  const auto [maxWidth, maxHeight] = profile.maxPitchedTexture;
  if (texture.size[0] > maxWidth || texture.size[1] > maxHeight || texture.pitch > profile.maxTexturePitch) {
    return Verdict::invalidValue(
        {FindingKind::OutOfBounds, tr("rule.pitched_texture_size", maxWidth, maxHeight, profile.maxTexturePitch)});
  }
  return std::nullopt;
}

// CUDA does not check that a texture fits its memory, so this looks at the texels that are really read.
std::optional<Problem> findWildRead(const Fetch& fetch, const Texture& texture, const Buffer& buffer) {
  if (texture.region().fitsIn(buffer.size)) return std::nullopt;
  for (const Coordinate& coordinate : fetch.at.items()) {
    const Footprint footprint = footprintOf(texture, coordinate);
    for (const Tap& tap : footprint.taps()) {
      if (!tap.offset || Region{*tap.offset, texture.texel.size()}.fitsIn(buffer.size)) continue;
      return Problem{FindingKind::OutOfBounds,
                     tr("rule.texel_outside", *tap.offset, excerpt(buffer.name), bytesText(buffer.size)),
                     {Role::Texture, Side::Source},
                     {*tap.offset, texture.texel.size()}};
    }
  }
  return std::nullopt;
}

// The hardware loads a texel even where it then gives the border colour, and which one is not known.
bool mayLoadOutsideMemory(const Fetch& fetch, const Texture& texture, const Buffer& buffer) {
  return !texture.region().fitsIn(buffer.size) && std::ranges::any_of(fetch.at.items(), [&](const Coordinate& at) {
    const Footprint footprint = footprintOf(texture, at);
    return std::ranges::any_of(footprint.taps(), [](const Tap& tap) { return !tap.offset; });
  });
}

}  // namespace

ElementType texelTypeOf(const Arguments& creation, const Buffer& memory) {
  const auto number = static_cast<size_t>(creation.number(Role::ChannelFormat));
  return number == 0 || memory.space == Space::Array ? memory.type : knownElementTypes()[number - 1];
}

std::string functionName(bool isSurface, int dimensions, bool isCube, bool isLayered) {
  if (dimensions == 0) return "tex1Dfetch";
  // One instruction serves a surface's layers and its faces.
  if (isSurface && isCube) return "surf2DLayered";
  return std::string(isSurface ? "surf" : "tex") + (isCube ? "Cubemap" : std::to_string(dimensions) + "D") +
         (isLayered ? "Layered" : "");
}

std::string functionFor(const Texture& texture) {
  return functionName(texture.isSurface, texture.resource == ResourceType::Linear ? 0 : texture.dimensions,
                      texture.flags.has(ArrayFlag::Cubemap), texture.flags.has(ArrayFlag::Layered));
}

std::optional<CallId> fetchFor(const Texture& texture) {
  if (texture.isSurface || texture.flags.hasLayers() || chooseLevels(texture, kNoLevelOfDetail) != LevelChoice())
    return std::nullopt;
  if (texture.resource == ResourceType::Linear) return CallId::Tex1Dfetch;
  if (texture.dimensions == 1) return CallId::Tex1D;
  return texture.dimensions == 2 ? CallId::Tex2D : CallId::Tex3D;
}

std::optional<Problem> checkFetch(const Plan& plan, size_t step, TextureId id, std::string_view function,
                                  const std::string& name) {
  const Texture& texture = plan.textures[id];
  const Buffer& buffer = plan.buffers[texture.buffer];
  if (buffer.freedAt && *buffer.freedAt < step) {
    return Problem{FindingKind::UseAfterFree, freedText(buffer, plan), {Role::Texture}};
  }
  if (const int device = plan.steps[step - 1].device; texture.device != device || buffer.device != device) {
    return Problem{FindingKind::WrongDevice, tr("rule.other_device", name, device), {Role::Texture}};
  }
  const std::string right = functionFor(texture);
  // A 1D array is a 2D one of one row to the hardware, so many tutorials make theirs with a height of 1.
  const bool isOneRow = function == "tex1D" && right == "tex2D" && buffer.space == Space::Array && texture.size[1] == 1;
  if (right != function && !isOneRow) {
    const auto inFull = [](const std::string& stem) { return stem.starts_with("surf") ? stem + "read/write" : stem; };
    return Problem{FindingKind::TextureTypeMismatch,
                   tr("rule.wrong_fetch", inFull(std::string(function)), name, inFull(right)),
                   {Role::Texture}};
  }
  if (texture.size[0] > plan.profile.maxLinearTexture) {
    return Problem{
        FindingKind::OutOfBounds, tr("rule.linear_texture_size", plan.profile.maxLinearTexture), {Role::Texture}};
  }
  if (texture.region().isEmpty())
    return Problem{FindingKind::OutOfBounds, tr("rule.empty_texture", name), {Role::Texture}};
  return std::nullopt;
}

Ruling ruleOnTextureCreation(const RuleContext& context) {
  const Arguments& arguments = context.arguments;
  const auto resource = arguments.choice<ResourceType>({Role::ResourceType});
  const bool onArray = isArrayResource(resource);
  MemoryUse use;
  use.argument = {onArray ? Role::Array : Role::Pointer, Side::Source};
  use.expected = onArray ? Expected::Array : Expected::OnDevice;
  use.pointer = arguments[use.argument].pointer;
  use.region = {use.pointer.offset, Bytes(1)};

  // CUDA looks at the description first, and then at the memory.
  Outcome outcome;
  Texture texture;
  if (resource == ResourceType::MipmappedArray) outcome = checkMipmap(context, use.argument);
  if (arguments.call().id == CallId::CudaCreateSurfaceObject && resource != ResourceType::Array && !outcome)
    outcome = Verdict::invalidValue({FindingKind::BadArgument, tr("arrays.surface_resource"), {Role::ResourceType}});
  if (outcome) return {{}, *outcome};
  if (use.pointer.buffer && (!onArray || liveArray(use, context.plan) != nullptr)) {
    texture = describeTexture(*use.pointer.buffer, context.plan.buffers[*use.pointer.buffer], arguments);
    outcome = checkFormat(texture);
    if (!outcome) outcome = checkGeometry(texture, context.plan.profile);
  } else if (!onArray) {
    // A null pointer has no type to give the format, and float stands in.
    Buffer floats;
    floats.type = {Scalar::Float};
    outcome = checkFormat(describeTexture(0, floats, arguments));
  }
  if (!outcome) outcome = checkTarget(use, arguments, context.plan);
  if (!outcome) outcome = checkBounds(use, context.plan);
  if (outcome) {
    // The driver lets a host pointer through if malloc happens to align it.
    const bool onHost = use.pointer.buffer && context.plan.buffers[*use.pointer.buffer].space == Space::Host;
    outcome->isSafeOnGpu = outcome->isSafeOnGpu && !onHost && !reachesForeignMemory(use, context.plan);
    return {{}, *outcome};
  }
  texture.device = context.plan.currentDevice();
  texture.createdAt = context.plan.steps.size();
  context.plan.textures.push_back(texture);
  return {TextureCreation{context.plan.textures.size() - 1}, {}};
}

Ruling ruleOnFetch(const RuleContext& context) {
  Plan& plan = context.plan;
  Fetch fetch{context.arguments[{Role::Texture}].texture, plan.buffers.size(), context.step.at};
  const std::string name = excerpt(context.step.field("tex"));
  std::optional<Problem> problem =
      fetch.texture ? checkFetch(plan, plan.steps.size(), *fetch.texture, context.step.call->name, name)
                    : Problem{FindingKind::BadArgument, tr("rule.no_texture", name), {Role::Texture}};
  fetch.isDefined = !problem;

  // The result exists even if the fetch is undefined, so that later steps can name it.
  Buffer result;
  result.type = {Scalar::Float};
  Verdict verdict;
  if (fetch.texture) {
    const Texture& texture = plan.textures[*fetch.texture];
    if (!problem && !fetchFor(texture)) throw InputError(tr("arrays.level_needs_kernel", name));
    result.type = texture.resultType();
    if (!problem) problem = findWildRead(fetch, texture, plan.buffers[texture.buffer]);
    verdict.isSafeOnGpu = !problem && !mayLoadOutsideMemory(fetch, texture, plan.buffers[texture.buffer]);
  }
  result.name = context.step.field("name");
  result.space = Space::Device;
  result.device = plan.currentDevice();
  result.size = result.type.bytesIn(Elements(std::ssize(fetch.at.items())));
  result.layout = {result.size, result.size};
  result.createdAt = plan.steps.size();
  if (result.size > limits::kBuffer) throw InputError(tr("limit.buffer", excerpt(result.name), result.size));
  plan.buffers.push_back(std::move(result));
  return {fetch, problem ? Verdict::undefined(*problem) : verdict};
}

}  // namespace pitchlab
