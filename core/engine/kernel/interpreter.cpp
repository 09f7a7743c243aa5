#include "core/engine/kernel/interpreter.hpp"

#include "core/engine/kernel/memory/usual_loads.hpp"
#include "core/engine/kernel/steps/step_recorder.hpp"
#include "core/engine/kernel/threads/collectives.hpp"
#include "core/engine/kernel/threads/system_calls.hpp"
#include "core/engine/kernel/threads/whole_warp.hpp"
#include "core/engine/ptx/addresses.hpp"

namespace pitchlab {
namespace {

using ptx::Action;
using State = Group::State;

// What these count for in the budget of instructions.
constexpr int64_t kBlockCost = 32;
constexpr int64_t kAccessCost = 4;
// For each lane.
constexpr int64_t kFenceCost = 16;
// Each reading of clock() is this much later. A kernel that waits for time to pass should not use up the budget.
constexpr uint64_t kTicksPerReading = 10'000;

// Joins the group to one that is at the same place, if there is one.
void putBack(Warp& warp, const Group& group) {
  if (group.lanes == 0) return;
  for (Group& other : warp.groups) {
    if (other.frame != group.frame || other.next != group.next || other.state != group.state) continue;
    other.lanes |= group.lanes;
    return;
  }
  // Member by member. A wider copy would have to wait for the narrow stores that have just made the group.
  Group& added = warp.groups.emplace_back();
  added.frame = group.frame;
  added.next = group.next;
  added.lanes = group.lanes;
  added.state = group.state;
}

void endLanes(Warp& warp, Group& group, LaneMask lanes) {
  warp.live &= ~lanes;
  group.lanes &= ~lanes;
}

// For lanes that come to the kernel's end. A bare jump there tells nothing of their way, so the one before it counts.
void leaveKernel(const WarpInstruction& issued, Group& group) {
  const bool isBare = issued.instruction.guard == ptx::kZero && issued.index() > 0;
  const uint32_t last = issued.frame.depth == 0 ? issued.index() - (isBare ? 1 : 0) : 0;
  issued.warp.departures.push_back({issued.lanes, last});
  endLanes(issued.warp, group, issued.lanes);
}

// Lanes inside a call are behind those that wait for them in the caller.
bool isFurtherBehind(const Group& a, const Group& b) {
  return a.frame->depth != b.frame->depth ? a.frame->depth > b.frame->depth : a.next < b.next;
}

// Takes out the ready group that runs next, with all others that are at the same place.
[[gnu::noinline]] Group takeNext(Warp& warp) {
  Group taken;
  for (const Group& group : warp.groups) {
    if (group.state == State::Ready && (taken.frame == nullptr || isFurtherBehind(group, taken))) taken = group;
  }
  size_t kept = 0;
  for (const Group& group : warp.groups) {
    const bool joins = group.state == State::Ready && group.frame == taken.frame && group.next == taken.next;
    taken.lanes |= joins ? group.lanes : 0;
    if (!joins) warp.groups[kept++] = group;
  }
  warp.groups.resize(kept);
  return taken;
}

bool hasGroupIn(const Warp& warp, State state) {
  return std::ranges::any_of(warp.groups, [state](const Group& group) { return group.state == state; });
}

bool isInCorner(const Launch& launch, ThreadId thread) { return std::ranges::max(globalIndexOf(launch, thread)) < 3; }

// The lanes whose index in the whole grid is below 3 on every axis.
LaneMask lanesInCorner(const Launch& launch, int64_t block, const Warp& warp) {
  LaneMask lanes = 0;
  forEachLane(warp.present, [&](size_t lane) {
    lanes |= isInCorner(launch, {block, warp.firstThread + static_cast<int>(lane)}) ? ptx::kLaneBits[lane] : 0;
  });
  return lanes;
}

IncidentKind kindOfTrap(const Launch& launch, const ptx::Routine& routine) {
  const bool synchronizesGrid =
      std::ranges::count(routine.presets, ptx::Origin::GridWorkspace, &ptx::Preset::origin) > 0;
  return synchronizesGrid && !launch.isCooperative ? IncidentKind::GridNotCooperative : IncidentKind::Trap;
}

}  // namespace

Interpreter::Interpreter(Execution& execution, GlobalMemory& global)
    : execution_(execution),
      memory_(execution, global),
      frames_(execution, memory_),
      arithmetic_(execution),
      textures_(execution, memory_.global()),
      barriers_(execution, warps_) {
  const int64_t threads = volumeOf(execution.launch.block);
  for (int first = 0; first < threads; first += kWarpSize) {
    Warp& warp = warps_.emplace_back();
    warp.firstThread = first;
    warp.present = ptx::kAllLanes >> std::max<int64_t>(first + int64_t{kWarpSize} - threads, 0);
  }
}

std::optional<Witness> Interpreter::runBlock(int64_t block) {
  execution_.beginBlock(block);
  memory_.global().beginBlock();
  ticks_ = static_cast<uint64_t>(block) * kTicksPerReading;
  const bool reachesCorner = isInCorner(execution_.launch, {block, 0});
  const Bytes shared = memory_.scratch().beginBlock();
  barriers_.beginBlock();
  for (Warp& warp : warps_) {
    warp.live = warp.present;
    warp.onUndefinedPath = 0;
    warp.departures.clear();
    warp.inCorner = reachesCorner ? lanesInCorner(execution_.launch, block, warp) : 0;
    warp.groups.clear();
    putBack(warp, {&frames_.startKernel(warp), 0, warp.live});
  }

  // Give up at once on a grid that would not fit the budget even if its threads did nothing.
  const WarpInstruction start = issuedBy(warps_.front(), warps_.front().groups.front());
  execution_.spend(kBlockCost + shared.count / 256, start);
  const int64_t leastPerBlock = kBlockCost + std::ssize(warps_);
  const int64_t mostBlocks = std::min<int64_t>(execution_.input.budget / leastPerBlock, AccessStamp::kLastTime);
  if (volumeOf(execution_.launch.grid) > mostBlocks) execution_.giveUp(IncidentKind::TooManyBlocks, start);
  return runWarps();
}

std::optional<Witness> Interpreter::resumeBlock(int64_t block) {
  execution_.beginBlock(block);
  for (Warp& warp : warps_) {
    for (Group& group : warp.groups) {
      if (group.state == State::AtGridBarrier) group.state = State::Ready;
    }
  }
  return runWarps();
}

// When every warp has run and none polls, all lanes that are left are at a barrier.
PITCHLAB_WIDE_LOOPS std::optional<Witness> Interpreter::runWarps() {
  while (true) {
    for (Warp& warp : warps_) runWarp(warp);
    if (execution_.steps() != nullptr) execution_.steps()->endRound();
    if (std::ranges::none_of(warps_, &Warp::live)) break;
    if (gridWaiter_) return std::exchange(gridWaiter_, std::nullopt);
    if (barriers_.releaseCounted()) continue;
    if (!std::exchange(mayBePolling_, false)) barriers_.releaseAll();
  }
  mayBePolling_ = false;
  for (const Scratch& array : memory_.scratch().sharedArrays()) barriers_.checkUnreadCounts(array);
  return std::nullopt;
}

// Until every lane has ended, is at a barrier, or waits for another warp.
void Interpreter::runWarp(Warp& warp) {
  for (Group& group : warp.groups) {
    if (group.state == State::Polling) group.state = State::Ready;
  }
  do {
    while (hasGroupIn(warp, State::Ready)) {
      Group group;
      if (warp.groups.size() == 1) {
        const Group& only = warp.groups.back();
        group = {only.frame, only.next, only.lanes};
        warp.groups.clear();
      } else {
        group = takeNext(warp);
      }
      runGroup(warp, group);
    }
  } while (hasGroupIn(warp, State::AtCollective) && releaseCollectives(warp));
}

// Carries out one collective that groups wait at, and gives false if there is none. It looks first for one whose live
// lanes have all arrived, perhaps at different instructions. Failing that it forces one, since no more can come.
[[gnu::noinline]] bool Interpreter::releaseCollectives(Warp& warp) {
  const bool mayOthersCome = hasGroupIn(warp, State::Polling);
  for (const bool isForced : {false, true}) {
    for (const Group& first : warp.groups) {
      if (first.state != State::AtCollective || (isForced && mayOthersCome)) continue;
      std::vector<Group*> together;
      const LaneMask awaited = lanesAwaited(warp, first) | first.lanes;
      LaneMask present = 0;
      for (Group& group : warp.groups) {
        if (group.state != State::AtCollective || (group.lanes & awaited) == 0 ||
            group.instruction().collective != first.instruction().collective)
          continue;
        together.push_back(&group);
        present |= group.lanes;
      }
      if ((awaited & ~present) != 0 && !isForced) continue;
      performCollective(execution_, warp, together);
      for (Group* group : together) *group = {group->frame, group->next + 1, group->lanes};
      return true;
    }
  }
  return false;
}

void Interpreter::runGroup(Warp& warp, Group group) {
  // The group runs until it catches up with another, which it then joins.
  uint32_t nextMeeting = ~uint32_t{0};
  for (const Group& other : warp.groups) {
    if (other.state == State::Ready && other.frame == group.frame) nextMeeting = std::min(nextMeeting, other.next);
  }
  hasPolled_ = false;
  Frame& frame = *group.frame;
  const Instruction* instructions = frame.routine->instructions.data();
  const ptx::Shortcuts::Hint* hints = frame.routine->shortcuts->hints.data();
  const bool takesShortcuts = execution_.detail == nullptr;
  while (group.next < nextMeeting && group.lanes != 0) {
    WarpInstruction issued{instructions[group.next], warp, frame, group.lanes};
    // Most instructions are done here, many in a row.
    if (const ptx::Shortcuts::Hint& run = hints[group.next]; run.runEnd != 0 && takesShortcuts) {
      execution_.spend(run.runEnd - group.next, issued);
      arithmetic_.calculateRun(issued, run);
      group.next = run.runEnd;
      continue;
    }
    if (!takesShortcuts && execution_.steps() != nullptr) execution_.steps()->beforeInstruction(issued, memory_);
    execution_.spend(1, issued);
    if (issued.instruction.guard != ptx::kZero) {
      const Register& guard = frame.registers[issued.instruction.guard];
      execution_.noteSteering(guard, issued);
      issued.lanes &= issued.instruction.isGuardNegated ? ~guard.trueLanes() : guard.trueLanes();
    }
    if (issued.lanes == 0) {
      ++group.next;
    } else if (isCalculation(issued.instruction.action)) {
      arithmetic_.calculate(issued);
      ++group.next;
    } else if (!perform(issued, group)) {
      return;
    }
  }
  putBack(warp, group);
}

bool Interpreter::branch(const WarpInstruction& issued, Group& group) {
  const uint32_t target = issued.instruction.target;
  // Lanes that jump to the kernel's end need no group of their own.
  if (issued.frame.routine->shortcuts->hints[group.next].leadsToExit) {
    leaveKernel(issued, group);
    ++group.next;
    return true;
  }
  // A loop that has read what another thread may change could be waiting for that thread.
  const bool polls = hasPolled_ && target <= group.next;
  if (issued.lanes == group.lanes && !polls) {
    group.next = target;
    return true;
  }
  mayBePolling_ = mayBePolling_ || polls;
  putBack(issued.warp, {group.frame, target, issued.lanes, polls ? State::Polling : State::Ready});
  putBack(issued.warp, {group.frame, group.next + 1, group.lanes & ~issued.lanes});
  return false;
}

[[gnu::noinline]] void Interpreter::call(const WarpInstruction& issued, Group& group) {
  const std::vector<ptx::Routine>& routines = execution_.program.routines;
  const std::optional<size_t> named = issued.callSite().function;
  if (!named) execution_.noteSteering(issued.address(), issued);
  const auto calleeOf = [&](size_t lane) {
    // A program may copy a function's address in host code, where it loses its mark. A GPU has another.
    if (!named && (issued.address().marks.lanes[lane] & ptx::kAddress) == 0) {
      if (!execution_.plan.recording) return routines.size();
      execution_.report.needsModel = true;
    }
    return named.value_or(issued.address().wide[lane] - ptx::baseOfRegion(ptx::kFunctionRegion));
  };
  // Through a pointer, each lane may call another function.
  for (LaneMask left = issued.lanes; left != 0;) {
    const size_t callee = calleeOf(ptx::firstLane(left));
    WarpInstruction some = issued.withLanes(0);
    forEachLane(left, [&](size_t lane) { some.lanes |= calleeOf(lane) == callee ? ptx::kLaneBits[lane] : 0; });
    left &= ~some.lanes;
    if (callee >= routines.size() || routines[callee].isKernel) {
      execution_.noteEach(IncidentKind::Wild, some, some.lanes);
      endLanes(issued.warp, group, some.lanes);
    } else if (!routines[callee].hasBody) {
      execution_.requireOrder();
      endLanes(issued.warp, group, callSystem(execution_, memory_, some, routines[callee]));
    } else {
      putBack(issued.warp, {&frames_.call(some, group.next, routines[callee]), 0, some.lanes});
      group.lanes &= ~some.lanes;
    }
  }
  putBack(issued.warp, {group.frame, group.next + 1, group.lanes});
}

bool Interpreter::access(const WarpInstruction& issued, Group& group) {
  const Instruction& instruction = issued.instruction;
  // The lanes of an atomic operation go one by one.
  execution_.spend(kAccessCost + (instruction.action == Action::Atomic ? std::popcount(issued.lanes) : 0), issued);
  ++group.next;
  if (instruction.machineAccesses != 0 && execution_.traffic) execution_.traffic->count(issued, execution_.block);
  if (instruction.action == Action::Load && UsualLoad::tryLoad(execution_, memory_, issued)) return true;
  const bool isAtomic = instruction.scope != ptx::Scope::None;
  const bool isAtGridBarrier = isAtomic && execution_.launch.isCooperative && !instruction.hasNarrowAddress &&
                               ptx::regionOf(issued.address().wide[ptx::firstLane(issued.lanes)]) == ptx::kGridRegion;
  if (!isAtGridBarrier) {
    // Nobody waits for an update whose result is not read.
    hasPolled_ =
        hasPolled_ || instruction.isVolatile ||
        (isAtomic && (instruction.action != Action::Atomic || instruction.resultUse != ptx::ResultUse::Ignored));
    endLanes(issued.warp, group, memory_.access(issued));
    return true;
  }
  // For grid.sync(), one thread of each block adds to a counter, and then reads it until its top bit has flipped.
  const bool waits = instruction.action == Action::Load;
  ArithmeticUnit::broadcast(issued, waits ? 0x80000000U : 0, 0);
  if (!waits) return true;
  gridWaiter_ = execution_.witness(issued, ptx::firstLane(issued.lanes));
  putBack(issued.warp, {group.frame, group.next, group.lanes, State::AtGridBarrier});
  return false;
}

void Interpreter::fence(const WarpInstruction& issued) {
  // A loop with a fence may be waiting, since the compiler then reads memory anew.
  execution_.spend(kFenceCost * std::popcount(issued.lanes), issued);
  hasPolled_ = true;
  execution_.handOvers->fence(issued.instruction, issued.warp.some(issued.lanes));
}

// A barrier waits, unless the lanes only arrive at it. A collective waits only if some of its lanes are not here.
bool Interpreter::synchronize(const WarpInstruction& issued, Group& group) {
  if (issued.instruction.collective == ptx::Collective::Arrive) {
    barriers_.arrive(issued);
    ++group.next;
    return true;
  }
  Group arrived{group.frame, group.next, issued.lanes, State::AtBarrier};
  if (issued.instruction.action == Action::Collective) {
    execution_.spend(kAccessCost, issued);
    if (shuffleWholeWarp(execution_, issued)) {
      ++group.next;
      return true;
    }
    arrived.state = State::AtCollective;
    if ((lanesAwaited(issued.warp, arrived) & ~issued.lanes) == 0) {
      performCollective(execution_, issued.warp, std::array{&arrived});
      ++group.next;
      return true;
    }
  }
  putBack(issued.warp, arrived);
  putBack(issued.warp, {group.frame, group.next + 1, group.lanes & ~issued.lanes});
  return false;
}

bool Interpreter::perform(const WarpInstruction& issued, Group& group) {
  const Instruction& instruction = issued.instruction;
  switch (instruction.action) {
    case Action::Branch: return branch(issued, group);
    case Action::Barrier:
    case Action::Collective: return synchronize(issued, group);
    case Action::Call: call(issued, group); return false;
    case Action::Return:
      Frames::leave(issued.frame, issued.lanes);
      putBack(issued.warp, {issued.frame.caller, issued.frame.callAt + 1, issued.lanes});
      putBack(issued.warp, {group.frame, group.next + 1, group.lanes & ~issued.lanes});
      return false;
    case Action::Load:
    case Action::Store:
    case Action::Atomic: return access(issued, group);
    case Action::Texture: endLanes(issued.warp, group, textures_.fetch(issued)); break;
    case Action::Trap:
      execution_.noteEach(kindOfTrap(execution_.launch, *issued.frame.routine), issued, issued.lanes);
      endLanes(issued.warp, group, issued.lanes);
      break;
    case Action::Exit: leaveKernel(issued, group); break;
    // Whether lanes that parted have met again is up to the GPU.
    case Action::ActiveMask:
      ArithmeticUnit::broadcast(issued, issued.lanes, issued.lanes == issued.warp.present ? 0 : ptx::kVarying);
      break;
    case Action::Clock: ArithmeticUnit::broadcast(issued, ticks_ += kTicksPerReading, ptx::kVarying); break;
    case Action::Fence: fence(issued); break;
    default:
      execution_.giveUp(IncidentKind::NotModelled, issued, issued.frame.routine->notModelled.at(instruction.target));
  }
  ++group.next;
  return true;
}

}  // namespace pitchlab
