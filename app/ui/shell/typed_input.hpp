#pragma once

#include <functional>
#include <mutex>

#include "core/engine/device/console.hpp"

namespace pitchlab {

// The input of one run of a program in the window. Once the program has waited for some, this shows what it has printed
// and a line to type in. Nothing of it goes into the scene.
class TypedInput : public Console {
 public:
  // `first` is a line that is typed ahead, unless it is empty. `wake` asks for a frame, from any thread.
  TypedInput(const std::string& first, std::function<void()> wake);

  Sharing sharing() const override { return Sharing::Nothing; }
  void ask(const std::string& printed) override;
  Typed takeTyped() override;

  bool isAsked();
  // In the dialog of the running program.
  void draw();

 private:
  void send(bool isLast);

  std::function<void()> wake_;
  std::mutex mutex_;
  Typed typed_;
  // What was printed and typed, as on a terminal.
  std::string transcript_;
  bool isAsked_ = false;
  std::string line_;
  bool wantsFocus_ = false;
};

}  // namespace pitchlab
