#include "app/view/grid/wrong_cells.hpp"

#include <algorithm>

#include "app/view/launch/cell_access.hpp"
#include "core/analysis/compare/cell_comparison.hpp"
#include "core/base/text.hpp"

namespace pitchlab {
namespace {

std::vector<const WrongCells*> wrongPlacesIn(const Subject& subject, const Pane& pane) {
  // A copy that is being played has not yet put them all there.
  if (subject.comparison() == nullptr || !pane.buffer || subject.request.rowsDone) return {};
  return subject.comparison()->placesIn(*pane.buffer, subject.request.step);
}

// Which groups of cells in sight hold a wrong one, so that even a single cell shows in a large buffer.
class WrongGroups {
 public:
  explicit WrongGroups(const Grid& grid) : grid_(grid), pane_(*grid.pane), group_(groupSizeOf(grid)) {
    const auto [firstRow, endRow] = grid.visibleRows();
    const auto [firstCell, endCell] = grid.visibleOpenCells();
    first_ = {firstCell / group_.column, firstRow / group_.row};
    count_ = {std::max<int64_t>((endCell + group_.column - 1) / group_.column - first_.column, 0),
              std::max<int64_t>((endRow + group_.row - 1) / group_.row - first_.row, 0)};
    isWrong_.resize(static_cast<size_t>(count_.column * count_.row));
  }

  void mark(const std::vector<WrongRun>& runs, Bytes cellSize) {
    const Bytes pitch = pane_.layout.pitch;
    const Bytes from = pane_.start + pitch * (first_.row * group_.row);
    const Bytes to = from + pitch * (count_.row * group_.row);
    const auto endOf = [&](const WrongRun& run) { return run.offset + cellSize * run.count; };
    const Bytes groupWidth = pane_.type.size() * group_.column;
    for (auto run = std::ranges::upper_bound(runs, from, {}, endOf); run != runs.end() && run->offset < to; ++run) {
      const Bytes end = std::min(endOf(*run), to);
      for (Bytes at = std::max(run->offset, from); at < end;) {
        const Bytes column = (at - pane_.start) % pitch;
        const Bytes width = std::min(end - at, pitch - column);
        const auto row = isWrong_.begin() + ((at - from) / pitch / group_.row) * count_.column;
        const auto placeOf = [&](int64_t group) {
          return row + std::clamp<int64_t>(group - first_.column, 0, count_.column);
        };
        std::fill(placeOf(column / groupWidth), placeOf(divideUp(column + width, groupWidth)), 1);
        at = at + width;
      }
    }
  }

  // Neighbours in a row make one box, and so do rows that are alike.
  std::vector<Box> boxes() const {
    std::vector<Box> found;
    const Bytes groupWidth = pane_.type.size() * group_.column;
    for (int64_t top = 0, bottom = 0; top < count_.row; top = bottom) {
      const std::span<const uint8_t> row = rowAt(top);
      while (bottom < count_.row && std::ranges::equal(rowAt(bottom), row)) ++bottom;
      for (auto left = std::ranges::find(row, 1); left != row.end();) {
        const auto right = std::find(left, row.end(), 0);
        const Box box = grid_.boxOf(groupWidth * (first_.column + (left - row.begin())), groupWidth * (right - left),
                                    (first_.row + top) * group_.row, (bottom - top) * group_.row);
        found.push_back(box.within(grid_.data()).within(grid_.area));
        left = std::find(right, row.end(), 1);
      }
    }
    std::erase_if(found, [](const Box& box) { return box.isEmpty(); });
    return found;
  }

 private:
  std::span<const uint8_t> rowAt(int64_t row) const {
    return std::span(isWrong_).subspan(static_cast<size_t>(row * count_.column), static_cast<size_t>(count_.column));
  }

  const Grid& grid_;
  const Pane& pane_;
  Cell group_;
  // In groups.
  Cell first_;
  Cell count_;
  std::vector<uint8_t> isWrong_;
};

// Brings back the lines between the cells of a box that has been painted over.
void partCells(Picture& picture, const Grid& grid, const Box& box) {
  const Colour line = theme().canvas.faded(0.7);
  const Cell first = grid.cellAt(box.corner() + Point{1, 1});
  const Cell last = grid.cellAt({box.right - 1, box.bottom - 1});
  for (int64_t column = first.column; column <= last.column; ++column) {
    const double x = std::max(grid.xOf(grid.pane->type.size() * column), box.left);
    picture.fill({x, box.top, x + 1, box.bottom}, line);
  }
  for (int64_t row = first.row; row <= last.row; ++row) {
    const double y = std::max(grid.yOf(row), box.top);
    picture.fill({box.left, y, box.right, y + 1}, line);
  }
}

}  // namespace

Colour wrongCellColour() { return mixed(theme().alarm, theme().canvas, 0.25); }

bool hasWrongCells(const Subject& subject, const Pane& pane) { return !wrongPlacesIn(subject, pane).empty(); }

void drawWrongCells(Picture& picture, const Subject& subject, const Grid& grid) {
  const std::vector<const WrongCells*> places = wrongPlacesIn(subject, *grid.pane);
  if (places.empty()) return;
  WrongGroups groups(grid);
  for (const WrongCells* place : places) groups.mark(place->runs, subject.comparison()->type.size());
  for (const Box& box : groups.boxes()) {
    // A little of the value's own colour shows through.
    picture.fill(box, wrongCellColour().faded(0.86));
    if (std::min(grid.cellSize.x, grid.cellSize.y) >= 10) partCells(picture, grid, box);
  }
}

void explainWrongCell(Hover& hover, const Subject& subject) {
  const Pane& pane = *hover.cell.pane;
  if (!hasWrongCells(subject, pane)) return;
  const CellComparison& comparison = *subject.comparison();
  const ByteAddress address{pane.matrix().buffer, hover.cell.offset};
  const auto cell = comparison.wrongCellAt(address, subject.request.step);
  if (!cell) return;
  const std::string got = cellValue(subject.contents(address.buffer), pane.type, address.offset, Radix::Decimal);
  hover.lines.insert(hover.lines.begin() + 1, tr("comparing.hover", comparison.expectedText(*cell), got));
}

}  // namespace pitchlab
