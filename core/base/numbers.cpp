#include "core/base/numbers.hpp"

#include <array>
#include <charconv>
#include <cmath>

namespace pitchlab {
namespace {

template <class... Arguments>
std::string toChars(Arguments... arguments) {
  std::array<char, 64> buffer{};
  return {buffer.data(), std::to_chars(buffer.data(), buffer.data() + buffer.size(), arguments...).ptr};
}

template <class Number, class... Base>
std::optional<Number> fromChars(std::string_view text, Base... base) {
  Number value{};
  const char* first = std::to_address(text.begin());
  const char* last = std::to_address(text.end());
  const auto [end, error] = std::from_chars(first, last, value, base...);
  if (error != std::errc() || end != last) return std::nullopt;
  return value;
}

// to_chars would write 100000 as 1e+05.
bool isModestWholeNumber(double value) { return std::abs(value) < 1e15 && value == std::trunc(value); }

}  // namespace

std::string exactText(double value) {
  return isModestWholeNumber(value) ? toChars(value, std::chars_format::fixed) : toChars(value);
}

std::string exactText(float value) {
  return isModestWholeNumber(value) ? toChars(value, std::chars_format::fixed) : toChars(value);
}

double asShortFloat(double value) { return parseAnyReal(exactText(static_cast<float>(value))).value_or(value); }

std::string roundedText(double value, int significantDigits) {
  return toChars(value, std::chars_format::general, significantDigits);
}

std::string hexText(uint64_t value, int leastDigits) {
  std::string digits = toChars(value, 16);
  if (std::ssize(digits) < leastDigits) digits.insert(0, static_cast<size_t>(leastDigits) - digits.size(), '0');
  return digits;
}

std::optional<double> parseReal(std::string_view text) {
  const auto value = fromChars<double>(text);
  return value && std::isfinite(*value) ? value : std::nullopt;
}

std::optional<double> parseAnyReal(std::string_view text) { return fromChars<double>(text); }

std::optional<int64_t> parseInteger(std::string_view text, int base) { return fromChars<int64_t>(text, base); }

}  // namespace pitchlab
