#pragma once

#include "core/engine/kernel/threads/execution.hpp"

namespace pitchlab {

// The usual shuffle at little cost: all 32 lanes are here, and each names them all. Does nothing and gives false for
// any other collective, which performCollective then carries out.
bool shuffleWholeWarp(Execution& execution, const WarpInstruction& issued);

}  // namespace pitchlab
