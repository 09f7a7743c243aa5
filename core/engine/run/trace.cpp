#include "core/engine/run/trace.hpp"

#include <atomic>

#include "core/base/turns.hpp"
#include "core/engine/run/executor.hpp"
#include "core/engine/run/gpu_results.hpp"
#include "core/engine/run/schedule.hpp"

namespace pitchlab {
namespace {

// Takes a plan through the executor as its schedule says: what an earlier run has is reused, and the rest is carried
// out.
class ScheduledRun {
 public:
  ScheduledRun(Plan plan, const RunControl& control)
      : trace_(std::move(plan), control.device != nullptr ? Backend::Gpu : Backend::Model),
        control_(control),
        layouts_(trace_.plan, trace_.launches),
        schedule_(scheduleOf(trace_.plan, layouts_, trace_.backend, control)),
        gpu_(control.device != nullptr ? control.device->start(trace_.plan, schedule_.isWhole) : nullptr),
        executor_(trace_, layouts_, control, gpu_.get()) {
    if (gpu_ && control.overlapsStreams) gpu_->overlapStreams();
  }

  // Whether most of the time would go into copying a buffer in order to change a little of it.
  bool gainsByWorkingInPlace() const {
    constexpr Bytes kLittle{4 << 20};
    Bytes copied;
    for (BufferId id = 0; id < trace_.buffers.size(); ++id) {
      const Schedule::ReusedBuffer& reused = schedule_.reused[id];
      if (reused.from != nullptr && reused.willChange) copied = copied + trace_.plan.buffers[id].size;
    }
    return copied >= kLittle && workOf(trace_.plan, schedule_) <= kLittle;
  }

  Trace finish(bool worksInPlace) {
    for (BufferId id = 0; id < trace_.buffers.size(); ++id) inherit(id, worksInPlace);
    for (size_t step = 0; step < trace_.plan.steps.size(); ++step) {
      letWindowDraw();
      take(step);
    }
    if (gpu_) trace_.gpuMemory = gpu_->takeMemory();
    for (BufferId id = 0; id < trace_.buffers.size(); ++id) keep(id);
    trace_.wasStopped = control_.stop.stop_requested() && hasLaunch(trace_.plan);
    return std::move(trace_);
  }

 private:
  // Starts a buffer as an earlier run left it. That run keeps its own bytes, unless this one works in place.
  void inherit(BufferId id, bool worksInPlace) {
    const Schedule::ReusedBuffer& reused = schedule_.reused[id];
    if (reused.from == nullptr) return;
    BufferState& state = trace_.buffers[id] = reused.from->buffers[id].share();
    Contents& contents = executor_.memory()[id] = std::exchange(state.contents, {});
    if (reused.willChange && !worksInPlace) contents = contents.copy();
    for (size_t i = 0; i < reused.undone; ++i) {
      state.undo.back()->applyTo(contents);
      state.undo.pop_back();
    }
    if (gpu_) gpu_->inherit(id, *reused.from->gpuMemory[id]);
  }

  void take(size_t step) {
    const Schedule::Task& task = schedule_.tasks[step];
    if (task.isCarriedOut) {
      keepUndo(step);
      trace_.steps.push_back(executor_.execute(step, step + 1 == trace_.plan.steps.size()));
      trackModelResults(trace_, step);
    } else {
      if (task.known != nullptr) {
        trace_.recall(*task.known, task.knownAt);
      } else {
        trace_.steps.push_back(executor_.resultOfSkipped(step));
      }
      // Memory that was reused for earlier steps still has to go.
      if (const auto freed = effectsOf(trace_.plan, step).frees) {
        executor_.memory()[*freed] = {};
        if (gpu_) gpu_->release(*freed);
      }
    }
    trace_.steps.back().fingerprint = schedule_.dependencies.steps[step].fingerprint;
  }

  // Saves what the step is about to overwrite, so that the window can step back without running again.
  void keepUndo(size_t step) {
    if (!control_.keepsDetail || gpu_) return;
    for (const Dependencies::Use& use : schedule_.dependencies.steps[step].uses) {
      if (!use.changes || use.version < 0) continue;
      prepareUndo(trace_.buffers[use.buffer].undo, trace_.plan.steps[step], executor_.memory()[use.buffer],
                  schedule_.dependencies.versions[use.buffer][static_cast<size_t>(use.version)].fingerprint);
    }
  }

  // Moves a buffer from the executor into the trace.
  void keep(BufferId id) {
    BufferState& state = trace_.buffers[id];
    const Schedule::ReusedBuffer& reused = schedule_.reused[id];
    if (!control_.keepsMemory) {
      state = {};
    } else if (reused.from != nullptr && !reused.willChange && trace_.isAlive(id)) {
      state.contents = std::move(executor_.memory()[id]);
    } else {
      BufferState made;
      if (trace_.isAlive(id)) {
        made = BufferState::holding(std::move(executor_.memory()[id]));
        made.fingerprint = schedule_.dependencies.versions[id].back().fingerprint;
        made.undo = std::move(state.undo);
      }
      made.holdsModelResult = state.holdsModelResult;
      state = std::move(made);
      if (gpu_) adoptGpuBytes(trace_, id);
    }
  }

  Trace trace_;
  const RunControl& control_;
  DrawingLayouts layouts_;
  Schedule schedule_;
  std::unique_ptr<DeviceRun> gpu_;
  Executor executor_;
};

}  // namespace

BufferState BufferState::holding(Contents contents) {
  static std::atomic<uint64_t> serials;
  BufferState state{std::move(contents)};
  state.serial = ++serials;
  state.bitsOnGpu = std::make_shared<DeviceBits>();
  return state;
}

BufferState BufferState::share() const {
  return {contents.share(), holdsModelResult, isPending, serial, fingerprint, undo, bitsOnGpu};
}

Trace::Trace(Plan planned, Backend chosen) : plan(std::move(planned)), backend(chosen), buffers(plan.buffers.size()) {}

void Trace::recall(const Trace& earlier, size_t step) {
  launches.set(steps.size(), earlier.launches.shared(step));
  steps.push_back(earlier.steps[step]);
}

Layout drawingLayout(const Trace& trace, BufferId id) { return drawingLayout(trace.plan, id, trace.launches); }

Trace runPlan(Plan plan, const RunControl& control) { return ScheduledRun(std::move(plan), control).finish(false); }

std::optional<Trace> runPlanInPlace(Plan plan, const RunControl& control) {
  ScheduledRun run(std::move(plan), control);
  return run.gainsByWorkingInPlace() ? std::optional(run.finish(true)) : std::nullopt;
}

BlockRerun rerunOfBlock(const Trace& trace, int64_t block, const std::stop_token& stop) {
  std::vector<const Contents*> memory;
  memory.reserve(trace.buffers.size());
  for (const BufferState& buffer : trace.buffers) memory.push_back(&buffer.contents);
  const size_t step = trace.steps.size() - 1;
  return {trace.plan, step, *trace.launches.at(step), std::move(memory), block, stop};
}

BlockDetail inspectBlock(const Trace& trace, int64_t block, const std::stop_token& stop) {
  return recordBlock(rerunOfBlock(trace, block, stop));
}

}  // namespace pitchlab
