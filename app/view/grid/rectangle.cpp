#include "app/view/grid/rectangle.hpp"

#include "core/base/text.hpp"
#include "core/edit/controls.hpp"

namespace pitchlab {
namespace {

// From the edge of the visible cells to each dimension line.
constexpr double kAbove = 25;
constexpr double kBelow = 44;
// The same where nothing can lie between.
constexpr double kJustBelow = 28;

// The rectangle that the arguments describe, from the first byte on. A wrong pitch makes the real rows leave it.
Box nominalBox(const Grid& grid, const Region& region) {
  const Bytes pitch = grid.pane->layout.pitch;
  return grid.boxOf(region.offset % pitch, region.width, region.offset / pitch, region.height);
}

// A straight line that measures are drawn along. It lies at `across`, and is in sight from `first` to `last`.
struct DimensionLine {
  bool isVertical;
  double across;
  double first;
  double last;
  // Where the next label may start, so that it does not run into the one before.
  double free = first - 26;

  Point point(double along, double aside) const {
    return isVertical ? Point{across + aside, along} : Point{along, across + aside};
  }

  // One measure, with the first label that fits. An end that is out of sight has no tick.
  void draw(Picture& picture, double from, double to, std::optional<Slot> argument,
            const std::vector<std::string>& labels) {
    const Colour colour = argument ? theme().of(*argument) : theme().muted;
    const double start = std::max(from, first);
    const double end = std::min(to, last);
    if (end <= start) return;
    picture.line(point(start, 0), point(end, 0), colour, 2);
    for (const double tick : {from, to}) {
      if (tick >= first && tick <= last) picture.line(point(tick, -5), point(tick, 5), colour, 2);
    }
    const TextStyle style{Font::Mono, 14, colour, Align::Centre, isVertical};
    const auto fits = [&](const std::string& label) { return picture.widthOf(label, style) + 6 <= end - start; };
    const auto found = std::ranges::find_if(labels, fits);
    const std::string& label = found != labels.end() ? *found : labels.back();
    const double half = picture.widthOf(label, style) / 2;
    const double centre = (start + end) / 2;
    const double middle = std::max(isVertical ? centre : std::min(centre, last - half), free + half);
    picture.text(point(middle, half * 2 + 12 > end - start ? -14 : -11), label, style);
    free = middle + half + 8;
    const Point corner = point(std::min(start, middle - half) - 3, -23);
    const Point opposite = point(std::max(end, middle + half) + 3, 6);
    if (argument) picture.mark(*argument, {corner.x, corner.y, opposite.x, opposite.y});
  }
};

std::vector<std::string> labelsFor(const std::string& name, const std::string& value) {
  return {name + " " + value, value};
}

DimensionLine lineBeside(const Picture& picture, const Grid& grid) {
  const Box visible = grid.visible();
  const double indices = picture.widthOf(std::to_string(grid.visibleRows().second), {Font::Mono, 12, {}});
  return {true, visible.left - std::max(indices + 15, 30.0), visible.top, visible.bottom + 20};
}

// What was asked for, what CUDA has added to each row, and the pitch that the two come to.
void drawAllocatedRows(Picture& picture, const PaneFrame& frame) {
  const Grid& grid = frame.grid;
  const Layout& rows = grid.pane->layout;
  const Box visible = grid.visible();
  if (visible.isEmpty()) return;
  const auto label = [](const std::string& name, Bytes size) { return name + " " + tr("unit.bytes", size); };
  const double cut = grid.area.right;
  const double right = grid.whole().right > cut + 1 ? cut : frame.box.right - 8;
  DimensionLine above{false, visible.top - kAbove, visible.left, std::min(right, visible.right + 100)};
  const double dataEnd = grid.xOf(rows.rowBytes);
  const double rowEnd = grid.xOf(rows.pitch);
  above.draw(picture, grid.origin.x, dataEnd, Slot{Role::Width}, {label(tr("dimension.width"), rows.rowBytes)});
  above.draw(picture, dataEnd, rowEnd, std::nullopt, {label(tr("dimension.padding"), rows.pitch - rows.rowBytes)});
  DimensionLine below{false, visible.bottom + kJustBelow, visible.left, above.last};
  below.draw(picture, grid.origin.x, rowEnd, Slot{Role::Pitch, Side::Source}, {label("pitch", rows.pitch)});
  lineBeside(picture, grid)
      .draw(picture, grid.origin.y, grid.yOf(rows.height), Slot{Role::Height},
            labelsFor(tr("dimension.height"), std::to_string(rows.height)));
}

double pitchLineY(const Grid& grid) { return grid.visible().bottom + kBelow; }

// Outlines the bytes of the region. Where they do not form a rectangle, a faint box shows the one that was meant.
void drawTouched(Picture& picture, const Grid& grid, const Region& region, bool withNominalBox) {
  const Bytes pitch = grid.pane->layout.pitch;
  Region slice = region;
  if ((region.slicePitch % pitch).isZero()) slice.depth = 1;
  const bool isWholeRows =
      region.height <= 1 && region.depth <= 1 && (region.offset % pitch).isZero() && (region.width % pitch).isZero();
  const bool isRectangle = isWholeRows || grid.showsAsRectangle(slice);
  // An edge that cuts through cells must leave their bytes readable.
  const Bytes cell = grid.pane->type.size();
  const bool cutsCells = !(region.width % cell).isZero() || !(region.offset % pitch % cell).isZero();
  double thickness = isRectangle ? 3 : 2;
  if (cutsCells) thickness /= 2;
  picture.clip(grid.visible().grown(2));
  if (!isRectangle && withNominalBox) picture.outline(nominalBox(grid, region), theme().width.faded(0.35), 1);
  for (const Box& box : grid.boxesOf(region)) {
    // Outlines of scattered rows do not tell inside from outside, so those rows are tinted too.
    if (!isRectangle) picture.fill(box, theme().width.faded(0.2));
    if (isRectangle || box.shorterSide() >= 7) picture.outline(box, theme().width, thickness);
  }
  picture.clip({});
}

// The step's problem, if it blames some bytes on this pane's side.
const Problem* problemOn(const Subject& subject, const Pane& pane) {
  const auto& problem = subject.verdict().problem;
  if (!problem || subject.isSideBySide()) return nullptr;
  return problem->argument.side == pane.side && !problem->culprit.isEmpty() ? &*problem : nullptr;
}

// Bytes outside the buffer are drawn as the start of one more row, with a label that counts them.
void drawExcess(Picture& picture, const PaneFrame& frame, const Box& visible, const Region& culprit) {
  const Pane& pane = *frame.grid.pane;
  const bool isBefore = culprit.offset < Bytes(0);
  const Bytes excess = isBefore ? culprit.width : culprit.end() - pane.size;
  const double least = visible.left + 4;
  const double right = std::clamp(frame.grid.xOf(std::min(excess, pane.rowEnd)), least, std::max(visible.right, least));
  const Box band{visible.left, visible.bottom + 4, right, visible.bottom + 21};
  std::string label = isBefore ? tr("pane.before_start", excess) : tr("pane.past_end", excess);
  if (pane.isArray) label = tr("pane.below_array", counted("count.rows", divideUp(excess, pane.layout.pitch)));
  TextStyle style{Font::SansBold, 13, theme().alarm};
  // Beside the band is better, since the rectangle's handles may lie on it.
  const double needed = picture.widthOf(label, style) + 16;
  const bool goesInside = needed > frame.box.right - band.right && needed < band.width();
  picture.fill(band, theme().alarm, 2);
  if (goesInside) style.colour = theme().canvas;
  const double x = (goesInside ? band.left : band.right) + 10;
  picture.fittedText({x, band.centre().y}, label, style, frame.box.right - x);
}

}  // namespace

std::vector<Handle> handlesOf(const Subject& subject, const PaneFrame& frame) {
  const Grid& grid = frame.grid;
  std::vector<Handle> handles;
  if (!grid.pane->buffer || !grid.pane->touched || frame.isSheet() || !hasRectangleControls(subject.planned().call()))
    return handles;
  // A corner that lies beyond the buffer waits just outside it, so that it can be dragged back.
  const Box whole = grid.whole();
  const Box box =
      nominalBox(grid, *grid.pane->touched).within({whole.left, whole.top, whole.right + 14, whole.bottom + 12});
  const Box visible = grid.visible();
  const Box sight{visible.left - 1, visible.top - 1, visible.right + 15, visible.bottom + 13};
  // The corners, and the middle of each edge that is long enough.
  for (const int vertical : {1, -1, 0}) {
    for (const int horizontal : {1, -1, 0}) {
      const bool isCrowded = (horizontal == 0 && box.width() < 44) || (vertical == 0 && box.height() < 44);
      const Point at = box.centre() + Point{box.width() * horizontal / 2, box.height() * vertical / 2};
      if ((horizontal != 0 || vertical != 0) && !isCrowded && sight.contains(at))
        handles.push_back({at, horizontal, vertical});
    }
  }
  const Controls controls(subject.request.scene, subject.plan(), subject.request.step);
  if (const Slot pitch{Role::Pitch, grid.pane->side}; controls.has(pitch)) {
    const double x = std::min(grid.xOf(Bytes(controls.value(pitch))), std::max(whole.right, frame.box.right - 8));
    if (x >= sight.left && x <= frame.box.right) handles.push_back({{x, pitchLineY(grid)}, 1, 0, true});
  }
  return handles;
}

void drawRectangle(Picture& picture, const Subject& subject, const PaneFrame& frame, bool withHandles) {
  const auto& touched = frame.grid.pane->touched;
  if (!touched) return;
  const bool withNominalBox = withHandles && !frame.isSheet() && hasRectangleControls(subject.planned().call());
  for (const Grid& grid : frame.grids()) {
    if (!grid.area.isEmpty()) drawTouched(picture, grid, *touched, withNominalBox);
  }
}

bool showsPitchedAllocation(const Subject& subject) {
  const auto* allocation = subject.isSideBySide() ? nullptr : subject.planned().as<Allocation>();
  return allocation != nullptr && subject.plan().buffers[allocation->buffer].isPitched;
}

void drawDimensions(Picture& picture, const Subject& subject, const PaneFrame& frame) {
  const Grid& grid = frame.grid;
  if (showsPitchedAllocation(subject) && !frame.isSheet()) return drawAllocatedRows(picture, frame);
  if (!grid.pane->touched || frame.isSheet()) return;
  const Region& region = *grid.pane->touched;
  const Controls controls(subject.request.scene, subject.plan(), subject.request.step);
  const Side side = grid.pane->side;
  const Box box = nominalBox(grid, region);
  const Box visible = grid.visible();
  const double right = frame.box.right - 8;

  if (hasRectangleControls(subject.planned().call())) {
    const Bytes x(controls.value({Role::X, side}));
    DimensionLine above{false, visible.top - kAbove, visible.left, right};
    const Bytes xStart = region.offset % grid.pane->layout.pitch - x;
    // The dots say that the offset began in an earlier row.
    above.draw(picture, grid.xOf(xStart), box.left, Slot{Role::X, side},
               labelsFor("x", (xStart < Bytes(0) ? "… " : "") + tr("unit.bytes", x)));
    above.draw(picture, box.left, box.right, Slot{Role::Width},
               labelsFor(tr("dimension.width"), tr("unit.bytes", region.width)));

    DimensionLine beside = lineBeside(picture, grid);
    const int64_t y = controls.value({Role::Y, side});
    if (y != 0) beside.draw(picture, grid.origin.y, box.top, Slot{Role::Y, side}, labelsFor("y", std::to_string(y)));
    beside.draw(picture, box.top, box.bottom, Slot{Role::Height},
                labelsFor(tr("dimension.height"), std::to_string(region.height)));
  }
  if (const Slot pitch{Role::Pitch, side}; controls.has(pitch)) {
    const Bytes value(controls.value(pitch));
    DimensionLine below{false, pitchLineY(grid), visible.left, right};
    below.draw(picture, grid.origin.x, std::max(grid.xOf(value), grid.origin.x + 1), pitch,
               {controls.label(pitch) + " " + tr("unit.bytes", value)});
  }
}

void drawHandles(Picture& picture, const Subject& subject, const PaneFrame& frame) {
  for (const Handle& handle : handlesOf(subject, frame)) {
    const Box box = Box::around(handle.at, handle.isPitch ? 6 : 4.5);
    const double rounding = handle.isPitch ? 6 : 1;
    picture.fill(box, theme().canvas, rounding);
    picture.outline(box, handle.isPitch ? theme().pitch : theme().width, 2, rounding);
  }
}

void drawCulpritBytes(Picture& picture, const Subject& subject, const Grid& grid) {
  const Problem* problem = problemOn(subject, *grid.pane);
  if (problem == nullptr) return;
  for (const Box& box : grid.visibleBoxesOf(problem->culprit)) picture.tint(box, theme().alarm, 0.4, 2);
}

void drawCulprit(Picture& picture, const Subject& subject, const PaneFrame& frame) {
  const Grid& grid = frame.grid;
  const Pane& pane = *grid.pane;
  const Problem* problem = problemOn(subject, pane);
  if (problem == nullptr) return;
  const Box visible = frame.isSheet() ? frame.content.within(grid.area) : grid.visible();
  const Region& culprit = problem->culprit;
  if (pane.isArray && !frame.isSheet() && pane.touched && culprit.width < pane.touched->width) {
    // An array's rows do not run on into each other, so the excess stands beside it.
    const Box rectangle = nominalBox(grid, *pane.touched);
    const Box excess{grid.whole().right, rectangle.top, rectangle.right, rectangle.bottom};
    picture.tint(excess.within({visible.left, visible.top, frame.box.right - 4, visible.bottom}), theme().alarm, 0.4,
                 2);
    return;
  }
  for (const Grid& each : frame.grids()) drawCulpritBytes(picture, subject, each);
  if (!culprit.fitsIn(pane.size)) drawExcess(picture, frame, visible, culprit);
}

}  // namespace pitchlab
