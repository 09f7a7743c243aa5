#pragma once

#include "core/backends/recorder/api/api.hpp"

// The images that a program loads as modules: PTX, fat binaries and machine code. The model runs only PTX.
namespace pitchlab {

// These give the PTX. They refuse what is no image, and stop the run at one without PTX.
std::string ptxInProgram(ApiCall& call, Address image);
std::string ptxInFile(ApiCall& call, Address path);

// Without .version, .target and .address_size, and under those of the program's own code.
std::string withUsualHeading(const std::string& ptx);
// The number in its .target, such as 75.
int targetOf(const std::string& ptx);
// One module of several, each of which may use what the others define.
std::string linkedPtx(const std::vector<std::string>& inputs);

}  // namespace pitchlab
