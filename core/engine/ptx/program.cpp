#include "core/engine/ptx/program.hpp"

#include <algorithm>
#include <set>

#include "core/engine/ptx/access_steps.hpp"
#include "core/engine/ptx/machine/machine_accesses.hpp"
#include "core/engine/ptx/shortcuts.hpp"
#include "core/engine/ptx/signals.hpp"

namespace pitchlab::ptx {
namespace {

// A statement that cannot be decoded becomes one instruction that says so.
void decodeStatement(const Statement& statement, Emitter& emitter) {
  Routine& routine = emitter.routine();
  const size_t before = routine.instructions.size();
  try {
    emitter.begin(statement);
    require(decodeComputation(statement, emitter) || decodeAccess(statement, emitter) ||
            decodeTexture(statement, emitter) || decodeControl(statement, emitter) ||
            decodeAsynchronous(statement, emitter) || decodeMatrix(statement, emitter));
    emitter.finishWrites();
  } catch (const NotModelled&) {
    routine.instructions.resize(before);
    emitter.emit(Action::NotModelled).target = static_cast<uint32_t>(routine.notModelled.size());
    routine.notModelled.push_back(statement.opcode);
    for (const Operand& operand : statement.operands) {
      if (operand.name.starts_with('%')) routine.notModelled.back().append(" ").append(operand.name);
    }
  }
}

// A register that is written earlier in the same straight run of code as each of its reads cannot be unset.
// Starting only the others as undefined saves much of a short kernel's time.
std::vector<RegisterId> findUnsetRegisters(const Routine& routine) {
  constexpr size_t kAlways = ~size_t{0};
  std::vector<bool> isTarget(routine.instructions.size());
  for (const Instruction& instruction : routine.instructions) {
    if (instruction.action == Action::Branch) isTarget[instruction.target] = true;
  }
  // A run starts at each target of a branch. What is written before any branch or target is set everywhere.
  std::vector<size_t> writtenInRun(routine.registerCount);
  writtenInRun[kZero] = kAlways;
  for (const Preset& preset : routine.presets) writtenInRun[preset.id] = kAlways;
  std::set<RegisterId> unset;
  size_t run = 1;
  bool isFirstRun = true;
  for (size_t at = 0; at < routine.instructions.size(); ++at) {
    const Instruction& instruction = routine.instructions[at];
    if (isTarget[at]) ++run;
    isFirstRun = isFirstRun && !isTarget[at] && instruction.action != Action::Branch;
    for (const RegisterId id : instruction.in) {
      if (writtenInRun[id] < run) unset.insert(id);
    }
    if (writtenInRun[instruction.guard] < run) unset.insert(instruction.guard);
    if (instruction.guard != kZero) continue;
    for (const RegisterId id : instruction.out)
      writtenInRun[id] = isFirstRun ? kAlways : std::max(writtenInRun[id], run);
  }
  return {unset.begin(), unset.end()};
}

// Makes the places of a debug build's variables count instructions, registers and bytes.
void placeSourceVariables(const std::vector<uint32_t>& starts, const Emitter& emitter, Routine& routine) {
  for (SourceVariable& variable : routine.sourceVariables) {
    variable.begin = starts[variable.begin];
    variable.end = starts[variable.end];
    for (SourceVariable::Binding& binding : variable.bindings) {
      binding.at = starts[binding.at];
      binding.holder = Emitter::declared(binding.holder);
    }
    if (std::optional<SourceVariable::Slot>& slot = variable.slot)
      slot->offset = slot->offset + Bytes(emitter.placeOf({Form::Local, slot->variable}).offset);
  }
}

// Gives the first instruction of each statement, and of the `ret` that it adds.
std::vector<uint32_t> decodeBody(const Program& program, const Function& function, Routine& routine) {
  Emitter emitter(program, function, routine);
  std::vector<uint32_t> starts;
  // A `ret` is added, so that no path runs off the end.
  const Statement last{"ret", {}, {}, function.statements.empty() ? 0 : function.statements.back().line, {}};
  for (size_t at = 0; at <= function.statements.size(); ++at) {
    starts.push_back(static_cast<uint32_t>(routine.instructions.size()));
    decodeStatement(at < function.statements.size() ? function.statements[at] : last, emitter);
  }
  // The branches that the decoder adds within a statement have their instructions already.
  for (size_t at = 0; at < function.statements.size(); ++at) {
    Instruction& first = routine.instructions[starts[at]];
    if (function.statements[at].target && first.action == Action::Branch) first.target = starts[first.target];
  }
  placeSourceVariables(starts, emitter, routine);
  routine.unsetRegisters = findUnsetRegisters(routine);
  markSignals(routine);
  routine.shortcuts = std::make_shared<const Shortcuts>(shortcutsOf(routine));
  return starts;
}

template <class Named>
std::optional<size_t> indexOf(const std::vector<Named>& list, std::string_view name) {
  const auto found = std::ranges::find(list, name, &Named::name);
  return found == list.end() ? std::nullopt : std::optional(static_cast<size_t>(found - list.begin()));
}

}  // namespace

std::optional<size_t> Program::findVariable(std::string_view name) const { return indexOf(variables, name); }
std::optional<size_t> Program::findRoutine(std::string_view name) const { return indexOf(routines, name); }

std::vector<const Routine*> Program::reachableFrom(size_t kernel) const {
  std::vector<const Routine*> reached{&routines[kernel]};
  std::vector<bool> isReached(routines.size());
  for (size_t next = 0; next < reached.size(); ++next) {
    for (const CallSite& call : reached[next]->calls) {
      // A call through a pointer may reach any function.
      for (size_t i = call.function.value_or(0); i <= call.function.value_or(routines.size() - 1); ++i) {
        if (!isReached[i] && !routines[i].isKernel) reached.push_back(&routines[i]);
        isReached[i] = true;
      }
    }
  }
  return reached;
}

std::vector<size_t> Program::sharedVariablesOf(size_t kernel) const {
  std::set<size_t> used;
  for (const Routine* routine : reachableFrom(kernel)) {
    for (const Preset& preset : routine->presets) {
      const auto index = static_cast<size_t>(preset.index);
      if (preset.origin == Origin::Variable && variables[index].space == StateSpace::Shared) used.insert(index);
    }
  }
  return {used.begin(), used.end()};
}

Program decode(Syntax syntax) {
  Program program;
  program.variables = std::move(syntax.variables);
  // All routines are named first, since a body may call one that comes later.
  for (const FunctionHeader& header : syntax.functions)
    static_cast<FunctionHeader&>(program.routines.emplace_back()) = header;
  std::vector<std::vector<uint32_t>> starts(syntax.functions.size());
  for (size_t i = 0; i < starts.size(); ++i) starts[i] = decodeBody(program, syntax.functions[i], program.routines[i]);
  for (size_t i = 0; i < starts.size(); ++i) findMachineAccesses(program, i, syntax.functions[i], starts[i]);
  return program;
}

}  // namespace pitchlab::ptx
