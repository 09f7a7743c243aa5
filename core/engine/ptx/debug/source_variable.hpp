#pragma once

#include <optional>

#include "core/engine/ptx/debug/source_type.hpp"

namespace pitchlab::ptx {

// A parameter or a local variable of the user's code, and where a debug build keeps it. In a Function its places count
// statements and that function's registers and variables. In a Routine they count what the interpreter runs.
struct SourceVariable {
  // From that place on, the register has the variable's value.
  struct Binding {
    size_t at = 0;
    size_t holder = 0;
    bool isWide = false;
    // The value only moves between two of the variable's registers, as it does where paths meet.
    bool isMove = false;
  };
  // In the function's local memory, or among the kernel's parameters.
  struct Slot {
    bool isKernelParameter = false;
    // Only in a Function.
    size_t variable = 0;
    Bytes offset;
  };

  std::string name;
  std::shared_ptr<const SourceType> type;
  bool isParameter = false;
  // The function that declares it, and how many inlined calls deep that lies.
  std::string function;
  int inlineDepth = 0;
  // Its scope.
  size_t begin = 0;
  size_t end = 0;
  std::vector<Binding> bindings = {};
  std::optional<Slot> slot = {};
  std::optional<uint64_t> constant = {};
};

}  // namespace pitchlab::ptx
