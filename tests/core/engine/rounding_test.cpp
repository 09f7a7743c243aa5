#include "core/engine/ptx/rounding.hpp"
#include <gtest/gtest.h>
#include <cfenv>
#include <limits>
#include <random>
#include <vector>

namespace pitchlab {
namespace {

using ptx::Rounding;

// What this processor gives in that mode. The operands and the result are volatile, so that nothing is worked out
// early.
template <Rounding Mode, class Result, class Operand, class Calculate>
Result onTheProcessor(Operand a, Operand b, Operand c, const Calculate& calculate) {
  constexpr std::array kModes{FE_TONEAREST, FE_TOWARDZERO, FE_DOWNWARD, FE_UPWARD};
  const volatile Operand first = a;
  const volatile Operand second = b;
  const volatile Operand third = c;
  std::fesetround(kModes.at(static_cast<size_t>(Mode)));
  const volatile Result result = calculate(first, second, third);
  std::fesetround(FE_TONEAREST);
  return result;
}

template <class Real>
bool areSame(Real a, Real b) {
  return (std::isnan(a) && std::isnan(b)) || (a == b && std::signbit(a) == std::signbit(b));
}

// Edge values, any bits, and few bits of a moderate size, which make sums cancel and results tie.
template <class Real>
Real someReal(std::mt19937_64& random) {
  using Limits = std::numeric_limits<Real>;
  const Real sign = random() % 2 == 0 ? 1 : -1;
  const std::array edges{Real{0},
                         Real{1},
                         Limits::denorm_min(),
                         Limits::min(),
                         Limits::max(),
                         Limits::infinity(),
                         Limits::quiet_NaN(),
                         1 + Limits::epsilon(),
                         Limits::epsilon() / 2,
                         Real{3}};
  const uint64_t sort = random() % 4;
  if (sort == 0) return sign * edges.at(random() % edges.size());
  if (sort == 1) return sign * std::ldexp(static_cast<Real>(random() % 16), static_cast<int>(random() % 120) - 60);
  if (sort == 2) return sign * std::uniform_real_distribution<Real>(1, 4)(random);
  return std::bit_cast<Real>(static_cast<std::conditional_t<sizeof(Real) == 8, uint64_t, uint32_t>>(random()));
}

template <Rounding Mode, class Real>
void compareArithmetic() {
  std::mt19937_64 random(1);
  for (int round = 0; round < 200'000; ++round) {
    const auto a = someReal<Real>(random);
    const auto b = someReal<Real>(random);
    const Real c = round % 8 == 0 ? -a * b : someReal<Real>(random);
    const auto isAs = [&](Real ours, const auto& calculate) {
      return areSame(ours, onTheProcessor<Mode, Real>(a, b, c, calculate));
    };
    const std::array same{
        isAs(ptx::roundedSum<Mode>(a, b), [](Real x, Real y, Real) { return x + y; }),
        isAs(ptx::roundedProduct<Mode>(a, b), [](Real x, Real y, Real) { return x * y; }),
        isAs(ptx::roundedQuotient<Mode>(a, b), [](Real x, Real y, Real) { return x / y; }),
        isAs(ptx::roundedRoot<Mode>(a), [](Real x, Real, Real) { return std::sqrt(x); }),
        isAs(ptx::roundedFma<Mode>(a, b, c), [](Real x, Real y, Real z) { return std::fma(x, y, z); })};
    ASSERT_EQ(same, (std::array{true, true, true, true, true}))
        << ptx::spellingOf(Mode) << std::hexfloat << ' ' << a << ' ' << b << ' ' << c;
  }
}

template <Rounding Mode, class Real, class Integer>
void compareConversion() {
  std::mt19937_64 random(2);
  for (int round = 0; round < 50'000; ++round) {
    const uint64_t bits = random() >> random() % 64;
    const auto value = static_cast<Integer>(round % 2 == 0 ? bits : ~bits);
    // A long double holds every integer, so only the second step rounds.
    const auto convert = [](long double x, long double, long double) { return static_cast<Real>(x); };
    ASSERT_EQ((ptx::roundedInteger<Mode, Real>(value)), (onTheProcessor<Mode, Real, long double>(value, 0, 0, convert)))
        << value;
  }
}

template <Rounding Mode>
void compareAll() {
  compareArithmetic<Mode, float>();
  compareArithmetic<Mode, double>();
  compareConversion<Mode, float, int32_t>();
  compareConversion<Mode, float, uint32_t>();
  compareConversion<Mode, float, int64_t>();
  compareConversion<Mode, double, int64_t>();
  compareConversion<Mode, double, uint64_t>();
}

TEST(DirectedRounding, TowardZeroIsAsOnTheProcessor) { compareAll<Rounding::TowardZero>(); }
TEST(DirectedRounding, DownIsAsOnTheProcessor) { compareAll<Rounding::Down>(); }
TEST(DirectedRounding, UpIsAsOnTheProcessor) { compareAll<Rounding::Up>(); }

// This is how a browser, which has no such instruction, makes it.
TEST(DirectedRounding, AnOddSumGivesTheFusedMultiplyAdd) {
  std::mt19937_64 random(3);
  for (int round = 0; round < 1'000'000; ++round) {
    const auto a = someReal<float>(random);
    const auto b = someReal<float>(random);
    const auto c = someReal<float>(random);
    ASSERT_TRUE(areSame(static_cast<float>(ptx::oddSum(double{a} * b, c)), std::fma(a, b, c)))
        << std::hexfloat << a << ' ' << b << ' ' << c;
  }
}

}  // namespace

}  // namespace pitchlab
