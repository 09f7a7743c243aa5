#pragma once

#include <functional>
#include <stop_token>

#include "core/base/limits.hpp"
#include "core/engine/kernel/block_detail.hpp"

namespace pitchlab {

struct ChildLaunch;
class GridRun;
class LaunchProgress;
struct LaunchInput;

// How a Launcher goes about its work. Only the budget can change a result.
struct LaunchControl {
  std::stop_token stop = {};
  // For all launches together.
  int64_t instructions = limits::kAllInstructions;
  // The most that run blocks at once, or 0 for one on each core.
  size_t threads = 0;
  // May be null.
  LaunchProgress* progress = nullptr;
  // Gives large launches the full logging that small ones get. See Logging.
  bool isAlwaysExact = false;
  // Off only to measure what the counting costs.
  bool countsTraffic = true;
};

// Runs a plan's launches on the CPU. They share one budget of instructions, and the module's variables that are
// no buffers.
class Launcher {
 public:
  // Says where a buffer has padding.
  using RowsOf = std::function<Layout(BufferId)>;

  Launcher(const Plan& plan, RowsOf rowsOf, LaunchControl control);

  // Does nothing, and gives null, unless the step is a launch that CUDA accepts. Changes
  // `memory` only if the kernel ends without a fault.
  std::shared_ptr<const LaunchReport> run(size_t step, std::vector<Contents>& memory, bool keepsDetail);

 private:
  // As LaunchInput::memory gives them.
  Contents* contentsOf(size_t index, std::vector<Contents>& memory);
  // One grid, which is the step's own unless `child` is given. Those that it launches go on top of `waiting`.
  LaunchReport runGrid(size_t step, const ChildLaunch* child, std::vector<Contents>& memory, bool keepsDetail,
                       std::vector<ChildLaunch>& waiting);
  // Throws NeedsCloserLook and std::bad_alloc.
  LaunchReport attempt(GridRun& grid, const LaunchInput& input) const;
  void shareTraffic(LaunchReport& report);

  const Plan& plan_;
  RowsOf rowsOf_;
  LaunchControl control_;
  // By their index among the module's variables.
  std::map<size_t, Contents> hidden_;
  std::shared_ptr<const DeviceHeap> heap_;
  std::vector<std::shared_ptr<const LaunchTraffic>> recentTraffic_;
};

// What CUDA answers after the launch. The message has the plan's names for buffers.
Verdict verdictOfLaunch(const Plan& plan, const Launch& launch, const LaunchReport& report);

}  // namespace pitchlab
