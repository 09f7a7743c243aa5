#pragma once

#include <memory>
#include <stop_token>
#include <vector>

#include "core/backends/race/race_track.hpp"

namespace pitchlab {

// The GPU that takes part. Without `makeTrack` there is none.
struct RaceDevice {
  std::string name = {};
  std::unique_ptr<RaceTrack> (*makeTrack)(const CopyShape& shape, const std::stop_token& stop) = nullptr;
};

// Times every contestant on every lap, and hands on each result. Without a GPU, the recording stands in for all but
// the host's memcpy. Returns early when stopped.
void runRace(const std::vector<Lap>& laps, const RaceDevice& device,
             const std::function<void(const RaceResult&)>& report, const std::stop_token& stop = {});
// The recording alone, for a browser, whose clock is too coarse to time a copy.
void replayRace(const std::vector<Lap>& laps, const std::function<void(const RaceResult&)>& report);

}  // namespace pitchlab
