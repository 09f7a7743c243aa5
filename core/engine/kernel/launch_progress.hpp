#pragma once

#include <atomic>
#include <cstdint>
#include <mutex>
#include <string>

namespace pitchlab {

// How far a run has come with its launches. The run writes to it, and any other thread may look.
class LaunchProgress {
 public:
  // The interpreter adds each block that it has finished.
  std::atomic<int64_t> blocksDone = 0;

  // `step` counts from 0.
  void begin(size_t step, const std::string& kernel, int64_t blocks);
  void end();

  struct Glance {
    // Which launch is running and how far it is, or else how many have run. Empty before the first.
    std::string text;
    // Of the running launch's blocks, from 0 to 1.
    double share = 0;
  };
  Glance glance() const;
  // For the next run.
  void reset();

 private:
  mutable std::mutex mutex_;
  size_t step_ = 0;
  std::string kernel_;
  // 0 between launches.
  int64_t blocks_ = 0;
  int64_t launchesDone_ = 0;
};

}  // namespace pitchlab
