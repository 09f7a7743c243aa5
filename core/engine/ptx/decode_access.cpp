#include <algorithm>

#include "core/base/text.hpp"
#include "core/engine/ptx/access_steps.hpp"

// Decodes loads, stores and atomic operations.
namespace pitchlab::ptx {
namespace {

using Words = std::vector<std::string_view>;

// The model has no caches.
bool isHint(std::string_view word) {
  static const Words kHints = splitAt("nc ca cg cs lu cv wb wt weak mmio", " ");
  return std::ranges::count(kHints, word) > 0 || word.starts_with("L1::") ||
         (word.starts_with("L2::") && word != "L2::cache_hint");
}

// What the modifiers of "ld.global.v2.f32" or "atom.shared.add.u32" say. Others are left in `rest`.
struct Modifiers {
  Type type;
  StateSpace space = StateSpace::Generic;
  uint8_t count = 1;
  bool isVolatile = false;
  Scope scope = Scope::None;
  bool releases = false;
  bool acquires = false;
  Words rest;

  explicit Modifiers(const Words& words) {
    const auto last = parseType(words.back());
    require(last && last->kind != 'p');
    type = last.value_or(type);
    for (size_t i = 1; i + 1 < words.size(); ++i) {
      if (const auto named = parseStateSpace(words[i].substr(0, words[i].find("::")))) {
        space = *named;
      } else if (words[i] == "v2" || words[i] == "v4") {
        count = words[i] == "v2" ? 2 : 4;
      } else if (words[i] == "volatile") {
        isVolatile = true;
      } else if (const auto reach = parseScope(words[i])) {
        scope = *reach;
      } else if (words[i] == "release" || words[i] == "acquire" || words[i] == "acq_rel") {
        releases = words[i] != "acquire";
        acquires = words[i] != "release";
      } else if (words[i] != "relaxed" && !isHint(words[i])) {
        rest.push_back(words[i]);
      }
    }
    require(type.bytes() * count <= 16);
    if (scope == Scope::None && (words[0] == "atom" || words[0] == "red")) scope = Scope::Device;
  }
};

// Leaves the values and the results to the caller. `brackets` is the operand "[%rd1+8]".
Instruction& emitAccess(Action action, const Modifiers& modifiers, const Operand& brackets, Emitter& emitter) {
  // A 32-bit address in shared memory is taken as it is, which saves a step that would widen it.
  const bool isNarrow = modifiers.space == StateSpace::Shared && brackets.items.size() == 1 &&
                        brackets.items[0].form == Form::Register && !emitter.isWide(brackets.items[0]);
  const Place place = isNarrow ? Place{emitter.read(brackets.items[0], kWord), modifiers.space, brackets.items[0].value}
                               : readPlace(brackets, modifiers.space, emitter);
  Instruction& instruction = emitAccessAt(action, place, modifiers.type, emitter);
  instruction.hasNarrowAddress = isNarrow;
  instruction.count = modifiers.count;
  instruction.isVolatile = modifiers.isVolatile;
  instruction.scope = modifiers.scope;
  return instruction;
}

// A kernel's parameters are the same for all threads, so their values are presets.
bool decodeKernelParameter(const Statement& statement, const Modifiers& modifiers, Emitter& emitter) {
  const std::vector<Operand>& inside = statement.operands[1].items;
  if (inside.size() != 1 || !emitter.isKernelParameter(inside.front())) return false;
  const Span place = emitter.placeOf(inside.front());
  uint64_t offset = inside.front().value;
  const auto size = static_cast<uint64_t>(modifiers.type.bytes());
  for (const Operand& result : itemsOf(statement.operands[0])) {
    require(std::cmp_less(offset, place.size) && std::cmp_less_equal(offset + size, place.size));
    const RegisterId value =
        emitter.preset({0, modifiers.type, Origin::KernelParameter, 0, static_cast<uint64_t>(place.offset) + offset});
    emitter.assign(result, modifiers.type, emitter.compute(modifiers.type.isWide() ? "mov.b64" : "mov.b32", {value}));
    offset += size;
  }
  return true;
}

void decodeLoad(const Statement& statement, const Modifiers& modifiers, Emitter& emitter) {
  require(modifiers.rest.empty() && statement.operands.size() == 2);
  const std::vector<Operand> results = itemsOf(statement.operands[0]);
  require(results.size() == modifiers.count);
  if (decodeKernelParameter(statement, modifiers, emitter)) return;
  Instruction& instruction = emitAccess(Action::Load, modifiers, statement.operands[1], emitter);
  for (size_t i = 0; i < results.size(); ++i) instruction.out.at(i) = emitter.target(results[i], modifiers.type);
}

void decodeStore(const Statement& statement, const Modifiers& modifiers, Emitter& emitter) {
  require(modifiers.rest.empty() && statement.operands.size() == 2);
  const std::vector<Operand> values = itemsOf(statement.operands[1]);
  require(values.size() == modifiers.count);
  std::array<RegisterId, 4> in{};
  for (size_t i = 0; i < values.size(); ++i) in.at(i) = emitter.read(values[i], modifiers.type);
  std::ranges::copy(in, emitAccess(Action::Store, modifiers, statement.operands[0], emitter).in.begin());
}

// "atom.add.u32 %r1, [%rd1], 1". `red` is the same without a result. Each element of a vector is atomic by itself.
void decodeAtomic(const Statement& statement, const Modifiers& modifiers, bool hasResult, Emitter& emitter) {
  std::string name;
  for (const std::string_view word : modifiers.rest) name.append(word).append(".");
  const auto found = atomicOperations().find(name + modifiers.type.name());
  const size_t address = hasResult ? 1 : 0;
  const size_t values = name == "cas." ? 2 : 1;
  require(found != atomicOperations().end() && statement.operands.size() == address + 1 + values);
  const auto elementOf = [&](size_t operand, size_t element) {
    const std::vector<Operand> items = itemsOf(statement.operands[operand]);
    require(items.size() == modifiers.count);
    return items[element];
  };
  for (size_t element = 0; element < modifiers.count; ++element) {
    std::array<RegisterId, 2> in{};
    for (size_t i = 0; i < values; ++i) in.at(i) = emitter.read(elementOf(address + 1 + i, element), modifiers.type);
    Instruction& instruction = emitAccess(Action::Atomic, modifiers, statement.operands[address], emitter);
    std::ranges::copy(in, instruction.in.begin());
    instruction.count = 1;
    instruction.offset += element * static_cast<size_t>(modifiers.type.bytes());
    instruction.atomic = &found->second;
    if (hasResult) instruction.out[0] = emitter.target(elementOf(0, element), modifiers.type);
  }
}

}  // namespace

bool decodeAccess(const Statement& statement, Emitter& emitter) {
  const Words words = splitAt(statement.opcode, ".");
  if (words.size() < 2) return false;
  const bool isLoad = words[0] == "ld" || words[0] == "ldu";
  if (!isLoad && words[0] != "st" && words[0] != "atom" && words[0] != "red") return false;

  // An access that releases has a fence before it, and one that acquires has a fence after it.
  const Modifiers modifiers(words);
  if (modifiers.releases) emitFence(emitter, modifiers.scope, true, false);
  if (isLoad) {
    decodeLoad(statement, modifiers, emitter);
  } else if (words[0] == "st") {
    decodeStore(statement, modifiers, emitter);
  } else {
    decodeAtomic(statement, modifiers, words[0] == "atom", emitter);
  }
  if (modifiers.acquires) emitFence(emitter, modifiers.scope, false, true);
  return true;
}

}  // namespace pitchlab::ptx
