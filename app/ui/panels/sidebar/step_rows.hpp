#pragma once

#include <functional>

#include "core/scene/folds.hpp"

namespace pitchlab {

// The rows of the list of steps: one for each step in sight, and one at the head of each fold. The step on show has a
// row even inside a closed fold. Keeps references to the folds.
class StepRows {
 public:
  struct Row {
    size_t step = 0;
    // Null for a step's own row.
    const FoldedRounds* fold = nullptr;
  };

  StepRows(size_t steps, std::span<const FoldedRounds> folds, size_t shown,
           const std::function<bool(const FoldedRounds&)>& isOpen);

  size_t count() const { return count_; }
  Row at(size_t row) const;
  size_t rowOfShown() const { return rowOfShown_; }

 private:
  // Rows for steps that follow each other, or the one row of a fold.
  struct Stretch {
    size_t firstRow = 0;
    Row first;
  };

  void addSteps(size_t first, size_t end);

  size_t shown_;
  std::vector<Stretch> stretches_;
  size_t count_ = 0;
  size_t rowOfShown_ = 0;
};

}  // namespace pitchlab
