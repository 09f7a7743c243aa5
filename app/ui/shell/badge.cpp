#include "app/ui/shell/badge.hpp"

#include "core/base/text.hpp"

namespace pitchlab {
namespace {

// Says why the picture comes from the model.
Badge modelBadge(const Subject* subject, const Runner& runner) {
  if (subject != nullptr && !subject->run.gpuFailure.empty())
    return {tr("badge.gpu_failed"), tr("gpu.fell_back", subject->run.gpuFailure), theme().alarm, theme().alarmFill};
  if (subject != nullptr && subject->request.rowsDone && runner.hasGpu())
    return {tr("badge.playing"), tr("badge.playing.tip"), theme().caution, theme().cautionFill};
  if (runner.isStartingCuda() || runner.hasGpu())
    return {tr("badge.starting"), tr("badge.starting.tip"), theme().muted, theme().hovered};
  if (const Result<Gpu>* gpu = runner.gpu(); gpu != nullptr && !*gpu)
    return {tr("badge.no_gpu"), tr("badge.no_gpu.tip", gpu->error()), theme().muted, theme().hovered};
  return {tr("badge.model"), tr("badge.model_chosen"), theme().muted, theme().hovered};
}

}  // namespace

Badge browserBadge() { return {tr("web.badge"), tr("web.badge.tip"), theme().muted, theme().hovered}; }

Badge badgeFor(const Subject* subject, const Runner& runner, const ShownBuffers& buffers) {
  if (subject == nullptr || subject->trace().backend == Backend::Model || !runner.hasGpu())
    return modelBadge(subject, runner);

  const Trace& trace = subject->trace();
  const bool usesInterop = buffers.route() == Route::Interop;
  const std::string& name = (*runner.gpu())->name;
  const std::string readBack = buffers.wasInteropWrong() ? tr("badge.interop_failed") : tr("badge.read_back");
  const std::string lead =
      name.substr(name.starts_with("NVIDIA ") ? 7 : 0) + " · " + (usesInterop ? tr("badge.interop") : readBack) + " · ";
  const std::string route = usesInterop ? tr("badge.interop.tip") : tr("badge.read_back.tip", buffers.whyNoInterop());

  // The most doubtful state comes first: not yet checked, in disagreement, or partly kept off the GPU.
  if (trace.isPreview)
    return {lead + tr("badge.pending"), tr("badge.pending.tip"), theme().caution, theme().cautionFill};
  if (!trace.disagreements.empty())
    return {lead + tr("badge.disagrees"), joined(trace.disagreements, "\n"), theme().alarm, theme().alarmFill};
  const auto keptOff = std::ranges::find(trace.steps, Backend::Model, &StepResult::ranOn);
  if (keptOff == trace.steps.end()) return {lead + tr("badge.agrees"), route, theme().good, theme().goodFill};
  // The step on show if it was kept off, and else the first that was.
  size_t step = subject->request.step;
  if (trace.steps[step].ranOn != Backend::Model)
    step = std::min(static_cast<size_t>(keptOff - trace.steps.begin()), step);
  const std::string why =
      trace.plan.steps[step].needsSecondDevice ? tr("badge.second_device") : tr("badge.kept_off.tip", name);
  return {tr("badge.kept_off", static_cast<int64_t>(step) + 1), why, theme().caution, theme().cautionFill};
}

}  // namespace pitchlab
