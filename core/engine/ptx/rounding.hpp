#pragma once

#include <array>
#include <bit>
#include <cmath>
#include <concepts>
#include <cstdint>
#include <type_traits>
#include "core/engine/ptx/operations.hpp"
#include "platform/processor.hpp"

// Arithmetic in each of PTX's rounding modes. It uses only operations that round to the nearest, since WebAssembly has
// no others.
namespace pitchlab::ptx {

// A number as sign, integer and power of two. It is exact, but for a sum of very unlike terms, whose lowest bit then
// stands for all that was cut off. So it still compares rightly with any double.
class ExactReal {
 public:
  // The value must be finite.
  explicit ExactReal(double value);
  ExactReal(bool isNegative, uint64_t size) : isNegative_(isNegative), digits_(size) {}
  static ExactReal productOf(double a, double b);
  ExactReal operator+(ExactReal other) const;
  // -1, 0 or 1, as this lies below, on or above the other.
  int sideOf(const ExactReal& other) const;

 private:
  __extension__ using Digits = unsigned __int128;
  ExactReal aligned() const;

  bool isNegative_ = false;
  Digits digits_ = 0;
  int exponent_ = 0;
};

// From the nearest result, and the side of it that the exact one lies on.
template <Rounding Mode, class Real>
Real roundedFrom(Real nearest, int side) {
  using Bits = std::conditional_t<sizeof(Real) == 8, uint64_t, uint32_t>;
  const bool isNegative = std::signbit(nearest);
  const bool liesFurtherOut = (side < 0) == isNegative;
  const bool roundsOutwards = Mode == (isNegative ? Rounding::Down : Rounding::Up);
  if (side == 0 || liesFurtherOut != roundsOutwards) return nearest;
  const auto bits = std::bit_cast<Bits>(nearest);
  return std::bit_cast<Real>(roundsOutwards ? bits + 1 : bits - 1);
}

template <Rounding Mode>
float roundedToFloat(double value) {
  const auto nearest = static_cast<float>(value);
  if constexpr (Mode == Rounding::Nearest) return nearest;
  return roundedFrom<Mode>(nearest, (value > nearest ? 1 : 0) - (value < nearest ? 1 : 0));
}

// Of the two doubles around an inexact sum, the odd one. It rounds to a float in any mode as the exact sum does.
inline double oddSum(double a, double b) {
  const double sum = a + b;
  const double takenOfB = sum - a;
  const double error = (a - (sum - takenOfB)) + (b - takenOfB);
  const uint64_t isInexact = error < 0 || error > 0 ? 1 : 0;
  const auto bits = std::bit_cast<uint64_t>(sum);
  const uint64_t isTooFarOut = isInexact & (bits ^ std::bit_cast<uint64_t>(error)) >> 63U;
  return std::bit_cast<double>((bits - isTooFarOut) | isInexact);
}

// Where the exact result of an operation on doubles lies from the nearest one. 0 if an operand is not finite.
int sideOfFma(double a, double b, double c, double nearest);
int sideOfQuotient(double a, double b, double nearest);
int sideOfRoot(double a, double nearest);

template <class Real>
Real nearestFma(Real a, Real b, Real c) {
  // musl's fma adds a zero to the rounded product, so one that underflows would lose its sign.
  if (!kHasFusedMultiplyAdd && c == 0 && a != 0 && b != 0) return a * b;
  return std::fma(a, b, c);
}

template <Rounding Mode, class Real>
Real roundedFma(Real a, Real b, Real c) {
  if constexpr (Mode == Rounding::Down) {
    // This way a sum that cancels is -0, as it must be.
    return -roundedFma<Rounding::Up>(-a, b, -c);
  } else if constexpr (Mode == Rounding::Nearest && (kHasFusedMultiplyAdd || sizeof(Real) == 8)) {
    return nearestFma(a, b, c);
  } else if constexpr (sizeof(Real) == 4) {
    return roundedToFloat<Mode>(oddSum(double{a} * b, c));
  } else {
    const double nearest = nearestFma(a, b, c);
    return roundedFrom<Mode>(nearest, sideOfFma(a, b, c, nearest));
  }
}

template <Rounding Mode, class Real>
Real roundedSum(Real a, Real b) {
  if constexpr (Mode == Rounding::Nearest) return a + b;
  return roundedFma<Mode>(a, Real{1}, b);
}

template <Rounding Mode, class Real>
Real roundedProduct(Real a, Real b) {
  if constexpr (Mode == Rounding::Nearest) return a * b;
  // The one zero that leaves the sign of a zero product alone.
  return roundedFma<Mode>(a, b, Mode == Rounding::Down ? Real{0} : -Real{0});
}

// A quotient or a root of floats is never so near a float that a double would take it for one.
template <Rounding Mode, class Real>
Real roundedQuotient(Real a, Real b) {
  if constexpr (Mode == Rounding::Nearest) {
    return a / b;
  } else if constexpr (sizeof(Real) == 4) {
    return roundedToFloat<Mode>(double{a} / b);
  } else {
    return roundedFrom<Mode>(a / b, sideOfQuotient(a, b, a / b));
  }
}

template <Rounding Mode, class Real>
Real roundedRoot(Real a) {
  if constexpr (Mode == Rounding::Nearest) {
    return std::sqrt(a);
  } else if constexpr (sizeof(Real) == 4) {
    return roundedToFloat<Mode>(std::sqrt(double{a}));
  } else {
    return roundedFrom<Mode>(std::sqrt(a), sideOfRoot(a, std::sqrt(a)));
  }
}

template <Rounding Mode, class Real, std::integral Integer>
Real roundedInteger(Integer value) {
  const auto nearest = static_cast<Real>(value);
  if constexpr (Mode == Rounding::Nearest || 2 * sizeof(Integer) <= sizeof(Real)) {
    return nearest;
  } else if constexpr (sizeof(Integer) == 4) {
    return roundedToFloat<Mode>(value);
  } else {
    const auto bits = static_cast<uint64_t>(value);
    const bool isNegative = nearest < 0;
    return roundedFrom<Mode>(nearest, ExactReal(isNegative, isNegative ? 0 - bits : bits).sideOf(ExactReal(nearest)));
  }
}

// ".rn", ".rz", ".rm" or ".rp"
constexpr const char* spellingOf(Rounding mode) {
  return std::array{".rn", ".rz", ".rm", ".rp"}.at(static_cast<size_t>(mode));
}

}  // namespace pitchlab::ptx
