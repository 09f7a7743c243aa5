#pragma once

#include "app/ui/dialogs/figure_preview.hpp"
#include "app/ui/dialogs/lesson_editor/part_checks.hpp"
#include "app/ui/dialogs/lesson_editor/part_form.hpp"

namespace pitchlab {

// The lesson editor's dialog: the list of pages, the form of one, and its preview with what the check has found.
// Saving, playing and exporting are left to the caller.
class LessonEditor {
 public:
  enum class Request : uint8_t { None, Close, Save, SaveAs, Play, Slides };

  LessonEditor(LessonSource source, size_t part, const std::function<void()>& wake);

  Request draw(const Backends& backends);
  // Every frame, also while another dialog is on show.
  void catchUp(const Backends& backends);

  const LessonSource& source() const { return source_; }
  const PartChecks& checks() const { return checks_; }
  size_t shownPart() const { return now_.part; }
  Language textLanguage() const { return now_.language; }
  bool hasUnsavedChanges() const { return source_.json != saved_ || !form_.problem().empty(); }
  void markSaved() { saved_ = source_.json; }
  void markUnsaved() { saved_ = Json(); }
  bool isIdle() const { return checks_.isIdle() && preview_.isIdle(); }

  // Beside the buttons, until the next edit.
  std::string status;
  bool isStatusBad = false;

 private:
  struct Place {
    size_t part = 0;
    Language language = Language::English;
  };

  void drawTitles();
  void drawPartRow(size_t index);
  void drawParts(ImVec2 size);
  void drawPreview(const Backends& backends, ImVec2 size);
  void drawFaults();
  Request drawButtons();
  void noteEdit();
  void undo();

  LessonSource source_;
  Json saved_;
  Place now_;
  // As of the last frame, and before each edit. The typing in one field is one edit.
  std::pair<Json, Place> before_;
  std::vector<std::pair<Json, Place>> history_;
  ImGuiID editedField_ = 0;
  bool scrollsToPart_ = true;
  PartForm form_;
  PartChecks checks_;
  // The latest check that had a picture, which stays on show while the next is made.
  std::shared_ptr<const PartCheck> previewed_;
  size_t previewedPart_ = 0;
  bool showsAnswer_ = false;
  Scene previewedScene_;
  FigurePreview preview_;
};

}  // namespace pitchlab
