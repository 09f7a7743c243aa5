#pragma once

#include "app/view/drawing/geometry.hpp"
#include "core/engine/kernel/launch_progress.hpp"

namespace pitchlab {

inline constexpr double kProgressHeight = 34;

// A bar for the running launch's blocks, with its text below. It takes no room in ImGui's layout.
void drawProgressBar(const LaunchProgress::Glance& progress, Point corner, double width);

}  // namespace pitchlab
