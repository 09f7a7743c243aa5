#pragma once

#include "app/view/grid/grid.hpp"
#include "app/view/inside/inside_view.hpp"
#include "core/engine/kernel/shared_arrays.hpp"

namespace pitchlab {

// The side of a cell, zoomed in all the way.
inline constexpr double kLargestSharedZoom = 120;

// Where one shared array lies on the stage. Its cells are as large as its smallest number.
struct SharedFrame {
  // Among the block's arrays.
  size_t array = 0;
  std::string declaration;
  std::shared_ptr<const ptx::SourceType> type;
  // With the title and the indices.
  Box box;
  // It has no buffer, and only says how the bytes make rows.
  std::shared_ptr<const Pane> pane;
  Grid grid;
  // Of an array with one index, whose rows are only those of the drawing.
  bool isWrapped = false;
  // The pan that is left after keeping the array in sight.
  Point pan;
};

// For the launch on show, not yet placed. Empty if it has no shared arrays.
std::vector<SharedFrame> sharedFramesOf(const Subject& subject, const InsideView& inside);
// Gives the size of their cells before the camera's zoom.
double placeSharedFrames(std::vector<SharedFrame>& frames, const Box& box, const Camera& camera);

std::optional<EventPlace> sharedCellUnder(const std::vector<SharedFrame>& frames, Point pointer);

}  // namespace pitchlab
