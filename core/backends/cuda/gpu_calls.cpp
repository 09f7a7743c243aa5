#include "core/backends/cuda/gpu_calls.hpp"

#include <bit>
#include <cstdlib>
#include <cstring>
#include <new>

#include "core/engine/rules/rules.hpp"
#include "core/language/float_text.hpp"

// Scenes may use the calls that CUDA has deprecated.
#pragma GCC diagnostic ignored "-Wdeprecated-declarations"

namespace pitchlab {
namespace {

constexpr Side kSource = Side::Source;
constexpr Side kDestination = Side::Destination;

// Arguments as the C types that CUDA takes.
struct Native {
  const Arguments& arguments;
  const GpuMemory& memory;
  std::optional<cudaStream_t> stream = {};

  // Calls the plain function, or with a stream its Async form.
  template <class Status, class... Parameters>
  CallStatus call(Status (*plain)(Parameters...), std::type_identity_t<Status (*)(Parameters..., cudaStream_t)> async,
                  std::type_identity_t<Parameters>... values) const {
    return stream ? async(values..., *stream) : plain(values...);
  }

  size_t size(Role role, Side side = Side::Neither) const { return static_cast<size_t>(arguments.number(role, side)); }
  size_t width() const { return size(Role::Width); }
  size_t height() const { return size(Role::Height); }
  size_t x(Side side) const { return size(Role::X, side); }
  size_t y(Side side) const { return size(Role::Y, side); }
  size_t pitch(Side side) const { return size(Role::Pitch, side); }
  cudaExtent extent() const { return {width(), height(), size(Role::Depth)}; }
  cudaMemcpyKind kind() const { return arguments.choice<cudaMemcpyKind>({Role::Direction}); }
  int value() const { return static_cast<int>(arguments.number(Role::FillValue)); }
  void* pointer(Side side, Role role = Role::Pointer) const { return addressOf(arguments.pointer(role, side), memory); }
  CUdeviceptr device(Side side) const { return std::bit_cast<CUdeviceptr>(pointer(side)); }
  cudaArray_t array(Side side) const { return static_cast<cudaArray_t>(pointer(side, Role::Array)); }
  cudaMipmappedArray_t mipmap(Side side) const {
    const std::optional<BufferId>& id = arguments.pointer(Role::Array, side).buffer;
    return static_cast<cudaMipmappedArray_t>(id ? memory[*id].mipmapHandle() : nullptr);
  }
  unsigned arrayFlags() const { return static_cast<unsigned>(size(Role::ArrayFlags)); }
  unsigned level() const { return static_cast<unsigned>(size(Role::Level)); }
  int deviceNumber(Side side) const { return static_cast<int>(arguments.number(Role::Device, side)); }
  cudaPitchedPtr pitched(Side side) const {
    return {pointer(side), pitch(side), size(Role::XSize, side), size(Role::YSize, side)};
  }

  // C++ passes a symbol by reference, so any other expression arrives as the address of some host object.
  const void* symbol(Side side) const {
    const Argument& argument = arguments[{Role::Symbol, side}];
    const auto& id = argument.pointer.buffer;
    return argument.number != 0 && id ? memory[*id].symbolHandle() : &argument;
  }
};

// The members that CUDA_MEMCPY2D and CUDA_MEMCPY3D share.
template <class Descriptor>
Descriptor driverCopyOf(const Native& a) {
  Descriptor copy;
  std::memset(&copy, 0, sizeof copy);
  copy.srcXInBytes = a.x(kSource);
  copy.srcY = a.y(kSource);
  copy.srcMemoryType = a.arguments.choice<CUmemorytype>({Role::MemoryType, kSource});
  copy.srcHost = a.pointer(kSource, Role::HostPointer);
  copy.srcDevice = a.device(kSource);
  copy.srcArray = static_cast<CUarray>(a.pointer(kSource, Role::Array));
  copy.srcPitch = a.pitch(kSource);
  copy.dstXInBytes = a.x(kDestination);
  copy.dstY = a.y(kDestination);
  copy.dstMemoryType = a.arguments.choice<CUmemorytype>({Role::MemoryType, kDestination});
  copy.dstHost = a.pointer(kDestination, Role::HostPointer);
  copy.dstDevice = a.device(kDestination);
  copy.dstArray = static_cast<CUarray>(a.pointer(kDestination, Role::Array));
  copy.dstPitch = a.pitch(kDestination);
  copy.WidthInBytes = a.width();
  copy.Height = a.height();
  return copy;
}

CUDA_MEMCPY3D driver3DOf(const Native& a) {
  auto copy = driverCopyOf<CUDA_MEMCPY3D>(a);
  copy.srcZ = a.size(Role::Z, kSource);
  copy.srcHeight = a.size(Role::YSize, kSource);
  copy.dstZ = a.size(Role::Z, kDestination);
  copy.dstHeight = a.size(Role::YSize, kDestination);
  copy.Depth = a.size(Role::Depth);
  return copy;
}

CallStatus callOnHost(const Native& a) {
  const CallId id = a.arguments.call().id;
  if (id == CallId::Free) std::free(a.pointer(kDestination));
  if (id == CallId::Memset && a.width() > 0) std::memset(a.pointer(kDestination), a.value(), a.width());
  if (id == CallId::Memcpy && a.width() > 0) std::memmove(a.pointer(kDestination), a.pointer(kSource), a.width());
  return {"ok", true};
}

// The members that the structs of the runtime's 3D copies share.
template <class Descriptor>
Descriptor volumeCopyOf(const Native& a) {
  Descriptor copy{};
  copy.srcArray = a.array(kSource);
  copy.srcPos = {a.x(kSource), a.y(kSource), a.size(Role::Z, kSource)};
  copy.srcPtr = a.pitched(kSource);
  copy.dstArray = a.array(kDestination);
  copy.dstPos = {a.x(kDestination), a.y(kDestination), a.size(Role::Z, kDestination)};
  copy.dstPtr = a.pitched(kDestination);
  copy.extent = a.extent();
  return copy;
}

CallStatus callCopy(std::string_view name, const Native& a) {
  constexpr Side to = kDestination;
  constexpr Side from = kSource;
  const size_t width = a.width();
  const size_t height = a.height();
  if (name == "cudaMemcpy") return a.call(cudaMemcpy, cudaMemcpyAsync, a.pointer(to), a.pointer(from), width, a.kind());
  if (name == "cuMemcpyHtoD")
    return a.call(DRIVER(cuMemcpyHtoD), DRIVER(cuMemcpyHtoDAsync), a.device(to), a.pointer(from), width);
  if (name == "cuMemcpyDtoH")
    return a.call(DRIVER(cuMemcpyDtoH), DRIVER(cuMemcpyDtoHAsync), a.pointer(to), a.device(from), width);
  if (name == "cuMemcpyDtoD")
    return a.call(DRIVER(cuMemcpyDtoD), DRIVER(cuMemcpyDtoDAsync), a.device(to), a.device(from), width);
  if (name == "cudaMemcpyToSymbol")
    return a.call(cudaMemcpyToSymbol, cudaMemcpyToSymbolAsync, a.symbol(to), a.pointer(from), width, a.x(to), a.kind());
  if (name == "cudaMemcpyFromSymbol")
    return a.call(cudaMemcpyFromSymbol, cudaMemcpyFromSymbolAsync, a.pointer(to), a.symbol(from), width, a.x(from),
                  a.kind());
  if (name == "cudaMemcpyPeer")
    return a.call(cudaMemcpyPeer, cudaMemcpyPeerAsync, a.pointer(to), a.deviceNumber(to), a.pointer(from),
                  a.deviceNumber(from), width);
  if (name == "cudaMemcpy2D")
    return a.call(cudaMemcpy2D, cudaMemcpy2DAsync, a.pointer(to), a.pitch(to), a.pointer(from), a.pitch(from), width,
                  height, a.kind());
  if (name == "cudaMemcpyToArray")
    return a.call(cudaMemcpyToArray, cudaMemcpyToArrayAsync, a.array(to), a.x(to), a.y(to), a.pointer(from), width,
                  a.kind());
  if (name == "cudaMemcpy2DToArray")
    return a.call(cudaMemcpy2DToArray, cudaMemcpy2DToArrayAsync, a.array(to), a.x(to), a.y(to), a.pointer(from),
                  a.pitch(from), width, height, a.kind());
  if (name == "cudaMemcpy2DFromArray")
    return a.call(cudaMemcpy2DFromArray, cudaMemcpy2DFromArrayAsync, a.pointer(to), a.pitch(to), a.array(from),
                  a.x(from), a.y(from), width, height, a.kind());
  if (name == "cudaMemcpy2DArrayToArray")
    return cudaMemcpy2DArrayToArray(a.array(to), a.x(to), a.y(to), a.array(from), a.x(from), a.y(from), width, height,
                                    a.kind());
  if (name == "cuMemcpy2D" || name == "cuMemcpy2DUnaligned") {
    const auto copy = driverCopyOf<CUDA_MEMCPY2D>(a);
    if (name == "cuMemcpy2DUnaligned") return DRIVER(cuMemcpy2DUnaligned)(&copy);
    return a.call(DRIVER(cuMemcpy2D), DRIVER(cuMemcpy2DAsync), &copy);
  }
  if (name == "cuMemcpy3D") {
    const CUDA_MEMCPY3D copy = driver3DOf(a);
    return a.call(DRIVER(cuMemcpy3D), DRIVER(cuMemcpy3DAsync), &copy);
  }
  if (name == "cudaMemcpy3D") {
    auto copy = volumeCopyOf<cudaMemcpy3DParms>(a);
    copy.kind = a.kind();
    return a.call(cudaMemcpy3D, cudaMemcpy3DAsync, &copy);
  }
  if (name == "cudaMemcpy3DPeer") {
    auto copy = volumeCopyOf<cudaMemcpy3DPeerParms>(a);
    copy.srcDevice = a.deviceNumber(from);
    copy.dstDevice = a.deviceNumber(to);
    return a.call(cudaMemcpy3DPeer, cudaMemcpy3DPeerAsync, &copy);
  }
  throw std::logic_error(std::string(name) + " has no real call");
}

cudaResourceDesc resourceOf(const Native& a, const ElementType& type) {
  cudaResourceDesc resource{};
  resource.resType = a.arguments.choice<cudaResourceType>({Role::ResourceType});
  if (resource.resType == cudaResourceTypeArray) {
    resource.res.array.array = a.array(kSource);
  } else if (resource.resType == cudaResourceTypeMipmappedArray) {
    resource.res.mipmap.mipmap = a.mipmap(kSource);
  } else if (resource.resType == cudaResourceTypeLinear) {
    resource.res.linear = {a.pointer(kSource), channelFormatOf(type), a.size(Role::ResourceSize)};
  } else {
    resource.res.pitch2D = {a.pointer(kSource), channelFormatOf(type), a.width(), a.height(), a.pitch(kSource)};
  }
  return resource;
}

}  // namespace

cudaChannelFormatDesc channelFormatOf(const ElementType& type) {
  if (!hasChannelFormat(type)) return {0, 0, 0, 0, cudaChannelFormatKindNone};
  const auto bits = [&](int channel) {
    return channel < type.channels ? static_cast<int>(sizeOf(type.scalar).count) * 8 : 0;
  };
  const auto integerKind = isUnsigned(type.scalar) ? cudaChannelFormatKindUnsigned : cudaChannelFormatKindSigned;
  return {bits(0), bits(1), bits(2), bits(3), isFloating(type.scalar) ? cudaChannelFormatKindFloat : integerKind};
}

void* addressOf(const Pointer& pointer, const GpuMemory& memory) {
  const uintptr_t base = pointer.buffer ? std::bit_cast<uintptr_t>(memory[*pointer.buffer].handle()) : 0;
  return std::bit_cast<void*>(base + static_cast<uintptr_t>(pointer.offset.count));
}

GpuAllocation callAllocation(const Arguments& arguments, const ElementType& type, Bytes size) {
  const GpuMemory none;
  const Native a{arguments, none};
  const cudaChannelFormatDesc format = channelFormatOf(type);
  cudaPitchedPtr memory{};
  cudaArray_t array = nullptr;
  cudaMipmappedArray_t mipmap = nullptr;
  CUdeviceptr device = 0;
  const CallStatus status = [&]() -> CallStatus {
    switch (arguments.call().id) {
      case CallId::CudaMallocHost: return cudaMallocHost(&memory.ptr, size.asSize());
      case CallId::CudaMalloc: return cudaMalloc(&memory.ptr, a.width());
      case CallId::CudaMallocManaged: return cudaMallocManaged(&memory.ptr, a.width());
      case CallId::CuMemAlloc: return DRIVER(cuMemAlloc)(&device, a.width());
      case CallId::CudaMallocPitch: return cudaMallocPitch(&memory.ptr, &memory.pitch, a.width(), a.height());
      case CallId::CuMemAllocPitch:
        return DRIVER(cuMemAllocPitch)(&device, &memory.pitch, a.width(), a.height(),
                                       static_cast<unsigned>(a.size(Role::AccessSize)));
      case CallId::CudaMalloc3D: return cudaMalloc3D(&memory, a.extent());
      case CallId::CudaMallocArray: return cudaMallocArray(&array, &format, a.width(), a.height(), a.arrayFlags());
      case CallId::CudaMalloc3DArray: return cudaMalloc3DArray(&array, &format, a.extent(), a.arrayFlags());
      case CallId::CudaMallocMipmappedArray:
        return cudaMallocMipmappedArray(&mipmap, &format, a.extent(), a.level(), a.arrayFlags());
      default:
        memory.ptr = std::malloc(size.asSize() + 1);
        if (memory.ptr == nullptr) throw std::bad_alloc();
        return {"ok", true};
    }
  }();
  if (array != nullptr) memory.ptr = array;
  if (mipmap != nullptr) memory.ptr = mipmap;
  if (device != 0) memory.ptr = std::bit_cast<void*>(device);
  return {status, memory.ptr, Bytes(static_cast<int64_t>(memory.pitch))};
}

GpuAllocation callGetLevel(const Arguments& arguments, const GpuMemory& memory) {
  const Native a{arguments, memory};
  cudaArray_t level = nullptr;
  const CallStatus status = cudaGetMipmappedArrayLevel(&level, a.mipmap(kSource), a.level());
  return {status, level, Bytes()};
}

CallStatus callOnMemory(const Arguments& arguments, const GpuMemory& memory, std::optional<cudaStream_t> stream) {
  const Native a{arguments, memory, stream};
  constexpr Side to = kDestination;
  if (arguments.call().api == Api::C) return callOnHost(a);
  const std::string_view name = arguments.call().name;
  if (arguments.call().family == Family::Copy) return callCopy(name, a);

  const auto value = static_cast<uint32_t>(a.value());
  const auto byte = static_cast<uint8_t>(value);
  const auto half = static_cast<uint16_t>(value);
  if (name == "cudaSetDevice") return cudaSetDevice(a.deviceNumber(Side::Neither));
  if (name == "cudaFreeHost") return cudaFreeHost(a.pointer(to));
  // An Async form too, since its memory came from a plain call.
  if (arguments.call().id == CallId::CuMemFree) return DRIVER(cuMemFree)(a.device(to));
  if (arguments.call().id == CallId::CudaFree) return cudaFree(a.pointer(to));
  if (name == "cudaFreeArray") return cudaFreeArray(a.array(to));
  if (name == "cudaFreeMipmappedArray") return cudaFreeMipmappedArray(a.mipmap(to));
  if (name == "cudaMemset") return a.call(cudaMemset, cudaMemsetAsync, a.pointer(to), a.value(), a.width());
  if (name == "cudaMemset2D")
    return a.call(cudaMemset2D, cudaMemset2DAsync, a.pointer(to), a.pitch(to), a.value(), a.width(), a.height());
  if (name == "cudaMemset3D") return a.call(cudaMemset3D, cudaMemset3DAsync, a.pitched(to), a.value(), a.extent());
  if (name == "cuMemsetD8") return a.call(DRIVER(cuMemsetD8), DRIVER(cuMemsetD8Async), a.device(to), byte, a.width());
  if (name == "cuMemsetD16")
    return a.call(DRIVER(cuMemsetD16), DRIVER(cuMemsetD16Async), a.device(to), half, a.width());
  if (name == "cuMemsetD32")
    return a.call(DRIVER(cuMemsetD32), DRIVER(cuMemsetD32Async), a.device(to), value, a.width());
  if (name == "cuMemsetD2D8")
    return a.call(DRIVER(cuMemsetD2D8), DRIVER(cuMemsetD2D8Async), a.device(to), a.pitch(to), byte, a.width(),
                  a.height());
  if (name == "cuMemsetD2D16")
    return a.call(DRIVER(cuMemsetD2D16), DRIVER(cuMemsetD2D16Async), a.device(to), a.pitch(to), half, a.width(),
                  a.height());
  if (name == "cuMemsetD2D32")
    return a.call(DRIVER(cuMemsetD2D32), DRIVER(cuMemsetD2D32Async), a.device(to), a.pitch(to), value, a.width(),
                  a.height());
  throw std::logic_error(std::string(name) + " has no real call");
}

CallStatus callCreateTexture(const Arguments& arguments, const Plan& plan, const GpuMemory& memory,
                             cudaTextureObject_t& texture) {
  const auto& buffer = arguments.pointer(Role::Pointer, kSource).buffer;
  const cudaResourceDesc resource = resourceOf(
      {arguments, memory}, buffer ? texelTypeOf(arguments, plan.buffers[*buffer]) : ElementType{Scalar::Float});
  if (arguments.call().id == CallId::CudaCreateSurfaceObject) return cudaCreateSurfaceObject(&texture, &resource);
  cudaTextureDesc description{};
  for (int axis = 0; axis < 3; ++axis) {
    description.addressMode[axis] = arguments.choice<cudaTextureAddressMode>({Role::AddressMode, Side::Neither, axis});
  }
  for (int channel = 0; channel < 4; ++channel) {
    description.borderColor[channel] = floatOfBits(arguments[{Role::Border, Side::Neither, channel}].number);
  }
  description.filterMode = arguments.choice<cudaTextureFilterMode>({Role::Filter});
  description.readMode = arguments.choice<cudaTextureReadMode>({Role::ReadMode});
  description.normalizedCoords = static_cast<int>(arguments.number(Role::Normalized));
  const auto levelOfDetail = [&](int index) {
    return static_cast<float>(arguments[{Role::LevelOfDetail, Side::Neither, index}].real);
  };
  description.mipmapFilterMode = arguments.choice<cudaTextureFilterMode>(kMipmapFilter);
  description.mipmapLevelBias = levelOfDetail(0);
  description.minMipmapLevelClamp = levelOfDetail(1);
  description.maxMipmapLevelClamp = levelOfDetail(2);
  description.maxAnisotropy = static_cast<unsigned>(arguments.number(Role::Anisotropy));
  description.disableTrilinearOptimization = static_cast<int>(arguments.number(Role::ExactTrilinear));
  description.seamlessCubemap = static_cast<int>(arguments.number(Role::Seamless));
  return cudaCreateTextureObject(&texture, &resource, &description, nullptr);
}

}  // namespace pitchlab
