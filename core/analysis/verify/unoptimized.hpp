#pragma once

#include "core/analysis/verify/instructions.hpp"
#include "core/engine/module/compiler.hpp"
#include "core/scene/scene.hpp"

namespace pitchlab {

// The scene with the same PTX, but marked so that the driver makes machine code of it without optimizing. If a GPU then
// gives other results than before, its own two translations disagree, and only one can be what the PTX says.
Scene withoutDriverOptimizer(Scene scene, Compiler& compiler);
// The same for tryInstructions.
InstructionResults tryInstructionsUnoptimized(Compiler& compiler, Device* device, const std::vector<std::string>& all);

}  // namespace pitchlab
