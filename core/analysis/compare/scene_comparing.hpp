#pragma once

#include "core/analysis/compare/cell_comparison.hpp"
#include "core/analysis/findings/findings.hpp"

namespace pitchlab {

// A whole scene that has run. Comparing may need a buffer as it was after any step, and runs the scene up to there on
// the model if it must.
struct ComparedScene {
  const Scene& scene;
  const Plan& plan;
  const LaunchReports& launches;
  // A run of some first steps of this very scene, with its memory. May be null.
  const Trace* memory = nullptr;
  // For such a run, with any earlier ones to take results from.
  RunControl control = {};
};

// Compares what the user has asked for, if anything, and each result of a program that disagreed with its evident
// reference. Their findings replace those of any earlier comparison. Gives null if nothing was asked for.
std::shared_ptr<const CellComparison> compareScene(const ComparedScene& compared,
                                                   const std::optional<Expectation>& asked,
                                                   std::vector<Finding>& findings);

}  // namespace pitchlab
