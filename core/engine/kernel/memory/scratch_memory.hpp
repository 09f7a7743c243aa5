#pragma once

#include "core/engine/kernel/checks/access_checks.hpp"

namespace pitchlab {

// Moves values to and from the memory that does not outlive a block. It owns the shared variables and the kernel's
// parameters. Local memory and the parameters of calls belong to the frames.
class ScratchMemory {
 public:
  explicit ScratchMemory(Execution& execution);

  const Scratch& kernelParameters() const { return parameters_; }
  std::vector<Scratch>& sharedArrays() { return shared_; }
  // Nothing unless the variable is shared.
  std::optional<uint64_t> addressOf(size_t variable) const;

  // Makes shared memory undefined, and gives how much there is of it.
  Bytes beginBlock();
  // As GlobalMemory::access, for the segment that `first` lies in.
  bool access(const WarpInstruction& issued, uint64_t first, const Addresses* addresses, LaneMask& faulted);
  // Reads at most 8 bytes, unseen by the checks.
  std::optional<MarkedValue> peek(Frame& frame, size_t lane, uint64_t address, size_t size);

 private:
  // The object that an address means, though it may miss it, and the address of its first byte.
  struct Segment {
    Scratch* scratch = nullptr;
    uint64_t base = 0;
  };

  Segment segmentOf(Frame& frame, uint64_t address);
  template <class Value>
  void moveByLane(WarpAccess& access, Scratch& scratch);
  void traceLineage(const WarpAccess& access, Scratch& scratch);

  Execution& execution_;
  AccessChecks checks_;
  Scratch parameters_{StateSpace::Parameter, false};
  // By segment. The first is the dynamic one, which all extern arrays name.
  std::vector<Scratch> shared_;
  // Of the variables that are not extern.
  std::map<size_t, size_t> segmentOfVariable_;
};

}  // namespace pitchlab
