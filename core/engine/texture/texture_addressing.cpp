#include <algorithm>
#include <cmath>
#include <limits>
#include <utility>

#include "core/engine/texture/cubemap.hpp"
#include "core/engine/texture/texture_unit.hpp"

// The first half of a fetch: from a coordinate to the texels that it reads, and their weights.
namespace pitchlab {
namespace {

// Nothing stands for the border.
std::optional<int64_t> applyAddressMode(AddressMode mode, int64_t index, int64_t size) {
  switch (mode) {
    case AddressMode::Wrap: return floorModulo(index, size);
    case AddressMode::Clamp: return std::clamp<int64_t>(index, 0, size - 1);
    case AddressMode::Mirror: {
      const int64_t phase = floorModulo(index, 2 * size);
      return phase < size ? phase : 2 * size - 1 - phase;
    }
    case AddressMode::Border: break;
  }
  return index >= 0 && index < size ? std::optional(index) : std::nullopt;
}

double positionInTexels(const Texture& texture, size_t axis, double coordinate) {
  // Every float beyond 2^24 is an even whole number, so limiting it changes no address mode's answer.
  constexpr float kFar = 0x1p25F;
  if (std::isnan(coordinate)) return 0;
  const double value = std::clamp(withoutDenormal(static_cast<float>(coordinate)), -kFar, kFar);
  if (!texture.normalizedCoords) return value;
  // A normalized coordinate is cut to a fixed number of bits before it is scaled.
  const double steps = std::ldexp(1, fractionBits(texture));
  return std::floor(value * steps) / steps * static_cast<double>(texture.size.at(axis));
}

AxisLookup lookUpAxis(const Texture& texture, size_t axis, double coordinate, bool isGathered = false) {
  const int64_t size = texture.size.at(axis);
  AxisLookup lookup;
  lookup.mode = effectiveAddressMode(texture, axis);
  lookup.position = positionInTexels(texture, axis, coordinate);
  if (texture.filter == Filter::Point && !isGathered) {
    lookup.index = static_cast<int64_t>(std::floor(lookup.position));
  } else {
    double position = lookup.position;
    if (lookup.mode == AddressMode::Clamp && !isGathered)
      position = std::clamp(position, 0.5, static_cast<double>(size) - 0.5);
    const int64_t fixedPoint = shiftedFixedPoint(position);
    lookup.index = floorDivide(fixedPoint, kFullWeight);
    lookup.fraction = static_cast<int>(floorModulo(fixedPoint, kFullWeight));
  }
  lookup.texels = {applyAddressMode(lookup.mode, lookup.index, size),
                   applyAddressMode(lookup.mode, lookup.index + 1, size)};
  return lookup;
}

// `corner` is 0 or 1 for each axis: the texel at the index, or the next.
void addTap(Footprint& footprint, const Texture& texture, const std::array<size_t, 3>& corner, int weight) {
  Tap& tap = footprint.storage.at(footprint.tapCount++);
  tap.weight = weight;
  bool isBorder = false;
  for (size_t axis = 0; axis < 3; ++axis) {
    const AxisLookup& lookup = footprint.axes.at(axis);
    const std::optional<int64_t>& texel = lookup.texels.at(corner.at(axis));
    tap.index.at(axis) = lookup.index + static_cast<int64_t>(corner.at(axis));
    tap.texel.at(axis) = texel.value_or(0);
    tap.takesPart = tap.takesPart && (corner.at(axis) == 0 || lookup.fraction != 0);
    isBorder = isBorder || !texel;
  }
  if (!isBorder) tap.offset = texture.region().at({texture.texel.size() * tap.texel[0], tap.texel[1], tap.texel[2]});
}

int partOf(int whole, int fraction) { return (whole * fraction + kFullWeight / 2) / kFullWeight; }

// The hardware splits a slice's share along x and then along y, rounding at each split.
void addSlice(Footprint& footprint, const Texture& texture, size_t slice, int share) {
  const int right = partOf(share, footprint.axes[0].fraction);
  const int left = share - right;
  const int lowerRight = partOf(right, footprint.axes[1].fraction);
  const int upperLeft = partOf(left, kFullWeight - footprint.axes[1].fraction);
  addTap(footprint, texture, {0, 0, slice}, upperLeft);
  addTap(footprint, texture, {1, 0, slice}, right - lowerRight);
  addTap(footprint, texture, {0, 1, slice}, left - upperLeft);
  addTap(footprint, texture, {1, 1, slice}, lowerRight);
}

}  // namespace

AddressMode effectiveAddressMode(const Texture& texture, size_t axis) {
  if (texture.resource == ResourceType::Linear) return AddressMode::Border;
  // What lies beyond a seamless face is then looked up on the next one.
  if (texture.isSeamless) return texture.filter == Filter::Linear ? AddressMode::Border : AddressMode::Clamp;
  const AddressMode mode = texture.addressModes.at(axis);
  // Wrap and mirror need normalized coordinates, and act as clamp without them.
  return texture.normalizedCoords || mode == AddressMode::Border ? mode : AddressMode::Clamp;
}

int fractionBits(const Texture& texture) {
  const int64_t size = std::max({texture.size[0], texture.size[1], texture.flags.hasLayers() ? 1 : texture.size[2]});
  return 21 + (size > 8192 ? 1 : 0) + (size > 65536 ? 1 : 0);
}

int64_t shiftedFixedPoint(double position) {
  return static_cast<int64_t>(std::floor((position - 0.5) * kFullWeight + 0.5));
}

float withoutDenormal(float value) {
  return std::fpclassify(value) == FP_SUBNORMAL ? std::copysign(0.0F, value) : value;
}

int32_t fetchIndex(double coordinate) {
  using Range = std::numeric_limits<int32_t>;
  if (std::isnan(coordinate)) return 0;
  return static_cast<int32_t>(std::clamp<double>(coordinate, Range::min(), Range::max()));
}

Footprint footprintOf(const Texture& texture, const Coordinate& coordinate, int share) {
  Footprint footprint;
  for (AxisLookup& unused : footprint.axes) unused.texels = {0, 0};
  if (texture.flags.hasLayers()) {
    const int64_t layer = std::clamp<int64_t>(fetchIndex(coordinate[2]), 0, texture.size[2] - 1);
    footprint.axes[2] = {static_cast<double>(layer), layer, 0, AddressMode::Clamp, {layer, layer}};
  }
  // tex1Dfetch takes an index, and never filters.
  if (texture.resource == ResourceType::Linear) {
    const int64_t index = fetchIndex(coordinate[0]);
    const auto texel = applyAddressMode(AddressMode::Border, index, texture.size[0]);
    footprint.axes[0] = {static_cast<double>(index), index, 0, AddressMode::Border, {texel, std::nullopt}};
  } else {
    // A 1D array is sampled as a 2D array of one row, at y = 0, unless it is layered.
    for (size_t axis = 0; std::cmp_less(axis, std::max(texture.dimensions, texture.flags.hasLayers() ? 1 : 2)); ++axis)
      footprint.axes.at(axis) = lookUpAxis(texture, axis, coordinate.at(axis));
  }
  if (texture.resource == ResourceType::Linear || texture.filter == Filter::Point) {
    addTap(footprint, texture, {0, 0, 0}, share);
    return footprint;
  }
  const int near = partOf(share, kFullWeight - footprint.axes[2].fraction);
  addSlice(footprint, texture, 0, near);
  if (texture.dimensions == 3) addSlice(footprint, texture, 1, share - near);
  if (texture.isSeamless) continueOnNextFaces(texture, footprint);
  return footprint;
}

Footprint gatherFootprintOf(const Texture& texture, const Coordinate& coordinate) {
  Footprint footprint;
  for (size_t axis = 0; axis < 2; ++axis)
    footprint.axes.at(axis) = lookUpAxis(texture, axis, coordinate.at(axis), true);
  footprint.axes[2].texels = {0, 0};
  // Anticlockwise from the lower left, as rows are drawn.
  for (const auto& corner : {std::array<size_t, 3>{0, 1, 0}, {1, 1, 0}, {1, 0, 0}, {0, 0, 0}})
    addTap(footprint, texture, corner, kFullWeight);
  for (Tap& tap : footprint.storage) tap.takesPart = true;
  return footprint;
}

}  // namespace pitchlab
