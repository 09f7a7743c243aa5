#include "app/platform/desktop/desktop_backends.hpp"

#include "core/backends/cuda/gpu.hpp"
#include "core/backends/cuda/race/gpu_track.hpp"
#include "core/backends/nvrtc/nvrtc.hpp"
#include "core/backends/race/race.hpp"
#include "core/backends/recorder/build/nvcc_stand_in.hpp"
#include "core/backends/recorder/build/toolchain.hpp"
#include "core/backends/recorder/record.hpp"

namespace pitchlab {

Backends desktopBackends(BackendChoice choice) {
  static NvrtcCompiler compiler;
  const auto raceOnThisMachine = [](const auto& laps, bool usesGpu, const auto& report, const auto& stop) {
    runRace(laps, usesGpu ? RaceDevice{findGpu()->name, makeGpuTrack} : RaceDevice(), report, stop);
  };
  return {&compiler, findGpu, recordProgram, raceOnThisMachine, choice};
}

int runAsNvcc(const std::vector<std::string>& arguments, std::ostream& out, std::ostream& errors) {
  return standInForNvcc(arguments, out, errors);
}

CudaTools findCudaTools() {
  const auto nvcc = findNvcc();
  return {runtimeCudaVersion(), nvrtcVersionText(), nvcc ? Result(nvcc->front()) : Failure{nvcc.error()}};
}

}  // namespace pitchlab
