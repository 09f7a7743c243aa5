#include "app/ui/workspace.hpp"

#include "core/base/text.hpp"
#include "core/scene/scene_file.hpp"

namespace pitchlab {
namespace {

// The last step that moves data has the most to show.
size_t mostTellingStep(const Scene& scene) {
  for (size_t step = scene.steps.size(); step-- > 0;) {
    const Family family = scene.steps[step].call->family;
    if (family == Family::Copy || family == Family::Fill || family == Family::Fetch) return step;
  }
  return scene.steps.empty() ? 0 : scene.steps.size() - 1;
}

bool haveSameDrawing(const Snapshot& a, const Snapshot& b) {
  return a.bench && b.bench && a.bench->type == b.bench->type && a.bench->source.width == b.bench->source.width &&
         a.bench->source.height == b.bench->source.height && a.bench->values(a.scene) == b.bench->values(b.scene);
}

}  // namespace

Workspace::Workspace() : sheets_{{{Document(startingCopyScene())}, {Document(startingTextureScene())}}} {
  for (Sheet& each : sheets_) each.step = mostTellingStep(each.document.scene());
  replan();
}

bool Workspace::needsSaving(Tab tab) const {
  return sheets_.at(static_cast<size_t>(tab)).wasEdited && document(tab).hasUnsavedChanges();
}

SubjectRequest Workspace::request() const { return {snapshot_->scene, snapshot_->step, probe, showsAllAddressModes}; }

bool Workspace::isShownBy(const Subject& subject) const {
  return subject.request.step == snapshot_->step && subject.request.scene == snapshot_->scene;
}

void Workspace::adopt(Plan plan) {
  const Scene& scene = document().scene();
  // Moving a source to the device adds steps before the call, and the call should stay on show.
  if (sheet().step >= scene.steps.size() || (snapshot_ && snapshot_->scene.steps.size() != scene.steps.size())) {
    sheet().step = mostTellingStep(scene);
  }
  const auto bench = readBench(scene, plan);
  const auto before =
      std::exchange(snapshot_, std::make_shared<Snapshot>(Snapshot{scene, std::move(plan), bench, sheet().step}));
  if (before && !haveSameDrawing(*before, *snapshot_)) drawnLast_ = tab_;
}

void Workspace::replan() {
  auto plan = planScene(document().scene(), profile_);
  // Every open scene has planned for the measured profile; a GPU with a wider pitch may pass a limit.
  adopt(plan ? std::move(*plan) : std::move(*planScene(document().scene())));
}

Result<Done> Workspace::tryEdit(Scene edited) {
  if (edited == document().scene()) return Done{};
  if (const auto plan = planScene(edited); !plan) return Failure{plan.error()};
  sheet().document.edit(std::move(edited));
  sheet().wasEdited = true;
  notice.reset();
  replan();
  return Done{};
}

void Workspace::edit(const Result<Scene>& edited) {
  const auto result = edited ? tryEdit(*edited) : Failure{edited.error()};
  if (!result) notice = Notice{result.error()};
}

void Workspace::cancelGesture() {
  sheet().document.cancelGesture();
  replan();
}

void Workspace::undo() {
  sheet().document.undo();
  replan();
}

void Workspace::redo() {
  sheet().document.redo();
  replan();
}

void Workspace::showStep(size_t step) {
  sheet().step = step;
  view().cameras = {};
  probe.reset();
  replan();
}

void Workspace::useProfile(const DeviceProfile& profile) {
  if (profile.name == profile_.name) return;
  profile_ = profile;
  replan();
}

void Workspace::switchTo(Tab tab) {
  if (tab == tab_) return;
  endGesture();
  const auto left = std::exchange(snapshot_, nullptr);
  tab_ = tab;
  notice.reset();
  replan();
  if (drawnLast_ == otherTab() && document().path().empty() && !haveSameDrawing(*left, *snapshot_))
    bringDrawingFrom(*left);
}

void Workspace::bringDrawingFrom(const Snapshot& other) {
  if (!other.bench || !snapshot_->bench) return;
  Bench bench = *snapshot_->bench;
  bench.type = other.bench->type;
  bench.source.width = other.bench->source.width;
  bench.source.height = other.bench->source.height;
  const bool wasEdited = sheet().wasEdited;
  edit(rebuildBench(snapshot_->scene, snapshot_->plan, bench, other.bench->values(other.scene)));
  endGesture();
  sheet().wasEdited = wasEdited;
}

Result<Document> Workspace::load(const std::string& path) {
  const auto failure = [&](const std::string& cause) {
    return Failure{tr("notice.not_opened", withoutControlCharacters(path), cause)};
  };
  auto scene = loadScene(path);
  if (!scene) return failure(scene.error());
  if (const auto plan = planScene(*scene); !plan) return failure(plan.error());
  return Document(std::move(*scene), path);
}

Tab Workspace::tabFor(const Scene& scene) {
  const bool hasTexture =
      std::ranges::any_of(scene.steps, [](const Step& step) { return step.call->family == Family::CreateTexture; });
  return hasTexture ? Tab::Texture : Tab::Copy;
}

void Workspace::open(Document document) {
  endGesture();
  tab_ = tabFor(document.scene());
  // A fresh scene's drawing must not replace unsaved work in the other tab.
  drawnLast_ = needsSaving(otherTab()) ? std::nullopt : std::optional(tab_);
  const size_t step = mostTellingStep(document.scene());
  sheet() = {std::move(document), step};
  snapshot_.reset();
  probe.reset();
  notice.reset();
  replan();
}

Result<Done> Workspace::saveAs(const std::string& path) {
  auto saved = sheet().document.saveAs(path);
  if (!saved) return saved;
  // From now on even an undo is a change to the user's file.
  sheet().wasEdited = true;
  notice = Notice{tr("notice.saved", withoutControlCharacters(path)), false};
  return saved;
}

}  // namespace pitchlab
