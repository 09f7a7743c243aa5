#pragma once

#include <map>
#include <set>

#include "core/engine/rules/planner.hpp"
#include "core/engine/run/executor.hpp"

namespace pitchlab {

// A run whose steps arrive one by one, as a program makes its calls. Each is planned and carried out at once, on the
// model, so that the program gets its status and its bytes.
//
// A program's names are known only once it has ended, so the steps have placeholders. finish() then gives the results
// to the scene that has the real names, and no kernel has to run again in order to be explained.
class LiveRun {
 public:
  // The scene has the compiled source, and no steps. With `keepsDetail`, the last launch's threads can be looked into.
  LiveRun(Scene scene, std::stop_token stop, bool keepsDetail, LaunchProgress* progress = nullptr);

  // Adds a step to the plan. Throws InputError where planScene would fail.
  const PlannedStep& plan(const Step& step);
  // Carries out that step.
  void execute();
  Ruling judge(const Step& step) { return planner_.judge(step); }
  // Goes on with the scene's module, which begins with all that the present one has. Throws InputError if it does not.
  void extendModule(const Scene& extended);
  // New memory is plain bytes. A launch is checked element by element, so it should know the type first. This does
  // nothing once a launch has touched the buffer. `structSize` is as RecordedCall::elementSize.
  void learnType(BufferId id, const ElementType& type, Bytes structSize = {});

  const Trace& trace() const { return trace_; }
  Contents& contentsOf(BufferId id) { return executor_.memory()[id]; }

  // `named` has the same steps in the program's own words. The trace is for RunControl::earlier. It leaves out each
  // result that rests on a type or on padding that turned out otherwise, so that a later run works that one out again.
  // Null if nothing can be reused. Either way, this run is over.
  std::shared_ptr<const Trace> finish(const Scene& named);

 private:
  bool holdsFor(size_t step, const Plan& named, DrawingLayouts& namedLayouts);

  Scene scene_;
  // Earlier launches point into these.
  std::vector<std::shared_ptr<const Module>> earlierModules_;
  RunControl control_;
  Trace trace_;
  Planner planner_;
  DrawingLayouts layouts_;
  Executor executor_;
  std::optional<size_t> lastLaunch_;
  // The buffers that launches have touched.
  std::set<BufferId> launchedOn_;
  // With `keepsDetail`: what was freed since the last launch, which a picture of that launch needs.
  std::map<BufferId, Contents> freed_;
  Bytes keptFreed_;
};

}  // namespace pitchlab
