#include "app/platform/desktop/desktop_backends.hpp"
#include "app/render/atlas.hpp"
#include "app/view/drawing/cell_pixels.hpp"
#include "core/backends/race/race.hpp"
#include "core/base/text.hpp"
#include "core/engine/module/precompiled.hpp"

// The desktop's backends in a build without CUDA.
namespace pitchlab {

// The file that PITCHLAB_LESSON_KERNELS names, which the build embeds.
std::string_view embeddedKernels(std::string_view path);

namespace {

Failure noCuda() { return {tr("gpu.not_built")}; }

const Result<Gpu>& findNoGpu() {
  static const Result<Gpu> none = noCuda();
  return none;
}

}  // namespace

Backends desktopBackends(BackendChoice choice) {
  static PrecompiledKernels kernels(CompilerAnswers::fromJson(embeddedKernels("lesson-kernels.json")));
  const auto recordNothing = [](const auto&... /*program*/) { return Result<RecordedProgram>(noCuda()); };
  const auto raceOnTheHost = [](const auto& laps, bool /*usesGpu*/, const auto& report, const auto& stop) {
    runRace(laps, RaceDevice(), report, stop);
  };
  return {&kernels, findNoGpu, recordNothing, raceOnTheHost, choice};
}

int runAsNvcc(const std::vector<std::string>& /*arguments*/, std::ostream& /*out*/, std::ostream& /*errors*/) {
  throw InputError(noCuda().message);
}

CudaTools findCudaTools() { return {noCuda(), noCuda(), noCuda()}; }

Result<Done> tryInterop() { return noCuda(); }

Result<std::unique_ptr<DeviceAtlas>> makeCudaAtlas() { return noCuda(); }

std::unique_ptr<CellSource> offscreenCells() { return std::make_unique<CellSource>(); }

}  // namespace pitchlab
