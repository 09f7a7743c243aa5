#include "core/document/worker.hpp"
#include <condition_variable>
#include <mutex>
#include <optional>
#include <thread>

namespace pitchlab {

struct Worker::State {
  std::function<void()> work;
  std::function<void()> wake;
  std::mutex mutex = {};
  std::condition_variable_any changed = {};
  std::optional<std::chrono::steady_clock::time_point> startAt = {};
  bool isRunning = false;
  std::jthread thread{std::bind_front(&State::serve, this)};

  void serve(const std::stop_token& closing) {
    std::unique_lock lock(mutex);
    while (changed.wait(lock, closing, [this] { return startAt.has_value(); }) && !closing.stop_requested()) {
      if (const auto due = startAt; due && std::chrono::steady_clock::now() < *due) {
        changed.wait_until(lock, closing, *due, [&] { return startAt != due; });
        continue;
      }
      startAt.reset();
      isRunning = true;
      lock.unlock();
      work();
      lock.lock();
      isRunning = false;
      changed.notify_all();
      wake();
    }
  }
};

Worker::Worker(std::function<void()> work, std::function<void()> wake)
    : state_(std::make_unique<State>(std::move(work), std::move(wake))) {}

Worker::~Worker() = default;

void Worker::schedule(std::chrono::milliseconds pause) {
  const std::scoped_lock lock(state_->mutex);
  state_->startAt = std::chrono::steady_clock::now() + pause;
  state_->changed.notify_all();
}

void Worker::waitFor(std::chrono::milliseconds patience) {
  std::unique_lock lock(state_->mutex);
  state_->changed.wait_for(lock, patience, [this] { return !state_->startAt && !state_->isRunning; });
}

}  // namespace pitchlab
