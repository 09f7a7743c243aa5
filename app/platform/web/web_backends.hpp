#pragma once

#include "core/engine/device/backends.hpp"

namespace pitchlab {

// The model, the lessons' kernels and the race's recording.
Backends webBackends();

}  // namespace pitchlab
