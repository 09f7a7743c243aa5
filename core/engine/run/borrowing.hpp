#pragma once

#include "core/engine/memory/contents.hpp"
#include "core/engine/plan.hpp"

namespace pitchlab {

// A scene holds its data anyway. So a step that fills all of a large buffer with such data, or with a copy of it, need
// not move a byte. Gives whether the step was carried out that way.
bool runByBorrowing(ModelStep& step);

}  // namespace pitchlab
