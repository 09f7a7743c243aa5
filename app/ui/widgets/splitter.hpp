#pragma once

#include "app/ui/widgets/widgets.hpp"

namespace pitchlab {

// An edge between two panels that can be dragged. Gives where the pointer has taken it.
std::optional<Point> splitter(const Control& control, const Box& box);

}  // namespace pitchlab
