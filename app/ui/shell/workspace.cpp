#include "app/ui/shell/workspace.hpp"

#include <algorithm>
#include <utility>

#include "core/engine/module/module.hpp"
#include "core/formats/table/scene_data.hpp"

namespace pitchlab {
namespace {

std::optional<Drawing> drawingIn(const Snapshot& open) { return drawingOf(open.scene, open.plan, open.bench); }

bool stillExists(const Inspection& inspection, const Plan& plan) {
  const auto [id, offset] = inspection.cell;
  return id < plan.buffers.size() && plan.buffers[id].isAliveAfter(inspection.step) && offset < plan.buffers[id].size;
}

// A result that disagrees with its program's own reference is compared unasked, unless the user has set up another
// comparison. It stays so after the next run, which then shows whether it is mended.
void followRecording(const Scene& scene, std::optional<Expectation>& expectation) {
  const bool isUsersOwn = expectation && (expectation->kind != Expectation::Kind::Reference || expectation->tolerance);
  if (auto failed = isUsersOwn ? std::nullopt : failedReferenceIn(scene)) expectation = std::move(failed);
}

}  // namespace

Workspace::Workspace(const Backends& backends, const std::function<void()>& wakeWindow)
    : wake(wakeWindow),
      compiling(backends, wake),
      documents_{OpenDocument(startingCopyScene(), [this] { followSnapshot(); }),
                 OpenDocument(startingTextureScene(), [this] { followSnapshot(); }),
                 OpenDocument(Scene(), [this] { followSnapshot(); })} {
  followSnapshot();
}

Tab Workspace::tabFor(const Scene& scene) {
  const auto has = [&](Family family) {
    return std::ranges::any_of(scene.steps, [&](const Step& step) { return step.call->family == family; });
  };
  if (has(Family::CreateTexture)) return Tab::Texture;
  // A program that does not compile has no steps to tell by.
  return has(Family::Launch) || (scene.recording && scene.steps.empty()) ? Tab::Kernel : Tab::Copy;
}

const std::shared_ptr<const SubjectRequest>& Workspace::request() {
  const auto open = snapshot();
  const bool isCurrent = requested_.lock() == open && request_->probe == selection.probe &&
                         request_->allAddressModes == selection.showsAllAddressModes &&
                         request_->rowsDone == selection.rowsDone && request_->sideBySide == selection.sideBySide &&
                         request_->expectation == selection.expectation &&
                         request_->colourRange == selection.colourRange;
  if (isCurrent) return request_;
  requested_ = open;
  request_ = std::make_shared<const SubjectRequest>(
      SubjectRequest{open->sceneWithoutDraft(), open->step, selection.probe, selection.showsAllAddressModes,
                     selection.rowsDone, selection.sideBySide, selection.expectation, selection.colourRange});
  return request_;
}

// Drops what the user was looking at, as far as a new snapshot has made it meaningless.
void Workspace::followSnapshot() {
  const auto now = snapshot();
  const auto before = std::exchange(followed_, now);
  if (before == now) return;
  if (before && drawingIn(*now) && drawingIn(*before) != drawingIn(*now)) noteNewDrawing();
  if (before && before->scene.steps.size() != now->scene.steps.size()) selection.inspection.reset();
  if (before && before->step != now->step && !selection.sideBySide) view().cameras = {};
  if (!before || before->step != now->step)
    view().threads = {view().threads.colouring, view().threads.scope, {}, {}, {}, {}};
  if (!before || before->scene.recording.get() != now->scene.recording.get())
    followRecording(now->scene, selection.expectation);
  selection.rowsDone.reset();
  updateView();
}

void Workspace::updateView() {
  const auto open = snapshot();
  std::optional<Inspection>& inspection = selection.inspection;
  if (inspection && !stillExists(*inspection, open->plan)) inspection.reset();
  view().selected = inspection ? std::optional(inspection->cell) : std::nullopt;
  // With one copy, or for a fetch or a launch, the strip has something better to show.
  const bool runsThreads = open->isAt(Family::Fetch) || open->isAt(Family::Launch);
  view().showsMap = selection.showsMap.value_or(!open->bench && open->scene.steps.size() > 3 && !runsThreads);
}

// Before another scene comes on show. The map and the four address modes are a matter of taste, and stay.
void Workspace::clearSelection() {
  followed_.reset();
  selection.probe.reset();
  selection.sideBySide.reset();
  selection.inspection.reset();
  notice.reset();
}

Result<Done> Workspace::whenCompiled(Scene scene, const std::function<Result<Done>(Scene)>& use) {
  if (!needsCompiling(scene) && !compiling.isBusy()) return use(std::move(scene));
  const auto compile = [scene = std::move(scene)](const Backends& backends, const std::stop_token& stop) {
    return withCompiledSource(scene, *backends.compiler, stop);
  };
  return compiling.run(compile, use);
}

Result<Done> Workspace::tryEdit(Result<Scene> edited, std::optional<size_t> step) {
  if (!edited) return Failure{edited.error()};
  // An edit is a whole scene, so one that is made while another compiles would take that one back. New input waits
  // meanwhile (see Application), which leaves a slider that is being held, and that offers its edit again each frame.
  if (compiling.isBusy()) return Done{};
  return whenCompiled(std::move(*edited), [this, step](Scene compiled) -> Result<Done> {
    const auto before = snapshot();
    // Without a compiler, the user could not mend it.
    const Compiled* made = compiled.source.empty() ? nullptr : compiled.compiled.result.get();
    if (made != nullptr && !made->module && before->plan.sourceError.empty() && !canCompile())
      return Failure{made->summary()};
    auto applied = current().edit(std::move(compiled), step);
    if (snapshot() != before) notice.reset();
    return applied;
  });
}

Result<Done> Workspace::tryCompilingEdit(CompilingEdit make) {
  if (compiling.isBusy()) return Done{};
  const auto work = [open = snapshot(), make = std::move(make)](const Backends& backends,
                                                                const std::stop_token& /*stop*/) {
    return make(*open, *backends.compiler);
  };
  return compiling.run(work, [this](const Result<Scene>& edited) { return tryEdit(edited); });
}

void Workspace::endGesture() {
  // An edit that is still compiling belongs to the gesture that ends here.
  compiling.afterwards([this] { current().endGesture(); });
}

void Workspace::tryMistake(const Mistake& mistake) {
  notice.reset();
  report(whenCompiled(mistake.scene, [this, step = mistake.step](const Scene& compiled) {
    return current().tryMistake(compiled, step);
  }));
}

void Workspace::showStep(size_t step, std::optional<int64_t> rows) {
  if (step != snapshot()->step) {
    selection.probe.reset();
    selection.inspection.reset();
    current().replan(step);
  }
  selection.rowsDone = rows && *rows < snapshot()->rows.count ? rows : std::nullopt;
}

void Workspace::useProfile(const DeviceProfile& profile) {
  for (OpenDocument& each : documents_) each.useProfile(profile);
}

void Workspace::enter(Tab tab) {
  leftBehind_.at(static_cast<size_t>(tab_)) = selection;
  tab_ = tab;
  selection.expectation = leftBehind_.at(static_cast<size_t>(tab)).expectation;
  selection.colourRange = leftBehind_.at(static_cast<size_t>(tab)).colourRange;
}

void Workspace::noteNewDrawing() {
  drawingNumbers_.at(static_cast<size_t>(tab_)) = std::ranges::max(drawingNumbers_) + 1;
  drawnIn_ = tab_;
}

// What a tab has had to make of a drawing, such as a grey one of a photograph, is no new drawing.
void Workspace::takeLatestDrawing() {
  const auto own = static_cast<size_t>(tab_);
  const int64_t latest = std::ranges::max(drawingNumbers_);
  const auto drawing = drawingIn(*in(drawnIn_).snapshot());
  const auto open = snapshot();
  if (drawingNumbers_.at(own) == latest || !document().path().empty() || !drawing || !drawingIn(*open) ||
      drawing == drawingIn(*open))
    return;
  const auto rebuilt = benchWith(*drawing, open->scene, open->plan);
  if (!rebuilt) return notify({rebuilt.error()});
  report(whenCompiled(*rebuilt, [this, own, latest, origin = drawnIn_](Scene compiled) {
    auto edited = current().edit(std::move(compiled), {}, OpenDocument::Author::App);
    drawingNumbers_.at(own) = latest;
    drawnIn_ = origin;
    return edited;
  }));
  endGesture();
}

void Workspace::switchTo(Tab tab) {
  if (tab == tab_) return;
  current().endGesture();
  enter(tab);
  clearSelection();
  current().forgetMistake();
  if (tab != Tab::Kernel || !isKernelTabBlank_) return takeLatestDrawing();
  report(whenCompiled(startingKernelScene(), [this](const Scene& compiled) {
    if (tab_ != Tab::Kernel || !std::exchange(isKernelTabBlank_, false)) return Done{};
    followed_.reset();
    current().open(Document(compiled), mostTellingStep(compiled));
    takeLatestDrawing();
    return Done{};
  }));
}

void Workspace::startAgain() {
  constexpr std::array kStartingScenes{startingCopyScene, startingTextureScene, startingKernelScene};
  report(whenCompiled(kStartingScenes.at(static_cast<size_t>(tab_))(), [this](const Scene& compiled) {
    open(Document(compiled));
    return Done{};
  }));
}

void Workspace::open(Document document, std::optional<Tab> tab) {
  ++openings_;
  current().endGesture();
  enter(tab.value_or(tabFor(document.scene())));
  if (tab_ == Tab::Kernel) isKernelTabBlank_ = false;
  noteNewDrawing();
  // A fresh scene's drawing must not replace unsaved work in another tab.
  for (const Tab other : kTabs) {
    if (in(other).needsSaving()) drawingNumbers_.at(static_cast<size_t>(other)) = std::ranges::max(drawingNumbers_);
  }
  view() = {};
  clearSelection();
  selection.expectation.reset();
  selection.colourRange.reset();
  const size_t step = mostTellingStep(document.scene());
  current().open(std::move(document), step);
}

void Workspace::startWith(const Scene& scene) {
  report(whenCompiled(scene, [this](const Scene& compiled) {
    ++openings_;
    substitute({}, 0, History::Clear);
    auto edited = current().edit(compiled, mostTellingStep(compiled));
    current().endGesture();
    drawingNumbers_ = {};
    return edited;
  }));
}

void Workspace::substitute(const Scene& scene, size_t step, History history) {
  current().endGesture();
  if (history == History::Clear) {
    view() = {};
    selection.expectation.reset();
    selection.colourRange.reset();
    current().open(Document(planScene(scene) ? scene : Scene()), step);
  }
  clearSelection();
  report(current().substitute(scene, step));
  // Its drawing stays here, and the other tabs keep theirs.
  drawingNumbers_ = {};
}

}  // namespace pitchlab
