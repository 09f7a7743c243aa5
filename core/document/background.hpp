#pragma once

#include <chrono>
#include <functional>
#include <mutex>
#include <optional>
#include <stop_token>
#include <utility>

#include "core/base/free_memory.hpp"
#include "core/base/result.hpp"
#include "core/base/turns.hpp"
#include "core/document/worker.hpp"

namespace pitchlab {

// Gives what `work` returns, or any exception as a Failure. A failure of our own must not take the user's unsaved scene
// with it.
template <class Work>
auto catchAnyFailure(const Work& work) -> Result<decltype(work())> try {
  return work();
} catch (const std::exception& error) {
  return Failure{messageOf(error)};
}

// Does one job at a time off the window's thread. A new job stops the one before it, whose answer is dropped.
template <class Answer>
class Background {
 public:
  using Job = std::function<Answer(const std::stop_token&)>;

  // `wake` is called from the other thread when there is an answer.
  explicit Background(std::function<void()> wake) : worker_([this] { work(); }, std::move(wake)) {}
  ~Background() { cancel(); }

  // The job begins once no other has been started for `pause`.
  void start(Job job, std::chrono::milliseconds pause = {}) {
    const std::scoped_lock lock(mutex_);
    next_ = std::move(job);
    answer_.reset();
    running_.request_stop();
    if (next_) worker_.schedule(pause);
  }
  void cancel() { start(nullptr); }

  // Waits a little for a job that is under way.
  std::optional<Result<Answer>> take(std::chrono::milliseconds patience = {}) {
    if (patience.count() > 0) worker_.waitFor(patience);
    const std::scoped_lock lock(mutex_);
    return std::exchange(answer_, std::nullopt);
  }

  // False until the answer has been taken.
  bool isIdle() const {
    const std::scoped_lock lock(mutex_);
    return !next_ && !isRunning_ && !answer_;
  }

 private:
  void work() {
    std::unique_lock lock(mutex_);
    if (!next_) return;
    running_ = {};
    const std::stop_token stop = running_.get_token();
    Job job = std::exchange(next_, nullptr);
    isRunning_ = true;
    lock.unlock();
    std::optional<Result<Answer>> answer;
    try {
      answer = catchAnyFailure([&] { return job(stop); });
      job = nullptr;
    } catch (const StillOnItsWay&) {
      answer.reset();
    }
    lock.lock();
    isRunning_ = false;
    if (stop.stop_requested()) return;
    answer_ = std::move(answer);
    if (answer_) return;
    next_ = std::move(job);
    worker_.schedule(kTryAgainAfter);
  }

  static constexpr std::chrono::milliseconds kTryAgainAfter{100};

  mutable std::mutex mutex_;
  Job next_;
  std::stop_source running_;
  std::optional<Result<Answer>> answer_;
  bool isRunning_ = false;
  Worker worker_;
};

}  // namespace pitchlab
