#include "app/view/inside/shared_frames.hpp"

#include <bit>

#include "core/base/text.hpp"
#include "core/engine/kernel/steps/block_steps.hpp"
#include "core/engine/module/module.hpp"
#include "core/engine/ptx/syntax.hpp"

namespace pitchlab {
namespace {

using ptx::SourceType;

constexpr size_t kMostFrames = 12;
constexpr double kLargestSharedCell = 52;
// Around the cells: room for the title and the indices.
constexpr Box kSharedGutters{34, 46, 10, 6};
constexpr double kLowestWithNumber = 11;
constexpr double kNumberWidth = 30;
constexpr double kLeastTitle = 110;

// A flat array gets rows like the block's if it has a cell for each thread, and else of as many words as there are
// banks.
int64_t columnsOfFlat(int64_t cells, const Launch& launch) {
  constexpr int64_t kBanks = 32;
  if (launch.block[1] > 1 && cells % volumeOf(launch.block) == 0) return launch.block[0];
  if (cells <= 256) return std::min<int64_t>(cells, 16);
  const auto side = static_cast<uint64_t>(std::sqrt(static_cast<double>(cells)));
  return std::max(kBanks, static_cast<int64_t>(std::bit_ceil(side)));
}

SharedFrame frameOf(const SharedArray& array, size_t index, const Launch& launch) {
  const SourceType* row = nullptr;
  const SourceType* slice = nullptr;
  for (const SourceType* type = array.type.get(); type->form == SourceType::Form::Array; type = type->element.get())
    slice = std::exchange(row, type);
  const Bytes cell = ptx::smallestNumberIn(*array.type);
  Pane pane;
  pane.name = excerpt(array.name);
  pane.type = {findScalar(ScalarForm::Unsigned, cell).value_or(Scalar::UnsignedChar)};
  pane.size = array.size;
  const bool isFlat = slice == nullptr || row->size.isZero();
  const Bytes element = row != nullptr && row->element->size <= cell * 4 ? std::max(row->element->size, cell) : cell;
  pane.rowEnd = isFlat ? element * columnsOfFlat(divideUp(array.size, element), launch) : row->size;
  const int64_t rows = divideUp(array.size, pane.rowEnd);
  const int64_t height = isFlat || slice->size.isZero() ? rows : divideUp(slice->size, pane.rowEnd);
  pane.layout = {pane.rowEnd, pane.rowEnd, height, divideUp(Bytes(rows), Bytes(height))};

  SharedFrame frame{
      index, array.declaration(), array.type, {}, std::make_shared<const Pane>(std::move(pane)), {}, isFlat, {}};
  frame.grid.pane = frame.pane.get();
  frame.grid.openBytes = frame.pane->rowEnd;
  return frame;
}

Point cellsOf(const SharedFrame& frame) { return toPoint({frame.pane->matrix().columns, frame.pane->rows()}); }

// The largest cell with which all frames fit the box in rows of that many.
double cellWith(const std::vector<SharedFrame>& frames, size_t across, const Box& box) {
  double cell = kLargestSharedCell;
  double rows = 0;
  double gutters = 0;
  for (size_t first = 0; first < frames.size(); first += across) {
    const std::span<const SharedFrame> row = std::span(frames).subspan(first, std::min(across, frames.size() - first));
    const double share = box.width() / static_cast<double>(row.size());
    double tallest = 0;
    for (const SharedFrame& frame : row) {
      cell = std::min(cell, (share - kSharedGutters.left - kSharedGutters.right) / cellsOf(frame).x);
      tallest = std::max(tallest, cellsOf(frame).y);
    }
    // A title needs its room too.
    if (share < kLeastTitle && across > 1) cell /= 4;
    rows += tallest;
    gutters += kSharedGutters.top + kSharedGutters.bottom;
  }
  return std::min(cell, (box.height() - gutters) / rows);
}

void placeGrid(SharedFrame& frame, double fitted, const Camera& camera) {
  Grid& grid = frame.grid;
  const Box& box = frame.box;
  grid.area = {box.left + kSharedGutters.left, box.top + kSharedGutters.top, box.right - kSharedGutters.right,
               box.bottom - kSharedGutters.bottom};
  // Cells that are high enough for a number grow sideways for it, as far as there is room.
  const double wide =
      fitted >= kLowestWithNumber ? std::min(std::floor(grid.area.width() / cellsOf(frame).x), kNumberWidth) : 0;
  grid.cellSize = Point{std::max(fitted, wide), fitted} * std::min(camera.zoom, kLargestSharedZoom / fitted);
  const Point spare = Point{grid.area.width(), grid.area.height()} - cellsOf(frame) * grid.cellSize;
  frame.pan = {std::clamp(camera.pan.x, std::min(spare.x, 0.0), 0.0),
               std::clamp(camera.pan.y, std::min(spare.y, 0.0), 0.0)};
  grid.origin = {std::round(grid.area.left + frame.pan.x), std::round(grid.area.top + frame.pan.y)};
}

}  // namespace

std::vector<SharedFrame> sharedFramesOf(const Subject& subject, const InsideView& inside) {
  std::vector<SharedFrame> frames;
  if (!subject.hasThreads() || subject.isSideBySide()) return frames;
  const Launch& launch = *subject.launch();
  const std::vector<SharedArray> arrays =
      inside.hasMoment() ? inside.block->arrays : sharedArraysOf(*subject.plan().module->program, launch);
  for (size_t index = 0; index < arrays.size() && frames.size() < kMostFrames; ++index) {
    const SharedArray& array = arrays[index];
    if (!array.name.empty() && !array.size.isZero() && array.name != ptx::kReservedShared)
      frames.push_back(frameOf(array, index, launch));
  }
  return frames;
}

double placeSharedFrames(std::vector<SharedFrame>& frames, const Box& box, const Camera& camera) {
  size_t across = 1;
  for (size_t tried = 2; tried <= frames.size(); ++tried) {
    if (cellWith(frames, tried, box) >= cellWith(frames, across, box)) across = tried;
  }
  const double exact = std::max(cellWith(frames, across, box), 0.05);
  const double cell = exact > 4 ? std::floor(exact) : exact;
  double top = box.top;
  for (size_t first = 0; first < frames.size(); first += across) {
    const std::span<SharedFrame> row = std::span(frames).subspan(first, std::min(across, frames.size() - first));
    const double share = std::floor(box.width() / static_cast<double>(row.size()));
    const double tallest = cellsOf(*std::ranges::max_element(row, {}, [](auto& each) { return cellsOf(each).y; })).y;
    // The last row keeps what is left, for zooming in.
    const double fitted = top + tallest * cell + kSharedGutters.top + kSharedGutters.bottom;
    const double bottom = first + across < frames.size() ? fitted : std::max(fitted, box.bottom);
    double left = box.left;
    for (SharedFrame& frame : row) {
      frame.box = {left, top, left + share, bottom};
      placeGrid(frame, cell, camera);
      left += share;
    }
    top = bottom;
  }
  return cell;
}

std::optional<EventPlace> sharedCellUnder(const std::vector<SharedFrame>& frames, Point pointer) {
  for (const SharedFrame& frame : frames) {
    if (!frame.grid.visible().contains(pointer)) continue;
    const Bytes offset = frame.pane->matrix().offsetOf(frame.grid.cellAt(pointer));
    if (offset < frame.pane->size) return EventPlace{true, frame.array, offset};
  }
  return std::nullopt;
}

}  // namespace pitchlab
