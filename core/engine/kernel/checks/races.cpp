#include "core/engine/kernel/checks/races.hpp"

#include "core/engine/module/module.hpp"
#include "core/engine/ptx/flow.hpp"

namespace pitchlab {
namespace {

using ptx::Action;
using ptx::ResultUse;
using ptx::Scope;

bool isSignal(const Instruction& instruction) { return instruction.scope != Scope::None || instruction.isVolatile; }

// Within a warp, the order is often there on a GPU although CUDA does not promise it: by the old idiom of volatile
// shared memory, or by a shuffle or a vote between the two accesses.
bool reliesOnLockstep(const WarpAccess& access, size_t lane, AccessStamp earlier) {
  const bool isShared = access.memory.space == StateSpace::Shared;
  if (isShared && access.issued.instruction.isVolatile && earlier.has(AccessStamp::kVolatile)) return true;
  const Meeting& exchange = access.issued.warp.exchange;
  return earlier.time() < exchange.time && hasLane(exchange.masks[lane], earlier.bits & AccessStamp::kLane);
}

// The line of a fence that releases only to its own block, or 0.
int lineOfBlockFence(const Execution& execution) {
  for (const ptx::Routine* routine : execution.program.reachableFrom(execution.launch.kernel->routine)) {
    for (const Instruction& each : routine->instructions) {
      if (each.action == ptx::Action::Fence && each.releases && each.scope == ptx::Scope::Block) return each.line;
    }
  }
  return 0;
}

// Works out what the kernel may have meant to order a race's accesses with, and gives its line or 0.
std::pair<RaceCause, int> causeOfRace(const Execution& execution, const WarpInstruction& issued,
                                      const CurrentAccess& current, const Conflict& conflict) {
  const AccessStamp earlier = conflict.earlier;
  const int waitLine = execution.events.waitLine;
  if (conflict.mayBeCached) return {RaceCause::NoFenceAfterWait, waitLine};
  if (earlier.isAtomic() || current.stamp.isAtomic()) {
    const bool hasBlockScope = AccessStamp{earlier.bits | current.stamp.bits}.has(AccessStamp::kBlockScope);
    if (hasBlockScope && current.isInOtherBlock(earlier))
      return {RaceCause::BlockAtomic, (earlier.has(AccessStamp::kBlockScope) ? earlier : current.stamp).line()};
    return {RaceCause::AtomicWithPlain, (earlier.isAtomic() ? current.stamp : earlier).line()};
  }
  if (current.isInOtherBlock(earlier)) {
    if (waitLine == 0) return {RaceCause::NoSynchronization, 0};
    const int fenceLine = lineOfBlockFence(execution);
    return fenceLine != 0 ? std::pair(RaceCause::BlockFence, fenceLine) : std::pair(RaceCause::NoFence, waitLine);
  }
  const Meeting& sync = issued.warp.partialSync;
  if (!current.isInOtherWarp(earlier) && earlier.time() < sync.time) return {RaceCause::WarpMask, sync.line};
  if (waitLine != 0 && execution.events.waitTime >= current.barrier) return {RaceCause::NoFence, waitLine};
  const Instruction* branch = ptx::divergentBranchTo(*issued.frame.routine, issued.index());
  if (branch != nullptr) return {RaceCause::InBranch, branch->line};
  return {RaceCause::NoSynchronization, 0};
}

}  // namespace

void RaceCheck::logReads(const WarpAccess& access) const {
  AccessLog& log = access.memory.log;
  const CurrentAccess current = currentAccess(access);
  // One pass over the warp finds the lanes that may race, and only those are read again to learn with whom.
  LaneMask suspects = access.lanes;
  if (access.action() == Action::Load) suspects = log.read(access.place, access.size(), access.lanes, current);
  forEachLane(suspects, [&](size_t lane) {
    note(access, lane, log.read(access.place.offsets[lane], access.size(), current.byLane(lane)));
  });
  if (current.stamp.isAtomic()) signal(access);
}

void RaceCheck::logStores(const WarpAccess& access) const {
  AccessLog& log = access.memory.log;
  const CurrentAccess current = currentAccess(access);
  const size_t size = access.size();
  const bool isAtomic = current.stamp.isAtomic();
  const LaneMask left = isAtomic ? access.lanes : log.write(access.place, size, access.lanes, access.changed, current);
  forEachLane(left, [&](size_t lane) {
    const size_t offset = access.place.offsets[lane];
    const CurrentAccess own = current.byLane(lane);
    note(access, lane,
         isAtomic ? log.update(offset, size, own) : log.write(offset, size, own, !hasLane(access.changed, lane)));
  });
  if (isSignal(access.issued.instruction)) signal(access);
}

LaneMask RaceCheck::logUpdates(const WarpAccess& access) const {
  const CurrentAccess current = currentAccess(access);
  LaneMask orderDependent = 0;
  forEachLane(access.lanes, [&](size_t lane) {
    const Conflict conflict = access.memory.log.update(access.place.offsets[lane], access.size(), current.byLane(lane));
    if (conflict.isRace()) noteRace(access, lane, conflict);
    if (conflict.dependsOnOrder) orderDependent |= ptx::kLaneBits[lane];
  });
  signal(access);
  return orderDependent;
}

void RaceCheck::signal(const WarpAccess& access) const {
  const Instruction& instruction = access.issued.instruction;
  const bool isGlobal = access.memory.space == StateSpace::Global;
  if (instruction.resultUse == ResultUse::Compared) {
    BlockEvents& events = execution().events;
    events.waitLine = instruction.line;
    events.waitTime = execution().clock.now;
    events.isWaitingInGlobal = events.isWaitingInGlobal || isGlobal;
  }
  HandOvers* handOvers = execution().handOvers.get();
  if (handOvers == nullptr) return;
  if (isGlobal) execution().report.doBlocksInteract = true;
  forEachLane(access.lanes, [&](size_t lane) {
    const HandOvers::Cell cell{access.memory.id, access.place.offsets[lane]};
    const int thread = access.issued.thread(lane);
    if (instruction.resultUse != ResultUse::Ignored) handOvers->takeOver(thread, cell, instruction.scope);
    if (writesMemory(instruction.action))
      handOvers->handOn(thread, cell, isGlobal, instruction.scope, instruction.action == Action::Atomic);
  });
}

// For a load or a store. Its value has no mark for an open order, so all that the launch writes gets one.
void RaceCheck::note(const WarpAccess& access, size_t lane, const Conflict& conflict) const {
  if (conflict.isRace()) noteRace(access, lane, conflict);
  if (!conflict.dependsOnOrder) return;
  execution().report.pathUncertainty.isVarying = true;
  if (access.memory.space == StateSpace::Global) execution().report.doBlocksInteract = true;
}

void RaceCheck::noteRace(const WarpAccess& access, size_t lane, const Conflict& conflict) const {
  const CurrentAccess current = currentAccess(access);
  if (current.outlivesBlocks) execution().report.doBlocksInteract = true;
  const bool spansWarps = current.isInOtherBlock(conflict.earlier) || current.isInOtherWarp(conflict.earlier);
  const bool isMild = !spansWarps && reliesOnLockstep(access, lane, conflict.earlier);
  // The libraries may count on what their makers know of the GPU.
  // That includes overwriting what an earlier block has read, once that block's status has come with no fence.
  const bool hasLookedBack =
      current.isInOtherBlock(conflict.earlier) && !conflict.wasWrite && execution().events.waitTime != 0;
  if ((isMild || hasLookedBack) && access.issued.instruction.isInLibrary) return;
  const Witness witness = witnessOf(access, lane);
  Incident& incident =
      execution().noteIn(access.memory, isMild ? IncidentKind::WarpSynchronous : IncidentKind::Race, witness);
  incident.spansWarps = incident.spansWarps || spansWarps;
  if (incident.witnesses.size() > 1) return;
  incident.other =
      witnessFromStamp(conflict.earlier, *execution().clock.blocks, witness.offset, witness.size, conflict.wasWrite);
  std::tie(incident.raceCause, incident.causeLine) = causeOfRace(execution(), access.issued, current, conflict);
}

}  // namespace pitchlab
