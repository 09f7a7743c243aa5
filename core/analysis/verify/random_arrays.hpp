#pragma once

#include "core/engine/module/compiler.hpp"
#include "core/scene/scene.hpp"

namespace pitchlab {

// A scene with a surface, with a layered, cubemap or mipmapped array, or with halves as texels. Most have a kernel.
Scene randomArrayScene(uint64_t seed, uint64_t index, Compiler& compiler);

}  // namespace pitchlab
