#pragma once

#include "core/engine/kernel/launch_report.hpp"

// Joins what two workers have seen. Each ran its blocks in rising order and no block ran on both, so the result is what
// one worker would have seen of them all.
namespace pitchlab {

void mergeInto(Incident& all, Incident other);
void mergeInto(BufferUse& all, const BufferUse& other);
// Of a report that has no incidents and no buffers yet. It has no output, since a kernel that prints has one worker.
void mergeInto(LaunchReport& all, const LaunchReport& other);

}  // namespace pitchlab
