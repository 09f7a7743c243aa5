#pragma once

#include "core/engine/kernel/memory/kernel_memory.hpp"

namespace pitchlab {

// Carries out a call of a function that the driver supplies: printf, malloc, free, or a failed assert. Gives the lanes
// that fault. Gives up on any other.
LaneMask callSystem(Execution& execution, KernelMemory& memory, const WarpInstruction& issued,
                    const ptx::Routine& function);

}  // namespace pitchlab
