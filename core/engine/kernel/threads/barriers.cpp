#include "core/engine/kernel/threads/barriers.hpp"

#include "core/engine/kernel/threads/collectives.hpp"
#include "core/engine/ptx/flow.hpp"

namespace pitchlab {
namespace {

using State = Group::State;

uint32_t operandOf(const WarpInstruction& issued, size_t index) {
  return issued.in(index).narrow.at(ptx::firstLane(issued.lanes));
}

bool isCounted(const Instruction& barrier) { return barrier.in[ptx::kBarrierThreads] != ptx::kZero; }

// The barrier with a count at which all live lanes of the warp wait.
std::optional<WarpInstruction> countedBarrierOf(Warp& warp) {
  const auto waits = [](const Group& group) {
    return group.state == State::AtBarrier && isCounted(group.instruction());
  };
  if (warp.groups.empty() || !std::ranges::all_of(warp.groups, waits)) return std::nullopt;
  return issuedBy(warp, warp.groups.front());
}

void letPass(Warp& warp) {
  for (Group& group : warp.groups) {
    ++group.next;
    group.state = State::Ready;
  }
}

// A function's barrier is another one for each place that the function is called from.
bool isSamePlace(const WarpInstruction& a, const WarpInstruction& b) {
  if (&a.instruction != &b.instruction || a.frame.depth != b.frame.depth) return false;
  const Frame* other = &b.frame;
  for (const Frame* frame = &a.frame; frame->depth > 0; frame = frame->caller) {
    if (frame->callAt != other->callAt) return false;
    other = other->caller;
  }
  return true;
}

}  // namespace

void Barriers::arrive(const WarpInstruction& issued) {
  execution_.spend(kTickCost, issued);
  ++execution_.clock.now;
  Arrivals& arrivals = arrivals_[operandOf(issued, ptx::kBarrierNumber)];
  arrivals.warps.set(static_cast<size_t>(warpOf(issued.warp.firstThread)));
  execution_.handOvers->addTo(arrivals.known, issued.warp.some(issued.lanes));
}

bool Barriers::releaseCounted() {
  if (!execution_.handOvers) return false;
  return std::ranges::any_of(warps_, [&](Warp& warp) {
    const std::optional<WarpInstruction> issued = countedBarrierOf(warp);
    return issued &&
           release(operandOf(*issued, ptx::kBarrierNumber), operandOf(*issued, ptx::kBarrierThreads) / kWarpSize);
  });
}

// The hardware counts whole warps.
bool Barriers::release(uint32_t number, size_t warpCount) {
  Arrivals& arrivals = arrivals_[number];
  std::vector<WarpInstruction> waiting;
  for (Warp& warp : warps_) {
    const std::optional<WarpInstruction> issued = countedBarrierOf(warp);
    if (!issued || operandOf(*issued, ptx::kBarrierNumber) != number) continue;
    waiting.push_back(issued->withLanes(warp.live));
    if (arrivals.warps.count() + waiting.size() >= warpCount) break;
  }
  if (arrivals.warps.count() + waiting.size() < warpCount) return false;
  for (const WarpInstruction& issued : waiting) arrive(issued);
  for (const WarpInstruction& issued : waiting) {
    execution_.handOvers->drawFrom(arrivals.known, issued.warp.some(issued.lanes));
    letPass(issued.warp);
  }
  arrivals_.erase(number);
  return true;
}

void Barriers::releaseAll() {
  Warp& firstLive = *std::ranges::find_if(warps_, &Warp::live);
  const WarpInstruction first = issuedBy(firstLive, firstLive.groups.front());
  execution_.spend(kTickCost, first);
  // Mostly each warp is whole, and all wait at the same plain barrier in the kernel's own code.
  const auto isAtFirst = [&](const Warp& warp) {
    return warp.departures.empty() && warp.groups.size() == 1 && &warp.groups[0].instruction() == &first.instruction;
  };
  const bool isPlain =
      first.frame.depth == 0 && first.instruction.collective == ptx::Collective::Sync && !isCounted(first.instruction);
  if (!isPlain || !std::ranges::all_of(warps_, isAtFirst)) {
    checkPlaces(first);
    checkDepartures(first);
    reduceInBlock(warps_);
  }
  for (Warp& warp : warps_) letPass(warp);
  execution_.clock.barrier = ++execution_.clock.now;
  if (execution_.handOvers) execution_.handOvers->shareInBlock();
}

void Barriers::checkPlaces(const WarpInstruction& first) {
  for (Warp& warp : warps_) {
    for (const Group& group : warp.groups) {
      const WarpInstruction issued = issuedBy(warp, group);
      const bool isStuck = isCounted(issued.instruction);
      if (!isStuck && (isCounted(first.instruction) || isSamePlace(issued, first))) continue;
      const IncidentKind kind = isStuck ? IncidentKind::StuckBarrier : IncidentKind::SplitBarrier;
      forEachLane(issued.lanes, [&](size_t lane) {
        Incident& incident = execution_.note(kind, issued, lane, Bytes(operandOf(issued, ptx::kBarrierThreads)));
        if (incident.witnesses.size() == 1) incident.other = execution_.witness(first, ptx::firstLane(first.lanes));
      });
    }
  }
}

void Barriers::checkDepartures(const WarpInstruction& first) {
  // In the kernel's own code, a barrier in a function stands where that is called.
  const Frame* frame = &first.frame;
  uint32_t barrier = first.index();
  for (; frame->depth > 0; frame = frame->caller) barrier = frame->callAt;
  const ptx::Routine& kernel = *frame->routine;

  BlockEvents& events = execution_.events;
  for (Warp& warp : warps_) {
    for (const Departure& departure : warp.departures) {
      const auto threadOf = [&](size_t lane) {
        return ThreadId{execution_.block, warp.firstThread + static_cast<int>(lane)};
      };
      if (bypasses(kernel, departure.last, barrier)) {
        forEachLane(departure.lanes, [&](size_t lane) {
          execution_.note(IncidentKind::SkippedBarrier, 0, {threadOf(lane), first.instruction.line});
        });
      } else if (!events.earlyReturn) {
        events.earlyReturn =
            Witness{threadOf(ptx::firstLane(departure.lanes)), kernel.instructions[departure.last].line};
        events.missedBarrierLine = first.instruction.line;
      }
    }
    warp.departures.clear();
  }
}

// Surplus threads leave before the block's first barrier, and get the benefit of the doubt there.
bool Barriers::bypasses(const ptx::Routine& kernel, uint32_t last, uint32_t barrier) {
  const bool isFirst = execution_.clock.barrier == execution_.clock.blockStart;
  const auto [entry, isNew] = bypasses_.try_emplace({last, barrier, isFirst});
  if (isNew) entry->second = ptx::bypasses(kernel, last, barrier) && !(isFirst && ptx::isMergedStore(kernel, last));
  return entry->second;
}

void Barriers::checkUnreadCounts(const Scratch& shared) {
  const Clock& clock = execution_.clock;
  const BlockEvents& events = execution_.events;
  if (!events.earlyReturn) return;
  if (shared.hasUnloggedUpdates) execution_.lookCloser(shared, Logging::Full);
  const int64_t threads = volumeOf(execution_.launch.block);
  std::optional<Bytes> firstUnread;
  bool isAnyRead = false;
  for (Bytes at; at < shared.size; at = at + shared.log.granule()) {
    const AccessStamp writer = shared.log.stampAt(at, true);
    const bool isCount = writer.isAtomic() && writer.time() >= clock.blockStart && writer.time() < clock.barrier;
    if (!isCount) continue;
    const bool isRead = shared.log.stampAt(at, false).time() > writer.time();
    isAnyRead = isAnyRead || isRead;
    // Threads take the cells in turn, so an unread one must fall to a thread that has left.
    if (!isRead && at / shared.log.granule() % threads < events.earlyReturn->thread.thread) return;
    if (!isRead && !firstUnread) firstUnread = at;
  }
  if (!isAnyRead || !firstUnread) return;
  const Witness witness{events.earlyReturn->thread, events.missedBarrierLine, *firstUnread};
  Incident& incident = execution_.noteIn(shared, IncidentKind::SkippedBarrier, witness);
  if (incident.witnesses.size() == 1) incident.other = *events.earlyReturn;
}

}  // namespace pitchlab
