#include "core/backends/cuda/gpu_memory.hpp"

#include <cstdlib>

#include "core/backends/cuda/cuda_api.hpp"
#include "core/backends/cuda/gpu_module.hpp"

namespace pitchlab {

GpuBuffer::GpuBuffer(const Buffer& buffer, void* handle)
    : handle_(handle),
      owner_(std::make_shared<std::unique_ptr<void, Release>>(handle, Release{buffer.space, buffer.isMipmapped()})),
      space_(buffer.space),
      size_(buffer.size),
      layout_(buffer.layout),
      type_(buffer.type) {
  if (!buffer.isMipmapped() || handle == nullptr) return;
  cudaArray_t first = nullptr;
  require(cudaGetMipmappedArrayLevel(&first, static_cast<cudaMipmappedArray_t>(handle), 0),
          "cudaGetMipmappedArrayLevel");
  mipmapHandle_ = handle;
  handle_ = first;
}

GpuBuffer::GpuBuffer(const Buffer& buffer, void* handle, const GpuBuffer& mipmap)
    : handle_(handle),
      owner_(mipmap.owner_),
      space_(buffer.space),
      size_(buffer.size),
      layout_(buffer.layout),
      type_(buffer.type) {}

GpuBuffer::GpuBuffer(const Buffer& buffer, const GpuModule& module)
    : handle_(module.addressOf(*buffer.symbol)),
      symbolHandle_(module.handleOf(*buffer.symbol)),
      space_(buffer.space),
      size_(buffer.size) {}

GpuBuffer GpuBuffer::allocate(Space space, Bytes size) {
  void* memory = nullptr;
  if (space == Space::Device) require(cudaMalloc(&memory, size.asSize()), "cudaMalloc");
  if (space == Space::Pinned) require(cudaMallocHost(&memory, size.asSize()), "cudaMallocHost");
  if (space == Space::Host) memory = std::malloc(size.asSize());
  if (memory == nullptr && !size.isZero()) throw std::bad_alloc();
  Buffer buffer;
  buffer.space = space;
  buffer.size = size;
  return {buffer, memory};
}

void GpuBuffer::Release::operator()(void* handle) const {
  switch (space) {
    case Space::Host: std::free(handle); break;
    case Space::Pinned: cudaFreeHost(handle); break;
    case Space::Device: cudaFree(handle); break;
    case Space::Constant: break;
    case Space::Array:
      if (isMipmapped) {
        cudaFreeMipmappedArray(static_cast<cudaMipmappedArray_t>(handle));
      } else {
        cudaFreeArray(static_cast<cudaArray_t>(handle));
      }
  }
}

void GpuBuffer::disown() { [[maybe_unused]] const void* freed = owner_ ? owner_->release() : nullptr; }

void GpuBuffer::copyTo(void* destination) const { copy(destination, true); }

void GpuBuffer::copyFrom(const void* source) { copy(const_cast<void*>(source), false); }

void GpuBuffer::read(void* destination, Bytes offset, Bytes count) const {
  if (space_ == Space::Array) return copyTo(destination);
  require(cudaMemcpy(destination, static_cast<char*>(handle_) + offset.count, count.asSize(), cudaMemcpyDefault),
          "cudaMemcpy");
}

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
