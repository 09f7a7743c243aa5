// Works out a formula on the model. Sums are kept as doubles and rounded once. A GPU adds in an order of its own, so
// the results are marked approximate.
#include <algorithm>
#include <cmath>

#include "core/base/present.hpp"
#include "core/base/turns.hpp"
#include "core/engine/algebra/formula.hpp"
#include "core/engine/memory/region_runs.hpp"

namespace pitchlab {
namespace {

// A product goes tile by tile, so that its three parts stay in the cache.
constexpr int64_t kTile = 128;

// Some rows or columns of an operand.
struct IndexRange {
  int64_t first = 0;
  int64_t count = 0;
};

IndexRange tileAt(int64_t first, int64_t total) { return {first, std::min(kTile, total - first)}; }

// Reads an operand's elements. Nearly always all are written, which spares asking about each.
class OperandReader {
 public:
  OperandReader(const Operand& operand, const std::vector<Contents>& memory)
      : operand_(operand), contents_(memory[operand.pointer.buffer.value_or(0)]) {
    forEachRunInside(operand.region, Bytes(kLargest), contents_.size(), [&](const RegionPlace&, Bytes at, Bytes count) {
      isWhole_ = isWhole_ && contents_.isWritten(at, count);
      isVarying_ = isVarying_ || contents_.uncertaintyIn(at, count).isVarying;
    });
  }

  bool isVarying() const { return isVarying_; }
  double value(int64_t row, int64_t column) const {
    return loadScalar(operand_.scalar, contents_.at(operand_.at(row, column)));
  }
  bool isWritten(int64_t row, int64_t column) const {
    return isWhole_ || contents_.isWritten(operand_.at(row, column), sizeOf(operand_.scalar));
  }

 private:
  const Operand& operand_;
  const Contents& contents_;
  bool isWhole_ = true;
  bool isVarying_ = false;
};

// Each of these holds a tile column by column.
using TileValues = std::vector<double>;

// The innermost loop runs down a column and takes four products at a time, which the compiler turns into vectors.
void addProduct(const TileValues& left, const TileValues& right, size_t rows, size_t depth, TileValues& sums) {
  for (size_t column = 0; column < sums.size() / rows; ++column) {
    double* sum = &sums[column * rows];
    const double* factors = &right[column * depth];
    size_t p = 0;
    for (; p + 4 <= depth; p += 4) {
      const double* a = &left[p * rows];
      const std::array b{factors[p], factors[p + 1], factors[p + 2], factors[p + 3]};
      for (size_t i = 0; i < rows; ++i)
        sum[i] += a[i] * b[0] + a[rows + i] * b[1] + a[2 * rows + i] * b[2] + a[3 * rows + i] * b[3];
    }
    for (; p < depth; ++p) {
      for (size_t i = 0; i < rows; ++i) sum[i] += left[p * rows + i] * factors[p];
    }
  }
}

class FormulaRun {
 public:
  FormulaRun(const Formula& formula, CallId routine, std::vector<Contents>& memory)
      : formula_(formula), memory_(memory), results_(memory[formula.result.pointer.buffer.value_or(0)]) {
    isCopy_ = routine == CallId::CublasCopy;
    alpha_ = valueOf(formula.alpha);
    beta_ = valueOf(formula.beta);
    // A factor on the device may turn out to be zero too.
    if (alpha_ != 0 || routine == CallId::CublasScal) {
      open(first_, formula.first);
      open(second_, formula.second);
    }
    if (beta_ != 0) open(addend_, formula.addend);
  }

  void run() {
    const Operand& result = formula_.result;
    for (int64_t column = 0; column < result.columns; column += kTile) {
      for (int64_t row = 0; row < result.rows; row += kTile) {
        const IndexRange rows = tileAt(row, result.rows);
        const IndexRange columns = tileAt(column, result.columns);
        letWindowDraw();
        if (second_) multiply(rows, columns);
        for (int64_t j = 0; j < columns.count; ++j) {
          for (int64_t i = 0; i < rows.count; ++i) finish(rows, columns, i, j);
        }
      }
    }
  }

 private:
  void open(std::optional<OperandReader>& reader, const std::optional<Operand>& operand) {
    if (!operand || operand->region.isEmpty()) return;
    isVarying_ = reader.emplace(*operand, memory_).isVarying() || isVarying_;
  }

  double valueOf(const Factor& factor) {
    std::optional<OperandReader> reader;
    open(reader, factor.onDevice);
    if (!reader) return factor.value;
    hasFactors_ = hasFactors_ && reader->isWritten(0, 0);
    return reader->value(0, 0);
  }

  // Leaves that tile of first * second in sums_, and notes its rows and columns that an unwritten element has spoilt.
  void multiply(IndexRange rows, IndexRange columns) {
    sums_.assign(static_cast<size_t>(rows.count * columns.count), 0);
    spoiltRows_.fill(false);
    spoiltColumns_.fill(false);
    const int64_t total = present(formula_.second).rows;
    for (int64_t start = 0; start < total; start += kTile) {
      letWindowDraw();
      const IndexRange depth = tileAt(start, total);
      load(present(first_), rows, depth, left_, [&](size_t i, size_t /*p*/) { spoiltRows_.at(i) = true; });
      load(present(second_), depth, columns, right_, [&](size_t /*p*/, size_t j) { spoiltColumns_.at(j) = true; });
      addProduct(left_, right_, static_cast<size_t>(rows.count), static_cast<size_t>(depth.count), sums_);
    }
  }

  static void load(const OperandReader& reader, IndexRange rows, IndexRange columns, TileValues& tile,
                   const auto& noteUnwritten) {
    tile.clear();
    for (int64_t j = 0; j < columns.count; ++j) {
      for (int64_t i = 0; i < rows.count; ++i) {
        tile.push_back(reader.value(rows.first + i, columns.first + j));
        if (!reader.isWritten(rows.first + i, columns.first + j))
          noteUnwritten(static_cast<size_t>(i), static_cast<size_t>(j));
      }
    }
  }

  // Stores one element of the tile.
  void finish(IndexRange rows, IndexRange columns, int64_t i, int64_t j) {
    const int64_t row = rows.first + i;
    const int64_t column = columns.first + j;
    double value = 0;
    bool isKnown = hasFactors_;
    if (second_) {
      value = alpha_ * sums_[static_cast<size_t>(j * rows.count + i)];
      isKnown = isKnown && !spoiltRows_.at(static_cast<size_t>(i)) && !spoiltColumns_.at(static_cast<size_t>(j));
    } else if (first_) {
      value = alpha_ * first_->value(row, column);
      isKnown = isKnown && first_->isWritten(row, column);
    }
    if (addend_) {
      value += beta_ * addend_->value(row, column);
      isKnown = isKnown && addend_->isWritten(row, column);
    }

    const Operand& result = formula_.result;
    const Bytes at = result.at(row, column);
    const Bytes size = sizeOf(result.scalar);
    // A copy moves bytes, with all that is known of them.
    if (isCopy_) {
      const Operand& from = present(formula_.first);
      const Contents& source = memory_[from.pointer.buffer.value_or(0)];
      if (&source != &results_ || from.at(row, column) != at) results_.copyFrom(source, from.at(row, column), at, size);
      return;
    }
    storeScalar(result.scalar, formula_.takesRoot ? std::sqrt(value) : value, results_.at(at));
    results_.setWritten(at, size, isKnown);
    if (isKnown) results_.addUncertainty(at, size, {.isApproximate = true, .isVarying = isVarying_});
  }

  const Formula& formula_;
  const std::vector<Contents>& memory_;
  Contents& results_;
  bool isCopy_ = false;
  double alpha_ = 0;
  double beta_ = 0;
  bool hasFactors_ = true;
  bool isVarying_ = false;
  std::optional<OperandReader> first_;
  std::optional<OperandReader> second_;
  std::optional<OperandReader> addend_;
  TileValues left_;
  TileValues right_;
  TileValues sums_;
  std::array<bool, kTile> spoiltRows_{};
  std::array<bool, kTile> spoiltColumns_{};
};

}  // namespace

Effects LinearAlgebra::effects(const PlacedStep& step) const {
  const Formula formula = formulaOf(step.planned.arguments);
  Effects effects{.writes = {formula.result.access()}};
  for (const Operand& input : formula.inputs()) effects.reads.push_back(input.access());
  return effects;
}

void LinearAlgebra::run(ModelStep& step) const {
  const Formula formula = formulaOf(step.planned.arguments);
  const std::optional<BufferId> id = formula.result.pointer.buffer;
  if (!id || formula.result.region.isEmpty()) return;
  if (!step.planned.verdict.problem) return FormulaRun(formula, step.planned.call().id, step.memory).run();
  Contents& results = step.memory[*id];
  forEachRunInside(formula.result.region, Bytes(kLargest), results.size(),
                   [&](const RegionPlace&, Bytes at, Bytes count) { results.setWritten(at, count, false); });
}

}  // namespace pitchlab
