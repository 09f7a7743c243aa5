#include "core/engine/kernel/grid_run.hpp"

#include <deque>

#include "core/engine/kernel/launch_progress.hpp"
#include "core/engine/kernel/merging.hpp"

namespace pitchlab {
namespace {

// The chunks do not depend on the number of workers, so neither does anything that is counted for each.
constexpr int64_t kMostChunks = 256;
constexpr size_t kMostDeferredUpdates = size_t{1} << 21U;
// To start a thread takes about as long as 20,000 instructions.
constexpr int64_t kWorthHelp = 100'000;

void mergeInto(GlobalObject& all, const GlobalObject& other) {
  mergeInto(all.use, other.use);
  all.lowerBound = std::min(all.lowerBound, other.lowerBound);
  all.upperBound = std::max(all.upperBound, other.upperBound);
  for (const auto& [instruction, seen] : other.cornerAccesses) {
    CornerAccesses& own = all.cornerAccesses[instruction];
    for (size_t thread = 0; thread < seen.size(); ++thread) {
      if (seen.at(thread)) own.at(thread) = seen.at(thread);
    }
  }
}

}  // namespace

GridRun::GridRun(const LaunchInput& input, const LoggingPlan& logging, size_t mostWorkers, LaunchProgress* progress)
    : input_(input),
      logging_(logging),
      progress_(progress),
      blocks_(volumeOf(input.launch().grid)),
      chunkBlocks_((blocks_ - 1) / kMostChunks + 1),
      updates_(static_cast<size_t>((blocks_ - 1) / chunkBlocks_ + 1)),
      lastBlock_(blocks_) {
  workers_.resize(logging.isInOrder ? 1 : std::min(mostWorkers, updates_.size()));
  threads_.resize(workers_.size());
  workers_.front() = std::make_unique<Worker>(input, logging, common_);
}

GridRun::Worker& GridRun::run() {
  if (progress_ != nullptr) progress_->blocksDone = 0;
  work(*workers_.front());
  // Each thread is started by one with a lower number, which has ended by the time that its turn comes.
  for (std::jthread& thread : threads_) {
    if (thread.joinable()) thread.join();
  }
  if (error_) std::rethrow_exception(error_);
  return merge();
}

void GridRun::work(Worker& worker) {
  worker.execution.checkIn = [this, &worker](int64_t instructions) { return checkIn(worker, instructions); };
  try {
    try {
      if (worker.execution.launch.isCooperative) return runTogether(worker, nullptr);
      runChunks(worker);
    } catch (const LaunchStopped&) {
      stopAfter(worker.execution.block);
      // Perhaps it has stopped only because another block got in its way.
      worker.global.objects().endBlock();
    }
  } catch (...) {
    stopAfter(-1);
    const std::scoped_lock lock(common_.mutex);
    if (!error_) error_ = std::current_exception();
  }
}

void GridRun::runChunks(Worker& worker) {
  for (size_t chunk = nextChunk_++; chunk < updates_.size(); chunk = nextChunk_++) {
    worker.global.updates().beginChunk(updates_[chunk], kMostDeferredUpdates / updates_.size());
    const int64_t first = static_cast<int64_t>(chunk) * chunkBlocks_;
    const int64_t end = std::min(first + chunkBlocks_, blocks_);
    for (int64_t block = first; block < end; ++block) {
      if (block > lastBlock_.load(std::memory_order_relaxed)) return;
      worker.interpreter.runBlock(block);
      worker.global.objects().endBlock();
    }
    if (progress_ != nullptr) progress_->blocksDone += end - first;
  }
}

// For a cooperative launch. Each block runs until it waits for the grid, and keeps its threads and its shared memory
// until all have come there.
void GridRun::runTogether(Worker& worker, BlockDetail* detail) {
  Execution& execution = worker.execution;
  std::deque<Interpreter> blocks;
  while (true) {
    const bool isFirstRound = blocks.empty();
    std::optional<Witness> waiter;
    std::optional<int64_t> ended;
    for (int64_t block = 0; block < blocks_; ++block) {
      execution.detail = detail != nullptr && detail->block == block ? detail : nullptr;
      const std::optional<Witness> waits = isFirstRound ? blocks.emplace_back(execution, worker.global).runBlock(block)
                                                        : blocks[static_cast<size_t>(block)].resumeBlock(block);
      if (!waiter) waiter = waits;
      if (!waits && !ended) ended = block;
    }
    if (!waiter) return;
    if (ended) {
      execution.note(IncidentKind::StuckGrid, 0, *waiter).other.thread.block = *ended;
      throw LaunchStopped();
    }
    execution.clock.gridBarrier = execution.clock.now + 1;
  }
}

int64_t GridRun::checkIn(Worker& worker, int64_t instructions) {
  Execution& execution = worker.execution;
  if (execution.block > lastBlock_) throw LaunchStopped();
  const int64_t spent = spent_ += instructions;
  if (execution.hasCompany || execution.logging.isInOrder || workers_.size() == 1) return spent;
  const int64_t begun = execution.block + 1;
  if (spent / begun * (blocks_ - begun) < kWorthHelp) return spent;
  execution.hasCompany = true;
  callForHelp(0);
  return spent;
}

// Each worker starts two more, so that none spends long on it.
void GridRun::callForHelp(size_t caller) {
  for (size_t number = 2 * caller + 1; number <= 2 * caller + 2 && number < workers_.size(); ++number) {
    try {
      threads_[number] = std::jthread([this, number] { help(number); });
    } catch (const std::system_error&) {
      // Those that are running take all chunks.
      return;
    }
  }
}

void GridRun::help(size_t number) {
  callForHelp(number);
  try {
    workers_[number] = std::make_unique<Worker>(input_, logging_, common_);
  } catch (const std::bad_alloc&) {
    return;
  }
  workers_[number]->execution.hasCompany = true;
  work(*workers_[number]);
}

void GridRun::stopAfter(int64_t block) {
  int64_t last = lastBlock_;
  while (block < last && !lastBlock_.compare_exchange_weak(last, block)) {
  }
}

GridRun::Worker& GridRun::merge() {
  std::erase(workers_, nullptr);
  Worker& first = *workers_.front();
  if (lastBlock_ < blocks_) {
    if (logging_.isExact) return first;
    const auto hasStopped = [&](const std::unique_ptr<Worker>& each) { return each->execution.block == lastBlock_; };
    Worker& stopped = **std::ranges::find_if(workers_, hasStopped);
    stopped.execution.report.instructions += std::max<int64_t>(spent_ - stopped.execution.spent(), 0);
    stopped.execution.keepOnlyStop();
    stopped.global.objects().forgetAll();
    return stopped;
  }
  for (size_t number = 1; number < workers_.size(); ++number) {
    Worker& other = *workers_[number];
    first.execution.absorb(other.execution);
    for (const auto& [index, object] : other.global.objects().all())
      mergeInto(*first.global.objects().in(ptx::kFirstMemoryRegion + index), object);
  }
  first.global.updates().carryOut(updates_);
  return first;
}

void GridRun::record(BlockDetail& detail, bool needsEarlierBlocks) {
  Worker& worker = *workers_.front();
  if (worker.execution.launch.isCooperative) return runTogether(worker, &detail);
  for (int64_t earlier = 0; needsEarlierBlocks && earlier < detail.block; ++earlier)
    worker.interpreter.runBlock(earlier);
  worker.execution.detail = &detail;
  worker.interpreter.runBlock(detail.block);
}

void GridRun::restoreMemory() {
  for (auto& [index, object] : common_.all) {
    if (object.backup) object.backup->restoreInto(*object.source.contents);
  }
}

}  // namespace pitchlab
