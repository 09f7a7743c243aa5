#pragma once

#include <chrono>
#include <optional>

namespace pitchlab {

// Gives each Worker that has something to do a short turn. Gives how long it is until the next, if there is one.
std::optional<std::chrono::milliseconds> giveTurns();

}  // namespace pitchlab
