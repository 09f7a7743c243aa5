#pragma once

#include "core/backends/recorder/session.hpp"

namespace pitchlab {

// For the first report after the program has met the end of its input. Notes that as an event, unless the program only
// waits for a key.
void noteEndedInput(Session& session, protocol::Input input);

}  // namespace pitchlab
