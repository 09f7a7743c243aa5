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

// All lanes' part in the event's request. `sharedSegment` is the index of its shared array in the launch's own code.
WarpRequest warpRequestOf(const BlockDetail& detail, const MemoryEvent& event, size_t sharedSegment = 0);
// The strip with a sentence alone, and with the request of an event.
void sayInStrip(Picture& picture, const Stage& stage, const std::string& text);
void drawInStrip(Picture& picture, const Subject& subject, const View& view, const Stage& stage,
                 const MemoryEvent& event, const WarpRequest& request);

// The 32-byte sectors that the request touched, in the stage's strip and under their cells.
void drawSectors(Picture& picture, const Subject& subject, const View& view, const Stage& stage);

}  // namespace pitchlab
