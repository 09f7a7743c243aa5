#include "core/engine/kernel/memory/scratch_memory.hpp"

#include "core/engine/kernel/memory/access_events.hpp"
#include "core/engine/kernel/steps/step_recorder.hpp"
#include "core/engine/module/module.hpp"
#include "core/engine/ptx/addresses.hpp"
#include "core/engine/run/model_machine.hpp"

namespace pitchlab {
namespace {

using ptx::Action;

// The marks of a value's bytes, as a value of the same size.
template <class Value>
Value inEachByte(Marks marks) {
  return static_cast<Value>(uint64_t{0x0101010101010101U} * marks);
}

Marks inAnyByte(uint64_t marks) {
  marks |= marks >> 32U;
  marks |= marks >> 16U;
  return static_cast<Marks>(marks | marks >> 8U);
}

template <class Value>
using Held = std::conditional_t<sizeof(Value) == 8, uint64_t, uint32_t>;

// The marks that every byte of a whole warp's values has, if they all have the same.
template <class Value>
std::optional<Marks> commonMarksIn(const uint8_t* marks, const WarpAccess& access) {
  Lanes<Held<Value>> words;
  gatherWarp<Value>(marks, access, words);
  const Marks first = marks[access.place.offsets[0]];
  const Held<Value> expected{inEachByte<Value>(first)};
  Held<Value> differences = 0;
  for (size_t lane = 0; lane < kWarpSize; ++lane) differences |= words[lane] ^ expected;
  return differences == 0 ? std::optional(first) : std::nullopt;
}

// These three do the usual accesses of a whole warp to shared memory. They give false for any other, which can then be
// done lane by lane.
template <class Value>
bool loadShared(const WarpAccess& access, const Scratch& shared) {
  for (size_t i = 0; i < access.valueCount; ++i) {
    const std::optional<Marks> marks = commonMarksIn<Value>(shared.marks.data() + i * sizeof(Value), access);
    if (!marks || (*marks & ptx::kUndefined) != 0) return false;
    loadValues<Value>(shared.bytes.data() + i * sizeof(Value), access, access.issued.out(i));
    access.issued.out(i).marks.set(ptx::kAllLanes, *marks | ptx::kLoaded);
  }
  return true;
}

template <class Value>
bool storeShared(WarpAccess& access, Scratch& shared) {
  if (!access.isContiguous() || access.issued.warp.onUndefinedPath != 0) return false;
  // Where runs lie on each other, only going lane by lane shows which of them change memory.
  const size_t run = access.place.run;
  for (size_t lane = run; lane < kWarpSize; lane += run) {
    if (access.place.offsets[lane] <= access.place.offsets[lane - 1]) return false;
  }
  const Register& values = access.issued.in(0);
  Lanes<Held<Value>> old;
  Lanes<Held<Value>> marks;
  gatherWarp<Value>(shared.bytes.data(), access, old);
  gatherWarp<Value>(shared.marks.data(), access, marks);
  scatter<Value>(lanesFor<Value>(values), access, shared.bytes.data());
  LaneMask changed = 0;
  for (size_t lane = 0; lane < kWarpSize; ++lane) {
    const Held<Value> apart{static_cast<Value>(old[lane] ^ lanesFor<Value>(values)[lane])};
    changed |= (apart | (marks[lane] & inEachByte<Value>(ptx::kUndefined))) != 0 ? ptx::kLaneBits[lane] : 0;
  }
  access.changed = changed;
  for (size_t lane = 0; lane < kWarpSize; ++lane)
    marks[lane] = values.marks.lanes[lane] * Held<Value>{inEachByte<Value>(1)};
  scatter<Value>(marks, access, shared.marks.data());
  return true;
}

// For counting, as a histogram does.
bool addShared(const WarpAccess& access, Scratch& shared) {
  constexpr uint8_t kIntegerSums = 1;
  const Instruction& instruction = access.issued.instruction;
  if (instruction.atomic->family != kIntegerSums || access.valueSize != 4 ||
      instruction.resultUse != ptx::ResultUse::Ignored || access.orderDependent != 0 ||
      access.issued.warp.onUndefinedPath != 0)
    return false;
  const Register& operands = access.issued.in(0);
  const std::optional<Marks> marks = commonMarksIn<uint32_t>(shared.marks.data(), access);
  if (!marks || (*marks & ptx::kUndefined) != 0 || (operands.marks.anyOf(access.lanes) & ~*marks) != 0) return false;
  uint8_t* bytes = shared.bytes.data();
#pragma GCC unroll 8
  for (size_t lane = 0; lane < kWarpSize; ++lane) {
    uint8_t* cell = bytes + access.place.offsets[lane];
    setValueAt(cell, valueAt<uint32_t>(cell) + operands.narrow[lane]);
  }
  return true;
}

}  // namespace

ScratchMemory::ScratchMemory(Execution& execution) : execution_(execution), checks_(execution) {
  // The kernel's parameters, with the model's addresses in place of the pointers.
  const Launch& launch = execution.launch;
  parameters_.isReadOnly = true;
  parameters_.size = bytesOf(launch.parameters.size());
  parameters_.bytes = launch.parameters;
  parameters_.marks.resize(launch.parameters.size());
  if (execution.input.child != nullptr) parameters_.marks = execution.input.child->marks;
  for (const PassedAddress& passed : launch.addresses) {
    const uint64_t address = modelAddressOf(passed);
    setValueAt(&parameters_.bytes[passed.at.asSize()], address);
    setValueAt(&parameters_.marks[passed.at.asSize()], inEachByte<uint64_t>(address != 0 ? ptx::kAddress : 0));
  }

  // Each shared variable has a segment of its own, so that an access past its end does not land in the next.
  const Bytes granule = execution.smallestStoreTo(StateSpace::Shared);
  const std::vector<SharedArray> arrays = sharedArraysOf(execution.program, launch);
  for (const SharedArray& array : arrays) {
    Scratch& scratch = shared_.emplace_back(StateSpace::Shared, false);
    scratch.id = shared_.size();
    scratch.name = array.name;
    scratch.isDynamicShared = array.isDynamic;
    scratch.resize(array.size, false);
    scratch.log = AccessLog(array.size, granule);
    scratch.logging = execution.handOvers ? Logging::Full : execution.logging.of(scratch.id);
    if (array.isDynamic) continue;
    scratch.startsAsZeros = execution.program.variables[array.variable].name == ptx::kReservedShared;
    segmentOfVariable_[array.variable] = shared_.size() - 1;
  }
}

std::optional<uint64_t> ScratchMemory::addressOf(size_t variable) const {
  if (execution_.program.variables[variable].space != StateSpace::Shared) return std::nullopt;
  const auto found = segmentOfVariable_.find(variable);
  return ptx::SharedSegments::start(found == segmentOfVariable_.end() ? 0 : found->second);
}

Bytes ScratchMemory::beginBlock() {
  Bytes size;
  for (Scratch& scratch : shared_) {
    scratch.makeUndefined(0);
    if (scratch.startsAsZeros) std::ranges::fill(scratch.marks, Marks{0});
    scratch.hasUnloggedUpdates = false;
    scratch.resize(scratch.size, execution_.detail != nullptr);
    size = size + scratch.size;
  }
  return size;
}

ScratchMemory::Segment ScratchMemory::segmentOf(Frame& frame, uint64_t address) {
  const uint64_t region = ptx::regionOf(address);
  if (region == ptx::kKernelParameterRegion) return {&parameters_, ptx::middleOfRegion(region)};
  if (region == ptx::kSharedRegion) {
    const size_t segment = ptx::SharedSegments::segmentOf(address);
    if (segment >= shared_.size()) return {};
    return {&shared_[segment], ptx::baseOfRegion(region) + ptx::SharedSegments::start(segment)};
  }
  // A function may be handed the address of what belongs to one of its callers.
  const size_t segment = ptx::LocalSegments::segmentOf(address);
  const size_t depth = segment / 2;
  if (region != ptx::kLocalRegion || depth > frame.depth) return {};
  Frame* owner = &frame;
  while (owner->depth > depth) owner = owner->caller;
  if (segment % 2 == 0) return {&owner->locals, ptx::addressOfLocals(depth)};
  return {&owner->parameters, ptx::addressOfCallParameters(depth)};
}

// It comes before the access, whose results may replace its operands.
[[gnu::noinline]] void ScratchMemory::traceLineage(const WarpAccess& access, Scratch& scratch) {
  const Instruction& instruction = access.issued.instruction;
  if (execution_.steps() != nullptr && scratch.space == StateSpace::Local && instruction.action == Action::Store)
    execution_.steps()->noteLocalStore(access, scratch);
  std::vector<Lanes<Lineage>>& ofRegisters = access.issued.frame.lineage;
  forEachLane(access.lanes, [&](size_t lane) {
    for (size_t value = 0; value < access.valueCount; ++value) {
      const size_t at = scratch.indexOf(lane, access.offsetOf(lane, value).asSize());
      const Lineage stored = ofRegisters[instruction.in.at(value)][lane];
      const Lineage loaded = instruction.action != Action::Store ? scratch.lineage[at] : 0;
      ofRegisters[instruction.out.at(value)][lane] = loaded;
      if (instruction.action != Action::Load)
        std::fill_n(&scratch.lineage[at], access.valueSize, execution_.mix(stored, loaded));
    }
  });
}

template <class Value>
void ScratchMemory::moveByLane(WarpAccess& access, Scratch& scratch) {
  const WarpInstruction& issued = access.issued;
  const Action action = access.action();
  const ptx::Type type = issued.instruction.type;
  const bool isShared = scratch.space == StateSpace::Shared;
  const LaneMask onUndefinedPath = isShared ? issued.warp.onUndefinedPath : 0;
  const size_t perLane = scratch.indexOf(1, 0);
  LaneMask changed = 0;
  for (size_t value = 0; value < access.valueCount; ++value) {
    uint8_t* bytes = scratch.bytes.data() + value * sizeof(Value);
    uint8_t* marks = scratch.marks.data() + value * sizeof(Value);
    const Register& in = issued.in(value);
    Register& out = issued.out(value);
    LaneMask unwritten = 0;
    forEachLane(access.lanes, [&](size_t lane) {
      const size_t at = lane * perLane + access.place.offsets[lane];
      const MarkedValue old{valueAt<Value>(bytes + at), inAnyByte(valueAt<Value>(marks + at))};
      // An undefined value with further marks was stored here, and has been noted where it came from.
      if (old.marks == ptx::kUndefined) unwritten |= ptx::kLaneBits[lane];
      if (action == Action::Load) {
        out.set(lane, sizeof(Value) == 8, sizeof(Value) < 4 ? extended(old.bits, type) : old.bits);
        out.marks.lanes[lane] = old.marks | (isShared ? ptx::kLoaded : 0);
        return;
      }
      MarkedValue stored{lanesFor<Value>(in)[lane], in.marks.lanes[lane]};
      if (action == Action::Atomic) stored = applyAtomic(execution_, access, lane, old);
      if (hasLane(onUndefinedPath, lane)) stored.marks |= ptx::kUndefined;
      setValueAt(bytes + at, static_cast<Value>(stored.bits));
      setValueAt(marks + at, inEachByte<Value>(stored.marks));
      if (static_cast<Value>(stored.bits) != old.bits || (old.marks & ptx::kUndefined) != 0)
        changed |= ptx::kLaneBits[lane];
    });
    if (action != Action::Store) access.unwritten[value] = unwritten;
  }
  access.changed = changed;
}

PITCHLAB_WIDE_LOOPS bool ScratchMemory::access(const WarpInstruction& issued, uint64_t first,
                                               const Addresses* addresses, LaneMask& faulted) {
  const Instruction& instruction = issued.instruction;
  const Segment segment = segmentOf(issued.frame, first);
  if (segment.scratch == nullptr) {
    if (addresses == nullptr) return false;
    const Bytes size(instruction.accessBytes());
    forEachLane(issued.lanes, [&](size_t lane) { execution_.note(IncidentKind::Wild, issued, lane, {}, size); });
    faulted |= issued.lanes;
    return true;
  }
  Scratch& scratch = *segment.scratch;
  uint64_t base = segment.base;
  if (addresses == nullptr)
    base -= instruction.offset + (instruction.space == StateSpace::Shared ? ptx::baseOfRegion(ptx::kSharedRegion) : 0);
  WarpAccess access(issued, scratch, addresses, base);
  if (addresses == nullptr && !access.place.fits) return false;
  // For stepping, a value's lineage stops at shared memory, so that the way through it can be shown.
  const bool hasEvents = execution_.steps() != nullptr && scratch.space == StateSpace::Shared;
  if (hasEvents) recordEvents(execution_, access, scratch.id - 1);
  faulted |= checks_.run(access, [&] {
    if (execution_.detail != nullptr && !hasEvents && !scratch.lineage.empty()) traceLineage(access, scratch);
    const bool isUsual = scratch.space == StateSpace::Shared && access.lanes == ptx::kAllLanes;
    if (isUsual && access.action() == Action::Atomic && addShared(access, scratch)) return;
    withValueOfSize(access.valueSize, [&]<class Value>(Value /*zero*/) {
      if (isUsual && access.action() == Action::Load && loadShared<Value>(access, scratch)) return;
      if (isUsual && access.action() == Action::Store && storeShared<Value>(access, scratch)) return;
      moveByLane<Value>(access, scratch);
    });
  });
  return true;
}

std::optional<MarkedValue> ScratchMemory::peek(Frame& frame, size_t lane, uint64_t address, size_t size) {
  const auto [scratch, base] = segmentOf(frame, address);
  if (scratch == nullptr || !Region{bytesOf(address - base), bytesOf(size)}.fitsIn(scratch->size)) return std::nullopt;
  const size_t at = scratch->indexOf(lane, address - base);
  uint64_t bits = 0;
  uint64_t marks = 0;
  std::memcpy(&bits, &scratch->bytes[at], size);
  std::memcpy(&marks, &scratch->marks[at], size);
  return MarkedValue{bits, inAnyByte(marks)};
}

}  // namespace pitchlab
