#pragma once

#include "app/lesson/homework/marking.hpp"
#include "app/ui/shell/file_commands.hpp"

namespace pitchlab {

// The bar above an open assignment: its task, its shown sizes and Check. All that it knows is in the open scene, so
// saving, undo and recovery keep the assignment with the work.
class HomeworkDesk {
 public:
  HomeworkDesk(Workspace& workspace, FileCommands& files) : workspace_(workspace), files_(files) {}

  // Takes its room from the top. Gives false, and draws nothing, unless the open scene is an assignment.
  bool drawBar(Box& room);
  bool isIdle() const { return checker_.isIdle(); }
  // Of the last Check, one for each test. Empty once the scene is edited again.
  const std::vector<SizeMark>& marks() const { return marks_; }

 private:
  void catchUp();
  void check();
  void takeMarks(std::vector<SizeMark> marks);
  size_t testOnShow() const;
  void show(size_t test);
  std::pair<std::string, Colour> status() const;
  void drawControls();

  Workspace& workspace_;
  FileCommands& files_;
  // The field as it was last read, and what it holds. Null if that is no assignment.
  std::string field_;
  std::shared_ptr<const Assignment> assignment_;
  std::weak_ptr<const Snapshot> seen_;
  int64_t openings_ = 0;
  // The work that the marks are about, as the first test sees it.
  std::optional<Scene> checked_;
  std::vector<SizeMark> marks_;
  Background<std::vector<SizeMark>> checker_{workspace_.wake};
};

}  // namespace pitchlab
