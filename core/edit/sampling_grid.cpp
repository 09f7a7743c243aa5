#include "core/edit/sampling_grid.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>

#include "core/base/numbers.hpp"
#include "core/engine/memory/drawing_layout.hpp"

namespace pitchlab {

std::optional<size_t> textureStepOf(const Scene& scene, size_t fetchStep) {
  const std::string& name = scene.steps[fetchStep].field("tex");
  for (size_t step = fetchStep; step-- > 0;) {
    if (scene.steps[step].call->family == Family::CreateTexture && scene.steps[step].field("name") == name) return step;
  }
  return std::nullopt;
}

std::optional<SamplingGrid> samplingGridOf(const Scene& scene, const Plan& plan, size_t fetchStep) {
  if (scene.steps[fetchStep].field("sampleScale").empty()) return std::nullopt;
  const Arguments& arguments = plan.steps[fetchStep].arguments;
  const auto size = [&](int axis) {
    return std::clamp<int64_t>(arguments[{Role::Shape, Side::Neither, axis}].number, 1, kLargestSamplingGrid);
  };
  const auto real = [&](Role role, int axis = 0) { return arguments[{role, Side::Neither, axis}].real; };
  const auto offset = [&](int axis) { return real(Role::SampleOffset, axis); };
  return SamplingGrid{size(0), size(1), offset(0), offset(1), real(Role::SampleScale), real(Role::SampleRotation)};
}

void setSamplingGrid(Step& fetch, const SamplingGrid& grid, int64_t width, int64_t height, bool normalized) {
  fetch.set("shape.0", std::to_string(grid.columns));
  fetch.set("shape.1", std::to_string(grid.rows));
  fetch.set("sampleOffset.0", exactText(grid.offsetX));
  fetch.set("sampleOffset.1", exactText(grid.offsetY));
  fetch.set("sampleScale", exactText(grid.scale));
  fetch.set("sampleRotation", exactText(grid.degrees));

  // Each point is placed relative to the texture's centre, then turned and moved.
  const auto w = static_cast<double>(std::max<int64_t>(width, 1));
  const auto h = static_cast<double>(std::max<int64_t>(height, 1));
  const double angle = std::fmod(grid.degrees, 360) * std::numbers::pi / 180;
  const auto fromCentre = [&](int64_t i, int64_t count, double size) {
    return static_cast<double>(2 * i + 1 - count) * size * grid.scale / static_cast<double>(2 * count);
  };
  std::vector<Coordinate> coordinates;
  for (int64_t row = 0; row < grid.rows; ++row) {
    for (int64_t column = 0; column < grid.columns; ++column) {
      const double u = fromCentre(column, grid.columns, w);
      const double v = fromCentre(row, grid.rows, h);
      const double x = std::clamp(w / 2 + grid.offsetX + u * std::cos(angle) - v * std::sin(angle), -1e30, 1e30);
      const double y = std::clamp(h / 2 + grid.offsetY + u * std::sin(angle) + v * std::cos(angle), -1e30, 1e30);
      if (fetch.call->id == CallId::Tex1Dfetch) {
        coordinates.push_back({std::floor(asShortFloat(y)) * w + std::floor(asShortFloat(x)), 0, 0});
      } else {
        coordinates.push_back({asShortFloat(normalized ? x / w : x), asShortFloat(normalized ? y / h : y), 0});
      }
    }
  }
  fetch.at = SharedList(std::move(coordinates));
}

Scene withSamplingGrid(Scene scene, const Plan& plan, size_t fetchStep, const SamplingGrid& grid) {
  const auto textureStep = textureStepOf(scene, fetchStep);
  Step& fetch = scene.steps[fetchStep];
  if (!textureStep || (fetch.call->id != CallId::Tex2D && fetch.call->id != CallId::Tex1Dfetch)) return scene;
  const Arguments& texture = plan.steps[*textureStep].arguments;
  const auto resource = texture.choice<ResourceType>({Role::ResourceType});
  // Only a pitched texture states its size. The others have that of their memory.
  int64_t width = texture.number(Role::Width);
  int64_t height = texture.number(Role::Height);
  const auto buffer = texture.pointer(isArrayResource(resource) ? Role::Array : Role::Pointer, Side::Source).buffer;
  if (buffer && resource != ResourceType::Pitch2D) {
    const Layout layout = drawingLayout(plan, *buffer);
    width = plan.buffers[*buffer].type.elementsIn(layout.pitch).count;
    height = layout.height;
  }
  const bool isNormalized = texture.number(Role::Normalized) != 0 || resource == ResourceType::MipmappedArray;
  setSamplingGrid(fetch, grid, width, height, isNormalized);
  return scene;
}

Step withPointsMoved(Step fetch, size_t axes, const std::function<double(double at, size_t axis)>& move) {
  std::vector<Coordinate> points = fetch.at.items();
  for (Coordinate& at : points) {
    for (size_t axis = 0; axis < axes; ++axis) at.at(axis) = asShortFloat(move(at.at(axis), axis));
  }
  fetch.at = SharedList(std::move(points));
  return fetch;
}

}  // namespace pitchlab
