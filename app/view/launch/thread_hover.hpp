#pragma once

#include "app/view/hover.hpp"

namespace pitchlab {

// Adds the thread and the line that touched a cell in the launch on show, and the cells that its value came from.
void explainAccess(Hover& hover, const Subject& subject, const ThreadView& threads);

// What the picked thread, warp or block did. Each part may be empty.
struct PickAccount {
  std::string who;
  std::string read = {};
  std::string written = {};
  std::string remark = {};
};
std::optional<PickAccount> accountOfPick(const Subject& subject, const ThreadView& threads);

}  // namespace pitchlab
