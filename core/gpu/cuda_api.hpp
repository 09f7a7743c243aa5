#pragma once

#include <cuda.h>
#include <cuda_runtime_api.h>

#include <string_view>

namespace pitchlab {

// Throws GpuError, naming what was being attempted.
void require(cudaError_t status, std::string_view attempted);

// The driver API is looked up through the static runtime, so the program also starts without a driver.
struct DriverApi {
  decltype(&cuGetErrorName) getErrorName;
  decltype(&cuMemAlloc) memAlloc;
  decltype(&cuMemAllocPitch) memAllocPitch;
  decltype(&cuMemFree) memFree;
  decltype(&cuMemcpy3D) memcpy3D;
  decltype(&cuMemcpyHtoD) memcpyHtoD;
  decltype(&cuMemcpyDtoH) memcpyDtoH;
  decltype(&cuMemcpyDtoD) memcpyDtoD;
  decltype(&cuMemcpy2D) memcpy2D;
  decltype(&cuMemcpy2DUnaligned) memcpy2DUnaligned;
};

const DriverApi& driverApi();

// What a scene's call answered.
struct CallStatus {
  std::string_view name;
  bool succeeded;

  CallStatus(cudaError_t status);
  CallStatus(CUresult status);
  CallStatus(std::string_view statusName, bool success) : name(statusName), succeeded(success) {}
};

}  // namespace pitchlab
