#pragma once

#include "core/analysis/findings/findings.hpp"

namespace pitchlab {

// A program that read past the end of its input goes on with values that it never got. If it had no input at all, one
// finding says so in place of the warnings and errors that follow. If it had some, a note comes before them.
void excuseMissingInput(const Scene& scene, std::vector<Finding>& findings);

}  // namespace pitchlab
