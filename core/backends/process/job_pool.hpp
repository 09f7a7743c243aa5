#pragma once

#include "core/base/isolated_jobs.hpp"

namespace pitchlab {

// Returns when all have ended. Throws std::system_error if no process can be made.
void runIsolatedJobs(const IsolatedJobs& jobs);

}  // namespace pitchlab
