#include "core/gpu/gpu_memory.hpp"

#include <cstdlib>
#include <cstring>

#include "core/gpu/cuda_api.hpp"
#include "core/gpu/gpu_module.hpp"

namespace pitchlab {

GpuBuffer::GpuBuffer(const Buffer& buffer, void* handle)
    : handle_(handle),
      owner_(handle, Release{buffer.space}),
      space_(buffer.space),
      size_(buffer.size),
      layout_(buffer.layout),
      type_(buffer.type) {}

GpuBuffer::GpuBuffer(const Buffer& buffer, const GpuModule& module)
    : handle_(module.addressOf(*buffer.symbol)),
      symbolHandle_(module.handleOf(*buffer.symbol)),
      space_(buffer.space),
      size_(buffer.size) {}

void GpuBuffer::Release::operator()(void* handle) const {
  switch (space) {
    case Space::Host: std::free(handle); break;
    case Space::Pinned: cudaFreeHost(handle); break;
    case Space::Device: cudaFree(handle); break;
    case Space::Constant: break;
    case Space::Array: cudaFreeArray(static_cast<cudaArray_t>(handle)); break;
  }
}

void GpuBuffer::disown() { [[maybe_unused]] const void* freed = owner_.release(); }

void GpuBuffer::copyTo(void* destination) const { copy(destination, true); }

void GpuBuffer::copyFrom(const void* source) { copy(const_cast<void*>(source), false); }

void GpuBuffer::copy(void* other, bool outward) const {
  if (size_.isZero()) return;
  if (space_ != Space::Array) {
    require(cudaMemcpy(outward ? other : handle_, outward ? handle_ : other, size_.asSize(), cudaMemcpyDefault),
            "cudaMemcpy");
    return;
  }
  const size_t width = type_.elementsIn(layout_.rowBytes).asSize();
  const auto height = static_cast<size_t>(layout_.height);
  cudaMemcpy3DParms parameters{};
  (outward ? parameters.srcArray : parameters.dstArray) = static_cast<cudaArray_t>(handle_);
  (outward ? parameters.dstPtr : parameters.srcPtr) = cudaPitchedPtr{other, layout_.pitch.asSize(), width, height};
  parameters.extent = {width, height, static_cast<size_t>(layout_.depth)};
  parameters.kind = cudaMemcpyDefault;
  require(cudaMemcpy3D(&parameters), "cudaMemcpy3D");
}

}  // namespace pitchlab
