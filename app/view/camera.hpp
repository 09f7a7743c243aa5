#pragma once

#include "app/view/drawing/geometry.hpp"

namespace pitchlab {

// The zoom and the pan of a pane.
struct Camera {
  // 1 fits the whole buffer.
  double zoom = 1;
  // How far the buffer is moved from where it would stand. Layout keeps it within sight.
  Point pan;
};

}  // namespace pitchlab
