#include "app/ui/panels/report/fix_diff.hpp"

#include <algorithm>
#include <filesystem>

#include "app/ui/widgets/code/code_rows.hpp"
#include "app/ui/widgets/painter.hpp"
#include "app/ui/widgets/widgets.hpp"
#include "core/base/common_ends.hpp"
#include "core/base/text.hpp"
#include "core/edit/text/diff.hpp"
#include "core/language/lexer.hpp"

namespace pitchlab {
namespace {

constexpr double kDiffLetters = 13;
constexpr double kDiffRow = 16;

// The whole words of `line` between the start and the end that it shares with `other`.
std::pair<size_t, size_t> differingPart(std::string_view line, std::string_view other) {
  const CommonEnds same = commonEndsOf(line, other);
  size_t from = same.start;
  size_t to = line.size() - same.end;
  const auto isInWord = [&](size_t at) {
    return at > 0 && at < line.size() && isWordCharacter(line[at - 1]) && isWordCharacter(line[at]);
  };
  while (isInWord(from)) --from;
  while (isInWord(to)) ++to;
  return {from, to};
}

// `other` is the line that it replaces or is replaced by, or else the line itself.
void drawDiffLine(bool isAdded, int number, std::string_view given, std::string_view other, float width) {
  const std::string line = withoutControlCharacters(trimmed(given));
  const auto [from, to] = differingPart(line, withoutControlCharacters(trimmed(other)));
  const Colour colour = isAdded ? theme().good : theme().alarm;
  const TextStyle style{Font::Mono, kDiffLetters, theme().ink};
  const double margin = textWidth("- 0000", style);
  CodeRows rows;
  rows.layOut(line, std::max(static_cast<int>((width - margin - 4) / textWidth("0", style)), 8), {});
  const Box box = Box::at(nextCorner(), {width, kDiffRow * static_cast<double>(rows.all().size())});
  Picture picture = newPicture();
  picture.fill(box, mixed(theme().canvas, colour, 0.09));
  picture.text({box.left + 4, box.top + kDiffRow / 2}, (isAdded ? "+" : "−") + std::to_string(number),
               {Font::Mono, kDiffLetters, colour});
  double y = box.top;
  for (const CodeRows::Row& row : rows.all()) {
    const auto xOf = [&](size_t place) {
      const std::string before = line.substr(row.start, std::clamp(place, row.start, row.end) - row.start);
      return box.left + margin + row.column * textWidth("0", style) + textWidth(before, style);
    };
    picture.fill({xOf(from), y, xOf(to), y + kDiffRow}, colour.faded(0.25), 2);
    picture.text({xOf(0), y + kDiffRow / 2}, line.substr(row.start, row.end - row.start), style);
    y += kDiffRow;
  }
  paint(picture);
  ImGui::Dummy(itemSizeOf(box));
}

}  // namespace

void drawDiff(const Scene& scene, const std::vector<LineEdit>& edits, float width) {
  ImGui::BeginGroup();
  const DrawingScope group(ImGui::EndGroup);
  const StyleScope spacing(ImGuiStyleVar_ItemSpacing, 0);
  for (const FileEdits& file : editsByFile(scene, edits)) {
    if (scene.recording && scene.recording->files.size() > 1)
      lowLabel(excerpt(std::filesystem::path(file.name).filename().string()), {Font::Mono, kDiffLetters, theme().muted},
               width);
    int shift = 0;
    for (const LineEdit& edit : file.edits) {
      const std::span old =
          std::span(file.lines).subspan(static_cast<size_t>(edit.at) - 1, static_cast<size_t>(edit.removed));
      const bool arePaired = old.size() == edit.lines.size();
      for (size_t i = 0; i < old.size(); ++i)
        drawDiffLine(false, edit.at + static_cast<int>(i), old[i], arePaired ? edit.lines[i] : old[i], width);
      for (size_t i = 0; i < edit.lines.size(); ++i)
        drawDiffLine(true, edit.at + shift++, edit.lines[i], arePaired ? old[i] : edit.lines[i], width);
      shift -= edit.removed;
    }
  }
}

}  // namespace pitchlab
