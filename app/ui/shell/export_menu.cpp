#include "app/ui/shell/export_menu.hpp"

#include "app/ui/dialogs/buffer_dialog.hpp"
#include "app/ui/widgets/dialog.hpp"
#include "app/view/hover.hpp"
#include "app/view/traffic/traffic_board.hpp"
#include "core/analysis/compare/cell_comparison.hpp"
#include "core/analysis/stepping/places.hpp"
#include "core/analysis/stepping/positions.hpp"
#include "core/formats/table/scene_data.hpp"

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

// The figure that shows what the window does.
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

}  // namespace

// Null while the picture is not that of the open scene.
const Subject* ExportMenu::currentSubject() const {
  return subject_ && workspace_.isShownBy(*subject_) ? subject_.get() : nullptr;
}

void ExportMenu::copyShownFigure() {
  if (currentSubject() == nullptr) return workspace_.notify({tr("exporting.nothing_on_show")});
  copyFigure(dialog_.styled(figureOnShow(*subject_, workspace_.view(), canvas_)));
}

void ExportMenu::openFigureDialog() {
  if (currentSubject() == nullptr) return workspace_.notify({tr("exporting.nothing_on_show")});
  dialog_.open(*workspace_.snapshot(), figureOnShow(*subject_, workspace_.view(), canvas_));
  const auto draw = [this] {
    const FigureDialog::Request request = dialog_.draw(workspace_, *workspace_.snapshot(), backends_);
    const FigureChoices& choices = dialog_.choices;
    if (request == FigureDialog::Request::Save) saveFigure(choices.usableSpec(), choices.format, choices.everyStep);
    if (request == FigureDialog::Request::Copy) copyFigure(choices.usableSpec());
    return request != FigureDialog::Request::None;
  };
  showDialog({tr("exporting.heading"), draw, 1500});
}

void ExportMenu::openBufferDialog() {
  const auto askWhereTo = [this](BufferId id, const std::string& name, const std::string& extension) {
    const auto save = [this, subject = subject_, id](const std::string& path) -> Result<Done> {
      const auto unwritten = saveBuffer(subject->trace(), id, path);
      if (!unwritten) return Failure{unwritten.error()};
      const std::string warning = *unwritten > 0 ? tr("table.unwritten", *unwritten) : "";
      workspace_.notify({sentences({warning, tr("notice.saved", withoutControlCharacters(path))}), false});
      return Done{};
    };
    const auto folder = std::filesystem::path(workspace_.document().path()).parent_path();
    files_.dialog.open({tr("saving.title"), folder / (name + extension), {extension}}, save);
  };
  workspace_.report(showBufferDialog([this] { return currentSubject(); }, askWhereTo));
}

// Only a program that the user has agreed to run is run again.
void ExportMenu::openAssignmentDialog() {
  AssignmentDraft solution;
  solution.scene = workspace_.document().scene();
  if (files_.program.isEditable()) {
    solution.program = files_.program.path();
    solution.options = files_.program.options();
    solution.options.keepsDetail = false;
  }
  assignment_.open(std::move(solution), workspace_.compiling.backends());
}

void ExportMenu::drawItems() {
  if (listItem("exporting.open", false)) openFigureDialog();
  if (listItem("exporting.copy_figure", false)) copyShownFigure();
  if (listItem("exporting.tutorial", false)) saveTutorial();
  if (listItem("assign.open", false)) openAssignmentDialog();
  if (listItem("saving.open", false)) openBufferDialog();
  if (workspace_.document().scene().recording) return;
  ImGui::Separator();
  if (listItem("code.export_program", false)) files_.exportAs(false);
  if (listItem("code.export_project", false)) files_.exportAs(true);
}

void ExportMenu::finishFrame(const Backends& backends) {
  backends_ = backends;
  if (auto outcome = worker_.take()) {
    Result<Done> result = *outcome ? Result(Done{}) : Failure{outcome->error()};
    if (result && !(*outcome)->png.empty()) result = copyImage_(std::move((*outcome)->png));
    workspace_.notice = result ? Notice{(*outcome)->notice, false} : Notice{tr("exporting.failed", result.error())};
  }
  dialog_.preview.catchUp();
  if (shortcut(ImGuiMod_Ctrl | ImGuiKey_E)) openFigureDialog();
  if (!ImGui::GetIO().WantTextInput && shortcut(ImGuiMod_Ctrl | ImGuiKey_C)) copyShownFigure();
}

}  // namespace pitchlab
