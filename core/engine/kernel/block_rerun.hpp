#pragma once

#include <stop_token>

#include "core/engine/kernel/block_detail.hpp"

namespace pitchlab {

struct BlockSteps;
namespace ptx {
struct Program;
}

// One block of a launch to run again. Those before it run too if it may depend on them.
struct BlockRerun {
  const Plan& plan;
  size_t step = 0;
  // It must have its detail.
  const LaunchReport& report;
  // Each buffer as the launch left it.
  std::vector<const Contents*> after;
  int64_t block = 0;
  std::stop_token stop = {};
};

// The block's accesses to buffers.
BlockDetail recordBlock(const BlockRerun& rerun);

// All that stepping through it needs. `debugBuild` comes from debugProgramOf, and may be null.
BlockSteps recordSteps(const BlockRerun& rerun, std::shared_ptr<const ptx::Program> debugBuild);

}  // namespace pitchlab
