#pragma once

#include <filesystem>
#include <map>
#include <memory>
#include <span>

#include "core/backends/process/process.hpp"
#include "core/backends/recorder/program_streams.hpp"
#include "core/backends/recorder/runtime/protocol.hpp"
#include "core/base/descriptor.hpp"
#include "core/scene/recording.hpp"

namespace pitchlab {

// An address in the process of the user's program.
using Address = uint64_t;

// Thrown to end the recording, from wherever the end is noticed.
class ProgramEnd : public std::exception {
 public:
  explicit ProgramEnd(Ending how) : ending(std::move(how)) {}
  Ending ending;
};

// The user's program while it runs, and Pitchlab's side of runtime/protocol.hpp. Between next() and resume() the
// program stands still, and its memory can be reached. Every method throws ProgramEnd once it has ended or passed a
// limit.
class RunningProgram {
 public:
  // Only the time spent waiting for the program counts against `time`, and not while that waits for input. The console
  // may be null. Throws InputError if it cannot be started.
  RunningProgram(const Command& command, Console* console, std::chrono::seconds time, std::stop_token stop);

  // Waits for its next CUDA call or other event.
  protocol::Report next();
  void resume(uint64_t result);

  // Gives fewer bytes if the rest cannot be read.
  std::vector<uint8_t> read(Address address, uint64_t size);
  // Gives how many it could.
  size_t readInto(Address address, std::span<uint8_t> bytes);
  // An unsigned number of up to 8 bytes. Cheap to repeat, since whole pages are fetched and kept.
  std::optional<uint64_t> peek(Address address, uint64_t size = 8);
  std::string textAt(Address address);
  // False unless all of the memory is writable.
  bool write(Address address, std::span<const uint8_t> bytes);
  // Prints on the program's own stdout, and so in order with its other output.
  void print(std::string_view text);
  // For the verbs that are answered by a block of the heap.
  protocol::Block ask(protocol::Verb verb, Address address, uint64_t size = 0);
  void release(Address block) { order({protocol::Verb::Release, block, 0}); }
  // Replaces all guards. Each access of host code that touches one is an Event::Access, and goes on at resume(), so a
  // loop reports every round until its guard is gone. What read() and write() touch is never reported.
  void guard(std::span<const protocol::Guard> guards);
  // Has the thread that reported call a function of the program. Its own report stays unanswered. next() then gives the
  // reports of any thread, and at last an Event::Return, after which the thread stands still as before.
  void call(Address function, const protocol::CallArguments& arguments);

  // Where its relative paths start now.
  std::filesystem::path folder() const;

  // What it has written to stdout and to stderr since the last time.
  std::array<std::string, 2> takeOutput();
  Ending timeOut() const { return {Ending::Reason::Time, 0, {}, time_.count()}; }

 private:
  void order(const protocol::Order& order, std::span<const uint8_t> bytes = {});
  void transmit(std::span<const uint8_t> bytes);
  void receive(void* target, size_t size);
  void await(short event);
  bool collectOutput();
  std::optional<size_t> moveDirectly(bool isWrite, Address address, std::span<const uint8_t> bytes);

  Descriptor socket_;
  ProgramStreams streams_;
  std::unique_ptr<Process> process_;
  // Until the system refuses, its memory is reached without its help.
  bool hasDirectAccess_ = true;
  std::chrono::seconds time_;
  std::chrono::steady_clock::duration timeLeft_;
  // Its time is up, and it has been asked where it is.
  bool isOverdue_ = false;
  std::stop_token stop_;
  std::array<std::string, 2> output_;
  size_t outputSize_ = 0;
  // As the program has them.
  std::vector<protocol::Guard> guards_;
  // What peek() has fetched, by page number, until the program's memory can change.
  std::map<Address, std::vector<uint8_t>> pages_;
};

}  // namespace pitchlab
