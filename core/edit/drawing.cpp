#include "core/edit/drawing.hpp"

#include <algorithm>

namespace pitchlab {

std::optional<Drawing> kernelDrawingOf(const Scene& scene, const Plan& plan) {
  if (scene.recording || scene.steps.empty()) return std::nullopt;
  const Step& first = scene.steps.front();
  const auto* allocation = plan.steps.front().as<Allocation>();
  const auto launches = [](const Step& step) { return step.call->family == Family::Launch; };
  const auto hasValues = [](const Step& step) { return step.values.form != Values::Form::Unwritten; };
  if (allocation == nullptr || first.call->id != CallId::Malloc || std::ranges::none_of(scene.steps, launches) ||
      std::any_of(scene.steps.begin() + 1, scene.steps.end(), hasValues))
    return std::nullopt;
  const Define* width = scene.findDefine(first.field("shape.0"));
  const Define* height = scene.findDefine(first.field("shape.1"));
  if (width == nullptr || height == nullptr || width == height || !first.field("shape.2").empty()) return std::nullopt;
  const Buffer& buffer = plan.buffers[allocation->buffer];
  if (buffer.size.isZero() || buffer.layout.pitch != buffer.layout.rowBytes) return std::nullopt;
  return Drawing{buffer.type, buffer.layout.rowBytes / buffer.type.size(), buffer.layout.height, first.values};
}

std::optional<Drawing> drawingOf(const Scene& scene, const Plan& plan, const std::optional<Bench>& bench) {
  if (!bench) return kernelDrawingOf(scene, plan);
  return Drawing{bench->type, bench->source.width, bench->source.height, bench->values(scene)};
}

Scene withKernelDrawing(Scene scene, const Drawing& drawing) {
  Step& first = scene.steps.front();
  first.values = drawing.values;
  scene.define(first.field("shape.0"), std::to_string(drawing.width));
  scene.define(first.field("shape.1"), std::to_string(drawing.height));
  return scene;
}

}  // namespace pitchlab
