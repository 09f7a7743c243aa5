#pragma once

#include "core/backends/recorder/build/program_files.hpp"

namespace pitchlab {

// The library in ../runtime, and "cuda-functions.txt" with the names that CUDA's libraries define.
std::string_view embeddedRuntime(std::string_view path);

// A program that was linked with ../runtime, ready to be started by the recorder.
struct Executable {
  // Throws InputError if the file is no such program.
  explicit Executable(const std::string& path);

  // The file's bytes, with the runtime's settings filled in.
  std::string image;
  // The CUDA functions that it links to. A report names one by its index here.
  std::vector<std::string> functions;
  // The word that its fresh memory is filled with.
  uint32_t unwritten = 0;
};

// An object file of `pitchlab nvcc` carries its sources, since they may have changed or gone by the time it runs. The
// linker joins these notes in the section of that name.
inline constexpr std::string_view kNotesSection = "pitchlab_notes";
std::string buildNote(const ProgramFiles& files, int mostRegisters, bool hasMain,
                      const std::vector<std::string>& debugBuild);

struct BuildNotes {
  // Those of the object with main() come first.
  std::vector<ProgramFiles::File> files;
  // See BuildOptions.
  int mostRegisters = 0;
  std::vector<std::string> debugBuild;
};
// Throws InputError if there are none, or if another version of Pitchlab has built a part of the program.
BuildNotes buildNotesOf(Executable& executable);

}  // namespace pitchlab
