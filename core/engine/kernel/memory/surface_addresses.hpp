#pragma once

#include "core/engine/kernel/memory/global_objects.hpp"

namespace pitchlab {

// Sets one lane's result to the address that its surface access goes to, or to 0 if the access is dropped.
// `array` holds the surface's elements. Gives false if the GPU would stop the kernel.
bool findSurfaceAddress(Execution& execution, const WarpInstruction& issued, size_t lane, TextureId id,
                        const GlobalObject& array);

// The access that follows then touches nothing, and a load gives an undefined value.
void leaveAddressUndefined(const WarpInstruction& issued, size_t lane);

}  // namespace pitchlab
