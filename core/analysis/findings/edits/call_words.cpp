#include "core/analysis/findings/edits/call_words.hpp"

#include <algorithm>

#include "core/base/encoding.hpp"
#include "core/base/numbers.hpp"
#include "core/language/expression.hpp"
#include "core/language/sizeofs.hpp"

namespace pitchlab {
namespace {

constexpr int kDeepestDefine = 4;

// Whether it can be evaluated once more, or once less.
bool changesNothing(Tokens tokens) {
  for (size_t at = 0; at < tokens.size(); ++at) {
    const bool isCall = isIdentifier(tokens[at]) && at + 1 < tokens.size() && tokens[at + 1] == "(";
    if (isAmong(tokens[at].text, "++ -- = += -=") ||
        (isCall && !isAmong(tokens[at].text, "sizeof size data length get")))
      return false;
  }
  return true;
}

Tokens withoutCasts(Tokens tokens) {
  while (!tokens.empty() && tokens.front() == "(" && endOfBrackets(tokens, 0) < tokens.size() &&
         tokens[closingOf(tokens, 0) - 1] == "*")
    tokens = tokens.subspan(endOfBrackets(tokens, 0));
  return tokens;
}

// The text of the tokens, in brackets unless it can stand before a * as it is.
std::string asProduct(Tokens tokens, const std::string& text) {
  for (size_t at = 0; at < tokens.size(); at = isAmong(tokens[at].text, "( [") ? endOfBrackets(tokens, at) : at + 1) {
    if (tokens[at].kind == TokenKind::Punctuator && !isAmong(tokens[at].text, "( [ . -> :: * /"))
      return "(" + text + ")";
  }
  return text;
}

// "*sizeof(float)" or "/sizeof(float)", if that is all that `now` adds to `old`.
std::string addedSize(const std::string& old, const std::string& now) {
  if (old.empty() || !now.starts_with(asFactor(old))) return {};
  const std::string added = now.substr(asFactor(old).size());
  const std::vector<Sizeof> sizes = sizeofsIn(added);
  const bool isSize = sizes.size() == 1 && added.size() == sizes[0].text.size() + 1;
  return isSize && (added[0] == '*' || added[0] == '/') ? added : "";
}

const Buffer* bufferCalled(const Plan& plan, const std::string& name) {
  const auto found = std::ranges::find(plan.buffers, name, &Buffer::name);
  return found == plan.buffers.end() ? nullptr : &*found;
}

bool isAboutMemory(const Plan& plan, const Parameter& parameter, const std::string& text) {
  const auto isBuffer = [&](std::string_view name) { return bufferCalled(plan, std::string(name)) != nullptr; };
  return parameter.namesMemory() ||
         (parameter.kind == Kind::KernelArgument && std::ranges::any_of(identifiersIn(text), isBuffer));
}

}  // namespace

CallWords::CallWords(const RecordedText& program, size_t at, const CallSite* site) : program_(program), at_(at) {
  if (site == nullptr) return;
  const Step& step = program.scene.steps[site->step];
  for (const Parameter& parameter : step.call->parameters) {
    const std::string& field = step.field(parameter.path);
    const Tokens written = argumentFor(*site, *step.call, parameter);
    const bool isPart = !parameter.parent().empty() && parameter.kind != Kind::KernelArgument;
    if (field.empty() || written.empty()) continue;
    for (const std::string_view name : identifiersIn(field)) {
      const size_t place = indexOf(written, name);
      const bool isMember = place > 0 && place < written.size() && isAmong(written[place - 1].text, ". ->");
      if (place < written.size() && !isMember) sharedNames_.emplace(name);
    }
    if (!isPart) learn(field, written, isAboutMemory(program.plan, parameter, field));
  }
}

CallWords::CallWords(const RecordedText& program, Tokens replaced, const CallSite& site)
    : CallWords(program, program.source.indexOf(replaced.front()), &site) {
  const auto isMissing = [&](const std::string& text) {
    return std::ranges::search(replaced, tokenize(text), {}, &Token::text, &Token::text).empty();
  };
  std::erase_if(numbers_, [&](const auto& entry) { return isMissing(entry.second); });
  std::erase_if(sharedNames_, isMissing);
  pointers_.clear();
}

void CallWords::learn(const std::string& field, Tokens written, bool namesMemory) {
  const std::string text = program_.source.textOf(written);
  if (text.empty() || !changesNothing(written)) return;
  if (namesMemory) pointers_.emplace(field, written);
  // Two numbers may be the same by chance.
  if (!namesMemory && !parseInteger(field)) numbers_.emplace(field, text);
}

bool CallWords::canName(const std::string& variable) const {
  const std::vector<std::string_view> names = identifiersIn(variable);
  return !names.empty() &&
         (sharedNames_.contains(variable) || program_.source.hasOneValue(std::string(names.front()), at_));
}

// In the program's own style.
std::string CallWords::spaced(const std::string& expression) const {
  if (program_.source.text().find(" * ") == std::string::npos) return expression;
  return replaced(expression, {{"*)", "*)"}, {" * ", " * "}, {" / ", " / "}, {"*", " * "}, {"/", " / "}});
}

std::optional<std::string> CallWords::numberOf(const std::string& expression, int depth) const {
  if (const auto known = numbers_.find(expression); known != numbers_.end()) return known->second;
  bool isSure = depth <= kDeepestDefine && expression.find_first_of("{\"") == std::string::npos;
  const std::string text = withIdentifiers(spaced(expression), [&](std::string_view word) {
    std::string name(word);
    // The call's own word comes first. In a function, that is its parameter and not what the caller has passed.
    if (const auto known = numbers_.find(name); known != numbers_.end())
      return known->second.find_first_of(" +-*/") == std::string::npos ? known->second : "(" + known->second + ")";
    if (!isUsableName(name) || canName(name)) return name;
    // A variable that is out of reach is spelled out, unless only its value in this run is known.
    const Define* define = isSure ? program_.scene.findDefine(name) : nullptr;
    const bool hasWords = define != nullptr && !parseInteger(define->expression);
    const auto meaning = hasWords ? numberOf(define->expression, depth + 1) : std::nullopt;
    isSure = isSure && meaning;
    return name == expression ? meaning.value_or("") : "(" + meaning.value_or("") + ")";
  });
  return isSure ? std::optional(text) : std::nullopt;
}

bool CallWords::isConstant(const std::string& name) const {
  const auto declaration = program_.source.declarationOf(name, at_);
  return declaration && hasToken(program_.source.typeOf(*declaration), "const");
}

// The variable that holds a buffer's address. With `needsType`, it must point to the buffer's elements.
std::optional<std::string> CallWords::barePointer(const Parameter& parameter, const std::string& name,
                                                  bool needsType) const {
  const Buffer* buffer = bufferCalled(program_.plan, name);
  const auto declaration = program_.source.declarationOf(name, at_);
  if (buffer == nullptr || !declaration || bufferCalled(program_.plan, name + "_2") != nullptr) return std::nullopt;
  if (buffer->symbol != nullptr) return parameter.kind == Kind::Symbol ? std::optional(name) : std::nullopt;
  const std::vector<Token> type = program_.source.typeOf(*declaration);
  const bool isArray = program_.source.is(*declaration + 1, "[");
  const auto levels = std::ranges::count(type, "*", &Token::text) + (isArray ? 1 : 0);
  const bool isHandle = hasToken(type, "CUdeviceptr") || hasToken(type, "cudaArray_t");
  const bool hasRows = isArray && program_.source.is(endOfBrackets(program_.source.tokens(), *declaration + 1), "[");
  const bool hasType = !hasRows && spelled(type).find(buffer->type.name()) != std::string::npos;
  const bool fits = (levels == 1 || (levels == 0 && isHandle)) && (hasType || !needsType);
  return fits && canName(name) ? std::optional(name) : std::nullopt;
}

std::optional<std::string> CallWords::pointerOf(const Parameter& parameter, const std::string& pointer) const {
  if (pointer == "NULL") return pointer;
  const bool isWritten = parameter.slot.side == Side::Destination;
  if (const auto known = pointers_.find(pointer); known != pointers_.end()) {
    const Tokens written = parameter.kind == Kind::Pointer ? known->second : withoutCasts(known->second);
    const auto isConst = [&](const Token& token) {
      return token == "const" || (token.text == written.front().text && isConstant(token.text));
    };
    if (isWritten && std::ranges::any_of(written, isConst)) return std::nullopt;
    return program_.source.textOf(written);
  }
  const auto parts = catchInputError([&] { return parsePointer(pointer); });
  if (!parts || parts->takesAddress || parts->isSymbolAddress || (isWritten && isConstant(parts->name)))
    return std::nullopt;
  const bool isKernels = parameter.kind == Kind::KernelArgument;
  auto base = barePointer(parameter, parts->name, isKernels || (!parts->offset.empty() && parts->cast.empty()));
  if (!base || parts->offset.empty()) return base;
  const auto offset = numberOf(parts->offset);
  if (!offset || (isKernels && !parts->cast.empty())) return std::nullopt;
  return (parts->cast.empty() ? "" : "(" + parts->cast + "*)") + *base + " " + *offset;
}

std::optional<std::string> CallWords::valueOf(const Parameter& parameter, const std::string& now,
                                              const std::string& old, Tokens written) const {
  const SourceText& source = program_.source;
  if (parameter.kind == Kind::Choice) {
    // A variable may stand for other constants at other times, and the driver's textures have other names for them.
    const bool isConstantName =
        written.empty() || (written.size() == 1 && written.front() == (old.empty() ? parameter.defaultText() : old));
    return isConstantName ? std::optional(now) : std::nullopt;
  }
  if (isAboutMemory(program_.plan, parameter, now)) {
    const Tokens bare = withoutCasts(written);
    const bool dropsAddress = old == "&" + now && bare.size() > 1 && bare.front() == "&";
    if (dropsAddress && !source.textOf(bare).empty()) return source.textOf(bare.subspan(1));
    return pointerOf(parameter, now);
  }
  if (parameter.kind != Kind::Integer && parameter.kind != Kind::KernelArgument) return std::nullopt;
  const std::string size = hasToken(written, "sizeof") && !hasIdentifier(old, "sizeof") ? "" : addedSize(old, now);
  if (!size.empty() && !source.textOf(written).empty())
    return asProduct(written, source.textOf(written)) + spaced(size);
  return changesNothing(written) ? numberOf(now) : std::nullopt;
}

}  // namespace pitchlab
