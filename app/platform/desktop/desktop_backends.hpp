#pragma once

#include <iosfwd>

#include "core/engine/device/backends.hpp"

namespace pitchlab {

class CellSource;
class DeviceAtlas;

// All that differs between a build with CUDA and one without. The folder `cuda` defines these, or else `model_only`.

// Nothing is started until it is first used.
Backends desktopBackends(BackendChoice choice = BackendChoice::Auto);

// For `pitchlab nvcc`. Gives the exit status, or throws InputError.
int runAsNvcc(const std::vector<std::string>& arguments, std::ostream& out, std::ostream& errors);

// For `pitchlab doctor`. Each part says what was found, or why it is missing.
struct CudaTools {
  Result<std::string> runtimeVersion;
  Result<std::string> nvrtcVersion;
  Result<std::string> nvccPath;
};
CudaTools findCudaTools();

// For the current OpenGL context, or why that cannot share memory with CUDA. CUDA must have started.
Result<std::unique_ptr<DeviceAtlas>> makeCudaAtlas();
// Whether it can, and a shader then really gets some texels that CUDA has written.
Result<Done> tryInterop();

// Draws device memory with the window's shader through CUDA-GL interop, in an OpenGL context that needs no display.
// Where there is no such context, or the model ran the scene, the CPU draws. Not for a process that has a window.
std::unique_ptr<CellSource> offscreenCells();

}  // namespace pitchlab
