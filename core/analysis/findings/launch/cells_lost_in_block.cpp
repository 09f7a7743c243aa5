#include <algorithm>
#include <bit>
#include <ranges>

#include "core/analysis/findings/launch/block_flow.hpp"
#include "core/analysis/findings/launch/launch_context.hpp"
#include "core/analysis/findings/launch/reductions.hpp"
#include "core/base/text.hpp"
#include "core/engine/kernel/incident_text.hpp"
#include "core/engine/kernel/region_list.hpp"
#include "core/engine/ptx/lanes.hpp"

namespace pitchlab {
namespace {

using Cells = BlockFlow::Cells;

// Following a result back takes a walk through the block's lineage.
constexpr size_t kMostResults = 64;

// Whether halving `count` until 1 is left, and rounding down each time, keeps `kept` of it.
bool isLostByHalving(size_t count, size_t kept) { return kept < count && kept == std::bit_floor(count); }

// Decides whether a block reduces the cells that it reads of one buffer, and which of them it loses. It reduces them if
// it has few results, which share either all of their cells or none, or if all its results have the same cells in
// common, as when each is divided by a sum.
class LossCheck {
 public:
  LossCheck(const StepContext& context, const KernelOutline& outline, const BlockFlow& flow, BufferId input)
      : context_(context), outline_(outline), flow_(flow), input_(input) {}

  std::vector<Finding> run(int64_t block) {
    if (readers_.size() < 3 || isTableOfAllBlocks()) return {};
    findLoss();
    forgiveSpareCells();
    // In place, one thread may be the first to read both cells of a pair.
    if (lost_.empty() || kept_.size() < std::clamp<size_t>(readers_.size() / 2, 2, 4) ||
        (threadsOf(kept_) < 2 && !flow_.worksInPlace()))
      return {};
    // A kernel that is told to take only some of the cells may well load more.
    const bool isTold = passesInteger(context_, std::ssize(kept_)) || passesInteger(context_, *kept_.rbegin() + 1);
    if (isTold && *lost_.begin() > *kept_.rbegin()) return {};
    return describe(block);
  }

 private:
  // Each block may need another part of what all of them load.
  bool isTableOfAllBlocks() const {
    const Bytes read = totalOf(context_.report()->buffers.at(input_).read);
    return volumeOf(launch_.grid) > 1 && read <= cellSizeOf(buffer_) * std::ssize(readers_) &&
           context_.report()->buffers.size() > 2;
  }

  void findLoss() {
    if (results_.size() > 1 && std::ssize(results_) * 4 > volumeOf(launch_.block)) {
      if (!choosesValues()) findLossInCommonPart();
      return;
    }
    if (results_.size() > kMostResults) return;
    if (flow_.worksInPlace() && !results_.empty()) dropUnwantedResults();
    if (choosesValues()) {
      findLostGroups();
    } else {
      findLostSources();
    }
    if (kept_.empty()) findLossWithoutResult();
  }

  // Then a cell may be left out on purpose, or count by losing a comparison.
  bool choosesValues() const {
    return context_.report()->isSteeredByMemory || outline_.picksByIndex ||
           (outline_.picksByValue && flow_.inputs().size() > 1);
  }

  size_t threadsOf(const Cells& cells) const {
    std::set<int> threads;
    for (const int64_t cell : cells) threads.insert(readers_.at(cell));
    return threads.size();
  }

  Cells allCells() const {
    const auto cells = std::views::keys(readers_);
    return {cells.begin(), cells.end()};
  }

  void loseAllButKept() {
    for (const auto& [cell, thread] : readers_) {
      if (!kept_.contains(cell)) lost_.insert(cell);
    }
  }

  // In place, a partial result that was lost looks like a result behind the first. Real ones are of one size, and are
  // all read later.
  void dropUnwantedResults() {
    const MemoryEvent& last = *results_.back();
    const auto isRead = [&](const Touch& each) { return each.spans(last.offset); };
    const std::span<const Touch> later = context_.timeline().reads(last.buffer, context_.index() + 1);
    const size_t first = flow_.sourcesOf(*results_.front(), input_).size();
    const Cells others = flow_.sourcesOf(last, input_);
    const bool isInFirstCell = results_.front()->offset / cellSizeOf(buffer_) == readers_.begin()->first;
    const bool isSmallerPart = isInFirstCell && others.size() < first;
    if (isSmallerPart || (isInFirstCell && !later.empty() && std::ranges::none_of(later, isRead))) results_.resize(1);
  }

  void findLostSources() {
    std::set<Cells> distinct;
    for (const MemoryEvent* result : results_) distinct.insert(flow_.sourcesOf(*result, input_));
    size_t folded = 0;
    for (const Cells& sources : distinct) {
      if (sources.size() < 2) continue;
      kept_.insert(sources.begin(), sources.end());
      folded += sources.size();
    }
    if (folded != kept_.size() || kept_.empty()) return;
    for (const Cells& sources : distinct) kept_.insert(sources.begin(), sources.end());
    loseAllButKept();
  }

  // Only what several threads have worked on together counts as lost. Halving loses at most one such group in a round,
  // each of another size, and a kernel that passes over whole groups on purpose has many alike.
  void findLostGroups() {
    std::set<size_t> sizes;
    for (const BlockFlow::Group& group : flow_.groupsOf(input_, results_)) {
      if (!group.reachesResult && group.readers.size() < 2) continue;
      (group.reachesResult ? kept_ : lost_).insert(group.cells.begin(), group.cells.end());
      if (!group.reachesResult && !sizes.insert(group.cells.size()).second) return lost_.clear();
    }
    if (lost_.size() > kept_.size()) lost_.clear();
    if (!lost_.empty() && isLostByHalving(readers_.size(), kept_.size())) loseAllButKept();
  }

  // A result that is printed, or is an index, stems from no cell. Halving still shows by the groups that it leaves.
  void findLossWithoutResult() {
    lost_.clear();
    for (const BlockFlow::Group& group : flow_.groupsOf(input_, {})) {
      const bool isFirst = group.cells.contains(readers_.begin()->first);
      if (isFirst && isLostByHalving(threadsOf(allCells()), group.readers.size())) kept_ = group.cells;
    }
    if (kept_.size() >= 4 && *kept_.rbegin() - *kept_.begin() >= std::ssize(kept_)) loseAllButKept();
  }

  void findLossInCommonPart() {
    if (results_.size() < readers_.size()) return;
    std::vector<Cells> samples;
    for (const size_t index : {size_t{0}, results_.size() / 2, results_.size() - 1})
      samples.push_back(flow_.sourcesOf(*results_[index], input_));
    for (const int64_t cell : samples[0]) {
      if (samples[1].contains(cell) && samples[2].contains(cell)) kept_.insert(cell);
    }
    const auto hasOneCellMore = [&](const Cells& sources) { return sources.size() <= kept_.size() + 1; };
    if (kept_.size() < 4 || kept_.size() * 2 < readers_.size() || !std::ranges::all_of(samples, hasOneCellMore)) return;
    // A run of cells may be a window that was chosen.
    if (*kept_.rbegin() - *kept_.begin() >= std::ssize(kept_)) loseAllButKept();
  }

  // What lies beyond the data that the buffer was given is no input.
  void forgiveSpareCells() {
    Bytes end;
    for (const Touch& write : context_.timeline().writes(input_, 0, context_.index())) {
      const bool isMemset = context_.scene().steps[write.step].call->has({Role::FillValue});
      if (!isMemset) end = std::max(end, write.end);
    }
    if (!end.isZero()) lost_.erase(lost_.lower_bound(divideUp(end, cellSizeOf(buffer_))), lost_.end());
  }

  // The count that halving does not suit, or 0.
  size_t unevenCount() const {
    if (isLostByHalving(readers_.size(), kept_.size())) return readers_.size();
    if (const size_t all = threadsOf(allCells()); isLostByHalving(all, threadsOf(kept_))) return all;
    const auto threads = static_cast<size_t>(volumeOf(launch_.block));
    return std::has_single_bit(threads) || outline_.shuffles ? 0 : threads;
  }

  std::string advice() const {
    const bool isOneRun = *kept_.rbegin() < *lost_.begin();
    if (outline_.shuffles && threadsOf(kept_) == ptx::kWarpSize && isOneRun) return tr("launch.dropped_warps");
    if (lost_.size() == kept_.size()) return tr("launch.dropped_half");
    const size_t count = unevenCount();
    if (count == 0 || (isOneRun && !std::has_single_bit(kept_.size()))) return tr("launch.dropped_bounds");
    return tr("launch.dropped_halving", static_cast<int64_t>(count), static_cast<int64_t>(std::bit_ceil(count)));
  }

  std::vector<Finding> describe(int64_t block) const {
    const Plan& plan = context_.plan();
    const std::string what = tr("launch.dropped_in_block", std::ssize(lost_), std::ssize(readers_),
                                excerpt(buffer_.name), indexText(launch_.grid, block), *lost_.begin());
    const int resultLine = results_.empty() ? 0 : results_.front()->line;
    int line = outline_.foldLine > 0 ? outline_.foldLine : resultLine;
    if (line == 0) line = context_.report()->buffers.at(input_).firstRead.value_or(Witness()).line;
    Finding finding{FindingKind::DroppedCells, onLine(plan, line, sentences({what, advice()})), Slot{Role::Kernel}};
    finding.line = line;
    finding.otherLine = line != resultLine ? resultLine : 0;
    finding.thread = ThreadId{block, readers_.at(*lost_.begin())};
    RegionList regions;
    for (const int64_t cell : lost_) regions.add(cellSizeOf(buffer_) * cell, cellSizeOf(buffer_) * (cell + 1));
    for (const Region& region : regions.finish()) finding.cells.push_back({input_, region});

    const RecordedCall* call = context_.step().recorded.get();
    if (call == nullptr || std::cmp_not_equal(unevenCount(), volumeOf(launch_.block))) return {finding};
    Finding note{FindingKind::DroppedCells,
                 onLine(plan, call->line, tr("launch.block_size_here", volumeOf(launch_.block)))};
    note.severity = Severity::Note;
    note.line = call->line;
    return {finding, note};
  }

  const StepContext& context_;
  const KernelOutline& outline_;
  const BlockFlow& flow_;
  BufferId input_;
  const Buffer& buffer_ = context_.plan().buffers[input_];
  const Launch& launch_ = std::get<Launch>(context_.planned().operation);
  // The thread that read each cell.
  const std::map<int64_t, int>& readers_ = flow_.inputs().at(input_);
  std::vector<const MemoryEvent*> results_ = flow_.results();
  Cells kept_;
  Cells lost_;
};

}  // namespace

std::vector<Finding> cellsLostInBlock(const StepContext& context, const KernelOutline& outline,
                                      const BlockDetail& detail) {
  const BlockFlow flow(context.plan(), *context.report(), detail);
  for (const auto& [input, readers] : flow.inputs()) {
    if (auto found = LossCheck(context, outline, flow, input).run(detail.block); !found.empty()) return found;
  }
  return {};
}

}  // namespace pitchlab
