// A kernel's attributes, and how many of its blocks fit on the device.
#include <algorithm>

#include "core/backends/recorder/api/flags.hpp"
#include "core/backends/recorder/api/launch.hpp"
#include "core/backends/recorder/build/toolchain.hpp"
#include "core/engine/module/module.hpp"
#include "core/engine/module/occupancy.hpp"
#include "core/engine/module/resources.hpp"
#include "core/engine/ptx/program.hpp"

namespace pitchlab {
namespace {

constexpr int kArchitecture = 90;
constexpr int kWarpThreads = 32;

const ptx::Routine& routineOf(ApiCall& call, const Kernel& kernel) {
  return call.session.plan().module->program->routines[kernel.routine];
}

// A small kernel is not shown to the assembler unless the program asks about it.
const KernelResources& resourcesOf(ApiCall& call, Address function) {
  const Kernel& kernel = kernelBehind(call, function);
  if (kernel.resources.registers > 0) return kernel.resources;
  const std::string& entry = routineOf(call, kernel).name;
  const auto [known, isNew] = call.state.modules.resources.try_emplace(entry);
  if (isNew)
    known->second =
        resourcesIn(assemble(call.session.plan().module->ptx, {entry}, call.session.code.mostRegisters, {}), entry);
  return known->second;
}

Bytes constantBytesOfProgram(const Plan& plan) {
  Bytes size;
  for (BufferId id = 0; id < plan.buffers.size() && plan.buffers[id].symbol != nullptr; ++id) {
    if (plan.buffers[id].space == Space::Constant) size = size + plan.buffers[id].size;
  }
  return size;
}

cudaFuncAttributes attributesOf(ApiCall& call, Address function) {
  const Kernel& kernel = kernelBehind(call, function);
  const KernelResources& resources = resourcesOf(call, function);
  const KernelSettings& set = call.state.settings.functions[function];
  int64_t threads =
      std::min<int64_t>(deviceAttribute(cudaDevAttrMaxThreadsPerBlock), mostThreadsWith(resources.registers));
  if (kernel.mostThreads > 0) threads = std::min(threads, kernel.mostThreads);
  cudaFuncAttributes attributes{};
  attributes.sharedSizeBytes = kernel.staticShared.asSize();
  attributes.constSizeBytes = set.constantBytes.value_or(constantBytesOfProgram(call.session.plan())).asSize();
  attributes.localSizeBytes = frameOf(routineOf(call, kernel), resources).asSize();
  attributes.maxThreadsPerBlock = static_cast<int>(threads);
  attributes.numRegs = static_cast<int>(resources.registers);
  attributes.ptxVersion = set.target.value_or(kArchitecture);
  attributes.binaryVersion = kArchitecture;
  attributes.maxDynamicSharedSizeBytes =
      static_cast<int>(set.sharedLimit.value_or(kUsualShared - kernel.staticShared).count);
  attributes.preferredShmemCarveout = set.carveout;
  return attributes;
}

uint64_t giveAttribute(ApiCall& call) {
  const cudaFuncAttributes all = attributesOf(call, call.argument(2));
  // In the order of CUfunction_attribute. The rest are about clusters.
  const std::array<int, CU_FUNC_ATTRIBUTE_MAX> values{all.maxThreadsPerBlock,
                                                      static_cast<int>(all.sharedSizeBytes),
                                                      static_cast<int>(all.constSizeBytes),
                                                      static_cast<int>(all.localSizeBytes),
                                                      all.numRegs,
                                                      all.ptxVersion,
                                                      all.binaryVersion,
                                                      all.cacheModeCA,
                                                      all.maxDynamicSharedSizeBytes,
                                                      all.preferredShmemCarveout};
  requireChoice(call, 1, 0, CU_FUNC_ATTRIBUTE_MAX - 1);
  return call.give(call.argument(0), values.at(static_cast<size_t>(call.integer(1))));
}

uint64_t setAttribute(ApiCall& call) {
  // cuKernelSetAttribute has the kernel after the attribute and its value.
  const size_t first = call.name == "cuKernelSetAttribute" ? 0 : 1;
  const Address function = call.argument(first == 0 ? 2 : 0);
  const Kernel& kernel = kernelBehind(call, function);
  requireChoice(call, first, cudaFuncAttributeMaxDynamicSharedMemorySize, cudaFuncAttributeMax - 1);
  const int value = call.integer(first + 1);
  KernelSettings& set = call.state.settings.functions[function];
  switch (call.integer(first)) {
    case cudaFuncAttributeMaxDynamicSharedMemorySize:
      if (value < 0 || kernel.staticShared + Bytes(value) > kMostOptInShared) return cudaErrorInvalidValue;
      set.sharedLimit = Bytes(value);
      break;
    case cudaFuncAttributePreferredSharedMemoryCarveout:
      requireChoice(call, first + 1, cudaSharedmemCarveoutDefault, cudaSharedmemCarveoutMaxShared);
      set.carveout = value;
      break;
    case cudaFuncAttributeNonPortableClusterSizeAllowed:
    case cudaFuncAttributeClusterSchedulingPolicyPreference: break;
    default: call.stopAsNotModelled("cudaFuncAttributeRequiredCluster");
  }
  return cudaSuccess;
}

// On one multiprocessor. As on a GPU, __launch_bounds__ plays no part.
int activeBlocks(const cudaFuncAttributes& kernel, int threads, uint64_t dynamicShared) {
  if (std::cmp_greater(dynamicShared, kernel.maxDynamicSharedSizeBytes)) return 0;
  const Bytes shared(static_cast<int64_t>(kernel.sharedSizeBytes + dynamicShared));
  const int carveout = kernel.preferredShmemCarveout < 0 ? 100 : kernel.preferredShmemCarveout;
  return static_cast<int>(residentBlocks({threads, kernel.numRegs, shared, carveout}));
}

uint64_t giveActiveBlocks(ApiCall& call) {
  if (call.name.ends_with("WithFlags")) requireFlagsAmong(call, 4, cudaOccupancyDisableCachingOverride);
  const cudaFuncAttributes kernel = attributesOf(call, call.argument(1));
  if (call.integer(2) <= 0) return cudaErrorInvalidValue;
  return call.give(call.argument(0), activeBlocks(kernel, call.integer(2), call.argument(3)));
}

// CUDA does not take off what it reserves for each block here.
uint64_t giveAvailableShared(ApiCall& call) {
  const cudaFuncAttributes kernel = attributesOf(call, call.argument(1));
  const int blocks = call.integer(2);
  if (blocks <= 0 || blocks > activeBlocks(kernel, call.integer(3), 0)) return cudaErrorInvalidValue;
  const size_t share = (kSharedOfMultiprocessor / kSharedUnit / blocks * kSharedUnit.count) - kernel.sharedSizeBytes;
  return call.give(call.argument(0), std::min(share, static_cast<size_t>(kernel.maxDynamicSharedSizeBytes)));
}

// The largest block of those that keep the most threads on a multiprocessor. The runtime does this in its header.
uint64_t suggestBlockSize(ApiCall& call) {
  if (call.name.ends_with("WithFlags")) requireFlagsAmong(call, 6, cudaOccupancyDisableCachingOverride);
  const cudaFuncAttributes kernel = attributesOf(call, call.argument(2));
  if (call.integer(5) < 0) return cudaErrorInvalidValue;
  const int limit = std::min(call.integer(5) == 0 ? INT32_MAX : call.integer(5), kernel.maxThreadsPerBlock);
  int bestThreads = 0;
  int bestBlocks = 0;
  for (int threads = limit; threads > 0; threads = (threads - 1) / kWarpThreads * kWarpThreads) {
    const uint64_t shared =
        call.argument(3) != 0 ? call.evaluate(call.argument(3), {static_cast<uint64_t>(threads)}) : call.argument(4);
    const int blocks = activeBlocks(kernel, threads, shared);
    if (blocks * threads <= bestBlocks * bestThreads) continue;
    bestThreads = threads;
    bestBlocks = blocks;
  }
  call.give(call.argument(0), static_cast<int>(bestBlocks * kMultiprocessors));
  return call.give(call.argument(1), bestThreads);
}

uint64_t giveParameter(ApiCall& call) {
  const std::vector<KernelParameter>& parameters = kernelBehind(call, call.argument(0)).parameters;
  if (call.argument(1) >= parameters.size()) return cudaErrorInvalidValue;
  if (call.argument(3) != 0) call.give(call.argument(3), parameters[call.argument(1)].size.count);
  return call.give(call.argument(2), parameters[call.argument(1)].offset.count);
}

}  // namespace

const Kernel& kernelBehind(ApiCall& call, Address function) {
  if (function == 0 && !call.isDriver()) throw Refusal(cudaErrorInvalidDeviceFunction);
  const Plan& plan = call.session.plan();
  if (!plan.sourceError.empty()) throw InputError(plan.sourceError);
  const RecordedKernel* recorded = call.session.code.kernelAt(function);
  if (recorded == nullptr || isUnloaded(call.state, function)) throw Refusal(cudaErrorInvalidResourceHandle);
  return *std::ranges::find(plan.module->kernels, recorded->name, &Kernel::name);
}

std::vector<ApiFunction> attributeFunctions() {
  using enum Needs;
  return {
      {"cudaFuncGetAttributes", Context,
       [](ApiCall& call) { return call.give(call.argument(0), attributesOf(call, call.argument(1))); }},
      {"cuFuncGetAttribute cuKernelGetAttribute", Context, giveAttribute},
      {"cudaFuncSetAttribute cuFuncSetAttribute cuKernelSetAttribute cudaKernelSetAttributeForDevice", Context,
       setAttribute},
      {"cuFuncSetCacheConfig cuKernelSetCacheConfig", Context,
       [](ApiCall& call) -> uint64_t {
         kernelBehind(call, call.argument(0));
         requireChoice(call, 1, 0, cudaFuncCachePreferEqual);
         return cudaSuccess;
       }},
      // A kernel has one handle for all purposes.
      {"cudaGetFuncBySymbol cudaGetKernel cuKernelGetFunction", Context,
       [](ApiCall& call) {
         kernelBehind(call, call.argument(1));
         return call.give(call.argument(0), call.argument(1));
       }},
      {"cudaFuncGetName cuFuncGetName cuKernelGetName", Context,
       [](ApiCall& call) {
         const std::string& entry = routineOf(call, kernelBehind(call, call.argument(1))).name;
         return call.give(call.argument(0), textInProgram(call, entry));
       }},
      {"cudaFuncGetParamInfo cuFuncGetParamInfo cuKernelGetParamInfo", Context, giveParameter},
      {"cudaOccupancyMaxActiveBlocksPerMultiprocessor cudaOccupancyMaxActiveBlocksPerMultiprocessorWithFlags "
       "cuOccupancyMaxActiveBlocksPerMultiprocessor cuOccupancyMaxActiveBlocksPerMultiprocessorWithFlags",
       Context, giveActiveBlocks},
      {"cudaOccupancyAvailableDynamicSMemPerBlock cuOccupancyAvailableDynamicSMemPerBlock", Context,
       giveAvailableShared},
      {"cuOccupancyMaxPotentialBlockSize cuOccupancyMaxPotentialBlockSizeWithFlags", Context, suggestBlockSize},
  };
}

}  // namespace pitchlab
