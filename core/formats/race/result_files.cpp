#include <cmath>

#include "core/base/assets.hpp"
#include "core/base/encoding.hpp"
#include "core/base/text.hpp"
#include "core/formats/race/results.hpp"
#include "core/scene/json_parser.hpp"

namespace pitchlab {
namespace {

constexpr std::array<std::string_view, 3> kSeriesIds{"asked", "size", "width"};

Json jsonOf(const RaceResult& result) {
  const auto timed = [&](double value) { return result.runs > 0 ? Json(std::round(value * 1e4) / 1e4) : Json(); };
  return {{"series", kSeriesIds.at(static_cast<size_t>(result.series))},
          {"contestant", kContestantIds.at(static_cast<size_t>(result.contestant))},
          {"device", result.device},
          {"recorded", result.isRecorded},
          {"width", result.shape.width.count},
          {"height", result.shape.height},
          {"srcPitch", result.shape.sourcePitch.count},
          {"dstPitch", result.shape.destinationPitch.count},
          {"srcOffset", result.shape.sourceOffset.count},
          {"dstOffset", result.shape.destinationOffset.count},
          {"runs", result.runs},
          {"medianUs", timed(result.median * 1e6)},
          {"lowUs", timed(result.low * 1e6)},
          {"highUs", timed(result.high * 1e6)},
          {"gbPerS", timed(result.gigabytesPerSecond())},
          {"failure", result.failure}};
}

std::string csvField(const Json& value) {
  if (!value.is_string()) return value.is_null() ? "" : value.dump();
  return '"' + replaced(value.get<std::string>(), {{"\"", "\"\""}}) + '"';
}

std::vector<RaceResult> readRecording() {
  const Json file = Json::parse(embeddedFile("assets/race/recording.json"));
  std::vector<RaceResult> results;
  for (const Json& json : file["results"]) {
    if (json["runs"] == 0) continue;
    const auto bytes = [&](const char* key) { return Bytes(json[key].get<int64_t>()); };
    const auto seconds = [&](const char* key) { return json[key].get<double>() / 1e6; };
    const auto id = std::ranges::find(kContestantIds, json["contestant"].get<std::string>());
    results.push_back({Series::Asked,
                       static_cast<Contestant>(id - kContestantIds.begin()),
                       {bytes("width"), json["height"].get<int64_t>(), bytes("srcPitch"), bytes("dstPitch")},
                       json["device"].get<std::string>(),
                       true,
                       json["runs"].get<int>(),
                       seconds("medianUs"),
                       seconds("lowUs"),
                       seconds("highUs")});
  }
  return results;
}

bool holdsResults(const std::string& path) {
  const std::string start = startOfFile(path);
  return start.starts_with("series,contestant,") || start.starts_with("{\"results\": [\n{\"series\":");
}

}  // namespace

const FileKind kRaceFile{"file.a_race", holdsResults};

std::string resultsToCsv(const std::vector<RaceResult>& results) {
  std::vector<std::string> fields;
  const Json columns = jsonOf({});
  for (const auto& column : columns.items()) fields.push_back(column.key());
  std::string csv = joined(fields, ",") + "\n";
  for (const RaceResult& result : results) {
    std::ranges::transform(jsonOf(result), fields.begin(), csvField);
    csv += joined(fields, ",") + "\n";
  }
  return csv;
}

std::string resultsToJson(const std::vector<RaceResult>& results) {
  std::vector<std::string> lines;
  lines.reserve(results.size());
  for (const RaceResult& result : results) lines.push_back(jsonOf(result).dump());
  return "{\"results\": [\n" + joined(lines, ",\n") + "\n]}\n";
}

const std::vector<RaceResult>& recordedResults() {
  static const std::vector<RaceResult> results = readRecording();
  return results;
}

}  // namespace pitchlab
