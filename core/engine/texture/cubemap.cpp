#include "core/engine/texture/cubemap.hpp"

#include <algorithm>
#include <cmath>
#include <limits>

namespace pitchlab {
namespace {

// Which of a direction's axes a face's x or y runs along, and which way.
struct FaceAxis {
  size_t axis;
  double sign;
};
constexpr std::array<std::array<FaceAxis, 2>, kCubeFaces> kFaceAxes{{{{{2, -1}, {1, -1}}},
                                                                     {{{2, 1}, {1, -1}}},
                                                                     {{{0, 1}, {2, 1}}},
                                                                     {{{0, 1}, {2, -1}}},
                                                                     {{{0, 1}, {1, -1}}},
                                                                     {{{0, -1}, {1, -1}}}}};

float longestPartOf(const Coordinate& direction) {
  return static_cast<float>(
      std::fmax(std::fmax(std::abs(direction[0]), std::abs(direction[1])), std::abs(direction[2])));
}

// The parts along a face's x and y, and the face. In a tie, z comes before y, and y before x.
Coordinate onFace(const Coordinate& direction) {
  size_t longest = 0;
  for (size_t axis = 1; axis < 3; ++axis) {
    if (std::abs(direction.at(axis)) >= std::abs(direction.at(longest))) longest = axis;
  }
  const size_t face = 2 * longest + (direction.at(longest) < 0 ? 1 : 0);
  const auto [across, down] = kFaceAxes.at(face);
  return {across.sign * direction.at(across.axis), down.sign * direction.at(down.axis), static_cast<double>(face)};
}

// Folds a texel that lies just beyond one edge around that edge. Directions count half texels here.
std::array<int64_t, 3> texelAroundEdge(const std::array<int64_t, 3>& index, int64_t side) {
  const auto face = static_cast<size_t>(index[2] % kCubeFaces);
  const auto reach = static_cast<double>(side);
  Coordinate direction{};
  direction.at(face / 2) = face % 2 == 0 ? reach - 1 : 1 - reach;
  for (size_t i = 0; i < 2; ++i) {
    const auto [axis, sign] = kFaceAxes.at(face).at(i);
    direction.at(axis) = sign * std::clamp(static_cast<double>(2 * index.at(i) + 1 - side), -reach, reach);
  }
  const auto [x, y, next] = onFace(direction);
  return {static_cast<int64_t>(x + reach - 1) / 2, static_cast<int64_t>(y + reach - 1) / 2,
          index[2] - static_cast<int64_t>(face) + static_cast<int64_t>(next)};
}

}  // namespace

bool isUsableDirection(const Coordinate& direction) {
  const float longest = longestPartOf(direction);
  return std::isnormal(longest) && std::isnormal(1 / longest);
}

Coordinate placeOnCube(const Texture& texture, const Coordinate& direction, int error) {
  const float longest = longestPartOf(direction);
  float scale = 1 / longest;
  // That of a power of two is exact.
  if (int exponent = 0; error != 0 && std::frexp(longest, &exponent) != 0.5F)
    scale = std::nextafter(scale, error < 0 ? 0 : std::numeric_limits<float>::infinity());
  Coordinate scaled{};
  for (size_t axis = 0; axis < 3; ++axis) {
    const float part = static_cast<float>(direction.at(axis)) * scale;
    scaled.at(axis) = std::isnan(part) ? 0 : std::clamp(withoutDenormal(part), -1.0F, 1.0F);
  }
  Coordinate place = onFace(scaled);
  // Cut here, since a float could not hold the exact sum.
  const double steps = std::ldexp(1, fractionBits(texture));
  for (size_t axis = 0; axis < 2; ++axis) place.at(axis) = std::floor(place.at(axis) * steps / 2) / steps + 0.5;
  return place;
}

void continueOnNextFaces(const Texture& texture, Footprint& footprint) {
  const int64_t side = texture.size[0];
  const auto isBeyond = [&](int64_t index) { return index < 0 || index >= side; };
  std::array<Tap, 8>& taps = footprint.storage;
  for (size_t i = 0; i < footprint.tapCount; ++i) {
    Tap& tap = taps.at(i);
    if (tap.offset) continue;
    if (!isBeyond(tap.index[0]) || !isBeyond(tap.index[1])) {
      tap.texel = texelAroundEdge(tap.index, side);
      tap.offset = texture.region().at({texture.texel.size() * tap.texel[0], tap.texel[1], tap.texel[2]});
      continue;
    }
    // Only three texels meet at a corner. They share the fourth's weight, and the face's own takes what is left over.
    const int third = (tap.weight + 1) / 3;
    taps.at(i ^ 1U).weight += third;
    taps.at(i ^ 2U).weight += third;
    taps.at(i ^ 3U).weight += tap.weight - 2 * third;
    tap.weight = 0;
    for (size_t other = 0; other < footprint.tapCount; ++other) taps.at(other).takesPart = other != i;
  }
}

}  // namespace pitchlab
