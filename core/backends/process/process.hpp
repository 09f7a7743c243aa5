#pragma once

#include <array>
#include <chrono>
#include <functional>
#include <memory>
#include <optional>
#include <stop_token>
#include <string>
#include <system_error>
#include <vector>

#include "core/base/interrupt.hpp"
#include "core/base/result.hpp"
#include "core/base/units.hpp"

namespace reproc {
class process;  // NOLINT(*-identifier-naming)
}

namespace pitchlab {

// A program to run, and how.
struct Command {
  // The first is the program's path. No shell reads them.
  std::vector<std::string> arguments;
  // The working directory. Empty for that of this process.
  std::string folder = {};
  // Variables as "NAME=value". The program also gets the user's other ones.
  std::vector<std::string> environment = {};
  // A limit on its data, or 0 for none.
  Bytes memory = {};
  // If not empty, the bytes of the program to run, whose first argument is then only a name. They need no file system
  // that allows running programs.
  std::string image = {};
};

// How a child ended, and what it wrote to stdout and to stderr.
struct Finished {
  bool succeeded = false;
  // Its exit status, or else the signal that killed it.
  int status = 0;
  int signal = 0;
  std::string output = {};
  std::string errors = {};
};

// A child process with nothing on its stdin, pipes for its stdout and stderr, and none of this process's open files,
// except for what is passed to it.
//
// Nothing is left running. The child and its own children are killed when this object is destroyed, and on Ctrl+C. The
// system also kills the child when the thread that made it ends, which covers a crash or a SIGKILL of Pitchlab.
class Process {
 public:
  // An open descriptor of this process, and the number under which the child finds it.
  struct Passed {
    int ours;
    int theirs;
  };

  // Runs a program. Throws InputError, but a program that the system refuses to run shows only in checkStart().
  explicit Process(const Command& command, const std::vector<Passed>& passed = {});
  // Runs `work` in a copy of this process that has no other thread. Throws std::system_error.
  explicit Process(const std::function<void()>& work);
  ~Process();

  // Throws InputError if the child has found that it cannot run the program.
  void checkStart() const;
  // How it ended, without its output. Empty while it runs.
  std::optional<Finished> end() const;
  void send(int signal) const;
  // Whether one of its threads is blocked in reading stdin. False if the system does not tell.
  bool waitsForInput() const;
  int id() const { return id_; }

  // The next piece of its stdout and of its stderr. Both are empty if nothing comes within `wait`.
  std::array<std::string, 2> readOutput(std::chrono::milliseconds wait);
  // Waits for its end, and keeps about `mostOutput` bytes of each stream. Empty after a stop or `patience`.
  std::optional<Finished> finish(std::chrono::seconds patience, const std::stop_token& stop, size_t mostOutput);

 private:
  std::error_code start(const std::function<void()>& work, const std::string& folder,
                        const std::vector<Passed>& passed);
  void killAll() const;

  std::unique_ptr<reproc::process> child_;
  int id_ = -1;
  std::string name_;
  // The errno of a failed exec, in memory that the child shares until then.
  std::shared_ptr<int> startError_;
  std::optional<OnInterrupt> onInterrupt_;
};

// Fails if the command cannot be started, is stopped, or takes longer than `patience`.
Result<Finished> runToEnd(const Command& command, std::chrono::seconds patience, const std::stop_token& stop);

// Looks in the absolute folders of PATH.
std::optional<std::string> findProgram(const std::string& name);

}  // namespace pitchlab
