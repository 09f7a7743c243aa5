#pragma once

#include <stop_token>
#include "core/engine/device/backends.hpp"
#include "core/engine/module/precompiled.hpp"

// A browser has no CUDA compiler, so a scene that is to run there carries its PTX.
namespace pitchlab {

enum class Carry : uint8_t {
  // The scene's own source, optimized and for stepping. This runs nothing.
  OwnSource,
  // Also every page, slider and choice of its lesson, and the fixes that findings offer, which takes running them.
  Everything
};

// Has the log's compiler answer all that a browser will ask about the scene. Throws InputError for a faulty lesson.
void compileAhead(const Scene& scene, Carry what, const Backends& backends, CompilerLog& log,
                  const std::stop_token& stop = {});

// The scene with those answers in it. Throws InputError.
Scene withCarriedKernels(Scene scene, Carry what, const Backends& backends, const std::stop_token& stop = {});

// The same with everything, for strangers. Refuses a lecturer's copy of an assignment, which holds the hidden sizes.
Scene forPublishing(Scene scene, const Backends& backends, const std::stop_token& stop = {});
// From a scene's file or a program, which is run. Also refuses a scene that does not plan or compile.
Scene loadForPublishing(const std::string& path, const Backends& backends);

}  // namespace pitchlab
