#pragma once

#include <map>

#include "core/analysis/findings/findings.hpp"

namespace pitchlab {

// The notes on a recorded program's outdated code, by their line. They are read from its source, so they come in the
// user's language and need no place in a scene's file.
std::map<int, Finding> outdatedNotesOf(const Scene& scene);

}  // namespace pitchlab
