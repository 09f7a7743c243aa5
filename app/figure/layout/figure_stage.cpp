#include "app/figure/layout/panels.hpp"
#include "app/view/hover.hpp"
#include "app/view/traffic/traffic_board.hpp"

namespace pitchlab {
namespace {

constexpr double kHeightStep = 6;
constexpr double kLeastWithMap = 540;
constexpr double kLeastWithColumn = 600;

// Two lines for a pane's name and caption, if one is too short.
View viewIn(const ShownStep& shown, const Box& box) {
  View view = shown.view;
  for (const PaneFrame& frame : layOutStage(*shown.subject, view, box).frames) {
    const Pane& pane = *frame.grid.pane;
    const double needed = roughWidthOf(pane.name, 19) + roughWidthOf(pane.caption, 13) + 32;
    view.hasTallTitles = view.hasTallTitles || (!frame.isSmall && needed > frame.box.width());
  }
  return view;
}

// Whether a lower stage loses nothing against the tallest: neither the size of its cells nor rows that were in sight.
bool hasCellsAsLarge(const Stage& stage, const Stage& tallest) {
  for (size_t i = 0; i < stage.frames.size(); ++i) {
    const Grid& own = stage.frames[i].grid;
    const Grid& best = tallest.frames[i].grid;
    const double shown = std::min(tallest.frames[i].content.height(), best.area.height());
    if (own.pane->buffer &&
        (own.cellSize.x < best.cellSize.x || own.cellSize.y < best.cellSize.y || own.area.height() < shown))
      return false;
  }
  return stage.shared.empty() || stage.shared.front().grid.cellSize.y >= tallest.shared.front().grid.cellSize.y;
}

}  // namespace

double naturalHeightOf(const ShownStep& shown, double width) {
  if (shown.view.traffic.isOpen) return heightOfTrafficBoard(*shown.subject, shown.view.traffic);
  const bool isDeep = std::ranges::any_of(shown.subject->panes, [](const Pane& pane) { return pane.layout.depth > 1; });
  // Starts from the most that is reasonable, and takes height away for as long as that costs nothing.
  double height = std::round(std::clamp(width * (isDeep ? 0.56 : 0.5), 480.0, 900.0));
  if (shown.view.showsMap) height += 160;
  const View view = viewIn(shown, {0, 0, width, height});
  const Stage tallest = layOutStage(*shown.subject, view, {0, 0, width, height});
  // All frames of a GIF that steps have the same height, and the column needs it.
  if (!tallest.column.isEmpty()) return std::max(height, kLeastWithColumn);
  const double least = view.showsMap ? kLeastWithMap : 70 + tallest.strip.height();
  while (height - kHeightStep >= least &&
         hasCellsAsLarge(layOutStage(*shown.subject, view, {0, 0, width, height - kHeightStep}), tallest))
    height -= kHeightStep;
  return height;
}

StageTooltip drawFigureStage(Picture& picture, const ShownStep& shown, const Box& box) {
  if (shown.view.traffic.isOpen) {
    drawTrafficBoard(picture, *shown.subject, shown.view.traffic, box);
    return {};
  }
  View view = viewIn(shown, box);
  const Stage stage = layOutStage(*shown.subject, view, box);
  StageTooltip tooltip;
  if (shown.hovered) view.pointer = boxOfCell(stage, *shown.hovered).centre();
  for (const SharedFrame& frame : stage.shared) {
    if (shown.hoveredShared && shown.hoveredShared->object == frame.array)
      view.pointer = frame.grid.cellBoxOf(shown.hoveredShared->offset).centre();
  }
  if (const std::optional<Point> pointer = view.pointer)
    tooltip = {hoverAt(*shown.subject, view, stage, *pointer).value_or(Hover()).lines, pointer->x};
  drawStage(picture, *shown.subject, view, stage);
  markCallouts(picture, shown, stage);
  return tooltip;
}

int flawsOf(const Picture& picture, const Box& box) {
  // Sorted from the top down, each text need only be compared with the next few.
  std::vector<TextBox> texts = picture.textBoxes();
  std::ranges::sort(texts, {}, [](const TextBox& text) { return text.box.top; });
  int flaws = picture.cutTexts();
  for (auto text = texts.begin(); text != texts.end(); ++text) {
    const Box& own = text->box;
    if (own.left < box.left || own.top < box.top || own.right > box.right || own.bottom > box.bottom) ++flaws;
    for (auto other = text + 1; other != texts.end() && other->box.top < own.bottom; ++other) {
      if (!own.within(other->box).grown(-0.25).isEmpty()) ++flaws;
    }
  }
  return flaws;
}

}  // namespace pitchlab
