#pragma once

#include "app/view/stage.hpp"

// The part of a pane that a copy or a memset touches: its outline, handles and dimension lines.
namespace pitchlab {

// A point that can be dragged. It says which edges it moves: -1 for the left or top, 1 for the right or bottom, 0 for
// neither.
struct Handle {
  Point at;
  int horizontal = 0;
  int vertical = 0;
  bool isPitch = false;
};

// The handles that are in sight.
std::vector<Handle> handlesOf(const Subject& subject, const PaneFrame& frame);

void drawRectangle(Picture& picture, const Subject& subject, const PaneFrame& frame, bool withHandles);
// Whether the step has allocated its one pane with a pitch, as cudaMallocPitch does.
bool showsPitchedAllocation(const Subject& subject);
// The dimension lines: x and width above the cells, y and height beside them, and the pitch below. A pitched allocation
// has its width and its padding above.
void drawDimensions(Picture& picture, const Subject& subject, const PaneFrame& frame);
void drawHandles(Picture& picture, const Subject& subject, const PaneFrame& frame);

// Marks the bytes that broke the step's rule, if they are on this pane's side.
void drawCulprit(Picture& picture, const Subject& subject, const PaneFrame& frame);
// The same within any grid of the pane, without labels.
void drawCulpritBytes(Picture& picture, const Subject& subject, const Grid& grid);

}  // namespace pitchlab
