#include "core/language/expression.hpp"

#include <algorithm>
#include <charconv>
#include <cmath>
#include <cstdlib>
#include <limits>

#include "core/base/result.hpp"
#include "core/base/text.hpp"
#include "core/language/element_type.hpp"
#include "core/language/expression_tree.hpp"
#include "core/language/lexer.hpp"

namespace pitchlab {
namespace {

using Operator = ExpressionTree::Operator;
using Node = ExpressionTree::Node;

// The tree with a value in each node, and an integer in its root.
ExpressionTree evaluatedTree(std::string_view text, const NameLookup& lookUp) {
  ExpressionTree tree = parseExpression(text);
  for (Node& node : tree.nodes) {
    if (node.op == Operator::Name) node.value = CNumber::of(lookUp(node.text));
  }
  if (!tree.error.empty()) throw InputError(tree.error);
  CNumber value = tree.evaluate();
  if (value.fault == nullptr && !value.isInteger()) {
    // C would cut a fraction off, which is hardly ever meant. And without a call or a cast, 2.0 is a kernel's float.
    const auto converts = [](const Node& node) { return node.op == Operator::Call || node.op == Operator::Cast; };
    if (value.real != std::trunc(value.real) || std::ranges::none_of(tree.nodes, converts))
      throw InputError(tr("expression.bad_number", excerpt(trimmed(text))));
    value = castTo(Scalar::LongLong, value);
  }
  if (value.fault != nullptr) throw InputError(tr(value.fault));
  tree.nodes.back().value = value;
  return tree;
}

// In C an operand may be a 32-bit int, which overflows sooner, or unsigned, which has no negative numbers to divide.
bool isTheSameInC(const Node& node, const ExpressionTree& tree) {
  switch (node.op) {
    case Operator::Number: return node.text.find_first_of("uU") == std::string_view::npos;
    case Operator::Add:
    case Operator::Subtract:
    case Operator::Multiply: return std::abs(node.value.whole) <= std::numeric_limits<int32_t>::max();
    case Operator::Divide:
    case Operator::Remainder: return tree.nodes[node.left].value.whole >= 0 && tree.nodes[node.right].value.whole > 0;
    case Operator::Name:
    case Operator::Negate: return true;
    // The others would need headers, or brackets where the text is used.
    default: return false;
  }
}

// Cuts the text before each lexeme outside brackets for which `isCut(previous, lexeme)` holds. Splitting goes by
// lexemes and not by the tree, since it must also serve pointers, lists and text that is still being typed.
template <class IsCut>
std::vector<std::string> piecesOf(std::string_view text, std::string_view opening, std::string_view closing,
                                  const IsCut& isCut) {
  std::vector<std::string> pieces;
  size_t start = 0;
  int depth = 0;
  Lexeme previous;
  for (Lexer lexer(text, Dialect::Field); !lexer.atEnd(); previous = lexer.take()) {
    const Lexeme& lexeme = lexer.peek();
    if (lexeme.isOneOf(opening)) ++depth;
    if (lexeme.isOneOf(closing)) --depth;
    if (depth != 0 || !isCut(previous, lexeme)) continue;
    pieces.emplace_back(text.substr(start, lexeme.offset - start));
    start = lexeme.offset;
  }
  pieces.emplace_back(text.substr(start));
  return pieces;
}

// The same at a separator, which is dropped along with the blanks around it.
std::vector<std::string> itemsOf(std::string_view text, std::string_view opening, std::string_view closing,
                                 std::string_view separator) {
  std::vector<std::string> items =
      piecesOf(text, opening, closing, [&](const Lexeme& /*previous*/, const Lexeme& at) { return at == separator; });
  for (size_t i = 0; i < items.size(); ++i)
    items[i] = std::string(trimmed(std::string_view(items[i]).substr(i > 0 ? separator.size() : 0)));
  return items;
}

bool endsOperand(const Lexeme& lexeme) { return lexeme.kind != TokenKind::End && !lexeme.isOneOf("+-*/%("); }

// Whether an operator outside brackets binds less tightly than a sum, as in 1 << 20.
bool isLooserThanSum(std::string_view text) {
  constexpr std::string_view kLoose = "<>=&|^?";
  const auto isLoose = [&](const Lexeme& previous, const Lexeme& at) {
    return at.isOneOf(kLoose) && endsOperand(previous);
  };
  return text.find_first_of(kLoose) != std::string_view::npos && piecesOf(text, "(", ")", isLoose).size() > 1;
}

}  // namespace

int64_t evaluateExpression(std::string_view text, const NameLookup& lookUp) {
  // Most fields are one short decimal number, which needs no tree.
  int value = 0;
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), value);
  if (error == std::errc() && end == text.data() + text.size() && value > 0 && text.front() != '0') return value;
  return evaluatedTree(text, lookUp).nodes.back().value.whole;
}

bool meansTheSameInC(std::string_view text, const NameLookup& lookUp) {
  const ExpressionTree tree = evaluatedTree(text, lookUp);
  if (!std::ranges::all_of(tree.nodes, [&](const Node& node) { return isTheSameInC(node, tree); })) return false;
  // C reads two equal signs in a row as one operator.
  return text.find("--") == std::string_view::npos && text.find("++") == std::string_view::npos;
}

bool isUsableName(std::string_view text) {
  const Lexeme first = Lexer(text, Dialect::Field).take();
  return first.kind == TokenKind::Identifier && first == text && text != "NULL" && text != "sizeof" &&
         !isBasicTypeName(text);
}

std::vector<std::string_view> identifiersIn(std::string_view text) {
  std::vector<std::string_view> identifiers;
  for (Lexer lexer(text, Dialect::Field); !lexer.atEnd(); lexer.take()) {
    if (lexer.peek().kind == TokenKind::Identifier) identifiers.push_back(lexer.peek().text);
  }
  return identifiers;
}

bool hasIdentifier(std::string_view text, std::string_view name) {
  return std::ranges::count(identifiersIn(text), name) > 0;
}

std::string withIdentifiers(std::string_view text, const std::function<std::string(std::string_view)>& replace) {
  std::string result;
  size_t done = 0;
  for (const std::string_view identifier : identifiersIn(text)) {
    const auto at = static_cast<size_t>(identifier.data() - text.data());
    result.append(text.substr(done, at - done)).append(replace(identifier));
    done = at + identifier.size();
  }
  return result.append(text.substr(done));
}

std::vector<std::string> termsOf(std::string_view expression) {
  if (isLooserThanSum(expression)) return {"(" + std::string(trimmed(expression)) + ")"};
  return piecesOf(trimmed(expression), "(", ")",
                  [](const Lexeme& previous, const Lexeme& at) { return at.isOneOf("+-") && endsOperand(previous); });
}

std::vector<std::string> factorsOf(std::string_view expression) {
  if (isLooserThanSum(expression)) return termsOf(expression);
  if (termsOf(expression).size() > 1) return {std::string(trimmed(expression))};
  return itemsOf(expression, "(", ")", "*");
}

std::vector<std::string> listedIn(std::string_view text) {
  if (trimmed(text).empty()) return {};
  return itemsOf(text, "([{<", ")]}>", ",");
}

std::string asFactor(const std::string& expression) {
  return isLooserThanSum(expression) || termsOf(expression).size() > 1 ? "(" + expression + ")" : expression;
}

std::string asSecondFactor(const std::string& expression) {
  return expression.find_first_of("+-*/%<>=&|^?") == std::string::npos ? expression : "(" + expression + ")";
}

// The form is [(type*)] [&] name [offset], where cudaGetSymbolAddress(name) may stand for the name.
PointerText parsePointer(std::string_view text) {
  const auto require = [&](bool isWellFormed) {
    if (!isWellFormed) throw InputError(tr("expression.bad_pointer", excerpt(text)));
  };
  Lexer lexer(trimmed(text), Dialect::Field);
  if (lexer.rest() == "NULL" || lexer.rest() == "0") return {};

  PointerText pointer;
  if (lexer.skip("(")) {
    const std::string_view cast = lexer.takeUntil(")");
    require(lexer.skip(")") && cast.ends_with('*'));
    pointer.cast = trimmed(cast.substr(0, cast.size() - 1));
    if (!parseElementType(pointer.cast)) throw InputError(tr("scene.unknown_type", excerpt(pointer.cast)));
  }
  pointer.takesAddress = lexer.skip("&");
  pointer.name = lexer.take().text;
  pointer.isSymbolAddress = pointer.name == "cudaGetSymbolAddress" && !pointer.takesAddress && lexer.skip("(");
  if (pointer.isSymbolAddress) {
    pointer.name = lexer.takeUntil(")");
    require(lexer.skip(")"));
  }
  pointer.offset = lexer.rest();
  require(lexer.atEnd() || (lexer.peek().isOneOf("+-") && !pointer.takesAddress));
  // `(char*)NULL + N` is an address that belongs to no buffer.
  const bool isWild = pointer.name == "NULL" && !pointer.cast.empty() && !pointer.offset.empty();
  require(isUsableName(pointer.name) || isWild || pointer.isSymbolAddress);
  if (isWild) pointer.name.clear();
  return pointer;
}

}  // namespace pitchlab
