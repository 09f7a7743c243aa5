#include "core/engine/ptx/rounding.hpp"
#include <algorithm>
#include <tuple>
#include <utility>

namespace pitchlab::ptx {
namespace {

constexpr int kDoubleDigits = 53;
// Leaves a bit for the carry of a sum, and at least 20 zeros below a product.
constexpr int kAlignedDigits = 126;

// A finite exact result lies on the side of zero from an overflow.
int sideOfOverflow(double nearest) { return nearest > 0 ? -1 : 1; }

}  // namespace

ExactReal::ExactReal(double value) : isNegative_(value < 0) {
  digits_ = static_cast<uint64_t>(std::abs(std::frexp(value, &exponent_)) * 0x1p53);
  exponent_ -= kDoubleDigits;
}

ExactReal ExactReal::productOf(double a, double b) {
  ExactReal product(a);
  const ExactReal factor(b);
  product.isNegative_ = product.isNegative_ != factor.isNegative_;
  product.digits_ *= factor.digits_;
  product.exponent_ += factor.exponent_;
  return product;
}

// The same number with kAlignedDigits. It must not be zero.
ExactReal ExactReal::aligned() const {
  const auto upper = static_cast<uint64_t>(digits_ >> 64U);
  const int zeros = upper != 0 ? std::countl_zero(upper) : 64 + std::countl_zero(static_cast<uint64_t>(digits_));
  const int shift = kAlignedDigits - (128 - zeros);
  ExactReal result = *this;
  result.digits_ = shift >= 0 ? digits_ << shift : digits_ >> 1U | (digits_ & 1U);
  result.exponent_ -= shift;
  return result;
}

ExactReal ExactReal::operator+(ExactReal other) const {
  if (digits_ == 0) return other;
  if (other.digits_ == 0) return *this;
  ExactReal larger = aligned();
  ExactReal smaller = other.aligned();
  if (std::tie(larger.exponent_, larger.digits_) < std::tie(smaller.exponent_, smaller.digits_))
    std::swap(larger, smaller);
  const int shift = std::min(larger.exponent_ - smaller.exponent_, 127);
  Digits term = smaller.digits_ >> shift;
  if (term << shift != smaller.digits_) term |= 1U;
  larger.digits_ = larger.isNegative_ == smaller.isNegative_ ? larger.digits_ + term : larger.digits_ - term;
  return larger;
}

int ExactReal::sideOf(const ExactReal& other) const {
  ExactReal negated = other;
  negated.isNegative_ = !other.isNegative_;
  const ExactReal difference = *this + negated;
  if (difference.digits_ == 0) return 0;
  return difference.isNegative_ ? -1 : 1;
}

int sideOfFma(double a, double b, double c, double nearest) {
  if (!std::isfinite(a) || !std::isfinite(b) || !std::isfinite(c)) return 0;
  if (std::isinf(nearest)) return sideOfOverflow(nearest);
  return (ExactReal::productOf(a, b) + ExactReal(c)).sideOf(ExactReal(nearest));
}

int sideOfQuotient(double a, double b, double nearest) {
  if (!std::isfinite(a) || !std::isfinite(b) || b == 0) return 0;
  if (std::isinf(nearest)) return sideOfOverflow(nearest);
  const int side = ExactReal(a).sideOf(ExactReal::productOf(nearest, b));
  return b < 0 ? -side : side;
}

int sideOfRoot(double a, double nearest) {
  return std::isfinite(nearest) ? ExactReal(a).sideOf(ExactReal::productOf(nearest, nearest)) : 0;
}

}  // namespace pitchlab::ptx
