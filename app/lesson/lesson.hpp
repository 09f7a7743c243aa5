#pragma once

#include "app/figure/figure_spec.hpp"
#include "app/lesson/run_limits.hpp"
#include "core/engine/module/compiler.hpp"
#include "core/scene/scene_file.hpp"

// A lesson is a scene with a `lesson` field: pages that each show one step with a text, and perhaps a challenge.
// docs/lesson-format.md describes each field.
namespace pitchlab {

// One text in all the languages that its author gave.
struct LessonText {
  // By Language.
  std::array<std::string, kLanguageCodes.size()> versions;

  // In this thread's language, or else in the first that it has.
  const std::string& get() const;
  bool isEmpty() const { return get().empty(); }
};

// Lets the learner vary one number of a page's scene.
struct Slider {
  // A define, or a field of the page's step.
  std::string name;
  bool isField = false;
  int64_t from = 0;
  int64_t to = 0;
  int64_t by = 1;

  std::optional<int64_t> valueIn(const Scene& scene, size_t step) const;
  Scene movedTo(Scene scene, size_t step, int64_t value) const;
};

// A question that the learner answers before the step's result is shown.
struct Prediction {
  // It has one of `cell`, `buffer` and `number`: a cell whose value is asked for, or a buffer whose cells are.
  std::string cell;
  std::string buffer;
  // With a buffer: only the cells that get this value are asked for, and not all that are written.
  std::optional<double> equal;
  // Any expression that a text can state, such as "sectors loads".
  std::string number = {};
};

struct LessonPage {
  Scene scene;
  size_t step = 0;
  LessonText text;
  LessonText answer;
  FigureSpec view;
  std::vector<Slider> sliders;
  std::optional<Prediction> prediction;
  bool offersRace = false;
  std::string pointsAt;
};

// A scene for the learner to mend. It is solved when the goal's buffers equal the solution's at every size, within the
// limits.
struct Challenge {
  LessonText text;
  LessonText answer;
  std::vector<LessonText> hints;
  size_t step = 0;
  // Both have the first size.
  Scene start;
  Scene solution;
  // The names of buffers.
  std::vector<std::string> goal;
  // There is at least one. Several keep a number that happens to fit from passing for the right expression.
  std::vector<std::vector<Define>> sizes;
  // Host buffers that are also tried with other values, so that a result cannot be written down in advance.
  std::vector<std::string> inputs = {};
  RunLimits limits = {};
  FigureSpec view = {};
  // The start with other edits of its source, none of which solves it.
  std::vector<Scene> wrongChoices = {};

  // The sources to choose from where there is no compiler: the solution's among the wrong ones. Empty if the solution
  // leaves the source as it is.
  std::vector<std::vector<std::string>> choices() const;
};

// Its scenes do not have the `lesson` field themselves.
struct Lesson {
  LessonText title;
  LessonText question;
  std::vector<LessonPage> pages;
  std::optional<Challenge> challenge;
  // Whether the code gets a column, as a kernel of more than a few lines needs.
  bool hasCodeBeside = false;

  // The challenge comes last, and counts as one.
  size_t pageCount() const { return pages.size() + (challenge ? 1 : 0); }
};

// Other programs may have given the field another meaning, so it takes an object with pages.
bool hasLesson(const Scene& scene);
// Runs nothing. A failure names the place.
Result<Lesson> readLesson(const Scene& scene);

// Compiles the scenes of its pages and of its challenge, after which they can be planned.
Lesson withCompiledScenes(Lesson lesson, Compiler& compiler, const std::stop_token& stop = {});

// With those defines in place of its own.
Scene atSize(Scene scene, const std::vector<Define>& size);

}  // namespace pitchlab
