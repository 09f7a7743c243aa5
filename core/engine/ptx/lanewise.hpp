#pragma once

#include <cmath>
#include <limits>
#include <type_traits>
#include <utility>

#include "core/engine/ptx/operations.hpp"
#include "core/engine/ptx/rounding.hpp"

// Turns a function of one thread's values into an Operation on a warp. Its C++ types give the PTX types.
namespace pitchlab::ptx {

// What a register holds for a value of type T.
template <class T>
using Stored = std::conditional_t<sizeof(T) == 8, uint64_t, uint32_t>;

template <class T>
constexpr Type typeOf() {
  if constexpr (std::is_same_v<T, bool>) return {'p', 1};
  if constexpr (std::is_floating_point_v<T>) return {'f', 8 * sizeof(T)};
  return {std::is_signed_v<T> ? 's' : 'u', 8 * sizeof(T)};
}

template <class T>
T fromBits(Stored<T> bits) {
  if constexpr (std::is_floating_point_v<T>) {
    return std::bit_cast<T>(bits);
  } else {
    return static_cast<T>(bits);
  }
}

template <class T>
Stored<T> toBits(T value) {
  if constexpr (std::is_floating_point_v<T>) {
    return std::bit_cast<Stored<T>>(value);
  } else if constexpr (std::is_same_v<T, bool>) {
    return value ? kAllLanes : 0;
  } else {
    return static_cast<Stored<T>>(+value);
  }
}

template <class T, class AnyRegister>
auto& lanesOf(AnyRegister& each) {
  if constexpr (sizeof(T) == 8) {
    return each.wide;
  } else {
    return each.narrow;
  }
}

// The specialization takes the types of the result and the operands from the lambda's signature.
template <class Function, class Method = decltype(&Function::operator())>
struct Lanewise;

template <class Function, class Result, class... Operands>
struct Lanewise<Function, Result (Function::*)(Operands...) const> {
  template <size_t... I>
  static void apply(Register& result, const std::array<const Register*, 4>& in, std::index_sequence<I...> /*each*/) {
    // A copy of its own lets the compiler use vector instructions, though the result may be an operand.
    Lanes<Stored<Result>> out;
    for (size_t lane = 0; lane < kWarpSize; ++lane)
      out[lane] = toBits<Result>(Function()(fromBits<Operands>(lanesOf<Operands>(*in[I])[lane])...));
    lanesOf<Result>(result) = out;
  }
  PITCHLAB_WIDE_LOOPS static void compute(Register& result, const Register& a, const Register& b, const Register& c,
                                          const Register& d) {
    apply(result, {&a, &b, &c, &d}, std::index_sequence_for<Operands...>());
  }
  static Operation operation() { return {compute, typeOf<Result>(), {typeOf<Operands>()...}}; }
};

// For example, lanewise([](float a, float b) { return a < b; }) is setp.lt.f32.
template <class Function>
Operation lanewise(Function /*stateless*/) {
  return Lanewise<Function>::operation();
}

// ".u32"
template <class T>
std::string suffixOf() {
  return "." + typeOf<T>().name();
}

// The only NaN that the GPU's float arithmetic gives. It is chosen among integers, since clang takes any NaN to be as
// good as another, and would leave a square root's own.
inline float canonical(float value) {
  constexpr int32_t kNan = 0x7fffffff;
  const auto bits = std::bit_cast<int32_t>(value);
  return std::bit_cast<float>((bits & kNan) > 0x7f800000 ? kNan : bits);
}

inline double quiet(double nan) { return std::bit_cast<double>(std::bit_cast<uint64_t>(nan) | 1ULL << 51U); }

// A denormal becomes a zero of the same sign.
template <class Real>
Real flushed(Real value) {
  return std::abs(value) < std::numeric_limits<Real>::min() ? std::copysign(Real{0}, value) : value;
}

// With .ftz, a result is flushed if it is a denormal when rounded to all 24 bits, even though as a denormal, with
// fewer, it would round up to the smallest normal number.
template <Rounding Mode>
bool isTiny(double exact) {
  return std::abs(roundedToFloat<Mode>(exact * 0x1p64)) < 0x1p-62F;
}

// Which of .ftz and .sat an instruction may have.
enum class Modifiers : uint8_t { None, Flush, Saturate, FlushAndSaturate };

// Adds `start` + `end`, and the spellings with .ftz and .sat between the two.
void addWithModifiers(Operations& table, const std::string& start, const std::string& end, const Operation& operation,
                      Modifiers modifiers);

// The comparisons that integers and floats share.
template <class T>
void addOrderings(Operations& table, Modifiers modifiers) {
  const auto add = [&](const char* name, auto function) {
    addWithModifiers(table, std::string("setp.") + name, suffixOf<T>(), lanewise(function), modifiers);
  };
  add("eq", [](T a, T b) { return a == b; });
  add("ne", [](T a, T b) { return a < b || a > b; });
  add("lt", [](T a, T b) { return a < b; });
  add("le", [](T a, T b) { return a <= b; });
  add("gt", [](T a, T b) { return a > b; });
  add("ge", [](T a, T b) { return a >= b; });
}

void addIntegerOperations(Operations& table);
void addBitOperations(Operations& table);
void addFloatOperations(Operations& table);
void addConversions(Operations& table);

}  // namespace pitchlab::ptx
