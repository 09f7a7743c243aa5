#pragma once

#include <optional>
#include <vector>

#include "core/scene/calls/region.hpp"

namespace pitchlab {

// In a list of those that a launch read or wrote of one buffer.
inline constexpr size_t kMostRegions = 4096;

// Takes runs of bytes in rising order, and joins those that repeat at even distances into rows, and rows into slices.
// Beyond a few thousand regions, the last one grows to hold the rest.
class RegionList {
 public:
  // Gaps shorter than `smallestGap` are closed.
  explicit RegionList(Bytes smallestGap = Bytes(1)) : smallestGap_(smallestGap) {}

  void add(Bytes start, Bytes end);
  std::vector<Region> finish();

 private:
  void closeRun();
  void closeRows();

  Bytes smallestGap_;
  std::optional<Region> run_;
  std::optional<Region> rows_;
  std::vector<Region> regions_;
};

}  // namespace pitchlab
