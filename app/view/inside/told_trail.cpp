#include "app/view/inside/told_trail.hpp"

#include "core/analysis/stepping/value_trail.hpp"
#include "core/base/text.hpp"

namespace pitchlab {
namespace {

constexpr size_t kMostTrailEvents = 50'000;

std::string deedOf(const Places& places, const TrailStage& stage, int64_t count) {
  const MemoryEvent& first = *stage.events.front();
  const std::string line = lineText(places.subject.plan().recording.get(), places.block.stepOf(first).line);
  const std::string cells = counted("count.cells", count);
  if (first.isWrite) return tr("inside.line_wrote", line, cells);
  if (!stage.isFaulty) return tr("inside.line_read", line, cells);
  return places.isOutside(first) ? tr("inside.line_read_outside", line, cells)
                                 : tr("inside.line_read_unwritten", line, cells);
}

}  // namespace

ToldTrail tellTrail(const Places& places, const InsideView::Question& question) {
  const BlockSteps& block = places.block;
  const size_t objects = question.cell.isShared ? block.arrays.size() : places.subject.plan().buffers.size();
  if (question.cell.object >= objects) return {question};
  ToldTrail told{question};
  const ValueTrail trail =
      trailOf(places, question.cell, question.moment.value_or(block.moments.size()), kMostTrailEvents);
  // By the depth of a stage, that of the rows below it.
  std::vector<int> depths(trail.stages.size() + 1);
  for (size_t index = 0; index < trail.stages.size(); ++index) {
    const TrailStage& stage = trail.stages[index];
    const MemoryEvent& first = *stage.events.front();
    const auto depth = static_cast<size_t>(stage.depth);
    // A write on the way is told by the reads of its line, if it has any.
    const TrailStage* next = index + 1 < trail.stages.size() ? &trail.stages[index + 1] : nullptr;
    const bool isToldBelow = first.isWrite && depth > 0 && next != nullptr && next->depth > stage.depth &&
                             next->events.front()->line == first.line;
    depths[depth + 1] = depths[depth] + (isToldBelow ? 0 : 1);
    if (isToldBelow) continue;
    int64_t count = 0;
    const std::string cells = cellsText(places, stage.events, count);
    told.rows.push_back(
        {depths[depth], deedOf(places, stage, count), cells, stage.isFaulty, block.stepOf(first).moment, first.thread});
    for (const MemoryEvent* event : stage.events) {
      if (!event->isWrite && !places.isOutside(*event))
        told.cells[{event->isShared, event->buffer}].insert(event->offset);
    }
  }
  const std::string name = places.nameOf(question.cell, question.cell.isShared ? Bytes(1) : Bytes(kLargest));
  if (trail.stages.empty()) told.remark = block.detail.isCut ? tr("inside.not_kept") : tr("inside.not_written", name);
  if (trail.stages.size() == 1) told.remark = tr("inside.from_no_cell");
  if (trail.isCut) told.remark = tr("inside.trail_cut", int64_t{kMostTrailEvents});
  return told;
}

}  // namespace pitchlab
