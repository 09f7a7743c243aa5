#pragma once

#include <functional>

#include "app/ui/widgets/scene_editor.hpp"
#include "core/document/edited_files.hpp"

namespace pitchlab {

// What has been typed into programs' files, with the questions that keep it, and what is on the disk, from being lost.
class ProgramEdits {
 public:
  explicit ProgramEdits(SceneEditor& notices) : notices_(notices) {}

  // `then` follows once all of them are saved.
  void save(std::vector<EditedFile*> unsaved, const std::function<void()>& then);
  // Asks first what is to become of any unsaved edits.
  void afterSecuring(const std::function<void()>& action);

  EditedFiles files;
  // The one in the editor, which may be null, and whether the keyboard is in it.
  EditedFile* shown = nullptr;
  bool isTyping = false;

 private:
  void write(EditedFile& file, const std::function<void()>& then);

  SceneEditor& notices_;
};

}  // namespace pitchlab
