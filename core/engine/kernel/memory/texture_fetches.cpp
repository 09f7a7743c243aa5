#include "core/engine/kernel/memory/texture_fetches.hpp"

#include <cmath>

#include "core/base/text.hpp"
#include "core/engine/ptx/addresses.hpp"
#include "core/engine/rules/rules.hpp"
#include "core/engine/texture/texture_unit.hpp"

namespace pitchlab {
namespace {

// Of the instruction budget, for each thread.
constexpr int64_t kFetchCost = 8;
// In texels: less than the filter resolves.
constexpr double kNear = 1e-3;
// By ptx::Geometry.
constexpr std::array kFunctions{CallId::Tex1Dfetch, CallId::Tex1D, CallId::Tex2D, CallId::Tex3D};

Coordinate coordinateOf(const WarpInstruction& issued, size_t lane) {
  if (issued.instruction.geometry == ptx::Geometry::Indexed)
    return {static_cast<double>(static_cast<int32_t>(issued.in(0).narrow[lane])), 0, 0};
  Coordinate at{};
  for (size_t axis = 0; axis < at.size(); ++axis) at.at(axis) = std::bit_cast<float>(issued.in(axis).narrow[lane]);
  return at;
}

// The register gets the texel's bits, whatever type the kernel asked for.
uint32_t bitsOf(Scalar scalar, const uint8_t* memory) {
  if (sizeOf(scalar) < Bytes(4)) return static_cast<uint32_t>(static_cast<int32_t>(loadScalar(scalar, memory)));
  uint32_t bits = 0;
  std::memcpy(&bits, memory, sizeof bits);
  return bits;
}

}  // namespace

// Asks the rules that judge a fetch in a scene, once for each texture and kind of fetch.
bool TextureFetches::isUsable(const WarpInstruction& issued, size_t lane, TextureId id) {
  const auto [entry, isNew] = problems_.try_emplace({id, issued.instruction.geometry});
  std::optional<Problem>& problem = entry->second;
  const CallId function = kFunctions.at(static_cast<size_t>(issued.instruction.geometry));
  if (isNew)
    problem = checkFetch(execution_.plan, execution_.input.step, id, callInfo(function).name, tr("kernel.the_texture"));
  if (!problem) return true;
  Incident& incident = execution_.note(IncidentKind::UnusableTexture, id, execution_.witness(issued, lane));
  if (incident.witnesses.size() == 1) {
    incident.buffer = execution_.plan.textures[id].buffer;
    incident.name = problem->message;
    incident.finding = problem->kind;
  }
  return false;
}

// Keeps the counts from which the findings tell a forgotten half texel, or coordinates of the wrong kind.
void TextureFetches::count(const WarpInstruction& issued, size_t lane, TextureId id, const Coordinate& at) {
  std::vector<TextureUse>& uses = execution_.report.textures;
  const auto [entry, isNew] = useOnLine_.try_emplace({id, issued.instruction.line}, uses.size());
  if (isNew) uses.emplace_back();
  TextureUse& use = uses[entry->second];
  if (use.fetches++ == 0) {
    use.texture = id;
    use.first = execution_.witness(issued, lane);
    use.firstAt = at;
    use.expectsFloat = issued.instruction.type.kind == 'f';
  }
  use.channels = std::max<int>(use.channels, issued.instruction.count);
  const Texture& texture = execution_.plan.textures[id];
  bool isLikeTexels = true;
  for (size_t axis = 0; std::cmp_less(axis, texture.dimensions); ++axis) {
    const auto size = static_cast<double>(texture.size.at(axis));
    const bool isNormalized = texture.normalizedCoords && texture.resource != ResourceType::Linear;
    const double texels = at.at(axis) * (isNormalized ? size : 1);
    const double fromEdge = std::abs(texels - std::round(texels));
    use.onEdges.at(axis) += fromEdge < kNear ? 1 : 0;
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

void TextureFetches::sample(const WarpInstruction& issued, size_t lane, TextureId id) {
  const Texture& texture = execution_.plan.textures[id];
  GlobalObject& object = *memory_.objects().in(ptx::kFirstMemoryRegion + texture.buffer);
  const Coordinate at = coordinateOf(issued, lane);
  count(issued, lane, id, at);
  Marks marks = issued.in(0).marks.lanes[lane] | issued.in(1).marks.lanes[lane] | issued.in(2).marks.lanes[lane];
  Lineage lineage = 0;
  // An oversized texture may fault at places that the model does not know of, and at any if the coordinates may differ.
  const bool isOversized = !texture.region().fitsIn(object.size);
  bool mayLoadOutside = isOversized && (marks & ~ptx::kLoaded) != 0;

  // Each texel that takes part is a read of the buffer.
  const Footprint footprint = footprintOf(texture, at);
  for (const Tap& tap : footprint.taps()) {
    const bool isInside = tap.offset && Region{*tap.offset, texture.texel.size()}.fitsIn(object.size);
    mayLoadOutside = mayLoadOutside || (isOversized && !isInside);
    if (!tap.offset || !tap.takesPart) continue;
    const auto [texelMarks, texelLineage] =
        memory_.noteTexel(issued, lane, object, {*tap.offset, texture.texel.size()});
    marks |= texelMarks;
    lineage = execution_.mix(lineage, texelLineage);
  }
  execution_.report.mayLoadOutsideMemory = execution_.report.mayLoadOutsideMemory || mayLoadOutside;

  // The instruction always gives four channels. Those that the texture lacks are undefined.
  result_.setWritten(Bytes(0), result_.size(), false);
  sampleTexture(texture, *object.contents, at, result_, Bytes(0));
  const ElementType type = texture.resultType();
  for (size_t channel = 0; channel < 4; ++channel) {
    const Bytes place = sizeOf(type.scalar) * static_cast<int64_t>(channel);
    const bool isKnown = std::cmp_less(channel, type.channels) && result_.isWritten(place, sizeOf(type.scalar));
    const uint32_t bits = isKnown ? bitsOf(type.scalar, result_.at(place)) : 0;
    issued.setResult(channel, lane, bits, marks | (isKnown ? 0 : ptx::kUndefined));
    if (!issued.frame.lineage.empty()) issued.frame.lineage[issued.instruction.out.at(channel)][lane] = lineage;
  }
}

LaneMask TextureFetches::fetch(const WarpInstruction& issued) {
  execution_.spend(kFetchCost * std::popcount(issued.lanes), issued);
  execution_.noteSteering(issued.address(), issued);
  ++execution_.request;
  const std::vector<Texture>& textures = execution_.plan.textures;
  LaneMask faulted = 0;
  forEachLane(issued.lanes, [&](size_t lane) {
    const uint64_t id = issued.address().wide[lane] - ptx::baseOfRegion(ptx::kTextureRegion);
    const bool isReal = (issued.address().marks.lanes[lane] & ptx::kAddress) != 0;
    if (!isReal || id >= textures.size() || textures[id].createdAt > execution_.input.step) {
      faulted |= ptx::kLaneBits[lane];
    } else if (isUsable(issued, lane, id)) {
      sample(issued, lane, id);
    } else {
      leaveUndefined(issued, lane);
    }
  });
  execution_.noteEach(IncidentKind::NoTexture, issued, faulted);
  return faulted;
}

}  // namespace pitchlab
