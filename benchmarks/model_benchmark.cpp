#include <cstring>

#include "app/platform/desktop/desktop_backends.hpp"
#include "benchmarks/measuring.hpp"
#include "core/analysis/subject/subject.hpp"
#include "core/document/subject_running.hpp"
#include "core/engine/memory/origin.hpp"
#include "core/engine/run/model_machine.hpp"
#include "core/engine/texture/bilinear_floats.hpp"

namespace pitchlab {
namespace {

// With all that a run does for the step: the bytes, which of them are defined, and the check for unwritten ones.
// Origins need no work until they are asked for, so one is.
void copy64MiB(benchmark::State& state) {
  const Plan plan = required(planScene(halfCopyScene(8192, 4096, false)));
  const auto& transfer = *plan.steps.back().as<Transfer>();
  ModelMachine model(plan);
  for (size_t step = 0; step < 2; ++step) model.execute(step);
  Contents& source = model.memory()[0];
  Contents& destination = model.memory()[1];
  const auto onTheModel = [&] {
    const bool hasCopiedDefinedBytes = model.execute(2);
    if (!hasCopiedDefinedBytes)
      benchmark::DoNotOptimize(unwrittenReadsOf(transfer.from.region, source, plan.buffers[0].layout));
    benchmark::DoNotOptimize(lastWrite(plan, {1, Bytes(4)}, 3));
  };
  const auto byRows = [&] {
    for (int64_t row = 0; row < transfer.to.region.height; ++row) {
      std::memcpy(destination.at(transfer.to.region.pitch * row), source.at(transfer.from.region.pitch * row),
                  transfer.to.region.width.asSize());
    }
  };
  compare(state, [&] { return millisecondsOf(onTheModel); }, [&] { return millisecondsOf(byRows); });
}
PITCHLAB_BENCHMARK(copy64MiB, 21);

[[gnu::noinline]] void plainBilinear(const float* texels, int side, std::span<const std::array<float, 2>> points,
                                     float* results) {
  for (const auto& [u, v] : points) {
    const float x = std::clamp(u - 0.5F, 0.0F, static_cast<float>(side - 1));
    const float y = std::clamp(v - 0.5F, 0.0F, static_cast<float>(side - 1));
    const int left = static_cast<int>(x);
    const int top = static_cast<int>(y);
    const int right = std::min(left + 1, side - 1);
    const float* upper = texels + static_cast<ptrdiff_t>(top) * side;
    const float* lower = texels + static_cast<ptrdiff_t>(std::min(top + 1, side - 1)) * side;
    const float a = x - static_cast<float>(left);
    const float b = y - static_cast<float>(top);
    *results++ = (1 - b) * ((1 - a) * upper[left] + a * upper[right]) + b * ((1 - a) * lower[left] + a * lower[right]);
  }
}

// A 512 × 512 texture, enlarged twice from edge to edge.
void bilinearFetch(benchmark::State& state) {
  constexpr int kSide = 512;
  Texture texture{.texel = {Scalar::Float},
                  .offset = {},
                  .pitch = Bytes(4) * kSide,
                  .size = {kSide, kSide, 1},
                  .dimensions = 2,
                  .filter = Filter::Linear};
  texture.addressModes.fill(AddressMode::Clamp);
  std::vector<float> values(size_t{kSide} * kSide);
  for (size_t n = 0; n < values.size(); ++n) values[n] = static_cast<float>(n * 7919 % 1000) / 1000;
  Contents texels(texture.pitch * kSide);
  std::memcpy(texels.at({}), values.data(), texels.size().asSize());
  texels.setWritten({}, texels.size(), true);
  std::vector<Coordinate> coordinates;
  std::vector<std::array<float, 2>> points;
  for (int n = 0; n < 4 * kSide * kSide; ++n) {
    const auto [row, column] = std::div(n, 2 * kSide);
    points.push_back({static_cast<float>(column) / 2 + 0.25F, static_cast<float>(row) / 2 + 0.25F});
    coordinates.push_back({points.back()[0], points.back()[1], 0});
  }
  std::vector<float> plain(points.size());
  Contents results(Bytes(4) * std::ssize(points));
  compare(
      state, [&] { return millisecondsOf([&] { sampleTextureAtEach(texture, texels, coordinates, results); }); },
      [&] { return millisecondsOf([&] { plainBilinear(values.data(), kSide, points, plain.data()); }); });
  for (int64_t n = 0; n < std::ssize(plain); ++n) {
    if (std::abs(loadScalar(Scalar::Float, results.at(Bytes(4) * n)) - plain[static_cast<size_t>(n)]) > 1e-5)
      return state.SkipWithError("the model and the loop disagree");
  }
}
PITCHLAB_BENCHMARK(bilinearFetch, 21);

// From the scene to all that the window needs: plan, run, findings and code.
double millisecondsToShow(const Scene& scene) {
  return millisecondsOf(
      [&] { required(runSubject({scene, scene.steps.size() - 1, {}}, desktopBackends(BackendChoice::Model))); });
}

void tenTimesTheCells(benchmark::State& state) {
  const int64_t rows = state.range() / 1000;
  const Scene few = halfCopyScene(1000, rows, true);
  const Scene many = halfCopyScene(1000, 10 * rows, true);
  compare(state, [&] { return millisecondsToShow(many); }, [&] { return millisecondsToShow(few); });
}
PITCHLAB_BENCHMARK(tenTimesTheCells, 9)->Arg(100'000)->Arg(1'000'000)->Arg(6'000'000);

// Every other cell of 1024 × 1024 is wrong, which is the most that there can be to follow and to light.
void comparingAMillionCells(benchmark::State& state) {
  const Scene scene =
      sceneFrom(R"({'call': 'malloc', 'name': 'h', 'type': 'float', 'shape': [1024, 1024], 'values': 'index'},
      {'call': 'cudaMalloc', 'name': 'd', 'type': 'float', 'size': 4194304},
      {'call': 'cudaMemcpy', 'dst': 'd', 'src': 'h', 'count': 4194304, 'kind': 'cudaMemcpyHostToDevice'})");
  SubjectRequest request{scene, 2, {}};
  request.expectation = expectationOf(scene, "d", "y*width + x + (x + y)%2");
  const auto run = [&] { required(runSubject(request, desktopBackends(BackendChoice::Model))); };
  compare(state, [&] { return millisecondsOf(run); }, [&] { return millisecondsToShow(scene); });
}
PITCHLAB_BENCHMARK(comparingAMillionCells, 5);

Scene sceneWithSteps(int64_t count) {
  std::string steps = "{'call': 'malloc', 'name': 'h', 'type': 'int', 'shape': [16, 16], 'values': 'index'}";
  const std::string group = R"(, {'call': 'cudaMalloc', 'name': 'd#', 'type': 'int', 'size': 1024},
      {'call': 'cudaMemset', 'devPtr': 'd#', 'value': 0, 'count': 1024},
      {'call': 'cudaMemcpy2D', 'dst': 'd#', 'dpitch': 64, 'src': 'h', 'spitch': 64, 'width': 32, 'height': 16, 'kind': 'cudaMemcpyHostToDevice'},
      {'call': 'cudaMemcpy', 'dst': 'h', 'src': 'd#', 'count': 1024, 'kind': 'cudaMemcpyDeviceToHost'},
      {'call': 'cudaFree', 'devPtr': 'd#'})";
  for (int64_t n = 1; n < count / 5; ++n) {
    for (const char c : group) steps += c == '#' ? std::to_string(n) : std::string(1, c);
  }
  return sceneFrom(steps);
}

void tenTimesTheSteps(benchmark::State& state) {
  const Scene few = sceneWithSteps(state.range());
  const Scene many = sceneWithSteps(10 * state.range());
  compare(state, [&] { return millisecondsToShow(many); }, [&] { return millisecondsToShow(few); });
}
PITCHLAB_BENCHMARK(tenTimesTheSteps, 9)->Arg(100)->Arg(1000);

}  // namespace
}  // namespace pitchlab
