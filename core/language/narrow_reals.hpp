#pragma once

#include <algorithm>
#include <bit>
#include <cstdint>

// The reals of 16 bits and fewer, for which C++20 has no types: how their bits become a float, and a double their bits.
namespace pitchlab {

// Of a number's size, so "away" is from zero.
enum class SizeRounding : uint8_t { NearestEven, TowardZero, Away };

// A binary format in the manner of IEEE 754, with subnormal numbers, infinities and NaNs.
template <unsigned ExponentBits, unsigned FractionBits>
struct NarrowReal {
  static constexpr unsigned kFractionBits = FractionBits;
  static constexpr int kBias = (1 << (ExponentBits - 1)) - 1;
  static constexpr uint16_t kSign = 1U << (ExponentBits + FractionBits);
  static constexpr uint16_t kInfinity = ((1U << ExponentBits) - 1) << FractionBits;
  static constexpr uint16_t kOne = kBias << FractionBits;
  // The one that CUDA's arithmetic gives.
  static constexpr uint16_t kNan = kSign - 1;

  static constexpr uint16_t sizeOf(uint16_t bits) { return bits & kNan; }
  static constexpr bool isNan(uint16_t bits) { return sizeOf(bits) > kInfinity; }

  // Exact. A NaN keeps its sign and its payload.
  static float widened(uint16_t bits) {
    const uint32_t sign = (bits & kSign) != 0 ? 0x80000000U : 0;
    const uint32_t moved = uint32_t{sizeOf(bits)} << (23 - FractionBits);
    if constexpr (ExponentBits == 8) return std::bit_cast<float>(sign | moved);
    if (sizeOf(bits) >= kInfinity) return std::bit_cast<float>(sign | moved | 0x7F800000U);
    constexpr auto kLeast = std::bit_cast<float>(static_cast<uint32_t>(128 - kBias - int{FractionBits}) << 23U);
    const bool isSubnormal = sizeOf(bits) >> FractionBits == 0;
    const uint32_t size = isSubnormal ? std::bit_cast<uint32_t>(static_cast<float>(sizeOf(bits)) * kLeast)
                                      : moved + (static_cast<uint32_t>(127 - kBias) << 23U);
    return std::bit_cast<float>(sign | size);
  }

  // The bits without the sign, as if the exponent had no upper end.
  static uint64_t roundedSize(double value, SizeRounding rounding) {
    const uint64_t size = std::bit_cast<uint64_t>(value) << 1U >> 1U;
    const int exponent = static_cast<int>(size >> 52U) - 1023;
    const uint64_t significand = (size << 12U >> 12U) | (exponent > -1023 ? uint64_t{1} << 52U : 0);
    // Subnormal numbers are as far apart as those with the lowest exponent.
    const int kept = std::max(exponent, 1 - kBias);
    const auto cut = static_cast<unsigned>(std::min(52 - int{FractionBits} + kept - exponent, 62));
    const uint64_t step = uint64_t{1} << cut;
    uint64_t added = rounding == SizeRounding::Away ? step - 1 : 0;
    if (rounding == SizeRounding::NearestEven) added = step / 2 - 1 + (significand >> cut & 1U);
    // The significand's leading bit is meant to carry into the exponent.
    return (static_cast<uint64_t>(kept + kBias - 1) << FractionBits) + ((significand + added) >> cut);
  }

  static uint16_t narrowed(double value, SizeRounding rounding = SizeRounding::NearestEven) {
    constexpr uint64_t kInfiniteDouble = uint64_t{0x7FF} << 52U;
    const auto bits = std::bit_cast<uint64_t>(value);
    const uint64_t size = bits << 1U >> 1U;
    if (size > kInfiniteDouble) return kNan;
    const bool staysFinite = rounding == SizeRounding::TowardZero && size < kInfiniteDouble;
    const uint64_t rounded = std::min<uint64_t>(roundedSize(value, rounding), staysFinite ? kInfinity - 1 : kInfinity);
    return static_cast<uint16_t>(rounded | (bits != size ? kSign : 0U));
  }
};

using HalfFormat = NarrowReal<5, 10>;
using BfloatFormat = NarrowReal<8, 7>;

}  // namespace pitchlab
