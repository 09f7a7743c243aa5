#include "app/view/launch/cell_access.hpp"
#include "app/view/launch/thread_overlay.hpp"
#include "core/base/text.hpp"
#include "core/engine/kernel/incident_text.hpp"

namespace pitchlab {
namespace {

constexpr double kSmallestBlock = 7;
// In a lower cell the tag would cover the number.
constexpr double kSmallestTaggedCell = 36;

void drawBorder(Picture& picture, Point from, Point to) {
  picture.line(from, to, theme().canvas.faded(0.8), 4);
  picture.line(from, to, theme().of({Role::Block}), 2);
}

// A small label in a cell's corner.
void drawTag(Picture& picture, const std::string& text, const Box& cell, const Box& area) {
  const TextStyle style{Font::Mono, 11, theme().canvas};
  const Box tag{cell.left, cell.top, cell.left + picture.widthOf(text, style) + 6, cell.top + 11};
  if (tag.right > area.right || tag.width() > cell.width() * 2) return;
  picture.fill(tag, theme().of({Role::Block}), 2);
  picture.text({tag.left + 3, tag.centre().y}, text, style);
}

// A border wherever two cells side by side belong to different blocks, and each block's index in its first cell.
void drawBordersByAccess(Picture& picture, const Subject& subject, const Grid& grid) {
  const Launch& launch = *subject.launch();
  const BufferUse& use = subject.report()->buffers.at(grid.pane->matrix().buffer);
  // With atomics, or with reads from several places in the kernel, a cell belongs to no one block.
  if (groupSizeOf(grid) != Cell{1, 1} || use.hasAtomics || (!use.firstWrite && use.strides.size() != 1)) return;
  std::map<int64_t, Box> firstCells;
  forEachCellGroup(grid, [&](Cell cell, const Box& box) {
    const auto own = lastAccessTo(subject, *grid.pane, cell);
    if (!own || box.isEmpty()) return;
    const auto differs = [&](Cell other) {
      const auto access = lastAccessTo(subject, *grid.pane, other);
      return access && access->thread.block != own->thread.block;
    };
    if (differs({cell.column - 1, cell.row})) drawBorder(picture, box.corner(), {box.left, box.bottom});
    if (cell.row % grid.pane->layout.height != 0 && differs({cell.column, cell.row - 1}))
      drawBorder(picture, box.corner(), {box.right, box.top});
    firstCells.try_emplace(own->thread.block, box);
  });
  if (grid.cellSize.y < kSmallestTaggedCell || volumeOf(launch.grid) == 1) return;
  for (const auto& [block, box] : firstCells) {
    std::string index = indexText(launch.grid, block);
    std::erase(index, ' ');
    const std::string whole = tr("pane.block", index);
    drawTag(picture, picture.widthOf(whole, {Font::Mono, 11, {}}) < box.width() * 1.5 ? whole : index, box, grid.area);
  }
}

// The longest of "blockIdx.x 2", "x 2" and "2" that fits between `from` and `to`, above the pane or beside it.
void drawBlockIndex(Picture& picture, const Grid& grid, bool isAcross, int axis, int64_t index, double from,
                    double to) {
  const TextStyle style{Font::Mono, 13, theme().of({Role::Grid}), Align::Centre, !isAcross};
  const std::string number = std::to_string(index);
  const std::string shorter = (axis == 0 ? "x " : "y ") + number;
  const Point edge = grid.visible().corner();
  const double rowLabels = picture.widthOf(std::to_string(grid.pane->rows()), style);
  const Point at = isAcross ? Point{(from + to) / 2, edge.y - 28} : Point{edge.x - rowLabels - 20, (from + to) / 2};
  for (const std::string& text : {"blockIdx." + shorter, shorter, number}) {
    if (picture.widthOf(text, style) + 8 > to - from) continue;
    picture.text(at, text, style);
    picture.mark({Role::Grid, Side::Neither, axis}, Box::around(at, 9));
    return;
  }
}

// The borders and indices along one direction of the screen. `seen` is the part of the blocks that is in sight.
void drawBlocksAlong(Picture& picture, const Grid& grid, const ThreadGrid& threads, bool isAcross, const Box& seen) {
  const auto along = [&](Point point) { return isAcross ? point.x : point.y; };
  const double start = along(grid.origin + toPoint(threads.origin) * grid.cellSize);
  const double size = along(toPoint(threads.block) * grid.cellSize);
  const double low = along(seen.corner());
  const double high = along({seen.right, seen.bottom});
  const int64_t count = isAcross ? threads.blocks.column : threads.blocks.row;
  const int axis = isAcross != threads.isTurned ? 0 : 1;
  // Of blocks too small to see, only the outer edges are drawn.
  const int64_t step = size >= kSmallestBlock ? 1 : count;
  for (int64_t index = floorToInteger((low - start) / size) / step * step; index <= count; index += step) {
    const double at = start + size * static_cast<double>(index);
    if (at > high + 0.5) break;
    if (at >= low - 0.5 && isAcross) drawBorder(picture, {at, seen.top}, {at, seen.bottom});
    if (at >= low - 0.5 && !isAcross) drawBorder(picture, {seen.left, at}, {seen.right, at});
    if (index < count && step == 1)
      drawBlockIndex(picture, grid, isAcross, axis, index, std::max(at, low), std::min(at + size, high));
  }
}

// For a pane on which the threads lie as a regular grid. Threads beyond the data are tinted.
void drawBlockGrid(Picture& picture, const Grid& grid, const ThreadGrid& threads) {
  const Point corner = grid.origin + toPoint(threads.origin) * grid.cellSize;
  const Box whole = Box::at(corner, toPoint(threads.block) * grid.cellSize * toPoint(threads.blocks));
  Box seen = whole.within(grid.area);
  // Folded padding is not to scale.
  if (grid.isFolded()) seen.right = std::min(seen.right, grid.xOf(grid.openBytes));
  if (seen.isEmpty()) return;
  const Box data = grid.data();
  for (const Box& surplus :
       {Box{data.right, seen.top, seen.right, seen.bottom}, Box{seen.left, data.bottom, data.right, seen.bottom}}) {
    if (!surplus.within(seen).isEmpty()) picture.fill(surplus.within(seen), theme().of({Role::Block}).faded(0.1));
  }
  for (const bool isAcross : {true, false}) drawBlocksAlong(picture, grid, threads, isAcross, seen);
  // The grid's last edge may lie in the fold.
  if (grid.isFolded() && whole.right > seen.right + 0.5 && seen.right < grid.area.right)
    picture.line({seen.right, seen.top}, {seen.right, seen.bottom}, theme().of({Role::Block}).faded(0.4), 2);
}

}  // namespace

void drawBlocks(Picture& picture, const Subject& subject, const Grid& grid) {
  if (grid.pane->threads) {
    drawBlockGrid(picture, grid, *grid.pane->threads);
  } else if (wasUsed(subject, grid)) {
    drawBordersByAccess(picture, subject, grid);
  }
}

}  // namespace pitchlab
