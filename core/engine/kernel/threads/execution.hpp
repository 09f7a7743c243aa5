#pragma once

#include <bitset>
#include <functional>
#include <stop_token>

#include "core/engine/kernel/block_detail.hpp"
#include "core/engine/kernel/child_launches.hpp"
#include "core/engine/kernel/memory/device_heap.hpp"
#include "core/engine/kernel/threads/warp.hpp"
#include "core/engine/kernel/traffic/traffic_counter.hpp"
#include "core/engine/ptx/addresses.hpp"

namespace pitchlab {

class StepRecorder;

// What a launch starts from.
struct LaunchInput {
  struct Source {
    // Null if there is no such object.
    Contents* contents = nullptr;
    // Stores go to a copy of these, and else to the contents themselves.
    bool isBorrowed = false;
  };

  const Plan& plan;
  size_t step = 0;
  // By index: the buffers, and then the module's variables. There is none for a variable that is a buffer, or is
  // shared.
  std::function<Source(size_t)> memory;
  // How many instructions of warps the launch may take.
  int64_t budget = 0;
  std::stop_token stop;
  bool keepsDetail = false;
  // The contents of its blocks come from `memory`, by their region as a buffer's do.
  std::shared_ptr<const DeviceHeap> heap = std::make_shared<const DeviceHeap>();
  // Null for the grid that the step itself launches.
  const ChildLaunch* child = nullptr;
  // For a block that is run again: what to run in place of the module's program, and who watches it. May be null.
  const ptx::Program* program = nullptr;
  StepRecorder* steps = nullptr;
  bool countsTraffic = false;

  const Launch& launch() const {
    return child != nullptr ? child->launch : std::get<Launch>(plan.steps[step].operation);
  }
};

// What a cooperative launch's kernel is told is the address of its grid's barrier.
inline constexpr uint64_t kGridWorkspace = ptx::middleOfRegion(ptx::kGridRegion);

// Of each incident.
inline constexpr size_t kMostWitnesses = 4096;

// Unwinds the interpreter when the model gives up.
class LaunchStopped : public std::exception {};

// What has happened in the running block, and may explain a later incident. A line is 0 until then.
struct BlockEvents {
  // Where and when a thread last compared the value of an atomic access, as one does that waits for a lock or a flag.
  int waitLine = 0;
  uint32_t waitTime = 0;
  // Whether one has done so in global memory since the budgets were last looked at.
  bool isWaitingInGlobal = false;
  // The first thread that returned before a barrier, and that barrier.
  std::optional<Witness> earlyReturn;
  int missedBarrierLine = 0;
  // Whether a thread has read unwritten global memory, or any unwritten memory in the user's own code.
  bool hasReadUnwritten = false;
};

// What all parts of one worker's interpreter share during a launch: its input, where it is, and what it has seen.
class Execution {
 public:
  Execution(const LaunchInput& given, LoggingPlan wanted);

  const LaunchInput& input;
  const Plan& plan;
  const Launch& launch;
  const ptx::Program& program;
  LoggingPlan logging;
  // Whether other workers may be running.
  bool hasCompany = false;
  // Called now and then with the instructions spent since the last time. Gives those that all workers have spent.
  std::function<int64_t(int64_t)> checkIn;
  LaunchReport report;
  Clock clock;
  int64_t block = 0;
  // Numbers the instructions that access memory.
  uint32_t request = 0;
  // Set for the one block that is recorded.
  BlockDetail* detail = nullptr;
  // Null unless the kernel needs them.
  std::unique_ptr<HandOvers> handOvers;
  BlockEvents events;
  // Null unless the input asks for it.
  std::unique_ptr<TrafficCounter> traffic;

  // Null unless the running block is to be stepped through.
  StepRecorder* steps() const { return detail != nullptr ? input.steps : nullptr; }
  // Of the kernel and the functions that it calls, and at most 8 bytes. Races are looked for in cells of this size.
  Bytes smallestStoreTo(StateSpace space) const;

  // Also for a block that goes on after a barrier of the grid.
  void beginBlock(int64_t index);
  // Throws LaunchStopped when the budget is spent, or the run is cancelled.
  void spend(int64_t instructions, const WarpInstruction& issued) {
    untilCheck_ -= instructions;
    if (untilCheck_ < 0) checkLimits(issued);
  }
  [[noreturn]] void giveUp(IncidentKind reason, const WarpInstruction& issued, std::string name = {});
  // Throws NeedsCloserLook.
  [[noreturn]] void lookCloser(const MemoryObject& object, Logging needed) const;
  // For what depends on the order of blocks, such as printing. Throws NeedsCloserLook if it is too late for that.
  void requireOrder();

  Witness witness(const WarpInstruction& issued, size_t lane, Bytes offset = {}, Bytes size = {}) const;
  // Adds a witness to the incident of this kind and `key`, which tells apart pieces of memory or textures. The
  // incident's other fields are the caller's to set, when it has its first witness.
  Incident& note(IncidentKind kind, size_t key, const Witness& witness);
  // For what happens in an object of memory, which this describes in the incident.
  Incident& noteIn(const MemoryObject& memory, IncidentKind kind, const Witness& witness);
  // For what happens in none.
  Incident& note(IncidentKind kind, const WarpInstruction& issued, size_t lane, Bytes offset = {}, Bytes size = {}) {
    return note(kind, 0, witness(issued, lane, offset, size));
  }
  // The libraries compute with unwritten temporary storage and idle lanes on purpose, and then pass over the results.
  // So their use of an undefined value counts only if it may be one that the user gave them.
  bool excusesUndefined(const WarpInstruction& issued) const {
    return issued.instruction.isInLibrary && !events.hasReadUnwritten;
  }
  void noteEach(IncidentKind kind, const WarpInstruction& issued, LaneMask lanes);
  // For a value that decides a branch or an address. Its marks say how far the GPU's threads may take other paths.
  void noteSteering(const Register& value, const WarpInstruction& issued) {
    const Marks marks = value.marks.anyOf(issued.lanes);
    if ((marks & ~ptx::kAddress) == 0) return;
    report.isSteeredByMemory |= (marks & ptx::kLoaded) != 0;
    report.pathUncertainty.isApproximate |= (marks & ptx::kApproximate) != 0;
    report.pathUncertainty.isVarying |= (marks & ptx::kVarying) != 0;
    if ((marks & ptx::kUndefined) != 0) noteUndefinedSteering(value, issued);
  }

  // These do nothing unless a block is being recorded, and give 0 once its detail is full.
  Lineage record(const MemoryEvent& event);
  Lineage mix(Lineage a, Lineage b);

  // Takes in what another worker has seen, as if one had run the blocks of both in their order.
  void absorb(Execution& other);
  // Forgets all but why the launch has stopped, since the rest depends on how far other workers had come.
  void keepOnlyStop();
  int64_t spent() const { return report.instructions - untilCheck_; }
  // Completes the report.
  void finish();

 private:
  // An incident, with the threads of its latest block that it has counted.
  struct Tally {
    Incident incident;
    int64_t block = -1;
    std::bitset<1024> threads;
  };

  void noteUndefinedSteering(const Register& value, const WarpInstruction& issued);
  void checkLimits(const WarpInstruction& issued);

  // IncidentKind is a ranking, so the map has the gravest first, as the report wants them.
  std::map<std::pair<IncidentKind, size_t>, Tally> tallies_;
  // Instructions are counted in the report a batch ahead. This is what is left of the batch.
  int64_t untilCheck_ = 0;
  int64_t spentBeforeBlock_ = 0;
  int64_t spentAtCheckIn_ = 0;
  int64_t blockBudget_;
  // What other workers have counted.
  LaunchTraffic absorbedTraffic_;
};

// The name that the source has for a variable of the module.
std::string sourceNameOf(const ptx::Variable& variable);

}  // namespace pitchlab
