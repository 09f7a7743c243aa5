#include "core/engine/module/occupancy.hpp"

#include <algorithm>

#include "core/engine/module/resources.hpp"

namespace pitchlab {
namespace {

constexpr int64_t kThreadsInWarp = 32;
constexpr int64_t kMostResidentWarps = 64;
constexpr int64_t kMostResidentBlocks = 32;
constexpr int64_t kMostBlockThreads = 1024;
// CUDA keeps this much of each block's shared memory for itself.
constexpr Bytes kReservedShared{1024};

// Shared memory and the cache can be split only at certain sizes.
Bytes sharedPartition(Bytes wanted) {
  for (const int64_t kibibytes : {8, 16, 32, 64, 100, 132, 164, 196}) {
    if (Bytes(kibibytes << 10) >= wanted) return Bytes(kibibytes << 10);
  }
  return kSharedOfMultiprocessor;
}

}  // namespace

int64_t residentBlocks(const BlockNeeds& needs) {
  if (needs.threads < 1 || needs.threads > kMostBlockThreads || needs.shared > kMostOptInShared) return 0;
  const int64_t warps = (needs.threads + kThreadsInWarp - 1) / kThreadsInWarp;
  const Bytes shared = roundUp(needs.shared + kReservedShared, kSharedUnit);
  const Bytes preferred(kSharedOfMultiprocessor.count * needs.carveout / 100);
  return std::min({kMostResidentBlocks, kMostResidentWarps / warps,
                   mostThreadsWith(needs.registers) / kThreadsInWarp / warps,
                   sharedPartition(std::max(preferred, shared)) / shared});
}

}  // namespace pitchlab
