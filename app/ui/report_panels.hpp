#pragma once

#include "app/ui/workspace.hpp"

// The two panels below the picture. Both describe the subject, so they always agree with the picture.
namespace pitchlab {

void codePanel(Workspace& workspace, const Subject& subject);
void accountPanel(const Subject& subject);

}  // namespace pitchlab
