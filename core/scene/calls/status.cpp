#include "core/scene/calls/status.hpp"

#include <algorithm>
#include <array>

namespace pitchlab {
namespace {

struct StatusInfo {
  Status status;
  // Of the cudaError_t.
  std::string_view name;
  int code;
  bool isKernelFault = false;
};

constexpr auto kStatuses = std::to_array<StatusInfo>({
    {Status::Success, "cudaSuccess", 0},
    {Status::InvalidValue, "cudaErrorInvalidValue", 1},
    {Status::InvalidPitchValue, "cudaErrorInvalidPitchValue", 12},
    {Status::InvalidSymbol, "cudaErrorInvalidSymbol", 13},
    {Status::InvalidChannelDescriptor, "cudaErrorInvalidChannelDescriptor", 20},
    {Status::InvalidMemcpyDirection, "cudaErrorInvalidMemcpyDirection", 21},
    {Status::InvalidFilterSetting, "cudaErrorInvalidFilterSetting", 26},
    {Status::InvalidNormSetting, "cudaErrorInvalidNormSetting", 27},
    {Status::InvalidDevice, "cudaErrorInvalidDevice", 101},
    {Status::InvalidResourceHandle, "cudaErrorInvalidResourceHandle", 400},
    {Status::IllegalAddress, "cudaErrorIllegalAddress", 700, true},
    {Status::LaunchOutOfResources, "cudaErrorLaunchOutOfResources", 701},
    {Status::Assert, "cudaErrorAssert", 710, true},
    {Status::MisalignedAddress, "cudaErrorMisalignedAddress", 716, true},
    {Status::LaunchFailure, "cudaErrorLaunchFailure", 719, true},
    {Status::CooperativeLaunchTooLarge, "cudaErrorCooperativeLaunchTooLarge", 720},
    {Status::Unfinished, "unfinished", 999},
});

const StatusInfo& infoOf(Status status) { return *std::ranges::find(kStatuses, status, &StatusInfo::status); }

// The driver API calls most mistakes an invalid value.
Status asDriverReports(Status status) {
  return status == Status::Success || status == Status::InvalidResourceHandle ? status : Status::InvalidValue;
}

}  // namespace

std::string statusName(Status status, Api api) {
  if (api == Api::C) return "ok";
  // A fault in one of cuBLAS's kernels comes to light as CUDA's error.
  if (api == Api::Runtime || (api == Api::Cublas && isKernelFault(status))) return std::string(infoOf(status).name);
  if (api == Api::Cublas) return status == Status::Success ? "CUBLAS_STATUS_SUCCESS" : "CUBLAS_STATUS_INVALID_VALUE";
  if (status == Status::Success) return "CUDA_SUCCESS";
  return status == Status::InvalidResourceHandle ? "CUDA_ERROR_INVALID_HANDLE" : "CUDA_ERROR_INVALID_VALUE";
}

int statusCode(Status status, Api api) { return infoOf(api == Api::Driver ? asDriverReports(status) : status).code; }

bool isKernelFault(Status status) { return infoOf(status).isKernelFault; }

}  // namespace pitchlab
