#pragma once

#include <memory>
#include <span>

#include "core/base/result.hpp"
#include "core/gpu/gpu_memory.hpp"

struct cudaGraphicsResource;

namespace pitchlab {

// Whether the current OpenGL context runs on the CUDA device, and if not, why. CUDA must have started.
Result<Done> checkInterop();

// An OpenGL buffer that CUDA may write to. It must be destroyed before the buffer is resized or deleted.
class InteropTarget {
 public:
  // Throws GpuError.
  explicit InteropTarget(unsigned glBuffer);

  cudaGraphicsResource* resource() const { return resource_.get(); }

 private:
  struct Unregister {
    void operator()(cudaGraphicsResource* resource) const;
  };
  std::unique_ptr<cudaGraphicsResource, Unregister> resource_;
};

struct InteropCopy {
  const GpuBuffer* from;
  const InteropTarget* to;
};

// Copies on the device. Mapping costs far more than copying, so all targets are mapped at once. Throws GpuError.
void copyThroughInterop(std::span<const InteropCopy> copies);

}  // namespace pitchlab
