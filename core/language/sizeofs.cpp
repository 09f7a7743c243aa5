#include "core/language/sizeofs.hpp"

#include "core/base/text.hpp"
#include "core/language/lexer.hpp"

namespace pitchlab {

std::optional<Sizeof> parseSizeofOperand(std::string_view operand) {
  operand = trimmed(operand);
  const bool isOfPointer = operand.ends_with('*');
  if (isOfPointer) operand = trimmed(operand.substr(0, operand.size() - 1));
  const auto type = parseElementType(isOfPointer && operand == "void" ? "char" : operand);
  if (!type) return std::nullopt;
  return Sizeof{{}, *type, isOfPointer};
}

std::vector<Sizeof> sizeofsIn(std::string_view expression) {
  std::vector<Sizeof> found;
  for (Lexer lexer(expression, Dialect::Field); !lexer.atEnd();) {
    const Lexeme word = lexer.take();
    if (word != "sizeof" || !lexer.skip("(")) continue;
    // A copy reads the operand, which may hold another sizeof.
    Lexer ahead = lexer;
    const auto size = parseSizeofOperand(ahead.takeUntil("()"));
    if (size && ahead.peek() == ")")
      found.push_back(
          {expression.substr(word.offset, ahead.peek().end() - word.offset), size->type, size->isOfPointer});
  }
  return found;
}

std::optional<ElementType> measuredType(std::string_view expression) {
  for (const Sizeof& each : sizeofsIn(expression)) {
    if (!each.isOfPointer) return each.type;
  }
  return std::nullopt;
}

std::string withSizeofs(std::string_view expression, const std::function<std::string(const Sizeof&)>& replace) {
  std::string result;
  size_t done = 0;
  for (const Sizeof& each : sizeofsIn(expression)) {
    const auto at = static_cast<size_t>(each.text.data() - expression.data());
    result.append(expression.substr(done, at - done)).append(replace(each));
    done = at + each.text.size();
  }
  return result.append(expression.substr(done));
}

std::string sizeofText(const ElementType& type) { return "sizeof(" + type.name() + ")"; }

bool isSizeof(std::string_view text, const ElementType& type) {
  const std::vector<Sizeof> found = sizeofsIn(text);
  return found.size() == 1 && found[0].text == trimmed(text) && found[0].type == type && !found[0].isOfPointer;
}

}  // namespace pitchlab
