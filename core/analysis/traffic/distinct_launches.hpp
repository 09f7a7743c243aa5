#pragma once

#include "core/engine/run/trace.hpp"

namespace pitchlab {

// The steps of the launches that are worth comparing: the first of those with the same kernel and the same counts. A
// kernel whose counts keep changing has only its first few.
std::vector<size_t> distinctLaunchesOf(const Trace& trace);

// The step must be a launch that has run.
inline const Kernel& kernelAt(const Trace& trace, size_t step) {
  return *std::get<Launch>(trace.plan.steps[step].operation).kernel;
}

// Both must have their traffic.
bool haveSameTraffic(const Trace& trace, size_t a, size_t b);

}  // namespace pitchlab
