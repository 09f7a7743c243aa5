#pragma once

#include "app/picture/picture.hpp"

namespace pitchlab {

class CellRenderer;
class ShownBuffers;

// An empty picture that measures text with the window's fonts.
Picture newPicture();

// Both must live until the frame has been rendered.
struct CellPainter {
  const CellRenderer* renderer = nullptr;
  const ShownBuffers* buffers = nullptr;
};

// Adds the picture to the current ImGui window. A picture that has cells needs `cells`.
void paint(const Picture& picture, CellPainter cells = {});

}  // namespace pitchlab
