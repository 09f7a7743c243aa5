#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <vector>

#include "core/engine/ptx/syntax.hpp"

namespace pitchlab {

// The first 4096 tries pair each of 64 edge values with each. The rest are near an edge, or random.
inline constexpr size_t kTries = 6144;
inline constexpr size_t kMostOperands = 4;

// Each has operand values of its own: integers, floats, doubles, and pairs of half and of bfloat16.
inline constexpr std::array<ptx::Type, 5> kFamilies{{{'b', 64}, {'f', 32}, {'f', 64}, {'h', 32}, {'g', 32}}};
size_t familyOf(ptx::Type type);

// The bits of an operand in each try. They are the same on every machine.
const std::vector<uint64_t>& operandValues(ptx::Type type, size_t operand);

}  // namespace pitchlab
