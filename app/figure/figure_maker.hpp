#pragma once

#include <chrono>

#include "app/figure/layout/figure.hpp"
#include "app/figure/layout/typesetter.hpp"
#include "app/figure/shown_step.hpp"
#include "app/view/drawing/cell_pixels.hpp"

namespace pitchlab {

// Puts a figure's theme and language in force on this thread.
struct FigureScope {
  explicit FigureScope(const FigureSpec& spec) : theme(spec.theme), language(spec.language) {}
  ThemeScope theme;
  LanguageScope language;
};

// Makes figures of scenes, for the command line and the window alike. A figure is made in three stages: its steps are
// run (shown_step.cpp), it is laid out (layout/), and then it is drawn or written (output/). The methods put the spec's
// theme and language in force themselves, and throw InputError.
//
// A maker remembers a scene's findings, so that many figures of one scene cost little more than one.
class FigureMaker {
 public:
  // Without `cells`, the CPU draws them.
  explicit FigureMaker(const Backends& backends, std::stop_token stop = {},
                       std::unique_ptr<CellSource> cells = nullptr);

  // The figure's own step, and its partner if it has one: its fix or another figure after it, or a mistake before it.
  std::vector<ShownStep> shownStepsOf(const Scene& scene, const FigureSpec& spec);
  // Without a room, the figure gets the one that suits it.
  Figure layOut(const Scene& scene, const FigureSpec& spec, std::span<const ShownStep> shownSteps,
                std::optional<FigureRoom> room = {});
  Image draw(const Figure& figure, const FigureSpec& spec);

  // These give a file's bytes.
  std::string png(const Figure& figure, const FigureSpec& spec, const Scene& scene);
  std::string svg(const Figure& figure, const FigureSpec& spec);
  // The last frame stays three times as long.
  std::string gif(const Scene& scene, std::span<const FigureSpec> frames, std::chrono::milliseconds delay);

  bool hasLackedGlyphs() const { return typesetter_.hasLackedGlyphs(); }

 private:
  ShownStep run(const Scene& scene, const FigureSpec& spec);
  std::shared_ptr<const BlockSteps> stepsOf(const Subject& subject, int64_t block);
  // A size at which all the figure's text has room.
  FigureRoom roomFor(const Scene& scene, const FigureSpec& spec, std::span<const ShownStep> shownSteps);

  Backends backends_;
  std::stop_token stop_;
  // By language, since they hold texts.
  std::map<Language, std::shared_ptr<const Diagnosis>> diagnoses_;
  // The block that was last stepped through, which all frames of a GIF show.
  struct {
    SubjectRequest request;
    std::shared_ptr<const BlockSteps> steps;
  } lastBlock_;
  Typesetter typesetter_;
  std::unique_ptr<CellSource> cells_;
};

}  // namespace pitchlab
