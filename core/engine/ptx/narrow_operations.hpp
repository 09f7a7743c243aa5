#pragma once

#include "core/engine/ptx/lanewise.hpp"
#include "core/language/narrow_reals.hpp"

// The instructions on values that are narrower than a register: half, bfloat16, fp8, and integers packed in a word.
namespace pitchlab::ptx {

template <class Format>
constexpr Type narrowType(int count = 1) {
  return {std::is_same_v<Format, HalfFormat> ? 'h' : 'g', 16 * count};
}

inline uint16_t lowHalf(uint32_t word) { return static_cast<uint16_t>(word); }
inline uint16_t highHalf(uint32_t word) { return static_cast<uint16_t>(word >> 16U); }
inline uint32_t bothHalves(uint16_t low, uint16_t high) { return uint32_t{high} << 16U | low; }

// Such values are computed with as integers, so `lanewise` cannot tell their types.
inline Operation withTypes(Operation operation, Type result, Type operands) {
  operation.result = result;
  std::ranges::fill(operation.operands, operands);
  return operation;
}

void addHalfOperations(Operations& table);
void addHalfAtomics(Atomics& table);
void addHalfConversions(Operations& table);
void addPackedOperations(Operations& table);

}  // namespace pitchlab::ptx
