#pragma once

#include <deque>
#include <stop_token>
#include <string>

#include "core/base/result.hpp"
#include "core/engine/module/compiler.hpp"
#include "core/scene/scene.hpp"

namespace pitchlab {

// A scene with its file and its undo history. All edits up to endGesture() undo as one.
class Document {
 public:
  // `fileDigest` is that of the file's contents that the scene was read from.
  explicit Document(Scene scene, std::string path = {}, uint64_t fileDigest = 0)
      : scene_(std::move(scene)), saved_(scene_), path_(std::move(path)), fileDigest_(fileDigest) {}

  // Reads a scene's file or an exported PNG, compiles its source, and checks that it plans. A failure names the file.
  static Result<Document> load(const std::string& path, Compiler& compiler, const std::stop_token& stop = {});

  const Scene& scene() const { return scene_; }
  // Empty until the scene is saved.
  const std::string& path() const { return path_; }
  bool hasUnsavedChanges() const { return scene_ != saved_; }

  void edit(Scene edited);
  void editAsOneGesture(Scene edited);
  // Completes the latest edit, so that undo takes both back at once.
  void amend(Scene edited) { scene_ = std::move(edited); }
  void endGesture();
  // Takes back the edits of the gesture under way.
  void cancelGesture();
  bool canUndo() const { return !past_.empty(); }
  bool canRedo() const { return !future_.empty(); }
  void undo() { moveThroughHistory(past_, future_); }
  void redo() { moveThroughHistory(future_, past_); }

  // Replaces its own file whatever that holds now, so ask hasFileChanged() first.
  Result<Done> saveAs(const std::string& path, const std::optional<CarriedKernels>& kernels = {});

  // Whether something else has written to the file since it was opened or saved.
  bool hasFileChanged() const;
  // Takes the scene that the file holds now, as an edit that needs no saving.
  void reload(const Document& fresh);
  // Of the file's contents when it was last read or saved.
  uint64_t fileDigest() const { return fileDigest_; }

 private:
  void moveThroughHistory(std::deque<Scene>& from, std::deque<Scene>& to);

  Scene scene_;
  Scene saved_;
  std::string path_;
  uint64_t fileDigest_;
  std::deque<Scene> past_;
  std::deque<Scene> future_;
  bool inGesture_ = false;
};

}  // namespace pitchlab
