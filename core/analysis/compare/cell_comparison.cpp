#include "core/analysis/compare/cell_comparison.hpp"

#include <algorithm>
#include <cmath>

#include "core/analysis/compare/comparison_text.hpp"
#include "core/base/free_memory.hpp"
#include "core/base/numbers.hpp"
#include "core/base/text.hpp"

namespace pitchlab {
namespace {

// Reads one side's numbers. Most buffers are written throughout, which spares asking about each.
class NumberReader {
 public:
  explicit NumberReader(const CellValues& values)
      : values_(values), isAllWritten_(values.contents.isWritten(Bytes(0), values.contents.size())) {}

  // Null if it is not all written.
  const uint8_t* at(int64_t n) const {
    const Bytes offset = values_.offsetOfNumber(n);
    return isAllWritten_ || values_.contents.isWritten(offset, size_) ? values_.contents.at(offset) : nullptr;
  }
  double realAt(int64_t n) const { return at(n) != nullptr ? loadScalar(values_.type.scalar, at(n)) : NAN; }

 private:
  const CellValues& values_;
  bool isAllWritten_;
  Bytes size_ = sizeOf(values_.type.scalar);
};

// How much a long calculation in that type may lose, and below which size it has every whole number.
std::pair<double, double> precisionOf(Scalar scalar) {
  if (scalar == Scalar::Bfloat16) return {2e-2, 0x1p8};
  if (scalar == Scalar::Half) return {1e-2, 0x1p11};
  return scalar == Scalar::Float ? std::pair(1e-4, 0x1p24) : std::pair(1e-9, 0x1p53);
}

// Exact for integers, and for reals that are all whole, where even 1 in a million is a wrong index. Otherwise the
// absolute part goes by the usual size of the values, since a sum that nearly cancels has the error of its terms.
Tolerance usualTolerance(const CellValues& got, const CellValues& expected) {
  constexpr int64_t kSampled = 4096;
  if (!isFloating(got.type.scalar)) return {};
  const auto [relative, exactBelow] = std::max(precisionOf(got.type.scalar), precisionOf(expected.type.scalar));
  const NumberReader gotReader(got);
  const NumberReader expectedReader(expected);
  const auto isWhole = [&, limit = exactBelow](double value) {
    return !std::isfinite(value) || (value == std::trunc(value) && std::abs(value) < limit);
  };
  const int64_t count = got.numbers();
  bool areWhole = true;
  for (int64_t n = 0; n < count && areWhole; ++n)
    areWhole = isWhole(gotReader.realAt(n)) && isWhole(expectedReader.realAt(n));
  if (areWhole) return {};

  std::vector<double> sizes;
  for (int64_t n = 0; n < count; n += count / kSampled / 2 * 2 + 1) {
    if (const double size = std::abs(expectedReader.realAt(n)); std::isnormal(size)) sizes.push_back(size);
  }
  std::ranges::sort(sizes);
  const double usual = sizes.empty() ? 1 : sizes[sizes.size() / 2];
  return {parseReal(roundedText(relative * usual, 1)).value_or(0), relative};
}

// A ranking: a cell is as bad as its worst channel.
enum class CellState : uint8_t { Skipped, Right, Wrong, Unwritten };

CellState stateOfNumber(CellComparison& comparison, const uint8_t* got, const uint8_t* expected) {
  if (expected == nullptr) return CellState::Skipped;
  if (got == nullptr) return CellState::Unwritten;
  const Scalar gotType = comparison.type.scalar;
  const Scalar expectedType = comparison.expected.type.scalar;
  const double a = loadScalar(gotType, got);
  const double b = loadScalar(expectedType, expected);
  if (!std::isfinite(a) || !std::isfinite(b))
    return a == b || (std::isnan(a) && std::isnan(b)) ? CellState::Right : CellState::Wrong;
  double error = std::abs(a - b);
  if (isWideInteger(gotType) || isWideInteger(expectedType))
    error = static_cast<double>(std::abs(loadExactly(gotType, got) - loadExactly(expectedType, expected)));
  comparison.largestError = std::max(comparison.largestError, error);
  const Tolerance& tolerance = comparison.tolerance;
  return error <= tolerance.absolute + tolerance.relative * std::abs(b) ? CellState::Right : CellState::Wrong;
}

}  // namespace

void appendCell(std::vector<WrongRun>& runs, int64_t cell, Bytes offset, Bytes size) {
  if (!runs.empty()) {
    WrongRun& last = runs.back();
    if (last.firstCell + last.count == cell && last.offset + size * last.count == offset) {
      ++last.count;
      return;
    }
  }
  if (runs.size() == runs.capacity()) watchMemory();
  runs.push_back({cell, offset, 1});
}

std::vector<const WrongCells*> CellComparison::placesIn(BufferId id, size_t shownStep) const {
  std::vector<const WrongCells*> found;
  for (const WrongCells& each : places) {
    if (each.buffer == id && each.firstStep <= shownStep && shownStep <= each.lastStep) found.push_back(&each);
  }
  return found;
}

std::optional<int64_t> CellComparison::wrongCellAt(ByteAddress address, size_t shownStep) const {
  for (const WrongCells* place : placesIn(address.buffer, shownStep)) {
    const auto next = std::ranges::upper_bound(place->runs, address.offset, {}, &WrongRun::offset);
    if (next == place->runs.begin()) continue;
    const WrongRun& run = *std::prev(next);
    if (const int64_t along = (address.offset - run.offset) / type.size(); along < run.count)
      return run.firstCell + along;
  }
  return std::nullopt;
}

std::vector<WrongRun> findWrongCells(CellComparison& comparison, const CellValues& got) {
  const CellValues& expected = comparison.expected;
  const auto numbersInRow = [](const CellValues& values) { return values.columns() * values.type.channels; };
  if (got.numbers() != expected.numbers() ||
      (got.hasStatedRows && expected.hasStatedRows && numbersInRow(got) != numbersInRow(expected))) {
    throw InputError(tr("comparing.other_shape", excerpt(comparison.expectation.buffer), got.shapeText(),
                        sourceText(comparison.expectation), expected.shapeText()));
  }
  comparison.type = got.type;
  comparison.tolerance =
      comparison.expectation.tolerance ? *comparison.expectation.tolerance : usualTolerance(got, expected);

  const NumberReader gotReader(got);
  const NumberReader expectedReader(expected);
  const int64_t cells = got.cells();
  std::vector<WrongRun> runs;
  for (int64_t cell = 0; cell < cells; ++cell) {
    CellState state = CellState::Skipped;
    for (int64_t n = cell * got.type.channels; n < (cell + 1) * got.type.channels; ++n)
      state = std::max(state, stateOfNumber(comparison, gotReader.at(n), expectedReader.at(n)));
    if (state == CellState::Skipped) ++comparison.skipped;
    if (state == CellState::Unwritten) ++comparison.unwritten;
    if (state < CellState::Wrong) continue;
    ++comparison.wrong;
    appendCell(runs, cell, got.offsetOf(cell), got.type.size());
  }
  comparison.compared = cells - comparison.skipped;
  if (comparison.compared == 0) throw InputError(tr("comparing.no_values", sourceText(comparison.expectation)));
  return runs;
}

}  // namespace pitchlab
