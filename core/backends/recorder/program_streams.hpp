#pragma once

#include <chrono>

#include "core/backends/process/process.hpp"
#include "core/base/descriptor.hpp"
#include "core/engine/device/console.hpp"

namespace pitchlab {

// Connects a running program's standard streams to a Console. Without one, its input is empty.
class ProgramStreams {
 public:
  // Throws InputError.
  explicit ProgramStreams(Console* console);

  // For the program's Process.
  const std::vector<Process::Passed>& passed() const { return passed_; }
  void notePrinted(std::string_view text);
  // Call this often while the program runs. Passes on what is typed, and shows the prompt of a program that waits for
  // input. Gives whether it does.
  bool attend(const Process& process);

 private:
  void passOnTyped();

  Console* console_;
  std::vector<Process::Passed> passed_;
  // Of the pipe for typed text. While the first is open here, writing can raise no SIGPIPE.
  Descriptor readingEnd_;
  Descriptor writingEnd_;
  Console::Typed unsent_;
  std::string unshown_;
  std::chrono::steady_clock::time_point lookedAt_ = std::chrono::steady_clock::now();
  // How many looks in a row have found it waiting.
  int waits_ = 0;
};

}  // namespace pitchlab
