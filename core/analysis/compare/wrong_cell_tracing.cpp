// Follows all wrong cells back at once, where lastWrite follows a single byte.
#include <algorithm>

#include "core/analysis/compare/cell_comparison.hpp"
#include "core/engine/effects.hpp"

namespace pitchlab {
namespace {

// In steps looked at and cells tried against a region. After that, a step that writes to a buffer gets all its cells.
constexpr int64_t kTracingBudget = 200'000'000;

// Wrong cells as they lie in one buffer after a step.
struct Trail {
  BufferId buffer = 0;
  size_t step = 0;
  std::vector<WrongRun> runs;
  // The copy that brought them into the compared buffer. Empty while they are there.
  std::optional<size_t> delivery = {};
};

struct WrongCellTracer {
  CellComparison& comparison;
  const CellValues& got;
  const Plan& plan;
  const LaunchReports& launches;
  std::vector<Trail> waiting = {};
  std::map<size_t, WrongStep> culprits = {};
  int64_t budget = kTracingBudget;

  bool computes(size_t step) const {
    const PlannedStep& planned = plan.steps[step];
    return planned.as<Launch>() != nullptr || planned.as<LinearAlgebra>() != nullptr || planned.as<Fetch>() != nullptr;
  }

  std::vector<Region> regionsWritten(size_t step, BufferId id) const {
    std::vector<Region> regions;
    const bool makesIt = plan.buffers[id].createdAt == step && plan.steps[step].as<Launch>() == nullptr;
    if (!makesIt && std::ranges::count(buffersChangedBy(plan, step, launches.at(step)), id) == 0) return regions;
    if (launches.at(step) == nullptr && !plan.steps[step].verdict.succeeds()) return regions;
    for (const Access& written : effectsOf(plan, step, launches.at(step)).writes) {
      if (written.buffer == id) regions.push_back(written.region);
    }
    return regions;
  }

  // Whether the step was given the buffer for its results, however little it then wrote.
  bool isMeantToWrite(size_t step, BufferId id) const {
    if (!computes(step) || std::ranges::count(effectsOf(plan, step).writes, id, &Access::buffer) == 0) return false;
    const LaunchReport* report = launches.at(step);
    return report == nullptr || !report->buffers.contains(id) || report->buffers.at(id).firstWrite;
  }

  // Takes the cells that start in one of the regions out of `runs`.
  std::vector<WrongRun> takeWritten(std::vector<WrongRun>& runs, const std::vector<Region>& regions) {
    if (budget <= 0) return std::exchange(runs, {});
    const Bytes size = got.type.size();
    std::vector<WrongRun> written;
    size_t region = 0;
    for (const WrongRun& run : std::exchange(runs, {})) {
      for (int64_t n = 0; n < run.count; ++n) {
        // The next cell is most often in the same region as the last.
        size_t tried = 0;
        for (; tried < regions.size() && --budget > 0 && !regions[region].locate(run.offset + size * n); ++tried)
          region = (region + 1) % regions.size();
        appendCell(tried < regions.size() ? written : runs, run.firstCell + n, run.offset + size * n, size);
      }
    }
    return written;
  }

  // Empty if the step is no copy from a buffer.
  std::optional<Trail> sourceOf(const Trail& trail, size_t step, const std::vector<WrongRun>& runs) const {
    const auto* copy = plan.steps[step].as<Transfer>();
    if (copy == nullptr || !copy->from.buffer || plan.steps[step].verdict.problem || step == 0 || budget <= 0)
      return std::nullopt;
    const Bytes size = got.type.size();
    Trail source{*copy->from.buffer, step - 1, {}, trail.delivery.value_or(step)};
    for (const WrongRun& run : runs) {
      for (int64_t n = 0; n < run.count; ++n) {
        const RegionPlace place = copy->to.region.locate(run.offset + size * n).value_or(RegionPlace());
        appendCell(source.runs, run.firstCell + n, copy->from.region.at(place), size);
      }
    }
    std::ranges::sort(source.runs, {}, &WrongRun::offset);
    return source;
  }

  // The last step after which the buffer is still as the trail has it.
  size_t endOf(const Trail& trail) {
    size_t step = trail.step + 1;
    for (; step < plan.steps.size() && --budget > 0; ++step) {
      if (std::ranges::count(buffersChangedBy(plan, step, launches.at(step)), trail.buffer) > 0) break;
    }
    return step - 1;
  }

  void light(const Trail& trail, size_t firstStep, std::vector<WrongRun> runs) {
    comparison.places.push_back({trail.buffer, firstStep, endOf(trail), std::move(runs)});
  }

  // Values that nothing computed are not wrong where they come from, but where a copy has put them.
  void blame(const Trail& trail, size_t step, bool isLeftOut, std::vector<WrongRun> runs) {
    const WrongRun& first = *std::ranges::min_element(runs, {}, &WrongRun::firstCell);
    const bool blamesCopy = trail.delivery && !computes(step);
    WrongStep found{step, 0, first.firstCell, {trail.buffer, first.offset}, isLeftOut};
    if (blamesCopy)
      found = {trail.delivery.value_or(0), 0, first.firstCell, {comparison.buffer, got.offsetOf(first.firstCell)}};
    WrongStep& culprit = culprits.try_emplace(found.step, found).first->second;
    found.count = culprit.count;
    if (found.firstCell < culprit.firstCell) culprit = found;
    for (const WrongRun& run : runs) culprit.count += run.count;
    if (!blamesCopy) light(trail, step, std::move(runs));
  }

  void follow(Trail trail) {
    const size_t creation = plan.buffers[trail.buffer].createdAt;
    // The steps that have passed these cells over: the latest that computes, and the one that has written the most.
    std::optional<size_t> computation;
    std::optional<size_t> partialWrite;
    Bytes mostWritten;
    for (size_t step = trail.step + 1; step-- > creation && !trail.runs.empty(); --budget) {
      const std::vector<Region> regions = regionsWritten(step, trail.buffer);
      std::vector<WrongRun> written = regions.empty() ? std::vector<WrongRun>() : takeWritten(trail.runs, regions);
      if (!written.empty())
        settle(trail, step, std::move(written), step == creation && !computation ? partialWrite : computation);
      if (!computation && isMeantToWrite(step, trail.buffer)) computation = step;
      if (regions.empty() || regions.front().size() <= mostWritten) continue;
      partialWrite = step;
      mostWritten = regions.front().size();
    }
    if (!trail.runs.empty()) blame(trail, computation.value_or(partialWrite.value_or(creation)), true, trail.runs);
  }

  // For the cells that the step has written. `passedOver` is a later step that should have replaced them.
  void settle(const Trail& trail, size_t step, std::vector<WrongRun> runs, std::optional<size_t> passedOver) {
    if (computes(step)) return blame(trail, step, false, std::move(runs));
    if (passedOver) return blame(trail, *passedOver, true, std::move(runs));
    auto source = sourceOf(trail, step, runs);
    if (!source) return blame(trail, step, false, std::move(runs));
    waiting.push_back(std::move(*source));
    if (!trail.delivery) light(trail, step, std::move(runs));
  }
};

}  // namespace

void traceWrongCells(CellComparison& comparison, const CellValues& got, std::vector<WrongRun> runs, const Plan& plan,
                     const LaunchReports& launches) {
  WrongCellTracer tracer{comparison, got, plan, launches};
  tracer.follow({comparison.buffer, comparison.step, std::move(runs)});
  while (!tracer.waiting.empty()) {
    Trail next = std::move(tracer.waiting.back());
    tracer.waiting.pop_back();
    tracer.follow(std::move(next));
  }
  for (const auto& [step, culprit] : tracer.culprits) comparison.culprits.push_back(culprit);
  std::ranges::sort(comparison.culprits, {}, &WrongStep::firstCell);
}

}  // namespace pitchlab
