#include "core/backends/recorder/program_streams.hpp"

#include <fcntl.h>
#include <unistd.h>

#include <cerrno>
#include <cstring>
#include <utility>

#include "core/base/encoding.hpp"
#include "core/base/text.hpp"

namespace pitchlab {
namespace {

constexpr std::chrono::milliseconds kLookInterval{40};
// A pipe's writer may lag for a moment, which is no reason for a prompt.
constexpr int kLooksBeforeAsking = 3;
// Of the output before a prompt, only the end is shown.
constexpr size_t kMostUnshown = size_t{1} << 16;

// If the stream was closed at the start, its number has gone to a file of Pitchlab's own, which closes on exec. And a
// job in the background must not take what is typed for the shell.
bool canShare(int stream) {
  if (fcntl(stream, F_GETFD) != 0) return false;
  const pid_t foreground = stream == STDIN_FILENO ? tcgetpgrp(stream) : -1;
  return foreground <= 0 || foreground == getpgrp();
}

}  // namespace

ProgramStreams::ProgramStreams(Console* console) : console_(console) {
  if (console == nullptr) return;
  if (console->sharing() != Console::Sharing::Nothing) {
    const int last = console->sharing() == Console::Sharing::Input ? STDIN_FILENO : STDERR_FILENO;
    for (int stream = STDIN_FILENO; stream <= last; ++stream) {
      if (canShare(stream)) passed_.push_back({stream, stream});
    }
    return;
  }
  std::array<int, 2> ends{};
  if (pipe2(ends.data(), O_CLOEXEC) != 0) throw InputError(tr("process.not_started", std::strerror(errno)));
  readingEnd_.reset(ends[0]);
  writingEnd_.reset(ends[1]);
  fcntl(ends[1], F_SETFL, O_NONBLOCK);
  passed_.push_back({ends[0], STDIN_FILENO});
  passOnTyped();
}

void ProgramStreams::notePrinted(std::string_view text) {
  unshown_ += text;
  if (unshown_.size() > 2 * kMostUnshown) unshown_.erase(0, unshown_.size() - kMostUnshown);
}

void ProgramStreams::passOnTyped() {
  if (writingEnd_.number() < 0) return;
  const Console::Typed typed = console_->takeTyped();
  unsent_ = {unsent_.text + typed.text, typed.isLast};
  const ssize_t count =
      unsent_.text.empty() ? 0 : write(writingEnd_.number(), unsent_.text.data(), unsent_.text.size());
  if (count > 0) unsent_.text.erase(0, static_cast<size_t>(count));
  if (unsent_.isLast && unsent_.text.empty()) writingEnd_.reset();
}

bool ProgramStreams::attend(const Process& process) {
  const auto now = std::chrono::steady_clock::now();
  if (console_ == nullptr || now - lookedAt_ < kLookInterval) return waits_ > 0;
  lookedAt_ = now;
  waits_ = process.waitsForInput() ? waits_ + 1 : 0;
  if (waits_ == kLooksBeforeAsking || (waits_ > kLooksBeforeAsking && !unshown_.empty())) {
    const std::string printed = std::exchange(unshown_, {});
    console_->ask(printed.empty() ? printed : decodedText(printed));
  }
  passOnTyped();
  return waits_ > 0;
}

}  // namespace pitchlab
