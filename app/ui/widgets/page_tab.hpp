#pragma once

#include "app/ui/widgets/widgets.hpp"

namespace pitchlab {

// A heading that can be chosen. A colour puts a dot after it, to draw the eye to a page that is not on show.
bool pageTab(const Control& control, bool isShown, std::optional<Colour> dot = {});

}  // namespace pitchlab
