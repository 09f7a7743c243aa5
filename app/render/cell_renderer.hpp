#pragma once

#include <memory>

#include "app/picture/picture.hpp"
#include "app/render/shown_buffers.hpp"

namespace pitchlab {

// Draws CellsShapes with shaders/cells.frag.glsl. Needs a current context.
class CellRenderer {
 public:
  // Throws std::runtime_error if the shaders do not build.
  CellRenderer();
  ~CellRenderer();
  CellRenderer(const CellRenderer&) = delete;
  CellRenderer& operator=(const CellRenderer&) = delete;

  // Draws into the current viewport, at `scale` pixels for each of the picture's.
  // Changes the program, the vertex array and the scissor box.
  void draw(const CellsShape& shape, const ShownBuffers& buffers, double scale) const;

 private:
  struct Objects;
  std::unique_ptr<Objects> objects_;
};

}  // namespace pitchlab
