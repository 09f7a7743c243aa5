#include "core/engine/algebra/formula.hpp"

#include <algorithm>

namespace pitchlab {
namespace {

// By the index that their strides, transpositions and types have.
constexpr std::array kOperandRoles{Role::FirstOperand, Role::SecondOperand, Role::Result};

class FormulaReader {
 public:
  explicit FormulaReader(const Arguments& arguments) : arguments_(arguments) {}

  Formula read() const {
    switch (arguments_.call().id) {
      case CallId::CublasGemm: return updating(matrix(2, m_, n_), matrix(0, m_, k_), matrix(1, k_, n_));
      case CallId::CublasGemv: return matrixByVector();
      case CallId::CublasGeam:
        return {matrix(2, m_, n_), factor(Role::Alpha), matrix(0, m_, n_), {}, factor(Role::Beta), matrix(1, m_, n_)};
      case CallId::CublasAxpy: return {column(2, n_), factor(Role::Alpha), column(0, n_), {}, {1}, column(2, n_)};
      case CallId::CublasScal: return {column(2, forwardCount(2)), factor(Role::Alpha), column(2, forwardCount(2))};
      case CallId::CublasCopy: return {column(2, n_), {1}, column(0, n_)};
      case CallId::CublasDot: return {column(2, 1), {1}, row(0, n_), column(1, n_)};
      default: return {column(2, 1), {1}, row(0, forwardCount(0)), column(0, forwardCount(0)), {}, {}, true};
    }
  }

 private:
  int64_t numberAt(Role role, int index) const { return arguments_[{role, Side::Neither, index}].number; }
  int64_t count(int index) const { return std::max<int64_t>(numberAt(Role::Count, index), 0); }
  // The routines of one vector do nothing unless they step forwards.
  int64_t forwardCount(int index) const { return numberAt(Role::Stride, index) > 0 ? n_ : 0; }

  // The letter after "cublas" gives the type, unless the call has types among its arguments.
  Scalar scalarAt(int index) const {
    if (const int64_t type = numberAt(Role::ChannelFormat, index); type > 0)
      return knownElementTypes()[static_cast<size_t>(type) - 1].scalar;
    return arguments_.call().name.starts_with("cublasD") ? Scalar::Double : Scalar::Float;
  }

  Operand single(Role role, Scalar scalar) const {
    const Pointer& pointer = arguments_[{role}].pointer;
    return {.argument = {role}, .pointer = pointer, .scalar = scalar, .region = {pointer.offset, sizeOf(scalar)}};
  }

  // Memory holds it column by column, or row by row if it is to be transposed.
  Operand matrix(int index, int64_t rows, int64_t columns) const {
    Operand operand = single(kOperandRoles.at(static_cast<size_t>(index)), scalarAt(index));
    const bool isTransposed = numberAt(Role::Transpose, index) != 0;
    const int64_t leading = numberAt(Role::Stride, index);
    operand.rows = rows;
    operand.columns = columns;
    operand.rowStep = isTransposed ? leading : 1;
    operand.columnStep = isTransposed ? 1 : leading;
    const Bytes size = sizeOf(operand.scalar);
    operand.region = {operand.pointer.offset, size * (isTransposed ? columns : rows), isTransposed ? rows : columns,
                      size * std::max<int64_t>(leading, 0)};
    return operand;
  }

  // With a negative increment, the pointer is to its last element.
  Operand column(int index, int64_t length) const {
    Operand operand = single(kOperandRoles.at(static_cast<size_t>(index)), scalarAt(index));
    const int64_t step = numberAt(Role::Stride, index);
    operand.rows = length;
    operand.rowStep = step;
    operand.first = step < 0 && length > 0 ? (1 - length) * step : 0;
    const Bytes size = sizeOf(operand.scalar);
    if (std::abs(step) > 1) {
      operand.region = {operand.pointer.offset, size, length, size * std::abs(step)};
    } else {
      operand.region.width = size * (step == 0 ? std::min<int64_t>(length, 1) : length);
    }
    return operand;
  }

  Operand row(int index, int64_t length) const {
    Operand operand = column(index, length);
    std::swap(operand.rows, operand.columns);
    std::swap(operand.rowStep, operand.columnStep);
    return operand;
  }

  Factor factor(Role role) const {
    const Argument& argument = arguments_[{role}];
    if (argument.kind == Kind::Pointer) return {0, single(role, scalarAt(3))};
    return {argument.kind == Kind::Real ? argument.real : static_cast<double>(argument.number)};
  }

  Formula updating(const Operand& result, const Operand& first, const Operand& second) const {
    return {result, factor(Role::Alpha), first, second, factor(Role::Beta), result};
  }

  // Here m and n are those of the matrix in memory. If it is empty, y is not even scaled.
  Formula matrixByVector() const {
    const bool isTransposed = numberAt(Role::Transpose, 0) != 0;
    const int64_t rows = isTransposed ? n_ : m_;
    const int64_t columns = isTransposed ? m_ : n_;
    return updating(column(2, columns > 0 ? rows : 0), matrix(0, rows, columns), column(1, columns));
  }

  const Arguments& arguments_;
  int64_t m_ = count(0);
  int64_t n_ = count(1);
  int64_t k_ = count(2);
};

bool hasUnwrittenBytes(const Operand& operand, const std::vector<Contents>& memory) {
  const Region& region = operand.region;
  for (int64_t row = 0; operand.pointer.buffer && !region.isEmpty() && row < region.height; ++row) {
    if (!memory[*operand.pointer.buffer].isWritten(region.at({Bytes(0), row}), region.width)) return true;
  }
  return false;
}

}  // namespace

std::vector<Operand> Formula::inputs() const {
  std::vector<Operand> all;
  for (const auto& operand : {first, second, addend, alpha.onDevice, beta.onDevice}) {
    if (operand && !operand->region.isEmpty()) all.push_back(*operand);
  }
  return all;
}

Formula formulaOf(const Arguments& arguments) {
  Formula formula = FormulaReader(arguments).read();
  if (formula.result.region.isEmpty()) return {formula.result};
  // Scaling is a plain product, so a NaN stays one even if alpha is zero.
  if (formula.alpha.isZero() && arguments.call().id != CallId::CublasScal)
    formula.first = formula.second = std::nullopt;
  if (formula.beta.isZero()) formula.addend.reset();
  return formula;
}

bool returnsToHost(const Arguments& arguments) {
  return arguments.call().has({Role::PointerMode}) && arguments.number(Role::PointerMode) == 0;
}

std::optional<Operand> unwrittenInputOf(const Formula& formula, const std::vector<Contents>& memory) {
  if (!hasUnwrittenBytes(formula.result, memory)) return std::nullopt;
  // What the result held before is gone, so it is blamed only if no other input can be.
  for (const Operand& input : formula.inputs()) {
    if (input.argument != formula.result.argument && hasUnwrittenBytes(input, memory)) return input;
  }
  return formula.result;
}

}  // namespace pitchlab
