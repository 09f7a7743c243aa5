// The members that CUDA 13 has removed from cudaDeviceProp. Pitchlab writes this struct's name in place of that one.
#pragma once
#ifdef __cplusplus

#include <cuda_runtime.h>

struct cudaDevicePropOfOld : cudaDeviceProp {
  int clockRate;
  int memoryClockRate;
  int deviceOverlap;
  int kernelExecTimeoutEnabled;
  int computeMode;
  int maxTexture1DLinear;
  int singleToDoublePrecisionPerfRatio;
  int cooperativeMultiDeviceLaunch;
};

// Pitchlab's runtime gives the attribute, and shows no call for it.
extern "C" int __cudaDeviceAttribute(cudaDeviceAttr attribute);

inline cudaError_t cudaGetDeviceProperties(cudaDevicePropOfOld* properties, int device) {
  const cudaError_t status = cudaGetDeviceProperties(static_cast<cudaDeviceProp*>(properties), device);
  if (status != cudaSuccess) return status;
  properties->clockRate = __cudaDeviceAttribute(cudaDevAttrClockRate);
  properties->memoryClockRate = __cudaDeviceAttribute(cudaDevAttrMemoryClockRate);
  properties->deviceOverlap = __cudaDeviceAttribute(cudaDevAttrGpuOverlap);
  properties->kernelExecTimeoutEnabled = __cudaDeviceAttribute(cudaDevAttrKernelExecTimeout);
  properties->computeMode = __cudaDeviceAttribute(cudaDevAttrComputeMode);
  properties->maxTexture1DLinear = __cudaDeviceAttribute(cudaDevAttrMaxTexture1DLinearWidth);
  properties->singleToDoublePrecisionPerfRatio = __cudaDeviceAttribute(cudaDevAttrSingleToDoublePrecisionPerfRatio);
  // The attribute has lost its name, and kept its value.
  properties->cooperativeMultiDeviceLaunch = __cudaDeviceAttribute(cudaDevAttrReserved96);
  return cudaSuccess;
}

#endif
