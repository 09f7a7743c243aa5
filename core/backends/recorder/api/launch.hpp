#pragma once

#include "core/backends/recorder/api/api.hpp"

// What all the ways to launch a kernel come down to.
namespace pitchlab {

using Dim3 = std::array<uint32_t, 3>;

struct LaunchRequest {
  // The kernel's stand-in, or its handle from a module.
  Address function = 0;
  Dim3 grid{};
  Dim3 block{};
  uint64_t sharedMemory = 0;
  // A list of pointers, one for each argument, or else the driver's `extra`, which leads to all of them in one buffer.
  Address arguments = 0;
  Address extra = 0;
  bool isCooperative = false;
  // Where the program may have spelled the grid, the block and the shared size, and the arguments. As in <<< >>>( ).
  std::array<std::vector<Tokens>, 2> text = {};
};

// A dim3 takes two registers.
inline Dim3 dim3From(uint64_t first, uint64_t second) {
  return {static_cast<uint32_t>(first), static_cast<uint32_t>(first >> 32U), static_cast<uint32_t>(second)};
}

// Refuses what is no kernel.
const Kernel& kernelBehind(ApiCall& call, Address function);
// Whether it is a kernel of a module that the program has unloaded.
bool isUnloaded(const ApiState& state, Address function);
// Refuses one that CUDA would, and stops the run at one that is not modelled.
void applyAttribute(ApiCall& call, const cudaLaunchAttribute& attribute, LaunchRequest& request);
// Where each argument lies in the program.
std::vector<Address> placesOfArguments(ApiCall& call, const LaunchRequest& request);
StepDraft draftOfLaunch(ApiCall& call, const LaunchRequest& request);
// Runs the kernel at once, and gives the program what it changed in pinned or managed memory.
uint64_t runLaunch(ApiCall& call, StepDraft draft);
// Both of those.
uint64_t launchIn(ApiCall& call, Address stream, const LaunchRequest& request);

}  // namespace pitchlab
