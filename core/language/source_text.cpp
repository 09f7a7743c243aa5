#include "core/language/source_text.hpp"

#include <algorithm>
#include <utility>

namespace pitchlab {
namespace {

constexpr std::string_view kNoTypes = "return else case goto new delete sizeof throw do using namespace typedef";

}  // namespace

SourceText::SourceText(std::string text) : text_(std::move(text)) {
  std::vector<size_t> open;
  size_t branch = 0;
  size_t counted = 0;
  int line = 1;
  for (Lexer lexer(text_, Dialect::Source); !lexer.atEnd();) {
    if (lexer.peek() == "#") {
      readDirective(lexer, branch);
      continue;
    }
    const Lexeme lexeme = lexer.take();
    if (lexeme.kind == TokenKind::Comment || lexeme == "\\\n") continue;
    line +=
        static_cast<int>(std::ranges::count(std::string_view(text_).substr(counted, lexeme.offset - counted), '\n'));
    counted = lexeme.offset;
    if (lexeme.isOneOf(")]}") && !open.empty()) open.pop_back();
    places_.push_back({lexeme.offset, open.empty() ? kNone : open.back(), branch});
    if (lexeme.isOneOf("([{")) open.push_back(tokens_.size());
    words_[std::string(lexeme.text)].push_back(tokens_.size());
    tokens_.push_back({lexeme.kind, std::string(lexeme.text), line});
  }
}

void SourceText::readDirective(Lexer& lexer, size_t& branch) {
  std::vector<Lexeme> words{lexer.take()};
  while (!lexer.atEnd() && text_.find('\n', words.back().end()) >= lexer.peek().offset) words.push_back(lexer.take());
  const std::string_view name = words.size() > 1 ? words[1].text : "";
  if (isAmong(name, "define undef") && words.size() > 2) {
    ++macros_[std::string(words[2].text)];
    macroOffsets_[std::string(words[2].text)] = words[2].offset;
  }
  if (isAmong(name, "else elif endif")) branch = branches_[branch];
  if (isAmong(name, "if ifdef ifndef else elif")) branches_.push_back(std::exchange(branch, branches_.size()));
}

const std::vector<size_t>& SourceText::placesOf(const std::string& word) const {
  static const std::vector<size_t> none;
  const auto found = words_.find(word);
  return found == words_.end() ? none : found->second;
}

std::string SourceText::textOf(Tokens part) const {
  std::string text;
  for (const Token& token : part) {
    const size_t at = indexOf(token);
    const std::string gap = text.empty() ? "" : text_.substr(endOf(at - 1), startOf(at) - endOf(at - 1));
    if (gap.find_first_not_of(" \t\n") != std::string::npos) return {};
    text += (gap.empty() ? "" : " ") + token.text;
  }
  return text;
}

Tokens SourceText::statementAround(size_t at) const {
  // Braces that follow one of these open a block, and any others hold a list of values.
  const auto opensBlock = [&](size_t open) {
    return is(open, "{") && is(open - 1, ") ; { } : else do try const noexcept");
  };
  while (bracketAround(at) != kNone && !opensBlock(bracketAround(at))) at = bracketAround(at);
  const size_t block = bracketAround(at);
  if (block == kNone) return {};
  size_t start = block + 1;
  for (size_t end = start; end < tokens_.size() && bracketAround(end) == block;) {
    const bool isLast = is(end, ";") || opensBlock(end);
    end = is(end, "( [ {") ? endOfBrackets(tokens_, end) : end + 1;
    if (!isLast || is(end, "else catch") || (is(start, "do") && is(end, "while"))) continue;
    if (end > at) return tokens().subspan(start, end - start);
    start = end;
  }
  return {};
}

bool SourceText::isInDeviceCode(size_t at) const {
  for (size_t open = bracketAround(at); open != kNone; open = bracketAround(open)) {
    for (size_t head = open - 1; head != kNone && !is(head, "; { }"); --head) {
      if (is(head, "__global__ __device__")) return true;
    }
  }
  return false;
}

bool SourceText::comesBefore(size_t earlier, size_t later) const {
  size_t block = bracketAround(later);
  while (block != kNone && block != bracketAround(earlier)) block = bracketAround(block);
  size_t branch = places_[later].branch;
  while (branch != 0 && branch != places_[earlier].branch) branch = branches_[branch];
  return earlier < later && block == bracketAround(earlier) && branch == places_[earlier].branch;
}

// Of the statement, or of the parameter, that the token is in.
size_t SourceText::startOfClause(size_t at) const {
  const size_t bracket = bracketAround(at);
  const bool isParameter = is(bracket, "(") && !is(bracket - 1, "for");
  const auto endsOne = [&](size_t before) {
    if (bracketAround(before) != bracket) return before == bracket;
    return is(before, ";") || (is(before, "}") && !is(before + 1, ",")) || (isParameter && is(before, ","));
  };
  while (at > 0 && !endsOne(at - 1)) --at;
  return at;
}

bool SourceText::isTypeFrom(size_t start, size_t end) const {
  if (start == end || !isIdentifier(tokens_[start]) || is(end - 1, "::")) return false;
  int templates = 0;
  for (size_t at = start; at < end; ++at) {
    templates += static_cast<int>(is(at, "<")) - static_cast<int>(is(at, ">"));
    const bool isName = isIdentifier(tokens_[at]) && !is(at, kNoTypes);
    const bool isTemplateArgument = templates > 0 && (is(at, ",") || isNumber(tokens_[at]));
    if (!isName && !is(at, ":: < > * &") && !isTemplateArgument) return false;
  }
  return templates == 0;
}

bool SourceText::isDeclaration(size_t at) const {
  if (!is(at + 1, "= ; , : ( ) [ {")) return false;
  const size_t bracket = bracketAround(at);
  if (is(bracket, "[")) return false;
  if (is(bracket, "(") && !is(bracket - 1, "for")) {
    const bool hasBody =
        is(closingOf(tokens_, bracket) + 1, "{ const noexcept :") && !is(bracket - 1, "if while switch");
    return hasBody && isTypeFrom(startOfClause(at), at);
  }
  const size_t start = startOfClause(at);
  if (isTypeFrom(start, at)) return true;
  // A later name of a list, as in `int w = 4, *p;`.
  size_t before = at - 1;
  while (is(before, "* &")) --before;
  size_t first = start;
  while (first < at && !is(first + 1, "= , ( [ {")) ++first;
  return is(before, ",") && first < at && isTypeFrom(start, first);
}

size_t SourceText::endOfScope(size_t declaration) const {
  const size_t bracket = bracketAround(declaration);
  if (bracket == kNone) return tokens_.size();
  size_t end = closingOf(tokens_, bracket);
  if (!is(bracket, "(")) return end;
  // That of a parameter or a loop's counter reaches over the body.
  while (end < tokens_.size() && !is(end, "{ ;")) ++end;
  return is(end, "{") ? closingOf(tokens_, end) : end;
}

std::optional<size_t> SourceText::declarationOf(const std::string& name, size_t at) const {
  std::optional<size_t> found;
  for (const size_t place : placesOf(name)) {
    if (place < at && isDeclaration(place) && at <= endOfScope(place)) found = place;
  }
  return found;
}

std::vector<Token> SourceText::typeOf(size_t declaration) const {
  size_t own = declaration;
  while (is(own - 1, "* &")) --own;
  size_t end = own;
  const size_t start = startOfClause(declaration);
  if (is(own - 1, ",")) {
    for (end = start; !is(end + 1, "= , ( [ {");) ++end;
    while (is(end - 1, "* &")) --end;
  }
  std::vector<Token> type;
  for (size_t at = start; at < declaration; ++at) {
    if (at < end || at >= own) type.push_back(tokens_[at]);
  }
  return type;
}

std::vector<size_t> SourceText::usesOf(size_t declaration) const {
  std::vector<size_t> uses;
  const size_t end = endOfScope(declaration);
  for (const size_t place : placesOf(tokens_[declaration].text)) {
    if (place > declaration && place < end && !is(place - 1, ". -> ::") && !isDeclaration(place)) uses.push_back(place);
  }
  return uses;
}

bool SourceText::isWrittenAt(size_t use) const {
  const bool isWhole = !is(use + 1, "[ . ->");
  const bool isAssigned = is(use + 1, "= += -= *= /= ++ --") || (is(use + 1, "% | & ^ << >") && is(use + 2, "= >="));
  const bool isRead = is(use - 1, ">") && is(use - 2, ">");
  return isWhole && (isAssigned || isRead || is(use - 1, "& ++ --"));
}

bool SourceText::hasOneValue(const std::string& name, size_t at) const {
  if (const auto macro = macros_.find(name); macro != macros_.end())
    return macro->second == 1 && macroOffsets_.at(name) < startOf(at);
  const auto declaration = declarationOf(name, at);
  const auto isOfHost = [&](size_t place) { return isDeclaration(place) && !isInDeviceCode(place); };
  if (!declaration || std::ranges::count_if(placesOf(name), isOfHost) != 1) return false;
  const bool startsEmpty = is(*declaration + 2, "0 NULL nullptr") && is(*declaration + 3, "; ,");
  const bool isGiven = is(bracketAround(*declaration), "(") || (is(*declaration + 1, "= ( {") && !startsEmpty);
  std::vector<size_t> writes = usesOf(*declaration);
  std::erase_if(writes, [&](size_t use) { return !isWrittenAt(use) || isInDeviceCode(use); });
  return writes.empty() || (!isGiven && writes.size() == 1 && writes[0] < at && !is(writes[0] + 1, "+= -= ++ --"));
}

}  // namespace pitchlab
