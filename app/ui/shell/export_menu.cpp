#include "app/ui/shell/export_menu.hpp"

#include "app/ui/dialogs/buffer_dialog.hpp"
#include "app/ui/shell/shown_view.hpp"
#include "app/ui/widgets/dialog.hpp"
#include "core/formats/table/scene_data.hpp"

namespace pitchlab {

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
