#include "core/document/open_document.hpp"

#include <algorithm>

#include "core/base/common_ends.hpp"
#include "core/base/text.hpp"

namespace pitchlab {
namespace {

// Follows a step through an edit that added or removed steps. One that was itself changed goes to the last that
// changed.
size_t stepAfterEdit(const std::vector<Step>& before, const std::vector<Step>& now, size_t step) {
  if (now.empty()) return 0;
  if (before.size() == now.size()) return step;
  const CommonEnds same = commonEndsOf(before, now);
  if (step < same.start) return step;
  return now.size() - std::clamp<size_t>(std::min(before.size() - step, same.end + 1), 1, now.size());
}

// The program's host code and kernels keep the value that they were built with, so only some steps would follow.
bool changesRecordedDefine(const Scene& before, const Scene& after) {
  return after.recording && std::ranges::any_of(before.defines, [&](const Define& define) {
           const Define* now = after.findDefine(define.name);
           return now != nullptr && now->expression != define.expression;
         });
}

}  // namespace

OpenDocument::OpenDocument(Scene scene, std::function<void()> onSnapshot) : document_(std::move(scene)) {
  replan(mostTellingStep(document_.scene()));
  onSnapshot_ = std::move(onSnapshot);
}

void OpenDocument::replan(std::optional<size_t> step) {
  const Scene& scene = document_.scene();
  if (!snapshot_ || snapshot_->scene != scene) ++revision_;
  needsSaving_ = hasUsersWork_ && document_.hasUnsavedChanges();
  auto plan = planScene(scene, profile_);
  // Every open scene has planned for the measured profile; a GPU with a wider pitch may pass a limit.
  if (!plan) plan = planScene(scene);
  const size_t wanted = step ? *step : stepAfterEdit(snapshot_->scene.steps, scene.steps, snapshot_->step);
  const size_t shown = scene.steps.empty() ? 0 : std::min(wanted, scene.steps.size() - 1);
  const auto bench = readBench(scene, *plan);
  const RowsOfStep rows = scene.steps.empty() ? RowsOfStep() : rowsOfStep(*plan, shown);
  MistakeState mistake = MistakeState::NotTried;
  if (tried_ && tried_->right == scene) mistake = MistakeState::ShowsRight;
  if (tried_ && tried_->wrong == scene) mistake = MistakeState::ShowsMistake;
  snapshot_ = std::make_shared<Snapshot>(Snapshot{scene, std::move(*plan), bench, shown, rows, mistake});
  if (onSnapshot_) onSnapshot_();
}

void OpenDocument::replanAfterUsersEdit() {
  hasUsersWork_ = true;
  tried_.reset();
  replan();
}

void OpenDocument::useProfile(const DeviceProfile& profile) {
  if (profile.name == profile_.name) return;
  profile_ = profile;
  replan();
}

Result<Done> OpenDocument::edit(Scene edited, std::optional<size_t> step, Author author) {
  edited.sourceDraft = document_.scene().sourceDraft;
  if (edited == document_.scene()) return Done{};
  if (changesRecordedDefine(document_.scene(), edited)) return Failure{tr("arguments.recorded_defines")};
  if (const auto plan = planScene(edited); !plan) return Failure{plan.error()};
  document_.edit(std::move(edited));
  if (author == Author::User) hasUsersWork_ = true;
  tried_.reset();
  replan(step);
  return Done{};
}

void OpenDocument::setDraft(std::vector<std::string> lines) {
  Scene edited = snapshot_->sceneWithoutDraft();
  if (lines != edited.source) edited.sourceDraft = std::move(lines);
  document_.edit(std::move(edited));
  replanAfterUsersEdit();
}

void OpenDocument::adoptDraft(Scene compiled) {
  document_.amend(std::move(compiled));
  replanAfterUsersEdit();
}

void OpenDocument::apply(void (Document::*change)()) {
  (document_.*change)();
  replan();
}

void OpenDocument::open(Document document, size_t step) {
  document_ = std::move(document);
  ++revision_;
  // Only recovered work comes with changes.
  hasUsersWork_ = document_.hasUnsavedChanges();
  tried_.reset();
  replan(step);
}

Result<Done> OpenDocument::substitute(const Scene& scene, size_t step) {
  const auto plan = planScene(scene);
  if (plan && scene != document_.scene()) {
    document_.editAsOneGesture(scene);
    hasUsersWork_ = false;
  }
  tried_.reset();
  replan(step);
  return plan ? Result(Done{}) : Failure{plan.error()};
}

void OpenDocument::reload(const Document& fresh) {
  document_.reload(fresh);
  replanAfterUsersEdit();
}

Result<Done> OpenDocument::saveAs(const std::string& path, const std::optional<CarriedKernels>& kernels) {
  auto saved = document_.saveAs(path, kernels);
  if (!saved) return saved;
  // From here on even an undo is a change to the user's file.
  hasUsersWork_ = true;
  needsSaving_ = false;
  return saved;
}

Result<Done> OpenDocument::tryMistake(const Scene& wrong, size_t step) {
  TriedMistake tried{document_.scene(), snapshot_->step, wrong, step};
  endGesture();
  if (auto edited = edit(wrong, step); !edited) return edited;
  endGesture();
  tried_ = std::move(tried);
  replan();
  return Done{};
}

void OpenDocument::showMistake(bool isShown) {
  if (!tried_) return;
  if (isShown && snapshot_->mistake == MistakeState::ShowsRight) {
    document_.redo();
    replan(tried_->wrongStep);
  } else if (!isShown && snapshot_->mistake == MistakeState::ShowsMistake) {
    document_.undo();
    replan(tried_->rightStep);
  }
}

void OpenDocument::forgetMistake() {
  tried_.reset();
  replan();
}

}  // namespace pitchlab
