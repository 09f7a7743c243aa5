#pragma once

#include "app/figure/tutorial/tutorial.hpp"

namespace pitchlab {

// Gives each figure a link that opens the scene on that site, as the figure shows it. A scene that is too long for that
// is offered as a file. Throws InputError.
void addLiveLinks(Chapter& chapter, std::string_view site, const Backends& backends);

}  // namespace pitchlab
