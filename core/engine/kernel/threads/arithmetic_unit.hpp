#pragma once

#include <span>

#include "core/engine/kernel/threads/execution.hpp"

namespace pitchlab {

// Carries out the instructions that only compute, with their marks. An operation always works on all 32 lanes, so
// when some lanes are elsewhere, the result goes to a spare register and only the active lanes are copied from it.
class ArithmeticUnit {
 public:
  explicit ArithmeticUnit(Execution& execution) : execution_(execution) {}

  void calculate(const WarpInstruction& issued);
  // The same for the run of plain calculations that starts there. This is the interpreter's innermost loop.
  void calculateRun(const WarpInstruction& first, const ptx::Shortcuts::Hint& run) {
    const RegisterFile::View registers = first.frame.registers.view();
    const std::span calculations(first.frame.routine->shortcuts->calculations.data() + run.first, run.count);
    const bool isWhole = mayOverwriteAllLanes(first);
    for (const ptx::PlainCalculation& each : calculations) {
      const bool isDirect = isWhole || each.isTemporary;
      calculateInto(each, registers, isDirect ? *registers[each.out] : partial_);
      if (!isDirect) blendInto(*registers[each.out], first.lanes, each.hasWideResult);
    }
  }
  static void calculateInto(const ptx::PlainCalculation& calculation, RegisterFile::View registers, Register& result) {
    const Register& a = *registers[calculation.in[0]];
    const Register& b = *registers[calculation.in[1]];
    const Register& c = *registers[calculation.in[2]];
    const Register& d = *registers[calculation.in[3]];
    result.marks.lanes = marksOf(calculation, a.marks.lanes, b.marks.lanes, c, d.marks.lanes);
    calculation.compute(result, a, b, c, d);
  }
  // Gives all active lanes one result.
  static void broadcast(const WarpInstruction& issued, uint64_t value, Marks marks);

 private:
  // Lanes that have ended, or are not in this call, have no values to keep.
  static bool mayOverwriteAllLanes(const WarpInstruction& issued) {
    return (issued.frame.lanes & issued.warp.live & ~issued.lanes) == 0;
  }

  // A result has the marks of its operands. ptx::Action tells of the two exceptions.
  static Lanes<Marks> marksOf(const ptx::PlainCalculation& calculation, const Lanes<Marks>& a, const Lanes<Marks>& b,
                              const Register& third, const Lanes<Marks>& d) {
    const Lanes<Marks>& c = third.marks.lanes;
    const Marks kept = calculation.keptMarks;
    const Marks added = calculation.addedMarks;
    Lanes<Marks> marks;
    if (calculation.action == ptx::Action::Calculate) [[likely]] {
      for (size_t lane = 0; lane < kWarpSize; ++lane)
        marks[lane] = static_cast<Marks>(((a[lane] | b[lane] | c[lane] | d[lane]) & kept) | added);
    } else if (calculation.action == ptx::Action::Select) {
      for (size_t lane = 0; lane < kWarpSize; ++lane) {
        const auto first = static_cast<Marks>(third.narrow[lane]);
        marks[lane] = static_cast<Marks>((a[lane] & first) | (b[lane] & ~first) | c[lane]);
      }
    } else {
      for (size_t lane = 0; lane < kWarpSize; ++lane)
        marks[lane] = static_cast<Marks>((a[lane] | b[lane]) & ~(a[lane] & b[lane] & ptx::kAddress));
    }
    return marks;
  }

  template <class T>
  static void blend(Lanes<T>& target, const Lanes<T>& source, const Lanes<T>& mask) {
    Lanes<T> mixed;
    for (size_t lane = 0; lane < kWarpSize; ++lane)
      mixed[lane] = static_cast<T>((source[lane] & mask[lane]) | (target[lane] & ~mask[lane]));
    target = mixed;
  }

  void blendInto(Register& target, LaneMask lanes, bool isWide) {
    if (blended_ != lanes) {
      blended_ = lanes;
      for (size_t lane = 0; lane < kWarpSize; ++lane) narrowMask_[lane] = hasLane(lanes, lane) ? ~0U : 0;
      for (size_t lane = 0; lane < kWarpSize; ++lane)
        wideMask_[lane] = static_cast<uint64_t>(int64_t{static_cast<int32_t>(narrowMask_[lane])});
      for (size_t lane = 0; lane < kWarpSize; ++lane) marksMask_[lane] = static_cast<Marks>(narrowMask_[lane]);
    }
    if (isWide) {
      blend(target.wide, partial_.wide, wideMask_);
    } else {
      blend(target.narrow, partial_.narrow, narrowMask_);
    }
    blend(target.marks.lanes, partial_.marks.lanes, marksMask_);
  }
  void traceLineage(const WarpInstruction& issued);

  // The spare register, and the lanes that last took from it, with their mask in each width.
  Register partial_;
  Lanes<uint64_t> wideMask_{};
  Lanes<uint32_t> narrowMask_{};
  Lanes<Marks> marksMask_{};
  LaneMask blended_ = 0;
  Execution& execution_;
};

}  // namespace pitchlab
