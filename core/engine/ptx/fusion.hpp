#pragma once

#include "core/engine/ptx/emitter.hpp"

// `a*b + c` in half or bfloat16 comes as two instructions, which ptxas makes into one that rounds once. With so few
// bits, that shows in what a program prints, so the model does the same. The result is still marked as approximate,
// since ptxas is free to do otherwise.
namespace pitchlab::ptx {

// Rewrites the sums of products that only sums use.
void fuseHalfProducts(Function& function);
// The same for floats and doubles in a debug build, so that it rounds as the optimized one mostly does.
void fuseFloatProducts(Function& function);
// Gives false unless the statement is such a sum.
bool decodeFusedProduct(const Statement& statement, Emitter& emitter);

}  // namespace pitchlab::ptx
