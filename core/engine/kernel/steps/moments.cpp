#include <algorithm>
#include <deque>
#include <tuple>

#include "core/engine/kernel/steps/block_steps.hpp"

namespace pitchlab {
namespace {

// The steps of one round: the first, and one past the last.
struct Round {
  uint32_t first = 0;
  uint32_t end = 0;
};

// Whether any warp reads or writes a cell that another writes in the same round.
bool doWarpsInteract(const BlockSteps& block, Round round) {
  const uint32_t firstEvent = block.steps[round.first].firstEvent;
  const std::span<const MemoryEvent> last = block.eventsOf(round.end - 1);
  const std::span<const MemoryEvent> events(block.detail.events.data() + firstEvent, last.data() + last.size());
  WriteIndex writes;
  for (const MemoryEvent& event : events) {
    if (event.isWrite) writes.add(event, block.indexOf(event), 0);
  }
  writes.finish(block.detail.events);
  // Warps ran one after another, so the first and the last writer tell whether there is another.
  const auto isOthers = [&](const WriteIndex::Write& write, const MemoryEvent& event) {
    return warpOf(block.detail.events[write.event].thread) != warpOf(event.thread);
  };
  return std::ranges::any_of(events, [&](const MemoryEvent& event) {
    const Bytes granule = writes.granuleOf(event.place());
    for (EventPlace at = event.place(); at.offset < event.region().end(); at.offset = at.offset + granule) {
      const std::span<const WriteIndex::Write> all = writes.to(at);
      if (!all.empty() && (isOthers(all.front(), event) || isOthers(all.back(), event))) return true;
    }
    return false;
  });
}

// Lets the warps that are furthest behind go first, so that all meet again where their paths do.
void addTogether(const BlockSteps& block, const std::vector<uint32_t>& steps, std::vector<Moment>& moments) {
  std::vector<std::deque<uint32_t>> waiting(block.stepsOfWarps.size());
  for (const uint32_t step : steps) waiting[static_cast<size_t>(block.steps[step].warp)].push_back(step);
  const auto placeOf = [&](const std::deque<uint32_t>& ofWarp) {
    const WarpStep& next = block.steps[ofWarp.front()];
    return std::tuple(next.isBarrier, ~next.depth, next.routine, next.at);
  };
  for (std::erase(waiting, std::deque<uint32_t>()); !waiting.empty();
       std::erase_if(waiting, [](const auto& ofWarp) { return ofWarp.empty(); })) {
    const auto place = placeOf(*std::ranges::min_element(waiting, {}, placeOf));
    Moment& moment = moments.emplace_back();
    for (std::deque<uint32_t>& ofWarp : waiting) {
      if (placeOf(ofWarp) != place) continue;
      moment.line = block.steps[ofWarp.front()].line;
      moment.steps.push_back(ofWarp.front());
      ofWarp.pop_front();
    }
  }
}

std::vector<Moment> momentsOf(const BlockSteps& block, Round round) {
  std::vector<Moment> moments;
  std::vector<uint32_t> together;
  const bool takesTurns =
      block.steps[round.first].warp != block.steps[round.end - 1].warp && doWarpsInteract(block, round);
  bool hasBarrier = false;
  for (uint32_t index = round.first; index < round.end; ++index) {
    const WarpStep& step = block.steps[index];
    hasBarrier = hasBarrier || step.isBarrier;
    // Warps that took turns still come to their barrier, or to the kernel's end, together.
    const bool isLast = index + 1 == round.end || block.steps[index + 1].warp != step.warp;
    if (!takesTurns || (isLast && block.eventsOf(index).empty())) {
      together.push_back(index);
    } else {
      moments.push_back({.line = step.line, .isTurn = true, .steps = {index}});
    }
  }
  addTogether(block, together, moments);
  moments.back().isBarrier = hasBarrier;
  return moments;
}

bool showsNothing(const BlockSteps& block, const Moment& moment) {
  return !moment.isBarrier && std::ranges::all_of(moment.steps, [&](uint32_t step) {
    return !block.steps[step].changesVariables && block.eventsOf(step).empty();
  });
}

// A line with a branch has several moments, and those that show nothing join their neighbour.
void keepMoments(BlockSteps& block, std::vector<Moment> moments, int& barriers) {
  for (size_t i = 0; i < moments.size(); ++i) {
    Moment& moment = moments[i];
    const auto isAlike = [&](const Moment& other) {
      return other.line == moment.line && other.isTurn == moment.isTurn &&
             (!moment.isTurn || block.steps[other.steps.front()].warp == block.steps[moment.steps.front()].warp);
    };
    const bool isEmpty = showsNothing(block, moment);
    const bool joinsLast = isEmpty && !block.moments.empty() && isAlike(block.moments.back());
    const bool joinsNext = isEmpty && i + 1 < moments.size() && isAlike(moments[i + 1]);
    const auto index = static_cast<uint32_t>(block.moments.size() - (joinsLast ? 1 : 0));
    for (const uint32_t step : moment.steps) block.steps[step].moment = index;
    if (joinsLast || joinsNext) continue;
    moment.barriers = barriers += moment.isBarrier ? 1 : 0;
    block.moments.push_back(std::move(moment));
  }
}

}  // namespace

void arrangeMoments(BlockSteps& block) {
  int barriers = 0;
  for (Round round; round.end < block.steps.size(); round.first = round.end) {
    while (round.end < block.steps.size() && block.steps[round.end].round == block.steps[round.first].round)
      ++round.end;
    keepMoments(block, momentsOf(block, round), barriers);
  }
  for (uint32_t step = 0; step < block.steps.size(); ++step) {
    for (const MemoryEvent& event : block.eventsOf(step)) {
      if (event.isWrite) block.writes.add(event, block.indexOf(event), block.steps[step].moment);
    }
  }
  block.writes.finish(block.detail.events);
}

}  // namespace pitchlab
