#pragma once

#include "core/scene/scene.hpp"

namespace pitchlab {

// Puts `steps` in the place of `removed` steps, starting at `at`.
struct Splice {
  size_t at = 0;
  size_t removed = 0;
  std::vector<Step> steps;
};

// An edit that is on offer, such as a finding's fix. Its splices count the steps as they were, in rising order.
struct Change {
  std::string label;
  std::vector<Splice> splices;

  Scene appliedTo(Scene scene) const;
  // Where the steps that stand for `step` lie afterwards: the first, and one past the last.
  std::pair<size_t, size_t> placeOf(size_t step) const;
};

// Keeps the note and the unknown fields of the step that is replaced.
Splice replacing(const Scene& scene, size_t step, std::vector<Step> steps);

}  // namespace pitchlab
