#pragma once

#include "core/engine/kernel/steps/block_steps.hpp"
#include "core/engine/kernel/threads/warp.hpp"

namespace pitchlab {

class KernelMemory;
struct WarpAccess;

// Watches the interpreter while it runs one block, and writes down its steps, its variables and the values that it
// moves.
class StepRecorder {
 public:
  StepRecorder(BlockSteps& block, int64_t threads);

  // Throws LaunchStopped once the block has done more than is kept.
  void beforeInstruction(const WarpInstruction& issued, KernelMemory& memory);
  // For the block's latest event, before its access takes place.
  void noteEvent();
  void noteLocalStore(const WarpAccess& access, const Scratch& locals);
  // Every warp has had its turn.
  void endRound() { ++round_; }

 private:
  struct Bound {
    uint16_t variable = 0;
    const ptx::SourceVariable::Binding* binding = nullptr;
  };
  // By instruction.
  using Bindings = std::vector<std::vector<Bound>>;

  struct WarpState {
    const Frame* frame = nullptr;
    bool hasBranched = false;
    // The latest values, by the depth of the call and the variable.
    std::map<std::pair<size_t, uint16_t>, Lanes<uint64_t>> values;
  };

  const Bindings& bindingsOf(const ptx::Routine& routine);
  void noteBinding(const WarpInstruction& issued, WarpState& warp, Bound bound);
  void addChange(int thread, ThreadChange change, bool isNew);
  void followLine(const WarpInstruction& issued, WarpState& warp);
  EventValue valueOf(const MemoryEvent& event) const;

  BlockSteps& block_;
  std::vector<WarpState> warps_;
  std::map<const ptx::Routine*, Bindings> bindings_;
  // Those of the running instruction.
  KernelMemory* memory_ = nullptr;
  Frame* frame_ = nullptr;
  // The writes from this event on still hold the value that they replace.
  size_t firstOpenEvent_ = 0;
  size_t changes_ = 0;
  uint32_t round_ = 0;
};

}  // namespace pitchlab
