#include "core/engine/ptx/access_steps.hpp"

#include <algorithm>

namespace pitchlab::ptx {

Place readPlace(const Operand& brackets, StateSpace space, Emitter& emitter) {
  require(brackets.form == Form::Address && brackets.items.size() == 1);
  const Operand& base = brackets.items.front();
  const bool isRegister = base.form == Form::Register;
  // A shared address may be in a 32-bit register.
  const bool isNarrow = isRegister && !emitter.isWide(base);
  RegisterId address = emitter.read(base, isNarrow ? kWord : kLong);
  if (isNarrow) address = emitter.compute("cvt.u64.u32", {address});
  const auto variable = base.form == Form::Name ? emitter.program().findVariable(base.name) : std::nullopt;
  const bool namesShared = variable && emitter.program().variables[*variable].space == StateSpace::Shared;
  return {address, namesShared ? StateSpace::Shared : space, isRegister ? base.value : 0};
}

Place movedPlace(Place place, RegisterId bytes, Emitter& emitter) {
  return {emitter.compute("add.u64", {place.address, bytes}), place.space, place.offset};
}

Instruction& emitAccessAt(Action action, Place place, Type type, Emitter& emitter) {
  Instruction& instruction = emitter.emit(action);
  instruction.in.back() = place.address;
  instruction.offset = place.offset;
  instruction.space = place.space;
  instruction.type = type;
  instruction.hasWideResult = type.isWide();
  return instruction;
}

std::vector<RegisterId> emitLoad(Place place, Type type, size_t count, Emitter& emitter) {
  std::vector<RegisterId> values(count);
  std::ranges::generate(values, [&] { return emitter.newRegister(); });
  Instruction& load = emitAccessAt(Action::Load, place, type, emitter);
  load.count = static_cast<uint8_t>(count);
  std::ranges::copy(values, load.out.begin());
  return values;
}

void emitStore(Place place, Type type, std::span<const RegisterId> values, Emitter& emitter) {
  Instruction& store = emitAccessAt(Action::Store, place, type, emitter);
  store.count = static_cast<uint8_t>(values.size());
  std::ranges::copy(values, store.in.begin());
}

}  // namespace pitchlab::ptx
