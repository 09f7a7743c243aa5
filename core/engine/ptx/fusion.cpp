#include "core/engine/ptx/fusion.hpp"

#include <algorithm>

#include "core/base/text.hpp"

namespace pitchlab::ptx {
namespace {

// No PTX has this opcode. Its operands are those of fma, and may be negated.
constexpr std::string_view kFused = "fused ";
// How far behind a product its sum is looked for.
constexpr size_t kFusionReach = 256;

bool namesRegister(const Operand& operand, const Operand& wanted) {
  if (operand.form == Form::Register) return wanted.form == Form::Register && operand.index == wanted.index;
  return std::ranges::any_of(operand.items, [&](const Operand& item) { return namesRegister(item, wanted); });
}

void countMentions(const Operand& operand, std::vector<int>& mentions) {
  if (operand.form == Form::Register) ++mentions[operand.index];
  for (const Operand& item : operand.items) countMentions(item, mentions);
}

// The types whose products are fused, parted by spaces.
using Types = std::string_view;

bool isAmong(std::string_view type, Types types) { return std::ranges::count(splitAt(types, " "), type) > 0; }

bool isProduct(const Statement& statement, Types types) {
  return statement.opcode.starts_with("mul.") && isAmong(std::string_view(statement.opcode).substr(4), types) &&
         !statement.guard && statement.operands.size() == 3 && statement.operands[0].form == Form::Register;
}

// What follows "add." or "sub.", such as "f16x2" or "sat.f16". Empty for any other statement.
std::string_view sumOf(const Statement& statement, Types types) {
  const std::string_view opcode = statement.opcode;
  if ((!opcode.starts_with("add.") && !opcode.starts_with("sub.")) || statement.operands.size() != 3) return {};
  const std::string_view ending = opcode.substr(4);
  return isAmong(ending.starts_with("sat.f16") ? ending.substr(4) : ending, types) ? ending : std::string_view();
}

// The product that gave a sum's operand, unless other code may come in between the two or a factor changes there.
const Statement* productBefore(const std::vector<Statement>& statements, size_t sum, const Operand& operand,
                               const std::vector<bool>& isTarget, Types types) {
  const auto writes = [&](size_t at, const Operand& wanted) {
    return !statements[at].operands.empty() && namesRegister(statements[at].operands.front(), wanted);
  };
  for (size_t at = sum; at > 0 && sum - at < kFusionReach && !isTarget[at]; --at) {
    const Statement& product = statements[at - 1];
    if (!writes(at - 1, operand)) continue;
    if (!isProduct(product, types)) return nullptr;
    for (size_t between = at - 1; between < sum; ++between) {
      if (writes(between, product.operands[1]) || writes(between, product.operands[2])) return nullptr;
    }
    return &product;
  }
  return nullptr;
}

void fuseProducts(Function& function, Types types) {
  std::vector<Statement>& statements = function.statements;
  if (std::ranges::none_of(statements, [&](const Statement& each) { return isProduct(each, types); })) return;
  // By register: how often it is named, other than as what a sum adds.
  std::vector<int> mentions(function.registers.size());
  std::vector<bool> isTarget(statements.size() + 1);
  for (const Statement& statement : statements) {
    const size_t counted = sumOf(statement, types).empty() ? statement.operands.size() : 1;
    for (size_t i = 0; i < counted; ++i) countMentions(statement.operands[i], mentions);
    isTarget[statement.target.value_or(statements.size())] = true;
  }
  for (size_t at = 0; at < statements.size(); ++at) {
    Statement& sum = statements[at];
    // Of two products, the first is fused.
    for (size_t side = 1; side <= 2 && !sumOf(sum, types).empty(); ++side) {
      const Operand& operand = sum.operands[side];
      if (operand.form != Form::Register || mentions[operand.index] != 1) continue;
      const Statement* product = productBefore(statements, at, operand, isTarget, types);
      if (product == nullptr) continue;
      const std::string fused = std::string(kFused).append(sumOf(sum, types));
      sum.operands = {sum.operands[0], product->operands[1], product->operands[2], sum.operands[3 - side]};
      sum.operands[side == 1 ? 3 : 1].isNegated = sum.opcode.starts_with("sub.");
      sum.opcode = fused;
    }
  }
}

}  // namespace

void fuseHalfProducts(Function& function) { fuseProducts(function, "f16 f16x2 bf16 bf16x2"); }
void fuseFloatProducts(Function& function) { fuseProducts(function, "f32 f64 ftz.f32"); }

bool decodeFusedProduct(const Statement& statement, Emitter& emitter) {
  if (!statement.opcode.starts_with(kFused)) return false;
  const std::string name = statement.opcode.substr(kFused.size());
  const Type type = parseType(name.substr(name.find('.') + 1)).value_or(Type());
  std::array<RegisterId, 4> in{};
  for (size_t i = 0; i < 3; ++i) {
    Operand operand = statement.operands[i + 1];
    const bool isNegated = std::exchange(operand.isNegated, false);
    in.at(i) = emitter.read(operand, type);
    if (isNegated) in.at(i) = emitter.compute("neg." + type.name(), {in.at(i)});
  }
  const RegisterId result = emitter.compute("fma.rn." + name, in);
  emitter.routine().instructions.back().addedMarks = kApproximate;
  emitter.assign(statement.operands[0], type, result);
  return true;
}

}  // namespace pitchlab::ptx
