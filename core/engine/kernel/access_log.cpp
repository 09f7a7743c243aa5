#include "core/engine/kernel/access_log.hpp"

#include <bit>
#include <utility>

namespace pitchlab {
namespace {

constexpr uint64_t kMany = AccessStamp::kManyThreads | AccessStamp::kManyWarps;

// An earlier access that is concurrent with this one stays, since a later one may race with it and not with this one.
void merge(AccessStamp& logged, const CurrentAccess& current) {
  if (!current.isConcurrentWith(logged)) {
    logged = current.stamp;
    return;
  }
  logged.bits |= current.isInOtherWarp(logged) ? kMany : AccessStamp::kManyThreads;
}

// Puts the access in a cell's stamp, and keeps the one that was there unless the new one can stand for it. Where single
// threads hand over to each other, it matters who came, so no two are merged.
void enter(AccessStamp& logged, DisplacedStamps& displaced, size_t cell, const CurrentAccess& current) {
  const bool isAlike = logged.isLike(current.stamp);
  if (isAlike && current.handOvers == nullptr && !logged.has(AccessStamp::kAwaited)) return merge(logged, current);
  const AccessStamp before = std::exchange(logged, current.stamp);
  if (current.isPast(before) || before.has(AccessStamp::kAwaited)) return;
  if (isAlike && !current.isUnorderedWith(before)) return;
  displaced.dropCovered(cell, current);
  displaced.add(cell, before);
}

// A plain write's kManyThreads tells of writes of the same value, which have stamps of their own.
AccessStamp ownPartOf(AccessStamp writer) { return writer.isAtomic() ? writer : writer.without(kMany); }

bool isRepeated(AccessStamp writer) { return !writer.isAtomic() && writer.has(AccessStamp::kManyThreads); }

// CurrentAccess::isConcurrentWith and merge without branches, so that they become vector instructions. A truth is all
// ones or zero.
struct OctetTest {
  explicit OctetTest(const CurrentAccess& current)
      : blockStart(current.outlivesBlocks ? current.blockStart : 0),
        barrier(current.barrier),
        gridBarrier(current.gridBarrier),
        warpSync(current.warpSync) {}

  static int64_t truth(bool isSet) { return isSet ? int64_t{-1} : 0; }
  static int64_t apart(uint64_t earlier, uint64_t own) {
    return static_cast<int64_t>((earlier ^ own) & (AccessStamp::kThread | kMany));
  }
  static int64_t isInOtherWarp(uint64_t earlier, uint64_t own) {
    return truth((apart(earlier, own) & ~int64_t{AccessStamp::kManyThreads}) > int64_t{AccessStamp::kLane});
  }
  int64_t isConcurrent(uint64_t earlier, uint64_t own) const {
    const auto time = static_cast<int64_t>(earlier >> AccessStamp::kTimeShift);
    const int64_t inBlock = isInOtherWarp(earlier, own) | (truth(apart(earlier, own) != 0) & truth(time >= warpSync));
    return (truth(time >= barrier) & inBlock) | (truth(time >= gridBarrier) & truth(time < blockStart));
  }

  // Each takes the stamps of eight neighbouring cells, and that of the first of eight lanes.
  bool meetsAny(const AccessStamp* stamps, uint64_t first) const {
    int64_t any = 0;
    for (size_t i = 0; i < kOctet; ++i) any |= isConcurrent(stamps[i].bits, first + i);
    return any != 0;
  }
  void merge(AccessStamp* readers, uint64_t first) const {
    for (size_t i = 0; i < kOctet; ++i) {
      const uint64_t earlier = readers[i].bits;
      const auto concurrent = static_cast<uint64_t>(isConcurrent(earlier, first + i));
      const auto otherWarp = static_cast<uint64_t>(isInOtherWarp(earlier, first + i));
      const uint64_t kept = earlier | AccessStamp::kManyThreads | (otherWarp & AccessStamp::kManyWarps);
      readers[i].bits = (kept & concurrent) | ((first + i) & ~concurrent);
    }
  }

  int64_t blockStart;
  int64_t barrier;
  int64_t gridBarrier;
  int64_t warpSync;
};

// Logs a whole warp's stores up to the first octet that may conflict, and gives the lanes that are left.
LaneMask writeOctets(AccessStamp* writers, const AccessStamp* readers, const Addresses& offsets, unsigned shift,
                     const CurrentAccess& current) {
  const OctetTest test(current);
  for (size_t lane = 0; lane < kWarpSize; lane += kOctet) {
    const size_t cell = offsets[lane] >> shift;
    const uint64_t first = current.stamp.bits + lane;
    if (test.meetsAny(writers + cell, first) || (readers != nullptr && test.meetsAny(readers + cell, first)))
      return ptx::kAllLanes << lane;
    for (size_t i = 0; i < kOctet; ++i) writers[cell + i].bits = first + i;
  }
  return 0;
}

}  // namespace

AccessLog::AccessLog(Bytes size, Bytes granule)
    : readers_(static_cast<size_t>(size / granule)),
      writers_(static_cast<size_t>(size / granule)),
      displacedReads_(static_cast<size_t>(size / granule) + 1),
      displacedWrites_(static_cast<size_t>(size / granule) + 1),
      shift_(static_cast<unsigned>(std::countr_zero(granule.asSize()))) {}

void AccessLog::compareRead(size_t cell, const CurrentAccess& current, Conflict& conflict) const {
  const AccessStamp writer = writers_.data()[cell];
  if (writer.time() == 0 || writer.has(AccessStamp::kUnchanged)) return;
  // Where several threads wrote the same value, it is enough to come after one of them.
  if (isRepeated(writer)) {
    const auto isOrdered = [&](AccessStamp each) { return !current.isUnorderedWith(each); };
    const auto hasOrdered = [&](const WarpStamp& each) { return each.find(isOrdered).time() != 0; };
    if (isOrdered(ownPartOf(writer)) || std::ranges::any_of(displacedWrites_.at(cell), hasOrdered)) return;
  }
  ConflictSearch search(current, false, conflict);
  search.compare(ownPartOf(writer), true);
  search.compare(displacedWrites_.at(cell), true);

  // A plain read can get its value from a cache that an earlier one filled, unless a fence has emptied that.
  if (conflict.isRace() || current.handOvers == nullptr || !current.isInOtherBlock(writer)) return;
  const auto usesCache = [](AccessStamp read) { return !read.isAtomic() && !read.has(AccessStamp::kVolatile); };
  const AccessStamp reader = readers_.data()[cell];
  const bool wasCached = reader.time() != 0 && reader.time() <= writer.time() && usesCache(reader);
  if (wasCached && usesCache(current.stamp) && !current.handOvers->hasAcquired(current.stamp.thread(), writer))
    conflict = {ownPartOf(writer), true, true};
}

Conflict AccessLog::read(size_t offset, size_t size, const CurrentAccess& current) {
  Conflict conflict;
  hasReads_ = true;
  hasMixedKinds_ = hasMixedKinds_ || current.stamp.isAtomic();
  for (size_t cell = offset >> shift_; cell <= (offset + size - 1) >> shift_; ++cell) {
    if (hasWrites_) compareRead(cell, current, conflict);
    enter(readers_.data()[cell], displacedReads_, cell, current);
    if (!current.waits || !hasWrites_) continue;
    // The thread has seen the flag, so it may go on to reset it. Others that do so race with this read.
    AccessStamp& writer = writers_.data()[cell];
    if (writer.isAtomic() || writer.has(AccessStamp::kVolatile)) writer.bits |= AccessStamp::kAwaited;
    displacedWrites_.dropSignals(cell);
  }
  return conflict;
}

PITCHLAB_WIDE_LOOPS LaneMask AccessLog::read(const WarpPlace& place, size_t size, LaneMask lanes,
                                             const CurrentAccess& current) {
  if (hasMixedKinds_ || current.stamp.isAtomic() || current.handOvers != nullptr) return lanes;
  hasReads_ = true;
  AccessStamp* readers = readers_.data();
  const AccessStamp* writers = hasWrites_ ? writers_.data() : nullptr;
  const unsigned shift = shift_;
  // The stamps of an octet are neighbours only if each lane reads one cell.
  if (place.isContiguous() && size == granule().asSize()) {
    const OctetTest test(current);
    const uint64_t own = current.stamp.bits;
    for (size_t lane = 0; lane < kWarpSize; lane += kOctet) {
      const size_t cell = place.offsets[lane] >> shift;
      if (writers != nullptr && test.meetsAny(writers + cell, own + lane)) continue;
      test.merge(readers + cell, own + lane);
      lanes &= ~(0xFFU << lane);
    }
  }
  LaneMask suspects = 0;
  const CurrentAccess ofWarp = current;
  forEachLane(lanes, [&](size_t lane) {
    const CurrentAccess own = ofWarp.byLane(lane);
    const size_t last = (place.offsets[lane] + size - 1) >> shift;
    for (size_t cell = place.offsets[lane] >> shift; cell <= last; ++cell) {
      merge(readers[cell], own);
      if (writers != nullptr && own.isConcurrentWith(writers[cell]) && !writers[cell].has(AccessStamp::kUnchanged))
        suspects |= ptx::kLaneBits[lane];
    }
  });
  return suspects;
}

void AccessLog::compareWithReads(size_t cell, ConflictSearch& search) const {
  if (!hasReads_) return;
  search.compare(readers_.data()[cell], false);
  search.compare(displacedReads_.at(cell), false);
}

void AccessLog::writeCell(size_t cell, const CurrentAccess& current, bool changesNothing, Conflict& conflict) {
  AccessStamp& writer = writers_.data()[cell];
  // To store the value that another thread has stored is harmless.
  if (changesNothing && !writer.isAtomic() && (isRepeated(writer) || current.isUnorderedWith(writer))) {
    writer.bits |= AccessStamp::kManyThreads;
    displacedWrites_.add(cell, current.stamp);
    return;
  }
  const AccessStamp before = std::exchange(writer, current.stamp);
  if (changesNothing && (before.time() == 0 || before.has(AccessStamp::kUnchanged))) {
    writer.bits |= AccessStamp::kUnchanged;
    return;
  }
  ConflictSearch search(current, true, conflict);
  search.compare(ownPartOf(before), true);
  search.compare(displacedWrites_.at(cell), true);
  compareWithReads(cell, search);
  // What would race with one of those races with this write too.
  displacedWrites_.clear(cell);
  if (!current.stamp.has(AccessStamp::kVolatile)) displacedReads_.clear(cell);
}

Conflict AccessLog::write(size_t offset, size_t size, const CurrentAccess& current, bool changesNothing) {
  Conflict conflict;
  hasWrites_ = true;
  for (size_t cell = offset >> shift_; cell <= (offset + size - 1) >> shift_; ++cell)
    writeCell(cell, current, changesNothing, conflict);
  return conflict;
}

PITCHLAB_WIDE_LOOPS LaneMask AccessLog::write(const WarpPlace& place, size_t size, LaneMask lanes, LaneMask changed,
                                              const CurrentAccess& current) {
  if (!displacedReads_.isUnused() || !displacedWrites_.isUnused()) return lanes;
  hasWrites_ = true;
  const AccessStamp* readers = hasReads_ ? readers_.data() : nullptr;
  // Only global memory has cells that a store leaves unchanged since before the launch.
  if (place.isContiguous() && size == granule().asSize() && (changed == lanes || !current.outlivesBlocks)) {
    lanes = writeOctets(writers_.data(), readers, place.offsets, shift_, current);
  }
  const CurrentAccess ofWarp = current;
  for (; lanes != 0; lanes &= lanes - 1) {
    const size_t lane = ptx::firstLane(lanes);
    const CurrentAccess own = ofWarp.byLane(lane);
    const size_t last = (place.offsets[lane] + size - 1) >> shift_;
    for (size_t cell = place.offsets[lane] >> shift_; cell <= last; ++cell) {
      AccessStamp& writer = writers_.data()[cell];
      const bool isFirst = writer.bits == 0;
      if (!isFirst && own.isConcurrentWith(writer)) return lanes;
      const bool staysUnchanged = !hasLane(changed, lane) && (isFirst || writer.has(AccessStamp::kUnchanged));
      if (!staysUnchanged && readers != nullptr && own.isConcurrentWith(readers[cell])) return lanes;
      writer.bits = own.stamp.bits | (staysUnchanged ? AccessStamp::kUnchanged : 0);
    }
  }
  return 0;
}

Conflict AccessLog::update(size_t offset, size_t size, const CurrentAccess& current) {
  Conflict conflict;
  ConflictSearch search(current, true, conflict);
  hasWrites_ = true;
  for (size_t cell = offset >> shift_; cell <= (offset + size - 1) >> shift_; ++cell) {
    AccessStamp& writer = writers_.data()[cell];
    writer = ownPartOf(writer);
    search.compare(writer, true);
    search.compare(displacedWrites_.at(cell), true);
    compareWithReads(cell, search);
    // A thread that acts on its ticket knows which updates came before it, and so stands for them.
    if (current.waits) {
      displacedWrites_.dropSignals(cell);
      if (writer.isAtomic() || writer.has(AccessStamp::kVolatile)) writer = {};
    }
    enter(writer, displacedWrites_, cell, current);
  }
  hasMixedKinds_ = hasMixedKinds_ || !displacedWrites_.isUnused();
  return conflict;
}

Witness witnessFromStamp(AccessStamp stamp, const BlockTimes& times, Bytes offset, Bytes size, bool isWrite) {
  return {{times.blockAt(stamp.time()), stamp.thread()}, stamp.line(), offset, size, isWrite};
}

std::optional<Witness> VisitLog::lastAccessTo(Bytes offset) const {
  if (offset < Bytes(0) || offset >= size) return std::nullopt;
  const bool isWrite = wasWritten && writers.data()[offset / granule].time() != 0;
  const AccessStamp stamp = (isWrite ? writers : readers).data()[offset / granule];
  if (stamp.time() == 0) return std::nullopt;
  const int64_t block = times ? times->blockAt(stamp.time()) : stamp.time() - 1;
  return Witness{{block, stamp.thread()}, stamp.line(), offset, granule, isWrite};
}

}  // namespace pitchlab
