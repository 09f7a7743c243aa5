#include "app/view/grid/emphasis.hpp"

namespace pitchlab {
namespace {

// The argument whose mark stands for this one in the picture. All ways of naming a buffer lead to its pane's title.
Slot tieOf(Slot slot) {
  switch (slot.role) {
    case Role::Name: return {Role::Pointer, Side::Destination};
    case Role::Texture: return {Role::Pointer, Side::Source};
    case Role::HostPointer:
    case Role::Array:
    case Role::Symbol:
    case Role::Device:
    case Role::MemoryType: return {Role::Pointer, slot.side};
    case Role::Grid:
    case Role::Block:
    case Role::KernelArgument: return slot;
    default: return {slot.role, slot.side};
  }
}

// Whether the argument helps to choose this pane's bytes.
bool concerns(Slot argument, const Pane& pane, const Subject& subject) {
  const bool isOtherSide = argument.side != Side::Neither && argument.side != pane.side && subject.panes.size() > 1;
  if (!pane.buffer || isOtherSide) return false;
  return argument.role != Role::KernelArgument || subject.planned().arguments[argument].pointer.buffer == pane.buffer;
}

}  // namespace

bool areTied(Slot a, Slot b) { return tieOf(a) == tieOf(b); }

void drawFindingCells(Picture& picture, const Subject& subject, const View& view, const Grid& grid) {
  const auto& problem = subject.verdict().problem;
  const bool showsCulprit = problem && !problem->culprit.isEmpty() && !subject.isSideBySide();
  for (const Finding& finding : subject.findings()) {
    // The bytes that broke the rule are red already, and a note is not worth covering the picture for.
    const bool waitsForPointer =
        finding.severity == Severity::Note || (finding.severity == Severity::Error && showsCulprit);
    if (waitsForPointer && view.litFinding != &finding - subject.findings().data()) continue;
    const Colour colour = finding.severity == Severity::Error ? theme().alarm : theme().highlight;
    for (const Access& cells : finding.cells) {
      if (cells.buffer != grid.pane->buffer) continue;
      for (const Box& box : grid.visibleBoxesOf(cells.region)) {
        picture.fill(box, colour.faded(0.3));
        if (box.shorterSide() >= 5) picture.outline(box, colour, 1.5);
      }
    }
  }
}

// While a copy or a memset is played row by row: the row that was written last.
void drawCurrentRow(Picture& picture, const Subject& subject, const Grid& grid) {
  const int64_t done = subject.request.rowsDone.value_or(0);
  if (done == 0 || !grid.pane->touched || subject.rows.count == 0) return;
  for (const Box& box : grid.visibleBoxesOf(subject.rows.row(*grid.pane->touched, done - 1)))
    picture.outline(box, theme().highlight, 3.5);
}

void drawSelectedCell(Picture& picture, const View& view, const Grid& grid) {
  if (!view.selected || view.selected->buffer != grid.pane->buffer) return;
  const Box box = grid.visibleCellBoxOf(view.selected->offset);
  if (box.isEmpty()) return;
  picture.outline(box.grown(1), theme().canvas, 5);
  picture.outline(box.grown(1), theme().ink, 2.5);
}

void drawLitArgument(Picture& picture, const Subject& subject, const Stage& stage, Slot argument) {
  const auto highlight = [&](const Box& box) { picture.tint(box, theme().highlight, 0.22, 2, 4); };
  bool hasMark = false;
  for (const Mark& mark : picture.marks()) {
    if (!areTied(mark.argument, argument)) continue;
    highlight(mark.box);
    hasMark = true;
  }
  if (hasMark) return;
  for (const PaneFrame& frame : stage.frames) {
    const Pane& pane = *frame.grid.pane;
    if (!concerns(argument, pane, subject)) continue;
    for (const Grid& grid : frame.grids())
      std::ranges::for_each(grid.visibleBoxesOf(pane.touched.value_or(Region{Bytes(0), pane.size})), highlight);
  }
}

}  // namespace pitchlab
