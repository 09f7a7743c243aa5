#include "app/view/grid/grid_drawing.hpp"

#include "core/base/text.hpp"

namespace pitchlab {
namespace {

// The columns [from, to) of every visible row, at a scale of their own.
void drawColumns(Picture& picture, const Grid& grid, BufferId buffer, Bytes from, Bytes to) {
  const Pane& pane = *grid.pane;
  const Box whole = grid.boxOf(from, to - from, 0, pane.rows());
  const Box box = whole.within(grid.area);
  if (box.isEmpty()) return;
  const double cellWidth = whole.width() / (to - from).asReal() * pane.type.size().asReal();
  const int64_t skipped = floorToInteger((box.left - whole.left) / cellWidth);
  const Bytes column = from + pane.type.size() * skipped;
  const auto [row, endRow] = grid.visibleRows();
  // A slice of a sheet must take in nothing of its neighbours.
  const int64_t height = pane.layout.height;
  const int64_t rows = row / height == (endRow - 1) / height ? height : pane.rows();
  picture.add(CellsShape{.buffer = buffer,
                         .box = box,
                         .corner = {whole.left + static_cast<double>(skipped) * cellWidth, grid.yOf(row)},
                         .cellSize = {cellWidth, grid.cellSize.y},
                         .firstByte = pane.start + pane.layout.pitch * row + column,
                         .firstColumn = column,
                         .pitch = pane.layout.pitch,
                         .rowBytes = pane.layout.rowBytes,
                         .rowEnd = pane.rowEnd,
                         .range = pane.range,
                         .block = {divideUp(to - from, pane.type.size()), rows},
                         .skipped = {skipped, row % rows}});
}

// Every how many cells there is room for a label: 1, 2, 5, 10, 20, ...
int64_t labelStride(double cellSize, double labelSize) {
  for (int64_t power = 1;; power *= 10) {
    for (const int64_t stride : {power, power * 2, power * 5}) {
      if (static_cast<double>(stride) * cellSize >= labelSize) return stride;
    }
  }
}

}  // namespace

void drawSliceLines(Picture& picture, const Grid& grid) {
  const int64_t height = grid.pane->layout.height;
  if (grid.pane->layout.depth == 1 || static_cast<double>(height) * grid.cellSize.y < 8) return;
  const Box box = grid.visible();
  const auto [first, end] = grid.visibleRows();
  for (int64_t row = (first / height + 1) * height; row < end; row += height) {
    picture.line({box.left, grid.yOf(row)}, {box.right, grid.yOf(row)}, theme().muted, 1.5);
  }
}

void drawCells(Picture& picture, const Grid& grid) {
  if (!grid.pane->buffer || grid.area.isEmpty()) return;
  drawColumns(picture, grid, *grid.pane->buffer, Bytes(0), grid.openBytes);
  if (grid.isFolded()) drawColumns(picture, grid, *grid.pane->buffer, grid.openBytes, grid.pane->rowEnd);
  drawSliceLines(picture, grid);
}

void drawPaddingLabel(Picture& picture, const Grid& grid) {
  const Pane& pane = *grid.pane;
  const Bytes padding = pane.rowEnd - pane.layout.rowBytes;
  const Bytes from = grid.isFolded() ? grid.openBytes : pane.layout.rowBytes;
  const Box box = grid.boxOf(from, pane.rowEnd - from, 0, pane.rows()).within(grid.area);
  if (padding <= Bytes(0) || box.width() < 20) return;
  if (grid.isFolded() && grid.xOf(from) >= grid.area.left) {
    std::vector<Point> zigzag;
    for (int i = 0; box.top + i * 6 < box.bottom + 6; ++i)
      zigzag.push_back({box.left + (i % 2 == 0 ? 1 : 6), std::min(box.top + i * 6, box.bottom)});
    picture.add(PathShape{zigzag, theme().canvas, 3});
  }
  // Data that a call put into the padding matters more than the label.
  const auto boxes = pane.touched ? grid.boxesOf(*pane.touched) : std::vector<Box>();
  if (std::ranges::any_of(boxes, [&](const Box& touched) { return touched.within(box).width() > 1; })) return;
  // The longest label that fits.
  const TextStyle style{Font::Sans, 13, theme().muted, Align::Centre, true};
  const std::string full = grid.isFolded() ? tr("pane.padding_folded", padding) : tr("pane.padding", padding);
  for (const std::string& label : {full, tr("pane.padding", padding), tr("unit.bytes", padding)}) {
    const double half = picture.widthOf(label, style) / 2 + 4;
    if (half * 2 > box.height()) continue;
    const Point at = box.centre() + Point{grid.isFolded() ? 3.0 : 0.0, 0};
    picture.fill({at.x - 8, at.y - half, at.x + 8, at.y + half}, theme().padding, 3);
    picture.text(at, label, style);
    return;
  }
}

void drawColumnIndices(Picture& picture, const Grid& grid) {
  const Box box = grid.visible();
  const TextStyle style{Font::Mono, 12, theme().muted, Align::Centre};
  const auto [firstCell, endCell] = grid.visibleOpenCells();
  const int64_t columns = std::min(endCell, divideUp(grid.pane->layout.rowBytes, grid.pane->type.size()));
  const int64_t stride = labelStride(grid.cellSize.x, picture.widthOf(std::to_string(columns), style) + 7);
  for (int64_t column = (firstCell + stride - 1) / stride * stride; column < columns; column += stride) {
    const double x = grid.origin.x + (static_cast<double>(column) + 0.5) * grid.cellSize.x;
    if (x >= box.left && x <= box.right) picture.text({x, box.top - 11}, std::to_string(column), style);
  }
}

void drawRowIndices(Picture& picture, const Grid& grid) {
  const Box box = grid.visible();
  const TextStyle style{Font::Mono, 12, theme().muted, Align::Right};
  const auto [firstRow, endRow] = grid.visibleRows();
  const int64_t stride = labelStride(grid.cellSize.y, 14);
  for (int64_t row = (firstRow + stride - 1) / stride * stride; row < endRow; row += stride) {
    const double y = grid.yOf(row) + grid.cellSize.y / 2;
    if (y >= box.top && y <= box.bottom)
      picture.text({box.left - 7, y}, std::to_string(row % grid.pane->layout.height), style);
  }
}

}  // namespace pitchlab
