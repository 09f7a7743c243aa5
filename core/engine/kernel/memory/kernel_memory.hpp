#pragma once

#include "core/engine/kernel/memory/global_memory.hpp"
#include "core/engine/kernel/memory/scratch_memory.hpp"

namespace pitchlab {

// All memory that a block's threads can address. It sorts an instruction's lanes by the object that each points to, and
// hands every part to global or to scratch memory, which move the values while the checks watch. An address that leads
// to no object at all is noted here.
class KernelMemory {
 public:
  KernelMemory(Execution& execution, GlobalMemory& global)
      : execution_(execution), global_(global), scratch_(execution) {}

  GlobalMemory& global() { return global_; }
  ScratchMemory& scratch() { return scratch_; }
  // Of a variable of the module.
  uint64_t addressOf(size_t variable);

  // A load, a store or an atomic operation. Gives the lanes that fault.
  LaneMask access(const WarpInstruction& issued) {
    const ptx::LaneMarks& marks = issued.address().marks;
    execution_.noteSteering(issued.address(), issued);
    ++execution_.request;
    // Mostly all lanes have real pointers, and are inside the object that the first one points to.
    LaneMask faulted = 0;
    if ((marks.allOf(issued.lanes) & ptx::kAddress) != 0 && (marks.anyOf(issued.lanes) & ptx::kUndefined) == 0) {
      const uint64_t first = genericAddressOf(issued, ptx::firstLane(issued.lanes));
      const uint64_t region = ptx::regionOf(first);
      GlobalObject* object = region >= ptx::kFirstMemoryRegion ? global_.objects().in(region) : nullptr;
      if (reaches(issued.instruction.space, region, object != nullptr)) {
        const bool isDone = object != nullptr ? global_.access(issued, *object, nullptr, faulted)
                                              : scratch_.access(issued, first, nullptr, faulted);
        if (isDone) return faulted;
      }
    }
    return accessByObject(issued);
  }
  // Reads at most 8 bytes, unseen by the checks.
  std::optional<MarkedValue> peek(Frame& frame, size_t lane, uint64_t address, size_t size);

 private:
  // Whether an instruction that names this state space can reach the region.
  static bool reaches(StateSpace space, uint64_t region, bool holdsGlobalObject) {
    const bool isShared = region == ptx::kSharedRegion;
    const bool isLocal = region == ptx::kLocalRegion;
    const bool isParameter = isLocal || region == ptx::kKernelParameterRegion;
    if (space == StateSpace::Shared) return isShared;
    if (space == StateSpace::Local) return isLocal;
    if (space == StateSpace::Parameter) return isParameter;
    return holdsGlobalObject || (space == StateSpace::Generic && (isShared || isParameter));
  }

  // A shared address has 32 bits, and counts from the start of its region.
  static uint64_t genericAddressOf(const WarpInstruction& issued, size_t lane) {
    const Instruction& instruction = issued.instruction;
    const uint64_t address = issued.address().get(lane, !instruction.hasNarrowAddress) + instruction.offset;
    if (instruction.space != StateSpace::Shared) return address;
    return ptx::baseOfRegion(ptx::kSharedRegion) + static_cast<uint32_t>(address);
  }

  LaneMask accessByObject(const WarpInstruction& issued);

  Execution& execution_;
  GlobalMemory& global_;
  ScratchMemory scratch_;
};

}  // namespace pitchlab
