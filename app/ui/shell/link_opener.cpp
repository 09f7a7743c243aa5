#include "app/ui/shell/link_opener.hpp"
#include "app/lesson/course.hpp"
#include "app/lesson/launch_facts.hpp"
#include "app/ui/shell/shown_view.hpp"
#include "core/engine/module/module.hpp"
#include "core/formats/scene_loading.hpp"

namespace pitchlab {
namespace {

Failure notOpened(const std::string& cause) { return {tr("link.not_opened", cause)}; }

std::string pathOfPublished(const std::string& name) { return std::string(kPublishedFolder) + name + ".json"; }

// What a link leads to: a lesson, a scene, or a lesson with the learner's scene.
struct Destination {
  std::string lesson;
  std::optional<Scene> scene;
};

// Throws InputError.
Destination destinationOf(const Link& link, const std::string& ownFile, Compiler& compiler,
                          const std::stop_token& stop) {
  Destination found{link.lesson, {}};
  const std::string file = link.published.empty() ? ownFile : pathOfPublished(link.published);
  const auto stored = file.empty() ? Failure{} : readSceneFile(file);
  if (!stored && !link.published.empty()) throw InputError(tr("link.not_published", link.published));
  if (stored && hasLesson(*stored)) found.lesson = file;
  if (stored && found.lesson.empty()) found.scene = *stored;
  if (!link.scene.empty()) found.scene = required(sceneOf(link));
  if (!found.scene) return found;
  if (stored && !found.scene->kernels.packed) found.scene->kernels = stored->kernels;
  found.scene = withCompiledSource(std::move(*found.scene), compiler, stop);
  required(planScene(*found.scene));
  return found;
}

}  // namespace

Result<Done> LinkOpener::open(std::string_view address) {
  const auto link = readLink(address);
  return link ? show(*link, "", {}) : notOpened(link.error());
}

Result<Done> LinkOpener::resume(std::string_view address, Tab tab, const std::string& file, bool keepsWork) {
  const auto link = readLink(address);
  if (!link) return notOpened(link.error());
  workspace_.switchTo(tab);
  const bool hasWork = keepsWork && workspace_.in(tab).needsSaving();
  return show(*link, file, hasWork ? std::optional(workspace_.document().scene()) : std::nullopt);
}

Result<Done> LinkOpener::show(const Link& link, const std::string& file, std::optional<Scene> work) {
  const auto find = [link, file](const Backends& backends, const std::stop_token& stop) {
    return catchLackOfMemory([&] { return destinationOf(link, file, *backends.compiler, stop); });
  };
  const auto go = [this, link, file, work = std::move(work)](const Result<Destination>& found) -> Result<Done> {
    if (!found) return notOpened(found.error());
    if (!found->lesson.empty()) {
      showLesson(found->lesson, link.page, work ? work : found->scene, work.has_value());
    } else if (found->scene && !work) {
      showScene(*found->scene, file, link.view);
    } else {
      view_ = link.view;
    }
    return Done{};
  };
  return workspace_.compiling.run(find, go);
}

void LinkOpener::showScene(const Scene& scene, const std::string& file, const std::optional<FigureSpec>& view) {
  // One that is open already keeps its file and its undo.
  for (const Tab tab : {workspace_.tab(), Tab::Copy, Tab::Texture, Tab::Kernel}) {
    if (workspace_.in(tab).document().scene() != scene || scene.steps.empty()) continue;
    workspace_.switchTo(tab);
    if (classroom_.player() != nullptr) classroom_.close();
    view_ = view;
    return;
  }
  files_.afterSecuring(Workspace::tabFor(scene), [=, this] {
    const auto saved = file.empty() ? Failure{} : Document::load(file, *workspace_.compiling.backends().compiler);
    workspace_.open(saved && saved->scene() == scene ? *saved : Document(scene));
    view_ = view;
  });
}

void LinkOpener::showLesson(const std::string& id, size_t page, const std::optional<Scene>& work, bool isOwnWork) {
  const auto start = [=, this] {
    classroom_.showPage(id, page);
    workspace_.compiling.afterwards([this, work] {
      if (work && classroom_.player() != nullptr) workspace_.edit(*work);
    });
  };
  const bool isUnderWay = classroom_.player() != nullptr && classroom_.player()->id() == id;
  if (isOwnWork || (isUnderWay && classroom_.player()->index() != page)) return start();
  files_.afterSecuring(workspace_.tab(), start);
}

void LinkOpener::catchUp(const std::shared_ptr<const Subject>& subject, const Box& canvas) {
  if (view_ && !workspace_.compiling.isBusy()) {
    awaitsRun_ = std::exchange(view_, std::nullopt);
    // A scene that holds a lesson has started that, whose page has its own view.
    if (classroom_.player() == nullptr && awaitsRun_) {
      showAsFigure(workspace_, awaitsRun_->step, *awaitsRun_);
      if (awaitsRun_->panels.has(FigurePanel::Map)) workspace_.selection.showsMap = true;
      shownOn_ = workspace_.snapshot();
    }
    if (awaitsRun_ && awaitsRun_->crops.empty() && !looksInside(*awaitsRun_)) awaitsRun_.reset();
  }
  // The user has gone on.
  if (shownOn_.lock() != workspace_.snapshot()) {
    awaitsRun_.reset();
    moment_.cancel();
  }
  if (awaitsRun_ && subject && subject->request == *workspace_.request() && !canvas.isEmpty()) {
    showCrops(workspace_.view(), *subject, canvas, *awaitsRun_);
    if (looksInside(*awaitsRun_)) {
      moment_.start([view = *awaitsRun_, subject, compiler = workspace_.compiling.backends().compiler](
                        const std::stop_token& stop) { return threadsInside(view, subject, *compiler, stop); });
    }
    awaitsRun_.reset();
  }
  if (const auto found = moment_.take()) {
    if (*found) goToMoment(workspace_.view().threads, **found);
    if (!*found) workspace_.notify({found->error()});
  }
}

}  // namespace pitchlab
