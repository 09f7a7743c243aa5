#include "core/engine/kernel/memory/global_memory.hpp"

#include "core/engine/kernel/memory/access_events.hpp"
#include "core/engine/ptx/addresses.hpp"

namespace pitchlab {
namespace {

using ptx::Action;

// Null unless the object is a buffer of a recorded program.
const RecordedCall* recordOf(const Plan& plan, const GlobalObject& object) {
  return object.buffer ? plan.buffers[*object.buffer].recorded.get() : nullptr;
}

// Zero unless its elements are structs too large for one access.
Bytes structSizeOf(const Plan& plan, const GlobalObject& object) {
  const RecordedCall* recorded = recordOf(plan, object);
  return recorded != nullptr && recorded->elementSize > Bytes(sizeof(int64_t)) ? recorded->elementSize : Bytes();
}

bool isInPartlyWrittenStruct(const Plan& plan, const GlobalObject& object, Bytes offset) {
  const Bytes size = structSizeOf(plan, object);
  if (size.isZero()) return false;
  const Bytes start = offset - offset % size;
  return !object.contents->countWritten(start, std::min(size, object.size - start)).isZero();
}

// Calls `visit` with the offset and the size of each piece of the access whose flags are read at once.
template <class Visit>
void forEachPiece(const WarpAccess& access, const Visit& visit) {
  const size_t bytes = access.place.bytesPerRun(access.size());
  const size_t piece = std::min(bytes, BufferBytes::kMostAtOnce);
  access.place.forEachRun(access.lanes, [&](size_t lane) {
    for (size_t at = 0; at < bytes; at += piece) visit(access.place.offsets[lane] + at, piece);
  });
}

// Whether all bytes of the access have the flag. Empty if only some do.
std::optional<bool> commonFlag(const WarpAccess& access, const BufferBytes& live, BufferBytes::Flag flag) {
  if (live.flags[flag] == nullptr) return false;
  uint64_t any = 0;
  uint64_t all = ~uint64_t{0};
  forEachPiece(access, [&](uint64_t offset, size_t /*size*/) {
    const uint64_t flags = live.flagsAt(flag, offset);
    any |= flags;
    all &= flags;
  });
  const uint64_t own = BufferBytes::maskOf(std::min(access.place.bytesPerRun(access.size()), BufferBytes::kMostAtOnce));
  if ((all & own) == own) return true;
  return (any & own) == 0 ? std::optional(false) : std::nullopt;
}

// A pointer is stored as eight varying bytes.
bool mayBePointer(const WarpAccess& access) {
  return access.valueSize == 8 && access.issued.instruction.type.kind != 'f';
}

// The marks of a load, if all its values have the same and none needs a look of its own.
std::optional<Marks> commonMarks(const WarpAccess& access, const BufferBytes& live) {
  if (commonFlag(access, live, BufferBytes::Written) != true) return std::nullopt;
  const std::optional<bool> isApproximate = commonFlag(access, live, BufferBytes::Approximate);
  const std::optional<bool> isVarying = commonFlag(access, live, BufferBytes::Varying);
  if (!isApproximate || !isVarying || (*isVarying && mayBePointer(access))) return std::nullopt;
  return ptx::kLoaded | (*isApproximate ? ptx::kApproximate : 0) | (*isVarying ? ptx::kVarying : 0);
}

Uncertainty uncertaintyOf(Marks marks) {
  return {(marks & ptx::kApproximate) != 0, (marks & (ptx::kVarying | ptx::kAddress)) != 0};
}

void setAllFlags(const BufferBytes& live, uint64_t offset, size_t size, bool isWritten, Uncertainty uncertainty,
                 bool hasCompany) {
  live.setFlags(BufferBytes::Written, offset, size, isWritten, hasCompany);
  live.setFlags(BufferBytes::Approximate, offset, size, uncertainty.isApproximate, hasCompany);
  live.setFlags(BufferBytes::Varying, offset, size, uncertainty.isVarying, hasCompany);
}

}  // namespace

// Gives the marks of one value in memory, and tells the access if the value is wholly unwritten.
[[gnu::noinline]] Marks GlobalMemory::loadMarks(WarpAccess& access, const GlobalObject& object, size_t lane,
                                                size_t value) {
  const uint64_t offset = access.offsetOf(lane, value).asSize();
  const uint64_t own = BufferBytes::maskOf(access.valueSize);
  Marks marks = ptx::kLoaded;
  if ((object.live.flagsAt(BufferBytes::Approximate, offset) & own) != 0) marks |= ptx::kApproximate;
  if ((object.live.flagsAt(BufferBytes::Varying, offset) & own) != 0) marks |= ptx::kVarying;

  // A wide load may take a struct's padding along, or the gaps between its members.
  if (const uint64_t written = object.live.flagsAt(BufferBytes::Written, offset) & own; written != own) {
    if (written == 0) access.unwritten.at(value) |= ptx::kLaneBits[lane];
    hasLoadedPadding_ = hasLoadedPadding_ || isInPartlyWrittenStruct(execution_.plan, object, bytesOf(offset));
    const bool isFloat = access.issued.instruction.type.kind == 'f';
    if (recordOf(execution_.plan, object) != nullptr && !isFloat && written % 2 != 0) marks |= ptx::kPadded;
    return marks | ptx::kUndefined;
  }

  // If the bytes of a pointer lead into a region of the model, they are one again.
  if ((marks & ptx::kVarying) == 0 || !mayBePointer(access)) return marks;
  const uint64_t region = ptx::regionOf(valueAt<uint64_t>(object.live.bytes + offset));
  const size_t objects = execution_.plan.buffers.size() + execution_.program.variables.size();
  const bool isOfBlock = region >= ptx::kSharedRegion && region <= ptx::kKernelParameterRegion;
  if (!isOfBlock && !ptx::outlivesBlocks(region, objects)) return marks;
  execution_.report.followsStoredPointers = true;
  return ptx::kLoaded | ptx::kAddress;
}

void GlobalMemory::storeMarks(const WarpInstruction& issued, size_t lane, GlobalObject& object, uint64_t offset,
                              Marks marks) {
  const Bytes size(issued.instruction.type.bytes());
  // A member that was loaded with its padding has to survive the copy, so the whole counts as written but varying.
  // So does a library's result, whose marks may stem from idle lanes that it has passed over.
  const bool isExcused = (marks & ptx::kUndefined) != 0 && execution_.excusesUndefined(issued);
  if ((marks & ptx::kPadded) != 0 || isExcused) marks = static_cast<Marks>((marks & ~ptx::kUndefined) | ptx::kVarying);
  const bool isUndefined = (marks & ptx::kUndefined) != 0;
  const bool isWritten = !isUndefined && !hasLane(issued.warp.onUndefinedPath, lane);
  const Uncertainty uncertainty = isWritten ? uncertaintyOf(marks) : Uncertainty();
  objects_.prepareUncertainty(object, uncertainty);
  setAllFlags(object.live, offset, size.asSize(), isWritten, uncertainty, execution_.hasCompany);
  if (!isUndefined) return;
  // To store an undefined value is a mistake, but a struct's padding is stored along with its small members.
  const bool mayBePadding = (issued.instruction.count > 1 && size < Bytes(4)) ||
                            (hasLoadedPadding_ && !structSizeOf(execution_.plan, object).isZero());
  if (!mayBePadding) execution_.note(IncidentKind::UndefinedUse, issued, lane);
}

void GlobalMemory::load(WarpAccess& access, const GlobalObject& object) {
  const std::optional<Marks> marks = commonMarks(access, object.live);
  for (size_t i = 0; i < access.valueCount; ++i) {
    Register& out = access.issued.out(i);
    withValueOfSize(access.valueSize, [&]<class Value>(Value /*zero*/) {
      loadValues<Value>(object.live.bytes + i * sizeof(Value), access, out);
    });
    if (marks) {
      out.marks.set(access.lanes, *marks);
    } else {
      forEachLane(access.lanes, [&](size_t lane) { out.marks.lanes[lane] = loadMarks(access, object, lane, i); });
    }
  }
}

void GlobalMemory::store(WarpAccess& access, GlobalObject& object) {
  const WarpInstruction& issued = access.issued;
  Marks any = 0;
  Marks all = 0xFF;
  for (size_t i = 0; i < access.valueCount; ++i) {
    any |= issued.in(i).marks.anyOf(access.lanes);
    all &= issued.in(i).marks.allOf(access.lanes);
  }
  const Uncertainty uncertainty = uncertaintyOf(any);
  const bool isEven = uncertainty == uncertaintyOf(all) && (any & (ptx::kUndefined | ptx::kPadded)) == 0 &&
                      issued.warp.onUndefinedPath == 0;
  // Full logging must know which lanes change memory. Those that go to distinct unwritten bytes surely do.
  const bool mustCompare =
      object.logging == Logging::Full &&
      (!access.place.isContiguous() || commonFlag(access, object.live, BufferBytes::Written) != false);
  if (!isEven || mustCompare) return storeByLane(access, object);

  access.changed = access.lanes;
  for (size_t i = 0; i < access.valueCount; ++i) {
    withValueOfSize(access.valueSize, [&]<class Value>(Value /*zero*/) {
      scatter<Value>(lanesFor<Value>(issued.in(i)), access, object.live.bytes + i * sizeof(Value));
    });
  }
  objects_.prepareUncertainty(object, uncertainty);
  const BufferBytes live = object.live;
  const bool hasCompany = execution_.hasCompany;
  forEachPiece(access,
               [&](uint64_t offset, size_t size) { setAllFlags(live, offset, size, true, uncertainty, hasCompany); });
}

[[gnu::noinline]] void GlobalMemory::storeByLane(WarpAccess& access, GlobalObject& object) {
  withValueOfSize(access.valueSize, [&]<class Value>(Value /*zero*/) {
    for (size_t i = 0; i < access.valueCount; ++i) {
      const Register& values = access.issued.in(i);
      forEachLane(access.lanes, [&](size_t lane) {
        const uint64_t offset = access.place.offsets[lane] + i * sizeof(Value);
        const auto value = static_cast<Value>(lanesFor<Value>(values)[lane]);
        const bool isNew =
            (~object.live.flagsAt(BufferBytes::Written, offset) & BufferBytes::maskOf(sizeof value)) != 0;
        if (isNew || valueAt<Value>(object.live.bytes + offset) != value) access.changed |= ptx::kLaneBits[lane];
        setValueAt(object.live.bytes + offset, value);
        storeMarks(access.issued, lane, object, offset, values.marks.lanes[lane]);
      });
    }
  });
}

// The lanes of an atomic operation go one by one, each seeing what those before it left.
[[gnu::noinline]] void GlobalMemory::update(WarpAccess& access, GlobalObject& object) {
  withValueOfSize(access.valueSize, [&]<class Value>(Value /*zero*/) {
    forEachLane(access.lanes, [&](size_t lane) {
      const uint64_t offset = access.place.offsets[lane];
      MarkedValue cell{valueAt<Value>(object.live.bytes + offset), loadMarks(access, object, lane, 0)};
      cell = applyAtomic(execution_, access, lane, cell);
      setValueAt(object.live.bytes + offset, static_cast<Value>(cell.bits));
      storeMarks(access.issued, lane, object, offset, cell.marks);
    });
  });
}

PITCHLAB_WIDE_LOOPS bool GlobalMemory::access(const WarpInstruction& issued, GlobalObject& object,
                                              const Addresses* addresses, LaneMask& faulted) {
  const uint64_t base = ptx::addressOfMemory(object.index);
  WarpAccess access(issued, object, addresses, addresses != nullptr ? base : base - issued.instruction.offset);
  if (addresses == nullptr && !access.place.fits) return false;
  if (execution_.detail != nullptr) recordEvents(execution_, access, object.buffer);
  faulted |= checks_.run(access, [&] {
    if (access.action() == Action::Load) return load(access, object);
    if (access.action() == Action::Atomic && object.logging != Logging::Full) return updates_.add(access, object);
    const size_t bytes = access.place.bytesPerRun(access.size());
    access.place.forEachRun(access.lanes,
                            [&](size_t lane) { objects_.prepareStore(object, access.place.offsets[lane], bytes); });
    if (access.action() == Action::Store) return store(access, object);
    update(access, object);
  });
  return true;
}

std::pair<Marks, Lineage> GlobalMemory::noteTexel(const WarpInstruction& issued, size_t lane, GlobalObject& object,
                                                  const Region& texel) {
  const Lineage lineage = execution_.record(
      {object.index, texel.offset, static_cast<int>(texel.width.count), issued.thread(lane), issued.instruction.line});
  WarpAccess access(issued, object, lane, texel);
  Marks marks = ptx::kUndefined;
  // Which channels are undefined is the texture unit's to say.
  checks_.run(access, [&] { marks = loadMarks(access, object, lane, 0) & ~(ptx::kUndefined | ptx::kAddress); });
  return {marks, lineage};
}

}  // namespace pitchlab
