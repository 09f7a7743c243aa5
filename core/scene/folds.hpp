#pragma once

#include <span>

#include "core/scene/scene.hpp"

namespace pitchlab {

// The rounds of a loop between its first and its last, which a timeline shows as one row.
struct FoldedRounds {
  size_t first = 0;
  // One past its last step.
  size_t end = 0;
  int64_t rounds = 0;

  bool operator==(const FoldedRounds&) const = default;
};

// In rising order, and none inside another. A program's steps repeat if the same calls come from the same lines, and a
// scene's if they are written alike. The rounds that stay in sight have their own inner loops folded.
std::vector<FoldedRounds> foldsOf(const Scene& scene);

// "Steps 5 to 1002: 998 more rounds"
std::string foldText(const FoldedRounds& fold);

// Null if the step is in none.
const FoldedRounds* foldAround(std::span<const FoldedRounds> folds, size_t step);

}  // namespace pitchlab
