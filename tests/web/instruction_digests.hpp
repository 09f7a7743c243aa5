#pragma once

#include <iostream>
#include "core/analysis/verify/instructions.hpp"

namespace pitchlab {

// Tries every PTX instruction on the model, and prints a line with its spelling and the digest of its results.
inline void printInstructionDigests(Compiler& compiler) {
  for (const auto& [spelling, results] : tryInstructions(compiler, nullptr))
    std::cout << spelling << ' ' << digestOf(results) << '\n';
}

}  // namespace pitchlab
