#pragma once

#include <algorithm>
#include <cstdint>
#include <memory>
#include <vector>

namespace pitchlab {

// When each block began to run, or went on after a barrier of the grid.
struct BlockTimes {
  std::vector<uint32_t> starts;
  std::vector<int64_t> blocks;

  int64_t blockAt(uint32_t time) const {
    return blocks[static_cast<size_t>(std::ranges::upper_bound(starts, time) - starts.begin() - 1)];
  }
};

// Counts the points at which threads synchronize: each start of a block, barrier, collective and fence. A worker runs
// one block after another, so a time also names its block.
struct Clock {
  uint32_t now = 0;
  // When the running block began, and when it last passed a barrier or began.
  uint32_t blockStart = 0;
  uint32_t barrier = 0;
  // The first time after the grid's last barrier, or else the first of all.
  uint32_t gridBarrier = 1;
  std::shared_ptr<BlockTimes> blocks = std::make_shared<BlockTimes>();
};

// What each tick of the clock counts for in the budget of instructions, at the least.
inline constexpr int64_t kTickCost = 4;

// Who made an access, when and how, packed in one word so that eight are compared at once. From the top: 29 bits of
// time, 15 of the source line, 4 of the atomic family, 6 flags and 10 bits of the thread in its block.
struct AccessStamp {
  uint64_t bits = 0;

  static constexpr uint64_t kThread = 0x3FF;
  static constexpr uint64_t kLane = 0x1F;
  // Other threads came too, in the same way. If they wrote without atomics, then all wrote the same value.
  static constexpr uint64_t kManyThreads = 0x400;
  // Some of those are in another warp.
  static constexpr uint64_t kManyWarps = 0x800;
  static constexpr uint64_t kVolatile = 0x1000;
  // It is atomic only towards its own block.
  static constexpr uint64_t kBlockScope = 0x2000;
  // All writes so far have left the value that was there before the launch, so no reader can tell when they came.
  static constexpr uint64_t kUnchanged = 0x4000;
  // A write of a flag, which a waiting thread has seen.
  static constexpr uint64_t kAwaited = 0x8000;
  static constexpr unsigned kAtomicShift = 16;
  static constexpr unsigned kLineShift = 20;
  static constexpr unsigned kTimeShift = 35;
  // A launch ends here, with room for the ticks that come before the clock is next looked at.
  static constexpr uint32_t kLastTime = (1U << (64 - kTimeShift)) - (1U << 20U);

  static AccessStamp of(uint32_t time, int line, int atomic, uint64_t flags, int thread) {
    return {uint64_t{time} << kTimeShift | static_cast<uint64_t>(std::min(line, 0x7FFF)) << kLineShift |
            static_cast<uint64_t>(atomic) << kAtomicShift | flags | static_cast<uint64_t>(thread)};
  }
  // 0 if nothing came here.
  uint32_t time() const { return static_cast<uint32_t>(bits >> kTimeShift); }
  int line() const { return static_cast<int>(bits >> kLineShift & 0x7FFFU); }
  // The family of an atomic access, or 0.
  int atomic() const { return static_cast<int>(bits >> kAtomicShift & 0xFU); }
  bool isAtomic() const { return atomic() != 0; }
  int thread() const { return static_cast<int>(bits & kThread); }
  bool has(uint64_t flags) const { return (bits & flags) != 0; }
  AccessStamp without(uint64_t flags) const { return {bits & ~flags}; }
  // Whether both are plain, or both are atomic with the same scope. Then they race with the same kinds of access.
  bool isLike(AccessStamp other) const {
    return isAtomic() == other.isAtomic() && has(kBlockScope) == other.has(kBlockScope);
  }
};

}  // namespace pitchlab
