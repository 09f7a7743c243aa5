#pragma once

#include "app/ui/shell/workspace.hpp"

namespace pitchlab {

// Puts another run of the open program in its place. The user keeps the step, even if steps have come or gone before
// it, and all of the view and the selection that still has a meaning. Gives false if the step is gone.
bool showRunInPlace(Workspace& workspace, const Scene& scene);

}  // namespace pitchlab
