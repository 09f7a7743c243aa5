#pragma once

#include "core/engine/kernel/memory/texture_fetches.hpp"
#include "core/engine/kernel/threads/arithmetic_unit.hpp"
#include "core/engine/kernel/threads/barriers.hpp"
#include "core/engine/kernel/threads/frames.hpp"

namespace pitchlab {

// Runs one block after another, and a warp at a time until it ends or reaches a barrier. Lanes that have
// branched apart form groups. The group that is furthest behind runs first, so that they meet again where their paths
// do. This is one of the orders that the GPU may take; the checks and the marks say where another would matter.
class Interpreter {
 public:
  Interpreter(Execution& execution, GlobalMemory& global);

  // Blocks must come in rising order. Both throw LaunchStopped, and give the thread that waits at the barrier of the
  // grid, or nothing once the block has ended. Only a cooperative launch has that barrier.
  std::optional<Witness> runBlock(int64_t block);
  std::optional<Witness> resumeBlock(int64_t block);

 private:
  std::optional<Witness> runWarps();
  void runWarp(Warp& warp);
  bool releaseCollectives(Warp& warp);
  // The group has been taken out of the warp. Whatever remains of it is put back.
  void runGroup(Warp& warp, Group group);
  // Those that give a bool give true if the group runs on, and false once it has been put back.
  bool perform(const WarpInstruction& issued, Group& group);
  bool branch(const WarpInstruction& issued, Group& group);
  void call(const WarpInstruction& issued, Group& group);
  bool access(const WarpInstruction& issued, Group& group);
  void fence(const WarpInstruction& issued);
  bool synchronize(const WarpInstruction& issued, Group& group);

  Execution& execution_;
  KernelMemory memory_;
  Frames frames_;
  ArithmeticUnit arithmetic_;
  TextureFetches textures_;
  std::vector<Warp> warps_;
  Barriers barriers_;
  // Whether the running group has read memory that another thread may change.
  bool hasPolled_ = false;
  // Whether any group has begun to poll since the warps last had their turns.
  bool mayBePolling_ = false;
  std::optional<Witness> gridWaiter_;
  uint64_t ticks_ = 0;
};

}  // namespace pitchlab
