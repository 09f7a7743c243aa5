#include "app/view/traffic/heat.hpp"

#include <algorithm>

#include "core/analysis/traffic/traffic_text.hpp"

namespace pitchlab {

Colour heatColour(const TrafficCount& count) {
  if (count.ratio() >= 4) return theme().alarm;
  return count.ratio() >= 1.5 ? theme().highlight : theme().read;
}

std::vector<LineHeat> heatOf(const LaunchTraffic& traffic) {
  std::vector<LineHeat> lines;
  double worstRatio = 0;
  double busiest = 0;
  for (const LineTraffic& each : traffic.lines) {
    if (each.line() <= 0) continue;
    if (lines.empty() || lines.back().line != each.line()) {
      lines.emplace_back().line = each.line();
      worstRatio = 0;
    }
    LineHeat& heat = lines.back();
    heat.share += static_cast<double>(each.total.count);
    heat.text += (heat.text.empty() ? "" : "\n") + trafficText(each.kind(), each.total);
    busiest = std::max(busiest, heat.share);
    if (each.total.ratio() <= worstRatio) continue;
    worstRatio = each.total.ratio();
    heat.colour = heatColour(each.total);
    heat.label = ratioText(each.total);
  }
  for (LineHeat& heat : lines) heat.share /= busiest;
  return lines;
}

}  // namespace pitchlab
