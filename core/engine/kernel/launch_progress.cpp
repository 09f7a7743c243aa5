#include "core/engine/kernel/launch_progress.hpp"

#include <algorithm>

#include "core/base/text.hpp"

namespace pitchlab {

void LaunchProgress::begin(size_t step, const std::string& kernel, int64_t blocks) {
  const std::scoped_lock lock(mutex_);
  step_ = step;
  kernel_ = kernel;
  blocks_ = blocks;
  blocksDone = 0;
}

void LaunchProgress::end() {
  const std::scoped_lock lock(mutex_);
  blocks_ = 0;
  ++launchesDone_;
}

void LaunchProgress::reset() {
  const std::scoped_lock lock(mutex_);
  blocks_ = launchesDone_ = 0;
}

LaunchProgress::Glance LaunchProgress::glance() const {
  const std::scoped_lock lock(mutex_);
  if (blocks_ == 0) return launchesDone_ == 0 ? Glance() : Glance{tr("progress.launches", launchesDone_), 1};
  // Blocks that have to run again are counted twice.
  const int64_t done = std::min(blocksDone.load(), blocks_);
  return {tr("progress.blocks", static_cast<int64_t>(step_) + 1, excerpt(kernel_), done, blocks_),
          static_cast<double>(done) / static_cast<double>(blocks_)};
}

}  // namespace pitchlab
