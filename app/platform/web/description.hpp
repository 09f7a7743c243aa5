#pragma once

#include "app/ui/shell/application.hpp"
#include "core/scene/json_parser.hpp"

namespace pitchlab {

// What the window shows and where its controls are, for a script that drives the page. `scale` turns the interface's
// pixels into those of the page.
Json descriptionOf(Application& application, double scale);

}  // namespace pitchlab
