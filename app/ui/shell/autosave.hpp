#pragma once

#include "app/ui/shell/authoring.hpp"
#include "app/ui/shell/window_options.hpp"
#include "core/document/background.hpp"
#include "core/document/unsaved_store.hpp"

namespace pitchlab {

// Keeps a copy of the unsaved work in each tab, the lesson editor and programs' files, and offers what an earlier
// window left behind.
class Autosave {
 public:
  // Does nothing without a folder.
  Autosave(Workspace& workspace, FileCommands& files, Authoring& authoring, const WindowOptions& options);
  ~Autosave();

  // Every frame.
  void catchUp();
  bool isIdle() const { return worker_->isIdle(); }
  // Whether what an earlier window left has been looked for, and is back in its tabs if it is to be resumed.
  bool hasLooked() const { return !isOn_ || (hasLooked_ && resumed_.empty()); }

  // Set while a link is being opened, which comes before any question.
  bool holdsOffers = false;

 private:
  using Orphans = std::vector<UnsavedStore::Orphan>;

  using Changes = std::map<size_t, std::optional<Document>>;

  void takeAnswer(std::chrono::milliseconds patience);
  Changes changedSlots();
  std::optional<std::vector<EditedFile>> changedEdits();
  void recover(const UnsavedStore::Orphan& orphan);
  void resume();
  void offerLastOrphan();

  Workspace& workspace_;
  FileCommands& files_;
  Authoring& authoring_;
  bool isOn_;
  std::vector<std::string> resumed_;
  bool hasLooked_ = false;
  UnsavedStore store_;
  Orphans orphans_;
  // Of the lesson editor, as it was last kept.
  Json keptLesson_;
  // Of recovered work. They go once this window has a copy of its own.
  std::vector<std::filesystem::path> superseded_;
  // For each tab, the revision that its copy is of.
  std::array<std::optional<int64_t>, kTabs.size()> kept_;
  // The same for the edited files.
  std::vector<std::pair<const EditedFile*, int64_t>> keptEdits_;
  bool hasFailed_ = false;
  // The only one to use the store while it exists. Its first job gives the orphans, whose source it has to compile.
  std::unique_ptr<Background<Orphans>> worker_ = std::make_unique<Background<Orphans>>(workspace_.wake);
};

}  // namespace pitchlab
