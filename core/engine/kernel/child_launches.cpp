#include "core/engine/kernel/child_launches.hpp"

#include <algorithm>

#include "core/base/limits.hpp"
#include "core/engine/kernel/merging.hpp"
#include "core/engine/kernel/traffic/launch_traffic.hpp"
#include "core/engine/module/module.hpp"

namespace pitchlab {
namespace {

// The threads of different grids cannot be told apart, so only the first grid's are witnesses.
void addChildIncident(std::vector<Incident>& all, Incident incident, const Launch& launch) {
  const auto same = std::ranges::find_if(all, [&](const Incident& each) {
    return each.kind == incident.kind && each.buffer == incident.buffer && each.name == incident.name && each.child;
  });
  if (same != all.end()) {
    same->threads += incident.threads;
    return;
  }
  incident.child = Incident::Child{launch.kernel->name, launch.grid, launch.block};
  const auto place = std::ranges::upper_bound(all, incident.kind, {}, &Incident::kind);
  all.insert(place, std::move(incident));
}

void joinTouching(std::vector<Region>& regions) {
  std::ranges::stable_sort(regions, {}, &Region::offset);
  const auto isFlat = [](const Region& region) { return region.height == 1 && region.depth == 1; };
  std::vector<Region> kept;
  for (const Region& region : regions) {
    if (kept.empty() || !isFlat(kept.back()) || region.offset > kept.back().end()) {
      if (kept.empty() || kept.back() != region) kept.push_back(region);
    } else if (isFlat(region)) {
      kept.back().width = std::max(kept.back().end(), region.end()) - kept.back().offset;
    } else if (region.end() > kept.back().end()) {
      kept.push_back(region);
    }
  }
  regions = std::move(kept);
}

std::shared_ptr<const LaunchTraffic> trafficOfBoth(const LaunchReport& a, const LaunchReport& b) {
  if (!a.traffic || !b.traffic) return nullptr;
  auto both = std::make_shared<LaunchTraffic>(*a.traffic);
  for (const LineTraffic& line : b.traffic->lines) both->add(line);
  return both;
}

}  // namespace

void addChildReport(LaunchReport& all, LaunchReport child, const Launch& launch) {
  mergeInto(all, child);
  all.traffic = trafficOfBoth(all, child);
  for (Incident& incident : child.incidents) addChildIncident(all.incidents, std::move(incident), launch);
  for (const auto& [id, use] : child.buffers) {
    BufferUse& whole = all.buffers[id];
    mergeInto(whole, use);
    whole.read.insert(whole.read.end(), use.read.begin(), use.read.end());
    whole.written.insert(whole.written.end(), use.written.begin(), use.written.end());
  }
  for (const BufferId id : child.changed) {
    if (std::ranges::count(all.changed, id) == 0) all.changed.push_back(id);
  }
  all.output.append(child.output, 0, limits::kKernelOutput.asSize() - all.output.size());
  all.printedBytes = all.printedBytes + child.printedBytes;
  all.printedLines += child.printedLines;
  all.isOutputExact = all.isOutputExact && child.isOutputExact;
  all.instructions += child.instructions;
  all.isSteeredByUndefined = all.isSteeredByUndefined || child.isSteeredByUndefined;
  all.changesHiddenVariables = all.changesHiddenVariables || child.changesHiddenVariables;
}

void tidyRegions(LaunchReport& all) {
  for (auto& [id, use] : all.buffers) {
    joinTouching(use.read);
    joinTouching(use.written);
  }
}

}  // namespace pitchlab
