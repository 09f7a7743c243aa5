#include "core/base/numbers.hpp"

#include <fast_float/fast_float.h>
#include <fmt/compile.h>

#include <array>
#include <charconv>
#include <cmath>

namespace pitchlab {
namespace {

// Whole numbers are written out, as 100000. Others take the shorter notation, as 1e-04, which fmt does not offer.
template <class Real>
std::string shortestText(Real value) {
  std::array<char, 64> buffer{};
  char* const first = buffer.data();
  char* const last = first + buffer.size();
  const bool isWhole = std::abs(value) < 1e15 && value == std::trunc(value);
  if (isWhole) return {first, std::to_chars(first, last, value, std::chars_format::fixed).ptr};
  return {first, std::to_chars(first, last, value).ptr};
}

template <class Number, class Read>
std::optional<Number> wholeTextAs(std::string_view text, const Read& read) {
  Number value{};
  const char* last = std::to_address(text.end());
  const auto [end, error] = read(std::to_address(text.begin()), last, value);
  if (error != std::errc() || end != last) return std::nullopt;
  return value;
}

}  // namespace

std::string exactText(double value) { return shortestText(value); }

std::string exactText(float value) { return shortestText(value); }

double asShortFloat(double value) { return parseAnyReal(exactText(static_cast<float>(value))).value_or(value); }

std::string roundedText(double value, int significantDigits) {
  return fmt::format(FMT_COMPILE("{:.{}g}"), value, significantDigits);
}

std::string hexText(uint64_t value, int leastDigits) { return fmt::format(FMT_COMPILE("{:0{}x}"), value, leastDigits); }

std::optional<double> parseReal(std::string_view text) {
  const auto value = parseAnyReal(text);
  return value && std::isfinite(*value) ? value : std::nullopt;
}

std::optional<double> parseAnyReal(std::string_view text) {
  // Not every standard library has from_chars for reals.
  return wholeTextAs<double>(
      text, [](auto first, auto last, double& value) { return fast_float::from_chars(first, last, value); });
}

std::optional<int64_t> parseInteger(std::string_view text, int base) {
  return wholeTextAs<int64_t>(
      text, [&](auto first, auto last, int64_t& value) { return std::from_chars(first, last, value, base); });
}

}  // namespace pitchlab
