#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "core/engine/device/program_options.hpp"

namespace pitchlab {

// What an nvcc command line asks for, sorted by what Pitchlab does with it.
//
// An option that would blind a check is left out, such as one that optimizes host code, strips it or chooses another
// architecture. So are CUDA's own libraries, for which the recorder stands in. Paths are as they must be given from the
// current folder.
struct BuildOptions {
  using Words = std::vector<std::string>;
  // How far nvcc is to go.
  enum class Phase : uint8_t { Link, Run, Compile, DeviceLink, Library, SharedLibrary, Module, Dependencies, Other };

  Words sources;
  // Objects and libraries, which only the linker reads.
  Words objects;
  // Headers in these folders are the program's own.
  Words includeFolders;
  Words systemFolders;
  Words libraryFolders;
  // Lines of #define, #undef and #include that come before each source.
  Words preamble;
  // For nvcc, as they stand.
  Words compiling;
  Words linking;
  // From -x cu: whatever its extension, each source is CUDA.
  bool isAllCuda = false;
  // From -rdc: device code may use that of other files.
  bool isRelocatable = false;
  bool usesOpenMp = false;
  // From -maxrregcount, or 0.
  int mostRegisters = 0;
  // From -ccbin, if this machine has it.
  std::string hostCompiler;

  // The rest matters only to `pitchlab nvcc`.
  // The sources are compiled apart from the rest of the program, and their warnings are shown.
  bool isStandIn = false;
  Phase phase = Phase::Link;
  std::string output;
  std::string outputFolder;
  // The option that chose the phase, by its short name.
  std::string phaseOption;
  bool writesDependencies = false;
  bool addsHeaderTargets = false;
  std::string dependencyFile;
  std::string dependencyTarget;
  Words runArguments;
  bool isVerbose = false;
};

// Relative paths count from `folder`. Throws InputError.
BuildOptions buildOptionsOf(const std::vector<std::string>& nvccArguments, const std::filesystem::path& folder);
// For the program whose main file is `path`. Throws InputError.
BuildOptions buildOptionsOf(const std::string& path, const ProgramOptions& options);

}  // namespace pitchlab
