#pragma once

#include <memory>
#include <string>
#include <vector>

#include "core/base/limits.hpp"
#include "core/scene/scene.hpp"

namespace pitchlab {

class Console;
class LaunchProgress;

// What nvcc and the program itself are given besides the file.
struct ProgramOptions {
  std::vector<std::string> otherSources;
  std::vector<std::string> includeFolders;
  // "NAME" or "NAME=value"
  std::vector<std::string> defines;
  // Pieces of an nvcc command line, quoted as for a shell.
  std::vector<std::string> nvccFlags;
  std::vector<std::string> arguments;
  // Where its input comes from. Without one it has none.
  std::shared_ptr<Console> console;
  // Where it runs. Empty for the current folder.
  std::string folder;
  int seconds = limits::kProgramSeconds;
  // Keeps what it takes to look into the threads of the last launch.
  bool keepsDetail = false;
  // Told how far a long launch has got. May be null.
  LaunchProgress* progress = nullptr;
};

struct Trace;

struct RecordedProgram {
  Scene scene;
  // What the model worked out while the program ran. As RunControl::earlier, it spares running the kernels again. May
  // be null.
  std::shared_ptr<const Trace> run = {};
};

}  // namespace pitchlab
