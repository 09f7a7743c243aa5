#include "app/lesson/thumbnail.hpp"

#include <cmath>

#include "app/view/drawing/cell_colour.hpp"
#include "core/analysis/account/describe.hpp"

namespace pitchlab {

Box drawThumbnail(Picture& picture, const Trace& trace, const Matrix& matrix, const Box& box) {
  constexpr int64_t kMostCells = 64;
  const ElementType& type = trace.plan.buffers[matrix.buffer].type;
  const Contents& contents = trace.buffers[matrix.buffer].contents;
  const ValueRange range = valueRangeOf(matrix, type, contents);
  const int64_t stride = (std::max(matrix.columns, matrix.rows) + kMostCells - 1) / kMostCells;
  const Cell count{(matrix.columns + stride - 1) / stride, (matrix.rows + stride - 1) / stride};
  const Point cells = toPoint(count);
  const double side = std::clamp(std::floor(std::min(box.width() / cells.x, box.height() / cells.y)), 1.0, 34.0);
  const Box used{box.right - side * cells.x, box.top, box.right, box.top + side * cells.y};
  picture.fill(used.grown(1), theme().rule);
  for (int64_t n = 0; n < count.column * count.row; ++n) {
    const Cell cell{n % count.column, n / count.column};
    const Region bytes{matrix.offsetOf({cell.column * stride, cell.row * stride}), matrix.cellSize};
    const Box own = Box::at(used.corner() + toPoint(cell) * side, {side, side}).grown(side > 5 ? -0.5 : 0);
    const bool isWritten = bytes.fitsIn(contents.size()) && contents.isWritten(bytes.offset, bytes.width);
    const Colour colour = isWritten ? cellColour(type, contents.at(bytes.offset), range) : theme().emptyCell;
    picture.fill(own, colour);
    if (!isWritten || side < 16) continue;
    const TextStyle style{Font::Mono, std::min(side * 0.55, 14.0), readableOn(colour), Align::Centre};
    const std::string text = scalarText(type.scalar, contents.at(bytes.offset), Radix::Decimal, 3);
    if (picture.widthOf(text, style) < side) picture.text(own.centre(), text, style);
  }
  return used;
}

}  // namespace pitchlab
