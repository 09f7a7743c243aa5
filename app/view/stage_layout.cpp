#include <ranges>
#include "app/view/grid/grid_drawing.hpp"
#include "app/view/grid/memory_line.hpp"
#include "app/view/grid/rectangle.hpp"
#include "app/view/grid/sheet.hpp"
#include "app/view/inside/thread_column.hpp"
#include "app/view/launch/sectors.hpp"
#include "app/view/stage.hpp"

namespace pitchlab {
namespace {

constexpr double kLargestFittedCell = 72;
// Large enough to show its bytes.
constexpr double kLargestCroppedCell = 110;
constexpr double kCaptionHeight = 20;
constexpr double kFoldWidth = 40;
// In a narrow stage, the fold is just wide enough for its label.
constexpr double kNarrowStage = 800;
constexpr double kNarrowFoldWidth = 24;
constexpr double kSliceFoldWidth = 14;
// A matrix of one long row or column is stretched across, or it would be thinner than a pixel.
constexpr double kThinnestMatrix = 26;
// Around the cells: room for the title, indices, dimension lines and the pitch handle.
constexpr Box kGutters{62, 80, 26, 54};
// The same where no line is drawn.
constexpr Box kPlainGutters{34, 56, 10, 10};
constexpr Box kTextureGutters{40, 56, 12, 10};
constexpr Box kLaunchGutters{56, 68, 8, 6};
constexpr Box kSheetGutters{44, 86, 12, 50};
constexpr Box kSmallGutters{8, 30, 8, 6};
// A texture's source keeps this share of its size free on each side, for the samples that fall outside.
constexpr double kTextureSurround = 0.27;

Box inset(const Box& box, const Box& gutters) {
  return {box.left + gutters.left, box.top + gutters.top,
          std::max(box.right - gutters.right, box.left + gutters.left + 1),
          std::max(box.bottom - gutters.bottom, box.top + gutters.top + 1)};
}

// How far into the pane's rows the step reaches. Rows that end beyond `limit` do not count.
Bytes paddingInUse(const Pane& pane, Bytes limit) {
  Bytes reach;
  if (!pane.touched || pane.touched->isEmpty()) return reach;
  for (int64_t row = 0; row < std::min<int64_t>(pane.touched->height, 256); ++row) {
    const Bytes end = pane.touched->at({Bytes(0), row, 0}) % pane.layout.pitch + pane.touched->width;
    if (end <= limit) reach = std::max(reach, end);
  }
  return reach;
}

// The columns and rows to make room for: the data, and some of a launch's threads beyond it.
Cell reachOfThreads(const Pane& pane) {
  const Cell data{pane.matrix().columns, pane.rows()};
  if (!pane.threads) return data;
  const auto limited = [](int64_t reach, int64_t own) {
    return std::clamp(reach, own, own + std::max<int64_t>(own / 2, 4));
  };
  return {limited(pane.threads->end().column, data.column), limited(pane.threads->end().row, data.row)};
}

// How much of each row is drawn to scale. Short padding all is. Of long padding, one cell is, and whatever the step
// uses.
Bytes openBytesOf(const Pane& pane, const View& view, size_t index) {
  const Bytes cell = pane.type.size();
  const Bytes data = roundUp(pane.layout.rowBytes, cell);
  const Bytes longestUnfolded = data + std::max(cell * 6, Bytes(data.count / 2));
  if (!view.foldsPadding || pane.rowEnd <= longestUnfolded || view.crops.contains(pane.matrix().buffer))
    return pane.rowEnd;
  if (view.frozenOpenBytes && index < 2) return std::min(view.frozenOpenBytes->at(index), pane.rowEnd);
  const Bytes inUse = std::max(paddingInUse(pane, data * 2 + cell * 2), cell * reachOfThreads(pane).column);
  return std::min(roundUp(std::max(data + cell, inUse), cell), pane.rowEnd);
}

// Lays out a stage in three steps: the strip takes the bottom, the panes divide the rest, and each pane then gets its
// cell size and its place.
struct Layouter {
  const Subject& subject;
  const View& view;
  bool isFetch = subject.showsFetch();
  // A kernel or a routine of cuBLAS, with its inputs and outputs.
  bool isComputation = subject.launch() != nullptr || subject.planned().as<LinearAlgebra>() != nullptr;
  bool hasDimensions = std::ranges::any_of(subject.panes, [](const Pane& pane) { return pane.touched.has_value(); });
  bool isStepping = subject.hasThreads() && view.threads.inside.isStepping();
  Stage stage = {};

  Stage layOut(Box box) {
    stage.box = box;
    if (isStepping && view.threads.inside.hasColumn) {
      stage.column = {box.right - 20 - kThreadColumnWidth, box.top + 8, box.right - 20, box.bottom};
      box.right = stage.column.left;
    }
    const Box panes{box.left, box.top, box.right, placeStrip(box)};
    for (size_t i = 0; i < subject.panes.size(); ++i) {
      PaneFrame& frame = stage.frames.emplace_back();
      frame.grid.pane = &subject.panes[i];
      frame.grid.openBytes = subject.panes[i].buffer ? openBytesOf(subject.panes[i], view, i) : Bytes();
      frame.isSmall = i > 0 && subject.panes.size() > 2 && !isComputation;
    }
    stage.shared = sharedFramesOf(subject, view.threads.inside);
    divideWithShared(inset(panes, {8, 0, 8, 0}));
    placeGrids();
    if (hasMemoryLines()) stage.memoryLines = layOutMemoryLines(stage.frames, stage.strip);
    return std::move(stage);
  }

  bool hasMemoryLines() const {
    return !isFetch && !isComputation && !view.showsMap && view.showsStrip && !subject.shownBuffers().empty();
  }

  // Gives the bottom of the room that is left for the panes.
  double placeStrip(const Box& box) {
    Box strip{box.left + 20, box.bottom, box.right - 20, box.bottom};
    if (view.showsMap) {
      stage.map = layOutMemoryMap(subject, {strip.left, box.bottom - box.height() * 0.36, strip.right, box.bottom - 2});
      stage.strip = stage.map->box;
      return stage.strip.top - 4;
    }
    if (!view.showsStrip) return box.bottom;
    if (subject.hasThreads()) {
      const bool hasBanks = isStepping && !sharedFramesOf(subject, view.threads.inside).empty();
      strip.top -= hasBanks ? kBankStripHeight : kSectorStripHeight;
      stage.strip = inset(strip, {0, 2, 0, 0});
    } else if (hasMemoryLines() || subject.probeStep) {
      const double probeHeight = subject.panes.front().layout.depth > 1 ? 150 : 112;
      const double probeRows = view.stacksPanes ? 2 : 1;
      strip.top -= isFetch ? probeHeight * probeRows : std::clamp(box.height() * 0.2, 96.0, 136.0);
      stage.strip = inset(strip, {0, 0, 0, 8});
    }
    return strip.top;
  }

  // Whether the pane is a texture's source with free room around it.
  bool hasSurround(const PaneFrame& frame) const {
    return isFetch && &frame == stage.frames.data() && !isSheet(frame) && cropOf(frame) == nullptr;
  }

  const Crop* cropOf(const PaneFrame& frame) const {
    const auto found = view.crops.find(frame.grid.pane->matrix().buffer);
    return frame.grid.pane->buffer && found != view.crops.end() ? &found->second : nullptr;
  }

  // A cropped volume shows its rows one below the other.
  bool isSheet(const PaneFrame& frame) const { return showsAsSheet(*frame.grid.pane) && cropOf(frame) == nullptr; }

  // The room on each side of a pane's cells.
  Box guttersOf(const PaneFrame& frame) const {
    if (frame.isSmall) return kSmallGutters;
    Box gutters = hasDimensions ? kGutters : kPlainGutters;
    if (showsPitchedAllocation(subject)) gutters = kGutters;
    if (isFetch) gutters = kTextureGutters;
    if (isComputation) gutters = kLaunchGutters;
    // The numbers of blocks stand beside those of the rows.
    if (subject.launch() != nullptr && !frame.grid.pane->threads) gutters.left = kPlainGutters.left;
    if (isSheet(frame)) gutters = kSheetGutters;
    // The usual gutter has room for row indices of three digits.
    gutters.left += roughWidthOf(std::to_string(frame.grid.pane->rows() / 1000 * 10), 12) - roughWidthOf("0", 12);
    if (view.hasTallTitles) gutters.top += kCaptionHeight;
    return gutters;
  }

  // In cells; of a sheet, one slice.
  Point extentOf(const PaneFrame& frame) const {
    const Pane& pane = *frame.grid.pane;
    if (!pane.buffer) return {8, 8};
    if (const Crop* crop = cropOf(frame)) return toPoint(crop->size);
    const Point cells{frame.grid.openBytes.asReal() / pane.type.size().asReal(),
                      static_cast<double>(showsAsSheet(pane) ? pane.layout.height : pane.rows())};
    if (pane.threads) {
      const Point reach = toPoint(reachOfThreads(pane));
      return {std::max(cells.x, reach.x), reach.y};
    }
    return hasSurround(frame) ? cells * (1 + 2 * kTextureSurround) : cells;
  }

  double foldOf(const PaneFrame& frame) const {
    if (!frame.grid.isFolded()) return 0;
    if (!showsAsSheet(*frame.grid.pane)) return stage.box.width() < kNarrowStage ? kNarrowFoldWidth : kFoldWidth;
    // The more slices, the narrower each one's fold.
    return std::min(kSliceFoldWidth, 64 / std::sqrt(static_cast<double>(frame.grid.pane->layout.depth)));
  }

  // A pane that is no sheet counts as a sheet of one slice.
  SheetShape shapeOf(const PaneFrame& frame) const {
    const Pane& pane = *frame.grid.pane;
    return shapeOfSheet(isSheet(frame) ? pane.layout.depth : 1, extentOf(frame), foldOf(frame),
                        inset(frame.box, guttersOf(frame)));
  }

  // Side by side, one above the other, or two beside or above the third: whichever has the largest cells.
  void arrangeThree(const Box& box) {
    const auto part = [&](double left, double top, double right, double bottom) {
      const auto x = [&](double share) { return std::round(std::lerp(box.left, box.right, share)); };
      const auto y = [&](double share) { return std::round(std::lerp(box.top, box.bottom, share)); };
      return Box{x(left), y(top), x(right), y(bottom)};
    };
    constexpr double kThird = 1.0 / 3;
    const std::array<std::array<Box, 3>, 3> choices{
        {{part(0, 0, kThird, 1), part(kThird, 0, 2 * kThird, 1), part(2 * kThird, 0, 1, 1)},
         {part(0, 0, 0.5, 0.5), part(0, 0.5, 0.5, 1), part(0.5, 0, 1, 1)},
         {part(0, 0, 1, kThird), part(0, kThird, 1, 2 * kThird), part(0, 2 * kThird, 1, 1)}}};
    const auto arrange = [&](const std::array<Box, 3>& boxes) {
      for (size_t i = 0; i < boxes.size(); ++i) stage.frames[i].box = boxes.at(i);
      return smallestFittedCell();
    };
    arrange(std::ranges::max(choices, {}, arrange));
  }

  double widthBesideCells(const PaneFrame& frame) const {
    const Box gutters = guttersOf(frame);
    return gutters.left + gutters.right + foldOf(frame);
  }

  // These two give the first pane its share of the box, and give the rest.
  Box roomBelowFirst(const Box& box) {
    std::vector<PaneFrame>& frames = stage.frames;
    const auto around = [&](const PaneFrame& frame) { return guttersOf(frame).top + guttersOf(frame).bottom; };
    const double rows = extentOf(frames[0]).y / (extentOf(frames[0]).y + extentOf(frames[1]).y);
    const double share = isFetch || isSheet(frames[0]) || isSheet(frames[1]) ? 0.5 : std::clamp(rows, 0.2, 0.8);
    const double cells = box.height() - around(frames[0]) - around(frames[1]);
    frames[0].box.bottom = std::round(box.top + around(frames[0]) + cells * share);
    return {box.left, frames[0].box.bottom, box.right, box.bottom};
  }

  Box roomBesideFirst(const Box& box) {
    std::vector<PaneFrame>& frames = stage.frames;
    double share = 0.5;
    if (!isFetch) {
      // Gives both sides the same cell size, if each then has room for its title.
      const double first = widthBesideCells(frames[0]);
      const double cells = box.width() - first - widthBesideCells(frames[1]);
      const double wanted = first + cells * extentOf(frames[0]).x / (extentOf(frames[0]).x + extentOf(frames[1]).x);
      share = std::clamp(wanted / box.width(), 0.36, 0.64);
    }
    const double middle = std::round(box.left + box.width() * share);
    frames[0].box.right = middle;
    return {middle, box.top, box.right, box.bottom};
  }

  // The first pane goes on the left or at the top. The rest has the second, or else up to four small ones.
  void divide(const Box& box) {
    std::vector<PaneFrame>& frames = stage.frames;
    frames.front().box = box;
    if (frames.size() == 1) return;
    if (isComputation && frames.size() > 2) return arrangeThree(box);
    const Box rest = view.stacksPanes ? roomBelowFirst(box) : roomBesideFirst(box);
    const Point quarter{rest.width() / 2, rest.height() / 2};
    for (size_t i = 1; i < frames.size(); ++i) {
      const Point corner = rest.corner() + Point{i % 2 == 0 ? quarter.x : 0, i > 2 ? quarter.y : 0};
      frames[i].box = frames[i].isSmall ? Box::at(corner, quarter) : rest;
    }
  }

  // Shared arrays go below the buffers or to their right, and take the share that leaves both the largest cells.
  void divideWithShared(const Box& box) {
    if (stage.shared.empty()) return divide(box);
    // Cells that show their numbers gain little by growing further.
    const auto worth = [](double cell) { return std::min(cell, 16 + cell / 6); };
    const auto arrange = [&](Point share) {
      const Point cut{std::round(box.left + box.width() * share.x), std::round(box.top + box.height() * share.y)};
      divide({box.left, box.top, cut.x, cut.y});
      const Box rest =
          share.x < 1 ? Box{cut.x, box.top, box.right, box.bottom} : Box{box.left, cut.y, box.right, box.bottom};
      return worth(smallestFittedCell()) * worth(placeSharedFrames(stage.shared, rest, view.threads.inside.camera));
    };
    constexpr std::array<Point, 8> kShares{
        {{1, 0.5}, {1, 0.4}, {1, 0.6}, {1, 0.72}, {0.5, 1}, {0.6, 1}, {0.68, 1}, {0.76, 1}}};
    arrange(*std::ranges::max_element(kShares, {}, arrange));
  }

  // The size of cell with which all of the pane is in sight. Whole pixels keep the lines between large cells even.
  double fittedCell(const PaneFrame& frame) const {
    const double cell =
        std::min(shapeOf(frame).cellSize, cropOf(frame) != nullptr ? kLargestCroppedCell : kLargestFittedCell);
    return cell > 8 && !isFetch ? std::floor(cell) : cell;
  }

  double smallestFittedCell() const {
    double smallest = kLargestFittedCell;
    for (const PaneFrame& frame : stage.frames) smallest = std::min(smallest, fittedCell(frame));
    return smallest;
  }

  // Cells are square, unless their numbers need more and there is room beside them.
  double widthWanted(const PaneFrame& frame, double height) const {
    const Pane& pane = *frame.grid.pane;
    return pane.buffer && !pane.sampled ? widthForCellTexts(subject, pane, height, view.radix) : 0;
  }

  double widestCell(const PaneFrame& frame) const {
    if (isSheet(frame)) return 0;
    return std::floor((inset(frame.box, guttersOf(frame)).width() - foldOf(frame)) / std::max(extentOf(frame).x, 1.0));
  }

  // Panes share one cell size, so that a copy looks the same on both sides, unless that would waste most of a pane.
  void placeGrids() {
    const double smallest = smallestFittedCell();
    const auto sharesScale = [&](const PaneFrame& frame) {
      return !isFetch && fittedCell(frame) < smallest * 3 && view.crops.empty();
    };
    double wanted = 0;
    double room = kLargestFittedCell;
    for (const PaneFrame& frame : stage.frames | std::views::filter(sharesScale)) {
      wanted = std::max(wanted, widthWanted(frame, smallest));
      room = std::min(room, widestCell(frame));
    }
    for (size_t i = 0; i < stage.frames.size(); ++i) {
      PaneFrame& frame = stage.frames[i];
      const double height = sharesScale(frame) ? smallest : fittedCell(frame);
      const double width =
          sharesScale(frame) ? std::min(wanted, room) : std::min(widthWanted(frame, height), widestCell(frame));
      place(frame, {std::max(width, height), height}, view.cameras.at(View::cameraOf(i)));
    }
    const double shift = isFetch ? 0 : centringShift();
    for (PaneFrame& frame : stage.frames) {
      // A sheet keeps the shape that it had before it was moved.
      const SheetShape shape = shapeOf(frame);
      moveDown(frame, shift);
      if (isSheet(frame)) frame.slices = layOutSlices(frame.grid, shape);
    }
  }

  // Applies the camera: first the zoom, then as much of the pan as keeps the cells in sight.
  void place(PaneFrame& frame, Point fitted, const Camera& camera) const {
    Grid& grid = frame.grid;
    grid.area = inset(frame.box, guttersOf(frame));
    frame.largestZoom = std::max(std::max(150.0, 28 * grid.pane->type.size().asReal()) / fitted.y, 1.0);
    const double zoom = std::clamp(camera.zoom, 1.0, frame.largestZoom);
    const Point extent = extentOf(frame);
    const double thinnest = isSheet(frame) ? 0 : kThinnestMatrix;
    grid.cellSize = {std::max(fitted.x * zoom, std::min(thinnest, grid.area.width()) / std::max(extent.x, 1.0)),
                     std::max(fitted.y * zoom, std::min(thinnest, grid.area.height()) / extent.y)};
    grid.foldWidth = foldOf(frame) * std::min(zoom, 4.0);

    const Point size =
        shapeOf(frame).sizeFor({extent.x * grid.cellSize.x + grid.foldWidth, extent.y * grid.cellSize.y});
    const Point spare = Point{grid.area.width(), grid.area.height()} - size;
    frame.pan = {std::clamp(camera.pan.x, std::min(spare.x, 0.0), 0.0),
                 std::clamp(camera.pan.y, std::min(spare.y, 0.0), 0.0)};
    Point origin = grid.area.corner() + frame.pan;
    if (hasSurround(frame)) origin = origin + size * (kTextureSurround / (1 + 2 * kTextureSurround));
    grid.origin = {std::round(origin.x), std::round(origin.y)};
    frame.content = Box::at(grid.origin, size);
    if (const Crop* crop = cropOf(frame)) {
      grid.area = grid.area.within(frame.content);
      grid.origin = grid.origin - toPoint(crop->first) * grid.cellSize;
    }
  }

  // Panes that leave room below move down together, titles and all.
  double centringShift() const {
    double spare = stage.box.height();
    for (const PaneFrame& frame : stage.frames) {
      if (frame.grid.pane->buffer)
        spare = std::min(spare, frame.box.bottom - guttersOf(frame).bottom - frame.content.bottom);
    }
    return spare > 0 && spare < stage.box.height() ? std::floor(spare * 0.4) : 0;
  }

  void moveDown(PaneFrame& frame, double shift) const {
    frame.box.top += shift;
    frame.grid.area.top += shift;
    if (cropOf(frame) != nullptr) frame.grid.area.bottom += shift;
    frame.grid.origin.y += shift;
    frame.content.top += shift;
    frame.content.bottom += shift;
  }
};

}  // namespace

const Grid& PaneFrame::gridAt(Point point) const {
  const auto found = std::ranges::find_if(slices, [&](const Grid& slice) { return slice.area.contains(point); });
  return found != slices.end() ? *found : grids().front();
}

const Grid& PaneFrame::gridOfSlice(double z) const {
  return grids()[static_cast<size_t>(std::clamp(z, 0.0, static_cast<double>(grids().size() - 1)))];
}

const Grid& PaneFrame::gridOfByte(Bytes offset) const {
  return isSheet() ? gridOfSlice(static_cast<double>(offset / grid.pane->layout.slicePitch())) : grid;
}

Stage layOutStage(const Subject& subject, const View& view, const Box& box) {
  return Layouter{subject, view}.layOut(box);
}

}  // namespace pitchlab
