#include "app/cli/progress_line.hpp"

#include <chrono>
#include <condition_variable>
#include <utility>

#include "core/base/text.hpp"

namespace pitchlab {
namespace {

constexpr std::chrono::milliseconds kFirstLook{1000};
constexpr std::chrono::milliseconds kNextLook{200};

}  // namespace

ProgressLine::~ProgressLine() { close(); }

void ProgressLine::follow(const std::stop_token& stop) {
  std::mutex mutex;
  std::unique_lock lock(mutex);
  std::string before;
  for (auto pause = kFirstLook;; pause = kNextLook) {
    if (std::condition_variable_any().wait_for(lock, stop, pause, [&] { return stop.stop_requested(); })) return;
    const LaunchProgress::Glance now = progress.glance();
    // Without news, host code is running, and may be waiting for the user to type.
    const bool hasNews = std::exchange(before, now.text) != now.text;
    show(!now.text.empty() && (hasNews || now.share < 1) ? tr("progress.on_terminal", now.text) : "");
  }
}

void ProgressLine::show(const std::string& text) {
  const std::scoped_lock lock(mutex_);
  if (isClosed_ || text == shown_) return;
  shown_ = text;
  // Back to the start of the line, and clear it. A long text must not wrap, since only one line can be taken back.
  terminal_ << "\r\033[K\033[?7l" + text + "\033[?7h" << std::flush;
}

void ProgressLine::close() {
  const std::scoped_lock lock(mutex_);
  if (!std::exchange(isClosed_, true) && !shown_.empty()) terminal_ << "\r\033[K" << std::flush;
}

}  // namespace pitchlab
