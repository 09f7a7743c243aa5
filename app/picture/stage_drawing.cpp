#include "app/picture/grid_drawing.hpp"
#include "app/picture/hover.hpp"
#include "app/picture/memory_line.hpp"
#include "app/picture/probe.hpp"
#include "app/picture/rectangle.hpp"
#include "app/picture/stage.hpp"
#include "app/picture/texture_overlay.hpp"

namespace pitchlab {
namespace {

void drawTitle(Picture& picture, const PaneFrame& frame) {
  const Pane& pane = *frame.grid.pane;
  const Point at = frame.box.corner() + (frame.isSmall ? Point{8, 17} : Point{12, 18});
  const double room = frame.box.right - at.x - 8;
  const TextStyle name{Font::MonoBold, frame.isSmall ? 15.0 : 19.0, theme().ink};
  const double used = picture.fittedText(at, pane.name, name, room * 0.5) + 12;
  picture.fittedText(at + Point{used, 1}, pane.caption, {Font::Sans, 15, theme().muted}, room - used);
}

}  // namespace

void drawStage(Picture& picture, const Subject& subject, const View& view, const Stage& stage) {
  for (const PaneFrame& frame : stage.frames) {
    drawTitle(picture, frame);
    if (!frame.grid.pane->buffer) continue;
    drawCells(picture, frame.grid);
    drawRectangle(picture, subject, frame, view.showsHandles);
    drawCulprit(picture, subject, frame);
    drawCellTexts(picture, subject, frame.grid, view.radix);
    drawPaddingLabel(picture, frame.grid);
    if (!frame.isSmall) drawIndices(picture, frame.grid);
    if (view.showsHandles) drawHandles(picture, subject, frame);
  }
  drawMemoryLines(picture, subject, stage, view.radix);
  if (subject.texture) drawSamplePoints(picture, subject, stage);
  if (subject.probeStep) {
    drawProbe(picture, subject, stage);
    drawProbeSteps(picture, subject, stage.strip, view.radix);
  }
  if (!view.pointer) return;
  if (const auto hover = hoverAt(subject, stage, *view.pointer, view.radix))
    drawHover(picture, stage, *hover, *view.pointer);
}

}  // namespace pitchlab
