#pragma once

#include "app/view/stage.hpp"
#include "app/view/traffic/request_view.hpp"

namespace pitchlab {

// One request of a warp: the one that touched the cell under the pointer, or else the chosen one of the picked warp.
struct ShownRequest {
  const BlockDetail* detail = nullptr;
  const MemoryEvent* event = nullptr;
};
ShownRequest shownRequest(const Subject& subject, const View& view, const Stage& stage);

// The 32-byte sectors that the request touched, in the stage's strip and under their cells.
void drawSectors(Picture& picture, const Subject& subject, const View& view, const Stage& stage);

}  // namespace pitchlab
