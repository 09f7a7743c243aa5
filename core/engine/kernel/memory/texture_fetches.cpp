#include "core/engine/kernel/memory/texture_fetches.hpp"

#include <cmath>
#include <cstring>

#include "core/base/text.hpp"
#include "core/engine/kernel/memory/surface_addresses.hpp"
#include "core/engine/ptx/addresses.hpp"
#include "core/engine/rules/rules.hpp"
#include "core/engine/texture/cubemap.hpp"

// ptx/decode_texture.cpp says what the operands are.
namespace pitchlab {
namespace {

// Of the instruction budget, for each thread.
constexpr int64_t kFetchCost = 8;
// In texels: less than the filter resolves.
constexpr double kNear = 1e-3;
constexpr size_t kLevelAndLayer = 3;

bool isOnSurface(const ptx::TextureMode& mode) {
  return mode.operation == ptx::TextureOperation::SurfaceRead || mode.operation == ptx::TextureOperation::SurfaceWrite;
}

float floatIn(uint64_t bits) { return std::bit_cast<float>(static_cast<uint32_t>(bits)); }

Marks marksOfOperands(const WarpInstruction& issued, size_t lane) {
  Marks marks = 0;
  for (size_t i = 0; i <= kLevelAndLayer; ++i) marks |= issued.in(i).marks.lanes[lane];
  return marks;
}

// As the texture unit takes it, with the layer or the face as z. `error` is for placeOnCube.
Coordinate coordinateOf(const WarpInstruction& issued, size_t lane, const Texture& texture, int error = 0) {
  const ptx::TextureMode mode = issued.instruction.texture;
  if (mode.geometry == ptx::Geometry::Indexed)
    return {static_cast<double>(static_cast<int32_t>(issued.in(0).get(lane, false))), 0, 0};
  Coordinate at{};
  for (size_t axis = 0; axis < at.size(); ++axis) at.at(axis) = floatIn(issued.in(axis).get(lane, false));
  const bool isCube = mode.geometry == ptx::Geometry::Cube;
  if (isCube) at = placeOnCube(texture, at, error);
  if (!mode.isLayered) return at;
  // A layer has no sign, so a negative one is the last.
  const int64_t faces = isCube ? kCubeFaces : 1;
  const auto layer = static_cast<int64_t>(issued.in(kLevelAndLayer).get(lane, true) >> 32U);
  at[2] += static_cast<double>(std::min(layer, texture.size[2] / faces - 1) * faces);
  return at;
}

// Whether the GPU's reciprocal could lead to other texels or weights.
bool isDirectionInDoubt(const WarpInstruction& issued, size_t lane, const Texture& texture, const Footprint& found,
                        int share) {
  const auto part = [&](size_t axis) { return floatIn(issued.in(axis).get(lane, false)); };
  if (!isUsableDirection({part(0), part(1), part(2)})) return true;
  const auto effect = [](const Tap& tap) { return std::pair(tap.offset, tap.weight); };
  return std::ranges::any_of(std::array{-1, 1}, [&](int error) {
    const Footprint other = footprintOf(texture, coordinateOf(issued, lane, texture, error), share);
    return !std::ranges::equal(found.taps(), other.taps(), {}, effect, effect);
  });
}

void leaveFetchUndefined(const WarpInstruction& issued, size_t lane) {
  if (isOnSurface(issued.instruction.texture)) return leaveAddressUndefined(issued, lane);
  leaveUndefined(issued, lane);
}

// The register gets the texel's bits, whatever type the kernel asked for.
uint32_t bitsOf(Scalar scalar, const uint8_t* memory) {
  if (sizeOf(scalar) < Bytes(4)) return static_cast<uint32_t>(static_cast<int32_t>(loadScalar(scalar, memory)));
  uint32_t bits = 0;
  std::memcpy(&bits, memory, sizeof bits);
  return bits;
}

}  // namespace

void TextureFetches::refuse(const WarpInstruction& issued, size_t lane, TextureId id, const Problem& problem) {
  Incident& incident = execution_.note(IncidentKind::UnusableTexture, id, execution_.witness(issued, lane));
  if (incident.name.empty()) {
    if (id < execution_.plan.textures.size()) incident.buffer = execution_.plan.textures[id].buffer;
    incident.name = problem.message;
    incident.finding = problem.kind;
  }
  leaveFetchUndefined(issued, lane);
}

// Asks the rules that judge a fetch in a scene, once for each texture and kind of fetch.
const std::optional<Problem>& TextureFetches::problemWith(TextureId id, const ptx::TextureMode& mode) {
  const auto [entry, isNew] = problems_.try_emplace({id, isOnSurface(mode), mode.geometry, mode.isLayered});
  if (!isNew) return entry->second;
  const std::string function = functionName(isOnSurface(mode), static_cast<int>(mode.geometry),
                                            mode.geometry == ptx::Geometry::Cube, mode.isLayered);
  const std::string name = execution_.plan.textures[id].isSurface ? tr("arrays.the_surface") : tr("kernel.the_texture");
  return entry->second = checkFetch(execution_.plan, execution_.input.step, id, function, name);
}

// Keeps the counts from which the findings tell a forgotten half texel, or coordinates of the wrong kind.
void TextureFetches::count(const WarpInstruction& issued, size_t lane, TextureId id, const Coordinate& at) {
  std::vector<TextureUse>& uses = execution_.report.textures;
  const auto [entry, isNew] = useOnLine_.try_emplace({id, issued.instruction.line}, uses.size());
  if (isNew) uses.emplace_back();
  TextureUse& use = uses[entry->second];
  if (isNew) {
    use.texture = id;
    use.first = execution_.witness(issued, lane);
    use.firstAt = at;
    use.expectsFloat = issued.instruction.type.kind == 'f';
  }
  use.channels = std::max<int>(use.channels, issued.instruction.count);
  const Texture& texture = execution_.plan.textures[id];
  // A direction has no texels to go by, and a gather is meant to fall between them.
  const ptx::TextureMode mode = issued.instruction.texture;
  if (mode.geometry == ptx::Geometry::Cube || mode.operation == ptx::TextureOperation::Gather) return;
  ++use.fetches;
  bool isLikeTexels = true;
  const bool isAlongRow = issued.instruction.texture.geometry == ptx::Geometry::OneD;
  for (size_t axis = 0; std::cmp_less(axis, isAlongRow ? 1 : texture.dimensions); ++axis) {
    const auto size = static_cast<double>(texture.size.at(axis));
    const bool isNormalized = texture.normalizedCoords && texture.resource != ResourceType::Linear;
    const double texels = at.at(axis) * (isNormalized ? size : 1);
    const double fromEdge = std::abs(texels - std::round(texels));
    // The edges of level 0 are where the smaller levels have their centres.
    use.onEdges.at(axis) += fromEdge < kNear && texture.mipmapping.levels < 2 ? 1 : 0;
    use.onOddEdges.at(axis) += fromEdge < kNear && std::fmod(std::round(texels), 2) != 0 ? 1 : 0;
    use.onCentres.at(axis) += fromEdge > 0.5 - kNear ? 1 : 0;
    // Whole or half numbers, not far beyond the texture's size.
    isLikeTexels = isLikeTexels && at.at(axis) * 2 == std::floor(at.at(axis) * 2) && std::abs(at.at(axis)) <= 2 * size;
    use.largest = std::max(use.largest, at.at(axis));
    const bool isOutside = texels < 0 || texels >= size;
    if (!isOutside) continue;
    if (use.outside == std::array<int64_t, 3>{}) {
      use.firstOutside = execution_.witness(issued, lane);
      use.firstOutsideAt = at;
    }
    ++use.outside.at(axis);
  }
  use.likeTexels += isLikeTexels ? 1 : 0;
}

void TextureFetches::chooseLevel(const WarpInstruction& issued, size_t lane, const Texture& texture) {
  // Such a fetch takes many samples along the longer gradient.
  if (execution_.plan.steps[texture.createdAt].arguments.number(Role::Anisotropy) > 1)
    execution_.giveUp(IncidentKind::NotModelled, issued, "tex.grad (maxAnisotropy > 1)");
  Coordinate alongX{};
  Coordinate alongY{};
  bool areFinite = true;
  for (size_t axis = 0; std::cmp_less(axis, texture.dimensions); ++axis) {
    alongX.at(axis) = floatIn(issued.in(axis).get(lane, true));
    alongY.at(axis) = floatIn(issued.in(axis).get(lane, true) >> 32U);
    areFinite = areFinite && std::isfinite(alongX.at(axis) + alongY.at(axis));
  }
  const float level = levelOfDetailFor(texture, alongX, alongY);
  const bool isSure = areFinite && chooseLevels(texture, level - kLevelOfDetailError) ==
                                       chooseLevels(texture, level + kLevelOfDetailError);
  issued.setResult(0, lane, std::bit_cast<uint32_t>(level),
                   marksOfOperands(issued, lane) | (isSure ? 0 : ptx::kApproximate));
}

// Each texel that takes part is a read of the level's buffer.
LevelRead TextureFetches::readLevel(const WarpInstruction& issued, size_t lane, const Texture& level, int share,
                                    Sources& sources) {
  const ptx::TextureMode mode = issued.instruction.texture;
  GlobalObject& object = *memory_.objects().in(ptx::kFirstMemoryRegion + level.buffer);
  const Coordinate at = coordinateOf(issued, lane, level);
  const bool isGather = mode.operation == ptx::TextureOperation::Gather;
  LevelRead read{object.contents, isGather ? gatherFootprintOf(level, at) : footprintOf(level, at, share)};
  if (mode.geometry == ptx::Geometry::Cube && isDirectionInDoubt(issued, lane, level, read.footprint, share))
    sources.marks |= ptx::kApproximate;

  // An oversized texture may fault at places that the model does not know of, and at any if the coordinates may differ.
  const bool isOversized = !level.region().fitsIn(object.size);
  bool mayLoadOutside = isOversized && (sources.marks & ~ptx::kLoaded) != 0;
  for (const Tap& tap : read.footprint.taps()) {
    const bool isInside = tap.offset && Region{*tap.offset, level.texel.size()}.fitsIn(object.size);
    mayLoadOutside = mayLoadOutside || (isOversized && !isInside);
    if (!tap.offset || !tap.takesPart) continue;
    const auto [marks, lineage] = memory_.noteTexel(issued, lane, object, {*tap.offset, level.texel.size()});
    sources.marks |= marks;
    sources.lineage = execution_.mix(sources.lineage, lineage);
  }
  execution_.report.mayLoadOutsideMemory = execution_.report.mayLoadOutsideMemory || mayLoadOutside;
  return read;
}

void TextureFetches::sample(const WarpInstruction& issued, size_t lane, TextureId id) {
  const Plan& plan = execution_.plan;
  const Texture& texture = plan.textures[id];
  count(issued, lane, id, coordinateOf(issued, lane, texture));
  Sources sources{marksOfOperands(issued, lane)};
  const bool isGather = issued.instruction.texture.operation == ptx::TextureOperation::Gather;
  const LevelChoice choice = chooseLevels(texture, floatIn(issued.in(kLevelAndLayer).get(lane, true)));
  if (isGather && choice != LevelChoice())
    execution_.giveUp(IncidentKind::NotModelled, issued, "tld4 (minMipmapLevelClamp > 0)");
  if (choice.fraction != 0 && !isFloating(texture.resultType().scalar))
    execution_.giveUp(IncidentKind::NotModelled, issued, "tex (mipmapFilterMode, integers)");
  levels_.clear();
  for (int level = choice.level; level <= choice.level + (choice.fraction != 0 ? 1 : 0); ++level) {
    const int share = level == choice.level ? kFullWeight - choice.fraction : choice.fraction;
    if (level == 0) {
      levels_.push_back(readLevel(issued, lane, texture, share, sources));
      continue;
    }
    // Nothing can have written a level that no step has asked for.
    const std::optional<BufferId> buffer = plan.buffers[texture.buffer].levels[static_cast<size_t>(level)];
    if (!buffer || plan.buffers[*buffer].createdAt > execution_.input.step)
      return refuse(issued, lane, id, {FindingKind::UninitializedRead, tr("arrays.level_unwritten", level)});
    levels_.push_back(readLevel(issued, lane, textureOnLevel(texture, level, *buffer), share, sources));
  }

  // The instruction always gives four channels. Those that the texture lacks are undefined.
  result_.setWritten(Bytes(0), result_.size(), false);
  if (isGather) {
    gatherChannel(texture, levels_.front(), issued.instruction.texture.channel, result_);
  } else {
    blendLevels(texture, levels_, result_);
  }
  const Scalar scalar = texture.resultType().scalar;
  for (size_t channel = 0; channel < 4; ++channel) {
    const Bytes place = sizeOf(scalar) * static_cast<int64_t>(channel);
    const bool isKnown = result_.isWritten(place, sizeOf(scalar));
    const uint32_t bits = isKnown ? bitsOf(scalar, result_.at(place)) : 0;
    issued.setResult(channel, lane, bits, sources.marks | (isKnown ? 0 : ptx::kUndefined));
    if (!issued.frame.lineage.empty()) issued.frame.lineage[issued.instruction.out.at(channel)][lane] = sources.lineage;
  }
}

// Gives false if the lane faults.
bool TextureFetches::perform(const WarpInstruction& issued, size_t lane) {
  const std::vector<Texture>& textures = execution_.plan.textures;
  const ptx::TextureMode mode = issued.instruction.texture;
  const uint64_t id = issued.address().get(lane, true) - ptx::baseOfRegion(ptx::kTextureRegion);
  const bool isReal = (issued.address().marks.lanes[lane] & ptx::kAddress) != 0 && id < textures.size() &&
                      textures[id].createdAt <= execution_.input.step;
  if (!isReal && !isOnSurface(mode)) {
    execution_.note(IncidentKind::NoTexture, issued, lane);
    return false;
  }
  if (!isReal) {
    refuse(issued, lane, textures.size(), {FindingKind::BadArgument, tr("arrays.no_surface")});
  } else if (const std::optional<Problem>& problem = problemWith(id, mode)) {
    refuse(issued, lane, id, *problem);
  } else if (isOnSurface(mode)) {
    const GlobalObject& array = *memory_.objects().in(ptx::kFirstMemoryRegion + textures[id].buffer);
    return findSurfaceAddress(execution_, issued, lane, id, array);
  } else if (mode.operation == ptx::TextureOperation::ChooseLevel) {
    chooseLevel(issued, lane, textures[id]);
  } else {
    sample(issued, lane, id);
  }
  return true;
}

LaneMask TextureFetches::fetch(const WarpInstruction& issued) {
  execution_.spend((isOnSurface(issued.instruction.texture) ? 1 : kFetchCost) * std::popcount(issued.lanes), issued);
  execution_.noteSteering(issued.address(), issued);
  ++execution_.request;
  LaneMask faulted = 0;
  forEachLane(issued.lanes, [&](size_t lane) { faulted |= perform(issued, lane) ? 0 : ptx::kLaneBits[lane]; });
  return faulted;
}

}  // namespace pitchlab
