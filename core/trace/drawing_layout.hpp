#pragma once

#include "core/model/plan.hpp"

namespace pitchlab {

// The rows to draw a buffer by: its `shape` and `rowPitch` if the scene gives them, else the rows it was
// allocated with, else those of the first call that treats it as 2D. The pitch is at least one byte, and
// the rows cover the whole buffer, so the last may be cut short.
Layout drawingLayout(const Plan& plan, BufferId id);

}  // namespace pitchlab
