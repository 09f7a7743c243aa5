#include "core/base/assets.hpp"
#include "core/edit/bench.hpp"
#include "core/edit/sampling_grid.hpp"
#include "core/scene/scene_file.hpp"

namespace pitchlab {

Scene startingCopyScene() { return *parseScene(embeddedFile("assets/scenes/left-half.json")); }

Scene startingKernelScene() {
  Scene scene = *parseScene(embeddedFile("assets/scenes/kernel.json"));
  scene.steps.front().values = startingCopyScene().steps.front().values;
  return scene;
}

Scene startingTextureScene() {
  const Scene copy = startingCopyScene();
  Scene scene = *parseScene(embeddedFile("assets/scenes/texture.json"));
  scene.steps.front().values = copy.steps.front().values;
  const Plan plan = *planScene(scene);
  const size_t fetch = scene.steps.size() - 1;
  return withSamplingGrid(scene, plan, fetch, samplingGridOf(scene, plan, fetch).value_or(SamplingGrid()));
}

}  // namespace pitchlab
