#pragma once

#include <memory>
#include <vector>

#include "core/engine/kernel/memory/memory_object.hpp"
#include "core/engine/ptx/shortcuts.hpp"

// The state of a warp while its block runs.
namespace pitchlab {

using ptx::Instruction;
using ptx::Marks;
using ptx::Register;

// The registers that a block's frames of one routine have in common, and the block whose index they hold.
struct CommonRegisters {
  std::vector<Register> registers;
  int64_t block = -1;
};

// A frame's registers. It has only some of them for itself.
class RegisterFile {
 public:
  using View = Register* const*;

  RegisterFile() = default;
  // `common` has one for each that `isCommon` names, and must outlive this.
  RegisterFile(const std::vector<bool>& isCommon, std::vector<Register>& common)
      : own_(isCommon.size() - common.size()) {
    Register* nextCommon = common.data();
    Register* nextOwn = own_.data();
    all_.reserve(isCommon.size());
    for (const bool each : isCommon) all_.push_back(each ? nextCommon++ : nextOwn++);
  }

  Register& operator[](ptx::RegisterId id) const { return *all_[id]; }
  View view() const { return all_.data(); }

 private:
  std::vector<Register> own_;
  std::vector<Register*> all_;
};

// One call of a function, or of the kernel, by some lanes of a warp.
struct Frame {
  const ptx::Routine* routine = nullptr;
  RegisterFile registers;
  CommonRegisters* common = nullptr;
  // For each register. Only while a block is being recorded.
  std::vector<Lanes<Lineage>> lineage;
  Scratch locals{StateSpace::Local, true};
  // The function's own parameters and results, and those of the calls that it makes.
  Scratch parameters{StateSpace::Parameter, true};
  // Those that have entered and not returned. Without any, the frame is free for another call.
  LaneMask lanes = 0;
  Frame* caller = nullptr;
  // The index of the call among the caller's instructions.
  uint32_t callAt = 0;
  // 0 for the kernel.
  size_t depth = 0;
  // A bound on the stack that the GPU needs for this call and those around it.
  int64_t stackBytes = 0;
};

// Lanes that are at the same instruction of the same call. A warp starts as one group, which a branch may split.
struct Group {
  enum class State : uint8_t {
    Ready,
    // It loops on memory that another thread may change, so it lets the others go first.
    Polling,
    // It waits for other lanes at a shuffle, a vote or a __syncwarp.
    AtCollective,
    AtBarrier,
    // It waits for the other blocks of a cooperative launch.
    AtGridBarrier,
  };
  Frame* frame = nullptr;
  uint32_t next = 0;
  LaneMask lanes = 0;
  State state = State::Ready;

  const Instruction& instruction() const { return frame->routine->instructions[next]; }
};

// The lanes that came to a collective, with the mask that each gave.
struct Meeting {
  LaneMask lanes = 0;
  uint32_t time = 0;
  int line = 0;
  Lanes<LaneMask> masks{};
};

// Lanes that have ended, with the last instruction of the kernel that they carried out.
struct Departure {
  LaneMask lanes = 0;
  uint32_t last = 0;
};

struct Warp {
  int firstThread = 0;
  // The lanes that the block has, and those that have not ended.
  LaneMask present = 0;
  LaneMask live = 0;
  // These branched on an undefined value, so nothing that they write is defined.
  LaneMask onUndefinedPath = 0;
  // These lie in the grid's first corner, where strides are measured.
  LaneMask inCorner = 0;
  // The time of the last __syncwarp of all its lanes.
  uint32_t syncedAt = 0;
  // Its last __syncwarp of only some, and its last shuffle or vote.
  Meeting partialSync;
  Meeting exchange;
  // Since the block's last barrier.
  std::vector<Departure> departures;
  std::vector<Group> groups;
  std::vector<std::unique_ptr<Frame>> frames;

  WarpLanes some(LaneMask lanes) const { return {firstThread, lanes, syncedAt}; }
};

// One instruction, as it is issued to some lanes of a warp.
struct WarpInstruction {
  const Instruction& instruction;
  Warp& warp;
  Frame& frame;
  LaneMask lanes;

  const Register& in(size_t index) const { return frame.registers[instruction.in[index]]; }
  Register& out(size_t index) const { return frame.registers[instruction.out[index]]; }
  const Register& address() const { return frame.registers[instruction.address()]; }
  const ptx::CallSite& callSite() const { return frame.routine->calls[instruction.target]; }
  uint32_t index() const { return static_cast<uint32_t>(&instruction - frame.routine->instructions.data()); }
  int thread(size_t lane) const { return warp.firstThread + static_cast<int>(lane); }
  WarpInstruction withLanes(LaneMask some) const { return {instruction, warp, frame, some}; }

  void setResult(size_t index, size_t lane, uint64_t bits, Marks marks) const {
    out(index).set(lane, instruction.hasWideResult, bits);
    out(index).marks.lanes[lane] = marks;
  }
};

inline WarpInstruction issuedBy(Warp& warp, const Group& group) {
  return {group.instruction(), warp, *group.frame, group.lanes};
}

}  // namespace pitchlab
