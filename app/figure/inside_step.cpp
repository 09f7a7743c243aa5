#include "app/figure/inside_step.hpp"

#include "app/view/inside/told_trail.hpp"
#include "app/view/launch/cell_access.hpp"
#include "core/analysis/stepping/positions.hpp"
#include "core/scene/cell_name.hpp"

namespace pitchlab {
namespace {

constexpr size_t kMostMomentFrames = 60;

// The stops from the block's start up to a moment.
std::vector<size_t> stopsBefore(const BlockSteps& block, size_t end, int warp, Stride stride) {
  std::vector<size_t> stops;
  for (size_t moment = 0; moment < end; moment = momentAfter(block, moment, warp, stride)) stops.push_back(moment);
  return stops;
}

}  // namespace

std::optional<EventPlace> sharedCellNamed(const Subject& subject, const InsideView& inside, std::string_view name) {
  const std::vector<SharedFrame> frames = sharedFramesOf(subject, inside);
  const std::string_view array = trimmed(name.substr(0, name.find('[')));
  const auto frame =
      std::ranges::find(frames, array, [](const SharedFrame& each) { return std::string_view(each.pane->name); });
  if (frame == frames.end()) return std::nullopt;
  const ptx::SourceType* type = frame->type.get();
  Bytes offset;
  for (const int64_t index : array == trimmed(name) ? std::vector<int64_t>() : parseCellName(name).indices) {
    if (type->element == nullptr || type->element->size * index >= type->size)
      throw InputError(tr("inside.no_such_cell", excerpt(name), frame->declaration));
    type = type->element.get();
    offset = offset + type->size * index;
  }
  return EventPlace{true, frame->array, offset};
}

void lookInside(ShownStep& shown, const FigureSpec& spec, const StepsOfBlock& stepsOf) {
  const Subject& subject = *shown.subject;
  ThreadView& threads = shown.view.threads;
  InsideView& inside = threads.inside;
  const bool steps = !spec.moment.empty() || !spec.why.empty();
  if (steps && (!subject.hasThreads() || subject.isSideBySide())) throw InputError(tr("inside.needs_launch"));
  if (!steps && sharedFramesOf(subject, inside).empty()) return;

  // A cell of a buffer leads to the block that wrote it.
  const bool asksInBuffer = !spec.why.empty() && !sharedCellNamed(subject, inside, spec.why);
  if (asksInBuffer) {
    const ByteAddress cell = cellNamed(subject, spec.why);
    inside.question = {EventPlace{false, cell.buffer, cell.offset}};
    const auto writer = lastAccessTo(subject, cell.buffer, cell.offset);
    if (writer && !threads.picked) threads.picked = writer->thread;
  }
  inside.block = stepsOf(threads.focus().block);
  if (!steps) return;
  inside.hasColumn = true;
  inside.moment = momentNamed(*inside.block, spec.moment.empty() ? "end" : spec.moment, warpOf(threads.focus().thread));
  if (const auto cell = asksInBuffer ? std::nullopt : sharedCellNamed(subject, inside, spec.why))
    inside.question = {*cell, inside.moment};
  if (!inside.question) return;
  inside.trail = std::make_shared<const ToldTrail>(tellTrail({subject, *inside.block, spec.radix}, *inside.question));
  if (!spec.moment.empty() || inside.trail->rows.empty()) return;
  inside.moment = inside.trail->rows.front().moment;
  threads.picked = {threads.focus().block, inside.trail->rows.front().thread};
}

std::vector<FigureSpec> framesInside(const ShownStep& shown, const FigureSpec& spec) {
  const ThreadView& threads = shown.view.threads;
  const BlockSteps& block = *threads.inside.block;
  const int warp = warpOf(threads.focus().thread);
  std::vector<size_t> stops = stopsBefore(block, threads.inside.shownMoment(), warp, Stride::Line);
  if (stops.size() >= kMostMomentFrames && block.moments[stops.back()].barriers > 0)
    stops = stopsBefore(block, threads.inside.shownMoment(), warp, Stride::Barrier);
  std::vector<FigureSpec> frames;
  for (size_t i = 0; i < stops.size(); i += stops.size() / kMostMomentFrames + 1) {
    FigureSpec& frame = frames.emplace_back(spec);
    frame.moment = nameOfMoment(block, stops[i], warp);
    frame.picked = threads.focus();
    frame.why.clear();
  }
  frames.push_back(spec);
  return frames;
}

}  // namespace pitchlab
