#pragma once

#include "app/ui/dialogs/lesson_editor/lesson_editor.hpp"
#include "app/ui/shell/file_commands.hpp"

namespace pitchlab {

// The lesson that is being edited, with its file, and the export of any lesson as slides. The edits outlive the
// editor's dialog while the author tries them out, and are never dropped without asking.
class Authoring {
 public:
  // Starts a lesson in the window, at that page.
  using Play = std::function<void(const std::string& id, const Lesson& lesson, size_t page)>;
  // The id of a lesson that is played as it stands in the editor.
  static constexpr std::string_view kDraftId = "draft";

  Authoring(Workspace& workspace, FileCommands& files, Play play);

  // Any lesson's id. After saving, a lesson that `isPlaying` starts again as it now is.
  void edit(const std::string& id, size_t page = 0, bool isPlaying = false);
  void chooseAndEdit();
  // Goes on with the edits of a window that has ended, and calls `then` unless the user cancels. Saving asks where to.
  void recover(const LessonSource& source, const std::string& id, const std::function<void()>& then);
  // Asks where to. The id only suggests a name.
  void exportSlides(const Lesson& lesson, const std::string& id, Language slideLanguage);

  // Every frame.
  void catchUp();
  bool isIdle() const { return slides_.isIdle() && (!editor_ || editor_->isIdle()); }
  // Null unless a lesson is being edited or tried out.
  const LessonEditor* editor() const { return editor_.get(); }
  const std::string& id() const { return id_; }
  // Null if there is none.
  const LessonSource* unsavedLesson() const {
    return editor_ && !id_.empty() && editor_->hasUnsavedChanges() ? &editor_->source() : nullptr;
  }

 private:
  Result<Done> open(const std::string& id, size_t page, bool isPlaying);
  void showEditor();
  void act(LessonEditor::Request request);
  void close();
  void afterSecuring(const std::function<void()>& action);
  void save(const std::function<void()>& then);
  void saveAs(const std::function<void()>& then);
  Result<Done> saveTo(const std::function<void()>& then, const std::string& path);
  void tell(const std::string& text, bool isBad);

  Workspace& workspace_;
  FileCommands& files_;
  Play play_;
  std::unique_ptr<LessonEditor> editor_;
  std::string id_;
  // What its file held when it was last read or written. Empty if it has none that it can be saved to.
  std::optional<std::string> contents_;
  bool isOnShow_ = false;
  bool isPlaying_ = false;
  // Whether the lesson in the window is no longer the one in the file.
  bool isPlayerStale_ = false;
  // Gives the path.
  Background<std::string> slides_{workspace_.wake};
};

}  // namespace pitchlab
