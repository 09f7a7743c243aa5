#pragma once

#include "app/ui/dialogs/figure_form.hpp"
#include "app/ui/dialogs/figure_preview.hpp"
#include "app/ui/widgets/scene_editor.hpp"

namespace pitchlab {

// Sets up a figure beside its preview. Keeping it in the scene under a name is an edit; saving and copying it are left
// to the caller.
class FigureDialog {
 public:
  enum class Request : uint8_t { None, Close, Save, Copy };

  explicit FigureDialog(std::function<void()> wake);

  // `shown` is what the window shows.
  void open(const Snapshot& open, const FigureSpec& shown);
  // With the look that was chosen last.
  FigureSpec styled(FigureSpec shown) const;
  Request draw(SceneEditor& editor, const Snapshot& open, const Backends& backends);

  FigureChoices choices;
  FigurePreview preview;

 private:
  void choose(const Snapshot& open, const FigureSpec& spec);
  void drawSavedFigures(const Snapshot& open);

  FigureSpec shown_;
  // The window's, when the dialog was last opened.
  Language windowLanguage_ = language();
  std::vector<Mistake> mistakes_;
  std::string refusal_;
};

}  // namespace pitchlab
