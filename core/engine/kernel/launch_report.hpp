#pragma once

#include <map>

#include "core/engine/memory/contents.hpp"
#include "core/engine/plan.hpp"

// What the threads of one launch did. Its size does not grow with their number.
namespace pitchlab {

// Both count with x fastest.
struct ThreadId {
  int64_t block = 0;
  int thread = 0;
  auto operator<=>(const ThreadId&) const = default;
};

inline int warpOf(int thread) { return thread / 32; }

// The x, y and z of a block in the grid or a thread in the block.
Extent indexIn(const Extent& extent, int64_t linear);
// blockIdx*blockDim + threadIdx
Extent globalIndexOf(const Launch& launch, ThreadId thread);

// One access, or one instruction, of one thread.
struct Witness {
  ThreadId thread;
  int line = 0;
  Bytes offset = {};
  Bytes size = {};
  bool isWrite = false;
};

// What can go wrong in a launch. This is a ranking: the gravest comes first, and a report is sorted by it.
enum class IncidentKind : uint8_t {
  Cancelled,
  NotModelled,
  Endless,
  AwaitsLaterBlock,
  OutOfBudget,
  TooManyBlocks,
  TooDeep,
  TooMuchLocal,
  HostMemory,
  ArrayMemory,
  Wild,
  Misaligned,
  StackOverflow,
  ReadOnly,
  NoTexture,
  OutsideSurface,
  Assertion,
  Trap,
  // The trap of a grid.sync() in a launch that is not cooperative.
  GridNotCooperative,
  Freed,
  // free() of what malloc() did not give, or has taken back.
  BadFree,
  DoubleFree,
  OtherDevice,
  UnusableTexture,
  Outside,
  OutsideShared,
  OutsideLocal,
  SplitBarrier,
  SkippedBarrier,
  StuckBarrier,
  StuckGrid,
  // What wmma does not allow.
  PartialWarp,
  UnequalTile,
  MisalignedTile,
  MisalignedStride,
  MissingLanes,
  Race,
  BadChildLaunch,
  Padding,
  Unwritten,
  // The same in shared memory, after threads of the block have returned before a barrier.
  LeftUnwritten,
  IdleLane,
  UndefinedUse,
  WarpSynchronous,
};

// The model gives up, and the launch is unfinished.
bool stopsModel(IncidentKind kind);
// The GPU would stop the kernel with an error.
bool isFault(IncidentKind kind);
// The GPU would go on, with undefined behaviour.
bool isUndefined(IncidentKind kind);
// Any of the three, each of which keeps a launch off the GPU.
inline bool failsLaunch(IncidentKind kind) { return stopsModel(kind) || isFault(kind) || isUndefined(kind); }

// Why nothing orders the two accesses of a race. Most of these have a line to blame.
enum class RaceCause : uint8_t {
  NoSynchronization,
  // The same, where a branch that depends on the thread leads to the later access.
  InBranch,
  // Only one of the two is atomic, or both are and one covers only its own block.
  AtomicWithPlain,
  BlockAtomic,
  // A lock, a ticket or a flag lies between them. It has no fence, one that covers only a block, or none after the
  // wait.
  NoFence,
  BlockFence,
  NoFenceAfterWait,
  // A __syncwarp lies between them, whose mask does not join the two threads.
  WarpMask,
};

// All that went wrong in one way in one piece of memory.
struct Incident {
  IncidentKind kind = IncidentKind::Wild;
  std::optional<BufferId> buffer;
  // Of a variable that is no buffer. For other incidents, what there is to quote: an instruction, an assertion, a
  // reason.
  std::string name;
  // Of that variable.
  Bytes size;
  // The budget that has run out.
  int64_t instructions = 0;
  bool isDynamicShared = false;
  // The kind of finding, where a rule has already chosen it.
  std::optional<FindingKind> finding;
  int64_t threads = 0;
  // The first few thousand.
  std::vector<Witness> witnesses;
  // One past the furthest byte.
  Bytes reach;
  // For a race: the earlier access that the first witness met. For a barrier: a thread that went another way, and
  // where.
  Witness other;
  RaceCause raceCause = RaceCause::NoSynchronization;
  // The line of the race's cause, or of the barrier that threads returned before.
  int causeLine = 0;
  // Whether any of the races is between two warps.
  bool spansWarps = false;
  // The grid that the witnesses are in, if a kernel launched it.
  struct Child {
    std::string kernel;
    Extent grid;
    Extent block;
  };
  std::optional<Child> child;
};

// How far one line's address moves from a thread to its neighbour, along x, y and z.
struct Strides {
  Witness witness;
  std::array<std::optional<Bytes>, 3> along;
};

struct BufferUse {
  // In rising order. Gaps within an element are closed.
  std::vector<Region> read;
  std::vector<Region> written;
  std::optional<Witness> firstRead;
  std::optional<Witness> firstWrite;
  std::vector<Strides> strides;
  bool isSampled = false;
  bool hasAtomics = false;
  // Whether several threads wrote the same value to the cell in the middle of the first run.
  bool isWrittenTwice = false;
};

// The fetches from one texture on one line.
struct TextureUse {
  TextureId texture = 0;
  Witness first;
  Coordinate firstAt{};
  // What the kernel takes a channel for, and how many it uses.
  bool expectsFloat = false;
  int channels = 1;
  int64_t fetches = 0;
  // For each axis, those at whole numbers of texels, at odd ones, and at texels' centres.
  std::array<int64_t, 3> onEdges{};
  std::array<int64_t, 3> onOddEdges{};
  std::array<int64_t, 3> onCentres{};
  // With coordinates that would suit the texture if they were not normalized, and the largest of all.
  int64_t likeTexels = 0;
  double largest = 0;
  std::array<int64_t, 3> outside{};
  Witness firstOutside;
  Coordinate firstOutsideAt{};
};

class Backup;
class DeviceHeap;
struct LaunchTraffic;
struct VisitLog;

// Kept only for a trace's last step, which is the one on show.
struct LaunchDetail {
  // Memory as it was before the launch, where the trace lacks it. Module variables follow the buffers.
  std::map<size_t, Contents> before;
  // What takes the trace's buffers back to then.
  std::map<BufferId, std::shared_ptr<const Backup>> backups;
  std::map<BufferId, std::shared_ptr<const VisitLog>> visits;
  // Which blocks there were. May be null.
  std::shared_ptr<const DeviceHeap> heap;
};

struct LaunchReport {
  // What the threads do depends on memory, so the plan can judge only the configuration.
  Verdict verdict;
  // By gravity.
  std::vector<Incident> incidents;
  std::map<BufferId, BufferUse> buffers;
  std::vector<TextureUse> textures;
  // The buffers whose bytes or uncertainty the launch changed.
  std::vector<BufferId> changed;
  // Up to limits::kKernelOutput. The counts are of all that was printed.
  std::string output;
  Bytes printedBytes;
  int64_t printedLines = 0;
  // Whether the GPU's output must have the same lines.
  bool isOutputExact = true;
  int64_t instructions = 0;
  // A bound on the stack that a thread needs on the GPU. Only with recursion must the driver be told.
  Bytes stack;
  bool hasRecursion = false;
  // Whether any branch or address depended on a value of this sort.
  bool isSteeredByUndefined = false;
  bool isSteeredByMemory = false;
  // Those of the branches and addresses, and of races. They cover all that the launch changed.
  Uncertainty pathUncertainty;
  bool followsStoredPointers = false;
  bool mayLoadOutsideMemory = false;
  bool changesHiddenVariables = false;
  // It uses what only the model has: its heap, or the address of a function that has been through the host's hands.
  bool needsModel = false;
  // Then the report covers those grids too.
  bool launchesKernels = false;
  // Whether a block may depend on those before it.
  bool doBlocksInteract = false;
  // Null if the launch faulted or did not end.
  std::shared_ptr<const LaunchTraffic> traffic;
  std::shared_ptr<const LaunchDetail> detail;

  const Incident* find(IncidentKind kind) const;
  bool wrote(BufferId buffer, Bytes offset) const;
};

// The reports of a run's launches, by step.
class LaunchReports {
 public:
  // Null unless the step is a launch that has run.
  const LaunchReport* at(size_t step) const { return step < reports_.size() ? reports_[step].get() : nullptr; }
  std::shared_ptr<const LaunchReport> shared(size_t step) const {
    return step < reports_.size() ? reports_[step] : nullptr;
  }
  void set(size_t step, std::shared_ptr<const LaunchReport> report);

 private:
  std::vector<std::shared_ptr<const LaunchReport>> reports_;
};

// For a plan that has not been run.
inline const LaunchReports kNoLaunchReports;

// For a step of any kind, with its report if it has one.
const Verdict& verdictOf(const PlannedStep& step, const LaunchReport* report);

// The thread and line that last wrote a byte, or else one that read it. Needs the report's detail.
std::optional<Witness> lastAccessTo(const LaunchReport& report, BufferId buffer, Bytes offset);

}  // namespace pitchlab
