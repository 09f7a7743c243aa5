#pragma once

#include <optional>
#include <vector>

#include "core/engine/kernel/traffic/warp_request.hpp"

namespace pitchlab {

// How the user looks at a launch's traffic.
struct TrafficView {
  // It then takes the place of the buffers, at every step that is a launch.
  bool isOpen = false;
  // Whose request is on show. Where these leave a choice, or the launch has no such line, it is the worst.
  int line = 0;
  std::optional<TrafficKind> kind = {};
  // The steps of the launches that stand beside the one on show.
  std::vector<size_t> beside = {};
  // For a narrow figure: all that would stand side by side stands one below the other.
  bool isStacked = false;

  bool operator==(const TrafficView&) const = default;
};

}  // namespace pitchlab
