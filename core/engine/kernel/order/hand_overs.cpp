#include "core/engine/kernel/order/hand_overs.hpp"

#include <utility>

namespace pitchlab {
namespace {

using ptx::Action;
using ptx::Scope;

// The levels of a warp and of a block in a VectorClock.
constexpr unsigned kWarpLevel = 5;
constexpr unsigned kBlockLevel = 10;

uint64_t numberOf(int64_t block, int thread) {
  return static_cast<uint64_t>(block) << kBlockLevel | static_cast<uint64_t>(thread);
}

template <class Visit>
void forEachThread(const WarpLanes& members, const Visit& visit) {
  ptx::forEachLane(members.lanes, [&](size_t lane) { visit(members.firstThread + static_cast<int>(lane)); });
}

bool namesAllLanes(const ptx::Routine& routine, ptx::RegisterId mask) {
  return std::ranges::any_of(routine.presets, [&](const ptx::Preset& preset) {
    return preset.id == mask && preset.origin == ptx::Origin::Literal &&
           static_cast<ptx::LaneMask>(preset.value) == ptx::kAllLanes;
  });
}

bool handsOver(const ptx::Routine& routine, const ptx::Instruction& instruction) {
  if (instruction.action == Action::Barrier) return instruction.in[ptx::kBarrierThreads] != ptx::kZero;
  if (instruction.action == Action::Collective && instruction.collective == ptx::Collective::Sync)
    return !namesAllLanes(routine, instruction.address());
  return instruction.action == Action::Fence;
}

}  // namespace

void HandOvers::Knowledge::join(const Knowledge& other) {
  seen.join(other.seen);
  acquired.join(other.acquired);
  forBlock.join(other.forBlock);
  forDevice.join(other.forDevice);
}

bool HandOvers::areNeededBy(const ptx::Program& program, size_t kernel) {
  return std::ranges::any_of(program.reachableFrom(kernel), [](const ptx::Routine* routine) {
    return std::ranges::any_of(routine->instructions, [&](const auto& each) { return handsOver(*routine, each); });
  });
}

void HandOvers::beginBlock(int64_t block) {
  block_ = block;
  std::ranges::fill(threads_, Knowledge());
  hasNews_ = false;
}

void HandOvers::fence(const ptx::Instruction& instruction, const WarpLanes& by) {
  const uint32_t time = ++clock_.now;
  const bool isForDevice = instruction.scope == Scope::Device;
  VectorClock common = clockOf(0, kBlockLevel, clock_.barrier);
  common.join(clockOf(by.firstThread, kWarpLevel, by.syncedAt));
  hasNews_ = true;
  forEachThread(by, [&](int thread) {
    Knowledge& own = of(thread);
    if (instruction.acquires && isForDevice) own.acquired = own.seen;
    if (!instruction.releases) return;
    own.forBlock = clockOf(thread, 0, time);
    own.forBlock.join(common);
    own.forBlock.join(own.seen);
    if (isForDevice) own.forDevice = own.forBlock;
  });
}

HandOvers::Carried* HandOvers::carriedBy(Cell cell) {
  const auto found = cells_.find(cell);
  if (found == cells_.end()) return nullptr;
  Carried& carried = found->second;
  if (std::exchange(carried.block, block_) == block_) return &carried;
  if (!carried.isGlobal) carried.forDevice = {};
  carried.forBlock = carried.forDevice;
  return &carried;
}

void HandOvers::takeOver(int thread, Cell cell, Scope scope) {
  const Carried* carried = carriedBy(cell);
  if (carried == nullptr) return;
  Knowledge& own = of(thread);
  own.seen.join(carried->forBlock);
  own.forBlock.join(carried->forBlock);
  if (scope == Scope::Device) own.forDevice.join(carried->forDevice);
  hasNews_ = true;
}

void HandOvers::handOn(int thread, Cell cell, bool isGlobal, Scope scope, bool isUpdate) {
  const Knowledge& own = of(thread);
  if (!isUpdate) cells_.erase(cell);
  if (own.forBlock.isEmpty()) return;
  Carried* carried = carriedBy(cell);
  if (carried == nullptr) carried = &(cells_[cell] = {{}, {}, block_, isGlobal});
  carried->forBlock.join(own.forBlock);
  if (scope != Scope::Block || !isGlobal) carried->forDevice.join(own.forDevice);
}

void HandOvers::addTo(Knowledge& pool, const WarpLanes& members) {
  forEachThread(members, [&](int thread) { pool.join(of(thread)); });
  VectorClock own = clockOf(members.firstThread, kWarpLevel, members.syncedAt);
  // Neighbouring lanes go in together, as many as one node can stand for.
  for (ptx::LaneMask left = members.lanes; left != 0;) {
    const auto lane = static_cast<unsigned>(ptx::firstLane(left));
    const auto run = static_cast<unsigned>(std::countr_one(left >> lane));
    const auto level = static_cast<unsigned>(std::countr_zero(lane | std::bit_floor(run)));
    own.join(clockOf(members.firstThread + static_cast<int>(lane), level, clock_.now));
    left &= static_cast<ptx::LaneMask>(~uint64_t{0} << (lane + (1U << level)));
  }
  pool.seen.join(own);
}

void HandOvers::drawFrom(const Knowledge& pool, const WarpLanes& members) {
  forEachThread(members, [&](int thread) { of(thread) = pool; });
  hasNews_ = true;
}

void HandOvers::shareInBlock() {
  if (!std::exchange(hasNews_, false)) return;
  Knowledge pool;
  for (const Knowledge& each : threads_) pool.join(each);
  std::ranges::fill(threads_, pool);
}

bool HandOvers::covers(const VectorClock& known, AccessStamp earlier) const {
  if (known.isEmpty()) return false;
  const uint32_t time = earlier.time();
  const int64_t block = time >= clock_.blockStart ? block_ : clock_.blocks->blockAt(time);
  return known.covers(numberOf(block, earlier.thread()), time);
}

VectorClock HandOvers::clockOf(int firstThread, unsigned level, uint32_t time) const {
  return {numberOf(block_, firstThread), level, time};
}

}  // namespace pitchlab
