#pragma once

#include "core/engine/module/compiler.hpp"
#include "core/engine/run/trace.hpp"

// Every instruction that the model computes, tried on the same edge values and random ones.
namespace pitchlab {

// The bits of each try's result, by the instruction's spelling.
using InstructionResults = std::map<std::string, std::vector<uint64_t>, std::less<>>;

// On the model if `device` is null. Throws GpuError, and InputError if a kernel does not run.
InstructionResults tryInstructions(Compiler& compiler, Device* device);
// Only those with these spellings.
InstructionResults tryInstructions(Compiler& compiler, Device* device, const std::vector<std::string>& all);

// Approximate instructions must come close, and all others be equal. `step` is 1 unless `real` is a sample of every
// so many results. Gives the first difference in words, or nothing.
std::string compareInstruction(const std::string& spelling, const std::vector<uint64_t>& model,
                               const std::vector<uint64_t>& real, size_t step = 1);

// A recording has a sample of an approximate instruction's results, and a digest of any other's.
bool isApproximateInstruction(std::string_view spelling);
inline constexpr size_t kRecordedStep = 37;
std::string digestOf(const std::vector<uint64_t>& results);

}  // namespace pitchlab
