#pragma once

#include "app/lesson/homework/making.hpp"
#include "app/ui/dialogs/file_dialog.hpp"
#include "core/document/background.hpp"

namespace pitchlab {

// The lecturer's form for an assignment. It makes the two copies in the background, and then asks where they are to go.
// What was typed stays for the next time.
class AssignmentDialog {
 public:
  AssignmentDialog(FileDialog& files, std::function<void()> wake) : files_(files), maker_(std::move(wake)) {}

  // `solution` has the scene, and the program that it came from if that may be run again.
  void open(AssignmentDraft solution, const Backends& backends);
  bool isIdle() const { return maker_.isIdle(); }

 private:
  // As typed.
  struct Form {
    std::string title;
    std::string task;
    std::string start;
    std::string leftOut;
    std::string shown;
    std::string hidden;
    std::string goal;
    std::string points = "100";
    std::string forbidden;
    std::string sectors;
    std::string wavefronts;
    std::string calls;
    std::string absolute;
    std::string relative;
    bool needsShared = false;
    bool needsOverlap = false;
    bool keepsInputs = false;
  };

  bool draw();
  void drawWork();
  void drawLimits();
  AssignmentDraft draft() const;
  void askWhereTo(const MadeAssignment& made);

  FileDialog& files_;
  Background<MadeAssignment> maker_;
  Backends backends_;
  AssignmentDraft solution_;
  Form form_;
  // Why nothing was made, and what was saved.
  std::string refusal_;
  std::string outcome_;
};

}  // namespace pitchlab
