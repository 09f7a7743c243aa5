#pragma once

#include "app/render/cell_renderer.hpp"
#include "app/ui/panels/canvas/canvas.hpp"
#include "app/ui/panels/canvas/comparison_bar.hpp"
#include "app/ui/panels/canvas/thread_bar.hpp"
#include "app/ui/panels/canvas/traffic_panel.hpp"
#include "app/ui/panels/canvas/transport_bar.hpp"
#include "app/ui/panels/inside/block_stepper.hpp"
#include "app/ui/panels/race/race_panel.hpp"
#include "app/ui/shell/autosave.hpp"
#include "app/ui/shell/badge.hpp"
#include "app/ui/shell/classroom.hpp"
#include "app/ui/shell/homework_desk.hpp"
#include "app/ui/shell/link_maker.hpp"
#include "app/ui/shell/link_opener.hpp"
#include "app/ui/shell/preferences.hpp"
#include "app/ui/shell/report_area.hpp"
#include "app/ui/shell/window_options.hpp"
#include "app/ui/widgets/notice_box.hpp"

namespace pitchlab {

// The whole interface. It owns the panels and dialogs, gives each its place and what it shows, sends the open scene to
// the runner, and shows what comes back. It needs a current OpenGL context and a current ImGui context.
class Workbench {
 public:
  Workbench(const WindowOptions& options, Platform platform);

  // Between ImGui::NewFrame() and ImGui::Render().
  void draw();
  // For a file dropped on the window.
  void openFile(const std::string& path);

  Workspace& workspace() { return workspace_; }
  FileCommands& files() { return files_; }

  // Null if the scene has no steps, or could not be run.
  const Subject* subject() const { return subject_.get(); }
  // Why it could not.
  const std::string& runFailure() const { return runFailure_; }
  ShownBuffers& shownBuffers() { return buffers_; }
  Badge badge() const { return platform_.page != nullptr ? browserBadge() : badgeFor(subject(), runner_, buffers_); }
  // Null on the desktop.
  const BrowserPage* page() const { return platform_.page; }
  bool isCompact() const { return page() != nullptr && page()->isCompact; }
  LinkOpener& linkOpener() { return linkOpener_; }
  LinkMaker& linkMaker() { return linkMaker_; }
  Autosave& autosave() { return autosave_; }
  // True if no run, compilation, export or look at a block is under way.
  bool isSettled() const {
    return !isCompiling() && runner_.isIdle() && report_.code.source().isIdle() && threads_.isIdle() &&
           stepper_.isIdle() && exports_.isIdle() && classroom_.isIdle() && files_.program.isIdle() &&
           autosave_.isIdle() && !buffers_.wantsAnotherFrame() && comparison_.isIdle() && homework_.isIdle() &&
           linkOpener_.isIdle() && linkMaker_.isIdle();
  }
  // True while an edit or a file waits for the compiler.
  bool isCompiling() const { return workspace_.compiling.isBusy(); }
  const SourcePanel& source() const { return report_.code.source(); }
  const ExportMenu& exports() const { return exports_; }
  Classroom& classroom() { return classroom_; }
  const HomeworkDesk& homework() const { return homework_; }
  const Settings& settings() const { return preferences_.settings; }
  const RacePanel& race() const { return race_; }
  bool isPlaying() const { return transport_.isPlaying(); }
  bool needsFrames() const { return isPlaying() || isCompiling() || buffers_.wantsAnotherFrame(); }
  // True while a run is under way whose progress is on show.
  bool showsProgress() const { return runner_.isBusy() || !files_.program.isIdle(); }
  const Box& canvasBox() const { return canvasBox_; }

 private:
  void followRun();
  void openRace() { workspace_.report(race_.open(*workspace_.snapshot())); }
  void drawPanels(Point size);
  void drawCompact(Point size);
  double drawLanes(const Box& main, double bottom);
  double drawToolbar(const Box& main);
  void catchUpWithCompiler();
  void drawMain(Box box);
  void finishFrame();
  void drawPicture();
  void drawVeil();
  bool isBehind() const;
  bool isStepping();
  void drawTransport(const Box& box);
  void drawThreadPanel(const Box& box);
  bool hasTrafficOnShow();
  double drawTrafficBar(const Box& main);

  Platform platform_;
  Preferences preferences_;
  // Before all that run things in the background, since they use its compiler.
  Workspace workspace_;
  FileCommands files_{workspace_, platform_, preferences_.settings};
  std::shared_ptr<const Subject> subject_;
  Box canvasBox_;
  ExportMenu exports_{workspace_, files_, platform_.copyImage, subject_, canvasBox_};
  RacePanel race_{files_.dialog, platform_.wake};
  Classroom classroom_{workspace_, files_, preferences_.settings};
  Autosave autosave_;
  HomeworkDesk homework_{workspace_, files_};
  LinkOpener linkOpener_{workspace_, files_, classroom_};
  LinkMaker linkMaker_{workspace_, files_, classroom_, preferences_.settings, subject_, canvasBox_};
  Toolbox toolbox_;
  ComparisonBar comparison_{workspace_, workspace_.selection, files_.dialog};
  Canvas canvas_;
  NoticeBox notice_;
  ReportArea report_{workspace_, exports_, files_.program};
  ThreadBar threads_{platform_.wake};
  TrafficPanel traffic_;
  BlockStepper stepper_{*workspace_.compiling.backends().compiler, platform_.wake};
  TransportBar transport_;
  CellRenderer cells_;
  ShownBuffers buffers_{platform_.makeDeviceAtlas};
  std::string runFailure_;
  // The opening, the tab and the step that the sidebar's fields belong to.
  std::tuple<int64_t, Tab, size_t> formsOf_;
  // The source line of the cell under the pointer, or 0.
  int litLine_ = 0;
  // When the picture was last known to be up to date, in seconds.
  double idleAt_ = 0;
  Runner runner_{workspace_.compiling.backends(), platform_.wake};
};

}  // namespace pitchlab
