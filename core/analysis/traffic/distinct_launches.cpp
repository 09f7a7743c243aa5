#include "core/analysis/traffic/distinct_launches.hpp"

#include <algorithm>

#include "core/engine/kernel/traffic/launch_traffic.hpp"

namespace pitchlab {

bool haveSameTraffic(const Trace& trace, size_t a, size_t b) {
  return &kernelAt(trace, a) == &kernelAt(trace, b) &&
         std::ranges::equal(trafficAt(trace.launches, a)->lines, trafficAt(trace.launches, b)->lines, {},
                            &LineTraffic::total, &LineTraffic::total);
}

std::vector<size_t> distinctLaunchesOf(const Trace& trace) {
  constexpr size_t kMostOfOneKernel = 8;
  std::vector<size_t> steps;
  std::map<const Kernel*, std::vector<size_t>> byKernel;
  for (size_t step = 0; step < trace.steps.size(); ++step) {
    if (trafficAt(trace.launches, step) == nullptr) continue;
    std::vector<size_t>& known = byKernel[&kernelAt(trace, step)];
    const auto isAlike = [&](size_t each) { return haveSameTraffic(trace, each, step); };
    if (known.size() == kMostOfOneKernel || std::ranges::any_of(known, isAlike)) continue;
    known.push_back(step);
    steps.push_back(step);
  }
  return steps;
}

}  // namespace pitchlab
