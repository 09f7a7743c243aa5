#include "app/view/launch/thread_overlay.hpp"

#include <set>

#include "app/view/launch/cell_access.hpp"

namespace pitchlab {
namespace {

constexpr size_t kMostFramedCells = 6000;
constexpr size_t kMostFilledCells = 32;

// Neighbours along any axis get different colours.
Colour colourOf(const Launch& launch, ThreadId thread, Colouring colouring) {
  const auto [x, y, z] = indexIn(launch.grid, thread.block);
  const int64_t index = x + 3 * y + 4 * z;
  const int64_t shifted = colouring == Colouring::Warp ? 3 * index + 2 * (y % 2) + warpOf(thread.thread) : index;
  return theme().threads.at(static_cast<size_t>(shifted) % theme().threads.size());
}

// A cell has an edge on each side where it has no neighbour.
void addEdges(std::vector<std::pair<Point, Point>>& edges, const Pane& pane, const std::set<Bytes>& cells, Bytes cell,
              Box box, double inset) {
  const Bytes size = pane.type.size();
  const Bytes pitch = pane.layout.pitch;
  const Bytes column = (cell - pane.start) % pitch;
  const bool left = column.isZero() || !cells.contains(cell - size);
  const bool right = column + size >= pitch || !cells.contains(cell + size);
  const bool top = !cells.contains(cell - pitch);
  const bool bottom = !cells.contains(cell + pitch);
  box = {box.left + (left ? inset : 0), box.top + (top ? inset : 0), box.right - (right ? inset : 0),
         box.bottom - (bottom ? inset : 0)};
  if (left) edges.emplace_back(box.corner(), Point{box.left, box.bottom});
  if (right) edges.emplace_back(Point{box.right, box.top}, Point{box.right, box.bottom});
  if (top) edges.emplace_back(box.corner(), Point{box.right, box.top});
  if (bottom) edges.emplace_back(Point{box.left, box.bottom}, Point{box.right, box.bottom});
}

}  // namespace

void frameCells(Picture& picture, const Grid& grid, const std::set<Bytes>& cells, Colour colour, double inset,
                FrameStyle style) {
  // Many small cells still get a frame, since filling them would hide a whole tile.
  const bool areSmall = std::min(grid.cellSize.x, grid.cellSize.y) < 9;
  const bool areMany = style != FrameStyle::Solid && cells.size() > kMostFilledCells;
  const double smallestFramed = style == FrameStyle::Outline || areMany ? 1 : 9;
  if (areSmall) inset = 0;
  std::vector<std::pair<Point, Point>> edges;
  for (const Bytes cell : cells) {
    const Box box = grid.cellBoxOf(cell);
    if (box.within(grid.area).isEmpty()) continue;
    if (box.shorterSide() < smallestFramed) {
      picture.fill(box.grown(std::max(0.0, 1.5 - box.width() / 2)), colour);
      continue;
    }
    if (style != FrameStyle::Outline) picture.fill(box, colour.faded(style == FrameStyle::Solid ? 0.4 : 0.16));
    addEdges(edges, *grid.pane, cells, cell, box, inset);
  }
  // All edges first in the canvas's colour and a little wider, so that they stand out on any cell.
  const double half = style == FrameStyle::Outline || areSmall ? 0.75 : 1.5;
  for (const auto& [ink, reach] : {std::pair(theme().canvas, half + 1), {colour, half}}) {
    for (const auto& [from, to] : edges) picture.fill(Box{from.x, from.y, to.x, to.y}.grown(reach), ink);
  }
}

bool drawThreadColours(Picture& picture, const Subject& subject, const ThreadView& view, const Grid& grid) {
  if (view.colouring == Colouring::Value || !wasUsed(subject, grid)) return false;
  const double gap = groupSizeOf(grid) == Cell{1, 1} && grid.cellSize.x > 12 ? 0.5 : 0;
  forEachCellGroup(grid, [&](Cell cell, const Box& box) {
    const auto access = lastAccessTo(subject, *grid.pane, cell);
    const bool isData = grid.pane->type.size() * cell.column < grid.pane->layout.rowBytes;
    if (!access && !isData) return;
    picture.fill(box, theme().canvas);
    picture.fill(box.grown(-gap),
                 access ? colourOf(*subject.launch(), access->thread, view.colouring) : theme().padding);
  });
  return true;
}

void drawOverruns(Picture& picture, const Subject& subject, const Grid& grid) {
  const Pane& pane = *grid.pane;
  const Bytes size = pane.type.size();
  const Bytes reach = pane.size + std::min(pane.layout.pitch * 2, size * 64);
  if (!subject.hasThreads() || pane.layout.depth > 1 || grid.cellSize.x < 6) return;
  for (const Finding& finding : subject.findings()) {
    if (finding.severity != Severity::Error) continue;
    for (Bytes at = roundUp(pane.size, size); at < reach; at = at + size) {
      const auto holds = [&](const Access& cells) { return cells.buffer == pane.buffer && cells.region.locate(at); };
      const Box box = grid.boxOf(at % pane.layout.pitch, size, at / pane.layout.pitch).within(grid.area).grown(-1.5);
      if (!box.isEmpty() && std::ranges::any_of(finding.cells, holds)) picture.tint(box, theme().alarm, 0.3, 1.5);
    }
  }
}

void drawPickedCells(Picture& picture, const ThreadView& view, const Grid& grid) {
  const BlockDetail* detail = view.picked ? view.detailOf(view.picked->block) : nullptr;
  if (detail == nullptr) return;
  const Pane& pane = *grid.pane;
  std::set<Bytes> read;
  std::set<Bytes> written;
  for (const MemoryEvent& event : detail->events) {
    std::set<Bytes>& cells = event.isWrite ? written : read;
    if (event.buffer != pane.buffer || !view.isPicked(detail->block, event.thread) || cells.size() >= kMostFramedCells)
      continue;
    // One access, such as that of a float4, may cover several cells.
    for (Bytes at = event.offset; at < event.region().end() && at >= pane.start && at < pane.size;
         at = at + pane.type.size())
      cells.insert(at - (at - pane.start) % pane.layout.pitch % pane.type.size());
  }
  picture.clip(grid.area.grown(2));
  // Where both meet, the frame of the reads lies inside that of the writes.
  frameCells(picture, grid, read, theme().read, written.empty() ? 1 : 4);
  frameCells(picture, grid, written, theme().written, 1);
  picture.clip({});
}

}  // namespace pitchlab
