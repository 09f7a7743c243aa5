#pragma once

#include "core/backends/recorder/debug/call_stack.hpp"
#include "core/backends/recorder/debug/host_types.hpp"

namespace pitchlab {

// Numbers that lie one after another in the program's memory: a declared array or variable, a heap block, or the
// elements of a std::vector.
struct HostArray {
  Address address = 0;
  Bytes size;
  Scalar scalar = Scalar::Float;
  // What leads to it, from the globals and main inwards.
  std::vector<HostObject> holders;

  int64_t count() const { return size / sizeOf(scalar); }
};

// Empty for a struct whose members are not all one kind of number.
std::optional<Scalar> scalarIn(const std::optional<Element>& element);
// Those that the program's variables are or point to the start of.
std::vector<HostArray> hostArraysIn(CallStack& stack, RunningProgram& program);

}  // namespace pitchlab
