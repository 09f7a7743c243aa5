#pragma once

#include <array>

#include "core/engine/kernel/threads/execution.hpp"

namespace pitchlab {

// One load, store or atomic operation, as the lanes of a warp make it in one object of memory. An instruction whose
// lanes go to several objects makes an access for each. A texture fetch makes one for each texel of each lane. All
// accesses of one instruction have the same Execution::request.
struct WarpAccess {
  // Without `addresses`, they are those in the instruction's register. `base` is that of the object's first byte.
  WarpAccess(const WarpInstruction& by, MemoryObject& to, const Addresses* addresses, uint64_t base)
      : issued(by),
        memory(to),
        valueSize(static_cast<size_t>(by.instruction.type.bytes())),
        valueCount(by.instruction.count),
        lanes(by.lanes) {
    if (addresses == nullptr && by.instruction.hasNarrowAddress) {
      place.setOffsets(by.address().narrow, base);
    } else {
      place.setOffsets(addresses != nullptr ? *addresses : by.address().wide, base);
    }
    place.locate(lanes, size(), memory.size.asSize());
  }
  WarpAccess(const WarpInstruction& by, MemoryObject& to, size_t lane, const Region& texel)
      : issued(by), memory(to), valueSize(texel.width.asSize()), lanes(ptx::kLaneBits[lane]) {
    place.offsets[lane] = place.lowerBound = static_cast<uint64_t>(texel.offset.count);
    place.upperBound = place.lowerBound + valueSize;
    place.fits = texel.fitsIn(to.size);
    place.run = 1;
    place.isRepeated = false;
  }

  const WarpInstruction& issued;
  MemoryObject& memory;
  // Each lane moves one value, or the two or four of a vector.
  size_t valueSize;
  size_t valueCount = 1;
  // The lanes whose access takes place, and their offsets in the object.
  LaneMask lanes;
  WarpPlace place;

  // The checks set these beforehand: the lanes that the GPU would stop the kernel for, and those whose atomic
  // operation leaves a value that depends on the order of threads.
  LaneMask faulted = 0;
  LaneMask orderDependent = 0;
  // The memory sets these: the lanes whose store changed a byte or wrote it for the first time, and for each value the
  // lanes that read it where nothing had been written.
  LaneMask changed = 0;
  std::array<LaneMask, 4> unwritten{};

  ptx::Action action() const { return issued.instruction.action; }
  size_t size() const { return valueSize * valueCount; }
  Bytes offsetOf(size_t lane, size_t value = 0) const { return bytesOf(place.offsets[lane] + value * valueSize); }

  // The values of a vector go to several registers, so no run of them can be moved in one piece.
  bool isContiguous() const { return place.isContiguous() && valueCount == 1; }

  void removeLanes(LaneMask removed) {
    lanes &= ~removed;
    if (removed != 0 && lanes != 0) place.locate(lanes, size(), memory.size.asSize());
  }
};

// Watches every access of a launch, to any kind of memory, and notes incidents or fills in the report. A check sees a
// whole warp at once, and should return at once when it has nothing to do, since accesses are most of a kernel's time.
class AccessCheck {
 public:
  explicit AccessCheck(Execution& execution) : execution_(execution) {}
  virtual ~AccessCheck() = default;

  // Memory is still untouched. An earlier check may have removed some lanes, or all.
  virtual void before(WarpAccess& /*access*/) {}
  // The values have moved. Not called if no lane was left.
  virtual void after(const WarpAccess& /*access*/) {}

 protected:
  Execution& execution() const { return execution_; }
  Witness witnessOf(const WarpAccess& access, size_t lane) const {
    return execution_.witness(access.issued, lane, access.offsetOf(lane), bytesOf(access.size()));
  }
  CurrentAccess currentAccess(const WarpAccess& access) const {
    const Instruction& instruction = access.issued.instruction;
    const Warp& warp = access.issued.warp;
    const Clock& clock = execution_.clock;
    int family = instruction.scope != ptx::Scope::None ? ptx::AtomicOperation::kOrderMatters : 0;
    if (instruction.atomic != nullptr) family = instruction.atomic->family;
    const uint64_t flags = (instruction.isVolatile ? AccessStamp::kVolatile : 0) |
                           (instruction.scope == ptx::Scope::Block ? AccessStamp::kBlockScope : 0);
    return {.stamp = AccessStamp::of(clock.now, instruction.line, family, flags, warp.firstThread),
            .blockStart = clock.blockStart,
            .barrier = clock.barrier,
            .gridBarrier = clock.gridBarrier,
            .warpSync = warp.syncedAt,
            .outlivesBlocks = access.memory.space == StateSpace::Global,
            .waits = instruction.resultUse == ptx::ResultUse::Compared,
            .handOvers = execution_.handOvers.get()};
  }

 private:
  Execution& execution_;
};

}  // namespace pitchlab
