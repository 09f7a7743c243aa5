#pragma once

#include <array>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "core/base/units.hpp"
#include "core/language/scalar.hpp"

// What a scene keeps of the user's program that it was recorded from. Lines count through the scene's `source`, which
// holds the program's files one after another. Each list of names here gives an enum's values as a file spells them.
namespace pitchlab {

// An access of host code outside a block of the heap, pinned or managed memory, or a declared array.
struct HostOverrun {
  // The program's name for the block. Empty if it has none.
  std::string name;
  Bytes size;
  // Of the first byte outside.
  Bytes offset;
  bool isWrite = false;
  // Empty and 0 if its type is not known.
  std::string elementName = {};
  Bytes elementSize = {};
  // 0 if not known.
  int allocationLine = 0;
  // The program uses the block's size in bytes as its number of elements.
  bool isSizedInElements = false;
  // Of a declared array only the index is known: `offset` is that, and `size` the extent that it runs along.
  bool isIndex = false;

  bool operator==(const HostOverrun&) const = default;
};

// An object whose destructor frees memory that a copy of it points to as well.
struct CopiedOwner {
  // How the copy came about: as a kernel's argument, as a function's, in a std::vector, or by = or a declaration.
  enum class Way : uint8_t { Kernel, Function, Vector, Other };
  static constexpr std::array<std::string_view, 4> kWays{"kernel", "function", "vector", "other"};

  std::string type;
  // The one that has the pointer.
  std::string member;
  Way way = Way::Other;
  // The object that ends and the one that lives on. Either is empty if it has no name.
  std::string ended = {};
  std::string survivor = {};
  // Where the copy is made, or 0 if that is not known, and where the destructor frees.
  int line = 0;
  int freeingLine = 0;

  bool operator==(const CopiedOwner&) const = default;
};

// Something that the program did between two steps: a call that touches no memory, an overrun, or printing.
struct HostEvent {
  enum class Concern : uint8_t { None, Failed, UnsetMembers, Timing, BadFlags };
  static constexpr std::array<std::string_view, 5> kConcerns{"", "failed", "unset-members", "timing", "bad-flags"};

  int line = 0;
  // Empty for output.
  std::string call;
  // The call's status, or what was printed.
  std::string text;
  Concern concern = Concern::None;
  std::optional<HostOverrun> overrun = {};

  bool operator==(const HostEvent&) const = default;
};

// A host array that has as many numbers as a result which a step gave to the host, and so may say what that was meant
// to be. No call reads it, so it is never saved.
struct HostReference {
  std::string name;
  Scalar scalar = Scalar::Float;
  std::shared_ptr<const std::vector<uint8_t>> bytes;
  // What its words hold where nothing has written.
  uint32_t unwritten = 0;
  // The name of the result's buffer.
  std::string result;
  // Its name or the program's use of it shows that it is the reference.
  bool isEvident = false;
  // And the two differ by more than rounding explains.
  bool disagrees = false;
  bool operator==(const HostReference&) const = default;
};

// Where a step stands in the program.
struct RecordedCall {
  int line = 0;
  // As the program has it, such as cudaMemcpyAsync.
  std::string call;
  std::vector<HostEvent> before = {};
  // Of an allocation whose elements have a type that scenes lack.
  std::string elementName = {};
  Bytes elementSize = {};
  // Of a copy: how many rows, each allocated by itself, its host pointer leads to.
  int64_t separateRows = 0;
  // Of a launch: cudaLimitStackSize at the time. 0 if not known.
  Bytes stackLimit = {};
  // Of a free.
  std::optional<CopiedOwner> owner = {};
  // Of host memory: it is a variable, and was not allocated.
  bool isDeclared = false;
  // Of a launch: cudaLimitMallocHeapSize, if the program has set it.
  Bytes heapLimit = {};
  std::vector<HostReference> references = {};

  bool operator==(const RecordedCall&) const = default;
};

// A scalar among a kernel's parameters: one of them, or a member of one.
struct ParameterPart {
  using Form = ScalarForm;
  static constexpr std::array<std::string_view, 5> kForms{"signed", "unsigned", "real", "bool", "pointer"};

  Form form = Form::Signed;
  Bytes size;
  // In a Kernel, from the start of the first parameter. In a recording, from that of its own.
  Bytes offset;

  bool operator==(const ParameterPart&) const = default;
};

// What a kernel needs on the measured device, as NVIDIA's assembler tells. All is 0 or empty if that was not asked.
struct KernelResources {
  // Of each thread.
  int64_t registers = 0;
  // The stack of the kernel and of each function that it calls, by their names in the PTX.
  std::map<std::string, Bytes, std::less<>> frames = {};

  bool operator==(const KernelResources&) const = default;
};

// A kernel, with the types that PTX drops and the program's debug information has.
struct RecordedKernel {
  // In the PTX.
  std::string entry;
  std::string name;
  // The parts of each parameter.
  std::vector<std::vector<ParameterPart>> parameters;
  KernelResources resources = {};

  bool operator==(const RecordedKernel&) const = default;
};

// The same for a __device__, __constant__ or __managed__ variable.
struct RecordedSymbol {
  // In the PTX.
  std::string variable;
  std::string name;
  // "float [2][3]"
  std::string type;
  bool isManaged = false;
  // It stands for a texture or surface reference, and only holds the object that is bound to that.
  bool isReference = false;

  bool operator==(const RecordedSymbol&) const = default;
};

// How and where the program's run ended.
struct Ending {
  enum class Reason : uint8_t {
    Exit,
    Crash,
    DeviceRead,
    DeviceWrite,
    Time,
    Calls,
    Output,
    Memory,
    NotModelled,
    Refused,
    Stopped,
    NotBuilt,
    FreedRead,
    FreedWrite,
    Overrun
  };
  static constexpr std::array<std::string_view, 15> kReasons{
      "exit",         "crash",   "device-read", "device-write", "time",       "calls",       "output", "memory",
      "not-modelled", "refused", "stopped",     "not-built",    "freed-read", "freed-write", "overrun"};

  Reason reason = Reason::Exit;
  int line = 0;
  // The signal, the buffer, the call, or why a call was refused.
  std::string subject = {};
  // The exit status, or the offset in the buffer.
  int64_t number = 0;
  // If it used memory that was freed: where that was, and perhaps by what.
  int freeingLine = 0;
  std::optional<CopiedOwner> owner = {};

  bool operator==(const Ending&) const = default;
};

struct CompilerError {
  // 0 if it belongs to no line.
  int line = 0;
  std::string text;

  bool operator==(const CompilerError&) const = default;
};

// What belongs to the program as a whole. It lets a saved scene run again without the program or a compiler.
struct Recording {
  struct File {
    std::string name;
    int firstLine = 1;

    bool operator==(const File&) const = default;
  };

  // In rising order, and at least one.
  std::vector<File> files;
  std::string ptx;
  // The PTX of each file again, built for a debugger. May be empty.
  std::vector<std::string> debugBuild;
  std::vector<RecordedKernel> kernels;
  std::vector<RecordedSymbol> symbols;
  // After the last step.
  std::vector<HostEvent> last;
  Ending ending;
  std::vector<CompilerError> errors;
  // The steps still hold host bytes that no call read, which saving leaves out.
  bool hasPrivateBytes = false;
  // Calls that made no step, and only repeated an event that is already there many times.
  int64_t callsLeftOut = 0;

  const File& fileOf(int line) const;
  int lineInFile(int line) const { return line - fileOf(line).firstLine + 1; }

  bool operator==(const Recording&) const = default;
};

// "12", or "12 (kernels.cu)" in a program of several files. `recording` may be null.
std::string lineText(const Recording* recording, int line);

// "my.cu:12", or the first file's name for line 0.
std::string placeText(const Recording& recording, int line);

}  // namespace pitchlab
