#include "core/analysis/findings/suspicions.hpp"
#include "core/base/text.hpp"
#include "core/engine/algebra/formula.hpp"

// The findings of a call of cuBLAS. Its sizes count elements, so the suspicions about copies do not apply to it.
namespace pitchlab {
namespace {

// cublasSgemm on doubles takes each half of one for a float.
std::optional<Finding> otherPrecision(const StepContext& context, const Operand& operand) {
  if (!operand.pointer.buffer) return std::nullopt;
  const Buffer& buffer = context.plan().buffers[*operand.pointer.buffer];
  if (!isFloating(buffer.type.scalar) || buffer.type.scalar == operand.scalar) return std::nullopt;
  const std::string message = tr("cublas.other_type", context.call().name, ElementType{operand.scalar}.name(),
                                 excerpt(buffer.name), buffer.type.name());
  return Finding{FindingKind::TypeMismatch, message, operand.argument, {operand.access()}, {}, Severity::Warning};
}

Finding findingOfProblem(const StepContext& context, const Problem& problem, const std::vector<Operand>& operands) {
  Finding finding{problem.kind, problem.message, problem.argument, {}, {}, Severity::Error};
  for (const Operand& operand : operands) {
    if (operand.argument != problem.argument || !operand.pointer.buffer) continue;
    finding.cells = {{operand.pointer.buffer, problem.culprit.isEmpty() ? operand.region : problem.culprit}};
    if (const auto cause = otherPrecision(context, operand))
      finding.message = sentences({problem.message, cause->message});
  }
  return finding;
}

}  // namespace

std::vector<Finding> findingsOfAlgebra(const StepContext& context, const UnwrittenReads& reads) {
  const Formula formula = formulaOf(context.planned().arguments);
  std::vector<Operand> operands = formula.inputs();
  operands.push_back(formula.result);
  if (const auto& problem = context.verdict().problem) return {findingOfProblem(context, *problem, operands)};
  for (const Operand& operand : operands) {
    if (auto finding = otherPrecision(context, operand)) return {std::move(*finding)};
  }
  for (const Operand& operand : operands) {
    if (operand.argument != reads.argument) continue;
    const std::string name = excerpt(context.plan().buffers[operand.pointer.buffer.value_or(0)].name);
    std::string message = tr("cublas.unwritten", name, context.label(operand.argument));
    if (operand.argument.role == Role::Result && context.call().has({Role::Beta}))
      message = sentences({message, tr("cublas.zero_beta")});
    return {{FindingKind::UninitializedRead, message, operand.argument, {operand.access()}}};
  }
  return {};
}

}  // namespace pitchlab
