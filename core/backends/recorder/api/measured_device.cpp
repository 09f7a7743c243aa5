#include <nlohmann/json.hpp>

#include "core/backends/recorder/api/api.hpp"
#include "core/base/assets.hpp"

namespace pitchlab {

const nlohmann::json& measuredDevice() {
  static const auto json = nlohmann::json::parse(embeddedFile("assets/devices/attributes.json"));
  return json;
}

int deviceAttribute(int which, int device) {
  const nlohmann::json& all = measuredDevice().at("attributes");
  if (which < 1 || std::cmp_greater(which, all.size())) throw Refusal(cudaErrorInvalidValue);
  return all[static_cast<size_t>(which) - 1].get<int>() + (which == cudaDevAttrPciBusId ? device : 0);
}

std::string deviceName() { return "Pitchlab model of " + measuredDevice().at("name").get<std::string>(); }

// The members that are left out are 0 on the device too.
cudaDeviceProp deviceProperties(int device) {
  cudaDeviceProp p{};
  deviceName().copy(p.name, sizeof p.name - 1);
  // A real device's would name one card.
  deviceName().copy(p.uuid.bytes, sizeof p.uuid.bytes);
  p.uuid.bytes[0] = static_cast<char>(p.uuid.bytes[0] + device);
  p.totalGlobalMem = totalDeviceMemory();
  using Size = std::pair<size_t*, cudaDeviceAttr>;
  for (const auto& [member, which] : {Size(&p.sharedMemPerBlock, cudaDevAttrMaxSharedMemoryPerBlock),
                                      {&p.memPitch, cudaDevAttrMaxPitch},
                                      {&p.totalConstMem, cudaDevAttrTotalConstantMemory},
                                      {&p.textureAlignment, cudaDevAttrTextureAlignment},
                                      {&p.texturePitchAlignment, cudaDevAttrTexturePitchAlignment},
                                      {&p.surfaceAlignment, cudaDevAttrSurfaceAlignment},
                                      {&p.sharedMemPerMultiprocessor, cudaDevAttrMaxSharedMemoryPerMultiprocessor},
                                      {&p.sharedMemPerBlockOptin, cudaDevAttrMaxSharedMemoryPerBlockOptin},
                                      {&p.reservedSharedMemPerBlock, cudaDevAttrReservedSharedMemoryPerBlock}})
    *member = static_cast<size_t>(deviceAttribute(which));
  // The items of a list have attributes that follow each other.
  const auto fill = [](std::span<int> members, cudaDeviceAttr first) {
    for (size_t i = 0; i < members.size(); ++i) members[i] = deviceAttribute(first + static_cast<int>(i));
  };
  fill(p.maxThreadsDim, cudaDevAttrMaxBlockDimX);
  fill(p.maxGridSize, cudaDevAttrMaxGridDimX);
  fill(p.maxTexture2D, cudaDevAttrMaxTexture2DWidth);
  fill(p.maxTexture2DLinear, cudaDevAttrMaxTexture2DLinearWidth);
  fill(p.maxTexture3D, cudaDevAttrMaxTexture3DWidth);
  fill(p.maxTexture3DAlt, cudaDevAttrMaxTexture3DWidthAlt);
  fill(p.maxTexture1DLayered, cudaDevAttrMaxTexture1DLayeredWidth);
  fill(p.maxTexture2DLayered, cudaDevAttrMaxTexture2DLayeredWidth);
  fill(p.maxTexture2DMipmap, cudaDevAttrMaxTexture2DMipmappedWidth);
  fill(p.maxTexture2DGather, cudaDevAttrMaxTexture2DGatherWidth);
  fill(p.maxTextureCubemapLayered, cudaDevAttrMaxTextureCubemapLayeredWidth);
  fill(p.maxSurface2D, cudaDevAttrMaxSurface2DWidth);
  fill(p.maxSurface3D, cudaDevAttrMaxSurface3DWidth);
  fill(p.maxSurface1DLayered, cudaDevAttrMaxSurface1DLayeredWidth);
  fill(p.maxSurface2DLayered, cudaDevAttrMaxSurface2DLayeredWidth);
  fill(p.maxSurfaceCubemapLayered, cudaDevAttrMaxSurfaceCubemapLayeredWidth);
  using Number = std::pair<int*, cudaDeviceAttr>;
  for (const auto& [member, which] :
       {Number(&p.regsPerBlock, cudaDevAttrMaxRegistersPerBlock),
        {&p.warpSize, cudaDevAttrWarpSize},
        {&p.maxThreadsPerBlock, cudaDevAttrMaxThreadsPerBlock},
        {&p.major, cudaDevAttrComputeCapabilityMajor},
        {&p.minor, cudaDevAttrComputeCapabilityMinor},
        {&p.multiProcessorCount, cudaDevAttrMultiProcessorCount},
        {&p.canMapHostMemory, cudaDevAttrCanMapHostMemory},
        {&p.maxTexture1D, cudaDevAttrMaxTexture1DWidth},
        {&p.concurrentKernels, cudaDevAttrConcurrentKernels},
        {&p.ECCEnabled, cudaDevAttrEccEnabled},
        {&p.asyncEngineCount, cudaDevAttrAsyncEngineCount},
        {&p.unifiedAddressing, cudaDevAttrUnifiedAddressing},
        {&p.memoryBusWidth, cudaDevAttrGlobalMemoryBusWidth},
        {&p.l2CacheSize, cudaDevAttrL2CacheSize},
        {&p.maxThreadsPerMultiProcessor, cudaDevAttrMaxThreadsPerMultiProcessor},
        {&p.streamPrioritiesSupported, cudaDevAttrStreamPrioritiesSupported},
        {&p.globalL1CacheSupported, cudaDevAttrGlobalL1CacheSupported},
        {&p.localL1CacheSupported, cudaDevAttrLocalL1CacheSupported},
        {&p.regsPerMultiprocessor, cudaDevAttrMaxRegistersPerMultiprocessor},
        {&p.managedMemory, cudaDevAttrManagedMemory},
        {&p.concurrentManagedAccess, cudaDevAttrConcurrentManagedAccess},
        {&p.computePreemptionSupported, cudaDevAttrComputePreemptionSupported},
        {&p.canUseHostPointerForRegisteredMem, cudaDevAttrCanUseHostPointerForRegisteredMem},
        {&p.cooperativeLaunch, cudaDevAttrCooperativeLaunch},
        {&p.maxBlocksPerMultiProcessor, cudaDevAttrMaxBlocksPerMultiprocessor},
        {&p.hostRegisterSupported, cudaDevAttrHostRegisterSupported},
        {&p.maxTexture1DMipmap, cudaDevAttrMaxTexture1DMipmappedWidth},
        {&p.maxTextureCubemap, cudaDevAttrMaxTextureCubemapWidth},
        {&p.maxSurface1D, cudaDevAttrMaxSurface1DWidth},
        {&p.maxSurfaceCubemap, cudaDevAttrMaxSurfaceCubemapWidth},
        {&p.pciBusID, cudaDevAttrPciBusId},
        {&p.pciDeviceID, cudaDevAttrPciDeviceId},
        {&p.pciDomainID, cudaDevAttrPciDomainId},
        {&p.persistingL2CacheMaxSize, cudaDevAttrMaxPersistingL2CacheSize},
        {&p.accessPolicyMaxWindowSize, cudaDevAttrMaxAccessPolicyWindowSize},
        {&p.sparseCudaArraySupported, cudaDevAttrSparseCudaArraySupported},
        {&p.hostRegisterReadOnlySupported, cudaDevAttrHostRegisterReadOnlySupported},
        {&p.timelineSemaphoreInteropSupported, cudaDevAttrTimelineSemaphoreInteropSupported},
        {&p.gpuDirectRDMASupported, cudaDevAttrGPUDirectRDMASupported},
        {&p.gpuDirectRDMAWritesOrdering, cudaDevAttrGPUDirectRDMAWritesOrdering},
        {&p.deferredMappingCudaArraySupported, cudaDevAttrDeferredMappingCudaArraySupported},
        {&p.ipcEventSupported, cudaDevAttrIpcEventSupport},
        {&p.clusterLaunch, cudaDevAttrClusterLaunch},
        {&p.unifiedFunctionPointers, cudaDevAttrReserved129},
        {&p.deviceNumaId, cudaDevAttrNumaId},
        {&p.hostNumaId, cudaDevAttrHostNumaId},
        {&p.memoryPoolsSupported, cudaDevAttrMemoryPoolsSupported}})
    *member = deviceAttribute(which, device);
  using Mask = std::pair<unsigned*, cudaDeviceAttr>;
  for (const auto& [member, which] :
       {Mask(&p.gpuDirectRDMAFlushWritesOptions, cudaDevAttrGPUDirectRDMAFlushWritesOptions),
        {&p.memoryPoolSupportedHandleTypes, cudaDevAttrMemoryPoolSupportedHandleTypes},
        {&p.gpuPciDeviceID, cudaDevAttrGpuPciDeviceId},
        {&p.gpuPciSubsystemID, cudaDevAttrGpuPciSubsystemId}})
    *member = static_cast<unsigned>(deviceAttribute(which));
  return p;
}

}  // namespace pitchlab
