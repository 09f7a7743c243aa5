#pragma once

#include "app/ui/shell/file_commands.hpp"
#include "app/ui/shell/window_options.hpp"
#include "core/document/background.hpp"
#include "core/document/unsaved_store.hpp"

namespace pitchlab {

// Keeps a copy of each tab's unsaved work and of programs' edited files, and offers what an earlier window left behind.
class Autosave {
 public:
  // Does nothing without a folder.
  Autosave(Workspace& workspace, FileCommands& files, const WindowOptions& options);
  ~Autosave();

  // Every frame.
  void catchUp();
  bool isIdle() const { return worker_->isIdle(); }
  // Whether what an earlier window left has been looked for, and is back in its tabs if it is to be resumed.
  bool hasLooked() const { return !isOn_ || (hasLooked_ && resumed_.empty()); }

 private:
  using Orphans = std::vector<UnsavedStore::Orphan>;

  void takeAnswer(std::chrono::milliseconds patience);
  std::optional<std::vector<EditedFile>> changedEdits();
  void recover(const UnsavedStore::Orphan& orphan);
  void resume();
  void offerLastOrphan();

  Workspace& workspace_;
  FileCommands& files_;
  bool isOn_;
  std::vector<std::string> resumed_;
  bool hasLooked_ = false;
  UnsavedStore store_;
  Orphans orphans_;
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
