#pragma once

#include "core/backends/recorder/build/program_files.hpp"

namespace pitchlab {

// Edits the copies of a program that has outdated code, so that nvcc 13 builds them. Every line keeps its number. The
// copies of a modern program stay as they are.
void adaptOldCode(std::vector<ProgramFiles::File>& files);

}  // namespace pitchlab
