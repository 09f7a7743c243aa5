#include "app/ui/widgets/code/code_rows.hpp"

#include <algorithm>

#include "core/base/matching.hpp"
#include "core/base/utf8.hpp"

namespace pitchlab {
namespace {

constexpr int kTabColumns = 4;
constexpr int kHangingColumns = 4;

// How much of the text fits between the two columns: up to a space if there is one, and at least one character.
size_t fittingLength(std::string_view text, int column, int columns) {
  const bool isShort =
      std::ssize(text) + (kTabColumns - 1) * std::ranges::count(text.substr(0, 400), '\t') <= columns - column;
  if (isShort) return text.size();
  const int earliestBreak = (column + columns) / 2;
  size_t lastBreak = 0;
  char32_t before = 0;
  for (std::string_view rest = text; !rest.empty();) {
    const size_t at = text.size() - rest.size();
    const char32_t character = takeCharacter(rest);
    if (column >= earliestBreak && mayBreakBetween(before, character)) lastBreak = at;
    column += columnsOf(character, column);
    if (column > columns && at > 0) return lastBreak > 0 ? lastBreak : at;
    before = character;
  }
  return text.size();
}

int hangingColumn(std::string_view line, int columns) {
  int column = 0;
  for (const char blank : line.substr(0, line.find_first_not_of(" \t")))
    column += columnsOf(static_cast<char32_t>(blank), column);
  return std::min(column + kHangingColumns, columns / 2);
}

}  // namespace

int columnsOf(char32_t character, int column) {
  if (character == '\t') return kTabColumns - column % kTabColumns;
  return isWide(character) ? 2 : 1;
}

void CodeRows::layOut(std::string_view text, int columns, const std::map<int, std::string>& notes) {
  rows_.clear();
  size_t start = 0;
  int number = 0;
  for (const std::string_view line : linesIn(text)) {
    size_t done = fittingLength(line, 0, columns);
    rows_.push_back({start, start + done, ++number});
    for (const int column = done < line.size() ? hangingColumn(line, columns) : 0; done < line.size();) {
      const size_t length = fittingLength(line.substr(done), column, columns);
      rows_.push_back({start + done, start + done + length, number, column, false});
      done += length;
    }
    const size_t end = start + line.size();
    start = end + 1;
    const auto note = notes.find(number);
    if (note == notes.end()) continue;
    for (std::string_view rest : linesIn(note->second)) {
      for (; !rest.empty(); rest.remove_prefix(rows_.back().note.size()))
        rows_.push_back({end, end, number, 0, false, std::string(rest.substr(0, fittingLength(rest, 0, columns)))});
    }
  }
}

size_t CodeRows::rowOf(size_t place) const {
  auto row = std::ranges::upper_bound(rows_, place, {}, &Row::start) - 1;
  while (!row->note.empty()) --row;
  return static_cast<size_t>(row - rows_.begin());
}

size_t CodeRows::rowOfLine(int line) const {
  const auto row = static_cast<size_t>(std::ranges::lower_bound(rows_, line, {}, &Row::line) - rows_.begin());
  return std::min(row, rows_.size() - 1);
}

int CodeRows::columnOf(std::string_view text, size_t row, size_t place) const {
  const Row& own = rows_[row];
  int column = own.column;
  for (std::string_view rest = text.substr(own.start, std::clamp(place, own.start, own.end) - own.start);
       !rest.empty();)
    column += columnsOf(takeCharacter(rest), column);
  return column;
}

size_t CodeRows::placeAt(std::string_view text, size_t row, double column) const {
  const Row& own = rows_[row];
  const bool goesOn = own.end < text.size() && text[own.end] != '\n';
  int reached = own.column;
  for (std::string_view rest = text.substr(own.start, own.end - own.start); !rest.empty();) {
    const size_t place = own.end - rest.size();
    const int width = columnsOf(takeCharacter(rest), reached);
    if (column < reached + width / 2.0 || (goesOn && rest.empty())) return place;
    reached += width;
  }
  return own.end;
}

}  // namespace pitchlab
