#pragma once

#include "app/lesson/judge.hpp"
#include "app/ui/shell/settings.hpp"
#include "app/ui/shell/workspace.hpp"
#include "core/document/background.hpp"

namespace pitchlab {

// One lesson under way: the page, the learner's guess, and how the challenge stands. It draws nothing.
class LessonPlayer {
 public:
  // Takes over the open tab, and starts at `page` if the lesson has it. Its scenes must be compiled.
  LessonPlayer(std::string id, Lesson lesson, size_t page, Workspace& workspace, Settings& settings);

  const std::string& id() const { return id_; }
  const Lesson& lesson() const { return lesson_; }
  Tab tab() const { return tab_; }
  size_t index() const { return index_; }
  // One of the two is null.
  const LessonPage* page() const { return index_ < lesson_.pages.size() ? &lesson_.pages[index_] : nullptr; }
  const Challenge* challenge() const { return page() == nullptr && lesson_.challenge ? &*lesson_.challenge : nullptr; }
  // Null unless the page asks for one.
  const Prediction* prediction() const {
    return page() != nullptr && page()->prediction ? &*page()->prediction : nullptr;
  }
  const Scene& sceneOfPage() const {
    const Challenge* task = challenge();
    return task != nullptr ? task->start : lesson_.pages[index_].scene;
  }
  const FigureSpec& viewOfPage() const {
    const Challenge* task = challenge();
    return task != nullptr ? task->view : lesson_.pages[index_].view;
  }
  // The block at the page's own moment, wherever the learner has stepped to since. Null while that is being worked out.
  const InsideView* inside() const { return insideRun_.isIdle() ? &inside_ : nullptr; }
  // Whether the subject has the page's step, whole.
  bool isAbout(const Subject* subject) const;

  // Edits last for as long as the pages have the same scene.
  void goTo(size_t index);
  void reset() { show(sceneOfPage()); }
  // How many numbers a typed guess takes, and why it is none. The subject may be null.
  int channelsToGuess(const Subject* subject) const;
  std::string complaintAboutGuess(const Subject* subject) const;
  // Empty if nothing was guessed.
  std::optional<Judgement> verdictOnGuess(const Subject& subject) const;

  void check();
  void showSolution();
  // Every frame.
  void catchUp();
  bool isIdle() const {
    return judge_.isIdle() && solutionRun_.isIdle() && attemptRun_.isIdle() && insideRun_.isIdle();
  }
  bool isChecking() const { return !judge_.isIdle(); }
  // Empty once the scene is edited again.
  const std::optional<Judgement>& judgement() const { return judgement_; }
  // The solution's memory. Null until it has been run.
  const Trace* goal() const { return goal_.get(); }
  // The learner's, where the goal is written after the step on show. Null otherwise, and until it has been run.
  const Trace* attempt() const { return attempt_.get(); }

  bool isRevealed = false;
  std::string guess;
  // The last text that was entered and was no guess.
  std::string refusedGuess;
  size_t hintsGiven = 0;
  bool showsAnswer = false;

 private:
  size_t stepOfPage() const {
    const Challenge* task = challenge();
    return task != nullptr ? task->step : lesson_.pages[index_].step;
  }
  void show(const Scene& scene);
  void followInside(const Scene& scene);

  std::string id_;
  Lesson lesson_;
  Workspace& workspace_;
  Settings& settings_;
  Tab tab_ = workspace_.tab();
  size_t index_ = 0;
  Scene judged_;
  std::optional<Judgement> judgement_;
  std::shared_ptr<const Trace> goal_;
  std::optional<Scene> followed_;
  std::shared_ptr<const Trace> attempt_;
  // The scene that `inside_` is of, and whether the window is yet to go to its moment.
  std::optional<Scene> lookedInto_;
  bool goesToMoment_ = false;
  InsideView inside_;
  Background<ThreadView> insideRun_{workspace_.wake};
  Background<Judgement> judge_{workspace_.wake};
  Background<std::shared_ptr<const Trace>> solutionRun_{workspace_.wake};
  Background<std::shared_ptr<const Trace>> attemptRun_{workspace_.wake};
};

}  // namespace pitchlab
