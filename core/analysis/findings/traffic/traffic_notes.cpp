#include "core/analysis/findings/traffic/traffic_notes.hpp"

#include <algorithm>
#include <map>

#include "core/analysis/findings/traffic/source_fixes.hpp"
#include "core/analysis/findings/traffic/source_trial.hpp"
#include "core/base/text.hpp"
#include "core/engine/kernel/incident_text.hpp"
#include "core/engine/module/module.hpp"

namespace pitchlab {
namespace {

// How many times its ideal a line must cost. A float3 for each thread costs three times, and is common.
constexpr double kLeastRatioOfSectors = 3.5;
constexpr double kLeastRatioOfWavefronts = 2;
// Below this, no GPU would notice: the sectors or wavefronts beyond the ideal, and their share of the launch's.
constexpr int64_t kLeastExcess = 128;
constexpr int64_t kLeastPercent = 10;

int64_t costInSpace(const LaunchTraffic& traffic, bool ofShared) {
  int64_t cost = 0;
  for (const LineTraffic& line : traffic.lines) cost += isShared(line.kind()) == ofShared ? line.total.count : 0;
  return cost;
}

// The distance from most lanes to the next, in bytes. 0 if they are scattered, which no change of an index would mend.
int64_t strideOfLanes(const WarpRequest& request) {
  std::map<int64_t, int> counts;
  std::optional<uint64_t> last;
  ptx::forEachLane(request.lanes, [&](size_t lane) {
    if (last) ++counts[std::abs(static_cast<int64_t>(request.addresses[lane] - *last))];
    last = request.addresses[lane];
  });
  for (const auto& [stride, count] : counts) {
    if (2 * count >= std::popcount(request.lanes)) return stride;
  }
  return 0;
}

// Whether its stride is what makes the line cost too much. An odd number of words goes round all banks.
bool deservesNote(const LineTraffic& line, const LaunchTraffic& traffic) {
  const bool hasBanks = isShared(line.kind());
  const TrafficCount& total = line.total;
  if (line.line() <= 0 || total.ratio() < (hasBanks ? kLeastRatioOfWavefronts : kLeastRatioOfSectors) ||
      total.excess() < kLeastExcess || total.excess() * 100 < kLeastPercent * costInSpace(traffic, hasBanks))
    return false;
  const int64_t stride = strideOfLanes(line.worst);
  return stride > line.worst.size && (!hasBanks || stride % (int64_t{2} * std::max(line.worst.size, kBankBytes)) == 0);
}

// Whether all launches that run the line would gain: they have square blocks if that is needed, and waste as much.
bool suitsAllLaunches(const Trace& trace, const LineTraffic& line, bool needsSquareBlocks) {
  for (size_t step = 0; step < trace.steps.size(); ++step) {
    const LaunchTraffic* traffic = trafficAt(trace.launches, step);
    const LineTraffic* same = traffic != nullptr ? traffic->find(line.line(), line.kind()) : nullptr;
    if (same == nullptr) continue;
    const Extent& block = trace.plan.steps[step].as<Launch>()->block;
    if (same->total.excess() == 0 || (needsSquareBlocks && block[0] != block[1])) return false;
  }
  return true;
}

}  // namespace

void TrafficNotes::examine(size_t step, std::vector<Finding>& found) {
  const LaunchReport* report = trace_.launches.at(step);
  if (report == nullptr || !report->traffic || report->launchesKernels) return;
  for (const bool ofShared : {false, true}) {
    const LineTraffic* worst = nullptr;
    for (const LineTraffic& line : report->traffic->lines) {
      const bool isWorse = worst == nullptr || line.total.excess() > worst->total.excess();
      if (isShared(line.kind()) == ofShared && isWorse && deservesNote(line, *report->traffic)) worst = &line;
    }
    if (worst != nullptr && noted_.emplace(worst->line(), ofShared).second)
      found.push_back(noteFor(step, *worst, strideOfLanes(worst->worst)));
  }
}

Finding TrafficNotes::noteFor(size_t step, const LineTraffic& line, int64_t stride) {
  const RequestPlaces places(trace_, step);
  const WarpRequest& request = line.worst;
  const RequestCost cost = costOf(request, places.layout());
  const bool hasBanks = isShared(line.kind());
  const bool isLoad = line.kind() == TrafficKind::GlobalLoad || line.kind() == TrafficKind::SharedLoad;
  const std::string cause =
      tr(hasBanks ? "traffic.bank_conflict" : "traffic.strided", isLoad ? tr("kernel.reads") : tr("kernel.writes"),
         places.cellsOf(request), stride, trafficAmountText(line.kind(), cost.count), cost.ideal);
  Finding note{hasBanks ? FindingKind::BankConflict : FindingKind::StridedAccess, ""};
  note.line = line.line();
  std::string advice = hasBanks ? tr("traffic.advise_banks") : tr("traffic.advise_stride");
  if (auto fix = testedFix(step, line)) {
    const int64_t before = costInSpace(*trafficAt(trace_.launches, step), hasBanks);
    advice = tr("traffic.tried", trafficAmountText(line.kind(), fix->second), before);
    note.fix = std::move(fix->first);
  }
  note.message = sentences({onLine(trace_.plan, note.line, cause), advice});
  return note;
}

std::optional<std::pair<Change, int64_t>> TrafficNotes::testedFix(size_t step, const LineTraffic& line) {
  if (compiler_ == nullptr) return std::nullopt;
  const RequestPlaces places(trace_, step);
  const LaunchTraffic& before = *trafficAt(trace_.launches, step);
  const SourceOutline outline(scene_.source);
  const bool hasBanks = isShared(line.kind());
  std::vector<std::optional<Change>> fixes;
  if (hasBanks && suitsAllLaunches(trace_, line, false)) fixes.push_back(paddingFix(outline, places, before, line));
  if (suitsAllLaunches(trace_, line, true)) fixes.push_back(swappingFix(outline, places.launch().kernel->name));

  SourceTrial trial(scene_, trace_, step, *compiler_, budget_, stop_);
  for (std::optional<Change>& fix : fixes) {
    if (!fix) continue;
    const std::optional<LaunchTraffic> after = trial.trafficWith(fix->edits);
    if (!after) continue;
    // It must save a good part, and not merely move the waste to the other memory.
    const int64_t saved = costInSpace(before, hasBanks) - costInSpace(*after, hasBanks);
    const bool harms = costInSpace(*after, !hasBanks) > costInSpace(before, !hasBanks);
    if (3 * saved >= line.total.excess() && !harms) return std::pair(std::move(*fix), costInSpace(*after, hasBanks));
  }
  return std::nullopt;
}

}  // namespace pitchlab
