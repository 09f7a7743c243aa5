#pragma once

#include <functional>

#include "core/backends/recorder/debug/debug_info.hpp"
#include "core/backends/recorder/running_program.hpp"

namespace pitchlab {

// A variable of the program, or a part of one.
struct HostObject {
  Address address = 0;
  const HostType* type = nullptr;
  // "image.rows[2]"
  std::string path;
  // The variable that it is, or is a part of.
  const HostVariable* variable = nullptr;
  // The frame that has it. Empty for a global.
  std::optional<size_t> frame;
  // If it lies in an element of an array or a heap block: the bytes from one element to the next, and how many elements
  // follow its own. Of nested arrays, the innermost counts.
  int64_t stride = 0;
  int64_t followers = 0;
  // The struct or class that it is a member of, if any.
  const HostType* owner = nullptr;
};

// The frames of the program's own functions while it stands still, the innermost first, and their variables. The
// recorder reads them as a debugger would, to name buffers as the source does and to learn their types.
class CallStack {
 public:
  struct Frame {
    const HostFunction* function = nullptr;
    int line = 0;
    // Its canonical frame address, which stays the same while it runs.
    Address base = 0;
    protocol::Frame registers{};
    // An instruction of each library function between this frame and the one before it.
    std::vector<uint64_t> callees = {};
  };

  CallStack(DebugInfo& debug, RunningProgram& guest, const protocol::Report& report);

  const std::vector<Frame>& frames() const { return frames_; }
  int line() const { return frames_.empty() ? 0 : frames_.front().line; }
  // Forgets the frames that the one with that base has called, and puts that one on the line.
  void returnTo(Address base, int line);

  // All that have an address: the globals, and then each frame from main inwards.
  std::vector<HostObject> variables();

  // The parts of an expression: a name as that frame sees it, `object.name` or `object->name`, and `object[index]`.
  // Each is empty if there is no such thing.
  std::optional<HostObject> named(std::string_view name, size_t frame);
  std::optional<HostObject> member(HostObject object, std::string_view name);
  std::optional<HostObject> element(HostObject object, int64_t index);
  std::optional<int64_t> integerIn(const HostObject& object);
  // These know arrays of variable length too. The fastest extent comes first.
  int64_t sizeOf(const HostObject& object);
  std::vector<int64_t> extentsOf(const HostObject& object);

  // The variable that holds the address, or its innermost array member that holds `size` bytes from there.
  std::optional<HostObject> objectAt(Address address, int64_t size);
  // The first pointer or 64-bit handle that passes the test, from main inwards, and then behind pointers.
  using Test = std::function<bool(const HostObject& holder, uint64_t value)>;
  std::optional<HostObject> findHolder(const Test& test);
  // Those among an object's own members.
  std::vector<HostObject> holdersIn(const HostObject& object);

 private:
  std::optional<uint64_t> evaluate(const Location& location, std::optional<size_t> frame);
  std::optional<HostObject> objectOf(const HostVariable& variable, std::optional<size_t> frame);
  HostObject behind(HostObject pointer);
  void addHolders(const HostObject& object, std::vector<HostObject>& holders);
  void addElements(const HostObject& first, int64_t count, std::vector<HostObject>& holders);

  DebugInfo& debug_;
  RunningProgram& guest_;
  std::vector<Frame> frames_;
};

}  // namespace pitchlab
