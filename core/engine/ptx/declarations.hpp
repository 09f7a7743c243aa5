#pragma once

#include "core/engine/ptx/syntax.hpp"
#include "core/engine/ptx/tokens.hpp"

namespace pitchlab::ptx {

// Reads ".const .align 4 .b8 table[24] = {7, 0}" from its state space on, and stops before the next , ; or ).
Variable readVariable(Tokens& tokens);

// The numbers by which .loc names the user's source and the libraries, or -1.
struct SourceFiles {
  int64_t own = -1;
  int64_t library = -1;
};

// Reads from after the opening brace to the closing one. Adds the shared variables that it meets to `syntax`.
void readBody(Tokens& tokens, SourceFiles files, Function& function, Syntax& syntax);

}  // namespace pitchlab::ptx
