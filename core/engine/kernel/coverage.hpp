#pragma once

#include "core/engine/kernel/memory/global_objects.hpp"

namespace pitchlab {

// Sums up a buffer's log when the launch is over, and notes the accesses that fell into the padding of `rows`.
BufferUse summarize(Execution& execution, const GlobalObject& object, const Layout& rows);

}  // namespace pitchlab
