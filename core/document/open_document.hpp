#pragma once

#include <functional>
#include <memory>

#include "core/document/document.hpp"
#include "core/document/snapshot.hpp"

namespace pitchlab {

// A document as it is open in a tab: its undo history, the step on show, and a snapshot of both with the plan.
// An edit that would not plan is refused, so the open scene can always be run and saved. Nothing here compiles, and
// every scene that comes in must have been compiled already.
class OpenDocument {
 public:
  // Only the user's own edits are worth asking about before they are lost. A lesson's page, a program's timeline and a
  // drawing that is brought along from the other tab are the app's.
  enum class Author : uint8_t { User, App };

  // `onSnapshot` is called whenever a later call has made a new snapshot.
  OpenDocument(Scene scene, std::function<void()> onSnapshot);

  const Document& document() const { return document_; }
  const std::shared_ptr<const Snapshot>& snapshot() const { return snapshot_; }
  bool needsSaving() const { return needsSaving_; }
  // A number that changes whenever the unsaved work does. Empty if there is none.
  std::optional<int64_t> unsavedRevision() const { return needsSaving_ ? std::optional(revision_) : std::nullopt; }

  // Leaves the source's draft as it is. Without `step`, the step on show stays so if it can.
  Result<Done> edit(Scene edited, std::optional<size_t> step = {}, Author author = Author::User);
  // What the source editor holds. Once that compiles, adoptDraft() gets the scene with it as the source.
  void setDraft(std::vector<std::string> lines);
  void adoptDraft(Scene compiled);
  void endGesture() { document_.endGesture(); }
  // Document::undo, redo or cancelGesture.
  void apply(void (Document::*change)());

  // Takes another document, which must plan.
  void open(Document document, size_t step);
  // Takes a scene of the app's in place of the user's work, which undo brings back.
  Result<Done> substitute(const Scene& scene, size_t step);
  // Takes what the file holds by now, likewise.
  void reload(const Document& fresh);
  Result<Done> saveAs(const std::string& path, const std::optional<CarriedKernels>& kernels = {});

  // The mistake becomes the latest edit, so undo and redo switch between the two scenes. Any other edit ends that.
  Result<Done> tryMistake(const Scene& wrong, size_t step);
  void showMistake(bool isShown);
  // Stays with the scene that is on show.
  void forgetMistake();

  // Plans for this device from here on.
  void useProfile(const DeviceProfile& profile);
  // Makes a new snapshot, to show another step, or to have the plan's texts in another language.
  void replan(std::optional<size_t> step = {});

 private:
  struct TriedMistake {
    Scene right;
    size_t rightStep = 0;
    Scene wrong;
    size_t wrongStep = 0;
  };

  void replanAfterUsersEdit();

  Document document_;
  bool hasUsersWork_ = false;
  // Kept, because comparing scenes is too slow for every frame.
  bool needsSaving_ = false;
  int64_t revision_ = 0;
  std::optional<TriedMistake> tried_;
  DeviceProfile profile_ = measuredProfile();
  std::shared_ptr<const Snapshot> snapshot_;
  std::function<void()> onSnapshot_;
};

}  // namespace pitchlab
