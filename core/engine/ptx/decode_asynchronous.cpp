#include <algorithm>

#include "core/base/text.hpp"
#include "core/engine/ptx/access_steps.hpp"

// Decodes what cuda::barrier, cuda::pipeline and memcpy_async come down to. An mbarrier is a word of shared memory that
// atomic operations count in, and a copy is made at once, by the thread that asks for it.
namespace pitchlab::ptx {
namespace {

using OpcodeWords = std::vector<std::string_view>;

bool hasWord(const OpcodeWords& words, std::string_view word) { return std::ranges::count(words, word) > 0; }

// An mbarrier has its phase in the lowest bit. Above it are the arrivals that each phase expects, those that this one
// still lacks, and the bytes that are under way. A thread adds to all at once.
constexpr uint64_t kExpectedUnit = 2;
constexpr uint64_t kPendingUnit = kExpectedUnit << 20U;
constexpr uint64_t kBytesUnit = kPendingUnit << 20U;

uint64_t countInBarrier(uint64_t old, uint64_t change, uint64_t /*unused*/) {
  const uint64_t counted = old + change;
  const bool isComplete = counted < kPendingUnit;
  return isComplete ? (counted ^ 1U) + counted / kExpectedUnit * kPendingUnit : counted;
}

// Counts give the same in any order.
constexpr AtomicOperation kBarrierCount{countInBarrier, countInBarrier, kLong, 11};

RegisterId emitScaled(RegisterId count, uint64_t unit, Emitter& emitter) {
  return emitter.compute("mul.lo.u64", {emitter.compute("cvt.u64.u32", {count}), emitter.literal(unit, kLong)});
}

// Hands on what the thread has done. `token` takes the barrier's state from before.
void emitCount(Place barrier, RegisterId change, const Operand* token, Emitter& emitter) {
  emitFence(emitter, Scope::Block, true, false);
  Instruction& update = emitAccessAt(Action::Atomic, barrier, kLong, emitter);
  update.atomic = &kBarrierCount;
  update.scope = Scope::Block;
  update.in[0] = change;
  if (token != nullptr) update.out[0] = emitter.target(*token, kLong);
}

// "mbarrier.arrive token, [barrier], count". With .expect_tx, the count is of bytes, and one thread arrives.
void decodeArrival(const Statement& statement, const OpcodeWords& words, StateSpace space, Emitter& emitter) {
  const std::vector<Operand>& operands = statement.operands;
  require(operands.size() == 2 || operands.size() == 3);
  const uint64_t arrival = 0 - kPendingUnit - (words[1] == "arrive_drop" ? kExpectedUnit : 0);
  RegisterId change = emitter.literal(arrival, kLong);
  if (operands.size() == 3) {
    const RegisterId count = emitter.read(operands[2], kWord);
    change = hasWord(words, "expect_tx") ? emitter.compute("add.u64", {change, emitScaled(count, kBytesUnit, emitter)})
                                         : emitScaled(count, arrival, emitter);
  }
  emitCount(readPlace(operands[1], space, emitter), change, operands.data(), emitter);
}

// "mbarrier.try_wait isOver, [barrier], token". A token and a parity both have the awaited phase in their lowest bit.
void decodeWait(const Statement& statement, const OpcodeWords& words, StateSpace space, Emitter& emitter) {
  const std::vector<Operand>& operands = statement.operands;
  require(operands.size() >= 3);
  const RegisterId awaited = hasWord(words, "parity")
                                 ? emitter.compute("cvt.u64.u32", {emitter.read(operands[2], kWord)})
                                 : emitter.read(operands[2], kLong);
  const RegisterId state = emitLoad(readPlace(operands[1], space, emitter), kLong, 1, emitter).front();
  emitter.routine().instructions.back().scope = Scope::Block;
  emitFence(emitter, Scope::Block, false, true);
  const RegisterId one = emitter.literal(1, kLong);
  const RegisterId differs = emitter.compute("and.b64", {emitter.compute("xor.b64", {state, awaited}), one});
  emitter.assign(operands[0], kPredicate, emitter.compute("setp.eq.u64", {differs, one}));
}

void decodeBarrier(const Statement& statement, const OpcodeWords& words, Emitter& emitter) {
  const std::vector<Operand>& operands = statement.operands;
  const bool isShared = std::ranges::any_of(words, [](std::string_view word) { return word.starts_with("shared"); });
  const StateSpace space = isShared ? StateSpace::Shared : StateSpace::Generic;
  const std::string_view verb = words[1];
  if (verb == "inval") return;
  if (verb == "arrive" || verb == "arrive_drop") return decodeArrival(statement, words, space, emitter);
  if (verb == "test_wait" || verb == "try_wait") return decodeWait(statement, words, space, emitter);
  require(operands.size() == 2);
  if (verb == "pending_count") {
    const RegisterId first = emitter.literal(std::countr_zero(kPendingUnit), kWord);
    const RegisterId count =
        emitter.compute("bfe.u64", {emitter.read(operands[1], kLong), first, emitter.literal(20, kWord)});
    return emitter.assign(operands[0], kWord, emitter.compute("cvt.u32.u64", {count}));
  }
  const Place barrier = readPlace(operands[0], space, emitter);
  const RegisterId count = emitter.read(operands[1], kWord);
  if (verb == "init")
    return emitStore(barrier, kLong, std::array{emitScaled(count, kExpectedUnit + kPendingUnit, emitter)}, emitter);
  require(verb == "expect_tx" || verb == "complete_tx");
  emitCount(barrier, emitScaled(count, verb == "expect_tx" ? kBytesUnit : 0 - kBytesUnit, emitter), nullptr, emitter);
}

// Of 1, 4, 8 or 16 bytes.
void emitCopy(Place to, Place from, uint64_t size, Emitter& emitter) {
  const Type type = size == 1 ? Type{'b', 8} : kWord;
  emitStore(to, type, emitLoad(from, type, std::max<size_t>(size / 4, 1), emitter), emitter);
}

// Copies as many bytes as a register says, `step` at a time.
void emitCopyLoop(Place to, Place from, RegisterId count, uint64_t step, Emitter& emitter) {
  std::vector<Instruction>& instructions = emitter.routine().instructions;
  const auto next = [&] { return static_cast<uint32_t>(instructions.size()); };
  const RegisterId size = emitter.compute("cvt.u64.u32", {count});
  const RegisterId done = emitter.compute("mov.b64", {emitter.literal(0, kLong)});
  std::vector<uint32_t> exits;
  // The lanes that the statement's own guard leaves out go round the loop.
  if (instructions.back().guard != kZero) {
    exits.push_back(next());
    Instruction& skip = emitter.emit(Action::Branch);
    skip.isGuardNegated = !skip.isGuardNegated;
  }
  const uint32_t top = next();
  const RegisterId isDone = emitter.compute("setp.ge.u64", {done, size});
  exits.push_back(next());
  Instruction& leave = emitter.emit(Action::Branch);
  leave.guard = isDone;
  leave.isGuardNegated = false;
  const Place source = movedPlace(from, done, emitter);
  emitCopy(movedPlace(to, done, emitter), source, step, emitter);
  emitter.compute("add.u64", {done, emitter.literal(step, kLong)});
  instructions.back().out[0] = done;
  emitter.emit(Action::Branch).target = top;
  for (const uint32_t at : exits) instructions[at].target = next();
}

// "cp.async.ca.shared.global [to], [from], size, taken". The bytes that are not taken become zeros.
void decodeSmallCopy(const Statement& statement, Emitter& emitter) {
  const std::vector<Operand>& operands = statement.operands;
  require((operands.size() == 3 || operands.size() == 4) && operands[2].form == Form::Integer);
  const uint64_t size = operands[2].value;
  require(size == 4 || size == 8 || size == 16);
  const Place to = readPlace(operands[0], StateSpace::Shared, emitter);
  const Place from = readPlace(operands[1], StateSpace::Global, emitter);
  if (operands.back().form == Form::Integer && operands.back().value == size) return emitCopy(to, from, size, emitter);

  // A predicate in that place says whether to take nothing.
  const RegisterId zero = emitter.literal(0, kWord);
  RegisterId taken = emitter.read(operands[3], kWord);
  if (emitter.isPredicate(operands[3]))
    taken = emitter.compute("selp.b32", {zero, emitter.literal(size, kWord), taken});
  emitStore(to, kWord, std::vector(size / 4, zero), emitter);
  emitCopyLoop(to, from, emitter.compute("and.b32", {taken, emitter.literal(size, kWord)}), size, emitter);
  emitCopyLoop(to, from, emitter.compute("and.b32", {taken, emitter.literal(size - 1, kWord)}), 1, emitter);
}

// "cp.async.bulk [to], [from], size, [barrier]". A copy to global memory has no barrier.
void decodeBulkCopy(const Statement& statement, const OpcodeWords& words, Emitter& emitter) {
  const std::vector<Operand>& operands = statement.operands;
  require(words.size() == 6 && (words[3] == "global" || words[4] == "global"));
  const bool isToShared = words[4] == "global";
  require(words[isToShared ? 3 : 4].starts_with("shared") && operands.size() == (isToShared ? 4 : 3));
  const Place to = readPlace(operands[0], isToShared ? StateSpace::Shared : StateSpace::Global, emitter);
  const Place from = readPlace(operands[1], isToShared ? StateSpace::Global : StateSpace::Shared, emitter);
  const RegisterId size = emitter.read(operands[2], kWord);
  emitCopyLoop(to, from, size, 16, emitter);
  if (!isToShared) return;
  const RegisterId change = emitScaled(size, 0 - kBytesUnit, emitter);
  emitCount(readPlace(operands[3], StateSpace::Shared, emitter), change, nullptr, emitter);
}

void decodeCopy(const Statement& statement, const OpcodeWords& words, Emitter& emitter) {
  if (hasWord(words, "commit_group") || hasWord(words, "wait_group") || hasWord(words, "wait_all")) return;
  if (words[2] == "bulk") return decodeBulkCopy(statement, words, emitter);
  if (words[2] == "ca" || words[2] == "cg") return decodeSmallCopy(statement, emitter);
  // The barrier is to wait for the thread's copies too. Only with .noinc does their end count as an arrival.
  require(words[2] == "mbarrier" && statement.operands.size() == 1);
  const StateSpace space =
      statement.opcode.find(".shared") != std::string::npos ? StateSpace::Shared : StateSpace::Generic;
  const RegisterId change = emitter.literal(hasWord(words, "noinc") ? 0 - kPendingUnit : 0, kLong);
  emitCount(readPlace(statement.operands[0], space, emitter), change, nullptr, emitter);
}

}  // namespace

bool decodeAsynchronous(const Statement& statement, Emitter& emitter) {
  const bool isBarrier = statement.opcode.starts_with("mbarrier.");
  if (!isBarrier && !statement.opcode.starts_with("cp.async.")) return false;
  const OpcodeWords words = splitAt(statement.opcode, ".");
  require(words.size() >= 3);
  if (isBarrier) {
    decodeBarrier(statement, words, emitter);
  } else {
    decodeCopy(statement, words, emitter);
  }
  return true;
}

}  // namespace pitchlab::ptx
