#pragma once

#include <stop_token>

#include "core/edit/step_writing.hpp"
#include "core/engine/module/module.hpp"

// Edits that keep a scene's launches and its source in step. `plan` is that of the scene before the edit.
namespace pitchlab {

// What came of compiling the editor's text.
struct SourceChange {
  // Absent if there are errors.
  std::optional<Scene> scene;
  std::vector<CompilerError> errors;
};

// Launches follow a kernel that was renamed, and get an argument for each parameter that is new. Compiles, so it
// takes a while.
SourceChange withSource(Scene scene, const Plan& plan, std::vector<std::string> source, Compiler& compiler,
                        const std::stop_token& stop = {});

// Makes a step launch another kernel, and keeps the arguments that still suit. Compiles if that is a new instance.
Result<Scene> withKernel(Scene scene, const Plan& plan, size_t step, const std::string& name, Compiler& compiler);

// A launch of one thread for each cell of the scene's latest device buffer before `at`, with guesses for arguments.
Step launchOf(const Kernel& kernel, const Scene& scene, const Plan& plan, size_t at);

// A guarded kernel that mirrors each row of a pitched matrix into another, and its launch.
std::vector<std::string> exampleKernel(const std::string& name, const ElementType& type);
Step exampleLaunch(const std::string& name, const BufferText& source, const BufferText& destination);
// The same in place, through a 2D surface on that array.
std::vector<std::string> exampleSurfaceKernel(const std::string& name, const ElementType& type);
Step exampleSurfaceLaunch(const std::string& name, const std::string& surface, const BufferText& array);

// "(N + 15)/16"
std::string blocksFor(const std::string& count, const std::string& blockSize);

}  // namespace pitchlab
