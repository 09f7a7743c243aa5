#include <algorithm>
#include <bit>
#include <cmath>
#include <cstring>
#include <utility>

#include "core/engine/texture/texture_unit.hpp"

// The second half of a fetch: from the texels and their weights to the result, rounded as the hardware rounds it.
namespace pitchlab {
namespace {

// One channel of a texel, as memory holds it.
using RawScalar = std::array<uint8_t, 4>;

struct Weighted {
  // Adding -0 changes no sum, not even its sign.
  double value = -0.0;
  int weight = 0;
};

// Four for each slice of each level.
using WeightedTexels = std::array<Weighted, 16>;

// Halves are filtered as floats are, with fewer bits.
struct RealFormat {
  int digits;
  // Of the smallest normal number, as frexp gives it.
  int lowestExponent;
  uint32_t nan;
};
constexpr RealFormat kFloatFormat{24, -125, 0x7fffffff};
constexpr RealFormat kHalfFormat{11, -13, 0x7fffe000};

// Rounds toward zero, and keeps what it can of a NaN's bits.
RawScalar cutToHalf(float value) {
  RawScalar raw{};
  storeScalar(Scalar::Half, value, raw.data());
  auto bits = std::bit_cast<uint32_t>(raw);
  if (std::abs(loadScalar(Scalar::Half, raw.data())) > std::abs(value)) --bits;
  const auto given = std::bit_cast<uint32_t>(value);
  if (std::isnan(value)) bits = (given >> 16U & 0x8000U) | 0x7e00U | (given >> 13U & 0x3ffU);
  return std::bit_cast<RawScalar>(bits);
}

// A NaN keeps its bits.
RawScalar widenHalf(const RawScalar& raw) {
  const auto value = static_cast<float>(loadScalar(Scalar::Half, raw.data()));
  if (!std::isnan(value)) return std::bit_cast<RawScalar>(value);
  const auto bits = std::bit_cast<uint32_t>(raw);
  return std::bit_cast<RawScalar>((bits & 0x8000U) << 16U | 0x7f800000U | (bits & 0x3ffU) << 13U);
}

RawScalar borderScalar(const Texture& texture, size_t channel) {
  RawScalar raw{};
  if (texture.resource == ResourceType::Linear) return raw;
  const float colour = texture.border.at(channel);
  const Scalar scalar = texture.texel.scalar;
  if (scalar == Scalar::Half) return cutToHalf(colour);
  if (texture.readMode == ReadMode::ElementType) return std::bit_cast<RawScalar>(colour);
  // The colour is cut to 4 bits more than a texel has, then rounded to a texel with ties toward zero.
  const double steps = (largestInteger(scalar) + 1) * 16;
  const double unit = std::trunc(std::clamp<double>(colour, isUnsigned(scalar) ? 0 : -1, 1) * steps) / steps;
  storeScalar(scalar, std::copysign(std::ceil(std::abs(unit) * largestInteger(scalar) - 0.5), unit), raw.data());
  return raw;
}

// Nothing if the bytes are unwritten or outside the buffer.
std::optional<RawScalar> readScalar(const Texture& texture, const Contents& texels, const Tap& tap, size_t channel) {
  if (!tap.offset) return borderScalar(texture, channel);
  const Bytes size = sizeOf(texture.texel.scalar);
  const Region scalar{*tap.offset + size * static_cast<int64_t>(channel), size};
  if (!scalar.fitsIn(texels.size()) || !texels.isWritten(scalar.offset, size)) return std::nullopt;
  RawScalar raw{};
  std::memcpy(raw.data(), texels.at(scalar.offset), size.asSize());
  return raw;
}

struct SliceSum {
  double value = 0;
  // Of the largest texel, as frexp gives it.
  int exponent = 0;
};

// Texels are cut to 4 bits more than the slice's largest has, which makes the sum exact in a double.
SliceSum sumOfSlice(std::span<const Weighted> slice, const RealFormat& format) {
  double largest = 0;
  for (const Weighted& texel : slice) largest = std::max(largest, std::abs(texel.value));
  SliceSum sum{0, format.lowestExponent};
  if (largest > 0) sum.exponent = std::max(std::ilogb(largest) + 1, format.lowestExponent);
  const double quantum = std::ldexp(1, sum.exponent - format.digits - 4);
  for (const Weighted& texel : slice)
    sum.value += std::trunc(texel.value / quantum) * quantum * texel.weight / kFullWeight;
  return sum;
}

// The hardware aligns two sums in steps of four bits, and keeps 12 bits more than a texel has.
SliceSum sumOfBoth(const SliceSum& near, const SliceSum& far, const RealFormat& format) {
  const int largest = std::max(near.exponent, far.exponent);
  const double quantum = std::ldexp(1, largest - static_cast<int>(floorModulo(largest - 2, 4)) - format.digits - 12);
  return {(std::floor(near.value / quantum) + std::floor(far.value / quantum)) * quantum, largest};
}

// To the nearest number of that format. Only a tie goes away from zero.
float roundedAwayFromZero(double value, const RealFormat& format) {
  if (value == 0) return 0;
  const double quantum = std::ldexp(1, std::max(std::ilogb(value) + 1, format.lowestExponent) - format.digits);
  return static_cast<float>(std::round(value / quantum) * quantum);
}

float blendReals(std::span<Weighted> texels, const RealFormat& format) {
  // A sum without weights finds the NaNs, infinities and negative zeros, which spread whatever their weight.
  double plainSum = -0.0;
  for (Weighted& texel : texels) {
    texel.value = withoutDenormal(static_cast<float>(texel.value));
    plainSum += texel.value;
    if (texel.weight == 0) texel.value = 0;
  }
  if (std::isnan(plainSum)) return std::bit_cast<float>(format.nan);
  if (std::isinf(plainSum) || (plainSum == 0 && std::signbit(plainSum))) return static_cast<float>(plainSum);
  SliceSum sum = sumOfSlice(texels.first(4), format);
  for (size_t first = 4; first < texels.size(); first += 4)
    sum = sumOfBoth(sum, sumOfSlice(texels.subspan(first, 4), format), format);
  return withoutDenormal(roundedAwayFromZero(sum.value, format));
}

// The sum is in 256ths of a texel, and the result in 65535ths or 32767ths.
float blendNormalized(Scalar scalar, std::span<const Weighted> texels) {
  int64_t sum = 0;
  for (const Weighted& texel : texels) sum += static_cast<int64_t>(texel.value) * texel.weight;
  int64_t steps = (sum + 128) >> 8;
  // A byte is stretched to 16 bits, as 255 becomes 65535 and 127 becomes 32767.
  if (sizeOf(scalar) == Bytes(1)) steps = isUnsigned(scalar) ? sum + steps : sum + ((sum + 16 * (sum >> 12) + 64) >> 7);
  return static_cast<float>(std::max(static_cast<double>(steps) / (isUnsigned(scalar) ? 65535 : 32767), -1.0));
}

RawScalar blend(Scalar scalar, std::span<Weighted> texels) {
  if (!isFloating(scalar)) return std::bit_cast<RawScalar>(blendNormalized(scalar, texels));
  return std::bit_cast<RawScalar>(blendReals(texels, scalar == Scalar::Half ? kHalfFormat : kFloatFormat));
}

bool passesThroughFilter(const Texture& texture) {
  const bool isLinear = texture.filter == Filter::Linear || texture.mipmapping.filter == Filter::Linear;
  return isLinear && texture.resource != ResourceType::Linear && isFloating(texture.resultType().scalar);
}

// The texel's bits come back as they are, unless they are to be normalized or are a half's.
RawScalar unfiltered(const Texture& texture, const RawScalar& raw) {
  const Scalar scalar = texture.texel.scalar;
  if (scalar == Scalar::Half) return widenHalf(raw);
  if (texture.readMode == ReadMode::ElementType) return raw;
  const double value = std::max(loadScalar(scalar, raw.data()) / largestInteger(scalar), -1.0);
  return std::bit_cast<RawScalar>(static_cast<float>(value));
}

std::optional<RawScalar> sampleChannel(const Texture& texture, std::span<const LevelRead> levels, size_t channel) {
  if (!passesThroughFilter(texture)) {
    const auto raw = readScalar(texture, *levels.front().texels, levels.front().footprint.storage[0], channel);
    return raw ? std::optional(unfiltered(texture, *raw)) : std::nullopt;
  }
  WeightedTexels weighted{};
  size_t count = 0;
  for (const auto& [texels, footprint] : levels) {
    for (size_t i = 0; i < footprint.tapCount; ++i) {
      const Tap& tap = footprint.storage.at(i);
      if (!tap.takesPart) continue;
      const auto raw = readScalar(texture, *texels, tap, channel);
      if (!raw) return std::nullopt;
      weighted.at(count + i) = {loadScalar(texture.texel.scalar, raw->data()), tap.weight};
    }
    count += std::max<size_t>(footprint.tapCount, 4);
  }
  return blend(texture.texel.scalar, std::span(weighted).first(count));
}

// `place` counts the result's scalars from `start`.
void storeChannel(const Texture& texture, const RawScalar& value, Contents& results, Bytes start, size_t place) {
  const Bytes size = sizeOf(texture.resultType().scalar);
  const Bytes offset = start + size * static_cast<int64_t>(place);
  std::memcpy(results.at(offset), value.data(), size.asSize());
  results.setWritten(offset, size, true);
}

void sampleChannels(const Texture& texture, std::span<const LevelRead> levels, Contents& results, Bytes start) {
  for (size_t channel = 0; std::cmp_less(channel, texture.texel.channels); ++channel) {
    if (const auto value = sampleChannel(texture, levels, channel))
      storeChannel(texture, *value, results, start, channel);
  }
}

}  // namespace

void sampleTexture(const Texture& texture, const Contents& texels, const Coordinate& coordinate, Contents& results,
                   Bytes resultOffset) {
  const LevelRead level{&texels, footprintOf(texture, coordinate)};
  sampleChannels(texture, {&level, 1}, results, resultOffset);
}

void blendLevels(const Texture& texture, std::span<const LevelRead> levels, Contents& results) {
  sampleChannels(texture, levels, results, Bytes(0));
}

// Each texel goes through the filter alone.
void gatherChannel(const Texture& texture, const LevelRead& level, size_t channel, Contents& results) {
  const Scalar scalar = texture.texel.scalar;
  for (size_t i = 0; i < level.footprint.tapCount && std::cmp_less(channel, texture.texel.channels); ++i) {
    const auto raw = readScalar(texture, *level.texels, level.footprint.storage.at(i), channel);
    if (!raw) continue;
    std::array<Weighted, 4> alone{{{loadScalar(scalar, raw->data()), kFullWeight}}};
    storeChannel(texture, isFloating(texture.resultType().scalar) ? blend(scalar, alone) : *raw, results, Bytes(0), i);
  }
}

}  // namespace pitchlab
