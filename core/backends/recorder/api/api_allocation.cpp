#include <algorithm>

#include "core/backends/cuda/gpu_calls.hpp"
#include "core/backends/recorder/api/api.hpp"
#include "core/backends/recorder/api/flags.hpp"
#include "core/backends/recorder/api/mipmap_handles.hpp"
#include "core/backends/recorder/copied_owners.hpp"
#include "core/base/text.hpp"

namespace pitchlab {
namespace {

struct Allocated {
  uint64_t status = cudaSuccess;
  Address address = 0;
  uint64_t pitch = 0;
};

struct AllocationRequest {
  CallId call;
  std::vector<Field> fields;
  // The variables that receive the pointer and the pitch.
  Address pointer = 0;
  Address pitch = 0;
  // Of an array.
  std::optional<ElementType> type = {};
  // Of memory that the program has already.
  Address existing = 0;
};

// The catalog's call. An Async form has its own, and its stream in that argument.
const CallInfo& formOf(ApiCall& call, CallId id, size_t streamArgument) {
  if (!call.name.ends_with("Async")) return callInfo(id);
  if (call.name.ends_with("FromPoolAsync"))
    return *findAnyCall(call.isDriver() ? "cuMemAllocAsync" : "cudaMallocAsync");
  requireStream(call, call.argument(streamArgument));
  return *findAnyCall(call.name);
}

// Makes the step, and gives the new buffer an address that the program can use.
Allocated allocate(ApiCall& call, const AllocationRequest& request) {
  Session& session = call.session;
  for (const Address receiver : {request.pointer, request.pitch})
    call.stopIfOnDevice(receiver, Ending::Reason::DeviceWrite);
  // More than the device has is an ordinary error, and comes before the limits of a scene.
  int64_t size = 1;
  for (const Field& field : request.fields)
    size = saturatingMultiply(size, static_cast<int64_t>(std::clamp<uint64_t>(
                                        field.path != "ElementSizeBytes" ? field.value : 1, 1, kLargest)));
  if (!request.type && static_cast<uint64_t>(size) > totalDeviceMemory()) throw Refusal(cudaErrorMemoryAllocation);
  // The variables that receive the results give the buffer its name and type.
  const size_t number = session.claimNumber();
  Memory memory{.placeholder = placeholder('b', number)};
  if (request.type) memory.element = Element{*request.type};
  if (const auto holder = request.existing == 0 ? receiverAt(call, request.pointer) : std::nullopt)
    memory.learnFrom(*holder, call.stack);
  if (const auto holder = request.pitch != 0 ? receiverAt(call, request.pitch) : std::nullopt)
    memory.pitchPath = holder->path;
  StepDraft draft = draftOf(call, formOf(call, request.call, 2), request.fields);
  // The size of host memory is a shape, which the type decides at the end.
  if (request.call == CallId::CudaMallocHost) draft.worded.set("shape.0", draft.plain.field("shape.0"));
  draft.set("name", memory.placeholder);
  if (draft.plain.call->has({Role::Type})) draft.set("type", request.type.value_or(ElementType()).name());
  if (request.pitch != 0) draft.set("pitch", placeholder('p', number));
  Allocated made;
  try {
    made.status = submit(call, std::move(draft));
  } catch (const InputError& error) {
    // The message must not show the placeholder.
    std::string cause = error.what();
    if (const size_t at = cause.find(memory.placeholder); at != std::string::npos)
      cause.replace(at, memory.placeholder.size(), excerpt(memory.path.empty() ? call.name : memory.path));
    throw InputError(cause);
  }
  if (made.status != cudaSuccess) {
    session.addresses.refused[memory.placeholder] = memory;
    return made;
  }
  // Device memory gets an address that faults on the host. Pinned and managed memory gets real bytes in the program.
  const BufferId id = session.addresses.memories.size();
  const Buffer& buffer = session.plan().buffers[id];
  memory.address = session.addresses.placeOnDevice(id, buffer.size);
  memory.isRegistered = request.existing != 0;
  session.addresses.memories.push_back(std::move(memory));
  if (buffer.size.isZero()) return made;
  if (request.existing != 0 || buffer.isManaged || buffer.space == Space::Pinned) {
    const Address address = request.existing != 0
                                ? request.existing
                                : session.program.ask(protocol::Verb::Allocate, 0, buffer.size.asSize()).address;
    if (address == 0) throw ProgramEnd({Ending::Reason::Memory});
    share(session, id, address);
  }
  if (request.pitch != 0) session.wording.addPitch(placeholder('p', number), request.pitch, buffer.layout.pitch.count);
  return {cudaSuccess, session.addresses.memories[id].address, buffer.layout.pitch.asSize()};
}

uint64_t allocateAndGive(ApiCall& call, const AllocationRequest& request) {
  const Allocated made = allocate(call, request);
  if (made.status != cudaSuccess) return made.status;
  if (request.pitch != 0) call.give(request.pitch, made.pitch);
  return call.give(request.pointer, made.address);
}

template <CallId Id>
uint64_t allocateFlat(ApiCall& call) {
  return allocateAndGive(call, {Id, leadingFields(call, callInfo(Id), 1), call.argument(0)});
}

template <CallId Id>
uint64_t allocatePitched(ApiCall& call) {
  if (call.argument(1) == 0) throw Refusal(cudaErrorInvalidValue);
  return allocateAndGive(call, {Id, leadingFields(call, callInfo(Id), 2), call.argument(0), call.argument(1)});
}

uint64_t allocateManaged(ApiCall& call) {
  requireChoice(call, 2, cudaMemAttachGlobal, cudaMemAttachHost);
  return allocateFlat<CallId::CudaMallocManaged>(call);
}

uint64_t allocatePinned(ApiCall& call) {
  if (call.name.ends_with("HostAlloc"))
    requireFlagsAmong(call, 2, cudaHostAllocPortable | cudaHostAllocMapped | cudaHostAllocWriteCombined);
  return allocateAndGive(call, {CallId::CudaMallocHost, {{"shape.0", call.argument(1), 1}}, call.argument(0)});
}

std::vector<Field> extentFields(uint64_t width, uint64_t height, uint64_t depth) {
  return {{"extent.0", width}, {"extent.1", height}, {"extent.2", depth}};
}

uint64_t allocateVolume(ApiCall& call) {
  const Address target = call.argument(0);
  const Allocated made =
      allocate(call, {CallId::CudaMalloc3D, extentFields(call.onStack(0), call.onStack(1), call.onStack(2)), target,
                      target + offsetof(cudaPitchedPtr, pitch)});
  if (made.status != cudaSuccess) return made.status;
  return call.give(target, std::array{made.address, made.pitch, call.onStack(0), call.onStack(1)});
}

uint64_t allocateArray(ApiCall& call, CallId id, std::vector<Field> fields, const ElementType& type, unsigned flags) {
  requireGoodFlags(call, flags < 2 * CUDA_ARRAY3D_VIDEO_ENCODE_DECODE);
  if (flags >= choicesFor(Role::ArrayFlags).size()) call.stopAsNotModelled("flags");
  std::erase_if(fields, [](const Field& field) { return field.path == "flags"; });
  fields.push_back({"flags", flags});
  const Allocated made = allocate(call, {id, std::move(fields), call.argument(0), 0, type});
  if (made.status != cudaSuccess) return made.status;
  return call.give(call.argument(0),
                   id == CallId::CudaMallocMipmappedArray ? mipmapHandleOf(made.address) : made.address);
}

// Without the padding at its end, which even a full initializer leaves unset.
CUDA_ARRAY3D_DESCRIPTOR arrayDescriptorIn(ApiCall& call) {
  constexpr size_t kSize = offsetof(CUDA_ARRAY3D_DESCRIPTOR, Flags) + sizeof(CUDA_ARRAY3D_DESCRIPTOR::Flags);
  std::array<uint8_t, sizeof(CUDA_ARRAY3D_DESCRIPTOR)> bytes{};
  std::memcpy(bytes.data(), call.readStruct(call.argument(1), kSize).data(), kSize);
  return std::bit_cast<CUDA_ARRAY3D_DESCRIPTOR>(bytes);
}

// Both APIs have the number of levels third among the registers.
uint64_t allocateMipmap(ApiCall& call, std::vector<Field> extent, const ElementType& type, unsigned flags) {
  extent.push_back({"numLevels", call.argument(2), call.isDriver() ? 2 : 3});
  return allocateArray(call, CallId::CudaMallocMipmappedArray, std::move(extent), type, flags);
}

// A level that the program has asked for before, and level 0, have their buffer already and need no step.
uint64_t getLevel(ApiCall& call) {
  const Address owner = arrayBehindMipmap(call, call.argument(1));
  const auto level = static_cast<uint32_t>(call.argument(2));
  const Buffer* array = knownBufferAt(call.session, owner);
  if (array != nullptr && !array->freedAt && level < array->levels.size() && array->levels[level])
    return call.give(call.argument(0), call.session.addresses.memories[array->levels[level].value_or(0)].address);
  return allocateAndGive(call, {CallId::CudaGetMipmappedArrayLevel,
                                {{"mipmappedArray", owner, 1}, {"level", level, 2}},
                                call.argument(0),
                                0,
                                array != nullptr ? array->type : ElementType()});
}

uint64_t releaseMipmap(ApiCall& call) {
  if (call.argument(0) == 0 && call.isDriver()) throw Refusal(cudaErrorInvalidResourceHandle);
  return submit(call, callInfo(CallId::CudaFreeMipmappedArray),
                {{"mipmappedArray", arrayBehindMipmap(call, call.argument(0)), 0}});
}

// cudaHostRegister: memory that the program already has becomes a pinned buffer.
uint64_t pin(ApiCall& call) {
  requireFlagsAmong(call, 2, cudaHostRegisterPortable | cudaHostRegisterMapped | cudaHostRegisterReadOnly);
  const Address address = call.argument(0);
  if (address == 0 || call.argument(1) == 0) throw Refusal(cudaErrorInvalidValue);
  if (const auto known = knownPointerAt(call.session, address);
      known && known->offset < call.session.plan().buffers[known->buffer.value_or(0)].size &&
      !call.session.plan().buffers[known->buffer.value_or(0)].freedAt)
    throw Refusal(cudaErrorHostMemoryAlreadyRegistered);
  const Allocated made =
      allocate(call, {CallId::CudaMallocHost, {{"shape.0", call.argument(1), 1}}, 0, 0, {}, address});
  if (const auto object = call.stack.objectAt(address, 1); object && made.status == cudaSuccess) {
    Memory& memory = call.session.addresses.memories.back();
    memory.path = object->path;
    memory.element = elementOf(object->type);
  }
  return made.status;
}

template <CallId Id>
uint64_t release(ApiCall& call) {
  Session& session = call.session;
  const Address address = call.argument(0);
  // A reset has freed it already, which the model must hear of first.
  if (const auto known = knownPointerAt(session, address);
      known && session.addresses.memories[known->buffer.value_or(0)].isFreed)
    session.addWaitingFrees();
  StepDraft draft = draftOf(call, formOf(call, Id, 1), leadingFields(call, callInfo(Id)));
  draft.recorded.owner = copiedOwnerFreeing(session, call.stack, address);
  const auto pointer = AddressBook::find(session.addresses.pinned, address, session.plan());
  const uint64_t status = submit(call, std::move(draft));
  if (pointer && session.plan().steps.back().as<Release>() != nullptr) unshare(call, pointer->buffer.value_or(0));
  return status;
}

const Buffer& arrayAt(ApiCall& call, Address handle) {
  const Buffer* array = knownBufferAt(call.session, handle);
  if (array == nullptr || array->space != Space::Array || array->freedAt) throw Refusal(cudaErrorInvalidResourceHandle);
  return *array;
}

uint64_t describeArray(ApiCall& call) {
  const Buffer& array = arrayAt(call, call.argument(3));
  const Layout& layout = array.layout;
  if (call.argument(0) != 0) call.give(call.argument(0), channelFormatOf(array.type));
  if (call.argument(1) != 0)
    call.give(call.argument(1),
              std::array{layout.rowBytes / array.type.size(), array.dimensions > 1 ? layout.height : 0,
                         array.dimensions > 2 || array.flags.hasLayers() ? layout.depth : 0});
  return call.argument(2) != 0 ? call.give(call.argument(2), unsigned{array.flags.bits}) : 0;
}

// Null unless the address lies inside live device or pinned memory.
const Buffer* liveBufferAt(ApiCall& call, Address address) {
  const auto pointer = knownPointerAt(call.session, address);
  if (!pointer) return nullptr;
  const Buffer& buffer = call.session.plan().buffers[pointer->buffer.value_or(0)];
  return !buffer.freedAt && pointer->offset >= Bytes(0) && pointer->offset < buffer.size ? &buffer : nullptr;
}

uint64_t describePointer(ApiCall& call) {
  const Buffer* buffer = liveBufferAt(call, call.argument(1));
  void* pointer = std::bit_cast<void*>(call.argument(1));
  cudaPointerAttributes attributes{};
  attributes.device = buffer != nullptr ? buffer->device : cudaInvalidDeviceId;
  if (buffer != nullptr) attributes.type = isOnDevice(buffer->space) ? cudaMemoryTypeDevice : cudaMemoryTypeHost;
  if (buffer != nullptr && buffer->isManaged) attributes.type = cudaMemoryTypeManaged;
  attributes.devicePointer = buffer != nullptr ? pointer : nullptr;
  attributes.hostPointer = attributes.type != cudaMemoryTypeDevice ? pointer : nullptr;
  return call.give(call.argument(0), attributes);
}

// Prefetching and advice move nothing in the model, so only the pointer is checked.
uint64_t adviseOnManaged(ApiCall& call) {
  if (call.name.ends_with("PrefetchAsync")) requireFlagsAmong(call, 3, 0);
  if (call.name.ends_with("Advise")) requireChoice(call, 2, cudaMemAdviseSetReadMostly, cudaMemAdviseUnsetAccessedBy);
  if (call.name == "cudaStreamAttachMemAsync")
    requireFlagsAmong(call, 3, cudaMemAttachGlobal | cudaMemAttachHost | cudaMemAttachSingle);
  const Buffer* buffer = liveBufferAt(call, call.argument(call.name == "cudaStreamAttachMemAsync" ? 1 : 0));
  return buffer != nullptr && buffer->isManaged ? cudaSuccess : cudaErrorInvalidValue;
}

uint64_t describeMemory(ApiCall& call) {
  uint64_t available = totalDeviceMemory();
  for (const Buffer& buffer : call.session.plan().buffers)
    available -=
        isOnDevice(buffer.space) && !buffer.freedAt && buffer.device == call.device() ? buffer.size.asSize() : 0;
  call.give(call.argument(0), available);
  return call.give(call.argument(1), totalDeviceMemory());
}

}  // namespace

uint64_t allocateInStream(ApiCall& call) {
  return call.isDriver() ? allocateFlat<CallId::CuMemAlloc>(call) : allocateFlat<CallId::CudaMalloc>(call);
}

void unshare(ApiCall& call, BufferId id) {
  Memory& memory = call.session.addresses.memories[id];
  if (!std::exchange(memory.isInProgram, false)) return;
  if (memory.isRegistered) {
    call.session.addresses.pinned.erase(memory.address);
    return;
  }
  call.session.program.release(memory.address);
  memory.freeingLine = call.stack.line();
}

std::vector<ApiFunction> allocationFunctions() {
  using enum CallId;
  using enum Needs;
  return {
      {"cudaMalloc", Context, allocateFlat<CudaMalloc>},
      {"cuMemAlloc", Context, allocateFlat<CuMemAlloc>},
      {"cudaMallocManaged cuMemAllocManaged", Context, allocateManaged},
      {"cudaMallocPitch", Context, allocatePitched<CudaMallocPitch>},
      {"cuMemAllocPitch", Context, allocatePitched<CuMemAllocPitch>},
      {"cudaMalloc3D", Context, allocateVolume},
      {"cudaMallocHost cudaHostAlloc cuMemAllocHost cuMemHostAlloc", Context, allocatePinned},
      {"cudaHostRegister cuMemHostRegister", Context, pin},
      {"cudaMallocArray", Context,
       [](ApiCall& call) {
         const ElementType type = typeOfFormat(call, call.read<cudaChannelFormatDesc>(call.argument(1)));
         return allocateArray(call, CudaMallocArray, leadingFields(call, callInfo(CudaMallocArray), 2), type,
                              static_cast<unsigned>(call.argument(4)));
       }},
      {"cudaMalloc3DArray", Context,
       [](ApiCall& call) {
         const ElementType type = typeOfFormat(call, call.read<cudaChannelFormatDesc>(call.argument(1)));
         return allocateArray(call, CudaMalloc3DArray, extentFields(call.onStack(0), call.onStack(1), call.onStack(2)),
                              type, static_cast<unsigned>(call.argument(2)));
       }},
      {"cuArrayCreate", Context,
       [](ApiCall& call) {
         const auto array = call.read<CUDA_ARRAY_DESCRIPTOR>(call.argument(1));
         return allocateArray(call, CudaMallocArray, {{"width", array.Width}, {"height", array.Height}},
                              typeOfFormat(call, array.Format, array.NumChannels), 0);
       }},
      {"cuArray3DCreate", Context,
       [](ApiCall& call) {
         const auto array = arrayDescriptorIn(call);
         return allocateArray(call, CudaMalloc3DArray, extentFields(array.Width, array.Height, array.Depth),
                              typeOfFormat(call, array.Format, array.NumChannels), array.Flags);
       }},
      {"cudaMallocMipmappedArray", Context,
       [](ApiCall& call) {
         const ElementType type = typeOfFormat(call, call.read<cudaChannelFormatDesc>(call.argument(1)));
         return allocateMipmap(call, extentFields(call.onStack(0), call.onStack(1), call.onStack(2)), type,
                               static_cast<unsigned>(call.argument(3)));
       }},
      {"cuMipmappedArrayCreate", Context,
       [](ApiCall& call) {
         const auto array = arrayDescriptorIn(call);
         return allocateMipmap(call, extentFields(array.Width, array.Height, array.Depth),
                               typeOfFormat(call, array.Format, array.NumChannels), array.Flags);
       }},
      {"cudaGetMipmappedArrayLevel cuMipmappedArrayGetLevel", Context, getLevel},
      {"cudaFreeMipmappedArray cuMipmappedArrayDestroy", IdleDevice, releaseMipmap},
      {"cudaFree cudaFreeAsync", IdleDevice, release<CudaFree>},
      {"cuMemFree cuMemFreeAsync", IdleDevice, release<CuMemFree>},
      {"cudaFreeHost cuMemFreeHost", IdleDevice, release<CudaFreeHost>},
      {"cudaFreeArray cuArrayDestroy", IdleDevice, release<CudaFreeArray>},
      {"cudaHostUnregister cuMemHostUnregister", IdleDevice,
       [](ApiCall& call) {
         if (liveBufferAt(call, call.argument(0)) == nullptr) throw Refusal(cudaErrorHostMemoryNotRegistered);
         return release<CudaFreeHost>(call);
       }},
      {"cudaHostGetDevicePointer cuMemHostGetDevicePointer", Context,
       [](ApiCall& call) {
         requireFlagsAmong(call, 2, 0);
         const Buffer* buffer = liveBufferAt(call, call.argument(1));
         if (buffer == nullptr || buffer->space != Space::Pinned) throw Refusal(cudaErrorInvalidValue);
         return call.give(call.argument(0), call.argument(1));
       }},
      {"cudaGetChannelDesc", Context,
       [](ApiCall& call) {
         return call.give(call.argument(0), channelFormatOf(arrayAt(call, call.argument(1)).type));
       }},
      {"cudaArrayGetInfo", Context, describeArray},
      {"cudaPointerGetAttributes", Context, describePointer},
      {"cudaMemPrefetchAsync cudaMemAdvise cudaStreamAttachMemAsync cuMemPrefetchAsync cuMemAdvise", Context,
       adviseOnManaged},
      {"cudaMemGetInfo cuMemGetInfo", Context, describeMemory},
  };
}

}  // namespace pitchlab
