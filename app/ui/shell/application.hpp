#pragma once

#include <memory>
#include <optional>
#include <string>

#include "app/ui/shell/workbench.hpp"
#include "app/ui/widgets/widgets.hpp"

namespace pitchlab {

// What a frame is drawn on.
struct Screen {
  // In real pixels.
  int width = 0;
  int height = 0;
  // How much the system wants text enlarged.
  float contentScale = 1;
};

// The interface as a function that draws one frame. A platform makes an OpenGL context current, makes one of these,
// feeds its input to ImGui, and calls drawFrame() whenever there is input, Platform::wake is called or pause() is over.
// It owns the ImGui context, so there can be one at a time.
class Application {
 public:
  Application(const WindowOptions& options, Platform platform);
  ~Application();

  // Leaves the frame in the back buffer.
  void drawFrame(const Screen& screen);
  // The seconds until the next frame is due. Empty if none is, until something happens.
  std::optional<double> pause() const;
  // Whether the last frame had no input to handle, and nothing is under way in the background.
  bool isSettled() const { return !hadInput_ && workbench_->isSettled(); }

  // The interface is laid out in pixels of its own. This many real ones make one of them.
  float scaleOn(const Screen& screen) const;
  // The least room that it needs, in its own pixels.
  static constexpr Point kSmallest{1000, 620};
  Point smallest() const { return workbench_->isCompact() ? Point{760, 500} : kSmallest; }

  Workbench& workbench() { return *workbench_; }

 private:
  float chosenScale_;
  WidgetMemory widgetMemory_;
  std::unique_ptr<Workbench> workbench_;
  std::string theme_;
  bool hadInput_ = false;
  // Frames since anything last happened.
  int quietFrames_ = 0;
};

}  // namespace pitchlab
