#include "core/backends/recorder/order/access_watch.hpp"

#include <algorithm>
#include <ranges>

#include "core/engine/module/module.hpp"
#include "core/engine/ptx/program.hpp"

namespace pitchlab {
namespace {

// Rows beyond these go unwatched. One guard around them all would report each access to the gaps between them.
constexpr size_t kMostGuards = 4096;

uint64_t bitOf(uint32_t thread) { return uint64_t{1} << thread; }

void addRows(const BufferTouch& touch, Address start, uint64_t exempt, std::vector<protocol::Guard>& guards) {
  for (const Region& region : touch.regions) {
    const bool isDense = region.size() == region.end() - region.offset;
    const Bytes width = isDense ? region.size() : region.width;
    for (int64_t row = 0; row < (isDense ? 1 : region.rowCount()) && guards.size() < kMostGuards; ++row) {
      const Address from = start + region.at({Bytes(0), row % region.height, row / region.height}).asSize();
      guards.push_back({from, from + width.asSize(), touch.isWrite, exempt});
    }
  }
}

// Whether the kernel has atomic operations of system scope, which are made for working side by side with the host.
bool sharesWithHost(const Plan& plan, size_t step) {
  const auto* launch = plan.steps[step].as<Launch>();
  if (launch == nullptr) return false;
  const std::string_view ptx = plan.module->ptx;
  const size_t entry = ptx.find(".entry " + plan.module->program->routines[launch->kernel->routine].name + "(");
  if (entry == std::string_view::npos) return false;
  return ptx.substr(entry, ptx.find(".entry ", entry + 1) - entry).find(".sys.") != std::string_view::npos;
}

}  // namespace

// The lane that each thread's accesses belong to.
std::map<uint32_t, LaneId> AccessWatch::lanesOfThreads() {
  const Lanes& lanes = session_.order().lanes();
  std::map<uint32_t, LaneId> ofThreads;
  for (LaneId lane = 0; lane < lanes.all().size(); ++lane) {
    if (!lanes.all()[lane].stream) ofThreads[static_cast<uint32_t>(lanes.all()[lane].thread)] = lane;
  }
  for (const auto& [thread, function] : functions_) ofThreads[thread] = lanes.placements()[function.step].lane;
  return ofThreads;
}

bool AccessWatch::isPending(const BufferTouch& touch, LaneId lane) {
  return !session_.order().lanes().isDoneBefore(touch.step, lane) && !reported_.contains({touch.step, touch.buffer});
}

void AccessWatch::addGuardsOf(BufferId id, const std::map<uint32_t, LaneId>& lanes,
                              std::vector<protocol::Guard>& guards) {
  const Address start = session_.addresses.memories[id].address;
  const Address end = start + session_.plan().buffers[id].size.asSize();
  for (const auto& [thread, function] : functions_) {
    const bool hasRead = function.touched.contains({id, false});
    if (!function.touched.contains({id, true})) guards.push_back({start, end, !hasRead, ~bitOf(thread)});
  }
  // A host function may start a thread, which is not known yet. So what its own thread has not waited for stays
  // guarded.
  const auto ofThreads = std::views::values(lanes);
  std::vector<LaneId> watched(ofThreads.begin(), ofThreads.end());
  const std::vector<Lane>& all = session_.order().lanes().all();
  for (LaneId lane = 0; lane < all.size() && !functions_.empty(); ++lane) {
    if (!all[lane].stream && functions_.contains(static_cast<uint32_t>(all[lane].thread))) watched.push_back(lane);
  }
  for (const BufferTouch* touch : session_.order().pendingTouchesOn(id, watched)) {
    const bool isNeeded = std::ranges::any_of(watched, [&](LaneId lane) { return isPending(*touch, lane); });
    uint64_t exempt = 0;
    for (const auto& [thread, lane] : lanes) {
      if (!isPending(*touch, lane)) exempt |= bitOf(thread);
    }
    if (isNeeded) addRows(*touch, start, exempt, guards);
  }
}

void AccessWatch::update(std::vector<protocol::Guard> others) {
  if (session_.addresses.pinned.empty()) return session_.program.guard(others);
  const std::map<uint32_t, LaneId> lanes = lanesOfThreads();
  guards_.clear();
  for (const auto& [start, id] : session_.addresses.pinned) {
    if (!session_.plan().buffers[id].freedAt && !session_.addresses.memories[id].isFreed)
      addGuardsOf(id, lanes, guards_);
  }
  others.insert(others.end(), guards_.begin(), guards_.end());
  session_.program.guard(others);
}

bool AccessWatch::isGuarding(const protocol::Report& report) const {
  return std::ranges::any_of(guards_, [&](const protocol::Guard& guard) {
    return guard.from < report.address() + report.size() && report.address() < guard.to;
  });
}

void AccessWatch::answer(const protocol::Report& report, int line) {
  const auto pointer = AddressBook::find(session_.addresses.pinned, report.address(), session_.plan());
  if (!pointer) return;
  const BufferId id = pointer->buffer.value_or(0);
  const Bytes size =
      std::min(Bytes(static_cast<int64_t>(report.size())), session_.plan().buffers[id].size - pointer->offset);
  const BufferTouch access{0, id, {{pointer->offset, size}}, report.isWrite()};
  // The thread may have met another since its last call, and so know more than its guards do.
  session_.enterThread();
  const LaneId lane = lanesOfThreads().at(report.thread);

  const auto function = functions_.find(report.thread);
  bool isStep = function != functions_.end() && function->second.touched.emplace(id, report.isWrite()).second;
  for (const BufferTouch* touch : session_.order().pendingTouchesOn(id, {lane})) {
    if (!isPending(*touch, lane) || !contestedBytes(*touch, access)) continue;
    reported_.emplace(touch->step, id);
    // From then on, the program is taken to share that memory with the kernel on purpose.
    const bool isShared = touch->isAtomic && report.isAtomic() && sharesWithHost(session_.plan(), touch->step);
    isStep = isStep || !isShared;
  }
  if (!isStep) return;
  StepDraft draft(report.isWrite() ? CallId::HostStore : CallId::HostLoad);
  draft.set("ptr", session_.addresses.textOf(*pointer));
  draft.set("count", std::to_string(size.count));
  draft.recorded.line = line;
  if (function != functions_.end()) {
    const StreamId stream = session_.plan().steps[function->second.step].stream().value_or(kDefaultStream);
    draft.set("stream", session_.plan().streams[stream].name);
  }
  session_.add(std::move(draft));
}

void AccessWatch::beginHostFunction(uint32_t thread) {
  functions_[thread] = {session_.plan().steps.size() - 1};
  update();
}

void AccessWatch::endHostFunction(uint32_t thread) { functions_.erase(thread); }

}  // namespace pitchlab
