#pragma once

#include "core/analysis/subject/subject.hpp"
#include "core/engine/kernel/steps/block_steps.hpp"

// The way through a block's moments. Where warps take turns, it follows the chosen one.
namespace pitchlab {

// Runs one block of the subject's launch again, in its debug build if there is one. That may need the compiler.
BlockSteps stepsOfBlock(const Subject& subject, int64_t block, Compiler& compiler, const std::stop_token& stop = {});

enum class Stride : uint8_t { Line, Barrier };

// These stay at the first or the last moment if there is no other. The block must have moments.
size_t momentAfter(const BlockSteps& block, size_t moment, int warp, Stride stride);
size_t momentBefore(const BlockSteps& block, size_t moment, int warp, Stride stride);

// From "start", "end", "barrier 2", "line 15", or "line 15:3" for the third time there. Throws InputError.
size_t momentNamed(const BlockSteps& block, std::string_view name, int warp);
// What momentNamed reads as that moment, or as the warp's last one before it.
std::string nameOfMoment(const BlockSteps& block, size_t moment, int warp);

// "line 15 · after barrier 2 of 6"
std::string positionText(const BlockSteps& block, size_t moment, const Recording* recording);

}  // namespace pitchlab
