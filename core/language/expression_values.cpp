// What the operators of an expression give.
#include <algorithm>

#include "core/base/units.hpp"
#include "core/language/expression_tree.hpp"

namespace pitchlab {
namespace {

CNumber unlessSaturated(int64_t value) {
  return value >= kLargest || value <= -kLargest ? CNumber::failing("expression.overflow") : CNumber::of(value);
}

CNumber truthOf(bool holds) { return CNumber::of(holds ? 1 : 0); }

template <class Value>
std::optional<CNumber> comparedBy(ExpressionTree::Operator op, Value a, Value b) {
  using enum ExpressionTree::Operator;
  switch (op) {
    case Less: return truthOf(a < b);
    case LessOrEqual: return truthOf(a <= b);
    case Greater: return truthOf(a > b);
    case GreaterOrEqual: return truthOf(a >= b);
    case Equal: return truthOf(a == b);
    case Unequal: return truthOf(a != b);
    default: return std::nullopt;
  }
}

CNumber ofIntegers(ExpressionTree::Operator op, int64_t a, int64_t b) {
  using enum ExpressionTree::Operator;
  if ((op == Divide || op == Remainder) && b == 0) return CNumber::failing("expression.division_by_zero");
  if ((op == ShiftLeft || op == ShiftRight) && (b < 0 || b > 62)) return CNumber::failing("expression.overflow");
  switch (op) {
    case Negate: return CNumber::of(-a);
    case Complement: return unlessSaturated(~a);
    case Add: return unlessSaturated(saturatingAdd(a, b));
    case Subtract: return unlessSaturated(saturatingAdd(a, -b));
    case Multiply: return unlessSaturated(saturatingMultiply(a, b));
    case Divide: return CNumber::of(a / b);
    case Remainder: return CNumber::of(a % b);
    case ShiftLeft: return unlessSaturated(saturatingMultiply(a, int64_t{1} << b));
    case ShiftRight: return CNumber::of(a >> b);
    case BitAnd: return unlessSaturated(a & b);
    case BitXor: return unlessSaturated(a ^ b);
    case BitOr: return unlessSaturated(a | b);
    default: return comparedBy(op, a, b).value_or(CNumber());
  }
}

CNumber ofReals(ExpressionTree::Operator op, double a, double b, CNumber::Type type) {
  using enum ExpressionTree::Operator;
  switch (op) {
    case Negate: return CNumber::of(-a, type);
    case Add: return CNumber::of(a + b, type);
    case Subtract: return CNumber::of(a - b, type);
    case Multiply: return CNumber::of(a * b, type);
    case Divide: return CNumber::of(a / b, type);
    default: return comparedBy(op, a, b).value_or(CNumber::failing("expression.needs_integers"));
  }
}

CNumber resultOf(const ExpressionTree::Node& node, const std::vector<ExpressionTree::Node>& nodes) {
  using enum ExpressionTree::Operator;
  const CNumber& left = nodes[node.left].value;
  const CNumber& right = nodes[node.right].value;
  const CNumber::Type type = std::max(left.type, right.type);
  if (node.op == Choose) {
    const CNumber& condition = nodes[node.condition].value;
    if (condition.fault != nullptr) return condition;
    const CNumber& chosen = condition.isTrue() ? left : right;
    return chosen.fault != nullptr || chosen.type == type ? chosen : CNumber::of(chosen.asReal(), type);
  }
  if (left.fault != nullptr) return left;
  if ((node.op == And || node.op == Or) && left.isTrue() == (node.op == Or)) return truthOf(left.isTrue());
  if (right.fault != nullptr) return right;
  switch (node.op) {
    case And:
    case Or: return truthOf(right.isTrue());
    case Not: return truthOf(!left.isTrue());
    case Cast: return castTo(node.castType, left);
    case Call: return applied(*node.function, node.text != node.function->name, left, right);
    default: break;
  }
  if (type == CNumber::Type::Integer) return ofIntegers(node.op, left.whole, right.whole);
  return ofReals(node.op, CNumber::of(left.asReal(), type).real, CNumber::of(right.asReal(), type).real, type);
}

}  // namespace

const CNumber& ExpressionTree::evaluate() {
  for (Node& node : nodes) {
    if (node.op != Operator::Number && node.op != Operator::Name) node.value = resultOf(node, nodes);
  }
  return nodes.back().value;
}

}  // namespace pitchlab
