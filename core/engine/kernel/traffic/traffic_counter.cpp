#include "core/engine/kernel/traffic/traffic_counter.hpp"

#include <utility>

#include "core/engine/ptx/addresses.hpp"

namespace pitchlab {
namespace {

// The lanes of an access with generic addresses that lead to global memory, or to shared memory.
LaneMask lanesLeadingTo(bool wantsShared, const ptx::Lanes<uint64_t>& addresses, LaneMask lanes) {
  LaneMask leading = 0;
  for (size_t lane = 0; lane < ptx::kWarpSize; ++lane) {
    const uint64_t region = ptx::regionOf(addresses[lane]);
    const bool leads = wantsShared ? region == ptx::kSharedRegion : region >= ptx::kFirstMemoryRegion;
    leading |= leads ? ptx::kLaneBits[lane] : 0;
  }
  return leading & lanes;
}

TrafficKind kindOfAccess(bool isInShared, ptx::Action action) {
  if (action == ptx::Action::Load) return isInShared ? TrafficKind::SharedLoad : TrafficKind::GlobalLoad;
  return isInShared ? TrafficKind::SharedStore : TrafficKind::GlobalStore;
}

// The worst request has the most excess, and then the most lanes.
int rankOf(RequestCost cost, LaneMask lanes) { return (cost.count - cost.ideal) * 64 + std::popcount(lanes); }

// The wavefronts of 4-byte words that lie within one KiB, as look-ups in a table do, and else 0. It equals costOf, but
// is quicker: each row of the banks becomes a mask of the banks that it is asked of.
template <class Address>
int wavefrontsInSmallTable(const ptx::Lanes<Address>& addresses, uint32_t offset, LaneMask lanes) {
  constexpr uint32_t kRowBytes = kBanks * kBankBytes;
  constexpr uint32_t kRows = 8;
  const auto addressOf = [&](size_t lane) { return static_cast<uint32_t>(addresses[lane]) + offset; };
  const uint32_t table = addressOf(ptx::firstLane(lanes) % ptx::kWarpSize) & ~(kRows * kRowBytes - 1);
  ptx::Lanes<uint32_t> rows{};
  ptx::Lanes<uint32_t> banks{};
  uint32_t lastRow = 0;
  for (size_t lane = 0; lane < ptx::kWarpSize; ++lane) {
    const uint32_t active = ptx::hasLane(lanes, lane) ? ~0U : 0;
    const uint32_t place = (addressOf(lane) ^ table) & active;
    rows[lane] = place / kRowBytes;
    banks[lane] = (active & 1U) << (place / kBankBytes % kBanks);
    lastRow |= rows[lane];
  }
  if (lastRow >= kRows) return 0;
  // Entry n has the banks that are asked for more than n rows.
  std::array<uint32_t, kRows> deeper{};
  for (uint32_t row = 0; row <= lastRow; ++row) {
    uint32_t asked = 0;
    for (size_t lane = 0; lane < ptx::kWarpSize; ++lane) asked |= banks[lane] & (rows[lane] == row ? ~0U : 0);
#pragma GCC unroll 8
    for (uint32_t& each : deeper) asked &= std::exchange(each, each | asked);
  }
  int depth = 0;
#pragma GCC unroll 8
  for (const uint32_t each : deeper) depth += each != 0 ? 1 : 0;
  return depth;
}

}  // namespace

inline TrafficCounter::Shape& TrafficCounter::Tally::shapeFor(LaneMask lanes) {
  if (lanes == ptx::kAllLanes) return ofWholeWarp;
  const auto active = static_cast<size_t>(std::popcount(lanes));
  const auto halvings = static_cast<size_t>(std::countl_zero(active) - std::countl_zero(ptx::kWarpSize - 1));
  if (halvings >= ofParts.size()) ofParts.resize(halvings + 1);
  return ofParts[halvings];
}

template <class Address>
TrafficCounter::Cost& TrafficCounter::costOfShape(Tally& tally, Shape& shape, ptx::Lanes<Address>& apart,
                                                  const ptx::Lanes<Address>& addresses, const WarpInstruction& issued) {
  const LaneMask lanes = issued.lanes;
  const Address first = addresses[ptx::firstLane(lanes) % ptx::kWarpSize];
  const auto differenceAt = [&](size_t lane) -> Address { return (addresses[lane] - first) ^ apart[lane]; };
  Address differences = 0;
  if (lanes == ptx::kAllLanes) {
    for (size_t lane = 0; lane < ptx::kWarpSize; ++lane) differences |= differenceAt(lane);
  } else {
    ptx::forEachLane(lanes, [&](size_t lane) { differences |= differenceAt(lane); });
  }
  const uint64_t object = (first + issued.instruction.offset) >> ptx::SharedSegments::kBits;
  if (differences != 0 || object != shape.object || lanes != shape.lanes) {
    for (size_t lane = 0; lane < ptx::kWarpSize; ++lane) apart[lane] = addresses[lane] - first;
    shape.object = object;
    shape.lanes = lanes;
    shape.costs = {};
    ++tally.misses;
  } else {
    tally.misses = 0;
  }
  return shape.costs[first % kSectorBytes];
}

// A cost that is remembered has been here before, so only a new one can be the worst. It is 0 if no lane of a generic
// access leads to this memory.
TrafficCounter::Cost TrafficCounter::workOut(Tally& tally, const WarpInstruction& issued,
                                             const ptx::MachineAccess& access, int64_t block) {
  const Instruction& instruction = issued.instruction;
  const uint64_t offset = instruction.offset + static_cast<uint64_t>(access.shift);
  const Register& pointer = issued.address();
  if (instruction.space == StateSpace::Shared && access.size == kBankBytes) {
    const auto depthOf = [&](const auto& addresses) {
      return wavefrontsInSmallTable(addresses, static_cast<uint32_t>(offset), issued.lanes);
    };
    const int depth = instruction.hasNarrowAddress ? depthOf(pointer.narrow) : depthOf(pointer.wide);
    if (depth != 0 && rankOf({depth, 1}, issued.lanes) <= tally.worstRank) return {static_cast<uint8_t>(depth), 1};
  }
  request_.lanes = issued.lanes;
  if (instruction.space == StateSpace::Generic)
    request_.lanes = lanesLeadingTo(access.isShared, pointer.wide, issued.lanes);
  if (request_.lanes == 0) return {0, 0};
  const uint64_t kept = access.isShared ? ~uint32_t{0} : ~uint64_t{0};
  const auto take = [&](const auto& addresses) {
    for (size_t lane = 0; lane < ptx::kWarpSize; ++lane) request_.addresses[lane] = (addresses[lane] + offset) & kept;
  };
  if (instruction.hasNarrowAddress) {
    take(pointer.narrow);
  } else {
    take(pointer.wide);
  }
  request_.kind = kindOfAccess(access.isShared, instruction.action);
  request_.size = access.size;

  const RequestCost cost = costOf(request_, layout_);
  const int rank = rankOf(cost, request_.lanes);
  if (rank > tally.worstRank) {
    ptx::forEachLane(~request_.lanes, [&](size_t lane) { request_.addresses[lane] = 0; });
    request_.line = instruction.line;
    request_.thread = {block, issued.warp.firstThread};
    tally.worst = request_;
    tally.worstRank = rank;
  }
  return {static_cast<uint8_t>(cost.count), static_cast<uint8_t>(cost.ideal)};
}

inline TrafficCounter::Cost TrafficCounter::costFor(Tally& tally, const WarpInstruction& issued,
                                                    const ptx::MachineAccess& access, int64_t block) {
  // Lanes that go where the data says never repeat a shape, so then one is looked for only now and again.
  constexpr uint32_t kTries = 16;
  constexpr uint32_t kPeriod = 256;
  if (tally.misses % kPeriod >= kTries) {
    ++tally.misses;
    return workOut(tally, issued, access, block);
  }
  Shape& shape = tally.shapeFor(issued.lanes);
  const Register& pointer = issued.address();
  Cost& known = issued.instruction.hasNarrowAddress ? costOfShape(tally, shape, shape.narrow, pointer.narrow, issued)
                                                    : costOfShape(tally, shape, shape.wide, pointer.wide, issued);
  if (known.count == 0) known = workOut(tally, issued, access, block);
  return known;
}

PITCHLAB_WIDE_LOOPS void TrafficCounter::count(const WarpInstruction& issued, int64_t block) {
  const Instruction& instruction = issued.instruction;
  if (issued.frame.routine != routine_) {
    routine_ = issued.frame.routine;
    ofRoutine_ = tallies_.try_emplace(routine_, routine_->machineAccesses.size()).first->second.data();
  }
  const size_t end = instruction.firstMachineAccess + instruction.machineAccesses;
  for (size_t index = instruction.firstMachineAccess; index < end; ++index) {
    const ptx::MachineAccess& access = routine_->machineAccesses[index];
    Tally& tally = ofRoutine_[index];
    const Cost cost = costFor(tally, issued, access, block);
    tally.total.requests += cost.count != 0 ? 1 : 0;
    tally.total.count += cost.count;
    tally.total.ideal += cost.ideal;
  }
}

void TrafficCounter::addTo(LaunchTraffic& traffic) const {
  for (const auto& [routine, tallies] : tallies_) {
    for (size_t index = 0; index < tallies.size(); ++index) {
      const auto [requests, count, ideal] = tallies[index].total;
      const int64_t times = routine->machineAccesses[index].times;
      if (requests > 0)
        traffic.add({{requests * times, count * times, ideal * times}, tallies[index].worst, tallies[index].worstRank});
    }
  }
}

}  // namespace pitchlab
