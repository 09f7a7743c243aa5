#include "app/platform/web/system/tasks.hpp"
#include <emscripten.h>
#include <algorithm>
#include <vector>
#include "app/platform/web/host.hpp"
#include "app/view/drawing/theme.hpp"
#include "core/base/free_memory.hpp"
#include "core/base/text.hpp"
#include "core/base/turns.hpp"
#include "core/document/worker.hpp"

// Threads would need headers that plain file hosts do not send. So a Worker's round runs on the page's one thread, on a
// stack of its own, and the browser sets it aside whenever its turn is over.
namespace pitchlab {
namespace {

using Clock = std::chrono::steady_clock;
using std::chrono::milliseconds;

constexpr milliseconds kTurn{10};
// The most that a browser which cannot pause is kept waiting.
constexpr std::chrono::seconds kLongestWait{3};

struct alignas(16) Stack {
  std::array<std::byte, size_t{4} << 20U> bytes;
};

// Threads would each have their own of these. Whoever gives up the turn has them back afterwards.
struct KeptLook {
  LanguageScope language{pitchlab::language()};
  ThemeScope theme{themeName()};
};

std::vector<Worker::State*> workers;
// One that no round is using.
std::unique_ptr<Stack> spareStack;
// Whose turn it is. Null for the window's.
Worker::State* current = nullptr;

}  // namespace

struct Worker::State {
  std::function<void()> work;
  std::function<void()> wake;
  std::optional<Clock::time_point> startAt = {};
  // Of the round that is under way.
  std::unique_ptr<Stack> stack = {};
  bool isRunning = false;
  Clock::time_point turnEnds = {};

  bool wantsTurn() const { return isRunning || (startAt && *startAt <= Clock::now()); }

  void takeTurn(Clock::time_point until) {
    if (!isRunning) {
      stack = spareStack ? std::move(spareStack) : std::make_unique_for_overwrite<Stack>();
      startAt.reset();
      isRunning = true;
    }
    goOn(until);
    if (isRunning) return;
    spareStack = std::move(stack);
    wake();
  }

  void goOn(Clock::time_point until) {
    const KeptLook look;
    current = this;
    turnEnds = until;
    pitchlabRunTask(stack.get() + 1);
    current = nullptr;
  }
};

extern "C" EMSCRIPTEN_KEEPALIVE void pitchlabTask() {
  Worker::State& own = *current;
  own.work();
  own.isRunning = false;
}

void letWindowDraw() {
  if (current == nullptr || Clock::now() < current->turnEnds) return;
  if (pitchlabCanPause()) {
    const KeptLook look;
    pitchlabPauseTask();
  } else if (Clock::now() > current->turnEnds + kLongestWait) {
    // All work is ready to be ended by a lack of memory, and so by this.
    throw OutOfMemory(tr("web.took_too_long", kLongestWait.count()));
  }
}

Worker::Worker(std::function<void()> work, std::function<void()> wake)
    : state_(std::make_unique<State>(std::move(work), std::move(wake))) {
  workers.push_back(state_.get());
}

Worker::~Worker() {
  while (state_->isRunning) state_->goOn(Clock::now() + kTurn);
  std::erase(workers, state_.get());
}

void Worker::schedule(milliseconds pause) { state_->startAt = Clock::now() + pause; }

void Worker::waitFor(milliseconds patience) {
  const Clock::time_point until = Clock::now() + patience;
  while (state_->wantsTurn() && Clock::now() < until) state_->takeTurn(until);
}

std::optional<milliseconds> giveTurns() {
  const int64_t busy = std::max<int64_t>(std::ranges::count_if(workers, &Worker::State::wantsTurn), 1);
  for (Worker::State* worker : workers) {
    if (worker->wantsTurn()) worker->takeTurn(Clock::now() + Clock::duration(kTurn) / busy);
  }
  std::optional<milliseconds> next;
  for (const Worker::State* worker : workers) {
    if (worker->wantsTurn()) return milliseconds();
    if (!worker->startAt) continue;
    const auto wait = std::chrono::ceil<milliseconds>(*worker->startAt - Clock::now());
    next = std::min(next.value_or(wait), wait);
  }
  return next;
}

}  // namespace pitchlab
