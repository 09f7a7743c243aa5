#include "core/language/tokens.hpp"

#include <algorithm>
#include <utility>

#include "core/base/encoding.hpp"

namespace pitchlab {
namespace {

// Undoes what web pages and Chinese keyboards do to code.
std::string plainCode(std::string_view text) {
  return replaced(withNarrowPunctuation(text), {{"&amp;", "&"},
                                                {"&lt;", "<"},
                                                {"&gt;", ">"},
                                                {"&quot;", "\""},
                                                {"&nbsp;", " "},
                                                {"\u00a0", " "},
                                                {"\u200b", ""},
                                                {"\ufeff", ""},
                                                {"×", "*"},
                                                {"–", "-"},
                                                {"“", "\""},
                                                {"”", "\""},
                                                {"…", "..."},
                                                {"\r\n", "\n"},
                                                {"\r", "\n"},
                                                {"`", " "}});
}

// Comments, line continuations and control characters.
bool isIgnored(const Lexeme& lexeme) {
  return lexeme.kind == TokenKind::Comment || lexeme == "\\\n" || static_cast<unsigned char>(lexeme.text[0]) < ' ';
}

// By how much the token changes the depth of brackets.
int nesting(const Token& token) {
  if (token == "(" || token == "[" || token == "{") return 1;
  return token == ")" || token == "]" || token == "}" ? -1 : 0;
}

// An assignment, or a + or - that is no sign.
bool standsBetweenSpaces(Tokens tokens, size_t at) {
  const bool followsOperand = at > 0 && (isWordCharacter(tokens[at - 1].text.back()) || nesting(tokens[at - 1]) < 0);
  return tokens[at] == "=" || ((tokens[at] == "+" || tokens[at] == "-") && followsOperand);
}

bool followsSpace(Tokens tokens, size_t at) {
  const Token& before = tokens[at - 1];
  const bool partsWords = isWordCharacter(before.text.back()) && isWordCharacter(tokens[at].text[0]);
  return partsWords || before == "," || before == ";" || standsBetweenSpaces(tokens, at) ||
         standsBetweenSpaces(tokens, at - 1);
}

}  // namespace

std::vector<Token> tokenize(std::string_view text) {
  const std::string plain = plainCode(text) + "\n";
  std::vector<Token> tokens;
  Lexer lexer(plain, Dialect::Source);
  int line = 1 + static_cast<int>(std::ranges::count(plain.substr(0, lexer.peek().offset), '\n'));
  bool inDirective = false;
  while (!lexer.atEnd()) {
    const Lexeme lexeme = lexer.take();
    // A macro's body is not read, so its own semicolons and braces must not count.
    if (!isIgnored(lexeme) && !(inDirective && lexeme.isOneOf(";{}")))
      tokens.push_back({lexeme.kind, std::string(lexeme.text), line});
    inDirective = inDirective || lexeme == "#";
    line += static_cast<int>(std::ranges::count(lexeme.text, '\n'));
    for (size_t blank = lexeme.end(); blank < lexer.peek().offset; ++blank) {
      if (plain[blank] != '\n') continue;
      if (std::exchange(inDirective, false)) tokens.push_back(tokenOf(";", line));
      ++line;
    }
  }
  return tokens;
}

Token tokenOf(std::string text, int line) {
  const TokenKind kind = Lexer(text, Dialect::Source).peek().kind;
  return {kind, std::move(text), line};
}

bool isAmong(std::string_view word, std::string_view list) {
  for (size_t start = 0, end = 0; start < list.size(); start = end + 1) {
    end = std::min(list.find(' ', start), list.size());
    if (list.substr(start, end - start) == word) return true;
  }
  return false;
}

std::string spelled(Tokens tokens) {
  std::string text;
  for (size_t i = 0; i < tokens.size(); ++i) {
    if (i > 0 && followsSpace(tokens, i)) text += ' ';
    text += tokens[i].text;
  }
  return text;
}

size_t closingOf(Tokens tokens, size_t open) {
  int depth = 0;
  for (size_t i = open; i < tokens.size(); ++i) {
    depth += nesting(tokens[i]);
    if (depth == 0) return i;
  }
  return tokens.size();
}

size_t endOfBrackets(Tokens tokens, size_t open) { return std::min(closingOf(tokens, open) + 1, tokens.size()); }

std::vector<Tokens> splitTokens(Tokens tokens, std::string_view separator) {
  std::vector<Tokens> pieces;
  size_t start = 0;
  int depth = 0;
  for (size_t i = 0; i < tokens.size(); ++i) {
    depth += nesting(tokens[i]);
    if (depth != 0 || tokens[i] != separator) continue;
    pieces.push_back(tokens.subspan(start, i - start));
    start = i + 1;
  }
  if (start < tokens.size()) pieces.push_back(tokens.subspan(start));
  return pieces;
}

std::vector<Tokens> argumentsAt(Tokens tokens, size_t open) {
  if (open >= tokens.size() || nesting(tokens[open]) <= 0) return {};
  return splitTokens(tokens.subspan(open + 1, closingOf(tokens, open) - open - 1), ",");
}

size_t indexOf(Tokens tokens, std::string_view text) {
  return static_cast<size_t>(std::ranges::find(tokens, text, &Token::text) - tokens.begin());
}

}  // namespace pitchlab
