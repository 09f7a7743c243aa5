#include "core/base/text.hpp"
#include "core/engine/ptx/addresses.hpp"
#include "core/engine/ptx/emitter.hpp"
#include "core/engine/ptx/fusion.hpp"
#include "core/engine/ptx/lanewise.hpp"

// Decodes the statements that only compute: those in the table of operations, and the special forms of mov and cvta.
namespace pitchlab::ptx {
namespace {

constexpr Type kFloat{'f', 32};

// A NaN gives 0.
template <class Real>
Real saturated(Real value) {
  return value > 0 ? std::min(value, Real{1}) : 0;
}

// The step for .ftz.
RegisterId emitFlush(Emitter& emitter, const Operation& operation, Type type, RegisterId value) {
  if (!operation.flushesDenormals || type != kFloat) return value;
  return emitter.compute(lanewise([](float a) { return flushed(a); }).compute, type, {value});
}

// The step for .sat.
RegisterId emitSaturation(Emitter& emitter, Type type, RegisterId value) {
  if (type.isWide()) return emitter.compute(lanewise([](double a) { return saturated(a); }).compute, type, {value});
  return emitter.compute(lanewise([](float a) { return saturated(a); }).compute, type, {value});
}

// Emits the operation with the steps that its modifiers ask for, before and after it.
void decodeOperation(const Statement& statement, const Operation& operation, Emitter& emitter) {
  require(statement.operands.size() == operation.operands.size() + 1);
  std::array<RegisterId, 4> in{};
  for (size_t i = 0; i < operation.operands.size(); ++i) {
    const Type type = operation.operands[i];
    in.at(i) = emitFlush(emitter, operation, type, emitter.read(statement.operands[i + 1], type));
  }
  if (operation.readsCarry) in.at(operation.operands.size()) = emitter.carry();
  // The new carry is worked out first, since the result may replace an operand, and is moved into the flag last.
  const RegisterId flag = operation.carry != nullptr ? emitter.carry() : kSink;
  const RegisterId carry = operation.carry != nullptr ? emitter.compute(operation.carry, kPredicate, in) : kZero;

  const Type type = operation.result;
  RegisterId result = emitter.compute(operation.compute, type, in);
  Instruction& instruction = emitter.routine().instructions.back();
  instruction.addedMarks = operation.isApproximate ? kApproximate : 0;
  if (statement.opcode.starts_with("selp")) instruction.action = Action::Select;
  if (statement.opcode.starts_with("sub.") && type.kind != 'f') instruction.action = Action::Subtract;
  result = emitFlush(emitter, operation, type, result);
  if (operation.saturates) result = emitSaturation(emitter, type, result);
  emitter.assign(statement.operands.front(), type, result);
  if (operation.carry == nullptr) return;
  emitter.compute("mov.pred", {carry});
  emitter.routine().instructions.back().out[0] = flag;
}

// mov.b64 %rd, {%r1, %r2}
void decodePacking(const Statement& statement, Type whole, Emitter& emitter) {
  const std::vector<Operand>& parts = statement.operands[1].items;
  const Type part{'u', whole.bits / static_cast<int>(parts.size())};
  const std::string bits = std::to_string(whole.bits);
  const std::string widen = "cvt.u" + bits + "." + part.name();
  RegisterId packed = kZero;
  for (size_t i = 0; i < parts.size(); ++i) {
    const RegisterId value = emitter.compute(widen, {emitter.read(parts[i], part)});
    const RegisterId shift = emitter.literal(i * static_cast<size_t>(part.bits), kWord);
    packed = i == 0 ? value : emitter.compute("or.b" + bits, {packed, emitter.compute("shl.b" + bits, {value, shift})});
  }
  emitter.assign(statement.operands[0], whole, packed);
}

// mov.b64 {%r1, %r2}, %rd
void decodeUnpacking(const Statement& statement, Type whole, Emitter& emitter) {
  const std::vector<Operand>& parts = statement.operands[0].items;
  const Type part{'u', whole.bits / static_cast<int>(parts.size())};
  const std::string bits = std::to_string(whole.bits);
  const std::string cut = "cvt." + part.name() + ".u" + bits;
  const RegisterId packed = emitter.read(statement.operands[1], whole);
  for (size_t i = 0; i < parts.size(); ++i) {
    const RegisterId shift = emitter.literal(i * static_cast<size_t>(part.bits), kWord);
    const RegisterId value = i == 0 ? packed : emitter.compute("shr.u" + bits, {packed, shift});
    emitter.assign(parts[i], part, emitter.compute(cut, {value}));
  }
}

// The count of an H100's multiprocessors, or the one that a block is on, which is up to the GPU.
void decodeMultiprocessor(const Operand& to, bool wantsCount, Emitter& emitter) {
  const RegisterId count = emitter.literal(132, kWord);
  const RegisterId value = wantsCount ? emitter.compute("mov.b32", {count})
                                      : emitter.compute("rem.u32", {emitter.preset({0, kWord, Origin::Block}), count});
  emitter.routine().instructions.back().addedMarks = kVarying;
  emitter.assign(to, kWord, value);
}

// A move from the clock or the multiprocessor, or to or from a vector. Gives false for any other.
bool decodeSpecialMove(const Statement& statement, Emitter& emitter) {
  const auto type = parseType(std::string_view(statement.opcode).substr(4));
  if (!type || statement.operands.size() != 2) return false;
  const Operand& to = statement.operands[0];
  const Operand& from = statement.operands[1];
  if (from.name == "%clock" || from.name == "%clock64" || from.name.starts_with("%globaltimer")) {
    Instruction& instruction = emitter.emit(Action::Clock);
    instruction.out[0] = emitter.target(to, *type);
    instruction.hasWideResult = type->isWide();
    return true;
  }
  if (from.name == "%smid" || from.name == "%nsmid") {
    decodeMultiprocessor(to, from.name == "%nsmid", emitter);
    return true;
  }
  if (to.form != Form::Vector && from.form != Form::Vector) return false;
  const size_t parts = to.items.size() + from.items.size();
  require(parts == 2 || parts == 4);
  if (from.form == Form::Vector) {
    decodePacking(statement, *type, emitter);
  } else {
    decodeUnpacking(statement, *type, emitter);
  }
  return true;
}

// Only shared memory has addresses of its own. Every other space uses generic ones.
void decodeAddressConversion(const Statement& statement, Emitter& emitter) {
  const std::vector<std::string_view> words = splitAt(statement.opcode, ".");
  require(words.size() >= 3 && words.back() == "u64" && statement.operands.size() == 2);
  const auto space = parseStateSpace(words[words.size() - 2]);
  require(space.has_value());
  const RegisterId address = emitter.read(statement.operands[1], kLong);
  const RegisterId window = emitter.literal(baseOfRegion(kSharedRegion), kLong);
  const char* shift = words[1] == "to" ? "sub.u64" : "add.u64";
  const RegisterId converted =
      space == StateSpace::Shared ? emitter.compute(shift, {address, window}) : emitter.compute("mov.b64", {address});
  emitter.assign(statement.operands[0], kLong, converted);
}

// isspacep. Constant memory has the addresses of global memory here, and is taken for it.
void decodeSpaceTest(const Statement& statement, Emitter& emitter) {
  const std::string_view name = std::string_view(statement.opcode).substr(statement.opcode.find('.') + 1);
  const auto space = parseStateSpace(name.substr(0, name.find("::")));
  require(space && statement.operands.size() == 2);
  const RegisterId address = emitter.read(statement.operands[1], kLong);
  const RegisterId region = emitter.compute("shr.u64", {address, emitter.literal(kRegionBits, kWord)});
  uint64_t wanted = kFirstMemoryRegion;
  if (space == StateSpace::Shared) wanted = kSharedRegion;
  if (space == StateSpace::Local) wanted = kLocalRegion;
  if (space == StateSpace::Parameter) wanted = kKernelParameterRegion;
  if (space == StateSpace::Constant) wanted = ~uint64_t{0};
  const char* test = space == StateSpace::Global ? "setp.ge.u64" : "setp.eq.u64";
  emitter.assign(statement.operands[0], kPredicate, emitter.compute(test, {region, emitter.literal(wanted, kLong)}));
}

}  // namespace

bool decodeComputation(const Statement& statement, Emitter& emitter) {
  if (statement.opcode.starts_with("mov.") && decodeSpecialMove(statement, emitter)) return true;
  if (statement.opcode.starts_with("cvta.")) {
    decodeAddressConversion(statement, emitter);
    return true;
  }
  if (statement.opcode.starts_with("isspacep.")) {
    decodeSpaceTest(statement, emitter);
    return true;
  }
  if (decodeFusedProduct(statement, emitter)) return true;
  const auto found = operations().find(statement.opcode);
  if (found == operations().end()) return false;
  decodeOperation(statement, found->second, emitter);
  return true;
}

}  // namespace pitchlab::ptx
