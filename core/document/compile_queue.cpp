#include "core/document/compile_queue.hpp"

#include <stdexcept>

namespace pitchlab {
namespace {

// Not an InputError, so that the engine does not take it for a mistake in the user's source.
struct CompileOnWindowThread : std::logic_error {
  CompileOnWindowThread() : std::logic_error("the window's thread must not compile") {}
};

}  // namespace

Result<Compilation> CompileQueue::compile(const std::string& source, const std::vector<std::string>& nameExpressions,
                                          const std::stop_token& stop) {
  // Looking an answer up takes no time.
  if (real_.takesAnySource() && std::this_thread::get_id() == windowThread_) throw CompileOnWindowThread();
  return real_.compile(source, nameExpressions, stop);
}

CompileQueue::CompileQueue(const Backends& backends, std::function<void()> wake)
    : real_(*backends.compiler), backends_(backends), worker_(std::move(wake)) {
  backends_.compiler = this;
}

Result<Done> CompileQueue::submit(const Job& job) {
  if (isBusy()) {
    waiting_.emplace_back([this, job] { return submit(job); });
    return Done{};
  }
  Action use;
  try {
    use = job(backends_, {});
  } catch (const CompileOnWindowThread&) {
    worker_.start([this, job](const std::stop_token& stop) { return job(backends_, stop); });
    return Done{};
  }
  return use();
}

void CompileQueue::afterwards(std::function<void()> action) {
  if (!isBusy()) return action();
  waiting_.emplace_back([action = std::move(action)] {
    action();
    return Done{};
  });
}

Result<Done> CompileQueue::catchUp() {
  const std::optional<Result<Action>> made = worker_.take();
  if (!made) return Done{};
  Result<Done> outcome = *made ? (**made)() : Failure{made->error()};
  // Any of these may need the compiler in its turn, and the rest then go on waiting.
  while (!isBusy() && !waiting_.empty()) {
    const Action next = std::move(waiting_.front());
    waiting_.pop_front();
    if (auto done = next(); !done) outcome = std::move(done);
  }
  return outcome;
}

}  // namespace pitchlab
