#pragma once

#include "core/engine/run/trace.hpp"

namespace pitchlab {

// Each launch's sectors and wavefronts, in all and by line. One that has the kernel and the counts of an earlier one is
// left out.
std::string trafficReport(const Trace& trace);

}  // namespace pitchlab
