#pragma once

#include <array>
#include <optional>
#include <span>

#include "core/engine/memory/contents.hpp"
#include "core/engine/plan.hpp"

// The GPU's texture unit, bit for bit. docs/model.md gives the rules and what was measured.
namespace pitchlab {

// Filtering weights are whole 256ths.
inline constexpr int kFullWeight = 256;

// How one coordinate becomes texel indices.
struct AxisLookup {
  // In texels, after normalization is undone.
  double position = 0;
  // The texel at or below the position; with linear filtering, after the half-texel shift.
  int64_t index = 0;
  // The weight of texel index + 1.
  int fraction = 0;
  // The mode that took effect.
  AddressMode mode = AddressMode::Clamp;
  // Where the address mode sent index and index + 1. Empty means the border.
  std::array<std::optional<int64_t>, 2> texels;
};

// One texel that a fetch reads, and its weight.
struct Tap {
  // Before and after the address modes. `texel` means nothing for the border.
  std::array<int64_t, 3> index{};
  std::array<int64_t, 3> texel{};
  // In the texture's buffer. Empty means the border colour.
  std::optional<Bytes> offset;
  int weight = 0;
  // A texel whose weight was only rounded to 0 still takes part: an infinity in it spreads.
  bool takesPart = true;
};

// The texels that one fetch reads: four to a slice with linear filtering, x varying fastest.
struct Footprint {
  std::array<AxisLookup, 3> axes;
  std::array<Tap, 8> storage;
  size_t tapCount = 0;

  std::span<const Tap> taps() const { return {storage.data(), tapCount}; }
};

// The mode that the hardware uses, which is not always the one that was asked for.
AddressMode effectiveAddressMode(const Texture& texture, size_t axis);
// In a texture with layers or faces, z is the index of one. The weights add up to `share`, which is less than all where
// two levels of a mipmapped array are blended.
Footprint footprintOf(const Texture& texture, const Coordinate& coordinate, int share = kFullWeight);
// The four texels that tex2Dgather gives, whatever the texture's filter.
Footprint gatherFootprintOf(const Texture& texture, const Coordinate& coordinate);

// What a fetch reads of one level.
struct LevelRead {
  const Contents* texels = nullptr;
  Footprint footprint;
};

// Writes one element of texture.resultType(). A channel that needs an undefined byte is left undefined.
void sampleTexture(const Texture& texture, const Contents& texels, const Coordinate& coordinate, Contents& results,
                   Bytes resultOffset);
// The same from one or two levels, into the start of `results`.
void blendLevels(const Texture& texture, std::span<const LevelRead> levels, Contents& results);
// Writes that channel of each of the four texels, in tex2Dgather's order.
void gatherChannel(const Texture& texture, const LevelRead& level, size_t channel, Contents& results);

// How many bits after the point a normalized coordinate keeps. A large texture gets more.
int fractionBits(const Texture& texture);

// A position in texels after linear filtering's half-texel shift, in 256ths.
int64_t shiftedFixedPoint(double position);

// The texture unit's arithmetic takes a denormal for a zero of the same sign.
float withoutDenormal(float value);

// tex1Dfetch's argument: the coordinate converted to int.
int32_t fetchIndex(double coordinate);

}  // namespace pitchlab
