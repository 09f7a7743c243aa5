// What cuBLAS checks, as measured with version 13.1 on an H200, and what it leaves to go wrong on the device.
#include <algorithm>

#include "core/base/limits.hpp"
#include "core/base/present.hpp"
#include "core/base/text.hpp"
#include "core/engine/algebra/formula.hpp"
#include "core/engine/rules/memory_use.hpp"
#include "core/engine/rules/rules.hpp"

namespace pitchlab {
namespace {

// About a minute of the model's time, during which it cannot be stopped.
constexpr int64_t kMostProducts = int64_t{1} << 37;

class AlgebraJudge {
 public:
  explicit AlgebraJudge(const RuleContext& context) : arguments_(context.arguments), plan_(context.plan) {}

  Verdict judge() const {
    if (auto problem = checkShapes()) return Verdict::invalidValue(std::move(*problem));
    if (formula_.result.region.isEmpty()) return {};
    std::vector<Operand> operands = formula_.inputs();
    operands.push_back(formula_.result);
    for (const Operand& operand : operands) {
      if (auto verdict = checkMemory(operand)) return *verdict;
    }
    if (auto problem = checkOverlap()) return Verdict::undefined(std::move(*problem));
    const int64_t depth = formula_.first && formula_.second ? formula_.first->columns : 1;
    if (saturatingMultiply(formula_.result.rows * formula_.result.columns, depth) > kMostProducts)
      throw InputError(tr("cublas.too_large", arguments_.call().name, kMostProducts));
    return {};
  }

 private:
  static Slot slotAt(Role role, int index) { return {role, Side::Neither, index}; }
  int64_t numberAt(Role role, int index) const { return arguments_[slotAt(role, index)].number; }
  std::string labelOf(Slot slot) const { return arguments_.call().find(slot)->label(); }
  bool isTransposed(int index) const { return numberAt(Role::Transpose, index) != 0; }

  // `count` is the index of the size that gives the matrix's rows in memory.
  std::optional<Problem> checkLeading(int index, Role matrix, int count) const {
    const int64_t least = std::max<int64_t>(numberAt(Role::Count, count), id_ == CallId::CublasGemv ? 0 : 1);
    const Slot slot = slotAt(Role::Stride, index);
    if (arguments_[slot].number >= least) return std::nullopt;
    return Problem{FindingKind::WrongPitch,
                   tr("cublas.leading", labelOf(slot), arguments_[slot].number, labelOf({matrix}),
                      labelOf(slotAt(Role::Count, count)), least),
                   slot};
  }

  // geam can write its sum over an operand only element for element.
  std::optional<Problem> checkInPlace(int index, Role matrix) const {
    if (arguments_[{matrix}].pointer != arguments_[{Role::Result}].pointer) return std::nullopt;
    if (!isTransposed(index) && numberAt(Role::Stride, index) == numberAt(Role::Stride, 2)) return std::nullopt;
    return Problem{FindingKind::Overlap, tr("cublas.in_place", labelOf({matrix})), {matrix}};
  }

  // The routines of vectors take any size, and do nothing for a negative one.
  std::optional<Problem> checkShapes() const {
    if (!arguments_.call().has({Role::Transpose})) return std::nullopt;
    for (int index = 0; index < 3; ++index) {
      const Slot slot = slotAt(Role::Count, index);
      if (arguments_[slot].number < 0)
        return Problem{FindingKind::BadArgument, tr("cublas.negative", labelOf(slot), arguments_[slot].number), slot};
    }
    if (id_ == CallId::CublasGemv) return checkLeading(0, Role::FirstOperand, 0);

    // The sizes are m, n and k. A product's A is m × k and its B is k × n. A sum's are both m × n.
    const bool isSum = id_ == CallId::CublasGeam;
    const int columnsOfA = isSum ? 1 : 2;
    const int rowsOfB = isSum ? 0 : 2;
    auto problem = checkLeading(0, Role::FirstOperand, isTransposed(0) ? columnsOfA : 0);
    if (!problem) problem = checkLeading(1, Role::SecondOperand, isTransposed(1) ? 1 : rowsOfB);
    if (!problem) problem = checkLeading(2, Role::Result, 0);
    if (!problem && isSum) problem = checkInPlace(0, Role::FirstOperand);
    if (!problem && isSum) problem = checkInPlace(1, Role::SecondOperand);
    return problem;
  }

  // Of a pointer, cuBLAS checks at most that it is not null. Its kernels then use it as any kernel would.
  std::optional<Verdict> checkMemory(const Operand& operand) const {
    const bool isOnHost = operand.argument.role == Role::Result && returnsToHost(arguments_);
    const MemoryUse use{operand.argument, operand.pointer, isOnHost ? Expected::OnHost : Expected::OnDevice,
                        operand.region};
    auto verdict = checkTarget(use, arguments_, plan_);
    if (verdict && isNull(operand.pointer, plan_) && id_ == CallId::CublasGemm) return verdict;
    if (!verdict) verdict = checkBounds(use, plan_);
    if (!verdict && !(operand.pointer.offset % sizeOf(operand.scalar)).isZero() && !isOnHost) {
      const std::string message = tr("cublas.misaligned", labelOf(operand.argument), sizeOf(operand.scalar));
      return Verdict{Status::MisalignedAddress, Problem{FindingKind::MisalignedAccess, message, operand.argument}};
    }
    if (!verdict) return std::nullopt;

    Problem problem = present(verdict->problem);
    const FindingKind kind = problem.kind;
    const bool isNumber = operand.argument.role == Role::Alpha || operand.argument.role == Role::Beta ||
                          (operand.argument.role == Role::Result && arguments_.call().has({Role::PointerMode}));
    if (isNumber && (kind == FindingKind::DeviceReadsHost || kind == FindingKind::HostReadsDevice))
      problem.message = sentences({problem.message, tr("cublas.pointer_mode")});
    if (kind == FindingKind::OutOfBounds && operand.rows > 1 && operand.columns > 1)
      problem.message = sentences({problem.message, tr("cublas.by_columns")});
    // What lies just outside a buffer, or was freed, is as a rule still mapped.
    if (isOnHost || kind == FindingKind::UseAfterFree || (kind == FindingKind::OutOfBounds && operand.pointer.buffer))
      return Verdict::undefined(std::move(problem));
    return Verdict{Status::IllegalAddress, std::move(problem)};
  }

  // An element of the result may come from the element in its own place, and from no other of its own.
  std::optional<Problem> checkOverlap() const {
    const Operand& result = formula_.result;
    for (const Operand& input : formula_.inputs()) {
      const bool isInPlace = !formula_.second && input.region == result.region && input.rowStep == result.rowStep;
      if (input.argument == result.argument || isInPlace || !arguments_.call().has({Role::Stride, Side::Neither, 2}))
        continue;
      if (input.pointer.buffer == result.pointer.buffer && input.region.overlaps(result.region))
        return Problem{FindingKind::Overlap, tr("cublas.overlap", labelOf(result.argument), labelOf(input.argument)),
                       result.argument};
    }
    return std::nullopt;
  }

  const Arguments& arguments_;
  const Plan& plan_;
  CallId id_ = arguments_.call().id;
  Formula formula_ = formulaOf(arguments_);
};

}  // namespace

Ruling ruleOnLinearAlgebra(const RuleContext& context) {
  Verdict verdict = AlgebraJudge(context).judge();
  verdict.isSafeOnGpu = false;
  return {LinearAlgebra{}, std::move(verdict)};
}

}  // namespace pitchlab
