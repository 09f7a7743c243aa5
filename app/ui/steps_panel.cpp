#include "app/ui/form.hpp"
#include "app/ui/painter.hpp"
#include "core/base/text.hpp"

namespace pitchlab {
namespace {

constexpr float kRowHeight = 20;
constexpr size_t kRowsInSight = 9;

void stepRow(Workspace& workspace, const Snapshot& open, const Subject* subject, size_t step) {
  const bool hasRun = subject != nullptr && step <= subject->request.step && step <= open.step;
  const std::string title = stepTitle(open.scene.steps[step]);
  const std::string outcome = hasRun ? outcomeText(subject->trace(), step) : tr("steps.not_run");
  const Control control{"step/" + std::to_string(step + 1), title, tr("steps.tip", title, outcome)};
  const Point at = pointOf(ImGui::GetCursorScreenPos()) + Point{0, kRowHeight / 2};
  const double width = ImGui::GetContentRegionAvail().x;
  if (ImGui::Selectable(("##" + control.id).c_str(), step == open.step, 0, {0, kRowHeight})) workspace.showStep(step);
  finishControl(control);

  Picture picture = newPicture();
  const double number = picture.widthOf(std::to_string(open.scene.steps.size()), {Font::Mono, 14, {}}) + 4;
  picture.text(at + Point{number, 0}, std::to_string(step + 1), {Font::Mono, 14, theme().muted, Align::Right});
  picture.fittedText(at + Point{number + 8, 0}, title, {Font::Mono, 14, hasRun ? theme().ink : theme().muted},
                     width - number - 26);
  if (hasRun) {
    const bool isFine = subject->trace().steps[step].succeeded && !subject->plan().steps[step].verdict.problem;
    picture.text(at + Point{width - 2, 0}, isFine ? "✓" : "✗",
                 {Font::Sans, 15, isFine ? theme().good : theme().alarm, Align::Right});
  }
  paint(picture);
}

}  // namespace

void stepsPanel(Workspace& workspace, const Snapshot& open, const Subject* subject) {
  const float rowStride = kRowHeight + ImGui::GetStyle().ItemSpacing.y;
  const size_t count = open.scene.steps.size();
  ImGui::BeginChild("steps", {0, rowStride * static_cast<float>(std::min(count, kRowsInSight))});
  ImGuiListClipper clipper;
  clipper.Begin(static_cast<int>(count), rowStride);
  while (clipper.Step()) {
    for (int step = clipper.DisplayStart; step < clipper.DisplayEnd; ++step)
      stepRow(workspace, open, subject, static_cast<size_t>(step));
  }
  ImGui::EndChild();
}

}  // namespace pitchlab
