#include "app/ui/dialogs/author_dialog.hpp"

#include "app/figure/local_title.hpp"
#include "app/ui/widgets/dialog.hpp"
#include "app/ui/widgets/form.hpp"
#include "core/analysis/account/describe.hpp"
#include "core/base/text.hpp"

namespace pitchlab {
Result<Done> AuthorDialog::open(const Snapshot& shown) {
  if (!shown.hasSteps()) return Failure{tr("author.no_steps")};
  if (draft_.narration.size() != shown.scene.steps.size()) {
    draft_ = {};
    draft_.title = localTitleOf(shown.scene);
    for (const Step& step : shown.scene.steps) draft_.narration.push_back(step.note);
  }
  draft_.step = shown.step;
  starts_ = startsFor(shown.scene, shown.step);
  start_ = 0;
  refusal.clear();
  return Done{};
}

void AuthorDialog::drawNarration(const Scene& scene) {
  heading(tr("author.steps"));
  const float rows = std::min(static_cast<float>(scene.steps.size()), ImGui::GetIO().DisplaySize.y > 700 ? 6.4F : 4.4F);
  const Child child("steps", {0, rows * ImGui::GetFrameHeightWithSpacing()}, ImGuiChildFlags_NavFlattened);
  for (size_t step = 0; step < scene.steps.size(); ++step) {
    const std::string number = std::to_string(step + 1);
    textRow({"author.narration/" + number, number + "  " + stepTitle(scene.steps[step]), tr("author.narration.tip")},
            draft_.narration[step], 230);
  }
}

bool AuthorDialog::draw(const Scene& scene, const std::function<void(const LessonDraft&)>& save) {
  // A file may have been dropped on the window.
  if (scene.steps.size() != draft_.narration.size()) return true;
  textRow("author.title", draft_.title);
  textRow("author.question", draft_.question);
  drawNarration(scene);

  // The prediction, the slider and the challenge.
  constexpr float kListWidth = 340;
  heading(tr("author.extras", static_cast<int64_t>(draft_.step) + 1));
  textRow("author.predict", draft_.predictedCell);
  std::vector<std::string> defines{tr("author.no_slider")};
  for (const Define& define : scene.defines) defines.push_back(define.name);
  const size_t current = positionIn(defines, draft_.slider);
  if (const auto chosen = dropdownRow("author.slider", defines, current % defines.size(), kListWidth))
    draft_.slider = *chosen == 0 ? "" : defines[*chosen];
  ImGui::BeginDisabled(starts_.empty());
  textRow("author.challenge", draft_.challenge);
  const auto names = labelsOf(starts_, [](const Mistake& mistake) { return tr(mistake.key); });
  start_ = dropdownRow("author.start", names, start_, kListWidth).value_or(start_);
  textRow("author.hint", draft_.hint);
  ImGui::EndDisabled();

  if (!refusal.empty()) wrappedText(refusal, theme().alarm);
  if (mainButton("author.save")) {
    LessonDraft finished = draft_;
    if (starts_.empty()) finished.challenge.clear();
    if (!starts_.empty()) finished.start = starts_[start_];
    save(finished);
  }
  return cancelButton("dialog.cancel", !ImGui::GetIO().WantTextInput);
}

}  // namespace pitchlab
