#pragma once

#include "app/ui/widgets/code/code_editor.hpp"
#include "app/view/stage.hpp"
#include "core/document/background.hpp"
#include "core/document/snapshot.hpp"
#include "core/edit/launch_edits.hpp"

namespace pitchlab {

// The scene's source in an editor. What is typed is the scene's draft at once, and becomes its source as soon as it
// compiles, so the picture always shows the latest text that did.
class SourcePanel {
 public:
  // The compiler is only called in the background.
  SourcePanel(Compiler& compiler, std::function<void()> wake) : compiler_(compiler), worker_(std::move(wake)) {}

  // These two come every frame, also while the editor is out of sight. The first gives the open scene with its draft
  // as the source, once that has compiled. The second shows the open scene's text, and starts compiling a new draft.
  std::optional<Scene> takeCompiledDraft(const Scene& open);
  void follow(const std::shared_ptr<const Snapshot>& open);
  struct Requests {
    // The lines, if the user has changed them.
    std::optional<std::vector<std::string>> draft;
    std::optional<LineClick> click;
  };
  // `subject` may be null. `litLine` is the line of the cell under the pointer, or 0.
  Requests draw(const Scene& scene, const Subject* subject, const View& view, int litLine);
  CodeEditor& editor() { return editor_; }
  bool isIdle() const { return worker_.isIdle(); }
  const std::vector<CompilerError>& errors() const { return errors_; }

 private:
  Compiler& compiler_;
  TextBuffer text_;
  CodeEditor editor_{"source/"};
  // The scene that the editor and the errors belong to.
  std::shared_ptr<const Snapshot> seen_;
  std::vector<CompilerError> errors_;
  int revealed_ = 0;
  Background<SourceChange> worker_;
};

}  // namespace pitchlab
