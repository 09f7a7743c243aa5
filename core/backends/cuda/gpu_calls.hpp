#pragma once

#include "core/backends/cuda/cuda_api.hpp"
#include "core/backends/cuda/gpu_memory.hpp"

// Makes a scene's calls for real, with exactly the scene's arguments.
namespace pitchlab {

struct GpuAllocation {
  CallStatus status;
  void* handle = nullptr;
  Bytes pitch;
};

// `size` is for the host calls, whose argument the scene gives as a shape.
GpuAllocation callAllocation(const Arguments& arguments, const ElementType& type, Bytes size);

GpuAllocation callGetLevel(const Arguments& arguments, const GpuMemory& memory);

// The calls that create nothing.
CallStatus callOnMemory(const Arguments& arguments, const GpuMemory& memory, std::optional<cudaStream_t> stream);

// Or a surface, whose handle has the same type.
CallStatus callCreateTexture(const Arguments& arguments, const Plan& plan, const GpuMemory& memory,
                             cudaTextureObject_t& texture);

// What cudaCreateChannelDesc<T>() gives, which is "none" for a type that has no format.
cudaChannelFormatDesc channelFormatOf(const ElementType& type);
void* addressOf(const Pointer& pointer, const GpuMemory& memory);

}  // namespace pitchlab
