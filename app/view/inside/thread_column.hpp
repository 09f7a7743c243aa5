#pragma once

#include "app/view/stage.hpp"

namespace pitchlab {

inline constexpr double kThreadColumnWidth = 276;

// What can be clicked in the column, and where it ends.
struct ThreadColumn {
  // A row of the trail.
  struct Link {
    Box box;
    size_t moment = 0;
    int thread = 0;
  };

  // Threads lie in rows of 32 lanes, one for each warp.
  Box lanes;
  Point laneSize;
  std::vector<Link> links;
  double bottom = 0;

  std::optional<int> threadAt(Point point) const;
};

// For the thread in focus at the moment on show: which lanes are active, what the thread has just read and written, its
// variables, and the trail of the value that was asked about. What has no room above the box's bottom is left out.
ThreadColumn drawThreadColumn(Picture& picture, const Subject& subject, const View& view, const Box& box);

}  // namespace pitchlab
