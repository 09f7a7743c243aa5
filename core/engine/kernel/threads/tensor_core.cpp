#include "core/engine/kernel/threads/tensor_core.hpp"

#include <algorithm>
#include <cmath>

#include "core/engine/ptx/fragments.hpp"
#include "core/engine/ptx/rounding.hpp"
#include "core/language/narrow_reals.hpp"

namespace pitchlab {
namespace {

using ptx::TileSum;

constexpr size_t kTileLines = 8;
constexpr size_t kLanesInLine = 4;
constexpr size_t kMostTerms = 32;
// Each term keeps so many bits below the greatest exponent, which is taken to be at least the second of these.
constexpr int kKeptBits = 25;
constexpr int kLeastExponent = -133;
// Low enough that a zero never decides.
constexpr int kExponentOfZero = -1000;
// Of the instruction budget.
constexpr int64_t kTileCost = 16;

// A number, with the exponent that its bits give it. That of a subnormal number is the lowest normal one.
struct Term {
  double value = 0;
  int exponent = kExponentOfZero;
};

Term termOf(float value, int lowestExponent) {
  const int exponent = static_cast<int>(std::bit_cast<uint32_t>(value) >> 23U & 0xFFU) - 127;
  return {value, value == 0 ? kExponentOfZero : std::max(exponent, lowestExponent)};
}

Term termOfHalf(uint64_t bits) { return termOf(HalfFormat::widened(static_cast<uint16_t>(bits)), -14); }
Term termOfFloat(uint64_t bits) { return termOf(std::bit_cast<float>(static_cast<uint32_t>(bits)), -126); }

Term elementOf(uint64_t bits, ptx::Type type) {
  if (type.kind == 'h') return termOfHalf(bits);
  if (type.kind == 'g') return termOfFloat(bits << 16U);
  if (type.kind == 's') return {static_cast<double>(static_cast<int8_t>(bits))};
  if (type.kind == 'u') return {static_cast<double>(static_cast<uint8_t>(bits))};
  // tf32 ignores the lowest bits of a float.
  return type.isWide() ? Term{std::bit_cast<double>(bits)} : termOfFloat(bits & ~uint64_t{0x1FFF});
}

// One factor, with the eight lines side by side, so that a loop over them becomes vector instructions.
struct TileFactor {
  std::array<std::array<double, kTileLines>, kMostTerms> values;
  std::array<std::array<int, kTileLines>, kMostTerms> exponents;
  std::array<Marks, kTileLines> marks{};
  std::array<Lineage, kTileLines> lineage{};

  TileFactor(Execution& execution, const WarpInstruction& issued, size_t operand) {
    const Instruction& instruction = issued.instruction;
    for (size_t lane = 0; lane < kWarpSize; ++lane) {
      const size_t line = lane / kLanesInLine;
      for (size_t i = 0; i < instruction.count; ++i) {
        const uint64_t bits =
            issued.in(operand).get(lane, true) >> (i * static_cast<size_t>(instruction.type.bits) % 64);
        const Term term = elementOf(bits, instruction.type);
        values[lane % kLanesInLine * instruction.count + i][line] = term.value;
        exponents[lane % kLanesInLine * instruction.count + i][line] = term.exponent;
      }
      marks[line] |= issued.in(operand).marks.lanes[lane];
      if (!issued.frame.lineage.empty())
        lineage[line] = execution.mix(lineage[line], issued.frame.lineage[instruction.in.at(operand)][lane]);
    }
  }
};

// The bits of one line of the accumulator.
using TileLine = std::array<uint64_t, kTileLines>;

double powerOfTwo(int exponent) { return std::bit_cast<double>(static_cast<uint64_t>(exponent + 1023) << 52U); }

// Cuts toward zero, but too much becomes infinity. A zero has no sign.
uint32_t floatBitsOf(double sum) {
  if (std::isnan(sum)) return 0x7FFFFFFF;
  const auto nearest = static_cast<float>(sum);
  auto bits = std::bit_cast<uint32_t>(nearest);
  if (std::abs(double{nearest}) > std::abs(sum) && std::abs(sum) < 0x1p128) --bits;
  return bits == 0x80000000U ? 0 : bits;
}

uint16_t halfBitsOf(double sum) {
  const uint16_t bits = HalfFormat::narrowed(sum);
  return bits == HalfFormat::kSign ? 0 : bits;
}

// The exact products and the accumulator are aligned to the greatest exponent among them, cut toward zero, and summed.
PITCHLAB_WIDE_LOOPS void addReals(const TileFactor& left, size_t line, const TileFactor& right, size_t terms,
                                  bool isOfHalves, TileLine& sums) {
  std::array<double, kTileLines> totals{};
  std::array<int, kTileLines> greatest{};
  for (size_t i = 0; i < kTileLines; ++i) {
    const Term given = isOfHalves ? termOfHalf(sums[i]) : termOfFloat(sums[i]);
    totals[i] = given.value;
    greatest[i] = std::max(given.exponent, kLeastExponent);
  }
  for (size_t k = 0; k < terms; ++k) {
    for (size_t i = 0; i < kTileLines; ++i)
      greatest[i] = std::max(greatest[i], left.exponents[k][line] + right.exponents[k][i]);
  }
  std::array<double, kTileLines> scales{};
  for (size_t i = 0; i < kTileLines; ++i) {
    scales[i] = powerOfTwo(kKeptBits - greatest[i]);
    totals[i] = std::trunc(totals[i] * scales[i]);
  }
  for (size_t k = 0; k < terms; ++k) {
    for (size_t i = 0; i < kTileLines; ++i)
      totals[i] += std::trunc(left.values[k][line] * right.values[k][i] * scales[i]);
  }
  for (size_t i = 0; i < kTileLines; ++i)
    sums[i] = isOfHalves ? halfBitsOf(totals[i] / scales[i]) : floatBitsOf(totals[i] / scales[i]);
}

void addIntegers(const TileFactor& left, size_t line, const TileFactor& right, size_t terms, bool saturates,
                 TileLine& sums) {
  for (size_t i = 0; i < kTileLines; ++i) {
    double total = static_cast<int32_t>(sums[i]);
    for (size_t k = 0; k < terms; ++k) total += left.values[k][line] * right.values[k][i];
    sums[i] = static_cast<uint64_t>(static_cast<int64_t>(saturates ? std::clamp(total, -0x1p31, 0x1p31 - 1) : total));
  }
}

// One fma after another.
void addDoubles(const TileFactor& left, size_t line, const TileFactor& right, size_t terms, ptx::Rounding rounding,
                TileLine& sums) {
  const ptx::Compute fma = ptx::operations().at(std::string("fma") + ptx::spellingOf(rounding) + ".f64").compute;
  Register a;
  Register b;
  Register total;
  for (size_t i = 0; i < kTileLines; ++i) total.set(i, true, sums[i]);
  for (size_t k = 0; k < terms; ++k) {
    for (size_t i = 0; i < kTileLines; ++i) {
      a.set(i, true, std::bit_cast<uint64_t>(left.values[k][line]));
      b.set(i, true, std::bit_cast<uint64_t>(right.values[k][i]));
    }
    fma(total, a, b, total, total);
  }
  for (size_t i = 0; i < kTileLines; ++i) sums[i] = total.get(i, true);
}

void addProducts(const Instruction& instruction, const TileFactor& left, size_t line, const TileFactor& right,
                 TileLine& sums) {
  const size_t terms = kLanesInLine * instruction.count;
  const auto kind = static_cast<TileSum>(instruction.target);
  if (instruction.type.isWide()) return addDoubles(left, line, right, terms, instruction.rounding, sums);
  if (instruction.type.bits == 8) return addIntegers(left, line, right, terms, kind == TileSum::Saturated, sums);
  addReals(left, line, right, terms, kind == TileSum::OfHalves, sums);
}

// Gives false if lanes are missing.
bool isWholeWarp(Execution& execution, const WarpInstruction& issued) {
  if (issued.lanes == ptx::kAllLanes) return true;
  const Bytes present(std::popcount(issued.lanes));
  forEachLane(issued.lanes, [&](size_t lane) { execution.note(IncidentKind::PartialWarp, issued, lane, present); });
  return false;
}

}  // namespace

void checkWholeWarp(Execution& execution, const WarpInstruction& issued) {
  const Instruction& instruction = issued.instruction;
  if (!isWholeWarp(execution, issued) || instruction.offset == 0) return;
  const uint64_t address = issued.in(0).get(0, true);
  const uint64_t stride = issued.in(1).get(0, true);
  for (size_t lane = 1; lane < kWarpSize; ++lane) {
    if (issued.in(0).get(lane, true) != address || issued.in(1).get(lane, true) != stride)
      execution.note(IncidentKind::UnequalTile, issued, lane);
  }
  if (address % instruction.offset != 0)
    execution.note(IncidentKind::MisalignedTile, issued, 0, bytesOf(address % instruction.offset),
                   bytesOf(instruction.offset));
  if (stride % instruction.target != 0)
    execution.note(IncidentKind::MisalignedStride, issued, 0, bytesOf(stride), bytesOf(instruction.target));
}

void multiplyTiles(Execution& execution, const WarpInstruction& issued) {
  const Instruction& instruction = issued.instruction;
  if (!isWholeWarp(execution, issued)) {
    for (size_t i = 0; i < 2; ++i)
      forEachLane(issued.lanes, [&](size_t lane) { issued.setResult(i, lane, 0, ptx::kUndefined); });
    return;
  }
  execution.spend(kTileCost, issued);
  const TileFactor left(execution, issued, 0);
  const TileFactor right(execution, issued, 1);
  std::vector<Lanes<Lineage>>& lineage = issued.frame.lineage;
  for (size_t line = 0; line < kTileLines; ++line) {
    // Element i of the line is in register i % 2 of this lane.
    const auto laneOf = [&](size_t i) { return kLanesInLine * line + i / 2; };
    TileLine sums{};
    for (size_t i = 0; i < kTileLines; ++i) sums[i] = issued.in(2 + i % 2).get(laneOf(i), instruction.hasWideResult);
    addProducts(instruction, left, line, right, sums);
    for (size_t i = 0; i < kTileLines; ++i) {
      const size_t lane = laneOf(i);
      const auto marks = static_cast<Marks>(left.marks[line] | right.marks[i] | issued.in(2 + i % 2).marks.lanes[lane]);
      issued.setResult(i % 2, lane, sums[i], marks);
      if (lineage.empty()) continue;
      const Lineage factors = execution.mix(left.lineage[line], right.lineage[i]);
      lineage[instruction.out.at(i % 2)][lane] = execution.mix(factors, lineage[instruction.in.at(2 + i % 2)][lane]);
    }
  }
}

}  // namespace pitchlab
