#pragma once

#include "core/analysis/findings/findings.hpp"

namespace pitchlab {

// Gives the fixes of a recorded program their edits of its text, wherever they can be written as such.
void writeFixesAsEdits(const Scene& scene, const Plan& plan, std::vector<Finding>& findings);

}  // namespace pitchlab
