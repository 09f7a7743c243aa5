#include "core/analysis/subject/subject_building.hpp"
#include "core/analysis/subject/texel_coordinates.hpp"
#include "core/edit/sampling_grid.hpp"
#include "core/edit/step_writing.hpp"
#include "core/scene/names.hpp"

namespace pitchlab {
namespace {

constexpr std::array kAddressModes{AddressMode::Clamp, AddressMode::Border, AddressMode::Wrap, AddressMode::Mirror};

// Adds a step that makes something, under a name that is still free. Gives the step's index.
size_t append(Scene& scene, Step step, const std::string& name) {
  step.set("name", Names(scene).unused(name));
  scene.steps.push_back(std::move(step));
  return scene.steps.size() - 1;
}

// The probe is one more fetch, and each address mode is one more texture with a fetch of its own.
void addTextureSteps(SubjectScene& toRun, const SubjectRequest& request) {
  Scene& scene = toRun.scene;
  // The plan of the whole scene would not do: a later step may free the texture's memory, or give it other rows.
  const auto plan = planScene(scene);
  const auto* fetch = plan ? plan->steps[request.step].as<Fetch>() : nullptr;
  const auto textureStep = textureStepOf(scene, request.step);
  if (fetch == nullptr || !fetch->isDefined || !fetch->texture || !textureStep) return;
  const Texture& texture = plan->textures[*fetch->texture];

  if (const auto source = texelPane(*plan, kNoLaunchReports, texture)) {
    toRun.probe = request.probe.value_or(firstProbe(*source, texture, *fetch));
    if (texture.resource == ResourceType::Array && texture.dimensions == 1) toRun.probe[1] = 0.5;
    Step probe = scene.steps[request.step];
    probe.at = SharedList(std::vector{fetchCoordinate(texture, source->matrix(), toRun.probe)});
    toRun.probeStep = append(scene, probe, "probe");
    toRun.texture = fetch->texture;
  }

  if (!request.allAddressModes || texture.resource == ResourceType::Linear) return;
  for (const AddressMode mode : kAddressModes) {
    Step creation = scene.steps[*textureStep];
    setAddressModes(creation, texture.dimensions, mode);
    Step sampling = scene.steps[request.step];
    sampling.set("tex", scene.steps[append(scene, creation, "variant")].field("name"));
    toRun.modeSteps.push_back(append(scene, sampling, sampling.field("name")));
  }
}

}  // namespace

SubjectScene sceneToRun(const SubjectRequest& request) {
  SubjectScene toRun{request.scene};
  Scene& scene = toRun.scene;
  // A buffer keeps its shape from step to step, although only a later call may show what that is.
  if (request.step + 1 < scene.steps.size()) {
    if (const auto whole = planScene(scene)) scene.widths.merge(widthsKnownLater(*whole, request.step));
  }
  scene.steps.resize(request.step + 1);
  scene.isExcerpt = true;
  if (scene.steps.back().call->family == Family::Fetch && !request.sideBySide) addTextureSteps(toRun, request);
  return toRun;
}

}  // namespace pitchlab
