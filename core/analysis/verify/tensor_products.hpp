#pragma once

#include <string>
#include <vector>

// The products of wmma and mma, for `verify` to try among the other instructions. They take a whole warp's registers.
namespace pitchlab {

std::vector<std::string> tensorProducts();

// C++ that fills the fragments with random numbers, multiplies them, and stores a hash of the thread's part in `cell`.
std::string tensorStatementFor(const std::string& spelling, const std::string& cell);

}  // namespace pitchlab
