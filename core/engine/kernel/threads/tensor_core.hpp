#pragma once

#include "core/engine/kernel/threads/execution.hpp"

// The steps of wmma and mma that a warp takes together. ptx/fragments.hpp says what their operands are.
namespace pitchlab {

// Notes a warp that has not come whole, and a matrix whose address or stride the instruction does not allow.
void checkWholeWarp(Execution& execution, const WarpInstruction& issued);

// Adds the product of two pieces to a piece of an accumulator, with an H100's rounding.
void multiplyTiles(Execution& execution, const WarpInstruction& issued);

}  // namespace pitchlab
