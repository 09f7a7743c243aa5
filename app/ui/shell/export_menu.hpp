#pragma once

#include "app/ui/dialogs/assignment_dialog.hpp"
#include "app/ui/dialogs/figure_dialog.hpp"
#include "app/ui/shell/file_commands.hpp"

namespace pitchlab {

// All that leaves the window besides the scene itself: figures, a tutorial, a buffer, a program, an assignment. Figures
// are made in the background, one export at a time, and the user is told how it went. That part is in
// figure_exports.cpp.
class ExportMenu {
 public:
  // The subject and the canvas are the window's own, which always hold what is on show.
  ExportMenu(Workspace& workspace, FileCommands& files, CopyImage copyImage,
             const std::shared_ptr<const Subject>& subject, const Box& canvas)
      : workspace_(workspace), files_(files), copyImage_(std::move(copyImage)), subject_(subject), canvas_(canvas) {}

  // Within an open menu.
  void drawItems();
  // Once a frame, after the panels: the keys, and what has been made in the background.
  void finishFrame(const Backends& backends);

  bool isIdle() const { return worker_.isIdle() && dialog_.preview.isIdle() && assignment_.isIdle(); }
  const FigureDialog& dialog() const { return dialog_; }

 private:
  struct Outcome {
    std::string notice;
    // For the clipboard.
    std::string png = {};
  };

  const Subject* currentSubject() const;
  void copyShownFigure();
  void openFigureDialog();
  void openBufferDialog();
  void openAssignmentDialog();

  Result<Done> start(std::function<Outcome(FigureMaker&, const Scene&)> work);
  // These two ask where to.
  void saveFigure(const FigureSpec& spec, FigureFormat format, bool everyStep);
  void saveTutorial();
  void copyFigure(const FigureSpec& spec);

  Workspace& workspace_;
  FileCommands& files_;
  CopyImage copyImage_;
  const std::shared_ptr<const Subject>& subject_;
  const Box& canvas_;
  Backends backends_;
  FigureDialog dialog_{workspace_.wake};
  AssignmentDialog assignment_{files_.dialog, workspace_.wake};
  Background<Outcome> worker_{workspace_.wake};
};

}  // namespace pitchlab
