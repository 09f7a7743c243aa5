#include "core/engine/kernel/threads/collectives.hpp"

#include "core/engine/kernel/threads/tensor_core.hpp"

namespace pitchlab {
namespace {

using ptx::Collective;
using ptx::kLaneBits;

// The first operand of every lane that takes part.
struct Operands {
  Lanes<uint64_t> values{};
  Lanes<Marks> marks{};
  Lanes<Lineage> lineage{};
  LaneMask lanes = 0;
};

// What one lane gets. `flag` is the predicate that a shuffle or a match gives besides.
struct LaneResult {
  uint32_t value = 0;
  bool flag = false;
  Marks marks = 0;
  Lineage lineage = 0;
};

uint32_t predicate(bool value) { return value ? ptx::kAllLanes : 0; }

LaneResult shuffle(Execution& execution, const WarpInstruction& issued, size_t ownLane, const Operands& operands,
                   LaneMask members) {
  const auto [from, isInRange] = shuffleSource(issued.instruction.collective, static_cast<uint32_t>(ownLane),
                                               issued.in(1).narrow[ownLane], issued.in(2).narrow[ownLane]);
  if (!hasLane(members, from)) {
    execution.note(IncidentKind::IdleLane, issued, ownLane, bytesOf(from));
    return {0, isInRange, ptx::kUndefined};
  }
  return {static_cast<uint32_t>(operands.values[from]), isInRange,
          static_cast<Marks>(operands.marks[from] | issued.in(1).marks.lanes[ownLane]), operands.lineage[from]};
}

// One step of redux.sync. Empty for any other collective.
std::optional<uint32_t> reduced(Collective kind, uint32_t a, uint32_t b) {
  const bool isLess = static_cast<int32_t>(a) < static_cast<int32_t>(b);
  switch (kind) {
    case Collective::Sum: return a + b;
    case Collective::SignedMin: return isLess ? a : b;
    case Collective::SignedMax: return isLess ? b : a;
    case Collective::UnsignedMin: return std::min(a, b);
    case Collective::UnsignedMax: return std::max(a, b);
    case Collective::And: return a & b;
    case Collective::Or: return a | b;
    case Collective::Xor: return a ^ b;
    default: return std::nullopt;
  }
}

// Also for the match instructions and the reductions.
LaneResult vote(Execution& execution, Collective kind, size_t ownLane, const Operands& operands, LaneMask members) {
  LaneResult result;
  LaneMask trueLanes = 0;
  LaneMask alike = 0;
  std::optional<uint32_t> total = static_cast<uint32_t>(operands.values[ownLane]);
  forEachLane(members, [&](size_t lane) {
    if (total && lane != ownLane) total = reduced(kind, *total, static_cast<uint32_t>(operands.values[lane]));
    trueLanes |= operands.values[lane] != 0 ? kLaneBits[lane] : 0;
    alike |= operands.values[lane] == operands.values[ownLane] ? kLaneBits[lane] : 0;
    result.marks = static_cast<Marks>((result.marks | operands.marks[lane]) & ~ptx::kAddress);
    result.lineage = execution.mix(result.lineage, operands.lineage[lane]);
  });
  result.flag = alike == members;
  switch (kind) {
    case Collective::All: result.value = predicate(trueLanes == members); break;
    case Collective::Any: result.value = predicate(trueLanes != 0); break;
    case Collective::Uniform: result.value = predicate(trueLanes == 0 || trueLanes == members); break;
    case Collective::MatchAny: result.value = alike; break;
    case Collective::MatchAll: result.value = result.flag ? members : 0; break;
    case Collective::Ballot: result.value = trueLanes; break;
    default: result.value = total.value_or(0);
  }
  return result;
}

void writeResult(const WarpInstruction& issued, size_t lane, const LaneResult& result) {
  issued.out(0).narrow[lane] = result.value;
  issued.out(1).narrow[lane] = predicate(result.flag);
  issued.out(0).marks.lanes[lane] = result.marks;
  issued.out(1).marks.lanes[lane] = result.marks;
  if (!issued.frame.lineage.empty()) issued.frame.lineage[issued.instruction.out[0]][lane] = result.lineage;
}

// A __syncwarp orders the lanes that give the same mask, and those in it that have ended.
void orderLanes(Execution& execution, Warp& warp, const Meeting& meeting) {
  const Lanes<LaneMask>& masks = meeting.masks;
  for (LaneMask left = meeting.lanes; left != 0;) {
    const LaneMask mask = masks[ptx::firstLane(left)];
    LaneMask alike = 0;
    for (size_t lane = 0; lane < kWarpSize; ++lane) alike |= masks[lane] == mask ? kLaneBits[lane] & left : 0;
    left &= ~alike;
    const LaneMask members = mask & warp.present & (alike | ~warp.live);
    if (members == warp.present) {
      warp.syncedAt = meeting.time;
    } else {
      warp.partialSync = meeting;
    }
    if (!execution.handOvers) continue;
    HandOvers::Knowledge pool;
    execution.handOvers->addTo(pool, warp.some(members));
    execution.handOvers->drawFrom(pool, warp.some(members));
  }
}

// All lanes must be at the very same instruction for these, so each group stands alone.
void performMatrixStep(Execution& execution, Warp& warp, const Group& group) {
  const WarpInstruction issued = issuedBy(warp, group);
  if (issued.instruction.collective == Collective::TileProduct) return multiplyTiles(execution, issued);
  checkWholeWarp(execution, issued);
  Meeting meeting{group.lanes, ++execution.clock.now, issued.instruction.line};
  meeting.masks.fill(ptx::kAllLanes);
  orderLanes(execution, warp, meeting);
}

}  // namespace

LaneMask lanesAwaited(const Warp& warp, const Group& group) {
  const Register& masks = group.frame->registers[group.instruction().address()];
  LaneMask awaited = 0;
  forEachLane(group.lanes, [&](size_t lane) { awaited |= masks.narrow[lane]; });
  return awaited & warp.live;
}

void performCollective(Execution& execution, Warp& warp, std::span<Group* const> groups) {
  if (groups.front()->instruction().collective >= Collective::WholeWarp) {
    for (const Group* group : groups) performMatrixStep(execution, warp, *group);
    return;
  }
  // All operands are read first, since a result may go to the same register.
  Operands operands;
  for (const Group* group : groups) {
    const WarpInstruction issued = issuedBy(warp, *group);
    operands.lanes |= issued.lanes;
    forEachLane(issued.lanes, [&](size_t lane) {
      operands.values[lane] = issued.in(0).get(lane, issued.instruction.type.isWide());
      operands.marks[lane] = issued.in(0).marks.lanes[lane];
      if (!issued.frame.lineage.empty()) operands.lineage[lane] = issued.frame.lineage[issued.instruction.in[0]][lane];
    });
  }
  const Instruction& first = groups.front()->instruction();
  Meeting meeting{operands.lanes, ++execution.clock.now, first.line};
  for (const Group* group : groups) {
    const WarpInstruction issued = issuedBy(warp, *group);
    const Collective kind = issued.instruction.collective;
    execution.noteSteering(issued.address(), issued);
    forEachLane(issued.lanes, [&](size_t lane) {
      const LaneMask named = issued.address().narrow[lane];
      // A lane must name itself, and no live lane that is not here.
      if (!hasLane(named, lane) || (named & warp.live & ~operands.lanes) != 0)
        execution.note(IncidentKind::MissingLanes, issued, lane, Bytes(named));
      meeting.masks[lane] = named;
      if (kind == Collective::Sync) return;
      const LaneMask members = named & operands.lanes;
      if (isShuffle(kind)) return writeResult(issued, lane, shuffle(execution, issued, lane, operands, members));
      writeResult(issued, lane, vote(execution, kind, lane, operands, members));
    });
  }
  if (first.collective == Collective::Sync) return orderLanes(execution, warp, meeting);
  warp.exchange = meeting;
}

void reduceInBlock(std::vector<Warp>& warps) {
  uint32_t threads = 0;
  uint32_t trueCount = 0;
  Marks marks = 0;
  for (Warp& warp : warps) {
    for (const Group& group : warp.groups) {
      const WarpInstruction issued = issuedBy(warp, group);
      if (issued.instruction.collective == Collective::Sync) continue;
      threads += static_cast<uint32_t>(std::popcount(issued.lanes));
      trueCount += static_cast<uint32_t>(std::popcount(issued.in(0).trueLanes() & issued.lanes));
      forEachLane(issued.lanes, [&](size_t lane) { marks |= issued.in(0).marks.lanes[lane]; });
    }
  }
  if (threads == 0) return;

  for (Warp& warp : warps) {
    for (const Group& group : warp.groups) {
      const Collective kind = group.instruction().collective;
      LaneResult result{trueCount, false, marks};
      if (kind == Collective::All) result.value = predicate(trueCount == threads);
      if (kind == Collective::Any) result.value = predicate(trueCount > 0);
      if (kind != Collective::Sync)
        forEachLane(group.lanes, [&](size_t lane) { writeResult(issuedBy(warp, group), lane, result); });
    }
  }
}

}  // namespace pitchlab
