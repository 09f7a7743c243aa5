#include "core/backends/cuda/gpu_machine.hpp"

#include <bit>
#include <cstring>

#include "core/backends/cuda/delay_kernel.hpp"
#include "core/backends/cuda/fetch_kernel.hpp"
#include "core/backends/cuda/gpu_calls.hpp"
#include "core/backends/cuda/gpu_module.hpp"
#include "core/backends/cuda/gpu_timer.hpp"
#include "core/backends/cuda/printed_output.hpp"
#include "core/base/free_memory.hpp"
#include "core/base/text.hpp"
#include "core/engine/effects.hpp"
#include "core/engine/kernel/launch_report.hpp"
#include "core/engine/ptx/program.hpp"
#include "core/engine/texture/texture_unit.hpp"

namespace pitchlab {
namespace {

GpuStep gpuStepOf(const CallStatus& status) { return {std::string(status.name), status.succeeded}; }

GpuBuffer allocateOnDevice(const Buffer& buffer) { return GpuBuffer::allocate(Space::Device, buffer.size); }

FetchFunction functionOf(CallId id) {
  if (id == CallId::Tex1Dfetch) return FetchFunction::Tex1Dfetch;
  if (id == CallId::Tex1D) return FetchFunction::Tex1D;
  return id == CallId::Tex2D ? FetchFunction::Tex2D : FetchFunction::Tex3D;
}

FetchedAs fetchedAs(Scalar scalar) {
  if (isFloating(scalar)) return FetchedAs::Float;
  return isUnsigned(scalar) ? FetchedAs::Unsigned : FetchedAs::Signed;
}

dim3 dim3Of(const Extent& extent) {
  return {static_cast<unsigned>(extent[0]), static_cast<unsigned>(extent[1]), static_cast<unsigned>(extent[2])};
}

// The driver cannot know how deep a recursion goes.
void reserveStack(Bytes needed) {
  size_t size = 0;
  require(cudaDeviceGetLimit(&size, cudaLimitStackSize), "cudaDeviceGetLimit");
  if (size < needed.asSize()) require(cudaDeviceSetLimit(cudaLimitStackSize, needed.asSize()), "cudaDeviceSetLimit");
}

// Gives the limit that the kernel had.
int exchangeSharedLimit(const void* kernel, int limit) {
  cudaFuncAttributes attributes{};
  require(cudaFuncGetAttributes(&attributes, kernel), "cudaFuncGetAttributes");
  require(cudaFuncSetAttribute(kernel, cudaFuncAttributeMaxDynamicSharedMemorySize, limit), "cudaFuncSetAttribute");
  return attributes.maxDynamicSharedSizeBytes;
}

// The time is to be the kernel's alone. So it is loaded first, and the stream is held up until the host has queued it.
void startTiming(const GpuTimer& timer, const void* kernel, cudaStream_t stream) {
  constexpr unsigned kMicrosecondsToQueue = 80;
  cudaFuncAttributes attributes{};
  require(cudaFuncGetAttributes(&attributes, kernel), "cudaFuncGetAttributes");
  // An error of one of the scene's calls may still be pending, and a real one shows when the event is recorded.
  static_cast<void>(launchDelay(stream, kMicrosecondsToQueue));
  timer.start(stream);
}

// Runs share the kernel, so its attributes are left as they were. `timer` may be null.
cudaError_t queueKernel(const void* kernel, const Launch& launch, void** arguments, cudaStream_t stream,
                        const GpuTimer* timer) {
  const int usualLimit =
      launch.sharedLimit ? exchangeSharedLimit(kernel, static_cast<int>(launch.sharedLimit->count)) : 0;
  const auto queue = launch.isCooperative ? cudaLaunchCooperativeKernel : cudaLaunchKernel;
  if (timer != nullptr) startTiming(*timer, kernel, stream);
  const cudaError_t status =
      queue(kernel, dim3Of(launch.grid), dim3Of(launch.block), arguments, launch.sharedMemory.asSize(), stream);
  if (timer != nullptr && status == cudaSuccess) timer->stop(stream);
  if (launch.sharedLimit) exchangeSharedLimit(kernel, usualLimit);
  // This GPU is smaller than the modelled one.
  if (status == cudaErrorCooperativeLaunchTooLarge) require(status, "cudaLaunchCooperativeKernel");
  return status;
}

}  // namespace

GpuMachine::GpuMachine(const Plan& plan, bool makesAllSteps, std::unique_lock<std::mutex> turn)
    : turn_(std::move(turn)), plan_(plan), memory_(plan.buffers.size()), textures_(plan.textures.size()) {
  // The driver API needs the context to be current on this thread.
  require(cudaSetDevice(0), "cudaSetDevice");
  require(cudaGetDeviceCount(&deviceCount_), "cudaGetDeviceCount");
  if (!makesAllSteps) return;
  if (plan.module && (!plan.module->symbols.empty() || hasLaunch(plan)))
    module_ = std::make_unique<GpuModule>(plan.module);
  for (BufferId id = 0; id < plan.buffers.size() && plan.buffers[id].symbol != nullptr; ++id)
    memory_[id] = GpuBuffer(plan.buffers[id], *module_);
}

DeviceMemory GpuMachine::takeMemory() {
  if (overlapsStreams_) require(cudaDeviceSynchronize(), "cudaDeviceSynchronize");
  // The next run resets the symbols, and this one may still be on show.
  for (BufferId id = 0; module_ && id < plan_.buffers.size(); ++id) {
    if (plan_.buffers[id].symbol == nullptr || memory_[id].handle() == nullptr) continue;
    GpuBuffer copy = allocateOnDevice(plan_.buffers[id]);
    memory_[id].copyTo(copy.handle());
    memory_[id] = std::move(copy);
  }
  DeviceMemory taken;
  for (GpuBuffer& buffer : std::exchange(memory_, {}))
    taken.push_back(std::make_shared<const GpuBuffer>(std::move(buffer)));
  return taken;
}

GpuMachine::~GpuMachine() {
  for (const cudaTextureObject_t texture : madeTextures_) cudaDestroyTextureObject(texture);
  for (const cudaSurfaceObject_t surface : madeSurfaces_) cudaDestroySurfaceObject(surface);
}

std::optional<GpuStep> GpuMachine::execute(size_t step, const LaunchReport* report,
                                           const std::vector<Contents>& model) {
  const PlannedStep& planned = plan_.steps[step];
  if (!isSafe(planned, report)) {
    adoptModelResult(step, report, model);
    return std::nullopt;
  }
  if (overlapsStreams_) streams_.delay(step);
  if (planned.call().family == Family::Order) return gpuStepOf(streams_.call(planned));
  if (planned.call().family == Family::Allocate) return allocate(step, model);
  if (planned.call().family == Family::CreateTexture) return createTexture(step);
  if (const auto* operation = planned.as<Fetch>()) return fetch(planned, *operation);
  if (const auto* operation = planned.as<Launch>()) return launch(*operation, report, streams_.streamOf(planned));

  if (planned.call().id == CallId::HostWrite) return writeFromHost(planned, std::get<Fill>(planned.operation));
  if (const auto written = planned.writtenBuffer(); written && plan_.buffers[*written].space == Space::Host)
    requireMemory(plan_.buffers[*written].size);
  GpuStep result = gpuStepOf(callOnMemory(planned.arguments, memory_, streams_.streamOf(planned)));
  if (planned.call().family == Family::Release) {
    const auto& freed = planned.arguments[planned.call().parameters.front().slot].pointer.buffer;
    // Freeing a level succeeds, and frees nothing.
    if (result.succeeded && freed && planned.as<Release>() != nullptr) memory_[*freed].disown();
    requireAgreement(step, result);
  }
  if (!overlapsStreams_) require(cudaDeviceSynchronize(), "cudaDeviceSynchronize");
  return result;
}

// A step stays off the GPU if it could harm the process or the context, or needs what only the model has.
bool GpuMachine::isSafe(const PlannedStep& planned, const LaunchReport* report) const {
  if (!verdictOf(planned, report).isSafeOnGpu || planned.needsSecondDevice) return false;
  if (report != nullptr) return !lacksHiddenVariables_ && !(report->followsStoredPointers && mayHoldModelAddresses_);
  for (const Side side : {Side::Neither, Side::Source, Side::Destination}) {
    // Only the first GPU is used, however many this machine has.
    const int64_t device = planned.arguments.number(Role::Device, side);
    if (device > 0 && device < deviceCount_) return false;
  }
  const Pointer& pointer = planned.arguments.pointer(Role::Pointer, Side::Destination);
  if (planned.call().family != Family::Release || planned.verdict.succeeds() || !pointer.buffer) return true;
  const auto& freedAt = plan_.buffers[*pointer.buffer].freedAt;
  if (!freedAt || &plan_.steps[*freedAt] > &planned) return true;
  // A second free is harmless only while CUDA has not handed the address out again.
  cudaPointerAttributes attributes{};
  require(cudaPointerGetAttributes(&attributes, addressOf(pointer, memory_)), "cudaPointerGetAttributes");
  return attributes.type == cudaMemoryTypeUnregistered;
}

// What the model made on its second device gets a stand-in on this one, so that later steps can go on.
void GpuMachine::adoptModelResult(size_t step, const LaunchReport* report, const std::vector<Contents>& model) {
  const PlannedStep& planned = plan_.steps[step];
  if (planned.as<Allocation>() != nullptr) allocate(step, model);
  if (const auto* release = planned.as<Release>()) memory_[release->buffer].release();
  if (!verdictOf(planned, report).succeeds()) return;
  if (const auto* fetch = planned.as<Fetch>()) memory_[fetch->result] = allocateOnDevice(plan_.buffers[fetch->result]);
  if (report != nullptr) lacksHiddenVariables_ = lacksHiddenVariables_ || report->changesHiddenVariables;
  const Access* access = planned.access(Side::Destination);
  if (access != nullptr && access->region.isEmpty()) return;
  for (const BufferId id : buffersChangedBy(plan_, step, report)) {
    const bool hasAddresses = plan_.buffers[id].symbol != nullptr || model[id].mayBeUncertain();
    mayHoldModelAddresses_ = mayHoldModelAddresses_ || hasAddresses;
    if (!model[id].size().isZero()) memory_[id].copyFrom(model[id].bytes().data());
  }
}

GpuStep GpuMachine::allocate(size_t step, const std::vector<Contents>& model) {
  const PlannedStep& planned = plan_.steps[step];
  if (planned.call().id == CallId::CudaGetMipmappedArrayLevel) return getLevel(step);
  const auto* allocation = planned.as<Allocation>();
  const Buffer& buffer =
      allocation != nullptr ? plan_.buffers[allocation->buffer] : std::get<RefusedAllocation>(planned.operation).wanted;
  if (buffer.symbol != nullptr) {
    memory_[allocation->buffer] = GpuBuffer(buffer, *module_);
    return gpuStepOf(CUDA_SUCCESS);
  }
  if (allocation != nullptr && (!isOnDevice(buffer.space) || buffer.isManaged)) requireMemory(buffer.size);
  const GpuAllocation made = callAllocation(planned.arguments, buffer.type, buffer.size);
  GpuBuffer memory(buffer, made.status.succeeded ? made.handle : nullptr);
  requireAgreement(step, gpuStepOf(made.status));
  if (allocation == nullptr) return gpuStepOf(made.status);

  if (buffer.isPitched && made.pitch != buffer.layout.pitch) {
    throw GpuError(tr("gpu.other_pitch", static_cast<int64_t>(step) + 1, made.pitch, buffer.layout.pitch));
  }
  if (buffer.values.form != Values::Form::Unwritten) memory.copyFrom(model[allocation->buffer].bytes().data());
  memory_[allocation->buffer] = std::move(memory);
  return gpuStepOf(made.status);
}

GpuStep GpuMachine::getLevel(size_t step) {
  const GpuAllocation made = callGetLevel(plan_.steps[step].arguments, memory_);
  requireAgreement(step, gpuStepOf(made.status));
  if (const auto* allocation = plan_.steps[step].as<Allocation>()) {
    const Buffer& level = plan_.buffers[allocation->buffer];
    memory_[allocation->buffer] = GpuBuffer(level, made.handle, memory_[level.mipmap.value_or(0)]);
  }
  return gpuStepOf(made.status);
}

GpuStep GpuMachine::createTexture(size_t step) {
  cudaTextureObject_t texture = 0;
  GpuStep result = gpuStepOf(callCreateTexture(plan_.steps[step].arguments, plan_, memory_, texture));
  const auto* planned = plan_.steps[step].as<TextureCreation>();
  const bool isSurface = plan_.steps[step].call().id == CallId::CudaCreateSurfaceObject;
  if (result.succeeded) (isSurface ? madeSurfaces_ : madeTextures_).push_back(texture);
  if (result.succeeded && planned != nullptr) textures_[planned->texture] = texture;
  requireAgreement(step, result);
  return result;
}

// One thread for each coordinate.
GpuStep GpuMachine::fetch(const PlannedStep& planned, const Fetch& fetch) {
  std::vector<FetchPoint> points;
  points.reserve(fetch.at.items().size());
  for (const auto& [x, y, z] : fetch.at.items()) {
    points.push_back({static_cast<float>(x), static_cast<float>(y), static_cast<float>(z), fetchIndex(x)});
  }
  GpuBuffer devicePoints = GpuBuffer::allocate(Space::Device, Bytes(sizeof(FetchPoint)) * std::ssize(points));
  devicePoints.copyFrom(points.data());

  const Buffer& result = plan_.buffers[fetch.result];
  memory_[fetch.result] = allocateOnDevice(result);
  return gpuStepOf(runFetchKernel({.texture = textures_.at(fetch.texture.value_or(textures_.size())),
                                   .function = functionOf(planned.call().id),
                                   .fetchedAs = fetchedAs(result.type.scalar),
                                   .channels = static_cast<unsigned>(result.type.channels),
                                   .bytesPerChannel = static_cast<unsigned>(sizeOf(result.type.scalar).count),
                                   .points = static_cast<const FetchPoint*>(devicePoints.handle()),
                                   .count = static_cast<unsigned>(points.size()),
                                   .results = static_cast<uint8_t*>(memory_[fetch.result].handle())}));
}

std::vector<uint8_t> GpuMachine::withRealAddresses(std::vector<uint8_t> bytes,
                                                   const std::vector<PassedAddress>& addresses) const {
  for (const PassedAddress& passed : addresses) {
    const uint64_t address =
        passed.texture ? textures_.at(*passed.texture) : std::bit_cast<uint64_t>(addressOf(passed.pointer, memory_));
    std::memcpy(&bytes[passed.at.asSize()], &address, sizeof address);
  }
  return bytes;
}

// Stored pointers get their real addresses.
GpuStep GpuMachine::writeFromHost(const PlannedStep& planned, const Fill& fill) {
  const std::vector<uint8_t> bytes = withRealAddresses(fill.pattern.items(), fill.addresses);
  void* destination = addressOf(planned.arguments.pointer(Role::Pointer, Side::Destination), memory_);
  require(cudaMemcpy(destination, bytes.data(), bytes.size(), cudaMemcpyDefault), "cudaMemcpy");
  return {"ok"};
}

GpuStep GpuMachine::launch(const Launch& launch, const LaunchReport* report, std::optional<cudaStream_t> stream) {
  std::vector<uint8_t> parameters = withRealAddresses(launch.parameters, launch.addresses);
  std::vector<void*> arguments;
  arguments.reserve(launch.kernel->parameters.size());
  for (const KernelParameter& parameter : launch.kernel->parameters)
    arguments.push_back(&parameters[parameter.offset.asSize()]);
  if (report != nullptr && report->hasRecursion) reserveStack(report->stack);

  std::optional<PrintedOutput> printed;
  if (plan_.module->program->findRoutine("vprintf")) printed.emplace();
  // A launch that CUDA is to refuse has no report, and one that overlaps others has no time of its own.
  std::optional<GpuTimer> timer;
  if (report != nullptr && !overlapsStreams_) timer.emplace();
  cudaError_t status = queueKernel(module_->handleOf(*launch.kernel), launch, arguments.data(),
                                   stream.value_or(nullptr), timer ? &*timer : nullptr);
  if (overlapsStreams_ && stream) return gpuStepOf(status);
  if (status == cudaSuccess) status = cudaDeviceSynchronize();
  if (status == cudaErrorLaunchOutOfResources)
    throw GpuError(tr("gpu.too_few_registers", excerpt(launch.kernel->name)));
  GpuStep result = gpuStepOf(status);
  if (printed) result.output = printed->text();
  // After a fault the context is gone.
  require(cudaDeviceSynchronize(), "cudaLaunchKernel");
  if (timer && result.succeeded) result.milliseconds = timer->milliseconds();
  return result;
}

void GpuMachine::requireAgreement(size_t step, const GpuStep& result) const {
  const PlannedStep& planned = plan_.steps[step];
  if (result.succeeded == planned.verdict.succeeds()) return;
  throw GpuError(tr("trace.other_status", static_cast<int64_t>(step) + 1, result.status,
                    statusName(planned.verdict.status, planned.call().api)));
}

}  // namespace pitchlab
