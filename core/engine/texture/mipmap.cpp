#include "core/engine/texture/mipmap.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "core/engine/texture/texture_unit.hpp"

namespace pitchlab {
namespace {

// A bias and a clamp are cut toward zero.
int settingIn256ths(float value, float lowest, float highest) {
  return std::isnan(value) ? 0 : static_cast<int>(std::clamp(value, lowest, highest) * kFullWeight);
}

// With anisotropy, the next level's weight starts to rise later and rises faster, which saves reading two levels.
int steepened(int fraction, int64_t anisotropy) {
  if (anisotropy < 2) return fraction;
  std::pair startAndQuarters(64, 8);
  if (anisotropy < 8) startAndQuarters = {54, 7};
  if (anisotropy < 4) startAndQuarters = {42, 6};
  return std::clamp((fraction - startAndQuarters.first) * startAndQuarters.second / 4, 0, kFullWeight);
}

// The hardware estimates a length without a square root.
double roughLength(Coordinate vector) {
  for (double& part : vector) part = std::isnan(part) ? 0 : std::abs(part);
  std::ranges::sort(vector);
  return vector[2] + vector[1] * 11 / 32 + vector[0] / 4;
}

}  // namespace

LevelChoice chooseLevels(const Texture& texture, float levelOfDetail) {
  const Mipmapping& mipmapping = texture.mipmapping;
  if (mipmapping.levels == 0) return {};
  const auto last = static_cast<float>(mipmapping.levels - 1);
  const float asked = std::isnan(levelOfDetail) ? 0 : std::clamp(withoutDenormal(levelOfDetail), -64.0F, 64.0F);
  int fixedPoint =
      static_cast<int>(asked * kFullWeight) + settingIn256ths(mipmapping.bias, -16, 16 - 1.0F / kFullWeight);
  const bool blends = mipmapping.filter == Filter::Linear;
  if (blends && !mipmapping.isExact && fixedPoint > 0) {
    const int fraction = fixedPoint % kFullWeight;
    fixedPoint += steepened(fraction, mipmapping.anisotropy) - fraction;
  }
  // Where the two clamps contradict each other, the lower one wins.
  fixedPoint = std::max(std::min(fixedPoint, settingIn256ths(mipmapping.highest, 0, last)),
                        settingIn256ths(mipmapping.lowest, 0, last));
  if (!blends) return {(fixedPoint + kFullWeight / 2) / kFullWeight, 0};
  return {fixedPoint / kFullWeight, fixedPoint % kFullWeight};
}

float levelOfDetailFor(const Texture& texture, const Coordinate& alongX, const Coordinate& alongY) {
  const auto lengthOf = [&](double xs, double ys) {
    Coordinate texels{};
    for (size_t axis = 0; std::cmp_less(axis, texture.dimensions); ++axis)
      texels.at(axis) = (xs * alongX.at(axis) + ys * alongY.at(axis)) * static_cast<double>(texture.size.at(axis));
    return roughLength(texels);
  };
  // The two diagonals count too.
  constexpr double kDiagonal = 11.0 / 16;
  return static_cast<float>(std::log2(
      std::max({lengthOf(1, 0), lengthOf(0, 1), lengthOf(kDiagonal, kDiagonal), lengthOf(kDiagonal, -kDiagonal)})));
}

std::array<int64_t, 3> sizeOfLevel(std::array<int64_t, 3> size, ArrayFlags flags, int level) {
  for (size_t axis = 0; axis < (flags.hasLayers() ? 2U : 3U); ++axis)
    size.at(axis) = std::max<int64_t>(size.at(axis) >> level, 1);
  return size;
}

Texture textureOnLevel(Texture texture, int level, BufferId buffer) {
  texture.buffer = buffer;
  texture.size = sizeOfLevel(texture.size, texture.flags, level);
  texture.pitch = texture.texel.bytesIn(Elements(texture.size[0]));
  return texture;
}

}  // namespace pitchlab
