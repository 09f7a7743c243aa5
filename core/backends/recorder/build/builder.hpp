#pragma once

#include <atomic>

#include "core/backends/recorder/build/toolchain.hpp"

namespace pitchlab {

// nvcc at work in a scratch folder, on the copies of a program's files. Its methods throw InputError if nvcc itself
// cannot be run.
class Builder {
 public:
  using Words = std::vector<std::string>;

  // Writes the copies, and Pitchlab's own headers from assets/headers, which are searched after all others.
  Builder(const ProgramFiles& files, BuildOptions options, const ScratchFolder& folder, std::stop_token stop);

  // Makes the file's object, in which each load and store reports to ../runtime. Meanwhile it builds the file's device
  // code for a debugger, which may fail without harm.
  Finished compile(const ProgramFiles::File& file);
  // The PTX of those builds, as far as it fits limits::kDebugPtx.
  const Words& debugBuild() const { return debugBuild_; }

  // The name of what each of the next three makes.
  static constexpr std::string_view kLinked = "linked";
  // A file for the module API: PTX, or else a fat binary that holds PTX alone.
  Finished compileModule(const ProgramFiles::File& file, bool isText);
  // A program to record now, one that can be kept and started by itself, or an object file that any linker can use.
  enum class Linked : uint8_t { ForRecorder, ForItself, Object };
  // Joins the objects of all sources with ../runtime, and a program also with the options' objects and libraries.
  Finished link(Linked what);
  // A static library of the options' objects.
  Finished archive();

  static std::string objectOf(const ProgramFiles::File& file) { return file.copyName + ".o"; }

 private:
  Finished run(const Words& arguments) const;
  // nvcc hands its arguments to a shell, so the user's folders and files get links with plain names.
  std::string plainLinkTo(const std::string& path, std::string_view extension = {});
  void addIncludeFolders();
  // Runs nvcc on one file, and again with each option that its errors turn out to ask for.
  Finished runWithRemedies(const ProgramFiles::File& file, Words arguments);
  // Empty if the file has no kernels, or does not compile.
  std::string debugPtxOf(const ProgramFiles::File& file);

  const ProgramFiles& files_;
  BuildOptions options_;
  const ScratchFolder& folder_;
  std::stop_token stop_;
  Words nvcc_;
  // For every source.
  Words common_;
  Words debugBuild_;
  std::atomic<bool> hostIsClang_ = false;
  size_t links_ = 0;
};

}  // namespace pitchlab
