#include "core/language/float_text.hpp"

#include <charconv>
#include <cmath>
#include <limits>

#include "core/base/numbers.hpp"

namespace pitchlab {
namespace {

constexpr uint32_t kUsualNan = 0x7FC00000;
constexpr std::string_view kBeforeBits = "nan(0x";

std::string textOfBits(uint64_t bits, int digits) { return std::string(kBeforeBits) + hexText(bits, digits) + ")"; }

template <class Real, class Bits>
std::optional<Real> nanIn(std::string_view text) {
  if (!text.starts_with(kBeforeBits) || !text.ends_with(')')) return std::nullopt;
  Bits bits = 0;
  std::from_chars(&text[kBeforeBits.size()], &text.back(), bits, 16);
  const auto value = std::bit_cast<Real>(bits);
  return std::isnan(value) ? std::optional(value) : std::nullopt;
}

}  // namespace

std::string floatText(float value) {
  const auto bits = std::bit_cast<uint32_t>(value);
  return !std::isnan(value) || bits == kUsualNan ? exactText(value) : textOfBits(bits, 8);
}

std::optional<float> parseFloatText(std::string_view text) {
  if (text.starts_with(kBeforeBits)) return nanIn<float, uint32_t>(text);
  const auto value = parseAnyReal(text);
  return value ? std::optional(static_cast<float>(*value)) : std::nullopt;
}

std::string nanText(double nan) {
  const auto bits = std::bit_cast<uint64_t>(nan);
  return bits == std::bit_cast<uint64_t>(std::numeric_limits<double>::quiet_NaN()) ? "(0.0/0.0)" : textOfBits(bits, 16);
}

std::optional<double> parseNanText(std::string_view text) { return nanIn<double, uint64_t>(text); }

std::string realText(double value, bool isFloat) {
  if (std::isnan(value)) return nanText(value);
  if (std::isinf(value)) return value < 0 ? "(-1.0/0.0)" : "(1.0/0.0)";
  const std::string digits = isFloat ? exactText(static_cast<float>(value)) : exactText(value);
  return digits + (digits.find_first_of(".e") == std::string::npos ? ".0" : "") + (isFloat ? "f" : "");
}

}  // namespace pitchlab
