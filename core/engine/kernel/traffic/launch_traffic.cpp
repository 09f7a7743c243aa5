#include "core/engine/kernel/traffic/launch_traffic.hpp"

#include <algorithm>

#include "core/engine/ptx/addresses.hpp"

namespace pitchlab {
namespace {

std::pair<int, TrafficKind> lineAndKindOf(const LineTraffic& each) { return {each.line(), each.kind()}; }

uint64_t objectOfRequest(const WarpRequest& request) {
  const uint64_t address = request.addresses.at(ptx::firstLane(request.lanes));
  return isShared(request.kind) ? ptx::SharedSegments::segmentOf(address) : ptx::regionOf(address);
}

}  // namespace

TrafficCount& TrafficCount::operator+=(const TrafficCount& other) {
  requests += other.requests;
  count += other.count;
  ideal += other.ideal;
  return *this;
}

TrafficCount LaunchTraffic::totalOf(TrafficKind kind) const {
  TrafficCount total;
  for (const LineTraffic& each : lines) {
    if (each.kind() == kind) total += each.total;
  }
  return total;
}

const LineTraffic* LaunchTraffic::find(int line, TrafficKind kind) const {
  const auto found = std::ranges::find(lines, std::pair(line, kind), lineAndKindOf);
  return found == lines.end() ? nullptr : &*found;
}

void LaunchTraffic::add(const LineTraffic& more) {
  const auto place = std::ranges::lower_bound(lines, lineAndKindOf(more), {}, lineAndKindOf);
  if (place == lines.end() || lineAndKindOf(*place) != lineAndKindOf(more)) {
    lines.insert(place, more);
    return;
  }
  place->total += more.total;
  place->hasOtherObjects |= more.hasOtherObjects || objectOfRequest(more.worst) != objectOfRequest(place->worst);
  // The order is total, so the choice does not depend on which worker ran which block.
  const auto order = [](const LineTraffic& each) {
    return std::tuple(-each.worstRank, each.worst.thread, each.worst.addresses, each.worst.size, each.worst.lanes);
  };
  if (order(more) < order(*place)) std::tie(place->worst, place->worstRank) = std::tie(more.worst, more.worstRank);
}

}  // namespace pitchlab
