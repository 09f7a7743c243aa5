#include <cmath>
#include <nlohmann/json.hpp>

#include "app/cli/report/comparison_report.hpp"
#include "app/cli/report/run_report.hpp"
#include "core/edit/text/diff.hpp"
#include "core/engine/kernel/traffic/launch_traffic.hpp"
#include "core/scene/host_events.hpp"
#include "core/scene/scene_file.hpp"

namespace pitchlab {
namespace {

using Json = nlohmann::ordered_json;

constexpr Bytes kLargestListedBuffer{int64_t{1} << 20};

// Two digits a byte, and "??" for a byte that was never written.
std::string hexOf(const Contents& contents) {
  constexpr std::string_view kDigits = "0123456789abcdef";
  std::string hex(contents.size().asSize() * 2, '?');
  for (Bytes offset; offset < contents.size(); offset = offset + Bytes(1)) {
    if (!contents.isWritten(offset)) continue;
    hex[offset.asSize() * 2] = kDigits[*contents.at(offset) / 16U];
    hex[offset.asSize() * 2 + 1] = kDigits[*contents.at(offset) % 16U];
  }
  return hex;
}

// Each run of bytes that are uncertain in that way, as its first byte and one past its last.
Json rangesOf(const Contents& contents, bool Uncertainty::* doubt) {
  Json ranges = Json::array();
  if (!(contents.uncertaintyIn(Bytes(0), contents.size()).*doubt)) return ranges;
  // The bytes of a large buffer are not listed either.
  if (contents.size() > kLargestListedBuffer) return Json::array({Json::array({0, contents.size().count})});
  for (int64_t at = 0; at < contents.size().count; ++at) {
    if (!(contents.uncertaintyIn(Bytes(at)).*doubt)) continue;
    if (ranges.empty() || ranges.back()[1] != at) ranges.push_back({at, at});
    ranges.back()[1] = at + 1;
  }
  return ranges;
}

std::string outputOf(const Trace& trace) {
  std::string output;
  for (const StepResult& step : trace.steps) output += step.output;
  return output;
}

// For a finding in a kernel: the thread that it is about, and the bytes.
void addThread(Json& json, const Finding& finding, const Launch& launch, const Plan& plan) {
  constexpr size_t kMostRegions = 64;
  if (!finding.thread) return;
  json["blockIdx"] = indexIn(launch.grid, finding.thread->block);
  json["threadIdx"] = indexIn(launch.block, finding.thread->thread);
  json["cells"] = Json::array();
  for (const auto& [buffer, region] : std::span(finding.cells).first(std::min(finding.cells.size(), kMostRegions))) {
    json["cells"].push_back({{"buffer", plan.buffers[buffer.value_or(0)].name},
                             {"offset", region.offset.count},
                             {"extent", {region.width.count, region.height, region.depth}},
                             {"pitch", region.pitch.count},
                             {"slicePitch", region.slicePitch.count}});
  }
}

// A recorded program's source is all of its files in a row, so a line is given within its own file.
void addLine(Json& json, int line, const Recording* recording) {
  json["line"] = recording != nullptr ? recording->lineInFile(line) : line;
  if (recording != nullptr) json["file"] = recording->fileOf(line).name;
}

// Adds what only a recorded program has. The program itself only ever runs on the model.
void addProgram(Json& json, const Scene& scene) {
  for (size_t i = 0; i < scene.steps.size(); ++i) {
    const Shared<RecordedCall>& recorded = scene.steps[i].recorded;
    if (recorded) json["steps"][i]["call"] = recorded->call;
    if (recorded && recorded->line > 0) addLine(json["steps"][i], recorded->line, scene.recording.get());
  }
  const Ending& ending = scene.recording->ending;
  json["stdout"] = outputOf(scene, "");
  json["program"] = {{"backend", backendName(Backend::Model)},
                     {"stderr", outputOf(scene, kErrorStream)},
                     {"ending", Ending::kReasons.at(static_cast<size_t>(ending.reason))}};
  if (ending.reason == Ending::Reason::Exit) json["program"]["exitStatus"] = ending.number;
}

Json stepsJson(const Trace& trace) {
  Json steps = Json::array();
  for (size_t i = 0; i < trace.steps.size(); ++i) {
    Json step{{"status", trace.steps[i].status}};
    if (trace.verdict(i).isUndefined()) step["undefined"] = true;
    if (trace.verdict(i).mayWritePartly) step["mayWritePartly"] = true;
    if (trace.steps[i].ranOn != trace.backend) step["backend"] = backendName(trace.steps[i].ranOn);
    steps.push_back(std::move(step));
  }
  return steps;
}

// Adds what each launch asked of memory, and how long a GPU took for it.
void addTraffic(Json& steps, const Trace& trace) {
  for (size_t i = 0; i < trace.steps.size(); ++i) {
    Json& step = steps[i];
    if (const std::optional<float>& time = trace.steps[i].milliseconds)
      step["gpuMicroseconds"] = std::lround(*time * 1000);
    const LaunchTraffic* traffic = trafficAt(trace.launches, i);
    if (traffic == nullptr) continue;
    for (const TrafficKind kind : kTrafficKinds) {
      const TrafficCount total = traffic->totalOf(kind);
      step["traffic"][nameOf(kind)] = total.count;
      step["idealTraffic"][nameOf(kind)] = total.ideal;
    }
    step["trafficByLine"] = Json::array();
    for (const LineTraffic& each : traffic->lines) {
      Json line;
      addLine(line, each.line(), trace.plan.recording.get());
      line.update({{"access", nameOf(each.kind())},
                   {"requests", each.total.requests},
                   {"count", each.total.count},
                   {"ideal", each.total.ideal}});
      step["trafficByLine"].push_back(std::move(line));
    }
  }
}

// The buffers that are alive after the last step, by name.
Json buffersJson(const Trace& trace) {
  Json::object_t buffers;
  buffers.reserve(trace.buffers.size());
  for (BufferId id = 0; id < trace.buffers.size(); ++id) {
    if (!trace.isAlive(id)) continue;
    const Buffer& buffer = trace.plan.buffers[id];
    const BufferState& state = trace.buffers[id];
    Json json;
    if (buffer.isPitched) json["pitch"] = buffer.layout.pitch.count;
    if (buffer.size > kLargestListedBuffer) {
      json["size"] = buffer.size.count;
    } else {
      json["bytes"] = hexOf(state.contents);
    }
    for (const auto& [key, doubt] :
         {std::pair("approximate", &Uncertainty::isApproximate), {"varying", &Uncertainty::isVarying}}) {
      if (Json ranges = rangesOf(state.contents, doubt); !ranges.empty()) json[key] = std::move(ranges);
    }
    if (state.holdsModelResult) json["backend"] = backendName(Backend::Model);
    buffers.emplace_back(buffer.name, std::move(json));
  }
  return buffers;
}

Json findingsJson(const std::vector<Finding>& findings, const Scene& scene, const Plan& plan) {
  Json list = Json::array();
  for (const Finding& finding : findings) {
    Json json{{"kind", nameOf(finding.kind)}, {"severity", severityName(finding.severity)}};
    if (finding.step) json["step"] = *finding.step + 1;
    if (finding.line > 0) addLine(json, finding.line, plan.recording.get());
    json["message"] = finding.message;
    const PlannedStep* step = finding.step ? &plan.steps[*finding.step] : nullptr;
    if (step != nullptr && finding.argument) {
      if (const Parameter* argument = step->call().find(*finding.argument)) json["argument"] = argument->label();
    }
    if (finding.fix) json["fix"] = finding.fix->label;
    if (finding.fix && !finding.fix->edits.empty()) json["diff"] = unifiedDiff(scene, finding.fix->edits);
    if (step != nullptr && step->as<Launch>() != nullptr) addThread(json, finding, *step->as<Launch>(), plan);
    list.push_back(std::move(json));
  }
  return list;
}

// A file's name need not be UTF-8, so bad bytes are replaced.
std::string oneLine(const Json& json) { return json.dump(-1, ' ', false, Json::error_handler_t::replace) + "\n"; }

}  // namespace

std::string jsonReport(const std::string& file, const Scene& scene, const SceneRun& run,
                       const std::vector<Finding>& findings, const CellComparison* comparison) {
  Json json{{"file", file},
            {"backend", backendName(run.trace.backend)},
            {"steps", stepsJson(run.trace)},
            {"buffers", buffersJson(run.trace)},
            {"findings", findingsJson(findings, scene, run.trace.plan)},
            {"stdout", outputOf(run.trace)}};
  addTraffic(json["steps"], run.trace);
  if (scene.recording) addProgram(json, scene);
  if (comparison != nullptr) json["comparison"] = comparisonJson(*comparison, run.trace.plan, run.trace.launches);
  if (!run.trace.disagreements.empty()) json["disagreements"] = run.trace.disagreements;
  if (!run.gpuFailure.empty()) json["gpuFailure"] = run.gpuFailure;
  return oneLine(json);
}

std::string jsonRecording(const std::string& id, const Scene& scene, const Trace& trace) {
  Json expected{{"steps", stepsJson(trace)}, {"buffers", buffersJson(trace)}};
  if (!outputOf(trace).empty()) expected["stdout"] = outputOf(trace);
  return oneLine({{"id", id}, {"scene", Json::parse(sceneToJson(scene))}, {"expect", expected}});
}

std::string jsonRecording(const InstructionResults& results) {
  std::string lines;
  for (const auto& [spelling, bits] : results) {
    Json line{{"instruction", spelling}};
    // Approximate results are compared within a tolerance, which a digest would not allow.
    if (isApproximateInstruction(spelling)) {
      for (size_t i = 0; i < bits.size(); i += kRecordedStep) line["sample"].push_back(bits[i]);
    } else {
      line["digest"] = digestOf(bits);
    }
    lines += oneLine(line);
  }
  return lines;
}

std::string jsonError(const std::string& file, const std::string& error) {
  return oneLine({{"file", file}, {"error", error}});
}

}  // namespace pitchlab
