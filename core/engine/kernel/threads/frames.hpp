#pragma once

#include <unordered_map>

#include "core/engine/kernel/memory/kernel_memory.hpp"

namespace pitchlab {

// Gives each call its registers and local memory. A warp keeps its frames from block to block, so that most
// registers that stand for literals and indices are filled only once.
class Frames {
 public:
  Frames(Execution& execution, KernelMemory& memory) : execution_(execution), memory_(memory) {}

  // Gives the kernel's frame, ready for the block that the execution is at.
  Frame& startKernel(Warp& warp);
  // For the call instruction with the index `at`. Gives the function's frame, with the arguments passed.
  Frame& call(const WarpInstruction& issued, uint32_t at, const ptx::Routine& function);
  // Passes the results back.
  static void leave(Frame& frame, LaneMask lanes);

 private:
  Frame& freeFrame(const WarpInstruction& issued, const ptx::Routine& routine);
  void fill(Frame& frame, const Warp& warp, const ptx::Preset& preset) const;
  MarkedValue uniformValue(const Frame& frame, const ptx::Preset& preset) const;
  void enter(Frame& frame, const Warp& warp, LaneMask lanes);
  void checkStack(const Frame& frame, const WarpInstruction& issued);

  Execution& execution_;
  KernelMemory& memory_;
  // Stands in for a frame while the kernel has none yet.
  Frame noFrame_;
  std::unordered_map<const ptx::Routine*, CommonRegisters> common_;
  Bytes allocated_;
  // The stack that the GPU takes for each call and those around it. Only kept if the launch has a limit.
  std::unordered_map<const Frame*, Bytes> stackInUse_;
};

}  // namespace pitchlab
