#pragma once

#include <atomic>
#include <chrono>
#include <functional>
#include <memory>
#include <mutex>
#include <optional>
#include <thread>

#include "core/analysis/subject/subject.hpp"
#include "core/document/worker.hpp"
#include "core/engine/kernel/launch_progress.hpp"

namespace pitchlab {

// Runs subjects off the window's thread. A request replaces any that has not started, and ends one that takes long, so
// the latest edit wins. CUDA starts on a thread of its own; until then the model answers, and afterwards the last
// request runs again on the GPU.
class Runner {
 public:
  using Outcome = Result<std::shared_ptr<const Subject>>;

  // `wake` is called from other threads whenever there is news.
  Runner(const Backends& backends, std::function<void()> wake);
  ~Runner();

  // Where a large scene can follow within a frame, it does so on this thread. `readsBack` is for a preview.
  // `recorded`, if any, is a program's run, which spares the first request for its scene running the kernels again.
  void request(std::shared_ptr<const SubjectRequest> request, bool readsBack, std::shared_ptr<const Trace> recorded);
  // Gives the newest outcome not yet taken, waiting a little for a run that is under way.
  std::optional<Outcome> take(std::chrono::milliseconds patience);
  // Ends the kernel that is running. The outcome then has its launch as unfinished.
  void stop();
  // The next request runs even if it is the same. With `forgets` it takes nothing over: results hold texts, which may
  // be in another language by now.
  void runAgain(bool forgets = false);

  // Of the run that is under way.
  const LaunchProgress& progress() const { return progress_; }
  // False while a preview shows the latest request.
  bool isBusy() const;
  // True if nothing more will come without a new request.
  bool isIdle() const;
  bool isStartingCuda() const { return backends_.choice != BackendChoice::Model && gpu() == nullptr; }
  // Null while CUDA is starting, and if the model was chosen.
  const Result<Gpu>* gpu() const { return gpu_; }
  bool hasGpu() const { return gpu() != nullptr && *gpu(); }
  // Those that run a scene now, without waiting for CUDA.
  Backends backends() const { return backends_.with(hasGpu() ? BackendChoice::Auto : BackendChoice::Model); }

 private:
  bool followAtOnce(const SubjectRequest& request, bool readsBack);
  void work();
  void startCuda();

  Backends backends_;
  std::function<void()> wake_;
  mutable std::mutex mutex_;
  std::shared_ptr<const SubjectRequest> latest_;
  std::optional<Outcome> outcome_;
  // The last run that was neither a preview nor stopped, which the next one starts from.
  std::shared_ptr<const Subject> lastComplete_;
  std::shared_ptr<const Trace> offered_;
  // Counts how often results were forgotten, so that a run from before is not reused.
  int64_t generation_ = 0;
  // Whether a preview shows the latest request.
  bool isPreviewed_ = false;
  // Set once, with the lock held.
  std::atomic<const Result<Gpu>*> gpu_ = nullptr;
  std::stop_source run_;
  LaunchProgress progress_;
  std::chrono::steady_clock::time_point startedAt_;
  bool isPending_ = false;
  bool isRunning_ = false;
  Worker worker_{[this] { work(); }, wake_};
  std::jthread cudaStarter_;
};

}  // namespace pitchlab
