#pragma once

#include <set>

#include "core/analysis/findings/findings.hpp"
#include "core/engine/kernel/traffic/launch_traffic.hpp"

namespace pitchlab {

// The notes on right launches that move much more than they need: strided-access and bank-conflict. A line gets its
// note once, at its first launch.
class TrafficNotes {
 public:
  // Without a compiler, the notes have advice but no fix.
  TrafficNotes(const Scene& scene, const Trace& trace, Compiler* compiler, std::stop_token stop)
      : scene_(scene), trace_(trace), compiler_(compiler), stop_(std::move(stop)) {}

  void examine(size_t step, std::vector<Finding>& found);

 private:
  Finding noteFor(size_t step, const LineTraffic& line, int64_t stride);
  // With what the launch then costs in the line's memory.
  std::optional<std::pair<Change, int64_t>> testedFix(size_t step, const LineTraffic& line);

  const Scene& scene_;
  const Trace& trace_;
  Compiler* compiler_;
  std::stop_token stop_;
  // By line, and whether it is shared memory.
  std::set<std::pair<int, bool>> noted_;
  // For the trials of all fixes together, in instructions.
  int64_t budget_ = 200'000'000;
};

}  // namespace pitchlab
