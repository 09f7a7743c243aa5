#include <algorithm>

#include "core/base/free_memory.hpp"
#include "core/base/limits.hpp"
#include "core/base/text.hpp"
#include "core/base/turns.hpp"
#include "core/formats/table/text_table.hpp"

namespace pitchlab {
namespace {

// Enough to tell the separator by.
constexpr size_t kSampledRows = 200;
constexpr size_t kSampledBytes = size_t{1} << 20;

constexpr std::string_view kEmptyQuotes = "\"\"";

bool isSeparator(char c, char separator) { return c == separator || (separator == ' ' && c == '\t'); }

// Takes the first cell off the text, with its quotes but without the separator after it. Between quotes, separators and
// line ends are text, and a quote is doubled.
std::string_view takeCell(std::string_view& text, char separator) {
  text.remove_prefix(std::min(text.find_first_not_of(' '), text.size()));
  size_t close = text.starts_with('"') ? text.find('"', 1) : std::string_view::npos;
  while (close != std::string_view::npos && text.substr(close).starts_with(kEmptyQuotes))
    close = text.find('"', close + 2);
  size_t end = close != std::string_view::npos ? close : 0;
  while (end < text.size() && text[end] != '\n' && !isSeparator(text[end], separator)) ++end;
  const std::string_view cell = trimmed(text.substr(0, end));
  text.remove_prefix(end);
  return cell;
}

bool isQuoted(std::string_view cell) { return cell.size() >= 2 && cell.front() == '"' && cell.back() == '"'; }

// Takes the quotes off a row's cells. In a row that Pitchlab has saved, "" is a value that was never written, and
// becomes "nan". Gives how many of those there were.
int64_t unquote(std::vector<std::string_view>& cells) {
  if (std::ranges::none_of(cells, isQuoted)) return 0;
  const bool isSavedBuffer = std::ranges::all_of(
      cells, [](std::string_view cell) { return cell == kEmptyQuotes || (!isQuoted(cell) && isNumber(cell)); });
  const int64_t unwritten = isSavedBuffer ? std::ranges::count(cells, kEmptyQuotes) : 0;
  for (std::string_view& cell : cells) {
    if (isQuoted(cell)) cell = isSavedBuffer ? "nan" : trimmed(cell.substr(1, cell.size() - 2));
  }
  return unwritten;
}

// At most `most` rows. `line` is the number of the first line of the text.
TextRows rowsOf(std::string_view text, int64_t line, char separator, size_t most) {
  TextRows found{separator, {}};
  for (int64_t cells = 0; !text.empty() && found.rows.size() < most;) {
    TextRow row{line, {}};
    const std::string_view before = text;
    const bool isComment = text.starts_with("# ");
    for (bool goesOn = true; goesOn && !text.empty(); text.remove_prefix(std::min<size_t>(text.size(), 1))) {
      const std::string_view cell = takeCell(text, isComment ? '\n' : separator);
      if (!isComment && (separator != ' ' || !cell.empty())) row.cells.push_back(cell);
      if (++cells > 2 * limits::kImportedScalars) throw InputError(tr("limit.import", limits::kImportedScalars));
      goesOn = !text.empty() && isSeparator(text.front(), separator);
    }
    // A quoted cell may span lines.
    line += std::ranges::count(before.substr(0, before.size() - text.size()), '\n');
    found.unwrittenCells += unquote(row.cells);
    while (!row.cells.empty() && row.cells.back().empty()) row.cells.pop_back();
    if (!row.cells.empty()) found.rows.push_back(std::move(row));
    watchMemory();
    letWindowDraw();
  }
  return found;
}

// How well the separator cuts the text into numbers. Each number counts for it, and each text beside numbers against
// it. "5 200" counts as text, or "1,5 200,5" would seem to be parted by commas.
int64_t scoreOf(std::string_view text, char separator) {
  const auto isPlainNumber = [](std::string_view cell) {
    return isNumber(cell) && cell.find(' ') == std::string_view::npos;
  };
  int64_t score = 0;
  for (const TextRow& row : rowsOf(text.substr(0, kSampledBytes), 1, separator, kSampledRows).rows) {
    const int64_t numbers = std::ranges::count_if(row.cells, isPlainNumber);
    const int64_t others = std::ssize(row.cells) - numbers - std::ranges::count(row.cells, "");
    if (numbers > 0) score += numbers - others;
  }
  return score;
}

// Whether the separator parts a number from another cell in any row. Indenting parts nothing.
bool partsCells(std::string_view text, char separator) {
  return std::ranges::any_of(rowsOf(text, 1, separator, kSampledRows).rows, [](const TextRow& row) {
    return std::ssize(row.cells) - std::ranges::count(row.cells, "") > 1 && isNumber(row.cells.back());
  });
}

char separatorOf(std::string_view text, DecimalMark mark) {
  // These never stand inside a number, so they win wherever they part cells.
  for (const char separator : {'\t', ';', '|'}) {
    if (partsCells(text, separator)) return separator;
  }
  // A decimal comma parts cells only where nothing else gives numbers, as between quoted ones.
  const int64_t commas = mark == DecimalMark::Comma ? 0 : scoreOf(text, ',');
  return scoreOf(text, ' ') > std::max<int64_t>(commas, 0) ? ' ' : ',';
}

}  // namespace

TextRows splitIntoRows(std::string_view text, const TableOptions& options) {
  int64_t line = 1;
  const auto skipLine = [&] {
    text.remove_prefix(std::min(text.find('\n'), text.size() - 1) + 1);
    ++line;
  };
  while (line <= options.skippedLines && !text.empty()) skipLine();
  std::optional<char> separator = options.separator;
  // Excel's way of naming it.
  if (text.starts_with("sep=") && text.size() > 4) {
    separator = separator.value_or(text[4]);
    skipLine();
  }
  return rowsOf(text, line, separator ? *separator : separatorOf(text, options.decimalMark), SIZE_MAX);
}

}  // namespace pitchlab
