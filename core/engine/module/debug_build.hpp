#pragma once

#include "core/engine/module/module.hpp"
#include "core/engine/ptx/syntax.hpp"

// A launch runs optimized code, as it would on a GPU. That has lost its variables and mixed up its lines, so the source
// is also built for a debugger, as nvcc -G does. That build gives shared arrays their types, and is the one to step
// through.
namespace pitchlab {

// Its PTX, one for each source file. Empty if there is none, as in a recording of a module that was loaded as PTX.
std::vector<std::string> debugBuildOf(const Scene& scene, Compiler& compiler, const std::stop_token& stop);

// The same from the text of a scene's source.
std::vector<std::string> debugBuildOf(const std::string& text, const std::vector<std::string>& instances,
                                      Compiler& compiler, const std::stop_token& stop);

bool hasSharedVariables(const ptx::Syntax& syntax);
// Leaves the variables as they are where the debug build is damaged.
void addSharedTypes(ptx::Syntax& syntax, const std::vector<std::string>& debugBuild);

// The debug build, with each variable and function at the index that it has in the module, so that it can run on the
// memory of the module's launches. Null if it lacks the kernel, or is damaged.
std::shared_ptr<const ptx::Program> debugProgramOf(const Module& module, const Kernel& kernel,
                                                   const std::vector<std::string>& debugBuild);

}  // namespace pitchlab
