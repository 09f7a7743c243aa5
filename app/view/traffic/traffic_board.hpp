#pragma once

#include "app/view/drawing/picture.hpp"
#include "app/view/traffic/traffic_view.hpp"
#include "core/analysis/subject/subject.hpp"
#include "core/engine/kernel/traffic/launch_traffic.hpp"

// The picture of a launch's traffic: its totals and its lines against the ideal, and one of its requests. Several
// launches stand in columns, with their bars on one scale.
namespace pitchlab {

inline constexpr size_t kMostLaunchesSideBySide = 4;

// A row that chooses the request on show.
struct TrafficRow {
  Box box;
  // 0 for a total.
  int line = 0;
  TrafficKind kind = TrafficKind::GlobalLoad;
  TrafficCount count;
};

// Null unless the subject's step is a launch that has run to its end.
const LaunchTraffic* trafficOnShow(const Subject& subject);
inline bool showsTraffic(const Subject& subject, const TrafficView& view) {
  return view.isOpen && trafficOnShow(subject) != nullptr;
}

// The run of all steps, also of those after the subject's.
const Trace& wholeTraceOf(const Subject& subject);
// The steps of the launches on the board, in rising order.
std::vector<size_t> launchesOnBoard(const Subject& subject, const TrafficView& view);
// The entry whose request is on show. Null if the launch touched no memory.
const LineTraffic* chosenLineOf(const LaunchTraffic& traffic, const TrafficView& view);

// Without the choices that do not suit the subject.
TrafficView trafficAsShown(const Subject& subject, TrafficView view);

// That at which nothing is left out.
double heightOfTrafficBoard(const Subject& subject, const TrafficView& view);
double heightOfStackedBoard(const Subject& subject, const TrafficView& view);
std::vector<TrafficRow> drawTrafficBoard(Picture& picture, const Subject& subject, const TrafficView& view,
                                         const Box& box, std::optional<Point> pointer = {});

}  // namespace pitchlab
