#include "app/ui/panels/canvas/lanes_bar.hpp"

#include "app/ui/widgets/painter.hpp"
#include "app/ui/widgets/widgets.hpp"
#include "app/view/stream_lanes.hpp"
#include "core/analysis/account/describe.hpp"
#include "core/base/text.hpp"

namespace pitchlab {

std::optional<size_t> lanesBar(const Subject& subject, const Box& box) {
  const Diagnosis& diagnosis = *subject.diagnosis;
  Picture picture = newPicture();
  const std::vector<StepBox> steps =
      drawLanes(picture, box, diagnosis.scene, diagnosis.order, diagnosis.folds, subject.request.step);
  paint(picture);
  std::optional<size_t> clicked;
  for (const auto& [step, place, fold] : steps) {
    const std::string number = std::to_string(step + 1);
    const std::string title = stepTitle(diagnosis.scene.steps[step]);
    std::string tip = fold != nullptr ? foldText(*fold) : tr("order.lanes_tip", number, title);
    for (const Finding& finding : diagnosis.findingsAt(step)) tip += "\n" + finding.message;
    const Control control{"lane/" + number, title, tip};
    ImGui::SetCursorScreenPos(vectorOf(place.corner()));
    if (ImGui::InvisibleButton(control.id.c_str(), vectorOf({place.width(), place.height()}))) clicked = step;
    if (ImGui::IsItemHovered()) ImGui::SetMouseCursor(ImGuiMouseCursor_Hand);
    finishControl(control);
  }
  return clicked;
}

}  // namespace pitchlab
