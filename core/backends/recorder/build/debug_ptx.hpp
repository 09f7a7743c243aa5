#pragma once

#include <map>

#include "core/backends/recorder/build/program_files.hpp"

namespace pitchlab {

// The PTX of nvcc -G as a recording keeps it. Its lines count among all the program's lines, and code from a header
// that is not the program's has none. Comments and the paths of files are dropped.
std::string debugPtxToKeep(std::string_view ptx, const ProgramFiles& files);

// By their numbers, from lines of PTX such as: .file 2 "0/my.cu"
std::map<std::string_view, std::string_view> pathsOfFilesIn(const std::vector<std::string_view>& lines);

}  // namespace pitchlab
