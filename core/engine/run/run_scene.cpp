#include "core/engine/run/run_scene.hpp"

#include <algorithm>

#include "core/base/free_memory.hpp"
#include "core/base/text.hpp"
#include "core/engine/module/module.hpp"

namespace pitchlab {
namespace {

Result<Trace> runOnGpu(const Scene& scene, const Gpu& gpu, RunControl control) try {
  auto plan = planScene(scene, gpu.profile);
  if (!plan) return Failure{plan.error()};
  if (std::ranges::any_of(plan->steps, [](const PlannedStep& step) { return step.call().api == Api::Cublas; }))
    return Failure{tr("cublas.model_only")};
  control.device = gpu.device;
  return runPlan(std::move(*plan), control);
} catch (const GpuError& error) {
  return Failure{error.what()};
}

}  // namespace

Result<SceneRun> runScene(const Scene& scene, const Backends& backends, const RunControl& control) try {
  RunControl watched = control;
  if (watched.progress == nullptr) watched.progress = backends.progress;
  if (needsCompiling(scene))
    return runScene(withCompiledSource(scene, *backends.compiler, watched.stop), backends, watched);
  // Planning comes first, so that a bad scene is refused without waiting for CUDA to start.
  auto plan = planScene(scene);
  if (!plan) return Failure{plan.error()};

  std::string gpuFailure;
  if (backends.choice != BackendChoice::Model) {
    const Result<Gpu>& gpu = backends.findGpu();
    auto trace = gpu ? runOnGpu(scene, *gpu, watched) : Failure{gpu.error()};
    if (trace) return SceneRun{std::move(*trace), {}};
    if (backends.choice == BackendChoice::Gpu) return Failure{tr("gpu.cannot_run", trace.error())};
    if (gpu) gpuFailure = trace.error();
  }
  return SceneRun{runPlan(std::move(*plan), watched), gpuFailure};
} catch (const std::bad_alloc& error) {
  return Failure{messageOf(error)};
}

}  // namespace pitchlab
