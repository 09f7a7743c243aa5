#include "app/ui/form.hpp"
#include "core/base/text.hpp"

namespace pitchlab {

void argumentsPanel(Workspace& workspace, const Snapshot& open) {
  const Step& step = open.scene.steps[open.step];
  ImGui::PushID("arguments");
  labelText(std::string(step.call->name), {Font::MonoBold, 16, theme().ink}, ImGui::GetContentRegionAvail().x);
  for (const Parameter& parameter : step.call->parameters) {
    if (parameter.kind == Kind::Choice) {
      constantRow(workspace, open, parameter);
    } else if (!parameter.isForDrawing() || step.call->takesValues()) {
      argumentLabel(parameter.label(), parameter.slot);
      formField(workspace, {"argument/" + parameter.path, "", argumentHelp(*step.call, parameter.slot)},
                step.field(parameter.path), 0, Accept::WhenDone, [&](const std::string& text) {
                  Scene scene = open.scene;
                  scene.steps[open.step].set(parameter.path, text);
                  return workspace.tryEdit(scene);
                });
    }
  }
  if (!open.scene.defines.empty()) heading(tr("arguments.defines"));
  ImGuiListClipper clipper;
  clipper.Begin(static_cast<int>(open.scene.defines.size()));
  while (clipper.Step()) {
    for (int i = clipper.DisplayStart; i < clipper.DisplayEnd; ++i) {
      const Define& define = open.scene.defines[static_cast<size_t>(i)];
      argumentLabel(excerpt(define.name), {Role::Name});
      formField(workspace, {"define/" + define.name, "", tr("help.define")}, define.expression, 0, Accept::WhenDone,
                [&](const std::string& text) {
                  Scene scene = open.scene;
                  scene.define(define.name, text);
                  return workspace.tryEdit(scene);
                });
    }
  }
  ImGui::PopID();
}

}  // namespace pitchlab
