#pragma once

#include "app/view/drawing/theme.hpp"
#include "core/engine/kernel/traffic/launch_traffic.hpp"

namespace pitchlab {

// What the code's margin shows of one line's traffic.
struct LineHeat {
  int line = 0;
  // Its sectors and wavefronts, as a share of those of the launch's busiest line.
  double share = 0;
  // Both are of the kind of access that is furthest from its ideal.
  Colour colour;
  std::string label;
  // A sentence for each kind.
  std::string text;
};

std::vector<LineHeat> heatOf(const LaunchTraffic& traffic);

// Green near the ideal, then amber, and red from four times as much.
Colour heatColour(const TrafficCount& count);

}  // namespace pitchlab
