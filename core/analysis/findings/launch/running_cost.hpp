#pragma once

#include "core/engine/kernel/launch_report.hpp"

namespace pitchlab {

// In instructions, for the scene up to that step.
int64_t costOfRunning(const Plan& plan, const LaunchReports& launches, size_t last);

}  // namespace pitchlab
