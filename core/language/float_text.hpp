#pragma once

#include <bit>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

namespace pitchlab {

// Any float as text that keeps all of its bits: "0.5", "-inf", "nan", or for another NaN than the usual one its bits,
// as in "nan(0xffffffff)". A texture of integers returns the bits of its border colour, so they matter.
std::string floatText(float value);
std::optional<float> parseFloatText(std::string_view text);

// The same for a NaN among a kernel's arguments, which are kept as doubles: "(0.0/0.0)" for the usual one, or else its
// 16 digits. Only the digits are parsed here.
std::string nanText(double nan);
std::optional<double> parseNanText(std::string_view text);

// From the number of a border colour's argument.
inline float floatOfBits(int64_t bits) { return std::bit_cast<float>(static_cast<uint32_t>(bits)); }

// A C literal with exactly this value.
std::string realText(double value, bool isFloat);

}  // namespace pitchlab
