#pragma once

#include "core/analysis/account/account.hpp"

namespace pitchlab {

// What a call of cuBLAS works out, as a formula in the buffers' names.
std::vector<Remark> summaryOfAlgebra(const Plan& plan, size_t step);

// "a, b → c"
std::string operandNames(const Step& step);

}  // namespace pitchlab
