#include "core/engine/kernel/region_list.hpp"

#include <algorithm>
#include <utility>

namespace pitchlab {

void RegionList::add(Bytes start, Bytes end) {
  if (run_ && start - run_->end() < smallestGap_) {
    run_->width = std::max(run_->width, end - run_->offset);
    return;
  }
  closeRun();
  run_ = Region{start, end - start};
}

// The run becomes one more row if it is as wide as the rows so far and one pitch further on.
void RegionList::closeRun() {
  if (!run_) return;
  if (rows_ && rows_->width == run_->width) {
    if (rows_->height == 1) rows_->pitch = run_->offset - rows_->offset;
    if (rows_->at({Bytes(0), rows_->height, 0}) == run_->offset) {
      ++rows_->height;
      run_.reset();
      return;
    }
  }
  closeRows();
  rows_ = std::exchange(run_, std::nullopt);
}

// The rows become one more slice of the last region in the same way.
void RegionList::closeRows() {
  if (!rows_) return;
  const Region rows = *rows_;
  rows_.reset();
  if (!regions_.empty()) {
    Region& last = regions_.back();
    const bool isAlike = last.width == rows.width && last.height == rows.height && last.pitch == rows.pitch;
    if (isAlike && last.depth == 1) last.slicePitch = rows.offset - last.offset;
    if (isAlike && last.at({Bytes(0), 0, last.depth}) == rows.offset) {
      ++last.depth;
      return;
    }
    if (regions_.size() == kMostRegions) {
      last = {last.offset, rows.end() - last.offset};
      return;
    }
  }
  regions_.push_back(rows);
}

std::vector<Region> RegionList::finish() {
  closeRun();
  closeRows();
  return std::move(regions_);
}

}  // namespace pitchlab
