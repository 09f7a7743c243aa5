#include "app/view/inside/inside_view.hpp"

#include "core/engine/kernel/steps/block_steps.hpp"

namespace pitchlab {

bool InsideView::hasMoment() const { return block != nullptr && !block->moments.empty(); }

int InsideView::line() const { return isStepping() && hasMoment() ? block->moments[shownMoment()].line : 0; }

size_t InsideView::shownMoment() const {
  const size_t last = block->moments.size() - 1;
  return std::min(moment.value_or(last), last);
}

}  // namespace pitchlab
