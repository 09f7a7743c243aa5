#include <algorithm>

#include "core/base/text.hpp"
#include "core/engine/ptx/access_steps.hpp"

// Decodes branches, calls, barriers, fences, and what the lanes of a warp do together.
namespace pitchlab::ptx {
namespace {

// One spelling of a barrier, a shuffle, a vote or a match.
struct CollectiveForm {
  Action action;
  Collective collective;
  std::vector<Type> results;
  // For a warp, the member mask follows these. For a block, the barrier's number comes before them.
  std::vector<Type> operands;
};

const std::map<std::string_view, CollectiveForm>& collectives() {
  using enum Collective;
  constexpr Action kWarp = Action::Collective;
  constexpr Action kBlock = Action::Barrier;
  static const std::map<std::string_view, CollectiveForm> all{
      {"barrier.sync", {kBlock, Sync, {}, {}}},
      {"barrier.arrive", {kBlock, Arrive, {}, {}}},
      {"barrier.red.popc.u32", {kBlock, Count, {kWord}, {kPredicate}}},
      {"barrier.red.and.pred", {kBlock, All, {kPredicate}, {kPredicate}}},
      {"barrier.red.or.pred", {kBlock, Any, {kPredicate}, {kPredicate}}},
      {"barrier.warp.sync", {kWarp, Sync, {}, {}}},
      {"shfl.sync.up.b32", {kWarp, Up, {kWord, kPredicate}, {kWord, kWord, kWord}}},
      {"shfl.sync.down.b32", {kWarp, Down, {kWord, kPredicate}, {kWord, kWord, kWord}}},
      {"shfl.sync.bfly.b32", {kWarp, Butterfly, {kWord, kPredicate}, {kWord, kWord, kWord}}},
      {"shfl.sync.idx.b32", {kWarp, Index, {kWord, kPredicate}, {kWord, kWord, kWord}}},
      {"redux.sync.add.s32", {kWarp, Sum, {kWord}, {kWord}}},
      {"redux.sync.add.u32", {kWarp, Sum, {kWord}, {kWord}}},
      {"redux.sync.min.s32", {kWarp, SignedMin, {kWord}, {kWord}}},
      {"redux.sync.max.s32", {kWarp, SignedMax, {kWord}, {kWord}}},
      {"redux.sync.min.u32", {kWarp, UnsignedMin, {kWord}, {kWord}}},
      {"redux.sync.max.u32", {kWarp, UnsignedMax, {kWord}, {kWord}}},
      {"redux.sync.and.b32", {kWarp, And, {kWord}, {kWord}}},
      {"redux.sync.or.b32", {kWarp, Or, {kWord}, {kWord}}},
      {"redux.sync.xor.b32", {kWarp, Xor, {kWord}, {kWord}}},
      {"vote.sync.all.pred", {kWarp, All, {kPredicate}, {kPredicate}}},
      {"vote.sync.any.pred", {kWarp, Any, {kPredicate}, {kPredicate}}},
      {"vote.sync.uni.pred", {kWarp, Uniform, {kPredicate}, {kPredicate}}},
      {"vote.sync.ballot.b32", {kWarp, Ballot, {kWord}, {kPredicate}}},
      {"match.any.sync.b32", {kWarp, MatchAny, {kWord}, {kWord}}},
      {"match.any.sync.b64", {kWarp, MatchAny, {kWord}, {kLong}}},
      {"match.all.sync.b32", {kWarp, MatchAll, {kWord, kPredicate}, {kWord}}},
      {"match.all.sync.b64", {kWarp, MatchAll, {kWord, kPredicate}, {kLong}}}};
  return all;
}

// A barrier has several spellings: "bar.sync" is "barrier.cta.sync.aligned". The table has "barrier.sync".
std::string tableNameOf(const std::string& opcode) {
  if (opcode == "vote.ballot.sync.b32") return "vote.sync.ballot.b32";
  const std::vector<std::string_view> words = splitAt(opcode, ".");
  if (words.empty() || (words[0] != "bar" && words[0] != "barrier")) return opcode;
  std::string name = "barrier";
  for (size_t i = 1; i < words.size(); ++i) {
    if (words[i] != "cta" && words[i] != "aligned") name.append(".").append(words[i]);
  }
  return name;
}

void decodeCollective(const Statement& statement, const CollectiveForm& form, Emitter& emitter) {
  const std::vector<Operand>& operands = statement.operands;
  size_t next = form.results.empty() ? 0 : 1;
  // A barrier that gives no result may say how many threads it waits for.
  const bool isCounted = form.action == Action::Barrier && form.results.empty() && operands.size() == 2;
  require(isCounted || (form.collective != Collective::Arrive && operands.size() == next + form.operands.size() + 1));
  std::array<RegisterId, 5> in{};
  if (form.action == Action::Barrier) {
    in[kBarrierNumber] = emitter.read(operands[next], kWord);
    if (isCounted) in[kBarrierThreads] = emitter.read(operands.back(), kWord);
    ++next;
  } else {
    in.back() = emitter.read(operands.back(), kWord);
  }
  for (size_t i = 0; i < form.operands.size(); ++i) in.at(i) = emitter.read(operands[next + i], form.operands[i]);
  Instruction& instruction = emitter.emit(form.action);
  instruction.collective = form.collective;
  instruction.in = in;
  if (form.results.empty()) return;
  instruction.type = form.operands.front();
  const std::vector<Operand> results = itemsOf(operands.front());
  require(results.size() <= form.results.size());
  for (size_t i = 0; i < results.size(); ++i) instruction.out.at(i) = emitter.target(results[i], form.results[i]);
}

// Making a stream or an event in a kernel stores its handle. All have the same, since the model tells none apart.
void emitHandle(const CallSite& site, Emitter& emitter) {
  const std::string& name = emitter.program().routines[site.function.value_or(0)].name;
  if (name != "__cudaCDP2StreamCreateWithFlags" && name != "__cudaCDP2EventCreateWithFlags") return;
  require(site.values.size() == 3);
  const RegisterId first =
      emitter.preset({0, kLong, Origin::Parameters, 0, static_cast<uint64_t>(site.values[1].offset)});
  const RegisterId place = emitLoad({first, StateSpace::Parameter}, kLong, 1, emitter).front();
  emitStore({place}, kLong, std::array{emitter.literal(0x100, kLong)}, emitter);
}

// call (result), function, (arguments), prototype
void decodeCall(const Statement& statement, Emitter& emitter) {
  CallSite site;
  std::optional<RegisterId> pointer;
  for (const Operand& operand : statement.operands) {
    if (operand.form == Form::List) {
      for (const Operand& item : operand.items) {
        require(!emitter.isKernelParameter(item));
        site.values.push_back(emitter.placeOf(item));
      }
    } else if (operand.form == Form::Register) {
      pointer = emitter.read(operand, kLong);
    } else if (!pointer) {
      site.function = emitter.program().findRoutine(operand.name);
    }
  }
  require(site.function || pointer);
  if (site.function) emitHandle(site, emitter);
  Instruction& instruction = emitter.emit(Action::Call);
  instruction.in.back() = pointer.value_or(kZero);
  instruction.target = static_cast<uint32_t>(emitter.routine().calls.size());
  emitter.routine().calls.push_back(std::move(site));
}

// "membar.gl", "fence.sc.gpu" or "fence.acquire.cta"
void decodeFence(std::string_view opcode, Emitter& emitter) {
  const std::vector<std::string_view> words = splitAt(opcode, ".");
  const std::optional<Scope> scope = parseScope(words.back());
  const std::string_view order = words.size() == 3 ? words[1] : "sc";
  require(scope && words.size() <= 3);
  require(order == "sc" || order == "acq_rel" || order == "release" || order == "acquire");
  emitFence(emitter, scope.value_or(Scope::None), order != "acquire", order != "release");
}

// "elect.sync lane|isLeader, mask". The lowest lane is the leader.
void decodeElection(const Statement& statement, Emitter& emitter) {
  require(statement.operands.size() == 2 && statement.operands[0].form == Form::Pair);
  const RegisterId mask = emitter.read(statement.operands[1], kWord);
  const RegisterId yes = emitter.literal(kAllLanes, kPredicate);
  Instruction& ballot = emitter.emit(Action::Collective);
  ballot.collective = Collective::Ballot;
  ballot.in = {yes, kZero, kZero, kZero, mask};
  const RegisterId members = ballot.out[0] = emitter.newRegister();
  const RegisterId leader = emitter.compute("clz.b32", {emitter.compute("brev.b32", {members})});
  const RegisterId lane = emitter.preset({0, kWord, Origin::Lane});
  emitter.assign(statement.operands[0].items[1], kPredicate, emitter.compute("setp.eq.u32", {leader, lane}));
  emitter.assign(statement.operands[0].items[0], kWord, leader);
}

// The model has no time to wait for and no caches, runs one launch after another, and makes each copy at once.
bool hasNoEffect(std::string_view opcode) {
  constexpr std::array kStarts{"nanosleep.",      "prefetch.",         "prefetchu.",
                               "griddepcontrol.", "fence.proxy.async", "fence.mbarrier_init."};
  return std::ranges::any_of(kStarts, [&](const char* start) { return opcode.starts_with(start); });
}

}  // namespace

std::optional<Scope> parseScope(std::string_view word) {
  // A launch without clusters has one for each block.
  if (word == "cta" || word == "cluster") return Scope::Block;
  if (word == "gpu" || word == "gl" || word == "sys") return Scope::Device;
  return std::nullopt;
}

void emitFence(Emitter& emitter, Scope scope, bool releases, bool acquires) {
  Instruction& fence = emitter.emit(Action::Fence);
  fence.scope = scope;
  fence.releases = releases;
  fence.acquires = acquires;
}

bool decodeControl(const Statement& statement, Emitter& emitter) {
  const std::string& opcode = statement.opcode;
  if (hasNoEffect(opcode)) return true;
  if (const auto found = collectives().find(tableNameOf(opcode)); found != collectives().end()) {
    decodeCollective(statement, found->second, emitter);
  } else if (opcode == "bra" || opcode == "bra.uni") {
    require(statement.target.has_value());
    emitter.emit(Action::Branch).target = static_cast<uint32_t>(statement.target.value_or(0));
  } else if (opcode == "call" || opcode == "call.uni") {
    decodeCall(statement, emitter);
  } else if (opcode == "ret" || opcode == "ret.uni") {
    emitter.emit(emitter.routine().isKernel ? Action::Exit : Action::Return);
  } else if (opcode == "exit" || opcode == "trap") {
    emitter.emit(opcode == "exit" ? Action::Exit : Action::Trap);
  } else if (opcode.starts_with("membar.") || opcode.starts_with("fence.")) {
    decodeFence(opcode, emitter);
  } else if (opcode == "activemask.b32" && statement.operands.size() == 1) {
    emitter.emit(Action::ActiveMask).out[0] = emitter.target(statement.operands.front(), kWord);
  } else if (opcode == "elect.sync") {
    decodeElection(statement, emitter);
  } else {
    return false;
  }
  return true;
}

}  // namespace pitchlab::ptx
