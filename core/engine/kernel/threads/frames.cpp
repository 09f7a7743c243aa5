#include "core/engine/kernel/threads/frames.hpp"

#include <cstring>

#include "core/base/limits.hpp"
#include "core/engine/kernel/threads/arithmetic_unit.hpp"
#include "core/engine/module/module.hpp"
#include "core/engine/module/resources.hpp"
#include "core/engine/ptx/addresses.hpp"

namespace pitchlab {
namespace {

using ptx::Origin;

// The most that one thread may have on the GPU, and the most that the model spends on a launch's frames.
constexpr Bytes kLocalMemory{512 << 10};
constexpr Bytes kAllFrames{int64_t{512} << 20};
// The GPU faults only this far beyond its limit.
constexpr Bytes kSpareStack{16};

// More than the GPU takes for one call: its locals, its parameters, and the registers that it saves.
int64_t stackOf(const ptx::Routine& routine) {
  return routine.localBytes + routine.parameterBytes + 32 + 4 * static_cast<int64_t>(routine.registerCount);
}

// Nothing for a preset that is the same in all warps.
std::optional<uint64_t> valueOfLane(const ptx::Preset& preset, const Launch& launch, const Warp& warp, size_t lane) {
  const LaneMask own = ptx::kLaneBits[lane];
  const int thread = warp.firstThread + static_cast<int>(lane);
  const auto index = static_cast<size_t>(preset.index);
  switch (preset.origin) {
    case Origin::Thread: return indexIn(launch.block, thread).at(index);
    case Origin::Lane: return lane;
    case Origin::Warp: return warpOf(thread);
    case Origin::LanesBelow: return own - 1 + (index == ptx::kAndOwnLane ? own : 0);
    case Origin::LanesAbove: return ~(own - 1) - (index == ptx::kAndOwnLane ? 0 : own);
    case Origin::OwnLane: return own;
    default: return std::nullopt;
  }
}

// Copies an argument or a result between the parameters of two calls.
void pass(const Scratch& from, ptx::Span source, Scratch& to, ptx::Span target, LaneMask lanes) {
  forEachLane(lanes, [&](size_t lane) {
    const auto copy = [&](const auto& in, auto& out) {
      if (in.empty() || out.empty()) return;
      std::copy_n(in.data() + from.indexOf(lane, 0) + source.offset, std::min(source.size, target.size),
                  out.data() + to.indexOf(lane, 0) + target.offset);
    };
    copy(from.bytes, to.bytes);
    copy(from.marks, to.marks);
    copy(from.lineage, to.lineage);
  });
}

}  // namespace

MarkedValue Frames::uniformValue(const Frame& frame, const ptx::Preset& preset) const {
  const Launch& launch = execution_.launch;
  const auto index = static_cast<size_t>(preset.index);
  const auto pointer = [&](uint64_t base) { return MarkedValue{base + preset.value, ptx::kAddress}; };
  switch (preset.origin) {
    case Origin::Variable: return pointer(memory_.addressOf(index));
    case Origin::Function: return pointer(ptx::baseOfRegion(ptx::kFunctionRegion) + index);
    case Origin::KernelParameters: return pointer(ptx::middleOfRegion(ptx::kKernelParameterRegion));
    case Origin::Locals: return pointer(ptx::addressOfLocals(frame.depth));
    case Origin::Parameters: return pointer(ptx::addressOfCallParameters(frame.depth));
    case Origin::BlockSize: return {static_cast<uint64_t>(launch.block.at(index))};
    case Origin::Block: return {static_cast<uint64_t>(indexIn(launch.grid, execution_.block).at(index))};
    case Origin::GridSize: return {static_cast<uint64_t>(launch.grid.at(index))};
    case Origin::DynamicSharedSize: return {launch.sharedMemory.asSize()};
    case Origin::GridWorkspace:
      if (!launch.isCooperative) return {};
      return {kGridWorkspace >> index, ptx::kAddress};
    // The GPU may put a warp anywhere.
    case Origin::Warp: return {0, ptx::kVarying};
    case Origin::KernelParameter: {
      const Scratch& parameters = memory_.scratch().kernelParameters();
      uint64_t bits = 0;
      std::memcpy(&bits, &parameters.bytes.at(preset.value), static_cast<size_t>(preset.type.bytes()));
      return {extended(bits, preset.type), parameters.marks.at(preset.value)};
    }
    default: return {preset.value};
  }
}

void Frames::fill(Frame& frame, const Warp& warp, const ptx::Preset& preset) const {
  Register& target = frame.registers[preset.id];
  const MarkedValue uniform = uniformValue(frame, preset);
  target.marks.lanes.fill(uniform.marks);
  if (preset.type.isWide()) {
    target.wide.fill(uniform.bits);
  } else {
    target.narrow.fill(static_cast<uint32_t>(uniform.bits));
  }
  for (size_t lane = 0; lane < kWarpSize; ++lane) {
    const std::optional<uint64_t> own = valueOfLane(preset, execution_.launch, warp, lane);
    if (!own) return;
    target.set(lane, preset.type.isWide(), *own);
  }
}

// A frame of the routine that no live lane is in, or else a new one.
Frame& Frames::freeFrame(const WarpInstruction& issued, const ptx::Routine& routine) {
  for (const std::unique_ptr<Frame>& frame : issued.warp.frames) {
    if (frame->routine == &routine && (frame->lanes & issued.warp.live) == 0) return *frame;
  }
  const Bytes local = Bytes(routine.localBytes) + Bytes(routine.parameterBytes);
  allocated_ =
      allocated_ + local * (2 * kWarpSize) + Bytes(sizeof(Register)) * static_cast<int64_t>(routine.registerCount);
  if (local > kLocalMemory || allocated_ > kAllFrames)
    execution_.giveUp(execution_.report.hasRecursion ? IncidentKind::TooDeep : IncidentKind::TooMuchLocal, issued);
  Frame& frame = *issued.warp.frames.emplace_back(std::make_unique<Frame>());
  frame.routine = &routine;
  const ptx::Shortcuts& shortcuts = *routine.shortcuts;
  const auto [common, isFirst] = common_.try_emplace(&routine);
  frame.common = &common->second;
  if (isFirst) frame.common->registers.resize(static_cast<size_t>(std::ranges::count(shortcuts.isCommon, true)));
  frame.registers = RegisterFile(shortcuts.isCommon, frame.common->registers);
  for (const ptx::Preset& preset : routine.presets) {
    if (isFirst || !shortcuts.isCommon[preset.id]) fill(frame, issued.warp, preset);
  }
  for (const ptx::PlainCalculation& each : shortcuts.constants) {
    if (isFirst || !shortcuts.isCommon[each.out])
      ArithmeticUnit::calculateInto(each, frame.registers.view(), frame.registers[each.out]);
  }
  return frame;
}

// Wipes what an earlier call has left in the frame, for these lanes.
void Frames::enter(Frame& frame, const Warp& warp, LaneMask lanes) {
  const ptx::Routine& routine = *frame.routine;
  const bool isRecorded = execution_.detail != nullptr;
  frame.lanes = (frame.lanes & warp.live) | lanes;
  const bool hasMemory = routine.localBytes + routine.parameterBytes > 0;
  if (isRecorded || !frame.lineage.empty()) frame.lineage.resize(isRecorded ? routine.registerCount : 0);
  if (hasMemory) {
    frame.locals.resize(Bytes(routine.localBytes), isRecorded);
    frame.parameters.resize(Bytes(routine.parameterBytes), isRecorded);
  }
  // Only these presets change with the block or the depth of the call.
  const bool isNewBlock = std::exchange(frame.common->block, execution_.block) != execution_.block;
  const bool mayHaveMoved = hasMemory && frame.depth > 0;
  for (const ptx::Preset& preset : isNewBlock || mayHaveMoved ? routine.presets : std::span<const ptx::Preset>()) {
    const bool isOfCall = preset.origin == Origin::Locals || preset.origin == Origin::Parameters;
    if (isOfCall || (isNewBlock && preset.origin == Origin::Block)) fill(frame, warp, preset);
  }
  const LaneMask wiped = frame.lanes == lanes ? ptx::kAllLanes : lanes;
  for (const ptx::RegisterId id : routine.unsetRegisters) frame.registers[id].marks.set(wiped, ptx::kUndefined);
  if (routine.localBytes > 0) forEachLane(lanes, [&](size_t lane) { frame.locals.makeUndefined(lane); });
  execution_.report.stack = std::max(execution_.report.stack, Bytes(frame.stackBytes));
}

// Without recursion the driver knows what the calls need, and makes room for it.
void Frames::checkStack(const Frame& frame, const WarpInstruction& issued) {
  const Launch& launch = execution_.launch;
  if (launch.stackLimit.isZero()) return;
  const Bytes outer = frame.depth > 0 ? stackInUse_[frame.caller] : Bytes();
  const Bytes inUse = stackInUse_[&frame] = outer + frameOf(*frame.routine, launch.kernel->resources);
  if (!execution_.report.hasRecursion || inUse <= launch.stackLimit + kSpareStack) return;
  execution_.note(IncidentKind::StackOverflow, issued, ptx::firstLane(issued.lanes)).size = launch.stackLimit;
  throw LaunchStopped();
}

Frame& Frames::startKernel(Warp& warp) {
  const ptx::Routine& kernel = execution_.program.routines[execution_.launch.kernel->routine];
  for (const std::unique_ptr<Frame>& frame : warp.frames) frame->lanes = 0;
  const WarpInstruction issued{kernel.instructions.front(), warp, noFrame_, warp.live};
  Frame& frame = freeFrame(issued, kernel);
  frame.stackBytes = kernel.localBytes;
  checkStack(frame, issued);
  enter(frame, warp, warp.live);
  execution_.spend(4 + kernel.localBytes / 8 + std::ssize(kernel.unsetRegisters) / 8, issued);
  return frame;
}

Frame& Frames::call(const WarpInstruction& issued, uint32_t at, const ptx::Routine& function) {
  Frame& caller = issued.frame;
  const ptx::CallSite& site = issued.callSite();
  if (caller.depth >= limits::kCallDepth) execution_.giveUp(IncidentKind::TooDeep, issued);
  if (site.values.size() != function.interface.size())
    execution_.giveUp(IncidentKind::NotModelled, issued, "call " + function.name);
  execution_.spend(8 + function.localBytes / 8 + std::ssize(issued.warp.frames) / 8, issued);
  // Lanes that come late join those that are still inside.
  const auto open = std::ranges::find_if(issued.warp.frames, [&](const std::unique_ptr<Frame>& frame) {
    return (frame->lanes & issued.warp.live) != 0 && frame->caller == &caller && frame->callAt == at &&
           frame->routine == &function;
  });
  Frame& frame = open != issued.warp.frames.end() ? **open : freeFrame(issued, function);
  frame.caller = &caller;
  frame.callAt = at;
  frame.depth = caller.depth + 1;
  frame.stackBytes = caller.stackBytes + stackOf(function);
  // A call through a pointer counts as recursion, since its stack has no bound that is known beforehand.
  bool& hasRecursion = execution_.report.hasRecursion;
  for (const Frame* outer = &caller; outer != nullptr && !hasRecursion; outer = outer->caller)
    hasRecursion = outer->routine == &function || !site.function;
  checkStack(frame, issued);
  enter(frame, issued.warp, issued.lanes);
  for (size_t i = function.resultCount; i < site.values.size(); ++i)
    pass(caller.parameters, site.values[i], frame.parameters, function.interface[i], issued.lanes);
  return frame;
}

void Frames::leave(Frame& frame, LaneMask lanes) {
  Frame& caller = *frame.caller;
  const ptx::CallSite& site = caller.routine->calls[caller.routine->instructions[frame.callAt].target];
  for (size_t i = 0; i < frame.routine->resultCount; ++i)
    pass(frame.parameters, frame.routine->interface[i], caller.parameters, site.values[i], lanes);
  frame.lanes &= ~lanes;
}

}  // namespace pitchlab
