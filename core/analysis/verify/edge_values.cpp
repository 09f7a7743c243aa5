#include "core/analysis/verify/edge_values.hpp"

#include <array>
#include <bit>
#include <limits>

#include "core/analysis/verify/dice.hpp"
#include "core/language/narrow_reals.hpp"

namespace pitchlab {
namespace {

constexpr size_t kEdges = 64;
using Bits = std::vector<uint64_t>;

// A narrower type takes the low bits, so the ends of every width are here, and every telling count of a shift.
Bits integerEdges() {
  Bits edges{0, 1, 2, 3, 4, 5, 7, 8, 9, 15, 16, 17, 24, 31, 32, 33, 63, 64, 65, 100};
  // Too many bits for a float and for a double, patterns of bits, and selectors for a permutation of bytes.
  edges.insert(edges.end(), {0x1000003, 0x20000000000001});
  edges.insert(edges.end(), {0x5555555555555555, 0xAAAAAAAAAAAAAAAA, 0x0123456789ABCDEF, 0xFEDCBA9876543210});
  edges.insert(edges.end(), {0x7654, 0xFEDC});
  for (const unsigned bit : {7U, 8U, 15U, 16U, 23U, 24U, 31U, 32U, 63U}) {
    const uint64_t power = uint64_t{1} << bit;
    edges.insert(edges.end(), {power - 1, power, power + 1});
  }
  for (const int64_t negative : {-1LL, -2LL, -7LL, -128LL, -129LL, -32768LL, -32769LL, -2147483648LL, -2147483649LL})
    edges.push_back(static_cast<uint64_t>(negative));
  return edges;
}

template <class Real, class Word>
Bits realEdges() {
  using Range = std::numeric_limits<Real>;
  constexpr double kStep = Range::epsilon();
  constexpr double kLeastNormal = Range::min();
  Bits edges;
  const auto addWithBothSigns = [&](std::initializer_list<double> sizes) {
    for (const double size : sizes) {
      const auto real = static_cast<Real>(size);
      edges.insert(edges.end(), {std::bit_cast<Word>(real), std::bit_cast<Word>(-real)});
    }
  };
  // The ends of the subnormal range, and the start of the normal one.
  addWithBothSigns(
      {0, Range::denorm_min(), kLeastNormal - Range::denorm_min(), kLeastNormal, kLeastNormal * (2 - kStep)});
  // The neighbours of 1, and ties for rounding.
  addWithBothSigns({kStep / 2, 0.1F, 0.5, 1 - kStep / 2, 1, 1 + kStep, 1.5, 2, 2.5, 3});
  // The limits of the integer types that a real may be converted to.
  addWithBothSigns({127.5, 255.5, 32767.5, 65535.5, 0x1p24, 2147483647.5, 4294967295.5, 0x1p63, 0x1p64});
  // Doubles that are hard to make a float of, and the end of the range.
  addWithBothSigns({0x1p127, 0x1.fffffep-127, 0x1.fffffffp-127, 0x1.000001p0, Range::max(), Range::infinity()});
  // Quiet and signalling NaNs, with payloads that tell them apart.
  const Word infinity = std::bit_cast<Word>(Range::infinity());
  const Word quiet = std::bit_cast<Word>(Range::quiet_NaN());
  const Word sign = std::bit_cast<Word>(-Real{0});
  edges.insert(edges.end(),
               {quiet, quiet | sign | (quiet >> 14U) | 5U, infinity | (infinity >> 14U) | 1U, infinity | sign | 2U});
  return edges;
}

template <class Format>
Bits narrowEdges() {
  constexpr uint16_t kLeastNormal = 1U << Format::kFractionBits;
  // The ends of the ranges, the neighbours of 1, and NaNs of both sorts.
  Bits edges{0, 1, 2, kLeastNormal - 1, kLeastNormal, 2 * kLeastNormal - 1, Format::kInfinity - 1, Format::kInfinity};
  edges.insert(edges.end(),
               {Format::kOne - 1, Format::kOne, Format::kOne + 1, Format::kInfinity + 1, Format::kNan - 2});
  // Ties for rounding, and the limits of the integer types and of fp8.
  for (const double size : {0.5 / kLeastNormal, 0.001, 0.1, 0.5, 1.5, 2.0, 2.5, 3.0, 127.5, 255.5, 448.0, 464.0,
                            32768.0, 61440.0, 0x1p16, 0x1p31, 0x1p32, 0x1p63, 0x1p64})
    edges.push_back(Format::narrowed(size));
  for (size_t i = 0; i < kEdges / 2; ++i) edges.push_back(edges[i] | Format::kSign);
  return edges;
}

// The first two operands go through all pairs of edges. After that, the tries take turns: any bits, a plain number if
// the type is a real, and a neighbour of an edge.
Bits valuesFrom(const Bits& edges, ptx::Type type, size_t operand) {
  Dice dice(static_cast<uint64_t>(type.kind == 'f' ? type.bits : 0), operand);
  const auto anyBits = [&] {
    const auto high = static_cast<uint64_t>(dice.between(0, 0xFFFFFFFF));
    return high << 32U | static_cast<uint64_t>(dice.between(0, 0xFFFFFFFF));
  };
  Bits values;
  for (size_t i = 0; i < kTries; ++i) {
    const size_t paired = operand == 0 ? i % kEdges : i / kEdges;
    uint64_t bits = i < kEdges * kEdges && operand < 2 ? edges.at(paired) : dice.among(edges);
    if (i >= kEdges * kEdges) bits = i % 3 == 0 ? anyBits() : bits + static_cast<uint64_t>(dice.between(-2, 2));
    if (i >= kEdges * kEdges && i % 3 == 1 && type.kind == 'f') {
      const double plain = dice.real(-8, 8);
      bits = type.isWide() ? std::bit_cast<uint64_t>(plain) : std::bit_cast<uint32_t>(static_cast<float>(plain));
    }
    values.push_back(bits);
  }
  return values;
}

// The upper half has the value of another try.
template <class Format>
Bits narrowPairs(size_t operand) {
  const Bits singles = valuesFrom(narrowEdges<Format>(), {'b', 16}, operand);
  Bits pairs;
  for (size_t i = 0; i < kTries; ++i)
    pairs.push_back((singles[i] & 0xFFFFU) | (singles[kTries - 1 - i] & 0xFFFFU) << 16U);
  return pairs;
}

}  // namespace

size_t familyOf(ptx::Type type) {
  if (type.isNarrowReal()) return type.kind == 'h' ? 3 : 4;
  return type.kind == 'f' ? static_cast<size_t>(type.bits / 32) : 0;
}

const Bits& operandValues(ptx::Type type, size_t operand) {
  static const auto all = [] {
    std::array<std::array<Bits, kMostOperands>, kFamilies.size()> families;
    for (size_t i = 0; i < kMostOperands; ++i) {
      families[0].at(i) = valuesFrom(integerEdges(), {'b', 64}, i);
      families[1].at(i) = valuesFrom(realEdges<float, uint32_t>(), {'f', 32}, i);
      families[2].at(i) = valuesFrom(realEdges<double, uint64_t>(), {'f', 64}, i);
      families[3].at(i) = narrowPairs<HalfFormat>(i);
      families[4].at(i) = narrowPairs<BfloatFormat>(i);
    }
    return families;
  }();
  return all.at(familyOf(type)).at(operand);
}

}  // namespace pitchlab
