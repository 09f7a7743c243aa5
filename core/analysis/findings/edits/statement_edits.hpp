#pragma once

#include "core/analysis/findings/edits/call_site.hpp"

namespace pitchlab {

// The edit that makes the program carry out these steps just before step `at`.
std::optional<TextEdit> insertionOf(const RecordedText& program, size_t at, std::vector<Step> steps);
// The edit that takes out the statement which makes the step.
std::optional<TextEdit> removalOf(const RecordedText& program, size_t step);

}  // namespace pitchlab
