#pragma once

#include "core/analysis/findings/findings.hpp"
#include "core/scene/json_parser.hpp"

// What a challenge or an assignment asks of a run, besides the right bytes. docs/lesson-format.md describes the fields.
namespace pitchlab {

// As a bound on traffic: whatever the solution needs at the same size.
inline constexpr std::string_view kAsTheSolution = "solution";

struct RunLimits {
  // Kinds of finding that it may not have, however mild.
  std::vector<FindingKind> forbidden;
  bool forbidsWarnings = false;
  // For all launches together: empty, kAsTheSolution, or an integer expression with the solution's defines.
  std::string sectors;
  std::string wavefronts;
  // Calls that it must make, by their names in a scene.
  std::vector<std::string> calls;
  // Whether some copy must be free to run while some kernel does.
  bool needsOverlap = false;
  // Whether some kernel must use shared memory.
  bool needsShared = false;

  bool operator==(const RunLimits&) const = default;
};

// The bounds on traffic as numbers, for one size.
struct TrafficBounds {
  std::optional<int64_t> sectors;
  std::optional<int64_t> wavefronts;
};

// From {"no": ["race", "warning"], "sectors": "solution", "wavefronts": "W*H/16"} and the like. Throws InputError.
RunLimits runLimitsFromJson(const Json& json);
Json runLimitsToJson(const RunLimits& limits);

// From the solution and its run at one size. Throws InputError for an expression that has no value.
TrafficBounds boundsOf(const RunLimits& limits, const Scene& solution, const Trace& trace);

// The first limit that a run breaks, with the line to blame and what would help. Empty if it keeps them all.
std::optional<std::string> brokenLimit(const RunLimits& limits, const TrafficBounds& bounds, const Scene& scene,
                                       const Trace& trace, std::span<const Finding> findings);

}  // namespace pitchlab
