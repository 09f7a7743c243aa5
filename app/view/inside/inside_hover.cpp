#include "app/view/inside/inside_drawing.hpp"
#include "core/analysis/stepping/value_trail.hpp"
#include "core/base/text.hpp"
#include "core/engine/kernel/incident_text.hpp"

namespace pitchlab {
namespace {

// A hover is worked out in every frame.
constexpr size_t kMostHoverEvents = 4096;

}  // namespace

std::optional<Hover> sharedHoverAt(const Subject& subject, const View& view, const Stage& stage, Point pointer) {
  const InsideView& inside = view.threads.inside;
  const std::optional<EventPlace> under = sharedCellUnder(stage.shared, pointer);
  if (!under || !inside.hasMoment()) return std::nullopt;
  const Places places{subject, *inside.block, view.radix};
  const auto [cell, scalar] = places.numberAt(*under);
  const SharedFrame& frame = *std::ranges::find(stage.shared, cell.object, &SharedFrame::array);
  Hover hover{{frame.pane.get(), cell.offset}, {}, {}};
  const ValueTrail trail = trailOf(places, cell, inside.shownMoment(), kMostHoverEvents);
  const EventValue value = inside.block->valueAt(inside.shownMoment(), cell, sizeOf(scalar)).value_or(EventValue());
  hover.lines.push_back(places.nameOf(cell) + " = " +
                        (trail.stages.empty() ? tr("inside.unwritten") : numberText(scalar, value, view.radix)));
  if (trail.stages.empty()) return hover;

  const MemoryEvent& write = *trail.stages.front().events.front();
  hover.lines.push_back(tr("inside.written_by",
                           threadText(*subject.launch(), {inside.block->detail.block, write.thread}),
                           lineText(subject.plan().recording.get(), write.line)));
  const std::vector<const MemoryEvent*> inputs = inputsOf(trail);
  for (const MemoryEvent* input : inputs) {
    const auto pane = std::ranges::find(subject.panes, std::optional(input->buffer), &Pane::buffer);
    if (pane != subject.panes.end() && !places.isOutside(*input)) hover.partners.push_back({&*pane, input->offset});
  }
  int64_t count = 0;
  hover.lines.push_back(inputs.empty() ? tr("hover.from_no_cell") : tr("hover.from", cellsText(places, inputs, count)));
  return hover;
}

void explainMoment(Hover& hover, const Subject& subject, const View& view, const Stage& stage) {
  const InsideView& inside = view.threads.inside;
  if (!inside.hasMoment()) return;
  const Places places{subject, *inside.block, view.radix};
  const Pane& pane = *hover.cell.pane;
  const EventPlace cell{false, pane.matrix().buffer, hover.cell.offset};
  const std::span<const WriteIndex::Write> writes = inside.block->writes.to(cell);
  if (inside.isStepping() && !writes.empty() && writes.back().moment > inside.shownMoment()) {
    const EventValue now =
        inside.block->valueAt(inside.shownMoment(), cell, sizeOf(pane.type.scalar)).value_or(EventValue());
    const std::string value = now.isDefined ? numberText(pane.type.scalar, now, view.radix) : tr("inside.unwritten");
    hover.lines.front() = tr("inside.at_the_end", hover.lines.front());
    hover.lines.insert(hover.lines.begin(), places.nameOf(cell) + " = " + value);
  }

  const auto copies = copiesInSharedMemory(*inside.block, inside.shownMoment());
  const auto [first, end] = copies.equal_range(cell);
  for (auto copy = first; copy != end; ++copy) {
    const auto frame = std::ranges::find(stage.shared, copy->second.object, &SharedFrame::array);
    if (frame != stage.shared.end()) hover.partners.push_back({frame->pane.get(), copy->second.offset});
  }
  if (first != end) hover.lines.front() += "  → " + places.nameOf(first->second);
}

}  // namespace pitchlab
