#include "core/scene/float_text.hpp"

#include <cmath>

#include "core/base/numbers.hpp"

namespace pitchlab {
namespace {

constexpr uint32_t kUsualNan = 0x7FC00000;
constexpr std::string_view kBeforeBits = "nan(0x";

}  // namespace

std::string floatText(float value) {
  const auto bits = std::bit_cast<uint32_t>(value);
  if (!std::isnan(value) || bits == kUsualNan) return exactText(value);
  return std::string(kBeforeBits) + hexText(bits, 8) + ")";
}

std::optional<float> parseFloatText(std::string_view text) {
  if (!text.starts_with(kBeforeBits) || !text.ends_with(')')) {
    const auto value = parseAnyReal(text);
    return value ? std::optional(static_cast<float>(*value)) : std::nullopt;
  }
  const auto bits = parseInteger(text.substr(kBeforeBits.size(), text.size() - kBeforeBits.size() - 1), 16);
  const auto value = floatOfBits(bits.value_or(0));
  return std::isnan(value) ? std::optional(value) : std::nullopt;
}

}  // namespace pitchlab
