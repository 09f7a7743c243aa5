#pragma once

#include <span>

#include "core/engine/ptx/emitter.hpp"

// For the statements that the decoder makes of several ordinary accesses.
namespace pitchlab::ptx {

// An address in a wide register, with what is added to it.
struct Place {
  RegisterId address = kZero;
  StateSpace space = StateSpace::Generic;
  uint64_t offset = 0;

  Place plus(uint64_t bytes) const { return {address, space, offset + bytes}; }
};

// `brackets` is the operand "[%rd1+8]".
Place readPlace(const Operand& brackets, StateSpace space, Emitter& emitter);
// The same, moved by a number of bytes in a wide register.
Place movedPlace(Place place, RegisterId bytes, Emitter& emitter);

// Leaves the values and the results to the caller.
Instruction& emitAccessAt(Action action, Place place, Type type, Emitter& emitter);
// Of one, two or four values.
std::vector<RegisterId> emitLoad(Place place, Type type, size_t count, Emitter& emitter);
void emitStore(Place place, Type type, std::span<const RegisterId> values, Emitter& emitter);

// Each gives false for a statement of another family, and throws NotModelled.
bool decodeAsynchronous(const Statement& statement, Emitter& emitter);
bool decodeMatrix(const Statement& statement, Emitter& emitter);

}  // namespace pitchlab::ptx
