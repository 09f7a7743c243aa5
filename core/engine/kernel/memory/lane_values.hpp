#pragma once

#include <cstring>

#include "core/engine/kernel/checks/warp_access.hpp"

// How values move between registers and memory of any kind.
namespace pitchlab {

struct MarkedValue {
  uint64_t bits = 0;
  Marks marks = 0;
};

// Sign-extends what a narrow signed load gives.
inline uint64_t extended(uint64_t bits, ptx::Type type) {
  const auto above = static_cast<unsigned>(64 - type.bits);
  return type.kind == 's' ? static_cast<uint64_t>(static_cast<int64_t>(bits << above) >> above) : bits;
}

template <class Value>
Value valueAt(const uint8_t* memory) {
  Value value{};
  std::memcpy(&value, memory, sizeof value);
  return value;
}

template <class Value>
void setValueAt(uint8_t* memory, Value value) {
  std::memcpy(memory, &value, sizeof value);
}

// The lanes of a register that hold values of this size.
template <class Value, class AnyRegister>
auto& lanesFor(AnyRegister& each) {
  if constexpr (sizeof(Value) == 8) {
    return each.wide;
  } else {
    return each.narrow;
  }
}

// Calls `move` with a zero of the unsigned type that has `size` bytes.
template <class Move>
void withValueOfSize(size_t size, const Move& move) {
  if (size == 4) return move(uint32_t{});
  if (size == 8) return move(uint64_t{});
  if (size == 1) return move(uint8_t{});
  move(uint16_t{});
}

// Eight neighbouring values, or one eight times.
template <class Value, class Held>
void loadOctet(const uint8_t* from, bool isRepeated, Held* to) {
  if (isRepeated) {
    const Held value = valueAt<Value>(from);
    for (size_t i = 0; i < kOctet; ++i) to[i] = value;
  } else if constexpr (sizeof(Value) == sizeof(Held)) {
    std::memcpy(to, from, kOctet * sizeof(Value));
  } else {
    const auto values = valueAt<std::array<Value, kOctet>>(from);
    for (size_t i = 0; i < kOctet; ++i) to[i] = values[i];
  }
}

// Loads a value for each of the 32 lanes of the access, from its offset in `memory`.
template <class Value, class Held>
void gatherWarp(const uint8_t* memory, const WarpAccess& access, Lanes<Held>& out) {
  const Addresses& offsets = access.place.offsets;
  const bool isRepeated = access.place.isRepeated;
  if (isRepeated || access.isContiguous()) {
    for (size_t first = 0; first < kWarpSize; first += kOctet)
      loadOctet<Value>(memory + offsets[first], isRepeated, &out[first]);
    return;
  }
#pragma GCC unroll 8
  for (size_t lane = 0; lane < kWarpSize; ++lane) out[lane] = valueAt<Value>(memory + offsets[lane]);
}

// The reverse, for any lanes. Of lanes with one address, the last wins.
template <class Value, class Held>
void scatter(const Lanes<Held>& in, const WarpAccess& access, uint8_t* memory) {
  const Addresses& offsets = access.place.offsets;
  if (!access.isContiguous()) {
    forEachLane(access.lanes, [&](size_t lane) { setValueAt(memory + offsets[lane], static_cast<Value>(in[lane])); });
    return;
  }
#pragma GCC unroll 4
  for (size_t first = 0; first < kWarpSize; first += kOctet) {
    std::array<Value, kOctet> values;
    for (size_t i = 0; i < kOctet; ++i) values[i] = static_cast<Value>(in[first + i]);
    setValueAt(memory + offsets[first], values);
  }
}

// Loads the access's lanes of a register, and leaves its marks alone.
template <class Value>
void loadValues(const uint8_t* memory, const WarpAccess& access, Register& out) {
  auto& values = lanesFor<Value>(out);
  if (access.lanes == ptx::kAllLanes) {
    gatherWarp<Value>(memory, access, values);
  } else {
    forEachLane(access.lanes, [&](size_t lane) { values[lane] = valueAt<Value>(memory + access.place.offsets[lane]); });
  }
  const ptx::Type type = access.issued.instruction.type;
  if (sizeof(Value) >= 4 || type.kind != 's') return;
  forEachLane(access.lanes, [&](size_t lane) { out.set(lane, false, extended(out.narrow[lane], type)); });
}

// Gives a lane the result of an access that has no meaning.
void leaveUndefined(const WarpInstruction& issued, size_t lane);

// Carries out one lane's atomic operation on a cell. The lane gets the old value, and the caller the new one.
MarkedValue applyAtomic(Execution& execution, const WarpAccess& access, size_t lane, MarkedValue cell);

}  // namespace pitchlab
