#include "core/engine/texture/bilinear_floats.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstring>

#include "platform/processor.hpp"

namespace pitchlab {
namespace {

// What the fast path needs to know of one axis, worked out once for all fetches.
struct Axis {
  // A normalized coordinate is cut to whole steps: how many make 1, and how many texels each is. 0 if not normalized.
  double steps = 0;
  double step = 0;
  int64_t size = 0;
  Bytes stride;

  // In 256ths of a texel. Negative unless the texel and the next one both exist.
  int64_t fixedPoint(double coordinate) const {
    const double value = static_cast<float>(coordinate);
    const double position = steps == 0 ? value : std::floor(value * steps) * step;
    const bool isInside = position >= 0.5 && position < static_cast<double>(size);
    if (!isInside) return -1;
    const auto fixed = static_cast<int64_t>(std::floor((position - 0.5) * kFullWeight + 0.5));
    return fixed / kFullWeight + 1 < size ? fixed : -1;
  }
};

Axis axisOf(const Texture& texture, size_t axis, Bytes stride) {
  const int64_t size = texture.size.at(axis);
  const double steps = texture.normalizedCoords ? std::ldexp(1, fractionBits(texture)) : 0;
  return {steps, steps == 0 ? 0 : static_cast<double>(size) / steps, size, stride};
}

double powerOfTwo(int64_t exponent) { return std::bit_cast<double>((1023 + exponent) << 52); }

// Blends the bits of four floats by the rule of texture_filtering.cpp, in whole numbers.
// False for texels near either end of a float's range.
bool blend(const std::array<uint32_t, 4>& texels, const std::array<int64_t, 4>& weights, uint8_t* result) {
  // Without its sign, a float's top byte is its exponent.
  uint32_t largest = 0;
  uint32_t largestWeighted = 0;
  for (size_t i = 0; i < 4; ++i) {
    largest = std::max(largest, texels[i] << 1U);
    largestWeighted = std::max(largestWeighted, weights[i] != 0 ? texels[i] << 1U : 0);
  }
  const int64_t exponent = std::max<int64_t>(largestWeighted >> 24U, 47) - 126;
  const bool areZeros = (texels[0] | texels[1] | texels[2] | texels[3]) == 0;
  if (largest >> 24U == 255 || (largestWeighted >> 24U < 47 && !areZeros)) return false;
  // Each texel is cut to 28 bits below the largest, and weighted.
  const double scale = powerOfTwo(28 - exponent);
  int64_t sum = 0;
  for (size_t i = 0; i < 4; ++i)
    sum += static_cast<int64_t>(weights[i] != 0 ? std::bit_cast<float>(texels[i]) * scale : 0) * weights[i];
  // Half of a float's last place is added before the rest is cut off, which sends ties away from zero.
  constexpr uint64_t kHalfPlace = uint64_t{1} << 28U;
  const auto exact = std::bit_cast<uint64_t>(static_cast<double>(sum) * powerOfTwo(exponent - 36));
  const auto rounded = static_cast<float>(std::bit_cast<double>((exact + kHalfPlace) & ~(2 * kHalfPlace - 1)));
  std::memcpy(result, &rounded, sizeof rounded);
  return true;
}

// Samples until a coordinate comes that the fast path cannot take, and gives how many it has done.
PITCHLAB_WIDE_LOOPS size_t sampleInside(const Texture& texture, const std::array<Axis, 2>& axes, const Contents& texels,
                                        std::span<const Coordinate> coordinates, uint8_t* result) {
  const auto [across, down] = axes;
  const uint8_t* origin = texels.at(texture.offset);
  const int channels = texture.texel.channels;
  for (size_t done = 0; done < coordinates.size(); ++done) {
    const int64_t x = across.fixedPoint(coordinates[done][0]);
    const int64_t y = down.fixedPoint(coordinates[done][1]);
    if (x < 0 || y < 0) return done;
    // The weights are rounded as the hardware rounds them: along x, and then along y.
    const int64_t right = x % kFullWeight;
    const int64_t lowerRight = (right * (y % kFullWeight) + 128) / kFullWeight;
    const int64_t upperLeft = ((kFullWeight - right) * (kFullWeight - y % kFullWeight) + 128) / kFullWeight;
    const std::array weights{upperLeft, right - lowerRight, kFullWeight - right - upperLeft, lowerRight};
    const uint8_t* corner = origin + x / kFullWeight * across.stride.count + y / kFullWeight * down.stride.count;
    for (int channel = 0; channel < channels; ++channel, corner += 4, result += 4) {
      const auto texelAt = [&](int64_t offset) {
        uint32_t bits = 0;
        std::memcpy(&bits, corner + offset, sizeof bits);
        return bits;
      };
      if (!blend({texelAt(0), texelAt(across.stride.count), texelAt(down.stride.count),
                  texelAt(down.stride.count + across.stride.count)},
                 weights, result))
        return done;
    }
  }
  return coordinates.size();
}

// It needs a filtered 2D texture of floats whose texels are all written.
bool hasFastPath(const Texture& texture, const Contents& texels, size_t fetches) {
  // Looking at every row must not cost more than it saves.
  constexpr Bytes kWorthLookingAt{4096};
  const Region region = texture.region();
  if (texture.resource == ResourceType::Linear || texture.dimensions != 2 || texture.filter != Filter::Linear ||
      texture.texel.scalar != Scalar::Float || region.isEmpty() || !region.fitsIn(texels.size()) ||
      region.size() > kWorthLookingAt * static_cast<int64_t>(fetches))
    return false;
  for (int64_t row = 0; row < region.height; ++row) {
    if (!texels.isWritten(region.at({Bytes(0), row}), region.width)) return false;
  }
  return true;
}

}  // namespace

void sampleTextureAtEach(const Texture& texture, const Contents& texels, std::span<const Coordinate> coordinates,
                         Contents& results) {
  const Bytes size = texture.resultType().size();
  const bool isFast = hasFastPath(texture, texels, coordinates.size());
  const std::array axes{axisOf(texture, 0, texture.texel.size()), axisOf(texture, 1, texture.pitch)};
  // The fast path goes as far as it can, and the general one takes the coordinate that stopped it.
  for (Bytes offset; !coordinates.empty(); offset = offset + size, coordinates = coordinates.subspan(1)) {
    const size_t done = isFast ? sampleInside(texture, axes, texels, coordinates, results.at(offset)) : 0;
    results.setWritten(offset, size * static_cast<int64_t>(done), true);
    offset = offset + size * static_cast<int64_t>(done);
    coordinates = coordinates.subspan(done);
    if (coordinates.empty()) return;
    sampleTexture(texture, texels, coordinates.front(), results, offset);
  }
}

}  // namespace pitchlab
