#include "app/view/launch/sectors.hpp"

#include "app/view/hover.hpp"
#include "app/view/launch/cell_access.hpp"
#include "core/base/text.hpp"
#include "core/engine/ptx/addresses.hpp"

namespace pitchlab {
namespace {

// A bracket under each sector's bytes.
void drawUnderCells(Picture& picture, const Grid& grid, const RequestPlaces& places, const WarpRequest& request) {
  for (const uint64_t sector : sectorsTouchedBy(request)) {
    if (places.bufferAt(sector) != grid.pane->buffer) continue;
    for (const Box& box : grid.visibleBoxesOf({RequestPlaces::offsetOf(sector), Bytes(kSectorBytes)})) {
      if (box.width() < 8 || box.height() < 10) continue;
      const double y = box.bottom - 1.5;
      const std::vector<Point> bracket{
          {box.left + 2, y - 5}, {box.left + 2, y}, {box.right - 2, y}, {box.right - 2, y - 5}};
      picture.add(PathShape{bracket, theme().canvas, 4});
      picture.add(PathShape{bracket, theme().ink, 1.6});
    }
  }
}

// CUDA does not document the order of an array's bytes, and textures and constant memory have caches of their own.
bool goesThroughCache(const Subject& subject, const MemoryEvent& event) {
  const Space space = subject.plan().buffers[event.buffer].space;
  const auto use = subject.report()->buffers.find(event.buffer);
  const bool isSampled = use != subject.report()->buffers.end() && use->second.isSampled && !event.isWrite;
  return space == Space::Array || space == Space::Constant || isSampled;
}

}  // namespace

ShownRequest shownRequest(const Subject& subject, const View& view, const Stage& stage) {
  if (const auto cell = view.pointer ? cellUnder(stage, *view.pointer) : std::nullopt) {
    const BufferId buffer = cell->pane->matrix().buffer;
    const auto access = lastAccessTo(subject, buffer, cell->offset);
    const BlockDetail* detail = access ? view.threads.detailOf(access->thread.block) : nullptr;
    const MemoryEvent* event = access && detail != nullptr ? detail->eventOf(buffer, *access) : nullptr;
    if (event != nullptr) return {detail, event};
  }
  const std::vector<const MemoryEvent*> requests = view.threads.requestsOfWarp();
  const MemoryEvent* event = requests.empty() ? nullptr : requests[view.threads.shownRequest(requests)];
  return {view.threads.detailOf(view.threads.focus().block), event};
}

// The values of a vector are events of their own, which follow each other.
WarpRequest warpRequestOf(const BlockDetail& detail, const MemoryEvent& event, size_t sharedSegment) {
  const ThreadId first{detail.block, event.thread - event.thread % static_cast<int>(ptx::kWarpSize)};
  WarpRequest request{event.isWrite ? TrafficKind::GlobalStore : TrafficKind::GlobalLoad, 0, event.line, first};
  if (event.isShared) request.kind = event.isWrite ? TrafficKind::SharedStore : TrafficKind::SharedLoad;
  for (const MemoryEvent* each : detail.requestOf(event)) {
    // Through a pointer, lanes may go to both kinds of memory, or to several arrays.
    if (each->isShared != event.isShared || (event.isShared && each->buffer != event.buffer)) continue;
    const auto lane = static_cast<size_t>(each->thread) % ptx::kWarpSize;
    request.size += each->thread == event.thread ? each->size : 0;
    if (ptx::hasLane(request.lanes, lane)) continue;
    request.lanes |= ptx::kLaneBits[lane];
    const uint64_t start =
        event.isShared ? ptx::SharedSegments::start(sharedSegment) : ptx::addressOfMemory(each->buffer);
    request.addresses[lane] = start + static_cast<uint64_t>(each->offset.count);
  }
  return request;
}

void sayInStrip(Picture& picture, const Stage& stage, const std::string& text) {
  const Point corner = stage.strip.corner() + Point{0, 9};
  const double used = picture.fittedText(corner, tr("sectors.heading"), headingStyle(), stage.strip.width() / 4) + 12;
  picture.fittedText(corner + Point{used, 0}, text, {Font::Sans, 14, theme().ink}, stage.strip.width() - used);
}

void drawInStrip(Picture& picture, const Subject& subject, const View& view, const Stage& stage,
                 const MemoryEvent& event, const WarpRequest& request) {
  const RequestPlaces places(subject.trace(), subject.request.step);
  if (!event.isShared && goesThroughCache(subject, event))
    return sayInStrip(picture, stage, tr("sectors.cached", requestTitle(places, request)));
  if (!subject.verdict().succeeds() && !view.threads.inside.isStepping())
    return sayInStrip(picture, stage, tr("sectors.undone", requestTitle(places, request)));
  drawRequest(picture, places, request, stage.strip);
  if (view.threads.scope != PickScope::Warp || event.isShared) return;
  for (const PaneFrame& frame : stage.frames) {
    for (const Grid& grid : frame.grids()) drawUnderCells(picture, grid, places, request);
  }
}

void drawSectors(Picture& picture, const Subject& subject, const View& view, const Stage& stage) {
  const auto [detail, event] = shownRequest(subject, view, stage);
  if (detail == nullptr) return sayInStrip(picture, stage, "");
  if (event == nullptr) return sayInStrip(picture, stage, detail->isCut ? tr("sectors.not_kept") : tr("sectors.none"));
  drawInStrip(picture, subject, view, stage, *event, warpRequestOf(*detail, *event));
}

}  // namespace pitchlab
