#pragma once

#include <memory>
#include <vector>

#include "core/engine/device/device.hpp"

namespace pitchlab {

class GpuModule;

// The real allocation behind one Buffer, in any space. Copies share it. Its methods throw GpuError.
class GpuBuffer : public DeviceBuffer {
 public:
  GpuBuffer() = default;
  // Takes ownership of a pointer, a cudaArray_t or a cudaMipmappedArray_t.
  GpuBuffer(const Buffer& buffer, void* handle);
  // A level, which keeps its mipmapped array alive.
  GpuBuffer(const Buffer& buffer, void* handle, const GpuBuffer& mipmap);
  // A symbol, which stays the module's.
  GpuBuffer(const Buffer& buffer, const GpuModule& module);

  // Plain memory for Pitchlab's own ends. Also throws std::bad_alloc.
  static GpuBuffer allocate(Space space, Bytes size);
  // What a run on this device has left in a trace.
  static const GpuBuffer& of(const DeviceBuffer& buffer) { return static_cast<const GpuBuffer&>(buffer); }

  // Still known after the scene has freed it, since a scene may pass it again.
  void* handle() const { return handle_; }
  // Of a mipmapped array, whose handle() is that of level 0.
  void* mipmapHandle() const { return mipmapHandle_; }
  // For when the scene's own call has freed the memory.
  void disown();
  void release() { owner_.reset(); }
  // What the symbol calls take.
  const void* symbolHandle() const { return symbolHandle_; }

  // Arrays are read and written row by row, with no padding. A destination may be on the host or the device.
  void copyTo(void* destination) const;
  void copyFrom(const void* source);
  void read(void* destination, Bytes offset, Bytes count) const override;

 private:
  struct Release {
    Space space;
    bool isMipmapped;
    void operator()(void* handle) const;
  };

  void copy(void* other, bool outward) const;

  void* handle_ = nullptr;
  void* mipmapHandle_ = nullptr;
  std::shared_ptr<std::unique_ptr<void, Release>> owner_;
  const void* symbolHandle_ = nullptr;
  Space space_ = Space::Host;
  Bytes size_;
  Layout layout_;
  ElementType type_;
};

// By BufferId.
using GpuMemory = std::vector<GpuBuffer>;

}  // namespace pitchlab
