#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>
#include "core/base/units.hpp"

namespace pitchlab {

// For the code that makes or looks for one particular call. A call that no code needs to name is Other, and is known by
// its description alone.
enum class CallId : uint8_t {
  Other,
  Malloc,
  CudaMallocHost,
  CudaMalloc,
  CuMemAlloc,
  CudaMallocPitch,
  CuMemAllocPitch,
  CudaMalloc3D,
  CudaMallocArray,
  CudaMalloc3DArray,
  CudaMallocMipmappedArray,
  CudaGetMipmappedArrayLevel,
  CudaFree,
  CudaFreeArray,
  CudaFreeMipmappedArray,
  CudaFreeHost,
  CuMemFree,
  Free,
  CudaMemset,
  CudaMemset2D,
  CudaMemset3D,
  Memset,
  CudaMemcpy,
  CuMemcpyHtoD,
  CuMemcpyDtoH,
  CuMemcpyDtoD,
  CudaMemcpy2D,
  CudaMemcpyToArray,
  CudaMemcpy2DToArray,
  CudaMemcpy2DFromArray,
  CudaMemcpy2DArrayToArray,
  CuMemcpy2D,
  CuMemcpy2DUnaligned,
  CudaMemcpy3D,
  CuMemcpy3D,
  CudaMemcpyToSymbol,
  CudaMemcpyFromSymbol,
  CudaMemcpyPeer,
  Memcpy,
  CudaSetDevice,
  CudaCreateTextureObject,
  CudaCreateSurfaceObject,
  Tex1Dfetch,
  Tex1D,
  Tex2D,
  Tex3D,
  LaunchKernel,
  CudaMallocManaged,
  CuMemsetD8,
  CuMemsetD16,
  CuMemsetD32,
  CuMemsetD2D8,
  CuMemsetD2D16,
  CuMemsetD2D32,
  HostWrite,
  CudaStreamCreate,
  CudaStreamSynchronize,
  CudaStreamWaitEvent,
  CudaEventCreate,
  CudaEventRecord,
  CudaEventSynchronize,
  CudaEventElapsedTime,
  CudaDeviceSynchronize,
  CudaDeviceReset,
  CudaLaunchHostFunc,
  HostLoad,
  HostStore,
  HostThread,
  HostExit,
  CublasGemm,
  CublasGemv,
  CublasGeam,
  CublasAxpy,
  CublasScal,
  CublasCopy,
  CublasDot,
  CublasNrm2,
  CudaDeviceEnablePeerAccess,
  CudaDeviceDisablePeerAccess,
  ModuleVariable,
};

// Plain C stands for malloc, memcpy and the like.
enum class Api : uint8_t { C, Runtime, Driver, Cublas };
// Calls of one family share their rules, and come down to one kind of operation.
enum class Family : uint8_t {
  Allocate,
  Release,
  Fill,
  Copy,
  ChooseDevice,
  CreateTexture,
  Fetch,
  Launch,
  Order,
  LinearAlgebra
};

// How a field's text is understood.
enum class Kind : uint8_t {
  NewName,
  Type,
  PitchVariable,
  Integer,
  Real,
  Choice,
  Pointer,
  Array,
  Symbol,
  Texture,
  Stream,
  Event,
  // Taken as it is, such as a kernel's name.
  Text,
  KernelArgument
};

// What an integer counts. cudaMemcpy3D's x and width count elements if an array takes part, else bytes.
enum class Unit : uint8_t { None, Byte, Element, ByteOrElement, Row, Slice };

enum class Side : uint8_t { Neither, Source, Destination };

// What a parameter means, whatever the call names it. Rules, drawing and editing go by roles.
enum class Role : uint8_t {
  Name,
  Type,
  PitchVariable,
  Pointer,
  HostPointer,
  Array,
  Symbol,
  Device,
  MemoryType,
  X,
  Y,
  Z,
  Pitch,
  XSize,
  YSize,
  Width,
  Height,
  Depth,
  Direction,
  FillValue,
  AccessSize,
  ArrayFlags,
  // How many levels a mipmapped array has, or which of them is meant.
  Level,
  Texture,
  ResourceType,
  ResourceSize,
  ChannelFormat,
  AddressMode,
  Filter,
  ReadMode,
  Normalized,
  Border,
  // A texture's bias and its two clamps, in that order.
  LevelOfDetail,
  Anisotropy,
  ExactTrilinear,
  Seamless,
  Kernel,
  Grid,
  Block,
  SharedSize,
  SharedLimit,
  Cooperative,
  KernelArgument,
  StoredPointers,
  Stream,
  StreamFlags,
  Event,
  Thread,
  ThreadsBefore,
  DefaultStream,
  Variable,
  Shape,
  RowPitch,
  SampleOffset,
  SampleScale,
  SampleRotation,
  // Of cuBLAS. A count is m, n or k. A stride is a leading dimension or an increment. Its index is 0 for the first
  // operand, 1 for the second and 2 for the result, and so is that of a transposition.
  FirstOperand,
  SecondOperand,
  Result,
  Alpha,
  Beta,
  Count,
  Stride,
  Transpose,
  PointerMode,
};

// Finds a parameter by what it means: {Role::Pitch, Side::Source} is spitch, srcPitch or srcPtr.pitch.
struct Slot {
  Role role;
  Side side = Side::Neither;
  // The axis or channel, for a role that has several.
  int index = 0;
  bool operator==(const Slot&) const = default;
};

// CUDA's constants, with CUDA's values.
enum class Direction : uint8_t { HostToHost, HostToDevice, DeviceToHost, DeviceToDevice, Default };
enum class MemoryType : uint8_t { Unset, Host, Device, Array, Unified };
enum class ResourceType : uint8_t { Array, MipmappedArray, Linear, Pitch2D };
enum class AddressMode : uint8_t { Wrap, Clamp, Mirror, Border };
enum class Filter : uint8_t { Point, Linear };
enum class ReadMode : uint8_t { ElementType, NormalizedFloat };
enum class StreamFlags : uint8_t { Default, NonBlocking };
enum class ArrayFlag : uint8_t { Layered = 1, SurfaceLoadStore = 2, Cubemap = 4, TextureGather = 8 };

// Any combination of them. As a choice, its name is theirs with | between them.
struct ArrayFlags {
  uint8_t bits = 0;

  bool has(ArrayFlag flag) const { return (bits & static_cast<uint8_t>(flag)) != 0; }
  // Whether the array's depth counts layers or faces, between which nothing is filtered.
  bool hasLayers() const { return has(ArrayFlag::Layered) || has(ArrayFlag::Cubemap); }
};

inline constexpr int kCubeFaces = 6;

inline bool isArrayResource(ResourceType type) {
  return type == ResourceType::Array || type == ResourceType::MipmappedArray;
}

// The names of a choice's constants, indexed by value. A value that scenes cannot use has an empty name.
std::span<const std::string_view> choicesFor(Role role);

template <class Constant>
std::string constantName(Role role, Constant value) {
  return std::string(choicesFor(role)[static_cast<size_t>(value)]);
}

// One field of a step.
struct Parameter {
  // The field in a scene file: "width", a member "srcPtr.pitch", or a list's item "extent.0".
  std::string path;
  Slot slot;
  Kind kind = Kind::Integer;
  Unit unit = Unit::None;
  bool required = true;
  // The default argument of a C++ overload. Without one, a field that is left out is zero.
  std::string_view defaultArgument = {};

  // For "srcPtr.pitch", the parent is "srcPtr" and the part "pitch". A plain field has no parent.
  std::string_view parent() const;
  std::string_view part() const;
  bool isListItem() const;
  bool namesMemory() const { return kind == Kind::Pointer || kind == Kind::Array || kind == Kind::Symbol; }
  // CUDA never sees such a field. It says how to show a buffer or a stream, or how a fetch's coordinates were made.
  bool isForDrawing() const;
  // The stream of a copy, a memset or a launch. With one, the step is the call's asynchronous form.
  bool makesAsynchronous() const { return slot.role == Role::Stream && !required && defaultArgument.empty(); }
  // Whether the plain C function takes it as a value, as opposed to a name that the scene gives to a result.
  bool isPassed() const;
  // The path as C writes it: "extent[0]".
  std::string label() const;
  // The text that means the same as leaving the field out.
  std::string defaultText() const;
};

// The one description of a call, from which reading, saving, the argument form and the code are made.
struct CallInfo {
  CallId id;
  std::string_view name;
  Api api;
  Family family;
  // In the order of the C function's parameters, or of its struct's members.
  std::vector<Parameter> parameters;
  // The struct that holds the parameters, for a call that takes one.
  std::string_view structName = {};

  const Parameter* find(std::string_view path) const;
  const Parameter* find(Slot slot) const;
  bool has(Slot slot) const { return find(slot) != nullptr; }
  // Whether its x and its width count elements when an array takes part, as cudaMemcpy3D's do.
  bool countsArrayElements() const;
  // As cudaMemcpy has cudaMemcpyAsync.
  bool hasAsyncForm() const { return (family == Family::Copy || family == Family::Fill) && has({Role::Stream}); }
  // It stands for what a recorded program's host code did, so no scene's code can make the call.
  bool needsProgram() const;
  // Whether a scene can give the new memory its first values.
  bool takesValues() const { return id == CallId::Malloc || id == CallId::CudaMallocHost; }
  // Whether it allocates a CUDA array, plain or mipmapped.
  bool makesArray() const { return has({Role::ArrayFlags}); }
};

// Those that the window offers.
const std::vector<CallInfo>& allCalls();
// Those that come from recording a program. A scene file may have both.
const std::vector<CallInfo>& recordedCalls();
// The routines of cuBLAS, which also come only from recordings.
const std::vector<CallInfo>& cublasCalls();
// Null if there is none of that name. findCall looks only among those that the window offers.
const CallInfo* findAnyCall(std::string_view name);
const CallInfo& callInfo(CallId id);
const CallInfo* findCall(std::string_view name);

// cudaMemcpy for "cudaMemcpyAsync", and null for any name that is no call's asynchronous form.
const CallInfo* findPlainForm(std::string_view asyncName);

inline constexpr Slot kMipmapFilter{Role::Filter, Side::Neither, 1};

size_t fetchDimensions(CallId id);
// The size of the value that a memset repeats, which is also what its width counts.
Bytes fillUnit(CallId id);

inline constexpr int kMostKernelArguments = 32;
inline Slot kernelArgument(size_t index) { return {Role::KernelArgument, Side::Neither, static_cast<int>(index)}; }

}  // namespace pitchlab
