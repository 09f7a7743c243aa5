#include "core/engine/kernel/threads/execution.hpp"

#include "core/base/free_memory.hpp"
#include "core/base/limits.hpp"
#include "core/base/turns.hpp"
#include "core/engine/kernel/merging.hpp"
#include "core/engine/kernel/steps/step_recorder.hpp"
#include "core/engine/module/reflection.hpp"

namespace pitchlab {
namespace {

// The budgets and the stop token are looked at once in so many instructions.
constexpr int64_t kBatch = 1 << 14;
// Of a recorded block's detail. Stepping needs more, since it has shared memory too.
constexpr size_t kMostEvents = 400'000;
constexpr size_t kMostSteppedEvents = 4'000'000;
constexpr size_t kMostNodes = 3'000'000;
constexpr size_t kMostSteppedNodes = 12'000'000;

// Beyond this a block is taken to be in an endless loop. One thread may well go through all of a large buffer.
int64_t budgetOfBlock(const Plan& plan, const Launch& launch) {
  constexpr int64_t kPerByte = 16;
  int64_t budget = plan.recording ? limits::kProgramBlockInstructions : limits::kBlockInstructions;
  for (const PassedAddress& passed : launch.addresses) {
    if (passed.pointer.buffer) budget += kPerByte * plan.buffers[*passed.pointer.buffer].size.count;
  }
  return budget;
}

}  // namespace

Execution::Execution(const LaunchInput& given, LoggingPlan wanted)
    : input(given),
      plan(given.plan),
      launch(given.launch()),
      program(given.program != nullptr ? *given.program : *plan.module->program),
      logging(std::move(wanted)),
      blockBudget_(budgetOfBlock(plan, launch)) {
  if (HandOvers::areNeededBy(program, launch.kernel->routine))
    handOvers = std::make_unique<HandOvers>(clock, volumeOf(launch.block));
  if (input.countsTraffic) traffic = std::make_unique<TrafficCounter>(program, launch.kernel->routine);
}

Bytes Execution::smallestStoreTo(StateSpace space) const {
  int smallest = 8;
  for (const ptx::Routine* routine : program.reachableFrom(launch.kernel->routine)) {
    for (const Instruction& each : routine->instructions) {
      if (writesMemory(each.action) && (each.space == space || each.space == StateSpace::Generic))
        smallest = std::min(smallest, each.accessBytes());
    }
  }
  return Bytes(smallest);
}

void Execution::beginBlock(int64_t index) {
  block = index;
  spentBeforeBlock_ = spent();
  clock.blockStart = clock.barrier = ++clock.now;
  // Only full logging of global memory looks back beyond the running block.
  BlockTimes& times = *clock.blocks;
  if (!logging.logsWritesFully) {
    times.starts.clear();
    times.blocks.clear();
  }
  times.starts.push_back(clock.now);
  times.blocks.push_back(index);
  events = {};
  if (handOvers) handOvers->beginBlock(index);
}

void Execution::checkLimits(const WarpInstruction& issued) {
  if (input.stop.stop_requested() || (detail != nullptr && detail->isCut)) giveUp(IncidentKind::Cancelled, issued);
  const bool mayAwaitLaterBlock = std::exchange(events.isWaitingInGlobal, false) && block + 1 < volumeOf(launch.grid);
  if (spent() - spentBeforeBlock_ > blockBudget_)
    giveUp(mayAwaitLaterBlock ? IncidentKind::AwaitsLaterBlock : IncidentKind::Endless, issued);
  const int64_t spentByAll = checkIn ? checkIn(spent() - std::exchange(spentAtCheckIn_, spent())) : spent();
  if (spentByAll > input.budget || clock.now > AccessStamp::kLastTime) giveUp(IncidentKind::OutOfBudget, issued);
  // The logs of accesses grow as the threads come to new cells.
  watchMemory();
  letWindowDraw();
  report.instructions = spent() + kBatch;
  untilCheck_ = kBatch;
}

void Execution::giveUp(IncidentKind reason, const WarpInstruction& issued, std::string name) {
  Incident& incident = note(reason, issued, ptx::firstLane(issued.lanes));
  incident.name = std::move(name);
  const bool isOfBlock = reason == IncidentKind::Endless || reason == IncidentKind::AwaitsLaterBlock;
  incident.instructions = isOfBlock ? blockBudget_ : input.budget;
  throw LaunchStopped();
}

void Execution::lookCloser(const MemoryObject& object, Logging needed) const {
  // An attempt for each of the heap's blocks would be too many.
  if (object.isOnHeap) throw NeedsCloserLook(LoggingPlan::exact());
  LoggingPlan next = logging;
  next.raised[object.id] = needed;
  if (needed == Logging::Full && object.space == StateSpace::Global) next.isInOrder = next.logsWritesFully = true;
  throw NeedsCloserLook(std::move(next));
}

void Execution::requireOrder() {
  logging.isInOrder = true;
  if (hasCompany) throw NeedsCloserLook(logging);
}

Witness Execution::witness(const WarpInstruction& issued, size_t lane, Bytes offset, Bytes size) const {
  return {{block, issued.thread(lane)}, issued.instruction.line, offset, size, writesMemory(issued.instruction.action)};
}

Incident& Execution::note(IncidentKind kind, size_t key, const Witness& witness) {
  Tally& tally = tallies_[{kind, key}];
  Incident& incident = tally.incident;
  incident.kind = kind;
  if (std::exchange(tally.block, witness.thread.block) != witness.thread.block) tally.threads.reset();
  const auto thread = static_cast<size_t>(witness.thread.thread);
  incident.threads += tally.threads[thread] ? 0 : 1;
  tally.threads[thread] = true;
  if (incident.witnesses.size() < kMostWitnesses) incident.witnesses.push_back(witness);
  incident.reach = std::max(incident.reach, witness.offset + witness.size);
  return incident;
}

Incident& Execution::noteIn(const MemoryObject& memory, IncidentKind kind, const Witness& witness) {
  Incident& incident = note(kind, memory.isOnHeap ? ptx::kFirstHeapRegion : memory.id, witness);
  if (incident.witnesses.size() > 1) return incident;
  incident.buffer = memory.buffer;
  incident.name = memory.name;
  incident.isDynamicShared = memory.isDynamicShared;
  incident.size = memory.buffer ? plan.buffers[*memory.buffer].size : memory.size;
  return incident;
}

void Execution::noteEach(IncidentKind kind, const WarpInstruction& issued, LaneMask lanes) {
  forEachLane(lanes, [&](size_t lane) { note(kind, issued, lane); });
}

void Execution::noteUndefinedSteering(const Register& value, const WarpInstruction& issued) {
  // An undefined register holds whatever the worker's last block left there.
  requireOrder();
  const LaneMask undefined = value.marks.with(ptx::kUndefined) & issued.lanes;
  if (excusesUndefined(issued)) return;
  report.isSteeredByUndefined = true;
  // Each lane is noted only the first time.
  noteEach(IncidentKind::UndefinedUse, issued, undefined & ~issued.warp.onUndefinedPath);
  issued.warp.onUndefinedPath |= undefined;
}

Lineage Execution::record(const MemoryEvent& event) {
  if (detail == nullptr) return 0;
  detail->isCut = detail->isCut || detail->events.size() >= (steps() != nullptr ? kMostSteppedEvents : kMostEvents);
  if (detail->isCut) return 0;
  detail->events.push_back(event);
  detail->events.back().request = request;
  if (steps() != nullptr) steps()->noteEvent();
  if (event.isWrite) return 0;
  detail->lineage.push_back({static_cast<uint32_t>(detail->events.size() - 1), 0});
  return static_cast<Lineage>(detail->lineage.size() - 1);
}

Lineage Execution::mix(Lineage a, Lineage b) {
  if (a == 0 || a == b) return b;
  if (b == 0 || detail == nullptr) return a;
  detail->isCut = detail->isCut || detail->lineage.size() >= (steps() != nullptr ? kMostSteppedNodes : kMostNodes);
  if (detail->isCut) return 0;
  detail->lineage.push_back({a, b});
  return static_cast<Lineage>(detail->lineage.size() - 1);
}

void Execution::absorb(Execution& other) {
  for (auto& [key, tally] : other.tallies_) {
    const auto [own, isNew] = tallies_.try_emplace(key, tally);
    if (!isNew) mergeInto(own->second.incident, std::move(tally.incident));
  }
  report.instructions += other.spent();
  mergeInto(report, other.report);
  if (other.traffic) other.traffic->addTo(absorbedTraffic_);
}

void Execution::keepOnlyStop() {
  std::erase_if(tallies_, [](const auto& entry) {
    return !stopsModel(entry.first.first) && entry.first.first != IncidentKind::StackOverflow;
  });
  LaunchReport kept;
  kept.instructions = report.instructions;
  kept.output = std::move(report.output);
  kept.printedBytes = report.printedBytes;
  kept.printedLines = report.printedLines;
  report = std::move(kept);
  for (auto& [key, tally] : tallies_) {
    if (key.first == IncidentKind::OutOfBudget)
      tally.incident.witnesses = {{{}, program.routines[launch.kernel->routine].instructions.front().line}};
  }
}

void Execution::finish() {
  report.instructions = spent();
  untilCheck_ = 0;
  for (auto& [key, tally] : tallies_) {
    const IncidentKind kind = key.first;
    if (kind == IncidentKind::Race || kind == IncidentKind::WarpSynchronous) report.pathUncertainty.isVarying = true;
    report.incidents.push_back(std::move(tally.incident));
  }
  tallies_.clear();
  if (!traffic) return;
  traffic->addTo(absorbedTraffic_);
  report.traffic = std::make_shared<const LaunchTraffic>(std::move(absorbedTraffic_));
}

std::string sourceNameOf(const ptx::Variable& variable) {
  // The compiler may split a small array into variables whose names end in "_$_0", "_$_1" and so on.
  const std::string name = demangled(variable.name.substr(0, variable.name.find("_$_")));
  const size_t scope = name.rfind("::");
  return scope == std::string::npos ? name : name.substr(scope + 2);
}

}  // namespace pitchlab
