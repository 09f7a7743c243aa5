#include "app/platform/web/description.hpp"
#include "app/platform/web/system/font_parts.hpp"
#include "app/ui/widgets/dialog.hpp"
#include "core/scene/scene_file.hpp"

namespace pitchlab {
namespace {

Json boxJson(const Box& box, double scale) {
  return {{"x", box.left * scale},
          {"y", box.top * scale},
          {"width", box.width() * scale},
          {"height", box.height() * scale}};
}

Json panesOf(Workbench& workbench, double scale) {
  Json panes = Json::array();
  if (workbench.subject() == nullptr) return panes;
  const Stage stage = layOutStage(*workbench.subject(), workbench.workspace().view(), workbench.canvasBox());
  for (const PaneFrame& frame : stage.frames)
    panes.push_back({{"name", frame.grid.pane->name},
                     {"firstCell", boxJson(Box::at(frame.grid.origin, frame.grid.cellSize), scale)}});
  return panes;
}

Json lessonOf(const LessonPlayer* player) {
  if (player == nullptr) return {};
  const std::optional<Judgement>& judgement = player->judgement();
  return {{"id", player->id()},
          {"page", player->index() + 1},
          {"pages", player->lesson().pageCount()},
          {"hasPassed", judgement ? Json(judgement->hasPassed) : Json()}};
}

}  // namespace

Json descriptionOf(Application& application, double scale) {
  Workbench& workbench = application.workbench();
  Workspace& workspace = workbench.workspace();
  Json controls = Json::object();
  for (const auto& [id, box] : widgetMemory().places) controls[id] = boxJson(box, scale);
  Json findings = Json::array();
  if (const Subject* subject = workbench.subject()) {
    for (const Finding& finding : subject->diagnosis->findings) findings.push_back(finding.message);
  }
  const InsideView& inside = workspace.view().threads.inside;
  return {{"type", "description"},
          {"isSettled", application.isSettled() && !isFontOnItsWay()},
          {"controls", controls},
          {"panes", panesOf(workbench, scale)},
          {"scene", sceneToJson(workspace.document().scene())},
          {"needsSaving", workspace.current().needsSaving()},
          {"step", workspace.snapshot()->step + 1},
          {"moment", inside.isStepping() ? Json(inside.moment) : Json()},
          {"findings", findings},
          {"failure", workbench.runFailure()},
          {"notice", workspace.notice ? workspace.notice->text : ""},
          {"dialog", hasDialog() ? widgetMemory().dialogs.back()->title : ""},
          {"badge", workbench.badge().text},
          {"lesson", lessonOf(workbench.classroom().player())},
          {"solved", workbench.settings().solved}};
}

}  // namespace pitchlab
