#pragma once

#include "core/backends/recorder/debug/program_text.hpp"

namespace pitchlab {

// How many devices a program sees. Most people have one GPU, so it is one unless the program shows that it wants two,
// or PITCHLAB_DEVICES decides. `functions` are those that it links to. Throws InputError for a bad setting.
int deviceCountFor(const ProgramText& text, const std::vector<std::string>& functions);

}  // namespace pitchlab
