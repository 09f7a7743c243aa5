#include "app/lesson/slides/slide.hpp"

#include "core/edit/bench.hpp"
#include "core/engine/effects.hpp"
#include "core/engine/memory/drawing_layout.hpp"

namespace pitchlab {
namespace {

constexpr int kSlideFigureWidth = 860;
constexpr int kSlideFigureHeight = 540;
// A kernel's lines leave the picture less of the slide's width.
constexpr int kHeightBesideKernel = 600;

// With the panels that the window shows on that page.
FigureSpec figureOfPage(const Scene& scene, size_t step, FigureSpec spec) {
  spec.step = step;
  spec.width = kSlideFigureWidth;
  for (const FigurePanel panel :
       {FigurePanel::Title, FigurePanel::Note, FigurePanel::CallCode, FigurePanel::FirstFinding, FigurePanel::Summary})
    spec.panels.set(panel, false);
  spec.panels.set(FigurePanel::Stamp, true);
  const Family family = scene.steps[step].call->family;
  spec.height = family == Family::Launch ? kHeightBesideKernel : kSlideFigureHeight;
  if (family == Family::Launch && !spec.picked) spec.panels.set(FigurePanel::Strip, false);
  const auto plan = planScene(scene);
  const bool runsThreads = family == Family::Launch || family == Family::Fetch;
  if (plan && !runsThreads && scene.steps.size() > 3 && !isAboutRows(*plan, step) && !readBench(scene, *plan))
    spec.panels.set(FigurePanel::Map, true);
  return spec;
}

FigureSpec withResultHidden(FigureSpec spec) {
  spec.hidesResult = true;
  for (const FigurePanel panel : {FigurePanel::Strip, FigurePanel::Map, FigurePanel::Legend})
    spec.panels.set(panel, false);
  spec.hover = spec.moment = spec.why = spec.mistake = spec.beside = "";
  spec.showsFix = false;
  spec.traffic = {};
  spec.expectation.reset();
  spec.callouts.clear();
  return spec;
}

}  // namespace

bool isAboutRows(const Plan& plan, size_t step) {
  std::optional<BufferId> id = effectsOf(plan, step).makes;
  if (!id) id = plan.steps[step].writtenBuffer();
  const bool hasSecondDevice = std::ranges::any_of(plan.steps, &PlannedStep::needsSecondDevice);
  return id && !hasSecondDevice && drawingLayout(plan, *id).height > 1;
}

std::vector<Slide> slidesOf(const Lesson& lesson) {
  std::vector<Slide> slides;
  for (size_t index = 0; index < lesson.pages.size(); ++index) {
    const LessonPage& page = lesson.pages[index];
    const FigureSpec figure = figureOfPage(page.scene, page.step, page.view);
    if (page.prediction) {
      slides.push_back({Slide::Kind::Question, index, page.text, page.scene, withResultHidden(figure)});
      slides.push_back(
          {Slide::Kind::Answer, index, page.answer.isEmpty() ? page.text : page.answer, page.scene, figure});
    } else {
      slides.push_back({Slide::Kind::Page, index, page.text, page.scene, figure});
    }
  }
  if (const std::optional<Challenge>& task = lesson.challenge) {
    const auto add = [&](Slide::Kind kind, const LessonText& text, const Scene& scene) {
      const size_t step = std::min(task->step, scene.steps.size() - 1);
      slides.push_back({kind, lesson.pages.size(), text, scene, figureOfPage(scene, step, task->view)});
    };
    add(Slide::Kind::Challenge, task->text, task->start);
    // It would name the mistake.
    slides.back().figure.panels.set(FigurePanel::Legend, false);
    add(Slide::Kind::Solution, task->answer.isEmpty() ? task->text : task->answer, task->solution);
  }
  return slides;
}

}  // namespace pitchlab
