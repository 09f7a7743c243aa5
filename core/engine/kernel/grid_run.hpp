#pragma once

#include <thread>

#include "core/engine/kernel/interpreter.hpp"

namespace pitchlab {

class LaunchProgress;

// One attempt at running the blocks of a launch. The grid is cut into chunks, which workers take in rising order. The
// calling thread is the first worker, and brings in others once the launch has proved long enough to be worth it.
class GridRun {
 public:
  // What one thread of the host runs blocks with.
  struct Worker {
    Worker(const LaunchInput& input, const LoggingPlan& logging, CommonObjects& common)
        : execution(input, logging), global(execution, common), interpreter(execution, global) {}

    Execution execution;
    GlobalMemory global;
    Interpreter interpreter;
  };

  // `progress` may be null.
  GridRun(const LaunchInput& input, const LoggingPlan& logging, size_t mostWorkers, LaunchProgress* progress);

  // Gives a worker that has all that any has seen. Throws NeedsCloserLook and std::bad_alloc.
  Worker& run();
  // Only the block and, if it may depend on them, those before it. Throws LaunchStopped.
  void record(BlockDetail& detail, bool needsEarlierBlocks);

  CommonObjects& objects() { return common_; }
  // Takes back all that the attempt has stored.
  void restoreMemory();

 private:
  void work(Worker& worker);
  void runChunks(Worker& worker);
  void runTogether(Worker& worker, BlockDetail* detail);
  int64_t checkIn(Worker& worker, int64_t instructions);
  void callForHelp(size_t caller);
  void help(size_t number);
  void stopAfter(int64_t block);
  Worker& merge();

  const LaunchInput& input_;
  const LoggingPlan logging_;
  LaunchProgress* progress_;
  int64_t blocks_;
  int64_t chunkBlocks_;
  CommonObjects common_;
  // By number. Each is made by its own thread.
  std::vector<std::unique_ptr<Worker>> workers_;
  std::vector<std::jthread> threads_;
  // By chunk.
  std::vector<DeferredUpdates::List> updates_;
  std::atomic<size_t> nextChunk_ = 0;
  std::atomic<int64_t> spent_ = 0;
  // No later block needs to run: this is the first that has stopped, or -1 after an error.
  std::atomic<int64_t> lastBlock_;
  // The first that a worker has thrown. The objects' mutex guards it.
  std::exception_ptr error_;
};

}  // namespace pitchlab
