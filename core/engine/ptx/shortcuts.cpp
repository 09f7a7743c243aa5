#include "core/engine/ptx/shortcuts.hpp"

#include <algorithm>

#include "core/engine/ptx/flow.hpp"

namespace pitchlab::ptx {
namespace {

bool isPlain(const Instruction& instruction) { return isCalculation(instruction.action) && instruction.guard == kZero; }

// Whether the lanes always go on to the next instruction, with no others running in between.
bool runsOn(const Instruction& instruction) {
  const Action action = instruction.action;
  const bool isAccess = action == Action::Load || writesMemory(action) || action == Action::Texture;
  return isCalculation(action) || (isAccess && instruction.scope == Scope::None);
}

// By instruction: whether lanes may wait there while others run.
std::vector<bool> waitingPlacesOf(const Routine& routine) {
  std::vector<bool> mayWait(routine.instructions.size() + 1);
  mayWait[0] = true;
  for (size_t at = 0; at < routine.instructions.size(); ++at) {
    const Instruction& instruction = routine.instructions[at];
    if (runsOn(instruction)) continue;
    mayWait[instruction.action == Action::Branch ? instruction.target : at] = true;
    mayWait[at + 1] = true;
  }
  return mayWait;
}

// By register: whether each read follows a write with no waiting place between them.
std::vector<bool> temporariesOf(const Routine& routine, const std::vector<bool>& mayWait) {
  std::vector<bool> isTemporary(routine.registerCount, true);
  std::vector<size_t> writtenInRun(routine.registerCount);
  size_t run = 0;
  for (size_t at = 0; at < routine.instructions.size(); ++at) {
    const Instruction& instruction = routine.instructions[at];
    if (mayWait[at]) ++run;
    const auto read = [&](RegisterId id) { isTemporary[id] = isTemporary[id] && writtenInRun[id] == run; };
    std::ranges::for_each(instruction.in, read);
    read(instruction.guard);
    if (instruction.guard != kZero) continue;
    for (const RegisterId id : instruction.out) writtenInRun[id] = run;
  }
  return isTemporary;
}

// By register: whether one instruction writes it, before any reads it.
std::vector<bool> writtenOnceIn(const Routine& routine) {
  std::vector<int> writes(routine.registerCount);
  for (const Instruction& instruction : routine.instructions) {
    for (const RegisterId id : instruction.out) ++writes[id];
  }
  std::vector<bool> isOnce(routine.registerCount);
  for (size_t id = kSink + 1; id < isOnce.size(); ++id) isOnce[id] = writes[id] == 1;
  for (const RegisterId id : routine.unsetRegisters) isOnce[id] = false;
  return isOnce;
}

bool isAmong(Origin origin, std::initializer_list<Origin> origins) { return std::ranges::count(origins, origin) > 0; }

}  // namespace

PlainCalculation calculationOf(const Instruction& instruction) {
  const auto& in = instruction.in;
  return {instruction.compute,    instruction.out[0],    {in[0], in[1], in[2], in[3]}, instruction.action,
          instruction.addedMarks, instruction.keptMarks, instruction.hasWideResult};
}

Shortcuts shortcutsOf(const Routine& routine) {
  using enum Origin;
  const std::vector<bool> mayWait = waitingPlacesOf(routine);
  const std::vector<bool> isTemporary = temporariesOf(routine, mayWait);
  const std::vector<bool> isWrittenOnce = writtenOnceIn(routine);
  Shortcuts shortcuts{std::vector<Shortcuts::Hint>(routine.instructions.size()), {}, {}, isTemporary};

  std::vector<bool> isConstant(routine.registerCount);
  isConstant[kZero] = shortcuts.isCommon[kZero] = true;
  for (const Preset& preset : routine.presets) {
    const bool isOfCall = isAmong(preset.origin, {Locals, Parameters});
    isConstant[preset.id] = !isOfCall && preset.origin != Block;
    shortcuts.isCommon[preset.id] =
        !isOfCall && !isAmong(preset.origin, {Thread, Lane, LanesBelow, LanesAbove, OwnLane, Warp});
  }

  Shortcuts::Hint* run = nullptr;
  for (uint32_t at = 0; at < routine.instructions.size(); ++at) {
    const Instruction& instruction = routine.instructions[at];
    if (instruction.action == Action::Branch) shortcuts.hints[at].leadsToExit = onlyExits(routine, instruction.target);
    if (mayWait[at] || !isPlain(instruction)) run = nullptr;
    if (!isPlain(instruction)) continue;
    if (run == nullptr) {
      run = &shortcuts.hints[at];
      run->first = static_cast<uint32_t>(shortcuts.calculations.size());
    }
    run->runEnd = at + 1;

    PlainCalculation calculation = calculationOf(instruction);
    const auto allOperands = [&](const std::vector<bool>& are) {
      return std::ranges::all_of(calculation.in, [&](RegisterId id) { return are[id]; });
    };
    if (isWrittenOnce[calculation.out] && allOperands(isConstant)) {
      isConstant[calculation.out] = true;
      shortcuts.isCommon[calculation.out] = allOperands(shortcuts.isCommon);
      shortcuts.constants.push_back(calculation);
    } else {
      calculation.isTemporary = isTemporary[calculation.out];
      shortcuts.calculations.push_back(calculation);
      ++run->count;
    }
  }
  return shortcuts;
}

}  // namespace pitchlab::ptx
