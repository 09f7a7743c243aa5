#include "app/view/grid/emphasis.hpp"
#include "app/view/grid/grid_drawing.hpp"
#include "app/view/grid/hidden_result.hpp"
#include "app/view/grid/memory_line.hpp"
#include "app/view/grid/rectangle.hpp"
#include "app/view/grid/sheet.hpp"
#include "app/view/grid/wrong_cells.hpp"
#include "app/view/hover.hpp"
#include "app/view/inside/inside_drawing.hpp"
#include "app/view/inside/thread_column.hpp"
#include "app/view/launch/sectors.hpp"
#include "app/view/launch/thread_overlay.hpp"
#include "app/view/stage.hpp"
#include "app/view/texture/probe.hpp"
#include "app/view/texture/texture_overlay.hpp"

namespace pitchlab {
namespace {

// The buffer's name, with its caption beside it or below it.
void drawTitle(Picture& picture, const PaneFrame& frame, bool isTall) {
  const Pane& pane = *frame.grid.pane;
  const Point at = frame.box.corner() + (frame.isSmall ? Point{8, 17} : Point{12, 18});
  const double room = frame.box.right - at.x - 8;
  const TextStyle name{Font::MonoBold, frame.isSmall ? 15.0 : 19.0, theme().ink};
  const double used = picture.fittedText(at, pane.name, name, isTall || pane.caption.empty() ? room : room * 0.5) + 12;
  const Point aside = isTall ? Point{0, 21} : Point{used, 1};
  // A caption gives up its last parts rather than becoming tiny.
  std::string caption = pane.caption;
  const auto isTooWide = [&] { return picture.widthOf(caption, {Font::Sans, 12, {}}) > room - aside.x; };
  while (!isTall && isTooWide() && caption.find(" · ") != std::string::npos) caption.erase(caption.rfind(" · "));
  picture.fittedText(at + aside, caption, {Font::Sans, 15, theme().muted}, room - aside.x);
  picture.mark({Role::Pointer, pane.side}, {at.x - 6, at.y - 13, at.x + used - 6, at.y + 13});
}

void drawIndices(Picture& picture, const PaneFrame& frame, const Grid& grid) {
  if (frame.isSmall) return;
  if (!frame.isSheet()) drawColumnIndices(picture, grid);
  // Of a sheet, only the leftmost slices have room for row indices.
  if (!frame.isSheet() || grid.area.left <= frame.grid.area.left + 1) drawRowIndices(picture, grid);
}

// Nothing of what the step has done: the source as it is, and blank cells for the result.
void drawPaneOfQuestion(Picture& picture, const Subject& subject, const View& view, const PaneFrame& frame) {
  const bool isBlank = isResult(subject, *frame.grid.pane);
  if (frame.isSheet()) drawSheetLabels(picture, subject, frame);
  for (const Grid& grid : frame.grids()) {
    if (grid.area.isEmpty()) continue;
    if (isBlank) {
      drawHiddenCells(picture, grid);
    } else {
      drawCells(picture, grid);
      drawCellTexts(picture, subject, grid, view.radix);
    }
    drawGuessedCells(picture, view, grid);
    drawIndices(picture, frame, grid);
  }
}

// From back to front. Each function draws nothing where the step has nothing for it.
void drawPane(Picture& picture, const Subject& subject, const View& view, const PaneFrame& frame) {
  for (const Grid& grid : frame.grids()) drawCells(picture, grid);
  if (frame.isSheet()) drawSheetLabels(picture, subject, frame);
  drawRectangle(picture, subject, frame, view.showsHandles);
  if (view.showsDimensions) drawDimensions(picture, subject, frame);
  drawCulprit(picture, subject, frame);
  for (const Grid& grid : frame.grids()) {
    if (grid.area.isEmpty()) continue;
    const bool isPale = drawThreadColours(picture, subject, view.threads, grid);
    drawFindingCells(picture, subject, view, grid);
    drawWrongCells(picture, subject, grid);
    drawOverruns(picture, subject, grid);
    drawBlocks(picture, subject, grid);
    const bool isStepping = subject.hasThreads() && view.threads.inside.isStepping();
    if (!isStepping) drawPickedCells(picture, view.threads, grid);
    drawCellTexts(picture, subject, grid, view.radix, isPale);
    if (isStepping) drawCellsOfMoment(picture, subject, view, grid);
    if (isStepping) drawAccessesOfMoment(picture, view, grid, {false, grid.pane->matrix().buffer, Bytes(0)});
    drawPaddingLabel(picture, grid);
    drawCurrentRow(picture, subject, grid);
    drawSelectedCell(picture, view, grid);
    drawGuessedCells(picture, view, grid);
    drawIndices(picture, frame, grid);
  }
  if (view.showsHandles) drawHandles(picture, subject, frame);
}

}  // namespace

void drawStage(Picture& picture, const Subject& subject, const View& view, const Stage& stage) {
  for (const PaneFrame& frame : stage.frames) {
    drawTitle(picture, frame, view.hasTallTitles && !frame.isSmall);
    if (!frame.grid.pane->buffer) continue;
    const auto draw = view.hidesResult ? drawPaneOfQuestion : drawPane;
    draw(picture, subject, view, frame);
  }
  drawSharedArrays(picture, subject, view, stage);
  // All that follows would give a hidden result away.
  if (view.hidesResult) return;
  drawMemoryLines(picture, subject, stage, view.radix);
  if (stage.map) drawMemoryMap(picture, subject, *stage.map);
  const bool hasStrip = view.showsStrip && !stage.map;
  if (subject.hasThreads() && hasStrip)
    (view.threads.inside.isStepping() ? drawRequestOfMoment : drawSectors)(picture, subject, view, stage);
  if (!stage.column.isEmpty()) drawThreadColumn(picture, subject, view, stage.column);
  if (subject.texture) drawSamplePoints(picture, subject, stage);
  if (subject.probeStep && view.showsStrip) drawProbe(picture, subject, stage);
  if (subject.probeStep && hasStrip) drawProbeSteps(picture, subject, stage.strip, view.radix);
  // This uses the marks that all the drawing above has left.
  if (view.litArgument) drawLitArgument(picture, subject, stage, *view.litArgument);
  if (view.pointer) drawHover(picture, subject, view, stage, *view.pointer);
}

}  // namespace pitchlab
