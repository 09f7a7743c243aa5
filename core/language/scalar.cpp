#include "core/language/scalar.hpp"

#include <algorithm>
#include <array>
#include <cstring>
#include <type_traits>

#include "core/base/numbers.hpp"
#include "core/base/turns.hpp"
#include "core/language/narrow_reals.hpp"

namespace pitchlab {
namespace {

using enum ScalarForm;

// The words of a spelling may come in any order, as in C. `long` has 64 bits, as on Linux.
constexpr auto kScalars = std::to_array<ScalarInfo>({
    {Scalar::SignedChar, Signed, Bytes(1), "signed char", "char", "", "int8_t"},
    {Scalar::UnsignedChar, Unsigned, Bytes(1), "unsigned char", "uchar", "", "uint8_t,uchar,BYTE,bool"},
    {Scalar::Short, Signed, Bytes(2), "short", "short", "short int", "int16_t"},
    {Scalar::UnsignedShort, Unsigned, Bytes(2), "unsigned short", "ushort", "unsigned short int", "uint16_t,ushort"},
    {Scalar::Int, Signed, Bytes(4), "int", "int", "", "int32_t"},
    {Scalar::UnsignedInt, Unsigned, Bytes(4), "unsigned int", "uint", "unsigned", "uint32_t,uint"},
    {Scalar::Float, Real, Bytes(4), "float", "float", "", ""},
    {Scalar::Double, Real, Bytes(8), "double", "double", "", ""},
    {Scalar::LongLong, Signed, Bytes(8), "long long", "longlong", "long long int,long,long int", "int64_t,ptrdiff_t"},
    {Scalar::UnsignedLongLong, Unsigned, Bytes(8), "unsigned long long", "ulonglong",
     "unsigned long long int,unsigned long,unsigned long int", "uint64_t,size_t"},
    {Scalar::Half, Real, Bytes(2), "half", "", "__half", ""},
    {Scalar::Char, Signed, Bytes(1), "char", "", "", ""},
    {Scalar::Bfloat16, Real, Bytes(2), "nv_bfloat16", "", "__nv_bfloat16", ""},
});
static_assert(std::ranges::is_sorted(kScalars, {}, &ScalarInfo::scalar), "infoOf takes a Scalar as an index");

// The whole part of the value, modulo 2^64.
uint64_t lowBits(ExactNumber value) {
  // The usual case, which a double does far quicker.
  if (const auto near = static_cast<double>(value); std::abs(near) < 0x1p53)
    return static_cast<uint64_t>(static_cast<int64_t>(near));
  if (!std::isfinite(value)) return 0;
  const auto bits = static_cast<uint64_t>(std::fmod(std::abs(value), 0x1p64L));
  return value < 0 ? 0 - bits : bits;
}

template <class Native>
Native loaded(const uint8_t* memory) {
  Native native{};
  std::memcpy(static_cast<void*>(&native), memory, sizeof native);
  return native;
}

// From an ExactNumber or an integer.
template <class Native, class Number>
void store(Number value, uint8_t* memory) {
  Native native{};
  if constexpr (std::is_same_v<Native, Float16>) {
    native = {HalfFormat::narrowed(static_cast<double>(value))};
  } else if constexpr (std::is_same_v<Native, Bfloat16>) {
    native = {BfloatFormat::narrowed(static_cast<double>(value))};
  } else if constexpr (std::is_integral_v<Native> && !std::is_integral_v<Number>) {
    native = static_cast<Native>(lowBits(value));
  } else {
    native = static_cast<Native>(value);
  }
  std::memcpy(memory, &native, sizeof native);
}

}  // namespace

std::span<const ScalarInfo> allScalars() { return kScalars; }

std::optional<Scalar> findScalar(ScalarForm form, Bytes size) {
  for (const ScalarInfo& info : kScalars) {
    if (info.form == form && info.size == size) return info.scalar;
  }
  return std::nullopt;
}

Bytes sizeOf(Scalar scalar) { return infoOf(scalar).size; }
bool isFloating(Scalar scalar) { return infoOf(scalar).form == Real; }
bool isUnsigned(Scalar scalar) { return infoOf(scalar).form == Unsigned; }

double largestInteger(Scalar scalar) {
  const auto bits = static_cast<int>(sizeOf(scalar).count) * 8;
  return std::ldexp(1, isUnsigned(scalar) ? bits : bits - 1) - 1;
}

double loadScalar(Scalar scalar, const uint8_t* memory) {
  return withScalarType(scalar, [&](auto type) { return static_cast<double>(loaded<decltype(type)>(memory)); });
}

ExactNumber loadExactly(Scalar scalar, const uint8_t* memory) {
  if (scalar == Scalar::LongLong) return static_cast<ExactNumber>(loaded<int64_t>(memory));
  if (scalar == Scalar::UnsignedLongLong) return static_cast<ExactNumber>(loaded<uint64_t>(memory));
  return loadScalar(scalar, memory);
}

std::string exactScalarText(Scalar scalar, const uint8_t* memory) {
  if (scalar == Scalar::Double) return exactText(loaded<double>(memory));
  if (isFloating(scalar)) return exactText(static_cast<float>(loadScalar(scalar, memory)));
  if (scalar == Scalar::UnsignedLongLong) return std::to_string(loaded<uint64_t>(memory));
  return std::to_string(static_cast<int64_t>(loadExactly(scalar, memory)));
}

void storeScalar(Scalar scalar, ExactNumber value, uint8_t* memory) {
  withScalarType(scalar, [&](auto type) { store<decltype(type)>(value, memory); });
}

void storeIndices(Scalar scalar, uint8_t* memory, Bytes size) {
  withScalarType(scalar, [&](auto type) {
    MemoryTurns().inPieces(size.asSize(), [&](size_t done, size_t count) {
      for (size_t n = done / sizeof type; n < (done + count) / sizeof type; ++n)
        store<decltype(type)>(static_cast<int64_t>(n), &memory[n * sizeof type]);
    });
  });
}

double convertedTo(Scalar scalar, double value) {
  std::array<uint8_t, sizeof(double)> memory{};
  storeScalar(scalar, value, memory.data());
  return loadScalar(scalar, memory.data());
}

}  // namespace pitchlab
