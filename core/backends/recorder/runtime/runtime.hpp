#pragma once

#include <cstdint>
#include <span>

#include "core/backends/recorder/runtime/protocol.hpp"

// The library that is linked into a user's program in place of CUDA's. See protocol.hpp.
namespace pitchlab::runtime {

// The thread is at work for Pitchlab. Its accesses and its locks are then not the program's, and it starts no report.
inline thread_local constinit bool isBusy = false;

// Tells Pitchlab of an event, waits for it, and gives its answer.
uint64_t report(protocol::Event event, const std::array<uint64_t, protocol::kRegisterArguments>& registers = {});

// For memory that nothing has written.
uint32_t unwrittenPattern();
// For a report.
uint64_t loadAddress();
protocol::Input stateOfInput();
// Prepares for reports, also of signals and of the exit.
void openChannel();

// The heap's side of the verbs Find and Watch, FindNear, Allocate and Release.
protocol::Block findBlock(uint64_t address, bool watches);
protocol::Block findBlockNear(uint64_t address);
protocol::Block allocateBlock(uint64_t size);
void releaseBlock(uint64_t address);

// The verb Guard fills the room, and hands it back.
std::span<protocol::Guard> roomForGuards(size_t count);
void replaceGuards(std::span<const protocol::Guard> guards);
// Whether the calling thread must report the access.
bool touchesGuard(uint64_t address, uint64_t size, bool isWrite);

// Reports what there is to report about an access that host code is about to make. `caller` is where it does so.
void checkAccess(const volatile void* memory, size_t size, bool isWrite, const void* caller, bool isAtomic = false);

// The calling thread's bit in a guard's mask. A thread that has no number yet has them all.
inline thread_local constinit uint64_t threadBit = ~uint64_t{0};
// Gives the calling thread a number, if it has none.
void adoptThread();
// Fills in the report's thread and clock, and counts it. Only one thread at a time may call this.
void stamp(protocol::Report& report);
// What a thread has done before it releases an object is ordered before what any thread does after acquiring it.
void releaseObject(const volatile void* object);
void acquireObject(const volatile void* object);
// For synchronization that is not followed. From now on, each report is ordered after all earlier ones.
void orderAllThreads();

}  // namespace pitchlab::runtime
