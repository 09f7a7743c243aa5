#pragma once

#include "core/edit/change.hpp"
#include "core/engine/kernel/traffic/launch_traffic.hpp"
#include "core/engine/module/compiler.hpp"
#include "core/engine/run/trace.hpp"

namespace pitchlab {

// Tries edits of a kernel's text on one of its launches. It compiles the source and runs the launch, with the steps
// that its input comes from, once as it is and once for each edit.
class SourceTrial {
 public:
  // The launch must have its traffic. `budget` is in instructions, and each run takes from it.
  SourceTrial(const Scene& scene, const Trace& trace, size_t step, Compiler& compiler, int64_t& budget,
              std::stop_token stop);

  // The launch's traffic with the edits. Empty unless it then leaves the very same bytes, and makes no mistake.
  std::optional<LaunchTraffic> trafficWith(const std::vector<LineEdit>& edits);

 private:
  std::optional<Trace> run(const std::vector<LineEdit>& edits);
  std::optional<Scene> compiledWith(const std::vector<LineEdit>& edits) const;

  const Trace& trace_;
  const LaunchTraffic& traffic_;
  Compiler& compiler_;
  int64_t& budget_;
  std::stop_token stop_;
  // It ends with the launch.
  Scene excerpt_;
  std::vector<std::string> kernels_;
  int64_t cost_ = 0;
  bool hasRunUnedited_ = false;
  std::optional<Trace> unedited_;
};

}  // namespace pitchlab
