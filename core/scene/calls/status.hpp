#pragma once

#include <cstdint>
#include <string>

#include "core/scene/calls/call.hpp"

namespace pitchlab {

// What the model can answer, for the runtime and the driver API alike.
enum class Status : uint8_t {
  Success,
  InvalidValue,
  InvalidPitchValue,
  InvalidMemcpyDirection,
  InvalidChannelDescriptor,
  InvalidFilterSetting,
  InvalidNormSetting,
  InvalidResourceHandle,
  InvalidSymbol,
  InvalidDevice,
  IllegalAddress,
  LaunchOutOfResources,
  MisalignedAddress,
  Assert,
  LaunchFailure,
  CooperativeLaunchTooLarge,
  // Not CUDA's: the model gave up on a launch.
  Unfinished,
};

// The name of the cudaError_t or CUresult, and "ok" for plain C.
std::string statusName(Status status, Api api);

// Its number, which is the same for a cudaError_t and a CUresult of one meaning.
int statusCode(Status status, Api api);
// A kernel's fault ends the CUDA context, after which every call fails.
bool isKernelFault(Status status);

}  // namespace pitchlab
