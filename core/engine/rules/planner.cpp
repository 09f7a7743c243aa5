#include "core/engine/rules/planner.hpp"

#include <algorithm>

#include "core/base/limits.hpp"
#include "core/base/text.hpp"
#include "core/engine/module/module.hpp"
#include "core/engine/rules/rules.hpp"
#include "core/scene/spelling.hpp"

namespace pitchlab {

Planner::Planner(const Scene& scene, const DeviceProfile& profile, Plan& plan)
    : scene_(scene), scope_(scene), plan_(plan) {
  plan_.profile = profile;
  plan_.recording = scene_.recording;
  if (!scene_.source.empty()) addSymbols();
}

// Source that does not compile fails only the steps that need one of its symbols or kernels.
void Planner::addSymbols() {
  if (needsCompiling(scene_)) throw InputError(tr("source.not_compiled"));
  plan_.compiled = scene_.compiled;
  const Compiled& compiled = *scene_.compiled.result;
  plan_.sourceError = compiled.summary();
  plan_.module = compiled.module;
  if (!plan_.module) return;
  for (const Symbol& symbol : plan_.module->symbols) {
    if (isHiddenByStep(symbol.name)) continue;
    plan_.buffers.push_back(bufferOfSymbol(symbol));
    admit(plan_.buffers.back());
    scope_.declareSymbol(plan_.buffers.size() - 1, plan_);
  }
}

// As a local variable hides a global one.
bool Planner::isHiddenByStep(const std::string& name) const {
  return std::ranges::any_of(scene_.steps, [&](const Step& step) {
    return step.field(Slot{Role::Name}) == name || step.field(Slot{Role::PitchVariable}) == name;
  });
}

void Planner::add(const Step& step) {
  // Evaluate the text, and let the rules of the call's family judge it.
  Arguments arguments = scope_.bind(step, plan_);
  const size_t buffersBefore = plan_.buffers.size();
  Ruling ruling = ruleOn(step.call->family, {scene_, step, arguments, plan_});

  // Keep count of the memory in use.
  if (plan_.buffers.size() > buffersBefore) admit(plan_.buffers.back());
  if (const auto* release = std::get_if<Release>(&ruling.operation)) {
    inUse_ = inUse_ - plan_.buffers[release->buffer].size;
  }
  if (ruling.verdict.mayWritePartly) ruling.verdict.isSafeOnGpu = false;
  // Plain C checks nothing.
  if (step.call->api == Api::C && ruling.verdict.problem) ruling.verdict = Verdict::undefined(*ruling.verdict.problem);
  const auto* choice = std::get_if<DeviceChoice>(&ruling.operation);
  const int device = choice != nullptr ? choice->device : plan_.currentDevice();
  plan_.steps.push_back({std::move(arguments), std::move(ruling.operation), std::move(ruling.verdict), device});
  plan_.steps.back().needsSecondDevice = needsSecondDevice(plan_.steps.back(), plan_);
  plan_.steps.back().isRecorded = static_cast<bool>(step.recorded);
  if (const auto* launch = plan_.steps.back().as<Launch>(); launch != nullptr && !plan_.steps.back().verdict.problem)
    plan_.launchedKernels.insert(launch->kernel);
  scope_.declare(step, plan_.steps.back(), plan_);
}

Ruling Planner::judge(const Step& step) {
  return ruleOn(step.call->family, {scene_, step, scope_.bind(step, plan_), plan_});
}

void Planner::admit(Buffer& buffer) {
  if (const auto width = scene_.widths.find(buffer.name); width != scene_.widths.end())
    buffer.drawnWidth = width->second;
  inUse_ = inUse_ + buffer.size;
  if (inUse_ > limits::kScene) throw InputError(tr("limit.scene", inUse_));
}

Result<Plan> planScene(const Scene& scene, const DeviceProfile& profile) {
  return catchInputError([&] {
    if (!scene.isExcerpt && scene.steps.size() > limits::kSteps) throw InputError(tr("limit.steps"));
    Plan plan;
    Planner planner(scene, profile, plan);
    for (const Step& step : scene.steps) {
      try {
        planner.add(step);
      } catch (const InputError& error) {
        // A misspelt field is often why another seems to be missing.
        const std::string slip = misspeltField(step).empty() ? misspeltField(scene) : misspeltField(step);
        throw InputError(tr("place.call", std::ssize(plan.steps) + 1, step.call->name,
                            slip.empty() ? error.what() : tr("scene.with_slip", error.what(), slip)));
      }
    }
    if (!scene.isExcerpt) planner.checkDefines();
    return plan;
  });
}

}  // namespace pitchlab
