#pragma once

#include "app/ui/dialogs/author_dialog.hpp"
#include "app/ui/panels/lesson/lesson_bar.hpp"
#include "app/ui/shell/authoring.hpp"

namespace pitchlab {

// Lessons and presenting: which lesson is open, what comes next, and whether the result is hidden.
class Classroom {
 public:
  Classroom(Workspace& workspace, FileCommands& files, Settings& settings)
      : authoring(workspace, files, std::bind_front(&Classroom::begin, this)),
        workspace_(workspace),
        files_(files),
        settings_(settings) {}

  // Every frame, before anything is laid out: the keys, and a file that was opened.
  void catchUp();
  // Takes its room from the top, for a lesson, a presentation or the offer of the tour. Gives whether the user asks for
  // the race.
  bool drawBar(const std::shared_ptr<const Subject>& subject, const Badge& badge, Box& room);
  // In place of the canvas's own input, if the learner is marking cells.
  bool takesClicks(const Subject* subject, const Box& canvas);
  // Last in a frame: the outline around a control that the page points at.
  void outlineControl() const;

  void openCourse();
  // Asks first about unsaved work.
  void start(const std::string& id, bool presents = false);

  // Does not ask.
  void showPage(const std::string& id, size_t page);
  void close();

  // Null while another tab is on show.
  LessonPlayer* player() const { return player_ && player_->tab() == workspace_.tab() ? player_.get() : nullptr; }
  bool hasBar() const { return isPresenting || player() != nullptr; }
  bool isHidden() const;
  // Why the step's account is held back. Empty if it is not.
  std::string coverFor(const Subject* subject) const;
  bool isIdle() const { return authoring.isIdle() && (!player_ || player_->isIdle()); }

  bool isPresenting = false;
  Authoring authoring;

 private:
  void begin(const std::string& id, Lesson lesson, size_t page);
  void beginOpened(const Scene& scene, const std::string& path);
  void keepWhenSaving(const Result<Scene>& lesson);
  std::optional<std::string> nextLesson() const;
  void goOn();
  bool refusesGuess(const Subject* subject);
  void leaveLesson();
  void goBack();
  void toggleHiding();
  void updateView();
  void saveAsLesson(const LessonDraft& draft);

  Workspace& workspace_;
  FileCommands& files_;
  Settings& settings_;
  std::unique_ptr<LessonPlayer> player_;
  LessonBar bar_;
  AuthorDialog author_;
  // The workspace's count when it was last looked at.
  int64_t openings_ = 0;
  bool followsPlaylist_ = false;
  bool hidesResults_ = false;
  // Without a lesson.
  std::optional<size_t> revealedStep_;
  // Whether the drag under way marks cells or clears them.
  bool isMarking_ = true;
};

}  // namespace pitchlab
