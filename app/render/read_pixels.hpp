#pragma once

#include <algorithm>

#include "core/formats/image/image.hpp"
#include "platform/opengl.hpp"

namespace pitchlab {

// Reads the bound framebuffer. OpenGL gives the bottom row first, so the rows are turned over.
inline Image readPixels(int width, int height) {
  Image image(width, height);
  glReadPixels(0, 0, width, height, GL_RGBA, GL_UNSIGNED_BYTE, image.pixels.data());
  for (int y = 0; y < height / 2; ++y)
    std::swap_ranges(&image.at(0, y), &image.at(0, y + 1), &image.at(0, height - 1 - y));
  return image;
}

}  // namespace pitchlab
