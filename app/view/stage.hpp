#pragma once

#include <array>

#include "app/view/grid/grid.hpp"
#include "app/view/inside/shared_frames.hpp"
#include "app/view/launch/threads.hpp"
#include "app/view/memory_map.hpp"
#include "app/view/traffic/traffic_view.hpp"
#include "core/analysis/account/describe.hpp"
#include "core/engine/memory/origin.hpp"

namespace pitchlab {

// A rectangle of cells.
struct Crop {
  Cell first;
  Cell size;
  bool operator==(const Crop&) const = default;
};

// How the user looks at a subject. None of it is saved or undone, and changing it runs nothing again.
struct View {
  // For the source, and for all other panes together.
  std::array<Camera, 2> cameras;
  Radix radix = Radix::Decimal;
  bool foldsPadding = true;
  std::optional<Point> pointer;
  // A figure has no handles to drag and draws its own tooltip. The strip is what Stage::strip holds.
  bool showsHandles = true;
  bool showsDimensions = true;
  bool showsStrip = true;
  bool showsTooltip = true;
  // A pane's caption goes below its name.
  bool hasTallTitles = false;
  // The second pane goes below the first, and not beside it.
  bool stacksPanes = false;
  // These buffers show only that rectangle of their cells.
  std::map<BufferId, Crop> crops;
  // Leaves what the step writes blank, for a prediction. `guessed` are cells that the learner has marked there.
  bool hidesResult = false;
  std::vector<ByteAddress> guessed;
  // The memory map, in place of the line of memory.
  bool showsMap = false;
  // The cell whose history is on show.
  std::optional<ByteAddress> selected;
  // What the pointer is over in the code, among the step's findings, and in the picture.
  std::optional<Slot> litArgument;
  std::optional<ptrdiff_t> litFinding;
  std::optional<Slot> argumentUnderPointer;
  ThreadView threads;
  TrafficView traffic;
  // During a drag, the padding that is unfolded on each side must not change under the pointer.
  std::optional<std::array<Bytes, 2>> frozenOpenBytes;

  static size_t cameraOf(size_t pane) { return pane == 0 ? 0 : 1; }
};

// Where one pane lies on the stage.
struct PaneFrame {
  // With the title, the indices and the dimension lines.
  Box box;
  Grid grid;
  // One of four small results, which have a title only.
  bool isSmall = false;
  // The pan that is left after keeping the buffer in sight.
  Point pan;
  double largestZoom = 1;
  // All cells, also those out of sight.
  Box content;
  // If a volume is shown as a sheet, one grid for each slice. `grid` then only has the area and the scale that they
  // share.
  std::vector<Grid> slices;

  bool isSheet() const { return !slices.empty(); }
  std::span<const Grid> grids() const { return isSheet() ? std::span(slices) : std::span(&grid, 1); }
  const Grid& gridAt(Point point) const;
  // `z` may lie outside the volume.
  const Grid& gridOfSlice(double z) const;
  const Grid& gridOfByte(Bytes offset) const;
};

// The stage is the part of the window, or of a figure, that shows a step's buffers: a pane for each, and a strip below
// them. This holds the place of everything on it, for drawing and for finding what is under the pointer. It points into
// its subject, which must outlive it.
struct Stage {
  Box box;
  std::vector<PaneFrame> frames;
  std::vector<SharedFrame> shared;
  // For the lanes and the variables, where the window's panel does not have them.
  Box column;
  // Below the panes: the line of memory, what the probe found, or a warp's sectors.
  Box strip;
  // For each pane, the rows of its line of memory. Each is a Grid that shows one row.
  std::vector<std::vector<Grid>> memoryLines;
  std::optional<MemoryMap> map;
};

Stage layOutStage(const Subject& subject, const View& view, const Box& box);
void drawStage(Picture& picture, const Subject& subject, const View& view, const Stage& stage);

}  // namespace pitchlab
