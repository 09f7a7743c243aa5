#include "app/ui/shell/workspace.hpp"

#include <algorithm>
#include <utility>

#include "core/engine/module/module.hpp"

namespace pitchlab {
namespace {

bool haveSameDrawing(const Snapshot& a, const Snapshot& b) {
  return a.bench && b.bench && a.bench->type == b.bench->type && a.bench->source.width == b.bench->source.width &&
         a.bench->source.height == b.bench->source.height && a.bench->values(a.scene) == b.bench->values(b.scene);
}

bool stillExists(const Inspection& inspection, const Plan& plan) {
  const auto [id, offset] = inspection.cell;
  return id < plan.buffers.size() && plan.buffers[id].isAliveAfter(inspection.step) && offset < plan.buffers[id].size;
}

}  // namespace

Workspace::Workspace(const Backends& backends, const std::function<void()>& wakeWindow)
    : wake(wakeWindow),
      compiling(backends, wake),
      documents_{OpenDocument(startingCopyScene(), [this] { followSnapshot(); }),
                 OpenDocument(startingTextureScene(), [this] { followSnapshot(); })} {
  followSnapshot();
}

Tab Workspace::tabFor(const Scene& scene) {
  const bool hasTexture =
      std::ranges::any_of(scene.steps, [](const Step& step) { return step.call->family == Family::CreateTexture; });
  return hasTexture ? Tab::Texture : Tab::Copy;
}

const std::shared_ptr<const SubjectRequest>& Workspace::request() {
  const auto open = snapshot();
  const bool isCurrent = requested_.lock() == open && request_->probe == selection.probe &&
                         request_->allAddressModes == selection.showsAllAddressModes &&
                         request_->rowsDone == selection.rowsDone && request_->sideBySide == selection.sideBySide;
  if (isCurrent) return request_;
  requested_ = open;
  request_ = std::make_shared<const SubjectRequest>(SubjectRequest{open->sceneWithoutDraft(), open->step,
                                                                   selection.probe, selection.showsAllAddressModes,
                                                                   selection.rowsDone, selection.sideBySide});
  return request_;
}

// Drops what the user was looking at, as far as a new snapshot has made it meaningless.
void Workspace::followSnapshot() {
  const auto now = snapshot();
  const auto before = std::exchange(followed_, now);
  if (before == now) return;
  if (before && !haveSameDrawing(*before, *now)) drawnLast_ = tab_;
  if (before && before->scene.steps.size() != now->scene.steps.size()) selection.inspection.reset();
  if (before && before->step != now->step && !selection.sideBySide) view().cameras = {};
  if (!before || before->step != now->step)
    view().threads = {view().threads.colouring, view().threads.scope, {}, {}, {}, {}};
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
  return whenCompiled(std::move(*edited), [this, step](Scene compiled) {
    const auto before = snapshot();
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

void Workspace::switchTo(Tab tab) {
  if (tab == tab_) return;
  current().endGesture();
  const auto left = snapshot();
  tab_ = tab;
  clearSelection();
  current().forgetMistake();
  if (drawnLast_ != otherTab() || !document().path().empty() || haveSameDrawing(*left, *snapshot())) return;

  // Bring the drawing along.
  const Snapshot& other = *left;
  const auto open = snapshot();
  if (!other.bench || !open->bench) return;
  Bench bench = *open->bench;
  bench.type = other.bench->type;
  bench.source.width = other.bench->source.width;
  bench.source.height = other.bench->source.height;
  const auto rebuilt = rebuildBench(open->scene, open->plan, bench, other.bench->values(other.scene));
  if (!rebuilt) return notify({rebuilt.error()});
  report(whenCompiled(
      *rebuilt, [this](Scene compiled) { return current().edit(std::move(compiled), {}, OpenDocument::Author::App); }));
  endGesture();
}

void Workspace::open(Document document) {
  ++openings_;
  current().endGesture();
  tab_ = tabFor(document.scene());
  // A fresh scene's drawing must not replace unsaved work in the other tab.
  drawnLast_ = in(otherTab()).needsSaving() ? std::nullopt : std::optional(tab_);
  view() = {};
  clearSelection();
  const size_t step = mostTellingStep(document.scene());
  current().open(std::move(document), step);
}

void Workspace::startWith(const Scene& scene) {
  report(whenCompiled(scene, [this](const Scene& compiled) {
    ++openings_;
    substitute({}, 0, History::Clear);
    auto edited = current().edit(compiled, mostTellingStep(compiled));
    current().endGesture();
    drawnLast_.reset();
    return edited;
  }));
}

void Workspace::substitute(const Scene& scene, size_t step, History history) {
  current().endGesture();
  if (history == History::Clear) {
    view() = {};
    current().open(Document(planScene(scene) ? scene : Scene()), step);
  }
  clearSelection();
  report(current().substitute(scene, step));
  // Its drawing stays here, and the other tab's stays there.
  drawnLast_.reset();
}

}  // namespace pitchlab
