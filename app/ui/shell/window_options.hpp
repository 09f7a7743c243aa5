#pragma once

#include "core/base/text.hpp"
#include "core/engine/device/backends.hpp"

namespace pitchlab {

struct WindowOptions {
  std::string file;
  Backends backends = {};
  // 0 follows the desktop's setting and the window's size.
  float scale = 0;
  bool avoidInterop = false;
  // A PNG to save the window to, in place of waiting for the user.
  std::string screenshot = {};
  // The file that settings and progress are kept in. Without one, nothing is remembered.
  std::string settings = {};
  // In place of the one in the settings.
  std::optional<Language> language = {};
  // For a .cu file, and whether to run it without asking.
  ProgramOptions program = {};
  bool runsProgram = false;
  // The folder that unsaved work is kept in. Without one, none is.
  std::string autosave = {};
  bool usesSystemDialog = false;
  // The unsaved work in these folders of `autosave` goes back to its tabs without asking, as after a page is reloaded.
  std::vector<std::string> resumedFolders = {};
};

}  // namespace pitchlab
