#pragma once

#include "core/edit/change.hpp"
#include "core/engine/order/order.hpp"

namespace pitchlab {

// One clash in its scene.
struct ClashContext {
  const Scene& scene;
  const Plan& plan;
  const Order& order;
  const Clash& clash;

  const Lane& laneOf(size_t step) const { return order.lanes[order.steps[step].lane]; }
  // In a recorded program, and else 0.
  int lineOf(size_t step) const { return scene.steps[step].recorded ? scene.steps[step].recorded->line : 0; }
  // "line 12" in a program, and "step 3" in a scene.
  std::string placeOf(size_t step) const;
  // The record of an event that the later step does wait for, but that was made before the earlier one was queued.
  std::optional<size_t> earlyRecord() const;
  // Whether a program destroys some stream between the two steps. That is no step, so it is not known which.
  bool destroysStream() const;
  // Whether the step is the work of a graph's node.
  bool isInGraph(size_t step) const {
    const std::optional<StreamId> stream = laneOf(step).stream;
    return stream && plan.streams[*stream].isOfGraph;
  }
  // Both steps come from one launch of a graph.
  bool lacksEdge() const;
  // The first step of the graph's launch that this one comes from.
  size_t launchOfGraph(size_t step) const;
};

// What clashes, and why nothing orders it.
std::string clashText(const ClashContext& context);

// Synchronizations that might mend it, the one that holds up least first. Each label gives the code and its place.
std::vector<Change> synchronizationsFor(const ClashContext& context);

}  // namespace pitchlab
