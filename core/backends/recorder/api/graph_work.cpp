// Turns what a program says of a node into the node's work.
#include "core/backends/recorder/api/graph.hpp"
#include "core/engine/module/module.hpp"

namespace pitchlab {
namespace {

void* pointerTo(const ApiCall& call, const Access& access) {
  if (!access.buffer) return nullptr;
  return std::bit_cast<void*>(call.session.addresses.memories[*access.buffer].address + access.region.offset.asSize());
}

cudaPitchedPtr pitchedPointerTo(const ApiCall& call, const Access& access) {
  const Region& region = access.region;
  const Bytes pitch = std::max(region.pitch, region.width);
  const int64_t rows = region.depth > 1 ? region.slicePitch / pitch : region.height;
  return {pointerTo(call, access), pitch.asSize(), region.width.asSize(), static_cast<size_t>(rows)};
}

// Every copy is given back as a 3D one.
cudaMemcpy3DParms parametersOf(const ApiCall& call, const Transfer& copy) {
  const auto isDevices = [&](const Access& access) {
    return access.buffer && isOnDevice(call.session.plan().buffers[*access.buffer].space);
  };
  const Region& size = copy.from.region;
  cudaMemcpy3DParms parameters{};
  parameters.srcPtr = pitchedPointerTo(call, copy.from);
  parameters.dstPtr = pitchedPointerTo(call, copy.to);
  parameters.extent = {size.width.asSize(), static_cast<size_t>(size.height), static_cast<size_t>(size.depth)};
  parameters.kind = static_cast<cudaMemcpyKind>((isDevices(copy.from) ? 2 : 0) + (isDevices(copy.to) ? 1 : 0));
  return parameters;
}

cudaMemsetParams parametersOf(const ApiCall& call, const Fill& fill, Bytes unit) {
  const Region& region = fill.to.region;
  unsigned value = fill.value;
  if (const std::vector<uint8_t>& pattern = fill.pattern.items(); !pattern.empty())
    std::memcpy(&value, pattern.data(), std::min(pattern.size(), sizeof value));
  return {pointerTo(call, fill.to),
          region.pitch.asSize(),
          value,
          static_cast<unsigned>(unit.count),
          static_cast<size_t>(region.width / unit),
          static_cast<size_t>(region.height)};
}

NodeWork workOfKernel(ApiCall& call, Address address) {
  const auto parameters = call.read<cudaKernelNodeParams>(address);
  // Padding is rightly left unset.
  call.concern = HostEvent::Concern::None;
  LaunchRequest request{.function = bitsOf(parameters.func),
                        .grid = {parameters.gridDim.x, parameters.gridDim.y, parameters.gridDim.z},
                        .block = {parameters.blockDim.x, parameters.blockDim.y, parameters.blockDim.z},
                        .sharedMemory = parameters.sharedMemBytes,
                        .arguments = std::bit_cast<Address>(parameters.kernelParams),
                        .extra = std::bit_cast<Address>(parameters.extra)};
  // The driver's struct may have a library's kernel in the function's place.
  if (request.function == 0 && call.isDriver())
    request.function = call.read<Address>(address + offsetof(CUDA_KERNEL_NODE_PARAMS, kern));
  StepDraft draft = draftOfLaunch(call, request);
  std::optional<NodeWork> work = workOfStep(call, draft);
  // As a step, it gets its status and its finding.
  if (!work) throw Refusal(static_cast<int>(runLaunch(call, std::move(draft))));
  keepKernelParameters(call, request, *work);
  return std::move(*work);
}

NodeWork workOfMemset(ApiCall& call, Address address) {
  const auto set = call.read<cudaMemsetParams>(address);
  call.concern = HostEvent::Concern::None;
  if (set.elementSize != 1 && set.elementSize != 2 && set.elementSize != 4) throw Refusal(cudaErrorInvalidValue);
  const std::string bits = std::to_string(8 * set.elementSize);
  NodeWork work = set.height == 1
                      ? workOfCall(call, "cuMemsetD" + bits + "Async", {bitsOf(set.dst), set.value, set.width})
                      : workOfCall(call, "cuMemsetD2D" + bits + "Async",
                                   {bitsOf(set.dst), set.pitch, set.value, set.width, set.height});
  work.parameters = set;
  return work;
}

NodeWork workOfCopy(ApiCall& call, Address address) {
  if (call.isDriver()) return workOfCall(call, "cuMemcpy3DAsync", {address});
  NodeWork work = workOfCall(call, "cudaMemcpy3DAsync", {address});
  work.parameters = call.read<cudaMemcpy3DParms>(address);
  return work;
}

}  // namespace

NodeWork workAt(const ApiCall& call, cudaGraphNodeType type) { return {type, call.stack.line(), call.device()}; }

std::optional<NodeWork> workOfStep(ApiCall& call, const StepDraft& draft) {
  const Ruling ruling = call.session.judge(draft);
  // A kernel's fault comes when it runs.
  if (!ruling.verdict.succeeds() && !isKernelFault(ruling.verdict.status)) return std::nullopt;
  NodeWork work = workAt(call, cudaGraphNodeTypeKernel);
  work.step = draft;
  if (const auto* copy = std::get_if<Transfer>(&ruling.operation)) {
    work.type = cudaGraphNodeTypeMemcpy;
    work.accesses = {copy->from, copy->to};
    work.parameters = parametersOf(call, *copy);
  } else if (const auto* fill = std::get_if<Fill>(&ruling.operation)) {
    work.type = cudaGraphNodeTypeMemset;
    work.accesses = {fill->to};
    work.parameters = parametersOf(call, *fill, fillUnit(draft.plain.call->id));
  } else if (std::holds_alternative<NoOperation>(ruling.operation)) {
    return workAt(call, cudaGraphNodeTypeEmpty);
  } else {
    // A library's routine counts as a kernel too.
    work.parameters = cudaKernelNodeParams{};
  }
  return work;
}

void keepKernelParameters(ApiCall& call, const LaunchRequest& request, NodeWork& work) {
  const auto [grid, block] = std::pair(request.grid, request.block);
  work.parameters = cudaKernelNodeParams{std::bit_cast<void*>(request.function),
                                         {grid[0], grid[1], grid[2]},
                                         {block[0], block[1], block[2]},
                                         static_cast<unsigned>(request.sharedMemory),
                                         nullptr,
                                         nullptr};
  const std::vector<KernelParameter>& parameters = kernelBehind(call, request.function).parameters;
  for (const Address place : placesOfArguments(call, request))
    work.arguments.push_back(call.session.program.read(place, parameters[work.arguments.size()].size.asSize()));
}

NodeWork workOfCall(ApiCall& call, const std::string& function, const std::vector<uint64_t>& arguments) {
  NodeWork work = workAt(call, cudaGraphNodeTypeEmpty);
  call.describedWork = &work;
  const uint64_t status = callAs(call, function, arguments);
  call.describedWork = nullptr;
  if (status != cudaSuccess) throw Refusal(static_cast<int>(status));
  if (work.step) work.step->recorded.call = call.name;
  return work;
}

// The program gets the address now, so the first launch's buffer is made now too.
NodeWork workOfAllocation(ApiCall& call, Address receiver, uint64_t size) {
  if (size == 0) throw Refusal(cudaErrorInvalidValue);
  if (const uint64_t status = callAs(call, "cudaMalloc", {receiver, size}); status != cudaSuccess)
    throw Refusal(static_cast<int>(status));
  const Memory& memory = call.session.addresses.memories.back();
  call.state.graphs.allocations[memory.address] = {call.session.addresses.memories.size() - 1};
  call.state.graphs.allocationNames[memory.placeholder] = memory.address;
  cudaMemAllocNodeParams parameters{};
  parameters.poolProps.allocType = cudaMemAllocationTypePinned;
  parameters.poolProps.location = {cudaMemLocationTypeDevice, call.device()};
  parameters.bytesize = size;
  parameters.dptr = std::bit_cast<void*>(memory.address);
  NodeWork work = workAt(call, cudaGraphNodeTypeMemAlloc);
  work.parameters = parameters;
  return work;
}

NodeWork workFrom(ApiCall& call, cudaGraphNodeType type, Address parameters) {
  NodeWork work = workAt(call, type);
  work.parameters = parameters;
  switch (type) {
    case cudaGraphNodeTypeEmpty: break;
    case cudaGraphNodeTypeKernel: return workOfKernel(call, parameters);
    case cudaGraphNodeTypeMemcpy: return workOfCopy(call, parameters);
    case cudaGraphNodeTypeMemset: return workOfMemset(call, parameters);
    case cudaGraphNodeTypeMemAlloc:
      return workOfAllocation(call, parameters + offsetof(cudaMemAllocNodeParams, dptr),
                              call.read<size_t>(parameters + offsetof(cudaMemAllocNodeParams, bytesize)));
    case cudaGraphNodeTypeMemFree:
      if (!call.state.graphs.allocations.contains(parameters)) throw Refusal(cudaErrorInvalidValue);
      break;
    case cudaGraphNodeTypeHost:
      if (call.read<Address>(parameters) == 0) throw Refusal(cudaErrorInvalidValue);
      work.parameters = call.read<cudaHostNodeParams>(parameters);
      break;
    case cudaGraphNodeTypeGraph: work.parameters = cloneGraph(call, parameters); break;
    case cudaGraphNodeTypeWaitEvent:
    case cudaGraphNodeTypeEventRecord:
      if (!call.state.events.contains(parameters)) throw Refusal(cudaErrorInvalidValue);
      break;
    case cudaGraphNodeTypeConditional: call.stopAsNotModelled("cudaGraphNodeTypeConditional");
    default: call.stopAsNotModelled("cudaGraphNodeType " + std::to_string(type));
  }
  return work;
}

}  // namespace pitchlab
