#include "core/engine/kernel/launch_report.hpp"

#include <algorithm>

#include "core/engine/kernel/access_log.hpp"

namespace pitchlab {

namespace {

bool isAmong(IncidentKind kind, std::initializer_list<IncidentKind> kinds) {
  return std::ranges::count(kinds, kind) > 0;
}

}  // namespace

bool stopsModel(IncidentKind kind) {
  using enum IncidentKind;
  return isAmong(
      kind, {Cancelled, NotModelled, Endless, AwaitsLaterBlock, OutOfBudget, TooManyBlocks, TooDeep, TooMuchLocal});
}

bool isFault(IncidentKind kind) {
  using enum IncidentKind;
  return isAmong(kind, {HostMemory, ArrayMemory, Wild, Misaligned, StackOverflow, ReadOnly, NoTexture, OutsideSurface,
                        Assertion, Trap, GridNotCooperative});
}

bool isUndefined(IncidentKind kind) {
  using enum IncidentKind;
  return isAmong(kind, {Freed, OtherDevice, UnusableTexture, Outside, OutsideShared, OutsideLocal, SplitBarrier,
                        SkippedBarrier, StuckBarrier, StuckGrid, MissingLanes, BadFree, DoubleFree, PartialWarp,
                        UnequalTile, MisalignedTile, MisalignedStride});
}

Extent indexIn(const Extent& extent, int64_t linear) {
  return {linear % extent[0], linear / extent[0] % extent[1], linear / extent[0] / extent[1]};
}

Extent globalIndexOf(const Launch& launch, ThreadId thread) {
  const Extent block = indexIn(launch.grid, thread.block);
  Extent index = indexIn(launch.block, thread.thread);
  for (size_t axis = 0; axis < 3; ++axis) index.at(axis) += block.at(axis) * launch.block.at(axis);
  return index;
}

const Incident* LaunchReport::find(IncidentKind kind) const {
  const auto found = std::ranges::find(incidents, kind, &Incident::kind);
  return found == incidents.end() ? nullptr : &*found;
}

bool LaunchReport::wrote(BufferId buffer, Bytes offset) const {
  const auto found = buffers.find(buffer);
  return found != buffers.end() && std::ranges::count(changed, buffer) > 0 &&
         std::ranges::any_of(found->second.written,
                             [&](const Region& region) { return region.locate(offset).has_value(); });
}

void LaunchReports::set(size_t step, std::shared_ptr<const LaunchReport> report) {
  if (!report) return;
  reports_.resize(std::max(reports_.size(), step + 1));
  reports_[step] = std::move(report);
}

const Verdict& verdictOf(const PlannedStep& step, const LaunchReport* report) {
  return report != nullptr ? report->verdict : step.verdict;
}

std::optional<Witness> lastAccessTo(const LaunchReport& report, BufferId buffer, Bytes offset) {
  if (!report.detail) return std::nullopt;
  const auto found = report.detail->visits.find(buffer);
  return found == report.detail->visits.end() ? std::nullopt : found->second->lastAccessTo(offset);
}

}  // namespace pitchlab
