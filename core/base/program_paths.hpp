#pragma once

#include <string>

// The files that opening runs.
namespace pitchlab {

// By its extension: CUDA, C++ or C.
bool isSourcePath(const std::string& path);
// A program that may be run. A file that is named like a scene or like data is never one, whatever it holds.
bool isExecutableFile(const std::string& path);

}  // namespace pitchlab
