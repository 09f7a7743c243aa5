#pragma once

#include "core/engine/kernel/checks/warp_access.hpp"
#include "core/engine/kernel/memory/global_objects.hpp"

namespace pitchlab {

// For the objects whose logging is not full: proves that threads keep apart, or else asks for a closer look. It finds
// no mistake itself. See Logging.
class SeparationCheck final : public AccessCheck {
 public:
  using AccessCheck::AccessCheck;

  // The ways to use an object. Each family and size of atomic operation is one more.
  static constexpr int kPlain = 1;
  static constexpr int kStores = 2;

  void before(WarpAccess& access) override {
    if (access.memory.logging == Logging::Full || access.lanes == 0) return;
    if (access.memory.space == StateSpace::Shared) return checkShared(access);
    checkGlobal(access, static_cast<GlobalObject&>(access.memory));
  }

 private:
  static int wayOf(const ptx::AtomicOperation& atomic) { return 16 * atomic.family + atomic.type.bytes(); }

  // The race check still logs the stores, since two of them may meet.
  void checkShared(const WarpAccess& access) const {
    auto& array = static_cast<Scratch&>(access.memory);
    const Instruction& instruction = access.issued.instruction;
    int way = access.action() == ptx::Action::Store ? kStores : kPlain;
    if (instruction.scope != ptx::Scope::None) {
      const bool commutes = instruction.atomic != nullptr && instruction.resultUse != ptx::ResultUse::Compared &&
                            instruction.atomic->family != ptx::AtomicOperation::kOrderMatters;
      if (!commutes) execution().lookCloser(array, Logging::Full);
      way = wayOf(*instruction.atomic);
      array.hasUnloggedUpdates = true;
    }
    const uint32_t barrier = execution().clock.barrier;
    if (array.wayAfter == barrier && array.way != way) execution().lookCloser(array, Logging::Full);
    array.wayAfter = barrier;
    array.way = way;
  }

  void checkGlobal(const WarpAccess& access, GlobalObject& object) const {
    const Instruction& instruction = access.issued.instruction;
    const bool isWrite = writesMemory(access.action());
    const bool isSignal = instruction.scope != ptx::Scope::None || (instruction.isVolatile && execution().handOvers);
    // An update whose result nobody reads can wait until all blocks have run.
    const bool canWait = instruction.atomic != nullptr && instruction.resultUse == ptx::ResultUse::Ignored &&
                         instruction.scope == ptx::Scope::Device && instruction.in[1] == ptx::kZero &&
                         !execution().handOvers;
    if ((isSignal && !canWait) || (isWrite && execution().logging.logsWritesFully)) return logFully(object);
    const int way = canWait ? wayOf(*instruction.atomic) : kPlain;
    if (object.way != way) [[unlikely]]
      chooseWay(object, way);
    if (canWait) return;
    if (object.blockLog) return checkInBlock(access, object);

    const size_t bytes = access.place.bytesPerRun(access.size());
    const bool hasCompany = execution().hasCompany;
    CellBits& cells = object.common->cells;
    bool isApart = !isWrite || !access.place.isRepeated;
    access.place.forEachRun(access.lanes, [&](size_t lane) {
      const size_t first = access.place.offsets[lane] >> object.cellShift;
      const size_t last = (access.place.offsets[lane] + bytes - 1) >> object.cellShift;
      CellBits::forEachLine(first, last - first + 1, isWrite,
                            [&](size_t line, uint64_t bits) { isApart &= cells.enter(line, bits, hasCompany); });
    });
    if (!isApart) execution().lookCloser(object, Logging::PerBlock);
  }

  void checkInBlock(const WarpAccess& access, GlobalObject& object) const;
  void chooseWay(GlobalObject& object, int way) const;
  void logFully(GlobalObject& object) const;
};

}  // namespace pitchlab
