#pragma once

#include <vector>

#include "app/ui/widgets/code/line_mark.hpp"
#include "app/view/stage.hpp"

namespace pitchlab {

// All that a run and the user's view of it put on the lines of the source, whether that is a scene's or a program's.
// Lines count through the source of the subject's scene. `litLine` is that of the cell under the pointer, or 0.
std::vector<LineMark> marksOfRun(const Subject& subject, const View& view, int litLine);

// The line to show when a step comes on show: that of its first finding, or else its kernel's hottest. 0 if it has
// neither.
int tellingLine(const Subject& subject, const std::vector<LineMark>& marks);

}  // namespace pitchlab
