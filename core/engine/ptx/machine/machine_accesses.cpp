#include "core/engine/ptx/machine/machine_accesses.hpp"

#include <algorithm>
#include <bit>

#include "core/base/units.hpp"
#include "core/engine/ptx/emitter.hpp"
#include "core/engine/ptx/machine/known_values.hpp"

namespace pitchlab::ptx {
namespace {

constexpr int kWidestAccess = 16;

// One load or store of the PTX.
struct WrittenAccess {
  size_t statement = 0;
  uint32_t instruction = 0;
  // Numbers the stretch of code without labels or branches that it is in.
  int run = 0;
  KnownValue address;
  // Its values within an aligned piece of memory that one access could cover: the first, and a bit for each that is
  // used.
  int first = 0;
  unsigned values = 0;
  // Takes what becomes of it.
  std::vector<MachineAccess> made = {};
};

bool isCounted(const Instruction& instruction, const Statement& statement) {
  const StateSpace space = instruction.space;
  const bool moves = instruction.action == Action::Load || instruction.action == Action::Store;
  const bool isOfCopyEngine = statement.opcode.starts_with("mbarrier") || statement.opcode.starts_with("cp.async.bulk");
  if (!moves || instruction.isOnSurface || isOfCopyEngine) return false;
  if (statement.opcode.starts_with("cp.async")) return space == StateSpace::Global;
  return space == StateSpace::Global || space == StateSpace::Shared || space == StateSpace::Generic;
}

// Exact division and roots have a slow way, which is a call.
bool hidesCall(std::string_view opcode) {
  const bool rounds = opcode.starts_with("div.r") || opcode.starts_with("sqrt.r") || opcode.starts_with("rcp.r");
  return rounds || ((opcode.starts_with("div.") || opcode.starts_with("rem.")) && opcode.ends_with("64"));
}

std::map<std::string, KnownValue, std::less<>> valuesOfVariables(const Program& program, size_t index) {
  const Routine& routine = program.routines[index];
  std::map<size_t, int64_t> starts;
  if (routine.isKernel) starts = sharedStartsOf(program, index);
  std::map<std::string, KnownValue, std::less<>> values;
  for (const Preset& preset : routine.presets) {
    if (preset.origin != Origin::Variable) continue;
    const auto id = static_cast<size_t>(preset.index);
    const Variable& variable = program.variables[id];
    const int zeros = std::countr_zero(static_cast<uint32_t>(variable.alignment));
    values[variable.name] = {id + 1, 0, zeros};
    if (starts.contains(id)) values[variable.name] = {.constant = starts[id], .start = starts[id]};
  }
  return values;
}

// A generic address may lead to either space.
std::vector<MachineAccess> inEachSpace(const std::vector<MachineAccess>& made, StateSpace space) {
  std::vector<MachineAccess> all;
  for (const MachineAccess& each : made) {
    if (space != StateSpace::Shared) all.push_back({each.shift, each.size, false});
    if (space != StateSpace::Global) all.push_back({each.shift, each.size, true});
  }
  return all;
}

class AccessMerger {
 public:
  AccessMerger(Program& program, size_t index, const Function& function)
      : routine_(program.routines[index]),
        function_(function),
        known_(function, valuesOfVariables(program, index)),
        isRead_(function.registers.size()) {
    for (size_t at = 0; at < function.statements.size(); ++at) {
      const Statement& statement = function.statements[at];
      for (const size_t each : registersReadBy(statement)) isRead_[each] = true;
      if (statement.target) sources_.try_emplace(*statement.target, at, at).first->second.second = at;
    }
  }

  void pass(size_t at, uint32_t from, uint32_t to) {
    const Statement& statement = function_.statements[at];
    if (const auto label = sources_.find(at); label != sources_.end()) {
      known_.passLabel();
      endRun();
      if (label->second.second >= at) endGroups(StateSpace::Generic, true);
    }
    for (uint32_t index = from; index < to; ++index) {
      const Instruction& instruction = routine_.instructions[index];
      if (isCounted(instruction, statement)) {
        add(at, index);
      } else {
        passOther(instruction);
      }
    }
    if (hidesCall(statement.opcode)) endGroups(StateSpace::Generic, true);
    known_.passStatement(statement);
  }

  void finish() {
    for (auto& [key, members] : groups_) merge(std::move(members), std::get<int>(key));
    // A warp that makes one access of a run makes them all. Those that are a whole number of words or sectors apart
    // cost the same, so only the first is looked at.
    std::map<std::tuple<int, int, size_t, int64_t, int, bool, Action>, size_t> alike;
    for (const WrittenAccess& access : accesses_) {
      Instruction& instruction = routine_.instructions[access.instruction];
      instruction.firstMachineAccess = static_cast<uint32_t>(routine_.machineAccesses.size());
      for (const MachineAccess& each : inEachSpace(access.made, instruction.space)) {
        const int64_t period = each.isShared ? 4 : 32;
        const int64_t phase = (access.address.constant & (period - 1)) + each.shift;
        const auto [first, isNew] =
            alike.try_emplace({access.run, instruction.line, access.address.root, phase & (period - 1), each.size,
                               each.isShared, instruction.action},
                              routine_.machineAccesses.size());
        if (!isNew) {
          ++routine_.machineAccesses[first->second].times;
          continue;
        }
        routine_.machineAccesses.push_back(each);
        ++instruction.machineAccesses;
      }
    }
  }

 private:
  // Accesses may merge if they have the same key: their generation, root and piece, and the size of their values.
  using GroupKey = std::tuple<size_t, size_t, int64_t, int>;

  // Nothing moves across what may change its memory, and a store stays behind a load too.
  struct Generations {
    size_t ofLoads = 0;
    size_t ofStores = 0;
    GroupKey lastStore;
  };

  void endGroups(StateSpace space, bool endsLoads) {
    for (auto& [each, generations] : generations_) {
      if (each != space && each != StateSpace::Generic && space != StateSpace::Generic) continue;
      generations.ofStores = ++lastGeneration_;
      if (endsLoads) generations.ofLoads = ++lastGeneration_;
    }
  }

  void endRun() {
    ++run_;
    endGroups(StateSpace::Generic, false);
  }

  void passOther(const Instruction& instruction) {
    const Action action = instruction.action;
    const bool isWarpBarrier = action == Action::Collective && instruction.collective == Collective::Sync;
    if (writesMemory(action)) {
      endGroups(instruction.space, true);
    } else if (action == Action::Barrier || action == Action::Call || action == Action::Fence || isWarpBarrier) {
      endGroups(StateSpace::Generic, true);
    }
    if (!isCalculation(action) && action != Action::Load && !writesMemory(action)) endRun();
  }

  // A bit for each value that is stored, or is loaded and then used.
  unsigned usedValuesOf(const Statement& statement, const Instruction& instruction) const {
    if (instruction.action == Action::Store) return (1U << instruction.count) - 1;
    unsigned used = 0;
    const std::vector<Operand> results = itemsOf(statement.operands[0]);
    for (size_t i = 0; i < results.size(); ++i)
      used |= results[i].form == Form::Register && isRead_[results[i].index] ? 1U << i : 0;
    return used;
  }

  // Bytes never merge, and 16 bits only if they are not widened.
  bool mayMerge(const Statement& statement, const Instruction& instruction) const {
    const Operand& result = statement.operands[0];
    const bool isWidened = result.form == Form::Register && function_.registers[result.index].bits > 16;
    return instruction.type.bits >= 32 || (instruction.type.bits == 16 && instruction.count == 1 && !isWidened);
  }

  void add(size_t at, uint32_t index) {
    const Statement& statement = function_.statements[at];
    const Instruction& instruction = routine_.instructions[index];
    const bool isStore = instruction.action == Action::Store;
    const bool isPlain = (statement.opcode.starts_with("ld.") || statement.opcode.starts_with("st.")) &&
                         !statement.guard && !instruction.isVolatile && instruction.scope == Scope::None;
    const KnownValue address = isPlain ? known_.of(statement.operands[isStore ? 0 : 1].items[0]) : known_.unknown(0);
    WrittenAccess& access = accesses_.emplace_back(WrittenAccess{at, index, run_, address});
    if (!isPlain || !mayMerge(statement, instruction)) {
      access.made.push_back({0, static_cast<uint8_t>(instruction.accessBytes())});
      return endGroups(instruction.space, isStore);
    }

    const int size = instruction.type.bytes();
    const int piece = std::min({kWidestAccess, 4 * size, 1 << std::min(address.rootZeros, 4)});
    const int64_t within = address.constant & (piece - 1);
    const bool liesInPiece = within % instruction.accessBytes() == 0 && instruction.accessBytes() <= piece;
    access.first = liesInPiece ? static_cast<int>(within) / size : 0;
    access.values = usedValuesOf(statement, instruction) << access.first;

    Generations& own = generations_[instruction.space];
    GroupKey key{isStore ? own.ofStores : own.ofLoads, address.root, address.constant & -int64_t{piece}, size};
    // Only stores that follow each other merge.
    if (!liesInPiece || (isStore && key != own.lastStore)) std::get<0>(key) = ++lastGeneration_;
    endGroups(instruction.space, isStore);
    if (isStore) own.ofStores = std::get<0>(own.lastStore = key);
    groups_[key].push_back(accesses_.size() - 1);
  }

  // Whether every way to the later statement leads through the earlier one.
  bool comesBefore(size_t earlier, size_t later) const {
    return std::all_of(sources_.upper_bound(earlier), sources_.upper_bound(later), [&](const auto& label) {
      return label.second.first > earlier && label.second.second < label.first;
    });
  }

  // The first of the members makes the accesses that have its values, for all that are sure to follow it.
  void merge(std::vector<size_t> members, int valueSize) {
    while (!members.empty()) {
      WrittenAccess& leader = accesses_[members.front()];
      std::vector<size_t> followers{members.front()};
      std::copy_if(members.begin() + 1, members.end(), std::back_inserter(followers),
                   [&](size_t each) { return comesBefore(leader.statement, accesses_[each].statement); });
      unsigned wanted = 0;
      for (const size_t each : followers) wanted |= accesses_[each].values;
      const unsigned covered = cover(leader, wanted, valueSize);
      for (const size_t each : followers) accesses_[each].values &= ~covered;
      std::erase_if(members, [&](size_t each) { return accesses_[each].values == 0; });
    }
  }

  // Three loaded values of four are enough for one wide access. Else pairs go together, and the rest alone.
  unsigned cover(WrittenAccess& leader, unsigned wanted, int valueSize) const {
    const bool isLoad = routine_.instructions[leader.instruction].action == Action::Load;
    unsigned covered = 0;
    for (int value = 0; value < 4; ++value) {
      if (((leader.values & ~covered) >> value & 1U) == 0) continue;
      int count = (wanted >> (value & 2) & 3U) == 3 ? 2 : 1;
      if (std::popcount(wanted) >= (isLoad ? 3 : 4)) count = 4;
      const int first = value & -count;
      leader.made.push_back(
          {static_cast<int8_t>((first - leader.first) * valueSize), static_cast<uint8_t>(count * valueSize)});
      covered |= ((1U << count) - 1) << first;
    }
    return covered;
  }

  Routine& routine_;
  const Function& function_;
  KnownValues known_;
  std::vector<bool> isRead_;
  // By the statement that has a label: the first and the last that branch there.
  std::map<size_t, std::pair<size_t, size_t>> sources_;
  std::vector<WrittenAccess> accesses_;
  std::map<GroupKey, std::vector<size_t>> groups_;
  std::map<StateSpace, Generations> generations_{
      {StateSpace::Global, {1, 2, {}}}, {StateSpace::Shared, {3, 4, {}}}, {StateSpace::Generic, {5, 6, {}}}};
  size_t lastGeneration_ = 6;
  int run_ = 0;
};

}  // namespace

std::map<size_t, int64_t> sharedStartsOf(const Program& program, size_t kernel) {
  std::vector<size_t> used = program.sharedVariablesOf(kernel);
  std::ranges::stable_partition(used, [&](size_t index) { return !program.variables[index].isExtern; });
  std::map<size_t, int64_t> starts;
  Bytes end;
  for (const size_t index : used) {
    const Variable& variable = program.variables[index];
    // That one lies before all others, in a whole number of rows of the banks.
    if (variable.name == kReservedShared) continue;
    end = roundUp(end, Bytes(variable.isExtern ? kWidestAccess : variable.alignment));
    starts[index] = end.count;
    if (!variable.isExtern) end = end + Bytes(variable.size);
  }
  return starts;
}

void findMachineAccesses(Program& program, size_t routine, const Function& function,
                         const std::vector<uint32_t>& starts) {
  AccessMerger merger(program, routine, function);
  for (size_t at = 0; at < function.statements.size(); ++at) merger.pass(at, starts[at], starts[at + 1]);
  merger.finish();
}

}  // namespace pitchlab::ptx
