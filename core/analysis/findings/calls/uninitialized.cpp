#include <algorithm>

#include "core/analysis/findings/suspicions.hpp"
#include "core/base/text.hpp"
#include "core/edit/timeline.hpp"

// uninitialized-read: a step reads bytes that nothing has written. The run has counted them.
namespace pitchlab {
namespace {

// A program that launches nothing, and times its copies or makes the same one again and again, measures bandwidth.
bool onlyMeasuresCopies(const StepContext& context) {
  if (!context.scene().recording || context.call().family != Family::Copy || hasLaunch(context.plan())) return false;
  const auto isSameCopy = [&](const Step& other) {
    return other.recorded && other.recorded->line == context.step().recorded->line &&
           other.fields == context.step().fields;
  };
  return !context.plan().events.empty() ||
         (context.step().recorded && std::ranges::count_if(context.scene().steps, isSameCopy) > 1);
}

}  // namespace

void suspectUnwrittenReads(const StepContext& context, const UnwrittenReads& reads, Suspicions& found) {
  if (reads.unwritten == 0) return;
  const std::vector<Access> read = context.effects().reads;
  const auto id = read.empty() ? std::nullopt : read.front().buffer;
  if (!id) return;
  const std::string name = excerpt(context.plan().buffers[*id].name);
  const bool isFetch = context.call().family == Family::Fetch;
  const Slot slot = isFetch ? Slot{Role::Texture} : context.uses().front().pointer;
  std::vector<Access> cells;
  cells.reserve(reads.places.size());
  for (const Region& place : reads.places) cells.push_back({id, place});
  // To copy back a whole buffer of which only a part was written is common, and does no harm.
  const bool isHarmless = !isFetch && reads.unwritten < reads.total;
  std::string message = tr(isHarmless ? "finding.partly_unwritten" : "finding.unwritten", context.label(slot),
                           bytesText(Bytes(reads.unwritten)), name);
  if (isFetch) message = tr("finding.unwritten_texels", reads.unwritten, reads.total, name);
  const bool isMeasured = !isHarmless && onlyMeasuresCopies(context);
  if (isMeasured) message = tr("finding.unwritten_but_timed", name);
  found.push_back(
      {FindingKind::UninitializedRead, message, slot, cells, fillingWithIndex(context.scene(), context.plan(), *id)});
  if (isHarmless || isMeasured) found.back().severity = Severity::Note;
}

}  // namespace pitchlab
