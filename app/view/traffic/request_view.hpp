#pragma once

#include "app/view/drawing/picture.hpp"
#include "core/analysis/traffic/traffic_text.hpp"

namespace pitchlab {

// The least that drawRequest needs in a box that is wide enough for its words to take one line.
inline constexpr double kSectorStripHeight = 62;
inline constexpr double kBankStripHeight = 96;

// One request of a warp, in words and against the sectors or the banks. A higher box shows more: the cells by name, and
// the way of each lane. The lane under `pointer` is named. The request must have a lane.
void drawRequest(Picture& picture, const RequestPlaces& places, const WarpRequest& request, const Box& box,
                 std::optional<Point> pointer = {});

// "Warp 0 of block (1, 0) reads d_in on line 12"
std::string requestTitle(const RequestPlaces& places, const WarpRequest& request);

// The first byte of each sector that a request of global memory touches, in rising order.
std::vector<uint64_t> sectorsTouchedBy(const WarpRequest& request);

// The two drawings. Each gives the lane under the pointer.
std::optional<size_t> drawSectorsOf(Picture& picture, const RequestPlaces& places, const WarpRequest& request,
                                    const Box& box, std::optional<Point> pointer);
std::optional<size_t> drawBanksOf(Picture& picture, const RequestPlaces& places, const WarpRequest& request,
                                  const Box& box, std::optional<Point> pointer);

// What a lane's bytes are drawn in.
Colour colourOfLane(const RequestPlaces& places, const WarpRequest& request, size_t lane);

}  // namespace pitchlab
