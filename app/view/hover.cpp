#include "app/view/hover.hpp"

#include <ranges>

#include "app/view/grid/grid_drawing.hpp"
#include "app/view/grid/wrong_cells.hpp"
#include "app/view/inside/inside_drawing.hpp"
#include "app/view/launch/thread_hover.hpp"
#include "core/analysis/account/launch_account.hpp"
#include "core/base/numbers.hpp"
#include "core/base/text.hpp"
#include "core/edit/controls.hpp"
#include "core/engine/memory/drawing_layout.hpp"
#include "core/engine/texture/texture_unit.hpp"

namespace pitchlab {
namespace {

// How the call reaches a byte: "src + (2+1)×512 + 12 + 8 = byte 1556".
std::string callArithmetic(const Subject& subject, const Pane& pane, const Region& region, const RegionPlace& place) {
  const Controls controls(subject.request.scene, subject.plan(), subject.request.step);
  const Bytes byte = region.at(place);
  if (pane.isArray) return tr("hover.in_array", pane.name, byte / pane.layout.pitch, byte % pane.layout.pitch);
  const int64_t y = controls.value({Role::Y, pane.side});
  std::vector<std::string> terms{pane.name};
  if (place.slice > 0) terms.push_back(tr("hover.product", place.slice, region.slicePitch));
  if (subject.planned().call().has({Role::Height})) {
    const std::string rows =
        y == 0 ? std::to_string(place.row) : "(" + std::to_string(y) + "+" + std::to_string(place.row) + ")";
    terms.push_back(tr("hover.product", rows, region.pitch));
  }
  if (const Bytes x = region.offset - region.pitch * y; !x.isZero()) terms.push_back(std::to_string(x.count));
  terms.push_back(std::to_string(place.x.count));
  return tr("hover.address", joined(terms, " + "), byte);
}

// How the buffer's own rows reach a cell: "dst + 7×512 + 7×4 = byte 3612".
std::string ownArithmetic(const LitCell& cell) {
  const Pane& pane = *cell.pane;
  const int64_t row = (cell.offset - pane.start) / pane.layout.pitch;
  const Bytes column = (cell.offset - pane.start) % pane.layout.pitch;
  if (pane.isArray) return tr("hover.in_array", pane.name, row, column);
  std::vector<std::string> terms{pane.name, tr("hover.product", row, pane.layout.pitch),
                                 tr("hover.product", column / pane.type.size(), pane.type.size())};
  if (!pane.start.isZero()) terms.push_back(std::to_string(pane.start.count));
  return tr("hover.address", joined(terms, " + "), cell.offset);
}

// Adds the cell on the other side of a copy, and each side's arithmetic. False if the copy has no byte of this cell.
bool explainTransfer(Hover& hover, const Subject& subject, const Transfer& transfer) {
  const Pane& pane = *hover.cell.pane;
  std::optional<RegionPlace> place;
  for (Bytes i; i < pane.type.size() && !place; i = i + Bytes(1))
    place = transfer.side(pane.side).region.locate(hover.cell.offset + i);
  if (!place) return false;

  const bool isSource = pane.side == Side::Source;
  const Pane& other = subject.panes[isSource ? 1 : 0];
  const Bytes partner = transfer.side(other.side).region.at(*place);
  const bool exists = other.buffer && partner >= Bytes(0) && partner < other.size;
  if (exists) hover.partners.push_back({&other, partner});
  const std::string partnerName = exists ? cellName(other, partner) : tr("hover.outside", other.name);
  // While a copy is played row by row, the later bytes have not moved yet.
  const Region& to = transfer.to.region;
  const Bytes bytesBefore = to.width * (place->slice * to.height + place->row) + place->x;
  const bool isStillToCome = subject.request.rowsDone && bytesBefore >= subject.rows.length * *subject.request.rowsDone;
  if (subject.trace().steps[subject.request.step].succeeded && !isStillToCome) {
    hover.lines.front() += (isSource ? "  → " : "  ← ") + partnerName;
  } else {
    hover.lines.push_back(isSource ? tr("hover.would_go", partnerName) : tr("hover.would_come", partnerName));
  }
  for (const Pane& side : subject.panes)
    hover.lines.push_back(callArithmetic(subject, side, transfer.side(side.side).region, *place));
  return true;
}

// Lights the cell of the other buffer that this one was copied from, however many copies ago.
void linkToOrigin(Hover& hover, const Subject& subject) {
  const Pane& other = subject.panes[hover.cell.pane == subject.panes.data() ? 1 : 0];
  auto write = lastWrite(subject.plan(), {hover.cell.pane->matrix().buffer, hover.cell.offset},
                         subject.request.step + 1, subject.trace().launches);
  while (write && write->source && write->source->buffer != other.buffer)
    write = lastWrite(subject.plan(), *write->source, write->step, subject.trace().launches);
  if (!write || !write->source || subject.request.rowsDone) return;
  hover.partners.push_back({&other, write->source->offset});
  hover.lines.front() += "  ← " + cellName(other, write->source->offset);
}

// Adds the fetch that gave this result, and each texel that went into it with its weight.
void explainSample(Hover& hover, const Subject& subject, const Fetch& fetch, const Texture& texture) {
  const auto index = static_cast<size_t>(hover.cell.offset / hover.cell.pane->type.size());
  if (index >= fetch.at.items().size()) return;
  const Coordinate& at = fetch.at.items()[index];
  std::vector<std::string> arguments{excerpt(subject.request.scene.steps[subject.request.step].field("tex"))};
  for (size_t axis = 0; axis < fetchDimensions(subject.planned().call().id); ++axis)
    arguments.push_back(roundedText(at.at(axis), 7));
  hover.lines.push_back(std::string(subject.planned().call().name) + "(" + joined(arguments, ", ") + ")");

  const Pane& source = subject.panes.front();
  const Footprint footprint = footprintOf(texture, at);
  for (const Tap& tap : footprint.taps()) {
    if (tap.weight == 0 || !source.buffer) continue;
    const bool exists = tap.offset && *tap.offset < source.size;
    if (exists) hover.partners.push_back({&source, *tap.offset});
    const bool isBorder = !tap.offset && texture.resource != ResourceType::Linear;
    const std::string elsewhere = isBorder ? tr("probe.border") : tr("hover.outside", source.name);
    hover.lines.push_back(tr("hover.weighted", tap.weight, exists ? cellName(source, *tap.offset) : elsewhere));
  }
}

void drawTooltip(Picture& picture, const std::vector<std::string>& lines, const Box& bounds, Point pointer,
                 double clearance) {
  constexpr double kLine = 20;
  TextStyle style{Font::Mono, 15, theme().canvas};
  Point size{0, kLine * static_cast<double>(lines.size()) + 14};
  for (const std::string& line : lines) size.x = std::max(size.x, picture.widthOf(line, style) + 24);
  size.x = std::min(size.x, bounds.width() - 16);
  // Below the pointer, or else above it.
  Point corner{std::min(pointer.x + 14, bounds.right - 8 - size.x), pointer.y + clearance};
  if (corner.y + size.y > bounds.bottom) corner.y = std::max(pointer.y - clearance - size.y, bounds.top);
  picture.fill(Box::at(corner, size), theme().ink.faded(0.96), 7);
  Point at = corner + Point{12, 7 + kLine / 2};
  for (const std::string& line : lines) {
    picture.fittedText(at, line, style, size.x - 22);
    at.y += kLine;
    style.colour = theme().rule;
  }
}

// Outlines the cell, and gives its box, if it is in sight in this grid.
std::optional<Box> light(Picture& picture, const Grid& grid, const LitCell& cell, double thickness) {
  if (grid.pane != cell.pane) return std::nullopt;
  const Box exact = grid.cellBoxOf(cell.offset);
  if (exact.within(grid.area).isEmpty()) return std::nullopt;
  const Box box = exact.within(grid.area).grown(std::max(0.0, 3 - exact.shorterSide() / 2));
  picture.outline(box, theme().highlight, thickness);
  return box;
}

// In the line of memory and in its pane. Gives the box in the pane.
std::optional<Box> lightEverywhere(Picture& picture, const Stage& stage, const LitCell& cell) {
  for (const Grid& row : std::views::join(stage.memoryLines)) light(picture, row, cell, 2.5);
  for (const PaneFrame& frame : stage.frames) {
    if (const auto box = light(picture, frame.gridOfByte(cell.offset), cell, 3.5)) return box;
  }
  for (const SharedFrame& frame : stage.shared) {
    if (const auto box = light(picture, frame.grid, cell, 3.5)) return box;
  }
  return std::nullopt;
}

// An arc from one cell to the other: a quadratic Bézier curve.
void drawLink(Picture& picture, Box left, Box right) {
  if (left.left > right.left) std::swap(left, right);
  const Point from{left.right, left.centre().y};
  const Point to{right.left, right.centre().y};
  const Point bend = (from + to) * 0.5 - Point{0, std::min(50.0, (to.x - from.x) * 0.15)};
  std::vector<Point> curve;
  for (int i = 0; i <= 32; ++i) {
    const double t = i / 32.0;
    curve.push_back(from * ((1 - t) * (1 - t)) + bend * (2 * t * (1 - t)) + to * (t * t));
  }
  picture.add(PathShape{curve, theme().highlight, 2.5});
}

}  // namespace

std::string cellName(const Pane& pane, Bytes offset) {
  return cellName(pane.name, pane.type, pane.layout, offset - pane.start);
}

std::string cellValue(const Contents& contents, const ElementType& type, Bytes offset, Radix radix,
                      int significantDigits) {
  const Bytes present = std::min(type.size(), contents.size() - offset);
  if (present <= Bytes(0) || contents.countWritten(offset, present).isZero()) return tr("hover.never_written");
  std::vector<std::string> parts;
  if (present < type.size() || !contents.isWritten(offset, present)) {
    for (Bytes i; i < present; i = i + Bytes(1)) parts.push_back(byteText(contents, offset + i, Radix::Hex));
    return tr("hover.bytes", joined(parts, " "));
  }
  parts = channelTexts(type, contents.at(offset), radix, significantDigits);
  for (std::string& part : parts) part.insert(0, radix == Radix::Hex ? "0x" : "");
  return parts.size() == 1 ? parts.front() : "(" + joined(parts, ", ") + ")";
}

std::optional<LitCell> cellUnder(const Stage& stage, Point pointer) {
  for (const PaneFrame& frame : stage.frames) {
    if (const auto offset = frame.gridAt(pointer).cellOffsetAt(pointer)) return LitCell{frame.grid.pane, *offset};
  }
  for (const Grid& row : std::views::join(stage.memoryLines)) {
    if (const auto offset = row.cellOffsetAt(pointer)) return LitCell{row.pane, *offset};
  }
  return std::nullopt;
}

std::optional<Hover> hoverAt(const Subject& subject, const View& view, const Stage& stage, Point pointer) {
  const auto cell = cellUnder(stage, pointer);
  if (!cell || !cell->pane->buffer) return sharedHoverAt(subject, view, stage, pointer);
  const Pane& pane = *cell->pane;
  const Contents& contents = subject.contents(*pane.buffer);

  // The first line has the cell's name and value.
  const std::string name =
      subject.hasThreads() ? kernelCellName(subject.trace(), *pane.buffer, cell->offset) : cellName(pane, cell->offset);
  const bool isPending = subject.trace().buffers[*pane.buffer].isPending;
  const std::string value = isPending ? "…" : cellValue(contents, pane.type, cell->offset, view.radix);
  Hover hover{*cell, {}, {name + " = " + value}};
  const Uncertainty uncertainty =
      contents.uncertaintyIn(cell->offset, std::min(pane.type.size(), pane.size - cell->offset));
  if (uncertainty) hover.lines.front() += "  (" + uncertaintyText(uncertainty) + ")";

  // The others say where the value came from, or else only where the cell lies.
  const Transfer* transfer = subject.shownTransfer();
  const auto* fetch = subject.planned().as<Fetch>();
  if (fetch != nullptr && pane.sampled) {
    explainSample(hover, subject, *fetch, subject.plan().textures[*pane.sampled]);
  } else if (subject.hasThreads()) {
    explainAccess(hover, subject, view.threads);
  } else if (transfer == nullptr || !explainTransfer(hover, subject, *transfer)) {
    hover.lines.push_back(ownArithmetic(*cell));
    if (subject.isSideBySide()) linkToOrigin(hover, subject);
    if (transfer != nullptr) hover.lines.push_back(tr("hover.not_copied"));
  }
  explainWrongCell(hover, subject);
  if (subject.hasThreads()) explainMoment(hover, subject, view, stage);
  if (subject.plan().buffers[*pane.buffer].flags.has(ArrayFlag::SurfaceLoadStore)) {
    const Bytes x = cell->offset % pane.layout.pitch;
    hover.lines.push_back(tr("arrays.surface_x", x / pane.type.size(), pane.type.name(), x));
  }
  if ((cell->offset - pane.start) % pane.layout.pitch >= pane.layout.rowBytes)
    hover.lines.push_back(tr("hover.padding"));
  return hover;
}

void drawHover(Picture& picture, const Subject& subject, const View& view, const Stage& stage, Point pointer) {
  if (const MemoryMap::Chip* chip = stage.map ? stage.map->chipAt(pointer) : nullptr) {
    const std::string summary =
        bufferSummary(subject.trace(), chip->buffer, drawingLayout(subject.trace(), chip->buffer));
    drawTooltip(picture,
                {tr("place.field", excerpt(subject.plan().buffers[chip->buffer].name), summary), tr("map.help")},
                stage.box, pointer, 30);
  }
  const auto hover = hoverAt(subject, view, stage, pointer);
  if (!hover) return;
  const auto own = lightEverywhere(picture, stage, hover->cell);
  for (const LitCell& partner : hover->partners) {
    const auto box = lightEverywhere(picture, stage, partner);
    if (own && box && hover->partners.size() == 1) drawLink(picture, *own, *box);
  }
  // The tooltip keeps clear of the cell that it is about.
  const double clearance = own && own->contains(pointer) ? std::clamp(own->height(), 22.0, 60.0) + 4 : 24;
  if (view.showsTooltip) drawTooltip(picture, hover->lines, stage.box, pointer, clearance);
}

}  // namespace pitchlab
