#pragma once

#include "core/language/tokens.hpp"

namespace pitchlab {

// The tokens of a program that nvcc 13 on Linux may compile. A branch of an #if is left out if it is surely for another
// system or version, and so is the #if itself. Any other directive stays, and ends with a ";". No macro is expanded.
struct LiveCode {
  std::vector<Token> tokens;
  // Where each token begins in the text.
  std::vector<size_t> offsets;
};

LiveCode liveCodeOf(std::string_view text);

}  // namespace pitchlab
