#pragma once

#include "core/engine/ptx/program.hpp"

// What is worked out once for each routine, so that the interpreter has less to do for each warp. None of it changes a
// result, and the routine's own instructions stay as they are for all that explains a run.
namespace pitchlab::ptx {

// A calculation with no guard that rounds to nearest, with only what the innermost loop needs.
struct PlainCalculation {
  Compute compute = nullptr;
  RegisterId out = kSink;
  std::array<RegisterId, 4> in{};
  Action action = Action::Calculate;
  Marks addedMarks = 0;
  Marks keptMarks = 0xFF;
  bool hasWideResult = false;
  // No lane reads the result outside this straight run of code, so that of idle lanes need not be kept.
  bool isTemporary = false;
};
PlainCalculation calculationOf(const Instruction& instruction);

struct Shortcuts {
  struct Hint {
    // If plain calculations start here: the instruction after them, and their place in `calculations`.
    uint32_t runEnd = 0;
    uint32_t first = 0;
    uint32_t count = 0;
    // Of a branch: nothing but jumps lies between its target and the kernel's end.
    bool leadsToExit = false;
  };

  // By instruction.
  std::vector<Hint> hints;
  std::vector<PlainCalculation> calculations;
  // Those whose result is the same in every block. They are done when a frame is made, and are in no run.
  std::vector<PlainCalculation> constants;
  // By register: one can serve all warps, since it is a temporary or has the same value in each. That keeps a block's
  // registers within the processor's nearest cache.
  std::vector<bool> isCommon;
};

Shortcuts shortcutsOf(const Routine& routine);

}  // namespace pitchlab::ptx
