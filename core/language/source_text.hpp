#pragma once

#include <map>
#include <optional>

#include "core/language/tokens.hpp"

namespace pitchlab {

// A program's text as tokens that know their place, for code that edits it. It goes by the look of the text alone, and
// expands no macro. Tokens are named by their index.
class SourceText {
 public:
  static constexpr size_t kNone = static_cast<size_t>(-1);

  explicit SourceText(std::string text);
  // Spans of its tokens are handed out.
  SourceText(const SourceText&) = delete;
  SourceText& operator=(const SourceText&) = delete;

  const std::string& text() const { return text_; }
  // Without comments and directives.
  Tokens tokens() const { return tokens_; }
  size_t indexOf(const Token& token) const { return static_cast<size_t>(&token - tokens_.data()); }
  // Whether there is such a token, and it is one of these words, which are parted by spaces.
  bool is(size_t at, std::string_view words) const { return at < tokens_.size() && isAmong(tokens_[at].text, words); }
  const std::vector<size_t>& placesOf(const std::string& word) const;
  bool mentions(const std::string& name) const { return !placesOf(name).empty() || macros_.contains(name); }

  // In bytes of the text.
  size_t startOf(size_t at) const { return places_[at].offset; }
  size_t endOf(size_t at) const { return startOf(at) + tokens_[at].text.size(); }
  // As it is written. Empty if it has a comment or a directive in it.
  std::string textOf(Tokens part) const;

  // The innermost open bracket, or kNone.
  size_t bracketAround(size_t at) const { return places_[at].bracket; }
  // The whole statement that stands directly in a block: for `if (a) b();`, all of that. Empty outside a block.
  Tokens statementAround(size_t at) const;
  bool isInDeviceCode(size_t at) const;
  // Whether the code comes to `earlier` whenever it comes to `later`, as far as blocks and #if tell.
  bool comesBefore(size_t earlier, size_t later) const;

  // Where the variable that this name means at a token is declared.
  std::optional<size_t> declarationOf(const std::string& name, size_t at) const;
  // The words before the name in a declaration, such as `const float *`.
  std::vector<Token> typeOf(size_t declaration) const;
  // Each mention after the declaration, as far as the variable is in scope.
  std::vector<size_t> usesOf(size_t declaration) const;
  // Whether the name has a meaning at the token, and only ever that one value in all host code.
  bool hasOneValue(const std::string& name, size_t at) const;

 private:
  struct Place {
    size_t offset = 0;
    size_t bracket = kNone;
    // Among `branches_`.
    size_t branch = 0;
  };

  void readDirective(Lexer& lexer, size_t& branch);
  size_t startOfClause(size_t at) const;
  bool isTypeFrom(size_t start, size_t end) const;
  bool isDeclaration(size_t at) const;
  size_t endOfScope(size_t declaration) const;
  bool isWrittenAt(size_t use) const;

  std::string text_;
  std::vector<Token> tokens_;
  std::vector<Place> places_;
  std::map<std::string, std::vector<size_t>> words_;
  // The names that #define or #undef has, and how often.
  std::map<std::string, int> macros_;
  std::map<std::string, size_t> macroOffsets_;
  // For each branch of an #if, the branch that it lies in. The first is the text outside them all.
  std::vector<size_t> branches_{0};
};

}  // namespace pitchlab
