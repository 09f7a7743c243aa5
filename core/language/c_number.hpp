#pragma once

#include <string_view>

#include "core/language/scalar.hpp"

namespace pitchlab {

// The value of a C expression. All integers have 64 bits.
struct CNumber {
  // A ranking: an operator's result has the later of its operands' types.
  enum class Type : uint8_t { Integer, Float, Double };

  Type type = Type::Integer;
  int64_t whole = 0;
  double real = 0;
  // The key of the text that says why there is no value. It is no exception, since ?: && and || may not need the value.
  const char* fault = nullptr;

  static CNumber of(int64_t value) { return {Type::Integer, value}; }
  static CNumber of(double value, Type type) {
    return {type, 0, type == Type::Float ? static_cast<float>(value) : value};
  }
  static CNumber failing(const char* key) { return {.fault = key}; }

  bool isInteger() const { return type == Type::Integer; }
  double asReal() const { return isInteger() ? static_cast<double>(whole) : real; }
  bool isTrue() const { return isInteger() ? whole != 0 : real != 0; }
};

// A function of <math.h>, or min, max or abs. One of a single argument ignores the second.
struct CFunction {
  std::string_view name;
  int arguments = 1;
  double (*ofReals)(double, double) = nullptr;
  // Null unless integers give an integer.
  int64_t (*ofIntegers)(int64_t, int64_t) = nullptr;
};
// Also by the name of its form for floats, such as ceilf. Null if there is none.
const CFunction* functionOfC(std::string_view name);
CNumber applied(const CFunction& function, bool isForFloats, CNumber first, CNumber second);
CNumber castTo(Scalar type, CNumber value);

}  // namespace pitchlab
