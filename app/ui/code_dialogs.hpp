#pragma once

#include "app/ui/file_commands.hpp"
#include "core/paste/fragment.hpp"

namespace pitchlab {

// The two dialogs that take CUDA C++: a pasted fragment, and the scene's source. Both keep their text when closed.
class CodeDialogs {
 public:
  CodeDialogs(Workspace& workspace, FileCommands& files) : workspace_(workspace), files_(files) {}

  // Empty text leaves what was there.
  void openPaste(const std::string& text);
  void openSource();
  void draw();

 private:
  void drawPaste();
  void drawPreview(const Pasted& pasted);
  void drawQuestion(const Question& question);
  void drawSource();

  Workspace& workspace_;
  FileCommands& files_;
  const char* opening_ = nullptr;

  std::string fragment_;
  PasteChoices choices_;
  bool addsToScene_ = false;
  // Empty when any of those three has changed.
  std::optional<Result<Pasted>> pasted_;

  std::string source_;
  // The scene's source when the dialog was last opened.
  std::vector<std::string> sourceBefore_;
  std::string sourceProblem_;
};

}  // namespace pitchlab
