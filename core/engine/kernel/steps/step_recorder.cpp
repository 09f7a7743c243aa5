#include "core/engine/kernel/steps/step_recorder.hpp"

#include "core/engine/kernel/memory/kernel_memory.hpp"

namespace pitchlab {
namespace {

constexpr size_t kMostSteps = 500'000;
constexpr size_t kMostChanges = 4'000'000;

}  // namespace

StepRecorder::StepRecorder(BlockSteps& block, int64_t threads)
    : block_(block), warps_((static_cast<size_t>(threads) + kWarpSize - 1) / kWarpSize) {
  block.stepsOfWarps.resize(warps_.size());
  block.changes.resize(static_cast<size_t>(threads));
}

EventValue StepRecorder::valueOf(const MemoryEvent& event) const {
  const uint64_t base = event.isShared
                            ? ptx::baseOfRegion(ptx::kSharedRegion) + ptx::SharedSegments::start(event.buffer)
                            : ptx::addressOfMemory(event.buffer);
  const bool isInside = !event.isShared || event.region().fitsIn(block_.arrays[event.buffer].size);
  if (!isInside || event.size > 8) return {};
  const auto value =
      memory_->peek(*frame_, 0, base + static_cast<uint64_t>(event.offset.count), static_cast<size_t>(event.size));
  return value ? EventValue{value->bits, (value->marks & ptx::kUndefined) == 0} : EventValue();
}

void StepRecorder::noteEvent() {
  MemoryEvent& event = block_.detail.events.back();
  event.setValue(valueOf(event));
  if (event.isWrite && !event.isShared) block_.replaced.emplace_back(block_.indexOf(event), event.value());
}

const StepRecorder::Bindings& StepRecorder::bindingsOf(const ptx::Routine& routine) {
  const auto [known, isNew] = bindings_.try_emplace(&routine);
  if (!isNew) return known->second;
  known->second.resize(routine.instructions.size() + 1);
  const size_t count = std::min<size_t>(routine.sourceVariables.size(), ThreadChange::kLocalMemory);
  for (size_t variable = 0; variable < count; ++variable) {
    for (const ptx::SourceVariable::Binding& binding : routine.sourceVariables[variable].bindings)
      known->second[binding.at].push_back({static_cast<uint16_t>(variable), &binding});
  }
  return known->second;
}

// It belongs to the warp's latest step.
void StepRecorder::addChange(int thread, ThreadChange change, bool isNew) {
  change.step = block_.stepsOfWarps[static_cast<size_t>(warpOf(thread))].back();
  block_.steps[change.step].changesVariables |= isNew;
  block_.changes[static_cast<size_t>(thread)].push_back(change);
  ++changes_;
}

void StepRecorder::noteBinding(const WarpInstruction& issued, WarpState& warp, Bound bound) {
  const Register& holder = issued.frame.registers[static_cast<ptx::RegisterId>(bound.binding->holder)];
  const std::pair key{issued.frame.depth, bound.variable};
  const bool isFirst = !warp.values.contains(key);
  auto& latest = warp.values[key];
  forEachLane(issued.lanes, [&](size_t lane) {
    const uint64_t bits = holder.get(lane, bound.binding->isWide);
    const bool isSame = std::exchange(latest[lane], bits) == bits && !isFirst;
    if (isSame && bound.binding->isMove) return;
    addChange(issued.thread(lane),
              {.bits = bits,
               .depth = static_cast<uint16_t>(issued.frame.depth),
               .variable = bound.variable,
               .size = 8,
               .isDefined = (holder.marks.lanes[lane] & ptx::kUndefined) == 0},
              true);
  });
}

void StepRecorder::noteLocalStore(const WarpAccess& access, const Scratch& locals) {
  const Frame* owner = &access.issued.frame;
  while (&owner->locals != &locals) owner = owner->caller;
  if (owner->routine->sourceVariables.empty() || owner->routine->instructions.front().line == 0) return;
  forEachLane(access.lanes, [&](size_t lane) {
    for (size_t i = 0; i < access.valueCount; ++i) {
      const Register& value = access.issued.in(i);
      addChange(access.issued.thread(lane),
                {.bits = value.get(lane, access.valueSize == 8),
                 .offset = static_cast<uint32_t>(access.offsetOf(lane, i).count),
                 .depth = static_cast<uint16_t>(owner->depth),
                 .size = static_cast<uint8_t>(access.valueSize),
                 .isDefined = (value.marks.lanes[lane] & ptx::kUndefined) == 0},
                true);
    }
  });
}

// Begins a step where the warp comes to another line, has branched, or goes on after other warps. Code without a line,
// such as that of an intrinsic, counts as part of the line that called it.
void StepRecorder::followLine(const WarpInstruction& issued, WarpState& warp) {
  const Instruction& instruction = issued.instruction;
  const int index = warpOf(issued.warp.firstThread);
  std::vector<uint32_t>& own = block_.stepsOfWarps[static_cast<size_t>(index)];
  WarpStep step{index, issued.lanes, instruction.line, issued.frame.routine, issued.index(), issued.index()};
  step.depth = static_cast<uint32_t>(issued.frame.depth);
  if (!own.empty()) {
    WarpStep& last = block_.steps[own.back()];
    const bool isRunning = own.back() + 1 == block_.steps.size() && last.round == round_;
    const bool isJump = instruction.action == ptx::Action::Branch && instruction.guard == ptx::kZero;
    const bool goesOn = !warp.hasBranched && instruction.action != ptx::Action::Barrier && last.line == step.line &&
                        last.lanes == step.lanes && warp.frame == &issued.frame;
    if (isRunning && goesOn && !isJump) last.lastAt = step.at;
    if (isJump || (isRunning && (goesOn || step.line == 0))) return;
    if (step.line == 0) step = {index, issued.lanes, last.line, last.routine, last.lastAt, last.lastAt, last.depth};
  }
  step.round = round_;
  step.firstEvent = static_cast<uint32_t>(block_.detail.events.size());
  own.push_back(static_cast<uint32_t>(block_.steps.size()));
  block_.steps.push_back(step);
  if (instruction.line != 0) warp.frame = &issued.frame;
  warp.hasBranched = false;
}

void StepRecorder::beforeInstruction(const WarpInstruction& issued, KernelMemory& memory) {
  memory_ = &memory;
  frame_ = &issued.frame;
  for (std::vector<MemoryEvent>& events = block_.detail.events; firstOpenEvent_ < events.size(); ++firstOpenEvent_) {
    MemoryEvent& event = events[firstOpenEvent_];
    if (event.isWrite) event.setValue(valueOf(event));
  }
  if (block_.detail.isCut || block_.steps.size() >= kMostSteps || changes_ >= kMostChanges) throw LaunchStopped();
  if (block_.steps.empty()) block_.parameters = memory.scratch().kernelParameters().bytes;

  const Instruction& instruction = issued.instruction;
  const auto index = static_cast<size_t>(warpOf(issued.warp.firstThread));
  WarpState& warp = warps_[index];
  if (instruction.line != 0 && !block_.stepsOfWarps[index].empty()) {
    for (const Bound& bound : bindingsOf(*issued.frame.routine)[issued.index()]) noteBinding(issued, warp, bound);
  }
  followLine(issued, warp);
  warp.hasBranched = warp.hasBranched || (instruction.action == ptx::Action::Branch && instruction.line != 0);
  if (instruction.action == ptx::Action::Barrier && instruction.collective != ptx::Collective::Arrive)
    block_.steps.back().isBarrier = true;
}

}  // namespace pitchlab
