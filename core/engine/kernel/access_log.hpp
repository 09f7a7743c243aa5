#pragma once

#include "core/engine/kernel/launch_report.hpp"
#include "core/engine/kernel/memory/warp_addresses.hpp"
#include "core/engine/kernel/order/conflict.hpp"

// Who touched each piece of memory, and when. That finds races, and tells afterwards what a launch covered.
namespace pitchlab {

// A reader and a writer for each cell of one object. Where only barriers order threads, one stamp can stand for all
// accesses of its kind: it keeps the earliest that nothing has ordered, and flags say whether other threads or warps
// came too. What a stamp cannot stand for is kept beside it. Offsets and sizes are in bytes, and must lie inside.
class AccessLog {
 public:
  AccessLog() = default;
  // `granule` is the size of a cell, a power of two. No store may be smaller, or neighbours would seem to race.
  AccessLog(Bytes size, Bytes granule);

  // These log an access, and give what it conflicts with.
  Conflict read(size_t offset, size_t size, const CurrentAccess& current);
  // For a warp's aligned reads. Gives the lanes that are left for the other read(), since they may conflict.
  LaneMask read(const WarpPlace& place, size_t size, LaneMask lanes, const CurrentAccess& current);
  Conflict write(size_t offset, size_t size, const CurrentAccess& current, bool changesNothing);
  // For a warp's aligned stores, of which those in `changed` altered memory. Logs them up to the first that may
  // conflict, and gives the lanes that are left for the other write().
  LaneMask write(const WarpPlace& place, size_t size, LaneMask lanes, LaneMask changed, const CurrentAccess& current);
  // For an atomic operation or an atomic store.
  Conflict update(size_t offset, size_t size, const CurrentAccess& current);

  // The runs of cells that were read or written, in rising order, from `first` to `end`.
  template <class Found>
  void forEachRun(bool ofWrites, size_t first, size_t end, const Found& found) const {
    if (!(ofWrites ? hasWrites_ : hasReads_)) return;
    const AccessStamp* stamps = (ofWrites ? writers_ : readers_).data();
    for (size_t at = first; at < end; ++at) {
      const size_t start = at;
      while (at < end && stamps[at].time() != 0) ++at;
      if (at > start) found(start, at);
    }
  }
  AccessStamp stampAt(Bytes offset, bool ofWrites) const {
    return (ofWrites ? writers_ : readers_).data()[offset.asSize() >> shift_];
  }
  ZeroedArray<AccessStamp> stamps(bool ofWrites) const { return (ofWrites ? writers_ : readers_).share(); }
  Bytes granule() const { return Bytes(int64_t{1} << shift_); }

 private:
  void compareRead(size_t cell, const CurrentAccess& current, Conflict& conflict) const;
  void compareWithReads(size_t cell, ConflictSearch& search) const;
  void writeCell(size_t cell, const CurrentAccess& current, bool changesNothing, Conflict& conflict);

  ZeroedArray<AccessStamp> readers_;
  ZeroedArray<AccessStamp> writers_;
  DisplacedStamps displacedReads_;
  DisplacedStamps displacedWrites_;
  unsigned shift_ = 0;
  // An untouched side is never looked at, so its pages cost nothing.
  bool hasReads_ = false;
  bool hasWrites_ = false;
  // Whether any cell has been read atomically, or has a plain write behind an atomic one.
  bool hasMixedKinds_ = false;
};

Witness witnessFromStamp(AccessStamp stamp, const BlockTimes& times, Bytes offset, Bytes size, bool isWrite);

// What remains of a buffer's stamps after the launch, so that the window can say which thread came to a byte.
struct VisitLog {
  ZeroedArray<AccessStamp> readers;
  ZeroedArray<AccessStamp> writers;
  Bytes size;
  Bytes granule;
  // False if a fault undid the writes.
  bool wasWritten = false;
  // Null if a stamp's time is one more than its block.
  std::shared_ptr<const BlockTimes> times;

  std::optional<Witness> lastAccessTo(Bytes offset) const;
};

}  // namespace pitchlab
