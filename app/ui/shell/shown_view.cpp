#include "app/ui/shell/shown_view.hpp"
#include "app/lesson/launch_facts.hpp"
#include "app/view/hover.hpp"
#include "app/view/traffic/traffic_board.hpp"
#include "core/analysis/compare/cell_comparison.hpp"
#include "core/analysis/stepping/places.hpp"
#include "core/analysis/stepping/positions.hpp"

namespace pitchlab {
namespace {

// The whole cells that are in sight.
Crop cropOf(const Grid& grid) {
  const Box seen = grid.visible();
  const auto range = [](double from, double to, int64_t count) {
    const int64_t first = std::clamp<int64_t>(floorToInteger(from + 0.5), 0, count - 1);
    return std::pair(first, std::clamp<int64_t>(floorToInteger(to + 0.5), first + 1, count) - first);
  };
  const double size = grid.pane->type.size().asReal();
  const auto [column, columns] = range(grid.columnAt(seen.left) / size, grid.columnAt(seen.right) / size,
                                       divideUp(grid.openBytes, grid.pane->type.size()));
  const auto [row, rows] = range(grid.rowAt(seen.top), grid.rowAt(seen.bottom), grid.pane->rows());
  return {{column, row}, {columns, rows}};
}

void addMoment(FigureSpec& spec, const Subject& subject, const ThreadView& threads) {
  const InsideView& inside = threads.inside;
  if (!inside.isStepping() || !inside.hasMoment()) return;
  spec.picked = threads.focus();
  spec.moment = nameOfMoment(*inside.block, inside.shownMoment(), warpOf(threads.focus().thread));
  if (!inside.trail || !inside.question) return;
  // A figure names a whole element, and no member of it.
  const std::string name = Places{subject, *inside.block}.nameOf(inside.question->cell, Bytes(kLargest));
  spec.why = name.substr(0, name.find('.'));
}

// Zooms and pans a pane until the crop just fills it.
void showCrop(View& view, const Subject& subject, const Box& canvas, size_t pane, const Crop& crop) {
  const auto boxIn = [&](const PaneFrame& frame) {
    const Bytes size = frame.grid.pane->type.size();
    return frame.grid.boxOf(size * crop.first.column, size * crop.size.column, crop.first.row, crop.size.row);
  };
  Camera& camera = view.cameras.at(View::cameraOf(pane)) = {};
  const PaneFrame whole = layOutStage(subject, view, canvas).frames[pane];
  const Box& area = whole.grid.area;
  if (boxIn(whole).isEmpty() || whole.isSheet()) return;
  const double fit = std::min(area.width() / boxIn(whole).width(), area.height() / boxIn(whole).height());
  camera.zoom = std::clamp(fit, 1.0, whole.largestZoom);
  const PaneFrame zoomed = layOutStage(subject, view, canvas).frames[pane];
  camera.pan = zoomed.pan + zoomed.grid.area.centre() - boxIn(zoomed).centre();
}

}  // namespace

FigureSpec figureOnShow(const Subject& subject, const View& view, const Box& canvas) {
  FigureSpec spec;
  const SubjectRequest& request = subject.request;
  spec.step = request.step;
  spec.rowsDone = request.rowsDone;
  spec.sideBySide = request.sideBySide;
  spec.colourRange = request.colourRange;
  if (subject.comparison() != nullptr && subject.comparison()->problem.empty()) spec.expectation = request.expectation;
  spec.radix = view.radix;
  spec.foldsPadding = view.foldsPadding;
  if (showsTraffic(subject, view.traffic)) {
    spec.traffic = trafficAsShown(subject, view.traffic);
    return spec;
  }
  spec.panels.set(FigurePanel::Map, view.showsMap);
  if (subject.showsFetch()) {
    spec.probe = request.probe;
    spec.allAddressModes = request.allAddressModes;
  }
  if (subject.hasThreads()) {
    spec.colouring = view.threads.colouring;
    spec.scope = view.threads.scope;
    spec.picked = view.threads.picked;
    addMoment(spec, subject, view.threads);
  }

  // A pane that is zoomed in is cropped to what is in sight.
  const Stage stage = layOutStage(subject, view, canvas);
  const auto nameOf = [&](const Pane& pane) { return subject.plan().buffers[pane.matrix().buffer].name; };
  for (size_t i = 0; i < stage.frames.size(); ++i) {
    const PaneFrame& frame = stage.frames[i];
    if (view.cameras.at(View::cameraOf(i)).zoom == 1 || !frame.grid.pane->buffer) continue;
    const Grid& grid = frame.gridAt(frame.grid.area.centre());
    if (!grid.visible().isEmpty()) spec.crops[nameOf(*grid.pane)] = cropOf(grid);
  }

  // The cell under the pointer gets its tooltip in the figure too.
  if (!view.pointer || stage.strip.contains(*view.pointer)) return spec;
  const auto shared = sharedCellUnder(stage.shared, *view.pointer);
  if (shared && view.threads.inside.hasMoment())
    spec.hover = Places{subject, *view.threads.inside.block}.nameOf(*shared, Bytes(kLargest));
  const auto cell = cellUnder(stage, *view.pointer);
  if (!cell) return spec;
  const Pane& pane = *cell->pane;
  const Bytes offset = cell->offset - pane.start;
  // A cell at the edge, or in folded padding, may have been left out.
  if (const auto crop = spec.crops.find(nameOf(pane)); crop != spec.crops.end()) {
    const Cell at{offset % pane.layout.pitch / pane.type.size(), offset / pane.layout.pitch};
    if (!Box::at(toPoint(crop->second.first), toPoint(crop->second.size)).contains(toPoint(at))) return spec;
  }
  spec.hover = cellName(nameOf(pane), pane.type, pane.layout, offset);
  return spec;
}

void showAsFigure(Workspace& workspace, size_t step, const FigureSpec& wanted) {
  workspace.showStep(step, wanted.rowsDone);
  const auto open = workspace.snapshot();
  Selection& selection = workspace.selection;
  selection.showsMap.reset();
  selection.probe = wanted.probe;
  selection.showsAllAddressModes = wanted.allAddressModes;
  selection.sideBySide = wanted.sideBySide;
  selection.expectation = wanted.expectation;
  selection.colourRange = wanted.colourRange;
  workspace.updateView();
  View& view = workspace.view();
  view.radix = wanted.radix;
  view.foldsPadding = wanted.foldsPadding;
  view.threads = {wanted.colouring, wanted.scope, {}, {}, {}, {}};
  const auto* launch = open->hasSteps() ? open->plan.steps[open->step].as<Launch>() : nullptr;
  view.threads.picked = threadIn(launch, wanted.picked);
  view.traffic = wanted.traffic;
  // Stepping starts at once, so that the picture keeps its layout when the moment is found.
  if (looksInside(wanted)) view.threads.inside.moment = 0;
  view.cameras = {};
}

void showCrops(View& view, const Subject& subject, const Box& canvas, const FigureSpec& wanted) {
  const Stage stage = layOutStage(subject, view, canvas);
  for (size_t pane = 0; pane < stage.frames.size(); ++pane) {
    const std::optional<BufferId> buffer = stage.frames[pane].grid.pane->buffer;
    const auto crop = buffer ? wanted.crops.find(subject.plan().buffers[*buffer].name) : wanted.crops.end();
    if (crop != wanted.crops.end()) showCrop(view, subject, canvas, pane, crop->second);
  }
}

void goToMoment(ThreadView& threads, const ThreadView& found) {
  threads.picked = found.picked;
  threads.inside.moment = found.inside.moment;
  threads.inside.question = found.inside.question;
}

}  // namespace pitchlab
