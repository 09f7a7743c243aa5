#include "core/backends/race/race.hpp"

#include <algorithm>
#include <cmath>

#include "core/base/text.hpp"
#include "core/formats/race/results.hpp"
#include "core/formats/race/shapes.hpp"

namespace pitchlab {
namespace {

// A slow contestant stops at the fewest, once it has had its time.
constexpr size_t kMostRuns = 21;
constexpr size_t kFewestRuns = 3;
constexpr double kSecondsEach = 0.15;
// A shorter run is the mean of several, since reading the clock takes time too.
constexpr double kShortestRun = 50e-6;
constexpr int64_t kMostRepeats = 4096;
// One call a row takes seconds beyond these.
constexpr int64_t kMostRowsAsked = 1 << 20;
constexpr int64_t kMostRowsSwept = 1 << 14;

void measure(RaceResult& result, RaceTrack& track, const std::stop_token& stop) {
  const Contestant contestant = result.contestant;
  int64_t repeats = 1;
  const auto run = [&] { return track.time(contestant, repeats); };

  // The first run is checked, and then the runs are made long enough to time.
  track.prepare(contestant);
  double warmUp = run();
  result.hasWrongBytes = !track.hasRightBytes(contestant);
  if (result.hasWrongBytes) throw InputError(tr("race.wrong_bytes"));
  if (warmUp < kSecondsEach) warmUp = run();
  while (warmUp < kShortestRun && repeats < kMostRepeats) {
    repeats *= 4;
    warmUp = run();
  }

  // The median and the quartiles of several runs.
  std::vector<double> times;
  double spent = 0;
  while (times.size() < kMostRuns && (times.size() < kFewestRuns || spent < kSecondsEach)) {
    if (stop.stop_requested()) return;
    times.push_back(run());
    spent += times.back();
  }
  std::ranges::sort(times);
  const auto quantile = [&](double share) {
    const double place = share * static_cast<double>(times.size() - 1);
    const auto below = static_cast<size_t>(place);
    return std::lerp(times[below], times[below + 1], place - std::floor(place)) / static_cast<double>(repeats);
  };
  result.runs = static_cast<int>(times.size());
  std::tie(result.low, result.median, result.high) = std::tuple(quantile(0.25), quantile(0.5), quantile(0.75));
}

RaceResult liveResult(RaceResult result, const RaceDevice& device, std::unique_ptr<RaceTrack>& track,
                      const std::stop_token& stop) {
  const int64_t mostRows = result.series == Series::Asked ? kMostRowsAsked : kMostRowsSwept;
  try {
    if (result.contestant == Contestant::PerRow && result.shape.height > mostRows)
      throw InputError(tr("race.too_many_rows", mostRows));
    if (result.contestant != Contestant::HostRows) result.device = device.name;
    if (!track && device.makeTrack != nullptr) track = device.makeTrack(result.shape, stop);
    if (!track) track = std::make_unique<RaceTrack>(result.shape);
    measure(result, *track, stop);
  } catch (const std::bad_alloc&) {
    result.failure = tr("limit.host_memory");
  } catch (const std::runtime_error& error) {
    result.failure = error.what();
  }
  return result;
}

// On the recorded shape that is nearest in width and in size.
RaceResult recordedResult(RaceResult wanted) {
  const auto distance = [&](const Lap& lap) {
    return std::abs(std::log(lap.shape.width.asReal() / wanted.shape.width.asReal())) +
           std::abs(std::log(lap.shape.size().asReal() / wanted.shape.size().asReal()));
  };
  const CopyShape nearest = std::ranges::min(lapsToRecord(), {}, distance).shape;
  for (RaceResult result : recordedResults()) {
    result.series = wanted.series;
    if (result.shape == nearest && result.contestant == wanted.contestant) return result;
  }
  wanted.failure = tr("race.not_recorded");
  return wanted;
}

}  // namespace

void runRace(const std::vector<Lap>& laps, const RaceDevice& device,
             const std::function<void(const RaceResult&)>& report, const std::stop_token& stop) {
  for (const Lap& lap : laps) {
    std::unique_ptr<RaceTrack> track;
    for (size_t i = 0; i < kContestantIds.size(); ++i) {
      RaceResult result{lap.series, static_cast<Contestant>(i), lap.shape, {}};
      const bool isLive = device.makeTrack != nullptr || result.contestant == Contestant::HostRows;
      result = isLive ? liveResult(result, device, track, stop) : recordedResult(result);
      if (stop.stop_requested()) return;
      report(result);
    }
  }
}

void replayRace(const std::vector<Lap>& laps, const std::function<void(const RaceResult&)>& report) {
  for (const Lap& lap : laps) {
    for (size_t i = 0; i < kContestantIds.size(); ++i)
      report(recordedResult({lap.series, static_cast<Contestant>(i), lap.shape, {}}));
  }
}

}  // namespace pitchlab
