#include <limits>

#include "app/figure/layout/panels.hpp"
#include "app/view/grid/grid_drawing.hpp"
#include "app/view/hover.hpp"
#include "app/view/traffic/traffic_board.hpp"

namespace pitchlab {
namespace {

constexpr double kHeightStep = 6;
constexpr double kLeastWithMap = 540;
constexpr double kLeastWithColumn = 600;
// Panes that stand one above the other may take this much height, but only for cells up to that size.
constexpr double kTallestStack = 1300;
constexpr double kLargestStackedCell = 40;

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
// Cells of the size `enough` count as large as any.
bool hasCellsAsLarge(const Stage& stage, const Stage& tallest, double enough) {
  for (size_t i = 0; i < stage.frames.size(); ++i) {
    const Grid& own = stage.frames[i].grid;
    const Grid& best = tallest.frames[i].grid;
    if (own.cellSize.y >= enough && own.area.height() >= stage.frames[i].content.height()) continue;
    const double shown = std::min(tallest.frames[i].content.height(), best.area.height());
    if (own.pane->buffer &&
        (own.cellSize.x < best.cellSize.x || own.cellSize.y < best.cellSize.y || own.area.height() < shown))
      return false;
  }
  return stage.shared.empty() ||
         stage.shared.front().grid.cellSize.y >= std::min(tallest.shared.front().grid.cellSize.y, enough);
}

int64_t panesWithNumbers(const ShownStep& shown, double width) {
  // A number of a narrow figure needs about this much.
  constexpr double kLeastCell = 16;
  const Box box{0, 0, width, naturalHeightOf(shown, width)};
  const Stage stage = layOutStage(*shown.subject, viewIn(shown, box), box);
  const auto hasRoom = [&](const Grid& grid) {
    return grid.pane->buffer && showsCellTexts(grid) && grid.cellSize.y >= kLeastCell &&
           grid.cellSize.x >= widthForCellTexts(*shown.subject, *grid.pane, grid.cellSize.y, shown.view.radix);
  };
  return std::ranges::count_if(stage.frames, hasRoom, &PaneFrame::grid) +
         std::ranges::count_if(stage.shared, [](const SharedFrame& each) { return each.grid.cellSize.y >= 22; });
}

}  // namespace

ShownStep forNarrowFigure(ShownStep shown, bool stacksPanes) {
  shown.view.stacksPanes = stacksPanes;
  shown.view.traffic.isStacked = true;
  shown.view.threads.inside.hasColumn = false;
  return shown;
}

bool gainsByStacking(const ShownStep& shown, double width) {
  return !shown.view.traffic.isOpen &&
         panesWithNumbers(forNarrowFigure(shown, true), width) > panesWithNumbers(forNarrowFigure(shown, false), width);
}

double naturalHeightOf(const ShownStep& shown, double width) {
  if (const TrafficView& traffic = shown.view.traffic; traffic.isOpen)
    return (traffic.isStacked ? heightOfStackedBoard : heightOfTrafficBoard)(*shown.subject, traffic);
  const bool isDeep = std::ranges::any_of(shown.subject->panes, [](const Pane& pane) { return pane.layout.depth > 1; });
  // Starts from the most that is reasonable, and takes height away for as long as that costs nothing.
  double height = std::round(std::clamp(width * (isDeep ? 0.56 : 0.5), 480.0, 900.0));
  if (shown.view.stacksPanes) height = kTallestStack;
  if (shown.view.showsMap) height += 160;
  const View view = viewIn(shown, {0, 0, width, height});
  const Stage tallest = layOutStage(*shown.subject, view, {0, 0, width, height});
  // All frames of a GIF that steps have the same height, and the column needs it.
  if (!tallest.column.isEmpty()) return std::max(height, kLeastWithColumn);
  const double least = view.showsMap ? kLeastWithMap : 70 + tallest.strip.height();
  const double enough = view.stacksPanes ? kLargestStackedCell : std::numeric_limits<double>::infinity();
  while (height - kHeightStep >= least &&
         hasCellsAsLarge(layOutStage(*shown.subject, view, {0, 0, width, height - kHeightStep}), tallest, enough))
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
