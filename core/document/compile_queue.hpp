#pragma once

#include <deque>
#include <functional>
#include <thread>
#include <utility>

#include "core/document/background.hpp"
#include "core/engine/device/backends.hpp"

namespace pitchlab {

// Keeps compiling off the window's thread, which is the one that makes this object.
//
// The window hands on only the backends() of this class, whose compiler refuses to work on that thread. Work that may
// compile goes through run(), which first tries it on the spot. Most work never reaches the compiler, and so is done
// within the frame. Work that does reach it is abandoned there, and starts again in the background.
//
// While that lasts, the queue is busy, and whatever else it is given waits its turn. So things happen in the order in
// which they were asked for.
class CompileQueue : private Compiler {
 public:
  // `wake` is called from another thread when catchUp() has something to do.
  CompileQueue(const Backends& backends, std::function<void()> wake);

  const Backends& backends() const { return backends_; }
  bool isBusy() const { return !worker_.isIdle(); }

  // `work(backends, stop)` makes a value. It may run twice and on either thread, so it must own all that it uses and
  // change nothing else. `use(value)` then runs on the window's thread, and gives a Result<Done>.
  // A failure is returned from here if there was no need to wait, and from catchUp() otherwise.
  template <class Work, class Use>
  Result<Done> run(Work work, Use use) {
    return submit([work = std::move(work), use = std::move(use)](const Backends& given, const std::stop_token& stop) {
      return Action([value = work(given, stop), use] { return use(value); });
    });
  }

  // Calls `action` at once, or when all that came before it is done.
  void afterwards(std::function<void()> action);

  // Once a frame: uses what the background has made, and goes on with what was waiting.
  Result<Done> catchUp();

 private:
  using Action = std::function<Result<Done>()>;
  using Job = std::function<Action(const Backends&, const std::stop_token&)>;

  // As the compiler of backends(), it passes a call on to the real one, unless that comes from the window's thread.
  Result<Compilation> compile(const std::string& source, const std::vector<std::string>& nameExpressions,
                              const std::stop_token& stop) override;
  bool takesAnySource() const override { return real_.takesAnySource(); }
  // These two only ever follow compile().
  std::string assemble(const std::string& source, const std::vector<std::string>& nameExpressions,
                       const std::stop_token& stop) override {
    return real_.assemble(source, nameExpressions, stop);
  }
  std::string compileForDebugging(const std::string& source, const std::vector<std::string>& nameExpressions,
                                  const std::stop_token& stop) override {
    return real_.compileForDebugging(source, nameExpressions, stop);
  }
  Result<Done> submit(const Job& job);

  Compiler& real_;
  std::thread::id windowThread_ = std::this_thread::get_id();
  Backends backends_;
  std::deque<Action> waiting_;
  Background<Action> worker_;
};

}  // namespace pitchlab
