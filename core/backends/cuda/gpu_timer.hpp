#pragma once

#include <cuda_runtime_api.h>

#include <memory>

namespace pitchlab {

// Times what a stream does between two points, on the GPU's own clock. Its methods throw GpuError.
class GpuTimer {
 public:
  GpuTimer();

  void start(cudaStream_t stream) const;
  void stop(cudaStream_t stream) const;
  // Waits until the stream has come to the stop.
  float milliseconds() const;

 private:
  using Event = std::unique_ptr<CUevent_st, decltype(&cudaEventDestroy)>;
  static Event newEvent();

  Event start_;
  Event stop_;
};

}  // namespace pitchlab
