#include "core/engine/ptx/lanewise.hpp"

// Every spelling of cvt. Its types are written result first, as in "cvt.rzi.s32.f32".
namespace pitchlab::ptx {
namespace {

template <class To, class From>
std::string typesOf() {
  return suffixOf<To>() + suffixOf<From>();
}

template <class To, class From>
void addBetweenIntegers(Operations& table) {
  using Range = std::numeric_limits<To>;
  table["cvt" + typesOf<To, From>()] = lanewise([](From a) { return static_cast<To>(+a); });
  // PTX allows .sat only where a value may not fit.
  if constexpr (!std::in_range<To>(std::numeric_limits<From>::min()) ||
                !std::in_range<To>(std::numeric_limits<From>::max())) {
    table["cvt.sat" + typesOf<To, From>()] = lanewise([](From a) {
      if (std::in_range<To>(a)) return static_cast<To>(+a);
      return std::cmp_less(a, 0) ? Range::min() : Range::max();
    });
  }
}

// Clamps to the integer's range. A NaN gives 0 from a float to 32 bits or fewer, and else only the highest bit.
template <class To, class Real>
To limited(Real whole) {
  using Range = std::numeric_limits<To>;
  if (std::isnan(whole)) return static_cast<To>(sizeof(To) < 8 && sizeof(Real) < 8 ? 0 : 1ULL << (8 * sizeof(To) - 1));
  if (whole <= static_cast<Real>(Range::min())) return Range::min();
  return whole >= static_cast<Real>(Range::max()) ? Range::max() : static_cast<To>(whole);
}

template <class To, class Real>
To converted(Real whole) {
  if constexpr (std::is_integral_v<To>) {
    return limited<To>(whole);
  } else if constexpr (std::is_same_v<To, float>) {
    return canonical(whole);
  } else {
    return std::isnan(whole) ? quiet(whole) : whole;
  }
}

template <class Real>
Modifiers modifiersFor(bool givesReal) {
  if (std::is_same_v<Real, float>) return givesReal ? Modifiers::FlushAndSaturate : Modifiers::Flush;
  return givesReal ? Modifiers::Saturate : Modifiers::None;
}

// These round to a whole number, which they give as an integer or as a float.
template <class To, class Real>
void addToWhole(Operations& table) {
  const auto add = [&](const char* name, auto function) {
    addWithModifiers(table, name, typesOf<To, Real>(), lanewise(function),
                     modifiersFor<Real>(std::is_floating_point_v<To>));
  };
  add("cvt.rni", [](Real a) { return converted<To>(std::nearbyint(a)); });
  add("cvt.rzi", [](Real a) { return converted<To>(std::trunc(a)); });
  add("cvt.rmi", [](Real a) { return converted<To>(std::floor(a)); });
  add("cvt.rpi", [](Real a) { return converted<To>(std::ceil(a)); });
}

template <class Real, class From, Rounding... Modes>
void addToReal(Operations& table) {
  ((table[std::string("cvt") + spellingOf(Modes) + typesOf<Real, From>()] =
        lanewise([](From a) { return roundedInteger<Modes, Real>(a); })),
   ...);
}

template <Rounding Mode>
void addToFloat(Operations& table) {
  const std::string name = std::string("cvt") + spellingOf(Mode);
  addWithModifiers(table, name, ".f32.f64", lanewise([](double a) { return roundedToFloat<Mode>(a); }),
                   Modifiers::FlushAndSaturate);
  const auto flushing = [](double a) { return roundedToFloat<Mode>(isTiny<Mode>(a) ? std::copysign(0.0, a) : a); };
  table[name + ".ftz.f32.f64"].compute = table[name + ".ftz.sat.f32.f64"].compute = lanewise(flushing).compute;
}

template <class T, class... Integers>
void addForInteger(Operations& table) {
  (addBetweenIntegers<T, Integers>(table), ...);
  addToWhole<T, float>(table);
  addToWhole<T, double>(table);
  using enum Rounding;
  addToReal<float, T, Nearest, TowardZero, Down, Up>(table);
  addToReal<double, T, Nearest, TowardZero, Down, Up>(table);
}

template <class... Integers>
void addForIntegers(Operations& table) {
  (addForInteger<Integers, Integers...>(table), ...);
}

}  // namespace

void addConversions(Operations& table) {
  addForIntegers<int8_t, uint8_t, int16_t, uint16_t, int32_t, uint32_t, int64_t, uint64_t>(table);
  addToWhole<float, float>(table);
  addToWhole<double, double>(table);
  addToFloat<Rounding::Nearest>(table);
  addToFloat<Rounding::TowardZero>(table);
  addToFloat<Rounding::Down>(table);
  addToFloat<Rounding::Up>(table);
  addWithModifiers(table, "cvt", ".f64.f32", lanewise([](float a) { return double{a}; }), Modifiers::FlushAndSaturate);
  addWithModifiers(table, "cvt", ".f32.f32", lanewise([](float a) { return canonical(a); }),
                   Modifiers::FlushAndSaturate);
  addWithModifiers(table, "cvt", ".f64.f64", table["mov.f64"], Modifiers::Saturate);

  // The spellings for which the GPU departs from the pattern above.
  table["cvt.ftz.f64.f32"].compute = lanewise([](float a) { return double{canonical(a)}; }).compute;
  table["cvt.f32.f32"] = table["mov.f32"];
}

}  // namespace pitchlab::ptx
