#include "core/analysis/findings/traffic/source_fixes.hpp"

#include <algorithm>
#include <map>

#include "core/base/text.hpp"

namespace pitchlab {
namespace {

// By falling offset in the text: how many bytes go, and what comes in their place. None may span two lines.
using Replacements = std::map<size_t, std::pair<size_t, std::string>, std::greater<>>;

std::vector<LineEdit> lineEditsOf(const SourceOutline& outline, const Replacements& replacements) {
  const std::string& text = outline.text();
  std::vector<LineEdit> edits;
  // From the end, so that the earlier offsets stay right.
  for (const auto& [offset, replacement] : replacements) {
    const size_t start = text.rfind('\n', offset) + 1;
    const int line = outline.lineAt(offset);
    if (edits.empty() || edits.back().at != line)
      edits.push_back({line, 1, {text.substr(start, text.find('\n', offset) - start)}});
    edits.back().lines.front().replace(offset - start, replacement.first, replacement.second);
  }
  std::ranges::reverse(edits);
  return edits;
}

// The type of an array's innermost rows. Null unless it has at least two dimensions.
const ptx::SourceType* rowTypeOf(const SharedArray& array) {
  const ptx::SourceType* row = nullptr;
  for (const ptx::SourceType* inner = array.type->element.get(); inner != nullptr && inner->element;
       inner = inner->element.get())
    row = inner;
  return row != nullptr && !row->size.isZero() ? row : nullptr;
}

// What the launch's lines would cost in that array with longer rows, going by each one's worst request.
int64_t costWithLongerRows(const RequestPlaces& places, const LaunchTraffic& traffic, const SharedArray& array,
                           Bytes row, Bytes more) {
  int64_t cost = 0;
  for (const LineTraffic& line : traffic.lines) {
    WarpRequest request = line.worst;
    if (places.arrayAt(request.addresses[ptx::firstLane(request.lanes)]) != &array) continue;
    ptx::forEachLane(request.lanes, [&](size_t lane) {
      uint64_t& address = request.addresses[lane];
      address += static_cast<uint64_t>(RequestPlaces::offsetOf(address) / row * more.count);
    });
    cost += line.total.requests * costOf(request, places.layout()).count;
  }
  return cost;
}

// What stands in the last brackets of the part's declaration of that shared array.
std::span<const Lexeme> lastExtentIn(const SourceOutline::Part& part, std::string_view name) {
  const std::vector<Lexeme>& lexemes = part.lexemes;
  bool isInDeclaration = false;
  for (size_t at = 0; at + 1 < lexemes.size(); ++at) {
    isInDeclaration = lexemes[at] == "__shared__" || (isInDeclaration && lexemes[at] != ";");
    if (!isInDeclaration || lexemes[at] != name) continue;
    std::span<const Lexeme> extent;
    for (auto open = lexemes.begin() + static_cast<ptrdiff_t>(at) + 1; open != lexemes.end() && *open == "[";) {
      const auto close = std::find(open, lexemes.end(), std::string_view("]"));
      if (close == lexemes.end()) return {};
      extent = {open + 1, close};
      open = close + 1;
    }
    return extent;
  }
  return {};
}

// In the function that the line is in, or else anywhere.
std::span<const Lexeme> lastExtentOf(const SourceOutline& outline, std::string_view name, int line) {
  const SourceOutline::Part* own = outline.partOnLine(line);
  std::span<const Lexeme> extent = own != nullptr ? lastExtentIn(*own, name) : std::span<const Lexeme>();
  for (const SourceOutline::Part& part : outline.parts()) {
    if (extent.empty()) extent = lastExtentIn(part, name);
  }
  return extent;
}

}  // namespace

std::optional<Change> paddingFix(const SourceOutline& outline, const RequestPlaces& places,
                                 const LaunchTraffic& traffic, const LineTraffic& line) {
  const SharedArray* array = places.arrayAt(line.worst.addresses[ptx::firstLane(line.worst.lanes)]);
  const ptx::SourceType* row = array != nullptr ? rowTypeOf(*array) : nullptr;
  if (row == nullptr) return std::nullopt;
  const std::span<const Lexeme> extent = lastExtentOf(outline, array->name, line.line());
  const int cells = std::ranges::min({0, 1, 2, 4, 8}, {}, [&](int each) {
    return costWithLongerRows(places, traffic, *array, row->size, row->element->size * each);
  });
  if (extent.empty() || cells == 0) return std::nullopt;

  const bool isSum = std::ranges::all_of(
      extent, [](const Lexeme& each) { return each.kind != TokenKind::Punctuator || each.isOneOf("+-*/()"); });
  Replacements replacements{{extent.back().end(), {0, (isSum ? " + " : ") + ") + std::to_string(cells)}}};
  if (!isSum) replacements[extent.front().offset] = {0, "("};
  return Change{tr("traffic.pad", excerpt(array->name), cells), {}, lineEditsOf(outline, replacements)};
}

std::optional<Change> swappingFix(const SourceOutline& outline, const std::string& kernel) {
  const SourceOutline::Part* part = outline.kernelNamed(kernel);
  Replacements replacements;
  for (size_t at = 2; part != nullptr && at < part->lexemes.size(); ++at) {
    const Lexeme& axis = part->lexemes[at];
    if (part->lexemes[at - 2] == "threadIdx" && (axis == "x" || axis == "y"))
      replacements[axis.offset] = {1, axis == "x" ? "y" : "x"};
  }
  if (replacements.empty()) return std::nullopt;
  return Change{tr("traffic.swap"), {}, lineEditsOf(outline, replacements)};
}

}  // namespace pitchlab
