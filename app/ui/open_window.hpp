#pragma once

#include <string>

#include "core/trace/run_scene.hpp"

namespace pitchlab {

struct WindowOptions {
  std::string file;
  BackendChoice backend = BackendChoice::Auto;
  // 0 follows the desktop's setting.
  float scale = 0;
  bool avoidInterop = false;
};

// Returns when the user closes the window. Fails if there is no display or no OpenGL to open it with.
Result<Done> openWindow(const WindowOptions& options);

}  // namespace pitchlab
