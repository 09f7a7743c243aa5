#include "app/ui/form.hpp"
#include "core/edit/controls.hpp"
#include "core/edit/sampling_grid.hpp"

namespace pitchlab {

void sidebar(Workspace& workspace, const Subject* subject) {
  const auto snapshot = workspace.snapshot();
  const Snapshot& open = *snapshot;
  if (!open.hasSteps()) return;
  // Folding is remembered apart for the workbench's own scenes, which need the steps less.
  ImGui::PushID(open.bench ? "bench" : "other");
  if (section("section.steps", !open.bench)) stepsPanel(workspace, open, subject);
  if (section("section.memory", false)) memoryPanel(workspace, open);

  const CallInfo& call = *open.scene.steps[open.step].call;
  std::optional<size_t> textureStep;
  if (call.family == Family::Fetch) textureStep = textureStepOf(open.scene, open.step);
  if (call.family == Family::CreateTexture) textureStep = open.step;
  const bool hasRectangle = hasRectangleControls(call);
  if (hasRectangle && section("section.call", true)) rectanglePanel(workspace, open);
  if (textureStep && section("section.texture", true)) texturePanel(workspace, open, *textureStep);
  if ((call.id == CallId::Tex2D || call.id == CallId::Tex1Dfetch) && section("section.sampling", true))
    samplingPanel(workspace, open);

  const bool isOnlyForm = !hasRectangle && !textureStep;
  ImGui::PushID(isOnlyForm ? "only" : "extra");
  if (section("section.arguments", isOnlyForm)) argumentsPanel(workspace, open);
  ImGui::PopID();
  ImGui::PopID();
}

}  // namespace pitchlab
