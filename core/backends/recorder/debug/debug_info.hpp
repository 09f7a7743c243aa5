#pragma once

#include <deque>
#include <map>
#include <memory>

#include "core/backends/recorder/build/program_files.hpp"

namespace pitchlab {

// A DWARF expression, which says where a value lies.
using Location = std::vector<uint8_t>;

// A type of the program's host code, with typedefs and const removed. DebugInfo owns them all.
struct HostType {
  enum class Form : uint8_t { Void, Signed, Unsigned, Real, Bool, Pointer, Array, Record, Union };
  struct Member {
    // Empty for a base class.
    std::string name;
    int64_t offset = 0;
    const HostType* type = nullptr;
  };

  Form form = Form::Void;
  std::string name;
  // 0 for an array of variable length.
  int64_t size = 0;
  // What a pointer points to, or an array's element. Never null for these.
  const HostType* inner = nullptr;
  bool isReference = false;
  // Of an array: its length, or for one of variable length where its last index is found.
  int64_t count = 0;
  Location lastIndex;
  std::vector<Member> members;

  bool isInteger() const { return form == Form::Signed || form == Form::Unsigned || form == Form::Bool; }
};

// A global, a local variable or a parameter.
struct HostVariable {
  std::string name;
  const HostType* type = nullptr;
  Location location;
  // The value of a constant, which may have no location.
  std::optional<int64_t> constant;
  // Where it is declared.
  int line = 0;
  // Its place among the parameters that a call spells out.
  std::optional<size_t> parameter = {};
};

struct HostFunction {
  std::string name;
  // Those of its inner blocks too.
  std::vector<HostVariable> variables;
  std::map<std::string, const HostType*, std::less<>> templateTypes;
  // Clang counts the places of variables from %rbp, and GCC from the canonical frame address.
  bool countsFromFramePointer = false;
};

// The lines, variables and types of a program, read with libdwarf. Only the program's own files have lines. Without
// debug information it knows nothing, and buffers then get plain names.
class DebugInfo {
 public:
  DebugInfo(const std::string& program, const ProgramFiles& files);
  ~DebugInfo();

  // Where the program lies, unless it was linked for a fixed place. The address in a Location counts from here.
  uint64_t loadAddress = 0;

  const ProgramFiles& files() const { return files_; }
  // 0 outside the program's own files.
  int lineAt(uint64_t instruction) const;
  // Both give null if there is none.
  const HostFunction* functionAt(uint64_t instruction);
  const HostType* typeNamed(std::string_view name);
  const std::vector<HostVariable>& globals() const;

 private:
  class Reader;
  const ProgramFiles& files_;
  std::unique_ptr<Reader> reader_;
};

}  // namespace pitchlab
