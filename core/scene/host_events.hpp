#pragma once

#include "core/scene/scene.hpp"

namespace pitchlab {

// What an event has in place of a call if it is output to stderr.
inline constexpr std::string_view kErrorStream = "stderr";
// The same for the end of its input. The text says whether there was none at all.
inline constexpr std::string_view kInputStream = "stdin";
inline constexpr std::string_view kInputEnded = "EOF";
inline constexpr std::string_view kInputWasEmpty = "EOF (0 bytes)";
inline bool isOutput(const HostEvent& event) { return event.call.empty() || event.call == kErrorStream; }

// What a recorded program did before that step. One past the last step gives what came at the end.
const std::vector<HostEvent>& eventsBefore(const Scene& scene, size_t step);
// All that it wrote to a stream. An empty name stands for stdout.
std::string outputOf(const Scene& scene, std::string_view stream);

}  // namespace pitchlab
