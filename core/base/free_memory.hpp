#pragma once

#include <filesystem>
#include <memory>
#include <new>
#include <string>

#include "core/base/result.hpp"
#include "core/base/units.hpp"

namespace pitchlab {

// Linux hands out memory that it does not have, and kills a process once the pages are used. So work that takes much
// asks here first. The answer comes from the system, and so counts all that is held: buffers, marks, history, a running
// program, and other applications.

// What can still be used without swapping, on the machine and in each control group that this process is in. `root`
// is the folder that has proc and sys. The platform defines it.
Bytes freeMemory(const std::filesystem::path& root = "/");

// A lack of memory that was noticed in time, with a message for the user.
class OutOfMemory : public std::bad_alloc {
 public:
  explicit OutOfMemory(std::string message) : message_(std::make_shared<const std::string>(std::move(message))) {}
  const char* what() const noexcept override { return message_->c_str(); }

 private:
  std::shared_ptr<const std::string> message_;
};

// These two throw OutOfMemory while a little is still left for the window and the system, and both are cheap.
// Call this one before using that much more.
void requireMemory(Bytes size);
// Call this one again and again during work that takes memory bit by bit.
void watchMemory();

// The exception's text for the user. A plain std::bad_alloc has none of its own, and is given one.
std::string messageOf(const std::exception& error);

// Like catchInputError, for work whose size the user decides.
template <class Work>
auto catchLackOfMemory(const Work& work) -> Result<decltype(work())> {
  try {
    return catchInputError(work);
  } catch (const std::bad_alloc& error) {
    return Failure{messageOf(error)};
  }
}

}  // namespace pitchlab
