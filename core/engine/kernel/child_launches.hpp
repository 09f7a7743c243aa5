#pragma once

#include <map>
#include <vector>

#include "core/engine/kernel/launch_report.hpp"
#include "core/engine/ptx/lanes.hpp"

// Kernels that launch kernels. CUDA lets no thread wait for a grid that it has launched, so the model runs those after
// the grid that launched them, one by one, each with all that it launches in turn.
namespace pitchlab {

struct ChildLaunch {
  // Its parameters have the model's addresses in them.
  Launch launch;
  // For each byte of those.
  std::vector<ptx::Marks> marks = {};
  // In cudaStreamTailLaunch, so it comes after the others.
  bool isTail = false;
};

// What the threads of one grid have asked of the device's runtime.
struct ChildLaunches {
  // By the address of the block in which a thread is putting the arguments.
  std::map<uint64_t, ChildLaunch> prepared;
  std::vector<ChildLaunch> queued;
  // Of the threads that have one.
  std::map<ThreadId, int> lastErrors;
};

// Makes what a child has done a part of the report of the host's launch. The verdict is the caller's to renew.
void addChildReport(LaunchReport& all, LaunchReport child, const Launch& launch);
// Puts the regions that addChildReport has gathered in rising order, and joins those that touch.
void tidyRegions(LaunchReport& all);

}  // namespace pitchlab
