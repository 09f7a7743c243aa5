#include <GLFW/glfw3.h>
#include <glad/glad.h>

#include <thread>

#include "app/platform/desktop/desktop_backends.hpp"
#include "app/platform/desktop/window.hpp"
#include "benchmarks/measuring.hpp"
#include "core/base/text.hpp"

namespace pitchlab {
namespace {

std::unique_ptr<Window> openOn(const Scene& scene, BackendChoice backend, bool avoidsInterop = false) {
  auto window = required(
      Window::open({.file = {}, .backends = desktopBackends(backend), .scale = 1, .avoidInterop = avoidsInterop}));
  glfwSwapInterval(0);
  glfwSetWindowSize(window->handle(), 1600, 900);
  window->settle();
  window->workbench().workspace().startWith(scene);
  window->settle();
  return window;
}

// Until OpenGL has finished it. Showing it is up to the desktop.
double millisecondsOfFrame(Window& window) {
  return millisecondsOf([&] {
    window.drawFrame();
    glFinish();
  });
}

// Through the mouse, at 60 moves a second. Each time runs from the move to the first frame that has its result.
std::vector<double> timesOfDrag(bool isSourceOnDevice, bool avoidsInterop, int moves) {
  const auto window = openOn(halfCopyScene(8192, 8192, isSourceOnDevice), BackendChoice::Gpu, avoidsInterop);
  Workbench& workbench = window->workbench();
  if (workbench.shownBuffers().route() != (avoidsInterop ? Route::ReadBack : Route::Interop))
    throw InputError("needs interop");
  const Box source =
      layOutStage(*workbench.subject(), workbench.workspace().view(), workbench.canvasBox()).frames[0].grid.whole();
  const auto moveBy = [&](int pixels) {
    ImGui::GetIO().AddMousePosEvent(static_cast<float>(source.left + source.width() / 4 + pixels),
                                    static_cast<float>(source.centre().y));
  };
  moveBy(0);
  window->settle();
  ImGui::GetIO().AddMouseButtonEvent(ImGuiMouseButton_Left, true);
  window->settle();
  std::vector<double> times;
  for (int move = 0; move < moves; ++move) {
    const auto next = std::chrono::steady_clock::now() + std::chrono::microseconds(16'667);
    const Scene before = workbench.workspace().document().scene();
    moveBy(10 + std::abs(move % 200 - 100));
    times.push_back(millisecondsOfFrame(*window));
    const Scene& edited = workbench.workspace().document().scene();
    if (edited == before) throw InputError("a move made no edit");
    while (workbench.subject()->request.scene != edited) times.back() += millisecondsOfFrame(*window);
    std::this_thread::sleep_until(next);
  }
  window->settle();
  if (workbench.badge().text.find(tr("badge.agrees")) == std::string::npos) throw InputError(workbench.badge().text);
  return times;
}

void dragOver8192(benchmark::State& state, bool isSourceOnDevice) try {
  if (!desktopBackends().findGpu()) return state.SkipWithMessage("needs a GPU");
  for ([[maybe_unused]] const auto iteration : state) {
    const std::vector<double> interop = timesOfDrag(isSourceOnDevice, false, 200);
    const std::vector<double> readBack = timesOfDrag(isSourceOnDevice, true, 20);
    state.SetIterationTime(quantileOf(interop, 0.5) / 1000);
    state.counters["p95_ms"] = quantileOf(interop, 0.95);
    state.counters["read_back_ms"] = quantileOf(readBack, 0.5);
    state.counters["ratio"] = quantileOf(readBack, 0.5) / quantileOf(interop, 0.5);
  }
} catch (const InputError& error) {
  state.SkipWithError(error.what());
}
void dragOnTheDevice(benchmark::State& state) { dragOver8192(state, true); }
void dragFromTheHost(benchmark::State& state) { dragOver8192(state, false); }
PITCHLAB_BENCHMARK(dragOnTheDevice, 1);
PITCHLAB_BENCHMARK(dragFromTheHost, 1);

void frameOf8192Against64(benchmark::State& state) {
  const auto window = openOn(halfCopyScene(64, 64, false), BackendChoice::Model);
  const auto frameOf = [&](int64_t side) {
    window->workbench().workspace().startWith(halfCopyScene(side, side, false));
    window->settle();
    std::vector<double> times(15);
    for (double& time : times) time = millisecondsOfFrame(*window);
    return quantileOf(times, 0.5);
  };
  compare(state, [&] { return frameOf(8192); }, [&] { return frameOf(64); });
  state.SetLabel(GlWindow::renderer());
}
PITCHLAB_BENCHMARK(frameOf8192Against64, 5);

// A tiled product of a matrix of that side with a band of 256 rows, in blocks of 1,024 threads.
Scene tiledProductScene(int64_t side) {
  const std::string n = std::to_string(side);
  std::string steps;
  for (const char* name : {"a", "b"}) {
    steps += std::string("{'call': 'cudaMalloc', 'name': '") + name + "', 'type': 'float', 'size': '4*256*" + n + "'},";
    steps += std::string("{'call': 'cudaMemset', 'devPtr': '") + name + "', 'value': 63, 'count': '4*256*" + n + "'},";
  }
  Scene scene = sceneFrom(steps + "{'call': 'cudaMalloc', 'name': 'c', 'type': 'float', 'size': '4*" + n + "*" + n +
                          "'}," + "{'call': 'launch', 'kernel': 'k', 'grid': ['" + n + "/32', '" + n +
                          "/32'], 'block': [32, 32], 'args': ['a', 'b', 'c', '" + n + "']}");
  scene.source = {"__global__ void k(const float* a, const float* b, float* c, int n) {",
                  "  __shared__ float left[32][32], right[32][32];",
                  "  int tx = threadIdx.x, ty = threadIdx.y, x = blockIdx.x*32 + tx, y = blockIdx.y*32 + ty;",
                  "  float sum = 0;",
                  "  for (int start = 0; start < 256; start += 32) {",
                  "    left[ty][tx] = a[y*256 + start + tx];",
                  "    right[ty][tx] = b[(start + ty)*n + x];",
                  "    __syncthreads();",
                  "    for (int k = 0; k < 32; ++k)",
                  "      sum += left[ty][k] * right[k][tx];",
                  "    __syncthreads();",
                  "  }",
                  "  c[y*n + x] = sum;",
                  "}"};
  return scene;
}

// From a key to the frame that shows the step, less a frame of the same launch while nobody steps. It goes through
// the last block by barrier and by line, forwards and backwards.
void stepInBlock(benchmark::State& state) try {
  const auto window = openOn(tiledProductScene(state.range(0)), BackendChoice::Model);
  const Subject& subject = *window->workbench().subject();
  ThreadView& threads = window->workbench().workspace().view().threads;
  std::vector<double> idle(15);
  for (double& time : idle) time = millisecondsOfFrame(*window);
  threads.picked = {volumeOf(subject.launch()->grid) - 1, 1023};
  threads.inside.moment = 0;
  state.counters["entering_ms"] = millisecondsOf([&] { window->settle(); });
  for ([[maybe_unused]] const auto iteration : state) {
    std::vector<double> times;
    for (const auto& [key, count] : {std::pair(ImGuiKey_DownArrow, 13),
                                     {ImGuiKey_RightArrow, 80},
                                     {ImGuiKey_LeftArrow, 80},
                                     {ImGuiKey_UpArrow, 13}}) {
      for (int press = 0; press < count; ++press) {
        const std::optional<size_t> before = threads.inside.moment;
        ImGui::GetIO().AddKeyEvent(key, true);
        times.push_back(millisecondsOfFrame(*window) - quantileOf(idle, 0.5));
        if (threads.inside.moment == before) throw InputError("a key made no step");
        ImGui::GetIO().AddKeyEvent(key, false);
        window->drawFrame();
      }
    }
    state.SetIterationTime(std::max(quantileOf(times, 0.5), 0.0) / 1000);
    state.counters["p95_ms"] = quantileOf(times, 0.95);
    state.counters["idle_ms"] = quantileOf(idle, 0.5);
  }
  state.SetLabel(GlWindow::renderer());
} catch (const InputError& error) {
  state.SkipWithError(error.what());
}
PITCHLAB_BENCHMARK(stepInBlock, 1)->Arg(64)->Arg(2048);

// Of the whole process, with OpenGL. Every byte of the buffer is written, and every step is shown: forwards,
// backwards and by jumps.
void memoryOf50Copies(benchmark::State& state) {
  std::string steps = R"({'call': 'malloc', 'name': 'h', 'type': 'float', 'shape': [64, 64], 'values': 'index'},
      {'call': 'cudaMallocPitch', 'name': 'd', 'type': 'float', 'pitch': 'p', 'width': 32768, 'height': 8192},
      {'call': 'cudaMemset', 'devPtr': 'd', 'value': 0, 'count': 'p*8192'})";
  for (int n = 0; n < 50; ++n) {
    steps += ", {'call': 'cudaMemcpy2D', 'dst': '(char*)d + " + std::to_string(160 * n) +
             "*(p + 4)', 'dpitch': 'p', 'src': 'h', 'spitch': 256, 'width': 256, 'height': 64, 'kind': "
             "'cudaMemcpyHostToDevice'}";
  }
  const Scene scene = sceneFrom(steps);
  const size_t count = scene.steps.size();
  for ([[maybe_unused]] const auto iteration : state) {
    resetPeakMemory();
    const auto window = openOn(scene, BackendChoice::Model);
    std::vector<double> times;
    for (size_t visit = 0; visit < 3 * count; ++visit) {
      const size_t step = std::array{visit, 2 * count - 1 - visit, visit * 17 % count}.at(visit / count);
      window->workbench().workspace().showStep(step);
      times.push_back(millisecondsOfFrame(*window));
      while (window->workbench().subject()->request.step != step) times.back() += millisecondsOfFrame(*window);
    }
    state.SetIterationTime(quantileOf(times, 0.5) / 1000);
    state.counters["peak_MiB"] = peakMebibytes();
  }
}
PITCHLAB_BENCHMARK(memoryOf50Copies, 1);

}  // namespace
}  // namespace pitchlab
