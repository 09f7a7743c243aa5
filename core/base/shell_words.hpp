#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace pitchlab {

// Splits a command line as a shell does, with its quotes and backslashes, but expands nothing. Throws InputError for a
// quote that is not closed.
std::vector<std::string> shellWords(std::string_view text);

}  // namespace pitchlab
