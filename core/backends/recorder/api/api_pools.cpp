// Memory pools. Each allocation is a buffer of its own all the same, so a pool only keeps the accounts that CUDA would.
#include <algorithm>

#include "core/backends/recorder/api/flags.hpp"
#include "core/base/text.hpp"

namespace pitchlab {
namespace {

// A pool takes memory from the device in pieces of this size.
constexpr uint64_t kPoolPiece = 32 << 20;

uint64_t inPieces(uint64_t size) { return (size + kPoolPiece - 1) / kPoolPiece * kPoolPiece; }

void trimPool(MemoryPool& pool, uint64_t kept) {
  uint64_t& reserved = pool.attributes[cudaMemPoolAttrReservedMemCurrent];
  if (kept < reserved)
    reserved = std::min(reserved, inPieces(std::max(kept, pool.attributes[cudaMemPoolAttrUsedMemCurrent])));
}

// Catches up with the frees since the pool was last looked at, and with the waits, at which it gives memory back.
MemoryPool& updated(const Plan& plan, MemoryPool& pool) {
  for (; pool.steps < plan.steps.size(); ++pool.steps) {
    const PlannedStep& step = plan.steps[pool.steps];
    if (const auto* release = step.as<Release>(); release != nullptr && pool.buffers.erase(release->buffer) > 0)
      pool.attributes[cudaMemPoolAttrUsedMemCurrent] -= plan.buffers[release->buffer].size.asSize();
    const CallId id = step.call().id;
    if (id == CallId::CudaStreamSynchronize || id == CallId::CudaEventSynchronize ||
        id == CallId::CudaDeviceSynchronize)
      trimPool(pool, pool.attributes[cudaMemPoolAttrReleaseThreshold]);
  }
  return pool;
}

MemoryPool& poolAt(ApiCall& call, Address handle) {
  const auto found = call.state.pools.all.find(handle);
  if (found == call.state.pools.all.end()) throw Refusal(cudaErrorInvalidValue);
  return updated(call.session.plan(), found->second);
}

Address defaultPool(ApiCall& call, int device) {
  requireDevice(call, device);
  for (const auto& [handle, pool] : call.state.pools.all) {
    if (pool.isDefault && pool.device == device) return handle;
  }
  return call.state.pools.all.emplace(call.newHandle(), MemoryPool{.device = device, .isDefault = true}).first->first;
}

Address currentPool(ApiCall& call, int device) {
  const Address chosen = call.state.pools.chosen[device];
  return call.state.pools.all.contains(chosen) ? chosen : defaultPool(call, device);
}

uint64_t allocateFromPool(ApiCall& call) {
  const bool namesPool = call.name.ends_with("FromPoolAsync");
  const Address stream = call.argument(namesPool ? 3 : 2);
  requireStream(call, stream);
  const int device = deviceOfStream(call);
  MemoryPool& pool = poolAt(call, namesPool ? call.argument(2) : currentPool(call, device));
  if (pool.device != call.device()) call.stopAsNotModelled(tr("record.other_devices_pool"));
  auto& attributes = pool.attributes;
  const uint64_t size = call.argument(1);
  if (pool.mostBytes > 0 &&
      (size > pool.mostBytes || attributes[cudaMemPoolAttrUsedMemCurrent] + size > pool.mostBytes))
    return cudaErrorMemoryAllocation;

  const uint64_t status = allocateInStream(call);
  if (status != cudaSuccess) return status;
  pool.buffers.insert(call.session.addresses.memories.size() - 1);
  const uint64_t used = attributes[cudaMemPoolAttrUsedMemCurrent] += size;
  for (const auto& [attribute, least] : {std::pair(cudaMemPoolAttrUsedMemHigh, used),
                                         {cudaMemPoolAttrReservedMemCurrent, inPieces(used)},
                                         {cudaMemPoolAttrReservedMemHigh, inPieces(used)}})
    attributes[attribute] = std::max(attributes[attribute], least);
  return cudaSuccess;
}

uint64_t createPool(ApiCall& call) {
  const auto properties = call.read<cudaMemPoolProps>(call.argument(1));
  const cudaMemLocation place = properties.location;
  if (properties.allocType == cudaMemAllocationTypeInvalid || place.type == cudaMemLocationTypeInvalid)
    return cudaErrorInvalidValue;
  if (properties.allocType != cudaMemAllocationTypePinned || place.type != cudaMemLocationTypeDevice)
    call.stopAsNotModelled(tr("record.host_pool"));
  if (place.id < 0 || place.id >= call.state.devices) return cudaErrorInvalidValue;
  const Address handle = call.newHandle();
  call.state.pools.all[handle] = {.device = place.id, .mostBytes = inPieces(properties.maxSize)};
  return call.give(call.argument(0), handle);
}

// The policies for reuse are ints, and the rest have 64 bits.
uint64_t givePoolAttribute(ApiCall& call) {
  MemoryPool& pool = poolAt(call, call.argument(0));
  requireChoice(call, 1, cudaMemPoolReuseFollowEventDependencies, cudaMemPoolAttrUsedMemHigh);
  const uint64_t value = pool.attributes[call.integer(1)];
  if (call.integer(1) < cudaMemPoolAttrReleaseThreshold) return call.give(call.argument(2), static_cast<int>(value));
  return call.give(call.argument(2), value);
}

uint64_t setPoolAttribute(ApiCall& call) {
  MemoryPool& pool = poolAt(call, call.argument(0));
  requireChoice(call, 1, cudaMemPoolReuseFollowEventDependencies, cudaMemPoolAttrUsedMemHigh);
  const int which = call.integer(1);
  const uint64_t value = which < cudaMemPoolAttrReleaseThreshold ? call.read<unsigned>(call.argument(2))
                                                                 : call.read<uint64_t>(call.argument(2));
  // Of the accounts, only the high marks can be set, and only to 0.
  const bool isMark = which == cudaMemPoolAttrReservedMemHigh || which == cudaMemPoolAttrUsedMemHigh;
  if (which > cudaMemPoolAttrReleaseThreshold && (!isMark || value != 0)) return cudaErrorInvalidValue;
  pool.attributes[which] = value;
  return cudaSuccess;
}

uint64_t setPoolAccess(ApiCall& call) {
  const MemoryPool& pool = poolAt(call, call.argument(0));
  for (uint64_t i = 0; i < call.argument(2); ++i) {
    const auto access = call.read<cudaMemAccessDesc>(call.argument(1) + i * sizeof(cudaMemAccessDesc));
    requireDevice(call, access.location.id);
    const bool isOwn = access.location.id == pool.device;
    if (isOwn && access.flags != cudaMemAccessFlagsProtReadWrite) return cudaErrorInvalidValue;
    if (!isOwn && access.flags != cudaMemAccessFlagsProtNone) call.stopAsNotModelled(tr("record.other_devices_pool"));
  }
  return cudaSuccess;
}

}  // namespace

std::vector<ApiFunction> poolFunctions() {
  using enum Needs;
  return {
      {"cudaMallocAsync cuMemAllocAsync cudaMallocFromPoolAsync cuMemAllocFromPoolAsync", Context, allocateFromPool},
      {"cudaDeviceGetDefaultMemPool cuDeviceGetDefaultMemPool", Driver,
       [](ApiCall& call) { return call.give(call.argument(0), defaultPool(call, call.integer(1))); }},
      {"cudaDeviceGetMemPool cuDeviceGetMemPool", Driver,
       [](ApiCall& call) { return call.give(call.argument(0), currentPool(call, call.integer(1))); }},
      {"cudaDeviceSetMemPool cuDeviceSetMemPool", Driver,
       [](ApiCall& call) -> uint64_t {
         requireDevice(call, call.integer(0));
         if (poolAt(call, call.argument(1)).device != call.integer(0)) return cudaErrorInvalidValue;
         call.state.pools.chosen[call.integer(0)] = call.argument(1);
         return cudaSuccess;
       }},
      {"cudaMemPoolCreate", Driver, createPool},
      // What was allocated from it stays until it is freed.
      {"cudaMemPoolDestroy", Driver,
       [](ApiCall& call) -> uint64_t {
         if (poolAt(call, call.argument(0)).isDefault) return cudaErrorInvalidValue;
         call.state.pools.all.erase(call.argument(0));
         return cudaSuccess;
       }},
      {"cudaMemPoolTrimTo", Driver,
       [](ApiCall& call) -> uint64_t {
         trimPool(poolAt(call, call.argument(0)), call.argument(1));
         return cudaSuccess;
       }},
      {"cudaMemPoolGetAttribute", Driver, givePoolAttribute},
      {"cudaMemPoolSetAttribute", Driver, setPoolAttribute},
      {"cudaMemPoolSetAccess", Driver, setPoolAccess},
      {"cudaMemPoolGetAccess", Driver,
       [](ApiCall& call) {
         const bool isOwn = poolAt(call, call.argument(1)).device == call.read<cudaMemLocation>(call.argument(2)).id;
         return call.give(call.argument(0), isOwn ? cudaMemAccessFlagsProtReadWrite : cudaMemAccessFlagsProtNone);
       }},
  };
}

}  // namespace pitchlab
