#include "app/ui/dialogs/figure_dialog.hpp"

#include "app/figure/named_figures.hpp"
#include "app/ui/widgets/dialog.hpp"
#include "app/ui/widgets/form.hpp"

namespace pitchlab {
FigureDialog::FigureDialog(std::function<void()> wake) : preview(std::move(wake)) {
  // Sharp on a slide.
  choices.spec.scale = 2;
  choices.spec.language = language();
}

FigureSpec FigureDialog::styled(FigureSpec shown) const {
  const bool showsMap = shown.panels.has(FigurePanel::Map);
  copyLook(choices.spec, shown);
  shown.panels.set(FigurePanel::Map, showsMap);
  // Figures follow the window into another language, unless they were given one of their own.
  if (shown.language == windowLanguage_) shown.language = language();
  // Giving a program away is asked for each time.
  if (shown.withScene == true) shown.withScene.reset();
  return shown;
}

void FigureDialog::open(const Snapshot& open, const FigureSpec& shown) {
  shown_ = styled(shown);
  windowLanguage_ = language();
  choose(open, shown_);
  preview.forget();
}

void FigureDialog::choose(const Snapshot& open, const FigureSpec& spec) {
  choices.spec = spec;
  mistakes_ = mistakesFor(open.scene, open.plan, spec.step);
  refusal_.clear();
}

void FigureDialog::drawSavedFigures(const Snapshot& open) {
  const Scene& scene = open.scene;
  const std::vector<std::string> names = figureNames(scene);
  std::vector<std::string> labels{tr("exporting.on_show")};
  for (const std::string& name : names) labels.push_back(excerpt(name));
  const size_t current = positionIn(names, choices.spec.name);
  const auto chosen = dropdownRow("exporting.figure", labels, current < names.size() ? current + 1 : 0);
  if (!chosen) return;
  const Result<FigureSpec> spec = *chosen == 0 ? shown_ : readFigure(scene, names[*chosen - 1]);
  if (spec) choose(open, *spec);
  if (!spec) refusal_ = spec.error();
}

FigureDialog::Request FigureDialog::draw(SceneEditor& editor, const Snapshot& open, const Backends& backends) {
  constexpr float kFormWidth = 350;
  // A file may have been dropped on the window.
  if (choices.spec.step >= open.scene.steps.size()) return Request::Close;
  const float height = std::floor(std::min(ImGui::GetIO().DisplaySize.y * 0.89F - 130, 720.0F));
  const Box box = Box::at(nextCorner(), {freeWidth() - kFormWidth - 16, height});
  preview.draw(open.scene, choices.usableSpec(), backends, box);
  ImGui::SetCursorScreenPos(vectorOf(box.corner() + Point{16, 14}));
  wrappedText(refusal_.empty() ? preview.problem() : refusal_, theme().alarm, static_cast<float>(box.width() - 32));
  ImGui::SetCursorScreenPos(vectorOf({box.right + 16, box.top}));
  ImGui::BeginChild("form", {kFormWidth, height}, ImGuiChildFlags_NavFlattened);
  drawSavedFigures(open);
  figureForm(choices, open.scene, mistakes_);
  ImGui::EndChild();

  Request request = Request::None;
  if (mainButton("exporting.save", preview.problem().empty())) request = Request::Save;
  if (buttonIf(preview.problem().empty(), "exporting.copy", false, kDialogButton)) request = Request::Copy;
  ImGui::SameLine();
  if (cancelButton("exporting.close", !ImGui::GetIO().WantTextInput && !isCoveredByPopup())) request = Request::Close;

  // The name under which the scene keeps the figure.
  ImGui::SameLine(0, 30);
  inlineLabel(tr("exporting.name"));
  if (plainField("exporting.name", choices.spec.name, 130)) refusal_.clear();
  const bool exists = std::ranges::count(figureNames(open.scene), choices.spec.name) > 0;
  if (buttonAfter(kGap, exists ? "exporting.update" : "exporting.keep")) {
    const auto kept = editor.tryEdit(withFigure(open.scene, choices.usableSpec()));
    refusal_ = kept ? "" : kept.error();
  }
  if (exists && buttonAfter(kGap, "exporting.forget")) editor.edit(withoutFigure(open.scene, choices.spec.name));
  return request;
}

}  // namespace pitchlab
