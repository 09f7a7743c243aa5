#pragma once

#include <memory>

#include "core/engine/ptx/operations.hpp"
#include "core/engine/ptx/texture_mode.hpp"

// PTX, decoded once into the form that the interpreter runs. Every operand is a register: literals, addresses and
// special registers have one of their own, which is filled before the function starts.
namespace pitchlab::ptx {

using RegisterId = uint32_t;
// Stands for an operand that an instruction lacks.
inline constexpr RegisterId kZero = 0;
// Takes a result that nobody wants.
inline constexpr RegisterId kSink = 1;

// What the interpreter has to do for an instruction.
enum class Action : uint8_t {
  // Calls Instruction::compute.
  Calculate,
  // The same, but the result has the marks of the operand that was chosen.
  Select,
  // The same, but the difference of two addresses is no address.
  Subtract,
  Load,
  Store,
  Atomic,
  Texture,
  Branch,
  Call,
  Return,
  Exit,
  // Among the threads of a block, and among those of a warp. Instruction::collective says what they do.
  Barrier,
  Collective,
  ActiveMask,
  Clock,
  Fence,
  Trap,
  NotModelled,
};

inline bool isCalculation(Action action) {
  return action == Action::Calculate || action == Action::Select || action == Action::Subtract;
}
inline bool writesMemory(Action action) { return action == Action::Store || action == Action::Atomic; }

// What the threads of a warp, or at a barrier those of a block, do together.
enum class Collective : uint8_t {
  Sync,
  // Counts towards a barrier without waiting at it.
  Arrive,
  // The shuffles.
  Up,
  Down,
  Butterfly,
  Index,
  // The reductions of a warp.
  Sum,
  SignedMin,
  SignedMax,
  UnsignedMin,
  UnsignedMax,
  And,
  Or,
  Xor,
  // The votes, and the reductions of a barrier.
  All,
  Any,
  Uniform,
  Ballot,
  Count,
  MatchAny,
  MatchAll,
  // The steps of wmma and mma. See fragments.hpp.
  WholeWarp,
  TileProduct
};

// The threads towards which an access is atomic, or for which a fence orders memory. A plain access has None.
enum class Scope : uint8_t { None, Block, Device };

// What becomes of the value that an atomic access gives. A thread that compares it waits for a lock, a turn or a flag.
enum class ResultUse : uint8_t { Ignored, Used, Compared };

// One step of the interpreter. A PTX statement may become several. Each action uses only some of the fields.
struct Instruction {
  Action action = Action::NotModelled;
  // Of a product of matrices of doubles.
  Rounding rounding = Rounding::Nearest;
  // A calculation's result has its operands' marks, as far as they are kept, and the added ones.
  Marks addedMarks = 0;
  Marks keptMarks = 0xFF;
  bool isGuardNegated = false;
  bool hasWideResult = false;
  // Of the values that an access moves, or that a texture gives and the kernel then uses.
  uint8_t count = 1;
  bool isVolatile = false;
  // Shared memory may be addressed by a 32-bit register.
  bool hasNarrowAddress = false;
  // See Statement::isInLibrary.
  bool isInLibrary = false;
  // The predicate of "@%p1", or kZero if there is none.
  RegisterId guard = kZero;
  std::array<RegisterId, 4> out{kSink, kSink, kSink, kSink};
  // An access has its address last, a collective its member mask, and a fetch its texture. A barrier has its number
  // and its count of threads at kBarrierNumber and kBarrierThreads.
  std::array<RegisterId, 5> in{};
  Compute compute = nullptr;
  const AtomicOperation* atomic = nullptr;
  // Added to an access's address.
  uint64_t offset = 0;
  Type type;
  StateSpace space = StateSpace::Generic;
  Collective collective = Collective::Sync;
  TextureMode texture;
  // A load or a store through a surface, which alone may reach a CUDA array.
  bool isOnSurface = false;
  Scope scope = Scope::None;
  ResultUse resultUse = ResultUse::Ignored;
  // Of a fence: whether it hands on what came before it, and whether it takes over what others have handed on.
  bool releases = false;
  bool acquires = false;
  // An index into the routine's instructions for a branch, its calls for a call, or its notModelled.
  uint32_t target = 0;
  int line = 0;
  // Of a load or a store: which of the routine's machine accesses are counted when it is made.
  uint32_t firstMachineAccess = 0;
  uint8_t machineAccesses = 0;

  RegisterId address() const { return in.back(); }
  int accessBytes() const { return type.bytes() * count; }
};

inline constexpr size_t kBarrierNumber = 1;
// kZero for a barrier that waits for the whole block.
inline constexpr size_t kBarrierThreads = 2;

// Where the value of a preset comes from.
enum class Origin : uint8_t {
  Literal,
  // The address of the module's variable or function with that index.
  Variable,
  Function,
  // The address of the kernel's parameters, and a value among them.
  KernelParameters,
  KernelParameter,
  // The address of the function's own local memory, and of its parameters and those that it passes.
  Locals,
  Parameters,
  // threadIdx, blockDim, blockIdx and gridDim. The index is the axis.
  Thread,
  BlockSize,
  Block,
  GridSize,
  Lane,
  // Masks of lanes. The first two include the lane itself if the index is kAndOwnLane.
  LanesBelow,
  LanesAbove,
  OwnLane,
  Warp,
  DynamicSharedSize,
  // Half of the address of the memory by which a grid synchronizes. The index is its first bit.
  GridWorkspace,
};

inline constexpr int kAndOwnLane = 1;

// A register that is filled before the function starts.
struct Preset {
  RegisterId id = 0;
  Type type;
  Origin origin = Origin::Literal;
  int64_t index = 0;
  // The literal, or an offset.
  uint64_t value = 0;
};

// Some bytes among a routine's parameters or local memory.
struct Span {
  int64_t offset = 0;
  int64_t size = 0;
};

struct CallSite {
  // Without one, the instruction's address says which.
  std::optional<size_t> function;
  // In the caller's parameters: the results, then the arguments.
  std::vector<Span> values;
};

// A load or a store of global or shared memory, as the GPU's machine code has it. See machine/machine_accesses.hpp.
struct MachineAccess {
  // Where it starts, from the address of its instruction, and how many bytes it takes.
  int8_t shift = 0;
  uint8_t size = 0;
  bool isShared = false;
  // It also stands for later ones on its line that must cost the same.
  int times = 1;
};

struct Shortcuts;

// A kernel or a device function, decoded. One without a body, such as vprintf, is the driver's.
struct Routine : FunctionHeader {
  std::vector<Instruction> instructions;
  std::vector<Preset> presets;
  // Those that the function may read before it writes them.
  std::vector<RegisterId> unsetRegisters;
  size_t registerCount = 0;
  // Its results, then its parameters.
  std::vector<Span> interface;
  int64_t parameterBytes = 0;
  int64_t localBytes = 0;
  std::vector<CallSite> calls;
  std::vector<MachineAccess> machineAccesses;
  // The statements that the model has no meaning for, as messages quote them.
  std::vector<std::string> notModelled;
  std::shared_ptr<const Shortcuts> shortcuts;
};

struct Program {
  std::vector<Variable> variables;
  std::vector<Routine> routines;

  std::optional<size_t> findVariable(std::string_view name) const;
  std::optional<size_t> findRoutine(std::string_view name) const;
  // The kernel, and every function that it may call.
  std::vector<const Routine*> reachableFrom(size_t kernel) const;
  // The indices of the shared variables that those use.
  std::vector<size_t> sharedVariablesOf(size_t kernel) const;
};

// An instruction that is not modelled fails only when a thread reaches it.
Program decode(Syntax syntax);

}  // namespace pitchlab::ptx
