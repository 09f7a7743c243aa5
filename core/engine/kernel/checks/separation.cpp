#include "core/engine/kernel/checks/separation.hpp"

namespace pitchlab {

void SeparationCheck::checkInBlock(const WarpAccess& access, GlobalObject& object) const {
  // The stamps alone must tell, so no hand-over counts.
  CurrentAccess current = currentAccess(access);
  current.outlivesBlocks = false;
  current.handOvers = nullptr;
  const bool isApart =
      access.action() != ptx::Action::Texture && object.blockLog &&
      object.blockLog->enter(access.place, access.size(), access.lanes, writesMemory(access.action()), current);
  if (!isApart) execution().lookCloser(object, Logging::Full);
}

void SeparationCheck::chooseWay(GlobalObject& object, int way) const {
  int chosen = 0;
  if (!object.common->way.compare_exchange_strong(chosen, way) && chosen != way)
    execution().lookCloser(object, Logging::Full);
  object.way = way;
}

// If the attempt runs in order anyway and nothing has come to the object yet, it need not start again.
void SeparationCheck::logFully(GlobalObject& object) const {
  if (!execution().logging.logsWritesFully || object.way != 0) execution().lookCloser(object, Logging::Full);
  object.logging = execution().logging.raised[object.id] = Logging::Full;
  object.log = AccessLog(object.size, object.granule());
}

}  // namespace pitchlab
