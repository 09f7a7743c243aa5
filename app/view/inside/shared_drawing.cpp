#include <bit>

#include "app/view/drawing/cell_colour.hpp"
#include "app/view/grid/grid_drawing.hpp"
#include "app/view/grid/hidden_result.hpp"
#include "app/view/inside/inside_drawing.hpp"
#include "core/analysis/stepping/places.hpp"
#include "core/base/text.hpp"
#include "core/engine/kernel/incident_text.hpp"

namespace pitchlab {
namespace {

// Smaller cells are drawn in groups, by the first of each.
constexpr double kLeastDrawnCell = 2;

// That of all values which the block ever stores there, so that a colour means the same at every moment. A tile gets
// the colours of the buffer that it is copied from.
ValueRange rangeOf(const Places& places, size_t array) {
  constexpr size_t kSamples = 512;
  const BlockSteps& block = places.block;
  const std::span<const WriteIndex::Write> writes = block.writes.toObjectOf({true, array, Bytes(0)});
  ValueRange range{0, 0};
  for (size_t i = 0; i < writes.size(); i += writes.size() / kSamples / 2 * 2 + 1) {
    const MemoryEvent& write = block.detail.events[writes[i].event];
    if (!write.isDefined) continue;
    const double value =
        loadScalar(places.numberAt(write.place()).second, std::bit_cast<std::array<uint8_t, 8>>(write.bits).data());
    if (std::isfinite(value)) range = {std::min(range.low, value), std::max(range.high, value)};
  }
  for (const Pane& pane : places.subject.panes) {
    const bool covers = pane.side == Side::Source && pane.range.low <= range.low && range.high <= pane.range.high;
    if (covers && range.high - range.low > (pane.range.high - pane.range.low) / 8) return pane.range;
  }
  return {range.low, range.high > range.low ? range.high : range.low + 1};
}

void drawSharedCells(Picture& picture, const Places& places, size_t moment, const SharedFrame& frame) {
  const Grid& grid = frame.grid;
  const Bytes size = frame.pane->type.size();
  const ValueRange range = rangeOf(places, frame.array);
  const int64_t group = grid.cellSize.x >= kLeastDrawnCell ? 1 : floorToInteger(kLeastDrawnCell / grid.cellSize.x) + 1;
  const double gap = grid.cellSize.x >= 7 ? 0.5 : 0;
  const auto [firstRow, endRow] = grid.visibleRows();
  const auto [firstColumn, endColumn] = grid.visibleOpenCells();
  for (int64_t row = firstRow; row < endRow; row += group) {
    for (int64_t column = firstColumn; column < endColumn; column += group) {
      const Bytes offset = frame.pane->matrix().offsetOf({column, row});
      if (offset >= frame.pane->size) break;
      const auto [start, scalar] = places.numberAt({true, frame.array, offset});
      // A number that is wider than the cells is drawn once, over all of them.
      if (start.offset != offset && column != firstColumn && group == 1) continue;
      const Box box =
          grid.boxOf(size * column - (offset - start.offset), std::max(sizeOf(scalar), size * group), row, group);
      const EventValue value = places.block.valueAt(moment, start, sizeOf(scalar)).value_or(EventValue());
      const auto bytes = std::bit_cast<std::array<uint8_t, 8>>(value.bits);
      drawOneCell(picture, box.grown(-gap), {scalar}, value.isDefined ? bytes.data() : nullptr, range, places.radix);
    }
  }
}

// The rows of a flat array are labelled with the index that they start at.
void drawStartIndices(Picture& picture, const SharedFrame& frame) {
  const Grid& grid = frame.grid;
  if (frame.type->form != ptx::SourceType::Form::Array) return;
  const auto [firstRow, endRow] = grid.visibleRows();
  const auto stride = static_cast<int64_t>(std::bit_ceil(static_cast<uint64_t>(14 / grid.cellSize.y) + 1));
  for (int64_t row = (firstRow + stride - 1) / stride * stride; row < endRow; row += stride) {
    const double y = grid.yOf(row) + grid.cellSize.y / 2;
    if (y < grid.area.top || y > grid.area.bottom) continue;
    const int64_t index = frame.pane->rowEnd * row / std::max(frame.type->element->size, Bytes(1));
    picture.text({grid.area.left - 5, y}, std::to_string(index), {Font::Mono, 12, theme().muted, Align::Right});
  }
}

void drawSharedTitle(Picture& picture, const SharedFrame& frame, const std::string& block) {
  const Point at = frame.box.corner() + Point{12, 14};
  const double room = frame.box.right - at.x - 6;
  // "float tile[16][16]": the type gives way first.
  const size_t name = frame.declaration.rfind(' ') + 1;
  const double used =
      picture.fittedText(at, frame.declaration.substr(name), {Font::MonoBold, 16, theme().ink}, room) + 10;
  const TextStyle style{Font::Sans, 14, theme().muted};
  for (const std::string& caption :
       {tr("inside.shared_of", frame.declaration.substr(0, name - 1), block), tr("inside.shared")}) {
    if (picture.widthOf(caption, style) <= room - used) return picture.text(at + Point{used, 1}, caption, style);
  }
}

}  // namespace

void drawSharedArrays(Picture& picture, const Subject& subject, const View& view, const Stage& stage) {
  const InsideView& inside = view.threads.inside;
  for (const SharedFrame& frame : stage.shared) {
    drawSharedTitle(picture, frame, indexText(subject.launch()->grid, view.threads.focus().block));
    const Grid& grid = frame.grid;
    if (grid.area.isEmpty()) continue;
    // Until the block has been run again, nothing is known of its cells.
    if (!inside.hasMoment() || view.hidesResult) {
      picture.fill(grid.visible(), theme().padding);
      if (view.hidesResult) drawHiddenCells(picture, grid);
      continue;
    }
    picture.clip(grid.visible());
    drawSharedCells(picture, {subject, *inside.block, view.radix}, inside.shownMoment(), frame);
    picture.clip({});
    picture.outline(grid.visible().grown(1), theme().faint, 1);
    drawSliceLines(picture, grid);
    drawAccessesOfMoment(picture, view, grid, {true, frame.array, Bytes(0)});
    // Columns of a struct's members are no index.
    const bool hasPlainCells = ptx::partAt(*frame.type, Bytes(0)).path.ends_with(']');
    if (hasPlainCells) drawColumnIndices(picture, grid);
    if (frame.isWrapped) drawStartIndices(picture, frame);
    if (!frame.isWrapped) drawRowIndices(picture, grid);
  }
}

}  // namespace pitchlab
