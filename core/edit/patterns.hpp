#pragma once

#include "core/edit/painting.hpp"

namespace pitchlab {

enum class Pattern : uint8_t { Index, Gradient, Checker, Letter, Zeros };

// Fills the whole host buffer that feeds the matrix's first cell.
Result<Scene> applyPattern(Scene scene, const Plan& plan, const Matrix& matrix, Pattern pattern);

}  // namespace pitchlab
