#include "app/ui/panels/sidebar/step_rows.hpp"

#include <algorithm>

namespace pitchlab {

StepRows::StepRows(size_t steps, std::span<const FoldedRounds> folds, size_t shown,
                   const std::function<bool(const FoldedRounds&)>& isOpen)
    : shown_(shown) {
  size_t next = 0;
  for (const FoldedRounds& fold : folds) {
    addSteps(next, fold.first);
    stretches_.push_back({count_++, {fold.first, &fold}});
    next = isOpen(fold) ? fold.first : fold.end;
    if (fold.first <= shown && shown < next) addSteps(shown, shown + 1);
  }
  addSteps(next, steps);
}

void StepRows::addSteps(size_t first, size_t end) {
  if (first == end) return;
  if (first <= shown_ && shown_ < end) rowOfShown_ = count_ + shown_ - first;
  stretches_.push_back({count_, {first}});
  count_ += end - first;
}

StepRows::Row StepRows::at(size_t row) const {
  const Stretch& stretch = *std::prev(std::ranges::upper_bound(stretches_, row, {}, &Stretch::firstRow));
  return {stretch.first.step + row - stretch.firstRow, stretch.first.fold};
}

}  // namespace pitchlab
