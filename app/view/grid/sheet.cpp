#include "app/view/grid/sheet.hpp"

#include "core/base/text.hpp"

namespace pitchlab {
namespace {

constexpr int64_t kMostSlices = 512;
constexpr Point kLabelledGap{14, 24};
constexpr Point kTightGap{3, 3};
constexpr double kNarrowestLabelled = 44;

// Tries every number of columns, and keeps the one with the largest cells.
SheetShape bestShape(int64_t depth, Point slice, double fold, const Box& area, Point gap) {
  SheetShape best;
  for (int64_t columns = depth; columns > 0; --columns) {
    SheetShape shape{columns, (depth + columns - 1) / columns, gap};
    const Point spare = Point{area.width(), area.height()} - shape.sizeFor({fold, 0});
    shape.cellSize = std::min(spare.x / (slice.x * static_cast<double>(columns)),
                              spare.y / (slice.y * static_cast<double>(shape.rows)));
    if (columns == depth || shape.cellSize > best.cellSize) best = shape;
  }
  return best;
}

// The box of slice `z` in that grid.
Box tileOf(const Grid& slice, int64_t z) {
  const int64_t height = slice.pane->layout.height;
  return slice.boxOf(Bytes(0), slice.pane->rowEnd, z * height, height);
}

// A caption, and a dimension line from the first byte of one slice to that of the next.
void drawSlicePitch(Picture& picture, const PaneFrame& frame) {
  const Pane& pane = *frame.grid.pane;
  const Box first = tileOf(frame.slices[0], 0);
  const Box second = tileOf(frame.slices[1], 1);
  const Box& area = frame.grid.area;
  const Colour colour = theme().pitch;
  const std::string rows = counted("count.rows", pane.layout.height);
  const std::string label = pane.isArray ? tr("sheet.array", counted("count.slices", pane.layout.depth), rows)
                                         : tr("sheet.slice_pitch", pane.layout.slicePitch(), rows, pane.layout.pitch);
  const Point at{area.left, area.top - 42};
  const double width = picture.fittedText(at, label, {Font::Mono, 14, pane.isArray ? theme().muted : colour},
                                          frame.box.right - at.x - 4);
  picture.mark({Role::YSize, pane.side}, {at.x - 4, at.y - 10, at.x + width + 4, at.y + 18});
  if (pane.isArray || !area.grown(1).contains(first.corner()) || !area.grown(1).contains(second.corner())) return;
  const bool isBeside = second.top == first.top;
  const Point aside = isBeside ? Point{0, -28} : Point{-30, 0};
  const Point tick = isBeside ? Point{0, 4} : Point{4, 0};
  picture.line(first.corner() + aside, second.corner() + aside, colour, 2);
  for (const Point corner : {first.corner(), second.corner()})
    picture.line(corner + aside - tick, corner + aside + tick, colour, 2);
}

// The pitch and the rows of a slice as the call was told them, which may differ from the buffer's.
void drawArguments(Picture& picture, const Subject& subject, const PaneFrame& frame) {
  if (!frame.grid.pane->touched || frame.grid.pane->isArray) return;
  const Side side = frame.grid.pane->side;
  const Arguments& arguments = subject.planned().arguments;
  Point at{frame.grid.area.left, std::min(frame.content.bottom, frame.grid.area.bottom) + 40};
  for (const Role role : {Role::Pitch, Role::YSize}) {
    if (!arguments.call().has({role, side}) || frame.box.right - at.x < 60) continue;
    const int64_t value = arguments.number(role, side);
    const std::string text =
        arguments.label(role, side) + " " + (role == Role::Pitch ? tr("unit.bytes", value) : std::to_string(value));
    const double width = picture.fittedText(at, text, {Font::Mono, 14, theme().of({role})}, frame.box.right - at.x - 4);
    picture.mark({role, side}, {at.x - 4, at.y - 10, at.x + width + 4, at.y + 10});
    at.x += width + 16;
  }
}

std::string sliceLabel(ArrayFlags flags, int64_t z) {
  if (!flags.has(ArrayFlag::Cubemap))
    return flags.has(ArrayFlag::Layered) ? tr("arrays.layer", z) : tr("sheet.slice", z);
  const std::string face{"+-"[z % 2], "xyz"[z % kCubeFaces / 2]};
  return flags.has(ArrayFlag::Layered) ? tr("arrays.face_of_layer", face, z / kCubeFaces) : tr("arrays.face", face);
}

}  // namespace

bool showsAsSheet(const Pane& pane) { return pane.buffer && pane.layout.depth > 1 && pane.layout.depth <= kMostSlices; }

Point SheetShape::sizeFor(Point slice) const {
  return {(slice.x + gap.x) * static_cast<double>(columns) - gap.x,
          (slice.y + gap.y) * static_cast<double>(rows) - gap.y};
}

SheetShape shapeOfSheet(int64_t depth, Point slice, double fold, const Box& area) {
  const SheetShape labelled = bestShape(depth, slice, fold, area, kLabelledGap);
  if (labelled.cellSize * slice.x + fold >= kNarrowestLabelled) return labelled;
  // Slices too narrow for a label need no room for one either.
  SheetShape tight = bestShape(depth, slice, fold, area, kTightGap);
  tight.cellSize = std::max(tight.cellSize, 1e-6);
  return tight;
}

std::vector<Grid> layOutSlices(const Grid& first, const SheetShape& shape) {
  const Box tile = tileOf(first, 0);
  std::vector<Grid> slices;
  for (int64_t z = 0; z < first.pane->layout.depth; ++z) {
    const int64_t row = z / shape.columns;
    Grid& slice = slices.emplace_back(first);
    slice.origin.x += std::round((tile.width() + shape.gap.x) * static_cast<double>(z % shape.columns));
    // A grid counts rows from the volume's first, so the origin lies above the slice by all the slices before it.
    slice.origin.y +=
        std::round((tile.height() + shape.gap.y) * static_cast<double>(row)) - tile.height() * static_cast<double>(z);
    slice.area = tileOf(slice, z).within(first.area);
  }
  return slices;
}

void drawSheetLabels(Picture& picture, const Subject& subject, const PaneFrame& frame) {
  const Pane& pane = *frame.grid.pane;
  const Box first = tileOf(frame.slices[0], 0);
  const Box second = tileOf(frame.slices[1], 1);
  const bool hasRoomAbove = std::max(second.left - first.right, second.top - first.bottom) > kTightGap.x + 2;
  for (int64_t z = 0; z < pane.layout.depth; ++z) {
    const Grid& slice = frame.slices[static_cast<size_t>(z)];
    if (slice.area.isEmpty()) continue;
    picture.outline(slice.area, theme().faint, 1);
    if (!hasRoomAbove) continue;
    const TextStyle style{Font::Mono, 13, theme().muted};
    const std::string number = sliceLabel(subject.plan().buffers[pane.matrix().buffer].flags, z);
    const std::string full = tr("sheet.slice_at", number, pane.layout.slicePitch() * z);
    const bool hasRoomForOffset = !pane.isArray && picture.widthOf(full, style) <= slice.area.width() + 8;
    picture.fittedText(slice.area.corner() - Point{0, 11}, hasRoomForOffset ? full : number, style,
                       slice.area.width() + 10);
  }
  if (frame.isSmall) return;
  drawSlicePitch(picture, frame);
  drawArguments(picture, subject, frame);
}

}  // namespace pitchlab
