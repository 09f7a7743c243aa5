#pragma once

#include "core/engine/kernel/traffic/warp_request.hpp"

namespace pitchlab {

// Some requests of warps, with their sectors or wavefronts.
struct TrafficCount {
  int64_t requests = 0;
  int64_t count = 0;
  int64_t ideal = 0;

  int64_t excess() const { return count - ideal; }
  // How many times the ideal it is.
  double ratio() const { return ideal == 0 ? 1 : static_cast<double>(count) / static_cast<double>(ideal); }
  TrafficCount& operator+=(const TrafficCount& other);
  bool operator==(const TrafficCount&) const = default;
};

// The requests of one kind that one source line has made.
struct LineTraffic {
  TrafficCount total;
  // The one that was furthest beyond its ideal. Of equal ones it has the most lanes, and then comes first.
  WarpRequest worst;
  int worstRank = -1;
  // Whether some of the requests go to another buffer or array than that one.
  bool hasOtherObjects = false;

  int line() const { return worst.line; }
  TrafficKind kind() const { return worst.kind; }
  bool operator==(const LineTraffic&) const = default;
};

// What a launch asks of global and of shared memory.
struct LaunchTraffic {
  // By line, and then by kind.
  std::vector<LineTraffic> lines;

  TrafficCount totalOf(TrafficKind kind) const;
  const LineTraffic* find(int line, TrafficKind kind) const;
  // Adds to the entry of the same line and kind.
  void add(const LineTraffic& more);
  bool operator==(const LaunchTraffic&) const = default;
};

// Null unless the step is a launch that has run to its end.
inline const LaunchTraffic* trafficAt(const LaunchReports& reports, size_t step) {
  const LaunchReport* report = reports.at(step);
  return report != nullptr ? report->traffic.get() : nullptr;
}

}  // namespace pitchlab
