#include "core/language/expression_tree.hpp"

#include <algorithm>
#include <array>
#include <ranges>

#include "core/base/limits.hpp"
#include "core/base/numbers.hpp"
#include "core/base/result.hpp"
#include "core/base/text.hpp"
#include "core/language/lexer.hpp"
#include "core/language/sizeofs.hpp"

namespace pitchlab {
namespace {

using Operator = ExpressionTree::Operator;
using Node = ExpressionTree::Node;

// Decimal, octal or hexadecimal, with any suffix of u and l.
int64_t literalValue(std::string_view word) {
  std::string_view digits = word.substr(0, word.find_last_not_of("uUlL") + 1);
  int base = digits.starts_with('0') ? 8 : 10;
  if (digits.starts_with("0x") || digits.starts_with("0X")) {
    base = 16;
    digits.remove_prefix(2);
  }
  if (const auto value = parseInteger(digits, base)) return *value;
  if (base == 10 && digits.find_first_not_of("0123456789") == std::string_view::npos)
    throw InputError(tr("expression.overflow"));
  throw InputError(tr("expression.bad_number", excerpt(word)));
}

CNumber numberOf(std::string_view word) {
  const bool isHex = word.starts_with("0x") || word.starts_with("0X");
  if (isHex || word.find_first_of(".eE") == std::string_view::npos) {
    const int64_t value = literalValue(word);
    if (value == kLargest) throw InputError(tr("expression.overflow"));
    return CNumber::of(value);
  }
  const bool isFloat = word.ends_with('f') || word.ends_with('F');
  const auto value = parseReal(word.substr(0, word.size() - (isFloat ? 1 : 0)));
  if (!value) throw InputError(tr("expression.bad_number", excerpt(word)));
  return CNumber::of(*value, isFloat ? CNumber::Type::Float : CNumber::Type::Double);
}

// A scene may have a define called `half`, and (half) is then no cast.
std::optional<Scalar> castNamed(std::string_view name) {
  if (name == "half") return std::nullopt;
  auto type = parseElementType(name);
  if (!type && name.ends_with("_t")) type = parseCommonTypedef(name);
  return type && !type->isVector ? std::optional(type->scalar) : std::nullopt;
}

struct Infix {
  std::string_view text;
  Operator op;
  // A higher one binds tighter.
  int level;
};

// Each comes before those that it begins with.
constexpr auto kInfixes = std::to_array<Infix>({{"*", Operator::Multiply, 10},
                                                {"+", Operator::Add, 9},
                                                {"-", Operator::Subtract, 9},
                                                {"/", Operator::Divide, 10},
                                                {"%", Operator::Remainder, 10},
                                                {"<<", Operator::ShiftLeft, 8},
                                                {">>", Operator::ShiftRight, 8},
                                                {"<=", Operator::LessOrEqual, 7},
                                                {">=", Operator::GreaterOrEqual, 7},
                                                {"<", Operator::Less, 7},
                                                {">", Operator::Greater, 7},
                                                {"==", Operator::Equal, 6},
                                                {"!=", Operator::Unequal, 6},
                                                {"&&", Operator::And, 2},
                                                {"||", Operator::Or, 1},
                                                {"&", Operator::BitAnd, 5},
                                                {"^", Operator::BitXor, 4},
                                                {"|", Operator::BitOr, 3}});

// Recursive descent. Each method gives the index of the node that it added. Only brackets and ?: recurse without a
// bound of their own, and their depth is limited.
struct Parser {
  Lexer lexer;
  std::vector<Node>& nodes;
  int depth = -1;

  void whole() {
    choice();
    if (!lexer.atEnd()) refuseRest();
  }

  [[noreturn]] void refuseRest() const {
    throw InputError(lexer.atEnd() ? tr("expression.incomplete") : tr("expression.unexpected", excerpt(lexer.rest())));
  }

  size_t add(const Node& node) {
    nodes.push_back(node);
    return nodes.size() - 1;
  }

  size_t choice() {
    if (++depth > limits::kNesting) throw InputError(tr("limit.nesting"));
    size_t result = infixes(1);
    if (lexer.skip("?")) {
      const size_t ifTrue = choice();
      if (!lexer.skip(":")) refuseRest();
      result = add({Operator::Choose, ifTrue, choice(), result});
    }
    --depth;
    return result;
  }

  size_t infixes(int lowestLevel) {
    size_t left = prefixed();
    while (!lexer.atEnd()) {
      const auto next =
          std::ranges::find_if(kInfixes, [&](const Infix& each) { return lexer.rest().starts_with(each.text); });
      if (next == kInfixes.end() || next->level < lowestLevel) break;
      lexer.moveTo(lexer.peek().offset + next->text.size());
      left = add({next->op, left, infixes(next->level + 1)});
    }
    return left;
  }

  // Takes the type's name between these brackets, if that is what follows.
  std::optional<Scalar> takeType(std::string_view opening, std::string_view closing) {
    Lexer ahead = lexer;
    if (!ahead.skip(opening)) return std::nullopt;
    std::string name;
    while (ahead.peek().kind == TokenKind::Identifier)
      name += (name.empty() ? "" : " ") + std::string(ahead.take().text);
    const auto type = ahead.skip(closing) ? castNamed(name) : std::nullopt;
    if (type) lexer = ahead;
    return type;
  }

  size_t prefixed() {
    std::vector<Node> prefixes;
    while (true) {
      if (lexer.skip("-")) {
        const bool cancels = !prefixes.empty() && prefixes.back().op == Operator::Negate;
        prefixes.resize(cancels ? prefixes.size() - 1 : prefixes.size() + 1, {Operator::Negate});
      } else if (lexer.peek().isOneOf("!~")) {
        prefixes.push_back({lexer.take() == "!" ? Operator::Not : Operator::Complement});
      } else if (const auto type = takeType("(", ")")) {
        prefixes.push_back({.op = Operator::Cast, .castType = *type});
      } else if (!lexer.skip("+")) {
        break;
      }
    }
    size_t result = operand();
    for (Node& prefix : std::views::reverse(prefixes)) {
      prefix.left = prefix.right = result;
      result = add(prefix);
    }
    return result;
  }

  size_t operand() {
    if (lexer.skip("(")) return closed(choice());
    if (lexer.skip("sizeof")) return add({.value = CNumber::of(typeSize())});
    if (lexer.rest().starts_with("std::")) lexer.moveTo(lexer.peek().end() + 2);
    if (lexer.peek().kind == TokenKind::Identifier) return named(lexer.take().text);
    if (lexer.peek().kind != TokenKind::Number) refuseRest();
    const std::string_view word = lexer.take().text;
    return add({.value = numberOf(word), .text = word});
  }

  // A name, a call, float(x) or static_cast<float>(x).
  size_t named(std::string_view name) {
    Node node{.op = Operator::Name, .text = name};
    std::optional<Scalar> type = name == "static_cast" ? takeType("<", ">") : std::nullopt;
    if (lexer.peek() != "(") return add(node);
    if (!type) type = castNamed(name);
    node.function = functionOfC(name);
    if (!type && node.function == nullptr) return add(node);

    lexer.take();
    node.op = type ? Operator::Cast : Operator::Call;
    node.castType = type.value_or(Scalar::Int);
    node.left = node.right = choice();
    if (!type && node.function->arguments == 2) {
      if (!lexer.skip(",")) throw InputError(tr("expression.two_arguments", name));
      node.right = choice();
    }
    return closed(add(node));
  }

  size_t closed(size_t inside) {
    if (!lexer.skip(")")) throw InputError(tr("expression.unclosed"));
    return inside;
  }

  int64_t typeSize() {
    if (!lexer.skip("(")) throw InputError(tr("expression.sizeof_form"));
    const std::string_view type = lexer.takeUntil(")");
    if (!lexer.skip(")")) throw InputError(tr("expression.unclosed"));
    const auto size = parseSizeofOperand(type);
    if (!size) throw InputError(tr("scene.unknown_type", excerpt(type)));
    return size->isOfPointer ? int64_t{sizeof(void*)} : size->type.size().count;
  }
};

}  // namespace

ExpressionTree parseExpression(std::string_view text) {
  // Planning parses every field of every step, and nearly all of them fit this first allocation.
  constexpr size_t kUsualNodes = 16;
  ExpressionTree tree;
  tree.nodes.reserve(std::min(text.size(), kUsualNodes));
  try {
    Parser{Lexer(trimmed(text), Dialect::Field), tree.nodes}.whole();
  } catch (const InputError& error) {
    tree.error = error.what();
  }
  return tree;
}

}  // namespace pitchlab
