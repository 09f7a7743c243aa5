#pragma once

#include "core/base/units.hpp"

// How many blocks the measured device can hold at once.
namespace pitchlab {

inline constexpr int64_t kMultiprocessors = 132;
// The shared memory of a block: as a rule, and at most if its kernel opts in.
inline constexpr Bytes kUsualShared{48 << 10};
inline constexpr Bytes kMostOptInShared{227 << 10};
inline constexpr Bytes kSharedOfMultiprocessor{228 << 10};
inline constexpr Bytes kSharedUnit{128};

struct BlockNeeds {
  int64_t threads = 1;
  // Of each thread. 0 if not known.
  int64_t registers = 0;
  // Static and dynamic.
  Bytes shared;
  // cudaFuncAttributePreferredSharedMemoryCarveout, in percent.
  int carveout = 100;
};

// On one multiprocessor. 0 if not even one block fits.
int64_t residentBlocks(const BlockNeeds& needs);

}  // namespace pitchlab
