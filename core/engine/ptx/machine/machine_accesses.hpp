#pragma once

#include "core/engine/ptx/program.hpp"

// A profiler counts the loads and stores of the machine code, which are not those of the PTX. The assembler merges
// neighbours into wider accesses, drops repeated ones, and narrows a vector of which little is used. These are the
// rules that ptxas 13.0 was seen to follow for sm_90. They change only what is counted, and never a result.
namespace pitchlab::ptx {

// Where each shared variable of a kernel starts in its block's shared memory, by its index among the variables.
std::map<size_t, int64_t> sharedStartsOf(const Program& program, size_t kernel);

// Fills in the machine accesses of a routine. `starts` has the first instruction of each of the function's statements,
// and one more. All routines must have their instructions.
void findMachineAccesses(Program& program, size_t routine, const Function& function,
                         const std::vector<uint32_t>& starts);

}  // namespace pitchlab::ptx
