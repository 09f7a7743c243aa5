#pragma once

#include "app/ui/shell/platform.hpp"

namespace pitchlab {

// Lists the scenes and lessons of the page's site, and goes to the one that is chosen.
void showPublished(const BrowserPage& page);

}  // namespace pitchlab
