#include "core/edit/text/code_commands.hpp"

#include <functional>

#include "core/base/matching.hpp"
#include "core/base/text.hpp"
#include "core/base/utf8.hpp"
#include "core/language/lexer.hpp"

namespace pitchlab {
namespace {

std::string blanksBefore(const TextBuffer& buffer, size_t place) {
  const size_t start = buffer.lineStart(place);
  return buffer.text().substr(start, std::min(buffer.codeStart(place), place) - start);
}

// One level, as in the first block that has any.
std::string levelOf(const std::string& text) {
  for (size_t at = text.find("{\n"); at != std::string::npos; at = text.find("{\n", at + 1)) {
    const size_t start = at + 2;
    const size_t spaces = std::min(text.find_first_not_of(' ', start), text.size()) - start;
    if (text[start] == '\t') return "\t";
    if (spaces >= 2 && spaces <= 8) return text.substr(start, spaces);
  }
  return "  ";
}

// The whole lines that the selection touches, without the last line's end.
std::pair<size_t, size_t> selectedLines(const TextBuffer& buffer) {
  return {buffer.lineStart(buffer.from()), buffer.lineEnd(buffer.to() - (buffer.hasSelection() ? 1 : 0))};
}

void changeLines(TextBuffer& buffer, const std::function<std::string(std::string_view)>& change) {
  const auto [start, end] = selectedLines(buffer);
  const std::string_view old = std::string_view(buffer.text()).substr(start, end - start);
  std::vector<std::string> lines;
  for (const std::string_view line : linesIn(old)) lines.push_back(change(line));
  const std::string changed = joined(lines, "\n");
  if (changed == old) return;
  const bool hadSelection = buffer.hasSelection();
  const size_t rest = hadSelection ? 0 : std::min(end - buffer.cursor(), changed.size());
  buffer.replace(start, end, changed);
  const size_t cursor = start + changed.size() - rest;
  buffer.select(hadSelection ? start : cursor, cursor);
}

// The blanks before the line of the { that is still open at that place.
std::optional<std::string> blanksOfOpenBrace(const TextBuffer& buffer, size_t place) {
  std::vector<size_t> open;
  for (Lexer lexer(std::string_view(buffer.text()).substr(0, place), Dialect::Source); !lexer.atEnd();) {
    const Lexeme lexeme = lexer.take();
    if (lexeme == "{") open.push_back(lexeme.offset);
    if (lexeme == "}" && !open.empty()) open.pop_back();
  }
  return open.empty() ? std::nullopt : std::optional(blanksBefore(buffer, open.back()));
}

enum class Letters : uint8_t { Blank, Word, Signs, LineEnd };

Letters lettersAt(const TextBuffer& buffer, size_t place) {
  const char c = buffer.text()[place];
  if (c == '\n' || c == '\0') return Letters::LineEnd;
  if (c == ' ' || c == '\t') return Letters::Blank;
  return isWordCharacter(c) ? Letters::Word : Letters::Signs;
}

size_t startOfRun(const TextBuffer& buffer, size_t place, Letters letters) {
  while (place > 0 && letters != Letters::LineEnd && lettersAt(buffer, place - 1) == letters) --place;
  return place;
}

size_t endOfRun(const TextBuffer& buffer, size_t place, Letters letters) {
  while (letters != Letters::LineEnd && lettersAt(buffer, place) == letters) ++place;
  return place;
}

}  // namespace

void typeText(TextBuffer& buffer, std::string_view text) {
  const bool closesBlock = text == "}" && buffer.from() <= buffer.codeStart(buffer.from());
  if (const auto blanks = closesBlock ? blanksOfOpenBrace(buffer, buffer.from()) : std::nullopt)
    return buffer.replace(buffer.lineStart(buffer.from()), buffer.to(), *blanks + "}");
  buffer.replace(buffer.from(), buffer.to(), text, TextBuffer::Keystroke::Typing);
}

void breakLine(TextBuffer& buffer) {
  const size_t last = startOfRun(buffer, buffer.from(), Letters::Blank);
  const bool opensBlock = last > 0 && buffer.text()[last - 1] == '{';
  const std::string blanks = blanksBefore(buffer, buffer.from());
  buffer.replace(buffer.from(), buffer.to(), "\n" + blanks + (opensBlock ? levelOf(buffer.text()) : ""));
}

void deleteTo(TextBuffer& buffer, size_t place) {
  if (buffer.hasSelection()) return buffer.replace(buffer.from(), buffer.to(), "");
  buffer.replace(std::min(place, buffer.cursor()), std::max(place, buffer.cursor()), "",
                 TextBuffer::Keystroke::Deleting);
}

void indent(TextBuffer& buffer) {
  const std::string level = levelOf(buffer.text());
  if (!buffer.hasSelection()) return typeText(buffer, level);
  changeLines(buffer, [&](std::string_view line) { return line.empty() ? "" : level + std::string(line); });
}

void outdent(TextBuffer& buffer) {
  const size_t level = levelOf(buffer.text()).size();
  changeLines(buffer, [&](std::string_view line) {
    const size_t spaces = std::min({line.find_first_not_of(' '), line.size(), level});
    return std::string(line.substr(line.starts_with('\t') ? 1 : spaces));
  });
}

void toggleComment(TextBuffer& buffer) {
  const auto [start, end] = selectedLines(buffer);
  const bool areAllComments = std::ranges::all_of(
      linesIn(std::string_view(buffer.text()).substr(start, end - start)),
      [](std::string_view line) { return trimmed(line).empty() || trimmed(line).starts_with("//"); });
  changeLines(buffer, [&](std::string_view old) {
    std::string line(old);
    const size_t code = line.find_first_not_of(" \t");
    if (code == std::string::npos) return line;
    return areAllComments ? line.erase(code, old.substr(code).starts_with("// ") ? 3 : 2) : line.insert(code, "// ");
  });
}

size_t wordBefore(const TextBuffer& buffer, size_t place) {
  const size_t end = startOfRun(buffer, place, Letters::Blank);
  const size_t start = end == 0 ? 0 : startOfRun(buffer, end, lettersAt(buffer, end - 1));
  return start < place ? start : buffer.before(place);
}

size_t wordAfter(const TextBuffer& buffer, size_t place) {
  const size_t start = endOfRun(buffer, place, Letters::Blank);
  const size_t end = endOfRun(buffer, start, lettersAt(buffer, start));
  return end > place ? end : buffer.after(place);
}

void selectWordAt(TextBuffer& buffer, size_t place) {
  const bool endsWord = place > 0 && lettersAt(buffer, place - 1) == Letters::Word;
  const Letters letters = endsWord ? Letters::Word : lettersAt(buffer, place);
  buffer.select(startOfRun(buffer, place, letters), endOfRun(buffer, place, letters));
}

std::vector<size_t> occurrencesOf(std::string_view wanted, const std::string& text) {
  if (wanted.empty()) return {};
  const std::string searched = lowerCase(std::string(wanted)) == wanted ? lowerCase(text) : text;
  std::vector<size_t> starts;
  for (size_t at = searched.find(wanted); at != std::string::npos; at = searched.find(wanted, at + wanted.size()))
    starts.push_back(at);
  return starts;
}

void replaceAll(TextBuffer& buffer, std::string_view wanted, std::string_view replacement) {
  std::string text;
  size_t done = 0;
  for (const size_t start : occurrencesOf(wanted, buffer.text())) {
    text.append(buffer.text(), done, start - done).append(replacement);
    done = start + wanted.size();
  }
  buffer.setText(text.append(buffer.text(), done));
}

}  // namespace pitchlab
