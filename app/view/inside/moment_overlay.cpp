#include <cstring>

#include "app/view/grid/grid_drawing.hpp"
#include "app/view/inside/inside_drawing.hpp"
#include "app/view/inside/told_trail.hpp"
#include "app/view/launch/cell_access.hpp"
#include "app/view/launch/thread_overlay.hpp"

namespace pitchlab {
namespace {

constexpr size_t kMostMarkedCells = 6000;

// Adds the cells of the pane that some bytes lie in.
void addCells(std::set<Bytes>& cells, const Pane& pane, const Region& bytes) {
  for (Bytes at = bytes.offset;
       at < bytes.end() && at >= pane.start && at < pane.size && cells.size() < kMostMarkedCells;
       at = at + pane.type.size())
    cells.insert(at - (at - pane.start) % pane.layout.pitch % pane.type.size());
}

// The cells of one object that a moment has touched.
struct TouchedCells {
  std::set<Bytes> read;
  std::set<Bytes> written;
  // By the thread in focus.
  std::set<Bytes> own;
};

TouchedCells touchedCells(const ThreadView& threads, const Pane& pane, EventPlace object) {
  const BlockSteps& block = *threads.inside.block;
  TouchedCells cells;
  for (const uint32_t step : block.moments[threads.inside.shownMoment()].steps) {
    for (const MemoryEvent& event : block.eventsOf(step)) {
      if (event.isShared != object.isShared || event.buffer != object.object) continue;
      addCells(event.isWrite ? cells.written : cells.read, pane, event.region());
      if (event.thread == threads.focus().thread) addCells(cells.own, pane, event.region());
    }
  }
  return cells;
}

}  // namespace

std::multimap<EventPlace, EventPlace> copiesInSharedMemory(const BlockSteps& block, size_t moment) {
  std::multimap<EventPlace, EventPlace> copies;
  for (size_t array = 0; array < block.arrays.size(); ++array) {
    const Bytes granule = block.writes.granuleOf({true, array, Bytes(0)});
    for (EventPlace cell{true, array, Bytes(0)};
         cell.offset < block.arrays[array].size && copies.size() < kMostMarkedCells;
         cell.offset = cell.offset + granule) {
      const WriteIndex::Write* write = block.writes.latest(cell, moment);
      const uint32_t lineage = write != nullptr ? block.detail.events[write->event].lineage : 0;
      if (lineage == 0 || !block.detail.lineage[lineage].isEvent()) continue;
      const MemoryEvent& source = block.detail.events[block.detail.lineage[lineage].first];
      if (!source.isShared) copies.emplace(source.place(), cell);
    }
  }
  return copies;
}

void drawCellsOfMoment(Picture& picture, const Subject& subject, const View& view, const Grid& grid) {
  const InsideView& inside = view.threads.inside;
  const Pane& pane = *grid.pane;
  const BufferId buffer = pane.matrix().buffer;
  if (!inside.isStepping() || !inside.hasMoment() || inside.block->writes.toObjectOf({false, buffer, Bytes(0)}).empty())
    return;
  const Contents& result = subject.contents(buffer);
  const Bytes size = pane.type.size();
  const Bytes scalar = sizeOf(pane.type.scalar);
  picture.clip(grid.visible());
  forEachCellGroup(grid, [&](Cell cell, const Box& box) {
    const Bytes offset = pane.matrix().offsetOf(cell);
    if (offset + size > pane.size) return;
    std::array<uint8_t, 32> bytes{};
    std::memcpy(bytes.data(), result.at(offset), size.asSize());
    bool isDefined = true;
    bool isWritten = false;
    for (Bytes channel; channel < size; channel = channel + scalar) {
      const auto value = inside.block->valueAt(inside.shownMoment(), {false, buffer, offset + channel}, scalar);
      if (value) std::memcpy(&bytes.at(channel.asSize()), &value->bits, scalar.asSize());
      isDefined = isDefined && (value ? value->isDefined : result.isWritten(offset + channel, scalar));
      isWritten = isWritten || value.has_value();
    }
    const bool isAsDrawn =
        isDefined == result.isWritten(offset, size) && std::memcmp(bytes.data(), result.at(offset), size.asSize()) == 0;
    if (!isWritten || isAsDrawn) return;
    const Box whole = groupSizeOf(grid) == Cell{1, 1} ? grid.cellBoxOf(offset) : box;
    picture.fill(whole, theme().canvas);
    drawOneCell(picture, whole.grown(grid.cellSize.x >= 7 ? -0.5 : 0), pane.type, isDefined ? bytes.data() : nullptr,
                pane.range, view.radix);
  });
  picture.clip({});
}

void drawAccessesOfMoment(Picture& picture, const View& view, const Grid& grid, EventPlace object) {
  const InsideView& inside = view.threads.inside;
  if (!inside.isStepping() || !inside.hasMoment()) return;
  const Pane& pane = *grid.pane;
  picture.clip(grid.area.grown(3));
  // The part of a buffer that the tiles hold.
  if (!object.isShared) {
    std::set<Bytes> held;
    for (const auto& [source, copy] : copiesInSharedMemory(*inside.block, inside.shownMoment())) {
      if (source.object == object.object) addCells(held, pane, {source.offset, Bytes(1)});
    }
    frameCells(picture, grid, held, theme().pitch, 0, FrameStyle::Outline);
  }
  const TouchedCells touched = touchedCells(view.threads, pane, object);
  frameCells(picture, grid, touched.read, theme().read, touched.written.empty() ? 1 : 4, FrameStyle::Tinted);
  frameCells(picture, grid, touched.written, theme().written, 1, FrameStyle::Tinted);

  if (inside.trail) {
    std::set<Bytes> onTrail;
    const auto cells = inside.trail->cells.find({object.isShared, object.object});
    // A shared cell is filled many times, so only the inputs are marked.
    for (const Bytes offset :
         cells != inside.trail->cells.end() && !object.isShared ? cells->second : std::set<Bytes>())
      addCells(onTrail, pane, {offset, Bytes(1)});
    const EventPlace asked = inside.trail->question.cell;
    if (asked.isShared == object.isShared && asked.object == object.object)
      addCells(onTrail, pane, {asked.offset, Bytes(1)});
    frameCells(picture, grid, onTrail, theme().highlight, 0, FrameStyle::Solid);
  }
  for (const Bytes cell : touched.own) {
    const Box box = grid.cellBoxOf(cell).grownTo(7);
    picture.outline(box.grown(1), theme().canvas, 4);
    picture.outline(box.grown(1), theme().ink, 2);
  }
  picture.clip({});
}

}  // namespace pitchlab
