#pragma once

#include <stop_token>
#include <string>

#include "core/base/result.hpp"
#include "core/engine/device/program_options.hpp"
#include "core/scene/scene.hpp"

namespace pitchlab {

// Builds a user's program, unless `pitchlab nvcc` has, and RUNS it, with the model in the place of CUDA. A program that
// does not compile, crashes or passes a limit still gives a scene, whose recording says so. Fails if a file cannot be
// read, or without nvcc.
Result<RecordedProgram> recordProgram(const std::string& path, const ProgramOptions& options,
                                      const std::stop_token& stop = {});

}  // namespace pitchlab
