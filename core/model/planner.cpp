#include "core/base/limits.hpp"
#include "core/base/text.hpp"
#include "core/model/rules.hpp"
#include "core/model/scope.hpp"

namespace pitchlab {
namespace {

Ruling ruleOn(const RuleContext& context) {
  switch (context.step.call->family) {
    case Family::Allocate: return ruleOnAllocation(context);
    case Family::Free: return ruleOnFree(context);
    case Family::Fill: return ruleOnFill(context);
    case Family::Copy: return ruleOnCopy(context);
    case Family::CreateTexture: return ruleOnTextureCreation(context);
    case Family::Fetch: break;
  }
  return ruleOnFetch(context);
}

class Planner {
 public:
  Planner(const Scene& scene, const DeviceProfile& profile) : scene_(scene), profile_(profile), scope_(scene) {}

  Plan plan() {
    if (!scene_.isExcerpt && scene_.steps.size() > limits::kSteps) throw InputError(tr("limit.steps"));
    for (const Step& step : scene_.steps) {
      try {
        add(step);
      } catch (const InputError& error) {
        throw InputError(tr("place.call", std::ssize(plan_.steps) + 1, step.call->name, error.what()));
      }
    }
    if (!scene_.isExcerpt) scope_.checkDefines(scene_);
    return std::move(plan_);
  }

 private:
  void add(const Step& step) {
    Arguments arguments = scope_.bind(step, plan_);
    const size_t buffersBefore = plan_.buffers.size();
    Ruling ruling = ruleOn({step, arguments, profile_, plan_});
    if (plan_.buffers.size() > buffersBefore) reserve(plan_.buffers.back().size);
    if (const auto* release = std::get_if<Release>(&ruling.operation)) {
      inUse_ = inUse_ - plan_.buffers[release->buffer].size;
    }
    plan_.steps.push_back({std::move(arguments), std::move(ruling.operation), std::move(ruling.verdict)});
    scope_.declare(step, plan_.steps.back(), plan_);
  }

  void reserve(Bytes size) {
    inUse_ = inUse_ + size;
    if (inUse_ > limits::kScene) throw InputError(tr("limit.scene", inUse_));
  }

  const Scene& scene_;
  const DeviceProfile& profile_;
  Scope scope_;
  Plan plan_;
  Bytes inUse_;
};

}  // namespace

Result<Plan> planScene(const Scene& scene, const DeviceProfile& profile) {
  return catchInputError([&] { return Planner(scene, profile).plan(); });
}

}  // namespace pitchlab
