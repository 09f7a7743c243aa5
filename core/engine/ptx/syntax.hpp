#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "core/engine/ptx/debug/source_variable.hpp"

// PTX as it is written, with every name inside a function resolved to its declaration.
namespace pitchlab::ptx {

struct Type {
  // As PTX spells it: b, u, s, f, or p for a predicate. h is one half or two, and g the same of bfloat16.
  char kind = 'b';
  int bits = 32;

  int bytes() const { return bits / 8; }
  bool isWide() const { return bits == 64; }
  bool isNarrowReal() const { return kind == 'h' || kind == 'g'; }
  std::string name() const {
    if (isNarrowReal()) return std::string(kind == 'g' ? "bf16" : "f16") + (bits == 32 ? "x2" : "");
    return kind == 'p' ? "pred" : kind + std::to_string(bits);
  }
  bool operator==(const Type&) const = default;
};

// Takes "u32" or "pred".
std::optional<Type> parseType(std::string_view name);

enum class StateSpace : uint8_t { Generic, Global, Constant, Shared, Local, Parameter };

// Takes "global" or "param".
std::optional<StateSpace> parseStateSpace(std::string_view name);

// Eight bytes of an initializer that hold the address of a variable or a function.
struct Relocation {
  int64_t at = 0;
  std::string target;
  int64_t addend = 0;
  // The initializer has the address already. That can be done for a function, whose place depends on no plan.
  bool isApplied = false;
};

// Of the module or of a function, or a parameter. Sizes are in bytes.
struct Variable {
  std::string name;
  StateSpace space = StateSpace::Global;
  Type type;
  bool isArray = false;
  int64_t size = 0;
  int64_t alignment = 1;
  bool isExtern = false;
  // The bytes that follow these are zero.
  std::vector<uint8_t> initializer;
  std::vector<Relocation> relocations;
  // Null unless a debug build has told.
  std::shared_ptr<const SourceType> sourceType = {};
};

struct Operand {
  // Local is one of the function's own variables. The last four have items: {a, b}, [a], (a, b) and a|b.
  enum class Form : uint8_t { Register, Local, Name, Integer, Float, Double, Vector, Address, List, Pair };
  Form form = Form::Integer;
  // Of a register, or of one of the function's own variables.
  size_t index = 0;
  // A literal's bits, or the offset that is added to anything else.
  uint64_t value = 0;
  // A variable of the module, a function, a label or a special register.
  std::string name = {};
  bool isNegated = false;
  std::vector<Operand> items = {};
};

struct Statement {
  // With its modifiers: "ld.global.f32".
  std::string opcode;
  // The predicate of "@%p1".
  std::optional<Operand> guard;
  std::vector<Operand> operands;
  // In the user's source; 0 if not known.
  int line = 0;
  // For a branch: the statement that it goes to.
  std::optional<size_t> target;
  // It comes from the headers of Thrust, CUB, libcu++ or cooperative groups.
  bool isInLibrary = false;
};

// What a function is before and after it is decoded.
struct FunctionHeader {
  std::string name;
  bool isKernel = false;
  bool hasBody = false;
  size_t resultCount = 0;
  // From __launch_bounds__; 0 without.
  int64_t mostThreads = 0;
  // Only in a debug build.
  std::vector<SourceVariable> sourceVariables;
};

struct Function : FunctionHeader {
  // Its results, then its parameters, then what its body declares.
  std::vector<Variable> variables;
  size_t parameterCount = 0;
  std::vector<Type> registers;
  std::vector<Statement> statements;
  // For debug information, which names both: the statement at each label, and the index of each register.
  std::map<std::string, size_t> labels;
  std::map<std::string, size_t> registerNames;
};

struct Syntax {
  // Shared variables are here even if a function declares them.
  std::vector<Variable> variables;
  std::vector<Function> functions;
};

// The file by which .loc says that code is a library's.
inline constexpr std::string_view kLibraryName = "<library>";

// The shared memory that the driver sets aside in each block, where cooperative groups keep their barriers. It becomes
// a variable of the module with the name of the register that has its address.
inline constexpr std::string_view kReservedShared = "%reserved_smem_offset_1";

// `sourceName` ends the path of the file whose lines are wanted. Throws InputError.
Syntax parse(std::string_view text, std::string_view sourceName);
// Writes the addresses of functions into the initializers, so that host code can copy them as it can on a GPU. parse()
// has done so, and it is needed again only if the functions are put in another order.
void applyFunctionAddresses(Syntax& syntax);

}  // namespace pitchlab::ptx
