#pragma once

#include "core/backends/recorder/session.hpp"

// Keeps the model's host buffers and the program's own memory alike.
namespace pitchlab {

// What a call is about to do with a pointer.
struct PointerUse {
  // From the pointer to the last byte.
  Bytes reach{1};
  bool expectsDevice = false;
  // False for a pointer that is only part of something: a member, or data.
  bool isArgument = true;
};

// Host memory becomes a buffer when a call first meets it. An address that leads nowhere gives a wild pointer.
Pointer pointerAt(Session& session, CallStack& stack, Address address, const PointerUse& use);
// If it is the device's, or pinned.
std::optional<Pointer> knownPointerAt(Session& session, Address address);
// The buffer of such a pointer, or null.
const Buffer* knownBufferAt(Session& session, Address address);
// The variable that points to this memory.
std::optional<HostObject> holderOf(CallStack& stack, Address start, Bytes size);

// Records what host code has written to that part of the buffer since it was last looked at.
void takeHostWrites(Session& session, CallStack& stack, BufferId id, Bytes from, Bytes to);
// The other way. A byte that nothing defined arrives as a pattern.
void giveToHost(Session& session, BufferId id, const Region& region);
// For memory that the program and the model both reach from now on.
void share(Session& session, BufferId id, Address address);

// How many rows of their own allocation a copy that overruns this memory was probably meant for, or 0.
int64_t separateRowsBehind(Session& session, CallStack& stack, BufferId id);

}  // namespace pitchlab
