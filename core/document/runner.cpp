#include "core/document/runner.hpp"

#include "core/document/background.hpp"
#include "core/document/subject_running.hpp"

namespace pitchlab {
namespace {

// A shorter run may finish, or a drag would never show anything.
constexpr std::chrono::milliseconds kOvertakenAfter{150};

// The model checks a preview once the drag has rested this long.
constexpr std::chrono::milliseconds kRest{120};

}  // namespace

Runner::Runner(const Backends& backends, std::function<void()> wake) : backends_(backends), wake_(std::move(wake)) {
  if (isStartingCuda()) cudaStarter_ = std::jthread([this] { startCuda(); });
}

// With no request left, the worker ends as soon as its run does.
Runner::~Runner() {
  runAgain();
  stop();
}

// Tries to show an edit within this frame: as a preview on the GPU, which the model checks later, or by running the
// model in the last run's memory. Called with the lock held. Gives whether nothing is left for the worker to do.
bool Runner::followAtOnce(const SubjectRequest& request, bool readsBack) try {
  if (!lastComplete_ || (!hasGpu() && isRunning_)) return false;
  auto subject = hasGpu() ? previewSubject(request, *lastComplete_, *(*gpu())->device, readsBack)
                          : runSubjectInPlace(request, *lastComplete_);
  if (!subject) return false;
  const auto shared = std::make_shared<const Subject>(std::move(*subject));
  outcome_ = shared;
  isPreviewed_ = hasGpu();
  if (!isPreviewed_) lastComplete_ = shared;
  return !isPreviewed_;
} catch (const std::exception&) {
  // The run from the start will meet the cause again, and report it.
  lastComplete_.reset();
  return false;
}

void Runner::request(std::shared_ptr<const SubjectRequest> request, bool readsBack,
                     std::shared_ptr<const Trace> recorded) {
  const std::scoped_lock lock(mutex_);
  if (recorded) offered_ = std::move(recorded);
  const bool isSame = latest_ == request || (latest_ && *latest_ == *request);
  latest_ = std::move(request);
  if (isSame) return;
  isPreviewed_ = false;
  isPending_ = !followAtOnce(*latest_, readsBack);
  if (isPending_) worker_.schedule(isPreviewed_ ? kRest : std::chrono::milliseconds());
}

std::optional<Runner::Outcome> Runner::take(std::chrono::milliseconds patience) {
  std::unique_lock lock(mutex_);
  // A long run that a newer request has overtaken is ended.
  if (isPending_ && isRunning_ && !isPreviewed_ && std::chrono::steady_clock::now() - startedAt_ > kOvertakenAfter)
    run_.request_stop();
  if (!isPreviewed_ && (isPending_ || isRunning_)) {
    lock.unlock();
    worker_.waitFor(patience);
    lock.lock();
  }
  return std::exchange(outcome_, std::nullopt);
}

void Runner::stop() {
  const std::scoped_lock lock(mutex_);
  run_.request_stop();
}

void Runner::runAgain(bool forgets) {
  const std::scoped_lock lock(mutex_);
  latest_.reset();
  if (!forgets) return;
  lastComplete_.reset();
  ++generation_;
}

bool Runner::isBusy() const {
  const std::scoped_lock lock(mutex_);
  return (isPending_ || isRunning_) && !isPreviewed_;
}

bool Runner::isIdle() const {
  const std::scoped_lock lock(mutex_);
  return !isPending_ && !isRunning_ && !isStartingCuda() && !outcome_;
}

void Runner::startCuda() {
  const Result<Gpu>& found = backends_.findGpu();
  const std::scoped_lock lock(mutex_);
  gpu_ = &found;
  // The picture so far came from the model, so the latest request runs again.
  isPending_ = isPending_ || (found && latest_);
  if (isPending_) worker_.schedule();
  wake_();
}

// One round of the worker. It holds the lock except while it runs a request.
void Runner::work() {
  std::unique_lock lock(mutex_);
  if (!std::exchange(isPending_, false) || !latest_) return;
  const std::shared_ptr<const SubjectRequest> taken = latest_;
  const SubjectRequest& request = *taken;
  Backends chosen = backends();
  chosen.progress = &progress_;
  progress_.reset();
  isRunning_ = true;
  run_ = {};
  startedAt_ = std::chrono::steady_clock::now();
  const std::stop_token stop = run_.get_token();
  std::shared_ptr<const Subject> earlier = lastComplete_;
  // It is used once, since the run that takes over its memory may later change that in place.
  const bool isOffered = offered_ && offered_->plan.recording.get() == request.scene.recording.get();
  std::shared_ptr<const Trace> recorded = isOffered ? std::exchange(offered_, nullptr) : nullptr;
  const int64_t generation = generation_;
  lock.unlock();
  Outcome outcome = catchAnyFailure([&] {
    const auto known = earlier ? earlier->diagnosis : nullptr;
    return std::make_shared<const Subject>(
        required(runSubject(request, chosen, known, stop, earlier.get(), recorded.get())));
  });
  earlier.reset();
  recorded.reset();
  lock.lock();

  // Only a kernel can be cut short. Any other run is whole, even if it was asked to stop.
  const bool wasStopped = stop.stop_requested() && request.hasLaunches();
  if (outcome && !wasStopped && generation == generation_) lastComplete_ = *outcome;
  // A preview on show is newer than this.
  if (!isPending_ || (!wasStopped && !isPreviewed_)) outcome_ = std::move(outcome);
  isPreviewed_ = isPreviewed_ && isPending_;
  isRunning_ = false;
}

}  // namespace pitchlab
