#pragma once

#include <cmath>
#include <cstdint>
#include <cstring>
#include <limits>
#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "core/base/units.hpp"
#include "platform/processor.hpp"

// The types of number that memory can hold, and how to read and write them. Scenes, pasted code, a program's debug
// information and kernels' parameters all name their types from the one table here.
namespace pitchlab {

enum class Scalar : uint8_t {
  SignedChar,
  UnsignedChar,
  Short,
  UnsignedShort,
  Int,
  UnsignedInt,
  Float,
  Double,
  LongLong,
  UnsignedLongLong,
  Half,
  // Signed, but a type of its own in C++.
  Char,
  Bfloat16
};

// How bits are read. Only a kernel's parameter can be one of the last two; no Scalar is.
enum class ScalarForm : uint8_t { Signed, Unsigned, Real, Bool, Pointer };

struct ScalarInfo {
  Scalar scalar;
  ScalarForm form;
  Bytes size;
  std::string_view name;
  // What CUDA's vectors of one to four begin with, as "uchar" in uchar3. Empty if there is no such set.
  std::string_view vectorStem;
  // Both are parted by commas. The first are C's and CUDA's other names for the type, and the second are names that
  // come from a header or from habit.
  std::string_view spellings;
  std::string_view typedefs;
};

std::span<const ScalarInfo> allScalars();
inline const ScalarInfo& infoOf(Scalar scalar) { return allScalars()[static_cast<size_t>(scalar)]; }
std::optional<Scalar> findScalar(ScalarForm form, Bytes size);

Bytes sizeOf(Scalar scalar);
bool isFloating(Scalar scalar);
bool isUnsigned(Scalar scalar);
// Only these have values that a double cannot hold.
inline bool isWideInteger(Scalar scalar) { return scalar == Scalar::LongLong || scalar == Scalar::UnsignedLongLong; }
// CUDA has these as structs, each from a header of its own.
inline bool isNarrowReal(Scalar scalar) { return scalar == Scalar::Half || scalar == Scalar::Bfloat16; }
// For an integer type. That of a wide one is rounded up.
double largestInteger(Scalar scalar);

// The bits of a half, for which C++20 has no type.
struct Float16 {
  uint16_t bits = 0;

  PITCHLAB_ANYWHERE explicit operator float() const {
    const int exponent = bits >> 10 & 31;
    const auto fraction = static_cast<float>(bits & 1023);
    float size = exponent == 0 ? ldexpf(fraction, -24) : ldexpf(fraction + 1024, exponent - 25);
    if (exponent == 31) size = fraction == 0 ? INFINITY : NAN;
    return bits >> 15 != 0 ? -size : size;
  }
  explicit operator double() const { return static_cast<float>(*this); }
};

// The upper half of a float.
struct Bfloat16 {
  uint16_t bits = 0;

  PITCHLAB_ANYWHERE explicit operator float() const {
    const uint32_t word = static_cast<uint32_t>(bits) << 16U;
    float value = 0;
    memcpy(&value, &word, sizeof value);
    return value;
  }
  explicit operator double() const { return static_cast<float>(*this); }
};

// Calls `visit` with a zero of the C++ type that has the scalar's bits.
template <class Visit>
auto withScalarType(Scalar scalar, const Visit& visit) {
  switch (scalar) {
    case Scalar::Char:
    case Scalar::SignedChar: return visit(int8_t{});
    case Scalar::UnsignedChar: return visit(uint8_t{});
    case Scalar::Short: return visit(int16_t{});
    case Scalar::UnsignedShort: return visit(uint16_t{});
    case Scalar::Int: return visit(int32_t{});
    case Scalar::UnsignedInt: return visit(uint32_t{});
    case Scalar::LongLong: return visit(int64_t{});
    case Scalar::UnsignedLongLong: return visit(uint64_t{});
    case Scalar::Half: return visit(Float16{});
    case Scalar::Bfloat16: return visit(Bfloat16{});
    case Scalar::Float: return visit(float{});
    case Scalar::Double: break;
  }
  return visit(double{});
}

// Holds every value of every scalar.
using ExactNumber = long double;
static_assert(std::numeric_limits<ExactNumber>::digits >= 64);

inline bool fitsInDouble(ExactNumber value) { return static_cast<double>(value) == value || std::isnan(value); }

// Memory need not be aligned for any of these.

// For colours and arithmetic. It rounds a wide integer beyond 2^53, so what is shown or saved comes from the next two.
double loadScalar(Scalar scalar, const uint8_t* memory);
ExactNumber loadExactly(Scalar scalar, const uint8_t* memory);
// The shortest decimal text that reads back as the same value. A half or a bfloat16 is written as the float that it
// equals.
std::string exactScalarText(Scalar scalar, const uint8_t* memory);

// Converts as C does: a fraction is cut off, an integer wraps, and a real is rounded to the nearest.
void storeScalar(Scalar scalar, ExactNumber value, uint8_t* memory);
// Fills the memory with 0, 1, 2 and so on.
void storeIndices(Scalar scalar, uint8_t* memory, Bytes size);
// What is read back after storing the value.
double convertedTo(Scalar scalar, double value);

}  // namespace pitchlab
