#pragma once

#include "app/view/drawing/picture.hpp"
#include "core/engine/order/order.hpp"
#include "core/scene/folds.hpp"

// The timeline with a lane for each stream and host thread. Steps stand in the order of their calls, so the distance
// between two says nothing about time. An arrow leads to a step from the one that it waits for, and a red line joins
// two that clash.
namespace pitchlab {

// 0 for a scene that keeps to the default stream and has no clash, since its lanes would tell nothing.
double heightOfLanes(const Order& order);

struct StepBox {
  size_t step = 0;
  Box box;
  // Set if the box stands for the rounds of a loop. The step is then one of their first.
  const FoldedRounds* fold = nullptr;
};

// As many steps around the current one as fit. Gives where each is drawn. A fold gets one box, unless the
// current step is in it.
std::vector<StepBox> drawLanes(Picture& picture, const Box& box, const Scene& scene, const Order& order,
                               std::span<const FoldedRounds> folds, size_t current);

}  // namespace pitchlab
