#pragma once

#include "app/ui/shell/badge.hpp"
#include "app/ui/shell/classroom.hpp"
#include "app/ui/shell/export_menu.hpp"
#include "app/ui/shell/link_maker.hpp"
#include "app/ui/shell/preferences.hpp"

namespace pitchlab {

void topBar(Workspace& workspace, FileCommands& files, ExportMenu& exports, LinkMaker& links, Classroom& classroom,
            Preferences& preferences, const Badge& badge);
// Those of its buttons, which also work while it is hidden.
void fileShortcuts(Workspace& workspace, FileCommands& files);

// The scene's title or file, marked if it has unsaved changes.
std::string documentTitle(const Workspace& workspace);
// For a frame in another page. Gives whether the user asks for the whole window.
bool compactBar(const Workspace& workspace, const Badge& badge);

}  // namespace pitchlab
