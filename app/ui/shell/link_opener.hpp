#pragma once

#include "app/sharing/link.hpp"
#include "app/ui/shell/classroom.hpp"
#include "core/document/background.hpp"

namespace pitchlab {

// Shows what a link names, and asks first about unsaved work that would go.
class LinkOpener {
 public:
  LinkOpener(Workspace& workspace, FileCommands& files, Classroom& classroom)
      : workspace_(workspace), files_(files), classroom_(classroom) {}

  // A link that cannot be opened leaves the open scenes alone.
  Result<Done> open(std::string_view address);
  // Goes back to where a page was. `file` is that of the tab's scene or lesson, if it had one. With `keepsWork`,
  // unsaved work that is in the tab counts as newer than the link.
  Result<Done> resume(std::string_view address, Tab tab, const std::string& file, bool keepsWork);

  // Every frame, after the classroom's turn. The subject may be null.
  void catchUp(const std::shared_ptr<const Subject>& subject, const Box& canvas);
  bool isIdle() const { return !view_ && !awaitsRun_ && moment_.isIdle(); }
  // Whether the link's scene is open, although it may not have run yet.
  bool hasArrived() const { return !view_ && !workspace_.compiling.isBusy(); }

 private:
  Result<Done> show(const Link& link, const std::string& file, std::optional<Scene> work);
  void showScene(const Scene& scene, const std::string& file, const std::optional<FigureSpec>& view);
  void showLesson(const std::string& id, size_t page, const std::optional<Scene>& work, bool isOwnWork);

  Workspace& workspace_;
  FileCommands& files_;
  Classroom& classroom_;
  // The view that is yet to be shown, and then the one whose crops and moment wait for the run of that snapshot.
  std::optional<FigureSpec> view_;
  std::optional<FigureSpec> awaitsRun_;
  std::weak_ptr<const Snapshot> shownOn_;
  Background<ThreadView> moment_{workspace_.wake};
};

}  // namespace pitchlab
