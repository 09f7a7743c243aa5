#include "core/engine/ptx/narrow_operations.hpp"

// Arithmetic and comparisons of half and bfloat16, one to a register or two. Each result is worked out as a double and
// rounded once.
namespace pitchlab::ptx {
namespace {

using Half = uint16_t;

template <class Format>
double valueOfHalf(Half bits) {
  return Format::widened(bits);
}

// Where a double cannot hold the sum, its last bit is set, so that rounding it again gives what rounding once would.
double sumRoundedToOdd(double a, double b) {
  const double sum = a + b;
  const double fromB = sum - a;
  const double error = (a - (sum - fromB)) + (b - fromB);
  const auto bits = std::bit_cast<uint64_t>(sum);
  if (!std::islessgreater(error, 0.0) || (bits & 1U) != 0) return sum;
  return std::bit_cast<double>((error > 0) == (sum > 0) ? bits + 1 : bits - 1);
}

template <class Format>
Half halfSum(Half a, Half b) {
  return Format::narrowed(valueOfHalf<Format>(a) + valueOfHalf<Format>(b));
}

template <class Format>
Half halfProduct(Half a, Half b) {
  return Format::narrowed(valueOfHalf<Format>(a) * valueOfHalf<Format>(b));
}

template <class Format>
Half halfFma(Half a, Half b, Half c) {
  return Format::narrowed(sumRoundedToOdd(valueOfHalf<Format>(a) * valueOfHalf<Format>(b), valueOfHalf<Format>(c)));
}

template <class Format>
Half withSign(Half bits, Half sign) {
  return Format::isNan(bits) ? Format::kNan : static_cast<Half>(Format::sizeOf(bits) | (sign & Format::kSign));
}

template <class Format>
Half negatedHalf(Half bits) {
  return withSign<Format>(bits, static_cast<Half>(~bits));
}

// .sat. Negative numbers have greater bits than NaNs, and both give 0.
Half saturatedHalf(Half bits) { return bits > HalfFormat::kInfinity ? Half{0} : std::min(bits, HalfFormat::kOne); }

// A number wins over a NaN, and -0 is below 0.
template <class Format>
Half extremeHalf(Half a, Half b, bool wantsLeast) {
  if (Format::isNan(a)) return withSign<Format>(b, b);
  if (Format::isNan(b)) return a;
  const auto rankOf = [](Half bits) { return bits >= Format::kSign ? Format::kNan - bits : int{bits}; };
  return (rankOf(a) < rankOf(b)) == wantsLeast ? a : b;
}

template <class Format>
bool isEitherNan(Half a, Half b) {
  return Format::isNan(a) || Format::isNan(b);
}

// The register that holds two of them.
template <class>
using HalfPair = uint32_t;

template <class Function, class... Halves>
Operation forPairs(Half (* /*signature*/)(Halves...)) {
  return lanewise(
      [](HalfPair<Halves>... each) { return bothHalves(Function()(lowHalf(each)...), Function()(highHalf(each)...)); });
}

// Adds the spellings for one value and for two.
template <class Format, class Function>
void addHalfForms(Operations& table, const std::string& name, Function function, bool isApproximate = false) {
  for (const int count : {1, 2}) {
    const Type type = narrowType<Format>(count);
    Operation& added = table[name + "." + type.name()];
    added = withTypes(count == 1 ? lanewise(function) : forPairs<Function>(+function), type, type);
    added.isApproximate = isApproximate;
  }
}

template <class Format>
void addHalfArithmetic(Operations& table) {
  const auto add = [&](const std::string& name, auto function) { addHalfForms<Format>(table, name, function); };
  // Without a rounding, ptxas may fuse a product with a sum.
  const auto addRounded = [&](const std::string& name, const std::string& modifier, auto function) {
    add(name + ".rn" + modifier, function);
    addHalfForms<Format>(table, name + modifier, function, name == "mul" && modifier.empty());
  };
  addRounded("add", "", [](Half a, Half b) { return halfSum<Format>(a, b); });
  addRounded("sub", "", [](Half a, Half b) { return halfSum<Format>(a, negatedHalf<Format>(b)); });
  addRounded("mul", "", [](Half a, Half b) { return halfProduct<Format>(a, b); });
  add("fma.rn", [](Half a, Half b, Half c) { return halfFma<Format>(a, b, c); });
  add("fma.rn.relu", [](Half a, Half b, Half c) {
    const Half result = halfFma<Format>(a, b, c);
    return result >= Format::kSign ? Half{0} : result;
  });
  add("neg", [](Half a) { return negatedHalf<Format>(a); });
  add("abs", [](Half a) { return withSign<Format>(a, 0); });
  add("min", [](Half a, Half b) { return extremeHalf<Format>(a, b, true); });
  add("max", [](Half a, Half b) { return extremeHalf<Format>(a, b, false); });
  add("min.NaN",
      [](Half a, Half b) { return isEitherNan<Format>(a, b) ? Format::kNan : extremeHalf<Format>(a, b, true); });
  add("max.NaN",
      [](Half a, Half b) { return isEitherNan<Format>(a, b) ? Format::kNan : extremeHalf<Format>(a, b, false); });
  addHalfForms<Format>(
      table, "tanh.approx",
      [](Half a) { return Format::narrowed(std::tanh(Format::widened(a)), SizeRounding::TowardZero); }, true);
  if constexpr (std::is_same_v<Format, HalfFormat>) {
    addRounded("add", ".sat", [](Half a, Half b) { return saturatedHalf(halfSum<Format>(a, b)); });
    addRounded("sub", ".sat", [](Half a, Half b) { return saturatedHalf(halfSum<Format>(a, negatedHalf<Format>(b))); });
    addRounded("mul", ".sat", [](Half a, Half b) { return saturatedHalf(halfProduct<Format>(a, b)); });
    add("fma.rn.sat", [](Half a, Half b, Half c) { return saturatedHalf(halfFma<Format>(a, b, c)); });
    addHalfForms<Format>(
        table, "ex2.approx", [](Half a) { return Format::narrowed(std::exp2(valueOfHalf<Format>(a))); }, true);
  }
}

// A comparison is the set of outcomes for which it holds: 1 for less, 2 for equal, 4 for greater and 8 for a NaN.
constexpr std::array<std::string_view, 14> kHalfComparisons{"lt",  "eq",  "le",  "gt",  "ne",  "ge",  "num",
                                                            "nan", "ltu", "equ", "leu", "gtu", "neu", "geu"};

template <class Format>
unsigned outcomeOf(Half a, Half b) {
  const auto rankOf = [](Half bits) { return bits >= Format::kSign ? Format::kSign - bits : int{bits}; };
  if (isEitherNan<Format>(a, b)) return 8;
  if (rankOf(a) == rankOf(b)) return 2;
  return rankOf(a) < rankOf(b) ? 1 : 4;
}

// setp gives a predicate, and set gives 1.0 or a mask of ones.
template <class Format, unsigned Outcomes>
void addHalfComparison(Operations& table) {
  const std::string name(kHalfComparisons[Outcomes - 1]);
  const auto holds = [](Half a, Half b) { return (outcomeOf<Format>(a, b) & Outcomes) != 0; };
  const auto asReal = [](Half a, Half b) { return decltype(holds)()(a, b) ? Format::kOne : Half{0}; };
  const auto asMask = [](Half a, Half b) { return decltype(holds)()(a, b) ? Half{0xFFFF} : Half{0}; };
  const Type one = narrowType<Format>(1);
  const Type two = narrowType<Format>(2);
  table["setp." + name + "." + one.name()] = withTypes(lanewise(holds), typeOf<bool>(), one);
  const auto addSet = [&](const Operation& operation, Type result, Type operands) {
    table["set." + name + "." + result.name() + "." + operands.name()] = withTypes(operation, result, operands);
  };
  addSet(lanewise(asReal), one, one);
  addSet(forPairs<decltype(asReal)>(+asReal), two, two);
  addSet(forPairs<decltype(asMask)>(+asMask), typeOf<uint32_t>(), two);
  if constexpr (Outcomes < kHalfComparisons.size()) addHalfComparison<Format, Outcomes + 1>(table);
}

template <class Format>
void addHalfSums(Atomics& table) {
  const auto one = [](uint64_t old, uint64_t b, uint64_t /*c*/) -> uint64_t {
    return halfSum<Format>(static_cast<Half>(old), static_cast<Half>(b));
  };
  const auto two = [](uint64_t old, uint64_t b, uint64_t c) {
    return decltype(one)()(old >> 16U, b >> 16U, c) << 16U | decltype(one)()(old, b, c);
  };
  table["add.noftz." + narrowType<Format>(1).name()] = {one, one, narrowType<Format>(1),
                                                        AtomicOperation::kOrderMatters};
  table["add.noftz." + narrowType<Format>(2).name()] = {two, two, narrowType<Format>(2),
                                                        AtomicOperation::kOrderMatters};
}

}  // namespace

void addHalfOperations(Operations& table) {
  addHalfArithmetic<HalfFormat>(table);
  addHalfArithmetic<BfloatFormat>(table);
  addHalfComparison<HalfFormat, 1>(table);
  addHalfComparison<BfloatFormat, 1>(table);
}

void addHalfAtomics(Atomics& table) {
  addHalfSums<HalfFormat>(table);
  addHalfSums<BfloatFormat>(table);
}

}  // namespace pitchlab::ptx
