#include "core/engine/ptx/lanewise.hpp"

// Arithmetic and comparisons of floats and doubles. The host computes them, and its NaNs are replaced by the GPU's.
namespace pitchlab::ptx {
namespace {

// A result as the GPU gives it. A double NaN is the first NaN of `operands`, in the order that the GPU prefers.
template <class... Operands>
float finished(float result, Operands... /*operands*/) {
  return canonical(result);
}

template <class... Operands>
double finished(double result, Operands... operands) {
  if (!std::isnan(result)) return result;
  for (const double operand : {operands...}) {
    if (std::isnan(operand)) return quiet(operand);
  }
  return std::bit_cast<double>(0xfff8000000000000U);
}

// A number wins over a NaN, and -0 is below 0.
template <class Real>
Real extreme(Real a, Real b, bool wantsLeast) {
  if (std::isnan(a)) return finished(b, b, a);
  if (std::isnan(b)) return a;
  const bool aIsLess = a < b || (a == b && std::signbit(a));
  return aIsLess == wantsLeast ? a : b;
}

template <Rounding Mode>
float unlessTiny(float result, double exact) {
  return isTiny<Mode>(exact) ? std::copysign(0.0F, result) : canonical(result);
}

// With .ftz, these three decide by the exact result whether to flush it. See isTiny.
template <Rounding Mode>
void refineFlushing(Operations& table) {
  const auto refine = [&](const std::string& name, auto function) {
    for (const char* end : {".ftz.f32", ".ftz.sat.f32"}) {
      const auto found = table.find(name + spellingOf(Mode) + end);
      if (found != table.end()) found->second.compute = lanewise(function).compute;
    }
  };
  refine("mul", [](float a, float b) { return unlessTiny<Mode>(roundedProduct<Mode>(a, b), double{a} * b); });
  refine("div", [](float a, float b) { return unlessTiny<Mode>(roundedQuotient<Mode>(a, b), double{a} / b); });
  refine("fma", [](float a, float b, float c) {
    return unlessTiny<Mode>(roundedFma<Mode>(a, b, c), oddSum(double{a} * b, c));
  });
}

template <class Real, Rounding Mode>
void addRounded(Operations& table) {
  constexpr bool kIsFloat = std::is_same_v<Real, float>;
  const auto add = [&](const std::string& name, Modifiers ofFloats, auto function) {
    addWithModifiers(table, name + spellingOf(Mode), suffixOf<Real>(), lanewise(function),
                     kIsFloat ? ofFloats : Modifiers::None);
  };
  constexpr Modifiers kBoth = Modifiers::FlushAndSaturate;
  add("add", kBoth, [](Real a, Real b) { return finished(roundedSum<Mode>(a, b), b, a); });
  add("sub", kBoth, [](Real a, Real b) { return finished(roundedSum<Mode>(a, -b), b, a); });
  add("mul", kBoth, [](Real a, Real b) { return finished(roundedProduct<Mode>(a, b), b, a); });
  add("fma", kBoth, [](Real a, Real b, Real c) { return finished(roundedFma<Mode>(a, b, c), b, c, a); });
  add("div", Modifiers::Flush, [](Real a, Real b) { return finished(roundedQuotient<Mode>(a, b), a, b); });
  add("rcp", Modifiers::Flush, [](Real a) { return finished(roundedQuotient<Mode>(Real{1}, a), a); });
  add("sqrt", Modifiers::Flush, [](Real a) { return finished(roundedRoot<Mode>(a), a); });
  if constexpr (kIsFloat) refineFlushing<Mode>(table);
}

template <class Real>
void addArithmetic(Operations& table) {
  constexpr bool kIsFloat = std::is_same_v<Real, float>;
  const Modifiers flush = kIsFloat ? Modifiers::Flush : Modifiers::None;
  const Modifiers both = kIsFloat ? Modifiers::FlushAndSaturate : Modifiers::None;
  const auto add = [&](const std::string& name, Modifiers modifiers, const Operation& operation) {
    addWithModifiers(table, name, suffixOf<Real>(), operation, modifiers);
  };
  addRounded<Real, Rounding::Nearest>(table);
  addRounded<Real, Rounding::TowardZero>(table);
  addRounded<Real, Rounding::Down>(table);
  addRounded<Real, Rounding::Up>(table);
  for (const std::string name : {"add", "sub", "mul"}) {
    Operation operation = table[name + ".rn" + suffixOf<Real>()];
    // Without a rounding, ptxas may fuse the product with a sum.
    operation.isApproximate = name == "mul";
    add(name, both, operation);
  }
  if constexpr (kIsFloat)
    table["mul.ftz.f32"].compute = table["mul.ftz.sat.f32"].compute = table["mul.rn.ftz.f32"].compute;
  add("abs", flush, lanewise([](Real a) { return finished(std::abs(a), a); }));
  add("neg", flush, lanewise([](Real a) { return finished(-a, a); }));
  add("min", flush, lanewise([](Real a, Real b) { return extreme(a, b, true); }));
  add("max", flush, lanewise([](Real a, Real b) { return extreme(a, b, false); }));
  add("copysign", Modifiers::None, lanewise([](Real sign, Real size) { return std::copysign(size, sign); }));
}

template <class Real>
void addComparisons(Operations& table) {
  const Modifiers flush = std::is_same_v<Real, float> ? Modifiers::Flush : Modifiers::None;
  const auto compare = [&](const char* name, auto function) {
    addWithModifiers(table, std::string("setp.") + name, suffixOf<Real>(), lanewise(function), flush);
  };
  addOrderings<Real>(table, flush);
  // Those that end in u are also true if an operand is NaN.
  compare("equ", [](Real a, Real b) { return !std::islessgreater(a, b); });
  compare("neu", [](Real a, Real b) { return a != b; });
  compare("ltu", [](Real a, Real b) { return !(a >= b); });
  compare("leu", [](Real a, Real b) { return !(a > b); });
  compare("gtu", [](Real a, Real b) { return !(a <= b); });
  compare("geu", [](Real a, Real b) { return !(a < b); });
  compare("num", [](Real a, Real b) { return !std::isunordered(a, b); });
  compare("nan", [](Real a, Real b) { return std::isunordered(a, b); });
  const auto test = [&](const char* name, auto function) { table[name + suffixOf<Real>()] = lanewise(function); };
  test("testp.finite", [](Real a) { return std::isfinite(a); });
  test("testp.infinite", [](Real a) { return std::isinf(a); });
  test("testp.number", [](Real a) { return !std::isnan(a); });
  test("testp.notanumber", [](Real a) { return std::isnan(a); });
}

float nearest(double value) { return canonical(static_cast<float>(value)); }

// rcp and rsqrt with .approx.ftz.f64 work on the upper 32 bits alone.
double upperWord(double value) { return std::bit_cast<double>(std::bit_cast<uint64_t>(value) & 0xffffffff00000000U); }

double upperResult(double value) {
  return std::isnan(value) ? std::bit_cast<double>(0x7fffffff00000000U) : upperWord(flushed(value));
}

// The model rounds the true value, which the GPU only comes close to.
void addApproximations(Operations& table) {
  const auto approximate = [](auto function) {
    Operation operation = lanewise(function);
    operation.isApproximate = true;
    return operation;
  };
  const auto add = [&](const char* name, auto function) {
    addWithModifiers(table, name, ".f32", approximate(function), Modifiers::Flush);
  };
  add("rcp.approx", [](float a) { return canonical(1 / a); });
  add("sqrt.approx", [](float a) { return canonical(std::sqrt(a)); });
  add("rsqrt.approx", [](float a) { return nearest(1 / std::sqrt(double{a})); });
  add("sin.approx", [](float a) { return nearest(std::sin(double{flushed(a)})); });
  add("cos.approx", [](float a) { return nearest(std::cos(double{a})); });
  add("lg2.approx", [](float a) { return nearest(std::log2(double{a})); });
  add("ex2.approx", [](float a) { return nearest(std::exp2(double{a})); });
  add("div.full", [](float a, float b) { return canonical(a / b); });
  add("div.approx", [](float a, float b) { return canonical(std::abs(b) > 0x1p126F ? a * (0 / b) : a / b); });
  table["tanh.approx.f32"] = approximate([](float a) { return nearest(std::tanh(double{a})); });
  table["rsqrt.approx.f64"] = approximate([](double a) { return finished(1 / std::sqrt(a), a); });
  table["rcp.approx.ftz.f64"] = approximate([](double a) { return upperResult(1 / flushed(upperWord(a))); });
  table["rsqrt.approx.ftz.f64"] =
      approximate([](double a) { return upperResult(1 / std::sqrt(flushed(upperWord(a)))); });
}

}  // namespace

void addFloatOperations(Operations& table) {
  addArithmetic<float>(table);
  addArithmetic<double>(table);
  addComparisons<float>(table);
  addComparisons<double>(table);
  table["mad.rn.f32"] = table["fma.rn.f32"];
  table["mad.rn.f64"] = table["fma.rn.f64"];
  table["min.NaN.f32"] =
      lanewise([](float a, float b) { return std::isunordered(a, b) ? canonical(NAN) : extreme(a, b, true); });
  table["max.NaN.f32"] =
      lanewise([](float a, float b) { return std::isunordered(a, b) ? canonical(NAN) : extreme(a, b, false); });
  addApproximations(table);
}

}  // namespace pitchlab::ptx
