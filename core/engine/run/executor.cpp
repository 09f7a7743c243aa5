#include "core/engine/run/executor.hpp"

#include "core/engine/algebra/formula.hpp"
#include "core/engine/kernel/launch_progress.hpp"
#include "core/engine/module/module.hpp"
#include "core/engine/run/dependencies.hpp"
#include "core/engine/run/gpu_results.hpp"

namespace pitchlab {

Executor::Executor(Trace& trace, DrawingLayouts& layouts, const RunControl& control, DeviceRun* gpu)
    : trace_(trace),
      layouts_(layouts),
      control_(control),
      gpu_(gpu),
      model_(trace.plan),
      launcher_(trace.plan, [&layouts](BufferId id) { return layouts.of(id); },
                {control.stop, control.instructions, control.threads, control.progress}) {}

StepResult Executor::execute(size_t step, bool isLast) {
  const bool hasCopiedDefinedBytes = model_.execute(step, isLast ? control_.lastStepLimit : Bytes(kLargest));
  const PlannedStep& planned = trace_.plan.steps[step];
  const Launch* watched = control_.progress != nullptr && runsThreads(planned) ? planned.as<Launch>() : nullptr;
  if (watched != nullptr) control_.progress->begin(step, watched->kernel->name, volumeOf(watched->grid));
  trace_.launches.set(step, launcher_.run(step, memory(), isLast && control_.keepsDetail));
  if (watched != nullptr) control_.progress->end();
  StepResult result = modelResult(step);

  // The model has checked the step by now, and the device leaves out what it found unsafe.
  if (gpu_ != nullptr) {
    if (const auto real = gpu_->execute(step, trace_.launches.at(step), memory()))
      adoptGpuStep(trace_, step, result, *real);
  }
  if (!hasCopiedDefinedBytes) result.reads = unwrittenReads(step);
  ++trace_.stepsCarriedOut;
  return result;
}

StepResult Executor::resultOfSkipped(size_t step) {
  StepResult result = modelResult(step);
  result.reads = unwrittenReads(step);
  return result;
}

StepResult Executor::modelResult(size_t step) const {
  const Verdict& verdict = trace_.verdict(step);
  StepResult result{statusName(verdict.status, trace_.plan.steps[step].call().api), verdict.succeeds()};
  if (const LaunchReport* report = trace_.launches.at(step)) result.output = report->output;
  return result;
}

// This can wait until after the step, since a copy that works leaves its source as it was.
UnwrittenReads Executor::unwrittenReads(size_t step) {
  const Plan& plan = trace_.plan;
  const PlannedStep& planned = plan.steps[step];
  if (planned.verdict.problem) return {};
  if (const auto* fetch = planned.as<Fetch>(); fetch != nullptr && fetch->texture) {
    const Texture& texture = plan.textures[*fetch->texture];
    return unwrittenReadsOf(*fetch, texture, memory()[texture.buffer], memory()[fetch->result]);
  }
  if (planned.as<LinearAlgebra>() != nullptr) {
    UnwrittenReads reads;
    if (const auto input = unwrittenInputOf(formulaOf(planned.arguments), memory())) reads.argument = input->argument;
    return reads;
  }
  const Access* source = planned.access(Side::Source);
  if (source == nullptr || !source->buffer) return {};
  return unwrittenReadsOf(source->region, memory()[*source->buffer], layouts_.of(*source->buffer));
}

}  // namespace pitchlab
