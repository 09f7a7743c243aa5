#pragma once

#include <string>
#include <vector>

#include "core/base/result.hpp"

namespace pitchlab {

// A scene's source as one text that cannot make the compiler open a file. Lines that include a standard
// header are emptied. Any other directive that could name a file is refused, even in a comment or a string.
Result<std::string> withoutIncludes(const std::vector<std::string>& lines);

}  // namespace pitchlab
