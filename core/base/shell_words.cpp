#include "core/base/shell_words.hpp"

#include <utility>

#include "core/base/result.hpp"
#include "core/base/text.hpp"

namespace pitchlab {

std::vector<std::string> shellWords(std::string_view text) {
  std::vector<std::string> words;
  // Two quotes with nothing between them are a word too.
  bool isInWord = false;
  char quote = 0;
  for (size_t i = 0; i < text.size(); ++i) {
    const char c = text[i];
    const char next = i + 1 < text.size() ? text[i + 1] : '\0';
    if (quote == 0 && c == '\\' && next == '\n') {
      ++i;
      continue;
    }
    if (quote == 0 && (c == ' ' || c == '\t' || c == '\n' || c == '\r')) {
      isInWord = false;
      continue;
    }
    if (!std::exchange(isInWord, true)) words.emplace_back();
    const bool mayEscape =
        quote == 0 || (quote == '"' && std::string_view("\"\\$`").find(next) != std::string_view::npos);
    if (c == '\\' && next != '\0' && mayEscape) {
      words.back() += text[++i];
    } else if (quote == 0 && (c == '"' || c == '\'')) {
      quote = c;
    } else if (quote != 0 && c == quote) {
      quote = 0;
    } else {
      words.back() += c;
    }
  }
  if (quote != 0) throw InputError(tr("nvcc.open_quote", excerpt(text)));
  return words;
}

}  // namespace pitchlab
