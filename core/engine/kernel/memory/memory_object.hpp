#pragma once

#include "core/engine/kernel/access_log.hpp"
#include "core/engine/kernel/order/logging.hpp"
#include "core/engine/ptx/syntax.hpp"

namespace pitchlab {

using ptx::StateSpace;

// Something that an address can lead to: a buffer, a variable of the module, a shared array, or the local memory or the
// parameters of a call. This is what the checks know of it. Its bytes are in the class that derives from it.
struct MemoryObject {
  // Constant memory counts as global memory that is read-only.
  StateSpace space = StateSpace::Global;
  // Tells apart the global and shared objects of a launch, and orders their incidents. 0 for the private ones.
  size_t id = 0;
  // For one thread, if each has its own.
  Bytes size;
  std::optional<BufferId> buffer;
  // Of a variable that is no buffer.
  std::string name;
  bool isDynamicShared = false;
  bool isReadOnly = false;
  // The blocks that kernels allocate may be very many, so they share their incidents.
  bool isOnHeap = false;
  // Why no access to it can work.
  std::optional<IncidentKind> refusal;
  Logging logging = Logging::Full;
  // Empty for a private object, and for a global one whose logging is not full.
  AccessLog log;

  // Whether no thread can see what another writes here.
  bool isPrivate() const { return space == StateSpace::Local || space == StateSpace::Parameter; }
};

// A node of BlockDetail::lineage. 0 for a value that stems from no buffer.
using Lineage = uint32_t;

// Memory that does not outlive a block: shared or local memory, or parameters. Each byte has the marks of the value
// that was stored there, so a value keeps them when it is spilled or passed.
struct Scratch : MemoryObject {
  Scratch(StateSpace where, bool hasPartForEachLane) : isPerLane(hasPartForEachLane) { space = where; }

  // If so, the lanes' parts lie one after another.
  bool isPerLane;
  bool startsAsZeros = false;
  std::vector<uint8_t> bytes;
  std::vector<ptx::Marks> marks;
  // Only while a block is being recorded.
  std::vector<Lineage> lineage;
  // With light logging: the one way in which it has been used since the barrier of that time, and whether the block has
  // updated it.
  int way = 0;
  uint32_t wayAfter = 0;
  bool hasUnloggedUpdates = false;

  size_t indexOf(size_t lane, uint64_t offset) const { return (isPerLane ? lane * size.asSize() : 0) + offset; }
  // New bytes are undefined.
  void resize(Bytes newSize, bool isRecorded) {
    size = newSize;
    bytes.resize(size.asSize() * (isPerLane ? ptx::kWarpSize : 1));
    marks.resize(bytes.size(), ptx::kUndefined);
    lineage.resize(isRecorded ? bytes.size() : 0);
  }
  void makeUndefined(size_t lane) {
    std::fill_n(bytes.data() + indexOf(lane, 0), size.count, 0);
    std::fill_n(marks.data() + indexOf(lane, 0), size.count, ptx::kUndefined);
  }
};

}  // namespace pitchlab
