#pragma once

#include "core/edit/change.hpp"

namespace pitchlab {

// The lines that a fix takes away and puts in, with what differs between them picked out.
void drawDiff(const Scene& scene, const std::vector<LineEdit>& edits, float width);

}  // namespace pitchlab
