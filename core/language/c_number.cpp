#include "core/language/c_number.hpp"

#include <algorithm>
#include <array>
#include <cmath>

namespace pitchlab {
namespace {

constexpr auto kFunctionsOfC = std::to_array<CFunction>({
    {"ceil", 1, [](double a, double) { return std::ceil(a); }},
    {"floor", 1, [](double a, double) { return std::floor(a); }},
    {"round", 1, [](double a, double) { return std::round(a); }},
    {"trunc", 1, [](double a, double) { return std::trunc(a); }},
    {"sqrt", 1, [](double a, double) { return std::sqrt(a); }},
    {"exp", 1, [](double a, double) { return std::exp(a); }},
    {"log", 1, [](double a, double) { return std::log(a); }},
    {"log2", 1, [](double a, double) { return std::log2(a); }},
    {"sin", 1, [](double a, double) { return std::sin(a); }},
    {"cos", 1, [](double a, double) { return std::cos(a); }},
    {"tan", 1, [](double a, double) { return std::tan(a); }},
    {"tanh", 1, [](double a, double) { return std::tanh(a); }},
    {"fabs", 1, [](double a, double) { return std::fabs(a); }},
    {"pow", 2, [](double a, double b) { return std::pow(a, b); }},
    {"fmod", 2, [](double a, double b) { return std::fmod(a, b); }},
    {"fmin", 2, [](double a, double b) { return std::fmin(a, b); }},
    {"fmax", 2, [](double a, double b) { return std::fmax(a, b); }},
    {"abs", 1, [](double a, double) { return std::fabs(a); }, [](int64_t a, int64_t) { return std::abs(a); }},
    {"min", 2, [](double a, double b) { return std::fmin(a, b); }, [](int64_t a, int64_t b) { return std::min(a, b); }},
    {"max", 2, [](double a, double b) { return std::fmax(a, b); }, [](int64_t a, int64_t b) { return std::max(a, b); }},
});

}  // namespace

const CFunction* functionOfC(std::string_view name) {
  if (name.ends_with('f')) name.remove_suffix(1);
  const auto found = std::ranges::find(kFunctionsOfC, name, &CFunction::name);
  return found == kFunctionsOfC.end() ? nullptr : &*found;
}

CNumber applied(const CFunction& function, bool isForFloats, CNumber first, CNumber second) {
  using enum CNumber::Type;
  const CNumber::Type common = std::max(first.type, second.type);
  if (function.ofIntegers != nullptr && common == Integer)
    return CNumber::of(function.ofIntegers(first.whole, second.whole));
  return CNumber::of(function.ofReals(first.asReal(), second.asReal()),
                     isForFloats || common == Float ? Float : Double);
}

CNumber castTo(Scalar type, CNumber value) {
  using enum CNumber::Type;
  if (isFloating(type)) return CNumber::of(convertedTo(type, value.asReal()), type == Scalar::Double ? Double : Float);
  if (!value.isInteger()) {
    if (std::isnan(value.real) || std::abs(value.real) >= 0x1p63) return CNumber::failing("expression.overflow");
    value = CNumber::of(static_cast<int64_t>(value.real));
  }
  if (isWideInteger(type)) return value;
  std::array<uint8_t, sizeof(int64_t)> narrow{};
  storeScalar(type, static_cast<ExactNumber>(value.whole), narrow.data());
  return CNumber::of(static_cast<int64_t>(loadScalar(type, narrow.data())));
}

}  // namespace pitchlab
