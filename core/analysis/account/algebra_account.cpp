#include "core/analysis/account/algebra_account.hpp"

#include "core/base/numbers.hpp"
#include "core/base/text.hpp"
#include "core/engine/algebra/formula.hpp"
#include "core/language/expression.hpp"

namespace pitchlab {
namespace {

std::string bufferNameOf(const Plan& plan, const Operand& operand) {
  return operand.pointer.buffer ? excerpt(plan.buffers[*operand.pointer.buffer].name) : "NULL";
}

// "a[3×5]"
std::string shapedName(const Plan& plan, const Operand& operand) {
  return bufferNameOf(plan, operand) + "[" + std::to_string(operand.rows) + "×" + std::to_string(operand.columns) + "]";
}

// A factor of 1 goes without saying.
std::string termText(const Plan& plan, const Factor& factor, const std::string& matrices) {
  if (factor.onDevice) return bufferNameOf(plan, *factor.onDevice) + " · " + matrices;
  return factor.value == 1 ? matrices : roundedText(factor.value, 6) + " · " + matrices;
}

}  // namespace

std::vector<Remark> summaryOfAlgebra(const Plan& plan, size_t step) {
  const PlannedStep& planned = plan.steps[step];
  const Formula formula = formulaOf(planned.arguments);
  if (formula.result.region.isEmpty()) return {{Tone::Plain, tr("account.nothing")}};
  std::vector<std::string> terms;
  if (formula.first) {
    const std::string second = formula.second ? " · " + shapedName(plan, *formula.second) : "";
    terms.push_back(termText(plan, formula.alpha, shapedName(plan, *formula.first) + second));
  }
  if (formula.addend) terms.push_back(termText(plan, formula.beta, shapedName(plan, *formula.addend)));
  std::string sum = terms.empty() ? "0" : joined(terms, " + ");
  if (formula.takesRoot) sum = "sqrt(" + sum + ")";

  std::vector<Remark> remarks{{Tone::Plain, tr("cublas.computed", shapedName(plan, formula.result), sum)}};
  if (planned.call().has({Role::Transpose})) remarks.push_back({Tone::Aside, tr("cublas.drawn_by_columns")});
  return remarks;
}

std::string operandNames(const Step& step) {
  const auto nameAs = [&](Role role) {
    // The text may be one that does not parse.
    const auto pointer = catchInputError([&] { return parsePointer(step.field(Slot{role})); });
    return pointer && !pointer->name.empty() ? excerpt(pointer->name) : "NULL";
  };
  std::vector<std::string> inputs;
  for (const Role role : {Role::FirstOperand, Role::SecondOperand}) {
    if (step.call->has({role})) inputs.push_back(nameAs(role));
  }
  return (inputs.empty() ? "" : joined(inputs, ", ") + " → ") + nameAs(Role::Result);
}

}  // namespace pitchlab
