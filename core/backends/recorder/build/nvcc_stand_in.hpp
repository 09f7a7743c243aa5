#pragma once

#include <ostream>
#include <string>
#include <vector>

namespace pitchlab {

// `pitchlab nvcc`: does what nvcc would with these arguments, but what it builds runs on the model. Gives the exit
// status. Throws InputError.
//
// An object file has all that it needs: the runtime, the entries for CUDA's functions and its own sources. So the
// host's compiler can link it as well as this can, and CUDA's libraries in that link do no harm.
int standInForNvcc(const std::vector<std::string>& arguments, std::ostream& out, std::ostream& errors);

}  // namespace pitchlab
