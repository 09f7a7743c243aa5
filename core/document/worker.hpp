#pragma once

#include <chrono>
#include <functional>
#include <memory>

namespace pitchlab {

// Calls one function away from the window's frames, each time that it is asked to. The platform defines it: the desktop
// has a thread for it, and a browser takes turns with the window at letWindowDraw().
//
// No lock that the function takes may be held while waiting for it or destroying it.
class Worker {
 public:
  // `wake` is called after each round of `work`.
  Worker(std::function<void()> work, std::function<void()> wake);
  // Waits for the round that is under way, and drops one that has not begun.
  ~Worker();

  // Asks for one more round, no sooner than after `pause`. It takes the place of one that has not begun.
  void schedule(std::chrono::milliseconds pause = {});
  // Until no round is under way or due, but no longer than that.
  void waitFor(std::chrono::milliseconds patience);

  struct State;

 private:
  std::unique_ptr<State> state_;
};

}  // namespace pitchlab
