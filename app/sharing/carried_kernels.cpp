#include "app/sharing/carried_kernels.hpp"
#include <algorithm>
#include <tuple>
#include "app/lesson/homework/assignment.hpp"
#include "app/lesson/lesson.hpp"
#include "core/document/subject_running.hpp"
#include "core/engine/module/debug_build.hpp"
#include "core/engine/module/module.hpp"
#include "core/formats/scene_loading.hpp"

namespace pitchlab {
namespace {

constexpr int64_t kMostSliderStops = 64;

struct AheadCompiler {
  Backends backends;
  const std::stop_token& stop;
  // Those that have been run for their fixes.
  std::vector<Scene> diagnosed = {};

  Scene compile(Scene scene) const {
    if (scene.recording || scene.source.empty()) return scene;
    scene.compiled = {};
    scene = withCompiledSource(std::move(scene), *backends.compiler, stop);
    debugBuildOf(scene, *backends.compiler, stop);
    return scene;
  }

  // A define may be a template's argument, and each value then makes another kernel.
  void compileIfNew(const Scene& scene) const {
    if (needsCompiling(scene)) compile(scene);
  }

  Scene compileWithFixes(const Scene& given) {
    Scene scene = compile(given);
    if (scene.recording || scene.source.empty() || scene.steps.empty() || std::ranges::count(diagnosed, scene) > 0)
      return scene;
    diagnosed.push_back(scene);
    // A scene that does not run says so again where it is opened.
    std::ignore = runSubject({scene, scene.steps.size() - 1, {}}, backends, {}, stop);
    return scene;
  }

  void compilePage(const LessonPage& page) {
    const Scene scene = compileWithFixes(page.scene);
    for (const Slider& slider : page.sliders) {
      for (int64_t stops = 0; stops < kMostSliderStops && slider.from + stops * slider.by < slider.to; ++stops)
        compileIfNew(slider.movedTo(scene, page.step, slider.from + stops * slider.by));
      compileIfNew(slider.movedTo(scene, page.step, slider.to));
    }
  }

  void compileChallenge(const Challenge& challenge) {
    std::vector<Scene> scenes{compileWithFixes(challenge.start), compile(challenge.solution)};
    for (const Scene& choice : challenge.wrongChoices) scenes.push_back(compile(choice));
    for (const Scene& scene : scenes) {
      for (const std::vector<Define>& size : challenge.sizes) compileIfNew(atSize(scene, size));
    }
  }
};

}  // namespace

void compileAhead(const Scene& scene, Carry what, const Backends& backends, CompilerLog& log,
                  const std::stop_token& stop) {
  AheadCompiler ahead{backends.modelOnly(), stop};
  ahead.backends.compiler = &log;
  if (what == Carry::OwnSource) {
    ahead.compile(scene);
    return;
  }
  ahead.compileWithFixes(scene);
  if (!hasLesson(scene)) return;
  const Lesson lesson = required(readLesson(scene));
  for (const LessonPage& page : lesson.pages) ahead.compilePage(page);
  if (lesson.challenge) ahead.compileChallenge(*lesson.challenge);
}

Scene withCarriedKernels(Scene scene, Carry what, const Backends& backends, const std::stop_token& stop) {
  CompilerLog log(*backends.compiler);
  compileAhead(scene, what, backends, log, stop);
  // What cannot be made again here is kept. Else only what the scene needs is, so no earlier source lives on as PTX.
  const bool keepsOld = !log.takesAnySource() || log.failure || (what == Carry::OwnSource && hasLesson(scene));
  const auto old = catchInputError([&] { return keepsOld ? CompilerAnswers::carriedBy(scene) : CompilerAnswers(); });
  if (old) log.answers.all.insert(old->all.begin(), old->all.end());
  scene.kernels = log.answers.packed();
  return scene;
}

Scene forPublishing(Scene scene, const Backends& backends, const std::stop_token& stop) {
  if (const auto assignment = readAssignment(scene); assignment && assignment->isLecturers)
    throw InputError(tr("link.lecturers_copy"));
  return withCarriedKernels(std::move(scene), Carry::Everything, backends, stop);
}

Scene loadForPublishing(const std::string& path, const Backends& backends) {
  Scene scene = required(loadOrRecord(path, backends)).scene;
  if (const auto failure = whyNotBuildable(required(planScene(scene)))) throw InputError(failure->message);
  return forPublishing(std::move(scene), backends);
}

}  // namespace pitchlab
