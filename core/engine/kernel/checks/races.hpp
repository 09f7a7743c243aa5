#pragma once

#include "core/engine/kernel/checks/warp_access.hpp"

namespace pitchlab {

// Enters each access to global or shared memory in its object's log, and notes a race where nothing orders another
// thread's access to the same bytes with this one, and either of them writes. It also tells the hand-overs of the
// atomic and volatile accesses, which carry order from thread to thread.
class RaceCheck final : public AccessCheck {
 public:
  using AccessCheck::AccessCheck;

  // Atomic operations are logged beforehand, since the memory must know which results depend on their order.
  void before(WarpAccess& access) override {
    if (access.action() == ptx::Action::Atomic && access.memory.logging == Logging::Full)
      access.orderDependent = logUpdates(access);
  }

  void after(const WarpAccess& access) override {
    const bool isSharedStore = access.memory.space == StateSpace::Shared && access.action() == ptx::Action::Store;
    if (access.memory.isPrivate() || (access.memory.logging != Logging::Full && !isSharedStore)) return;
    if (access.action() == ptx::Action::Store) logStores(access);
    if (!writesMemory(access.action())) logReads(access);
  }

 private:
  void logReads(const WarpAccess& access) const;
  void logStores(const WarpAccess& access) const;
  // Gives the lanes whose outcome depends on the order of threads.
  LaneMask logUpdates(const WarpAccess& access) const;
  void signal(const WarpAccess& access) const;
  void note(const WarpAccess& access, size_t lane, const Conflict& conflict) const;
  void noteRace(const WarpAccess& access, size_t lane, const Conflict& conflict) const;
};

}  // namespace pitchlab
