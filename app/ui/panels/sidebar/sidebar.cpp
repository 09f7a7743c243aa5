#include "app/ui/panels/sidebar/sidebar.hpp"

#include "core/edit/controls.hpp"
#include "core/edit/sampling_grid.hpp"

namespace pitchlab {
namespace {

void stepSections(SceneEditor& editor, const Snapshot& open, Selection& selection) {
  if (open.bench && section("section.memory", false)) memoryPanel(editor, open, *open.bench);
  const auto drawing = open.isAt(Family::Launch) ? kernelDrawingOf(open.scene, open.plan) : std::nullopt;
  if (drawing && section("section.matrix", false)) drawingSizePanel(editor, open, *drawing);
  const CallInfo& call = *open.scene.steps[open.step].call;
  if (call.family == Family::Launch) {
    if (section("section.launch", true)) launchPanel(editor, open);
    return;
  }
  std::optional<size_t> textureStep;
  if (call.family == Family::Fetch) textureStep = textureStepOf(open.scene, open.step);
  // A surface has nothing to set but its array.
  if (call.family == Family::CreateTexture && call.id != CallId::CudaCreateSurfaceObject) textureStep = open.step;
  const bool hasRectangle = hasRectangleControls(call);
  if (hasRectangle && section("section.call", true)) rectanglePanel(editor, open);
  if (textureStep && section("section.texture", true)) texturePanel(editor, open, *textureStep, selection);
  if ((call.id == CallId::Tex2D || call.id == CallId::Tex1Dfetch) && section("section.sampling", true))
    samplingPanel(editor, open);

  const bool isOnlyForm = !hasRectangle && !textureStep;
  ImGui::PushID(isOnlyForm ? "only" : "extra");
  if (section("section.arguments", isOnlyForm)) argumentsPanel(editor, open);
  ImGui::PopID();
}

}  // namespace

SidebarRequests sidebar(SceneEditor& editor, const Snapshot& open, const Subject* subject, Selection& selection) {
  SidebarRequests requests;
  if (section("section.steps", true)) requests.pastes = stepsPanel(editor, open, subject);
  if (open.hasSteps()) stepSections(editor, open, selection);
  if (section("section.names", false)) {
    definesPanel(editor, open);
    requests.editsSource = button("arguments.source");
  }
  return requests;
}

}  // namespace pitchlab
