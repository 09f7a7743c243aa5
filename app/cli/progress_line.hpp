#pragma once

#include <ostream>
#include <thread>

#include "core/base/interrupt.hpp"
#include "core/engine/kernel/launch_progress.hpp"

namespace pitchlab {

// While it lives, one line of a terminal tells how far the launches have come. A short run shows nothing, and the line
// is wiped at the end, also on Ctrl+C.
class ProgressLine {
 public:
  explicit ProgressLine(std::ostream& terminal) : terminal_(terminal) {}
  ~ProgressLine();

  LaunchProgress progress;

 private:
  void follow(const std::stop_token& stop);
  // Empty text wipes the line.
  void show(const std::string& text);
  void close();

  std::ostream& terminal_;
  std::mutex mutex_;
  std::string shown_;
  bool isClosed_ = false;
  OnInterrupt onInterrupt_{[this] { close(); }};
  std::jthread follower_{std::bind_front(&ProgressLine::follow, this)};
};

}  // namespace pitchlab
