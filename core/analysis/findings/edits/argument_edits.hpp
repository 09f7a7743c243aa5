#pragma once

#include "core/analysis/findings/edits/call_site.hpp"

namespace pitchlab {

// The edits that make the program's call into `changed`, which may be of another function.
std::optional<TextEdits> editsOfCall(const RecordedText& program, size_t step, const Step& changed);

}  // namespace pitchlab
