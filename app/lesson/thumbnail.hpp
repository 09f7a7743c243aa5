#pragma once

#include "app/view/drawing/picture.hpp"
#include "core/analysis/subject/subject.hpp"

namespace pitchlab {

// A buffer's cells in small, at the box's top right, without their padding. Gives the room that they take.
Box drawThumbnail(Picture& picture, const Trace& trace, const Matrix& matrix, const Box& box);

}  // namespace pitchlab
