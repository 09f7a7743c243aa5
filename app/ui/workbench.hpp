#pragma once

#include "app/render/cell_renderer.hpp"
#include "app/ui/badge.hpp"
#include "app/ui/canvas.hpp"
#include "app/ui/file_commands.hpp"
#include "app/ui/open_window.hpp"

namespace pitchlab {

// The whole interface: it places the panels, sends the open scene to the runner and shows what comes back.
// Needs a current OpenGL context and a current ImGui context.
class Workbench {
 public:
  Workbench(const WindowOptions& options, std::function<void()> wake);

  // Between ImGui::NewFrame() and ImGui::Render().
  void draw();
  // For a file dropped on the window.
  void openFile(const std::string& path);

  Workspace& workspace() { return workspace_; }
  FileCommands& files() { return files_; }
  const Runner& runner() const { return runner_; }
  // Null if the scene has no steps, or could not be run.
  const Subject* subject() const { return subject_.get(); }
  ShownBuffers& shownBuffers() { return buffers_; }
  Badge badge() const { return badgeFor(subject(), runner_, buffers_); }
  const Box& canvasBox() const { return canvasBox_; }

 private:
  void catchUp();
  void drawMain(const Box& box);
  void handleNotice();
  void drawNotice();
  void drawVeil() const;
  bool isBehind() const;

  Workspace workspace_;
  FileCommands files_{workspace_};
  Toolbox toolbox_;
  Canvas canvas_;
  Box canvasBox_;
  Box noticeBox_;
  CellRenderer cells_;
  ShownBuffers buffers_;
  std::shared_ptr<const Subject> subject_;
  std::string runFailure_;
  // When the picture was last known to be up to date, in seconds.
  double idleAt_ = 0;
  Runner runner_;
};

}  // namespace pitchlab
