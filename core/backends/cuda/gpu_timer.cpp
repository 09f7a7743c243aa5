#include "core/backends/cuda/gpu_timer.hpp"

#include "core/backends/cuda/cuda_api.hpp"

namespace pitchlab {

GpuTimer::GpuTimer() : start_(newEvent()), stop_(newEvent()) {}

GpuTimer::Event GpuTimer::newEvent() {
  cudaEvent_t event = nullptr;
  require(cudaEventCreate(&event), "cudaEventCreate");
  return {event, cudaEventDestroy};
}

void GpuTimer::start(cudaStream_t stream) const { require(cudaEventRecord(start_.get(), stream), "cudaEventRecord"); }

void GpuTimer::stop(cudaStream_t stream) const { require(cudaEventRecord(stop_.get(), stream), "cudaEventRecord"); }

float GpuTimer::milliseconds() const {
  require(cudaEventSynchronize(stop_.get()), "cudaEventSynchronize");
  float time = 0;
  require(cudaEventElapsedTime(&time, start_.get(), stop_.get()), "cudaEventElapsedTime");
  return time;
}

}  // namespace pitchlab
