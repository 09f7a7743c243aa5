#pragma once

#include "core/engine/kernel/checks/warp_access.hpp"

namespace pitchlab {

// Adds an access to the detail of the block that is being recorded, with the lanes that are out of bounds. It comes
// before the access, whose results may replace its operands. `object` is the buffer or the shared array; memory that is
// neither gives no events.
void recordEvents(Execution& execution, const WarpAccess& access, std::optional<size_t> object);

}  // namespace pitchlab
