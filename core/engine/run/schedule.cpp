#include "core/engine/run/schedule.hpp"

#include <algorithm>
#include <unordered_map>

#include "core/engine/effects.hpp"
#include "core/engine/kernel/launch_report.hpp"

namespace pitchlab {
namespace {

// Works backwards from what is wanted. Each buffer starts from one version, and goes forwards through all changes
// up to the last that something needs.
struct Scheduler {
  // The versions of a buffer that the run goes through.
  struct Span {
    bool isNeeded = false;
    int last = -1;
  };

  const Plan& plan;
  Backend backend;
  const RunControl& control;
  Schedule& schedule;
  bool isGpu = backend == Backend::Gpu;
  // The earlier runs that can be trusted.
  std::vector<const Trace*> earlier = {};
  std::vector<Span> spans = std::vector<Span>(plan.buffers.size());
  std::vector<size_t> waiting = {};

  // False if everything must be carried out.
  bool run() {
    for (const Trace* trace : control.earlier) {
      const bool isAlike = trace != nullptr && (trace->backend == backend || !control.keepsMemory);
      if (isAlike && !trace->wasStopped && !trace->isPreview && trace->disagreements.empty()) earlier.push_back(trace);
    }
    if (earlier.empty() && control.keepsMemory) return false;
    // What is wanted: every step's result, and the last version of every live buffer.
    findResults();
    for (BufferId id = 0; id < plan.buffers.size() && control.keepsMemory; ++id) {
      if (!plan.buffers[id].freedAt) need(id, lastVersionOf(id));
    }
    // Each step that must be carried out wants its inputs in turn.
    while (!waiting.empty()) {
      const size_t step = waiting.back();
      waiting.pop_back();
      if (!findInputs(step)) return false;
    }
    for (BufferId id = 0; id < plan.buffers.size(); ++id) {
      Schedule::ReusedBuffer& reused = schedule.reused[id];
      reused.willChange = reused.undone > 0 || spans[id].last > reused.version;
      if (isGpu && plan.buffers[id].symbol != nullptr && reused.from == nullptr) return false;
    }
    return true;
  }

  const std::vector<Dependencies::Version>& versionsOf(BufferId id) const { return schedule.dependencies.versions[id]; }
  const Dependencies::Version& versionOf(BufferId id, int version) const {
    return versionsOf(id)[static_cast<size_t>(version)];
  }
  int lastVersionOf(BufferId id) const { return static_cast<int>(versionsOf(id).size()) - 1; }

  // A step whose fingerprint an earlier run has gives the same result. Each other step must find its own.
  void findResults() {
    std::unordered_map<Fingerprint, Schedule::Task> results;
    for (const Trace* trace : earlier) {
      for (size_t step = 0; step < trace->steps.size(); ++step)
        results.try_emplace(trace->steps[step].fingerprint, false, trace, step);
    }
    for (size_t step = 0; step < plan.steps.size(); ++step) {
      const auto found = results.find(schedule.dependencies.steps[step].fingerprint);
      if (found == results.end()) continue;
      const LaunchReport* report = found->second.known->launches.at(found->second.knownAt);
      const bool wantsDetail = control.keepsDetail && step + 1 == plan.steps.size();
      const bool lacksDetail = report != nullptr && !report->detail;
      if (!wantsDetail || !lacksDetail) schedule.tasks[step] = found->second;
    }
    for (size_t step = 0; step < plan.steps.size(); ++step) {
      if (schedule.tasks[step].known == nullptr) needResult(step);
    }
  }

  // The model knows a copy's result from the plan and the source alone.
  void needResult(size_t step) {
    const PlannedStep& planned = plan.steps[step];
    const bool computes =
        runsThreads(planned) || planned.as<Fetch>() != nullptr || planned.as<LinearAlgebra>() != nullptr;
    if (isGpu || computes) return carryOut(step);
    for (const Dependencies::Use& use : schedule.dependencies.steps[step].uses) {
      if (!planned.verdict.problem && use.buffer == bufferReadBy(plan, step)) need(use.buffer, use.version);
    }
  }

  void carryOut(size_t step) {
    if (!std::exchange(schedule.tasks[step].isCarriedOut, true)) waiting.push_back(step);
  }

  // On a GPU, kernels and symbols belong to a module, which one run cannot hand to the next.
  bool findInputs(size_t step) {
    const Dependencies::Node& node = schedule.dependencies.steps[step];
    if (isGpu && plan.steps[step].as<Launch>() != nullptr) return false;
    // A stored pointer needs the memory that it points to.
    if (const auto* fill = plan.steps[step].as<Fill>(); isGpu && fill != nullptr && !fill->addresses.empty())
      return false;
    if (node.earlierLaunch) carryOut(*node.earlierLaunch);
    if (const auto* fetch = plan.steps[step].as<Fetch>(); isGpu && fetch != nullptr && fetch->texture)
      carryOut(plan.textures[*fetch->texture].createdAt);
    for (const Dependencies::Use& use : node.uses) need(use.buffer, use.version);
    const auto isSymbol = [&](const Dependencies::Use& use) { return plan.buffers[use.buffer].symbol != nullptr; };
    for (const Dependencies::Use& use : node.uses) {
      if (use.changes) reach(use.buffer, use.version + 1);
    }
    return !isGpu || std::ranges::none_of(node.uses, isSymbol);
  }

  // The latest version up to that one which an earlier run has. A GPU's memory is shared only if it stays as it is.
  Schedule::ReusedBuffer reusableVersion(BufferId id, int latest) const {
    for (int version = latest; version >= (isGpu ? std::max(lastVersionOf(id), 0) : 0); --version) {
      const Fingerprint wanted = versionOf(id, version).fingerprint;
      for (const Trace* trace : earlier) {
        if (id >= trace->buffers.size() || trace->buffers[id].serial == 0) continue;
        const BufferState& state = trace->buffers[id];
        if (state.fingerprint == wanted) return {trace, 0, version};
        const auto undo = std::ranges::find(state.undo, wanted, [](const auto& each) { return each->fingerprint; });
        if (undo != state.undo.end()) return {trace, static_cast<size_t>(state.undo.end() - undo), version};
      }
    }
    return {};
  }

  // Schedules the steps that make the versions after `after`, up to `last`.
  void carryOutChanges(BufferId id, int after, int last) {
    for (int version = after + 1; version <= last; ++version) {
      if (const auto step = versionOf(id, version).step) carryOut(*step);
    }
  }

  // Once a buffer is in memory, every scheduled step that changes it must find it up to date.
  void reach(BufferId id, int version) {
    Span& span = spans[id];
    if (!span.isNeeded) return;
    carryOutChanges(id, span.last, version);
    span.last = std::max(span.last, version);
  }

  // Makes sure that the run has this version at some point, starting from the nearest that can be reused.
  void need(BufferId id, int version) {
    const auto& freedAt = plan.buffers[id].freedAt;
    // On the model, nothing is left of freed memory.
    if (!isGpu && version >= 0 && freedAt && versionOf(id, version).step >= freedAt) return;
    Schedule::ReusedBuffer& reused = schedule.reused[id];
    Span& span = spans[id];
    if (!span.isNeeded || version < reused.version) {
      const int before = span.isNeeded ? reused.version : version;
      reused = reusableVersion(id, version);
      carryOutChanges(id, reused.version, before);
      span = {true, std::max(span.last, version)};
    }
    reach(id, version);
  }
};

}  // namespace

Schedule scheduleOf(const Plan& plan, DrawingLayouts& layouts, Backend backend, const RunControl& control) {
  Schedule schedule{dependenciesOf(plan, layouts, control.lastStepLimit),
                    std::vector<Schedule::Task>(plan.steps.size()),
                    std::vector<Schedule::ReusedBuffer>(plan.buffers.size())};
  if (!Scheduler{plan, backend, control, schedule}.run()) {
    schedule.isWhole = true;
    std::ranges::fill(schedule.tasks, Schedule::Task{true});
    std::ranges::fill(schedule.reused, Schedule::ReusedBuffer());
  }
  return schedule;
}

Bytes workOf(const Plan& plan, const Schedule& schedule) {
  // A fetch takes as long as copying this much.
  constexpr Bytes kFetch{1024};
  Bytes work;
  for (size_t step = 0; step < plan.steps.size(); ++step) {
    const PlannedStep& planned = plan.steps[step];
    if (!schedule.tasks[step].isCarriedOut || !planned.verdict.succeeds()) continue;
    if (runsThreads(planned)) return Bytes(kLargest);
    for (const Access& written : effectsOf(plan, step).writes) {
      if (!written.region.isEmpty()) work = work + written.region.size();
    }
    if (const auto* fetch = planned.as<Fetch>()) work = work + kFetch * std::ssize(fetch->at.items());
  }
  return work;
}

}  // namespace pitchlab
