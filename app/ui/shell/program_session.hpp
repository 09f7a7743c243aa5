#pragma once

#include <filesystem>

#include "app/ui/shell/program_edits.hpp"
#include "app/ui/shell/typed_input.hpp"
#include "app/ui/shell/workspace.hpp"
#include "core/document/background.hpp"
#include "core/engine/kernel/launch_progress.hpp"

namespace pitchlab {

class FileCommands;

// A user's .cu program in the window: asks before it runs, records it off the window's thread, and does so again
// whenever one of its files is saved, here or by another editor.
class ProgramSession {
 public:
  ProgramSession(Workspace& workspace, FileCommands& files) : edits(workspace), workspace_(workspace), files_(files) {}
  ~ProgramSession() { stopping_.request_stop(); }

  void open(const std::string& path, const ProgramOptions& given, bool runsUnasked);

  // Every frame. The subject may be null.
  void catchUp(const Subject* subject);
  // What the model worked out while the program ran, once for each recording. Null otherwise.
  std::shared_ptr<const Trace> takeRun() { return std::exchange(run_, nullptr); }
  bool isIdle() const { return recorder_.isIdle(); }

  // Whether the open scene is a run of sources that the user has agreed to run. Only those can be edited and run again.
  bool isEditable() const { return isOnShow() && !isBuilt_; }
  const std::string& path() const { return path_; }
  const ProgramOptions& options() const { return options_; }
  bool shows(const std::string& path) const;
  // Whether the steps on show are no longer those that the program made.
  bool hasEditedSteps();
  // The latest try, if it did not build. The run before it then stays on show.
  const Scene* notBuilt() const { return isOnShow() && notBuilt_ ? &*notBuilt_ : nullptr; }
  // Whether Save is meant for the program's text, and not for its scene.
  bool wantsSaving();
  void saveAndRun();
  void stop() { stopping_.request_stop(); }

  ProgramEdits edits;

 private:
  void run(const std::string& path, const ProgramOptions& options, const std::string& firstInput = {});
  bool isOnShow() const;
  void record();
  void take(RecordedProgram recorded);
  void showProgress();
  void show(Scene scene);
  void watch(const Recording& recording);

  Workspace& workspace_;
  FileCommands& files_;
  // The file that the user has agreed to run.
  std::string path_;
  ProgramOptions options_;
  // It is an executable.
  bool isBuilt_ = false;
  // The line that each run gets as its first input, and the input of the latest run.
  std::string firstInput_;
  std::shared_ptr<TypedInput> input_;
  // The workspace's count while it shows the program.
  std::optional<int64_t> shownAt_;
  // As it was recorded, before any edit.
  Scene shown_;
  // The snapshot that was last compared with it, and whether its steps differ.
  std::pair<std::weak_ptr<const Snapshot>, bool> compared_;
  std::optional<Scene> notBuilt_;
  bool seeksFinding_ = false;
  std::filesystem::file_time_type startedAt_;
  std::stop_source stopping_;
  LaunchProgress progress_;
  std::shared_ptr<const Trace> run_;
  // Answers once one of the program's files has changed.
  Background<Done> watcher_{workspace_.wake};
  Background<RecordedProgram> recorder_{workspace_.wake};
};

}  // namespace pitchlab
