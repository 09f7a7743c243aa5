#include "core/base/text.hpp"

#include <fmt/ranges.h>

#include <algorithm>
#include <functional>
#include <map>
#include <nlohmann/json.hpp>
#include <stdexcept>

#include "core/base/assets.hpp"

namespace pitchlab {
namespace {

using Strings = std::map<std::string, std::string, std::less<>>;

// A language has a file for each topic.
Strings readStrings(Language which) {
  Strings strings;
  for (const std::string_view topic : splitAt(embeddedFile("topics.txt"), ";\n")) {
    const std::string path = fmt::format("assets/strings/{}/{}", codeOf(which), topic);
    strings.merge(nlohmann::json::parse(embeddedFile(path)).get<Strings>());
  }
  return strings;
}

// Each language is read when it is first needed.
template <Language Which>
const Strings& stringsOf() {
  static const Strings strings = readStrings(Which);
  return strings;
}

const std::string& lookUp(std::string_view key) {
  constexpr std::array kTables{stringsOf<Language::English>, stringsOf<Language::SimplifiedChinese>,
                               stringsOf<Language::TraditionalChinese>};
  for (const Language each : {language(), Language::English}) {
    const Strings& strings = kTables.at(static_cast<size_t>(each))();
    if (const auto found = strings.find(key); found != strings.end()) return found->second;
  }
  throw std::logic_error("assets/strings has no text for " + std::string(key));
}

// A text may show code, as in "if (i < n) { … }". So a brace is text, unless it belongs to the placeholder of an
// argument.
std::string substitute(std::string_view pattern, std::initializer_list<std::string> arguments) {
  if (arguments.size() == 0) return std::string(pattern);
  std::string text;
  for (size_t i = 0; i < pattern.size(); ++i) {
    const bool isBraced = pattern[i] == '{' && i + 2 < pattern.size() && pattern[i + 2] == '}';
    const size_t index = isBraced ? static_cast<size_t>(pattern[i + 1] - '0') : arguments.size();
    if (index < arguments.size()) {
      text += std::data(arguments)[index];
      i += 2;
    } else {
      text += pattern[i];
    }
  }
  return text;
}

// `key` is the text that puts two of them together.
std::string joinedBy(std::string_view key, const std::vector<std::string>& texts) {
  std::string all;
  for (const std::string& text : texts) {
    if (!text.empty()) all = all.empty() ? text : tr(key, all, text);
  }
  return all;
}

bool continuesCharacter(char byte) { return (static_cast<unsigned char>(byte) & 0xC0U) == 0x80U; }

}  // namespace

std::string formatText(std::string_view key, std::initializer_list<std::string> arguments) {
  return substitute(lookUp(key), arguments);
}

std::string counted(std::string_view key, int64_t count) {
  std::string_view forms = lookUp(key);
  if (const size_t bar = forms.find('|'); bar != std::string_view::npos) {
    forms = count == 1 ? forms.substr(0, bar) : forms.substr(bar + 1);
  }
  return substitute(forms, {std::to_string(count)});
}

std::string sentences(const std::vector<std::string>& texts) { return joinedBy("text.two_sentences", texts); }

std::string listed(const std::vector<std::string>& items) { return joinedBy("text.two_items", items); }

std::string withoutControlCharacters(std::string_view text) {
  std::string result(text);
  std::ranges::replace_if(result, [](unsigned char c) { return c < ' ' || c == 0x7F; }, ' ');
  return result;
}

std::string excerpt(std::string_view text) {
  size_t end = 60;
  if (text.size() <= end) return withoutControlCharacters(text);
  // The cut must not fall inside a character.
  while (end > 0 && continuesCharacter(text[end])) --end;
  return withoutControlCharacters(text.substr(0, end)) + "…";
}

std::string_view trimmed(std::string_view text) {
  constexpr std::string_view kSpace = " \t\r\n";
  const size_t first = text.find_first_not_of(kSpace);
  if (first == std::string_view::npos) return {};
  return text.substr(first, text.find_last_not_of(kSpace) - first + 1);
}

std::vector<std::string_view> splitAt(std::string_view text, std::string_view separators) {
  std::vector<std::string_view> pieces;
  for (size_t start = 0; start < text.size();) {
    const size_t end = std::min(text.find_first_of(separators, start), text.size());
    if (end > start) pieces.push_back(text.substr(start, end - start));
    start = end + 1;
  }
  return pieces;
}

std::vector<std::string_view> linesOf(const std::vector<std::string>& items) {
  std::vector<std::string_view> lines;
  for (const std::string_view item : items) {
    for (size_t start = 0; start <= item.size(); start += lines.back().size() + 1)
      lines.push_back(item.substr(start, item.find('\n', start) - start));
  }
  return lines;
}

std::string joined(const std::vector<std::string>& items, std::string_view separator) {
  return fmt::to_string(fmt::join(items, separator));
}

}  // namespace pitchlab
