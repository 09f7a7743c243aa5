#pragma once

#include "app/ui/panels/report/call_marks.hpp"
#include "app/ui/panels/report/edited_lines.hpp"
#include "app/ui/widgets/code/code_editor.hpp"
#include "app/view/stage.hpp"
#include "core/document/edited_files.hpp"

namespace pitchlab {

// A recorded program's text in an editor, one file at a time, with its calls, its findings and the compiler's errors.
class ProgramPanel {
 public:
  struct Program {
    // Null if the text is only there to be read, as in a saved scene.
    EditedFiles* files = nullptr;
    // The latest try, if that did not build and an earlier run is still on show.
    const Scene* notBuilt = nullptr;
    bool isRunning = false;
  };
  struct Requests {
    std::optional<size_t> step;
    // Its line counts through the scene's source.
    std::optional<LineClick> click;
    bool runs = false;
    bool stops = false;
  };

  // `subject` may be null. `litLine` is the line of the cell under the pointer, or 0.
  Requests draw(const std::shared_ptr<const Snapshot>& open, const Program& program, const Subject* subject,
                const View& view, int litLine);
  // Brings a line of the scene's source into sight, in whichever file it is.
  void reveal(const Scene& scene, int line);
  CodeEditor& editor() { return editor_; }
  // Null if the text on show can only be read.
  EditedFile* editedFile() const { return edited_; }

 private:
  void followRun(const Scene& latest, const Program& program);
  void followLines(const Snapshot& open, const std::vector<LineMark>& marks, int telling);
  TextBuffer& openFile(const Scene& latest, const Program& program);
  void drawStatus(const Recording& latest, const Program& program);
  void drawBar(const Recording& latest, const Program& program, Requests& requests);

  CodeEditor editor_{"program/"};
  CallMarks calls_;
  // For the run on show, and for the latest try.
  EditedLines ran_;
  EditedLines built_;
  Shared<Recording> latest_;
  // The name of the file on show. It is one of the edited files, or else its text is here.
  std::string name_;
  EditedFile* edited_ = nullptr;
  std::map<std::string, TextBuffer> readOnly_;
  // Lines of the source: the one to reveal next, and those that have been.
  int wanted_ = 0;
  int telling_ = 0;
  int followed_ = 0;
  // After another run or a click in the text, the editor stays where it is for as long as this step is on show.
  std::optional<size_t> staysFor_;
  bool revealsError_ = false;
};

}  // namespace pitchlab
