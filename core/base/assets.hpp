#pragma once

#include <string_view>

namespace pitchlab {

// A file from assets/ or shaders/, by its path in the repository. The build embeds them, so the
// program runs from any folder. Throws std::out_of_range for a path that was not embedded.
std::string_view embeddedFile(std::string_view path);

}  // namespace pitchlab
