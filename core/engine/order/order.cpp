#include "core/engine/order/order.hpp"

#include <algorithm>
#include <ranges>

namespace pitchlab {
namespace {

// How far back a touch looks for one that it repeats, and how many of a lane's touches host code is watched for.
constexpr ptrdiff_t kRecentTouches = 256;
constexpr size_t kMostPendingTouches = 4096;

// The one run of bytes that covers `hull` and the regions.
Region hullAround(Region hull, const std::vector<Region>& regions) {
  for (const Region& region : regions) {
    const Bytes first = hull.isEmpty() ? region.offset : std::min(hull.offset, region.offset);
    hull = {first, std::max(hull.isEmpty() ? first : hull.end(), region.end()) - first};
  }
  return hull;
}

}  // namespace

std::optional<Clash> ClashFinder::addStep(const LaunchReport* report) {
  const size_t step = lanes_.placements().size();
  lanes_.beginStep();
  std::optional<Clash> clash = clashOfCall(step);
  std::vector<BufferTouch> touches = touchesOf(plan_, step, report);
  for (const BufferTouch& touch : touches) {
    const std::optional<Clash> found = clashOf(touch);
    if (found && (!clash || found->earlier > clash->earlier)) clash = found;
  }
  for (BufferTouch& touch : touches) remember(std::move(touch));
  if (report != nullptr && report->verdict.succeeds() && !report->printedBytes.isZero())
    printingLaunches_.push_back(step);
  lanes_.finishStep();
  return clash;
}

std::optional<Clash> ClashFinder::clashOf(const BufferTouch& touch) {
  const LaneId lane = lanes_.placements().back().lane;
  const Region own = hullAround({}, touch.regions);
  std::optional<Clash> latest;
  for (const auto& [other, queue] : touches_[touch.buffer]) {
    if (!own.overlaps(touch.isWrite ? queue.touched : queue.written)) continue;
    // Of one step's touches, the write is remembered last, so that it is the one to be named.
    for (const BufferTouch& earlier : std::views::reverse(queue.touches)) {
      if (lanes_.isDoneBefore(earlier.step, lane) || (latest && latest->earlier >= earlier.step)) break;
      if (const auto bytes = contestedBytes(earlier, touch))
        latest = Clash{Clash::Cause::SameBytes, earlier.step,    touch.step,
                       {touch.buffer, *bytes},  earlier.isWrite, touch.isWrite};
    }
  }
  return latest;
}

std::vector<const BufferTouch*> ClashFinder::pendingTouchesOn(BufferId id, const std::vector<LaneId>& lanes) {
  std::vector<const BufferTouch*> pending;
  for (const auto& [other, queue] : touches_[id]) {
    for (const BufferTouch& touch : std::views::reverse(queue.touches) | std::views::take(kMostPendingTouches)) {
      if (std::ranges::all_of(lanes, [&](LaneId lane) { return lanes_.isDoneBefore(touch.step, lane); })) break;
      pending.push_back(&touch);
    }
  }
  return pending;
}

// Two calls need work to have finished without touching its memory.
std::optional<Clash> ClashFinder::clashOfCall(size_t step) const {
  const Arguments& arguments = plan_.steps[step].arguments;
  if (arguments.call().id == CallId::HostExit) {
    const auto launch = unflushedLaunch();
    if (launch) return Clash{Clash::Cause::UnflushedOutput, *launch, step};
  }
  for (const Side side : {Side::Destination, Side::Source}) {
    const auto event = arguments.handle(Role::Event, side);
    if (event && !lanes_.isEventDone(*event))
      return Clash{Clash::Cause::EventTime, lanes_.recordOf(*event).value_or(0), step};
  }
  return std::nullopt;
}

std::optional<size_t> ClashFinder::unflushedLaunch() const {
  for (const size_t launch : std::views::reverse(printingLaunches_)) {
    if (!lanes_.isDoneBefore(launch, lanes_.host())) return launch;
  }
  return std::nullopt;
}

// Whatever would clash with an earlier touch of the same bytes clashes with this one too, so a loop leaves few behind.
void ClashFinder::remember(BufferTouch touch) {
  const LaneId lane = lanes_.placements().back().lane;
  LaneTouches& queue = touches_[touch.buffer][lane];
  queue.touched = hullAround(queue.touched, touch.regions);
  if (touch.isWrite) queue.written = hullAround(queue.written, touch.regions);
  std::vector<BufferTouch>& all = queue.touches;
  const auto isRepeated = [&](const BufferTouch& earlier) {
    return earlier.isWrite == touch.isWrite && earlier.isAtomic == touch.isAtomic && earlier.regions == touch.regions;
  };
  all.erase(std::remove_if(all.end() - std::min(std::ssize(all), kRecentTouches), all.end(), isRepeated), all.end());
  const bool followsOwnWrite = !all.empty() && all.back().step == touch.step && all.back().isWrite;
  all.insert(all.end() - (followsOwnWrite ? 1 : 0), std::move(touch));
}

Order orderOf(const Plan& plan, const LaunchReports& launches) {
  if (std::ranges::none_of(plan.steps, [](const PlannedStep& step) { return step.stream().has_value(); })) return {};
  ClashFinder finder(plan);
  std::vector<Clash> clashes;
  for (size_t step = 0; step < plan.steps.size(); ++step) {
    if (const auto clash = finder.addStep(launches.at(step))) clashes.push_back(*clash);
  }
  return {finder.lanes().all(), plan.streams, finder.lanes().placements(), std::move(clashes)};
}

}  // namespace pitchlab
