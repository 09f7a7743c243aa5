#include "tests/support/recordings.hpp"

#include <fstream>
#include <nlohmann/json.hpp>

#include "core/scene/scene_file.hpp"
#include "tests/support/scenes.hpp"

namespace pitchlab {
namespace {

// "?{3}" stands for "??????".
std::string expanded(std::string hex) {
  for (size_t at = hex.find("?{"); at != std::string::npos; at = hex.find("?{", at)) {
    const size_t length = hex.find('}', at) + 1 - at;
    hex.replace(at, length, std::stoul(hex.substr(at + 2, length - 3)) * 2, '?');
  }
  return hex;
}

std::vector<nlohmann::json> jsonLinesOf(const std::string& group) {
  std::ifstream file("tests/recordings/" + group + ".jsonl");
  if (!file) throw std::runtime_error("run the tests in the repository's root");
  std::vector<nlohmann::json> lines;
  for (std::string line; std::getline(file, line);) lines.push_back(nlohmann::json::parse(line));
  return lines;
}

template <class List>
const auto& pick(const List& list, std::mt19937& random) {
  return list[random() % list.size()];
}

std::string wildText(const Parameter& parameter, const std::vector<std::string>& names, std::mt19937& random) {
  static const std::vector<std::string> numbers{"0",
                                                "1",
                                                "2",
                                                "3",
                                                "7",
                                                "31",
                                                "48",
                                                "511",
                                                "513",
                                                "4096",
                                                "65537",
                                                "2147483647",
                                                "2147483648",
                                                "4294967297",
                                                "1099511627776",
                                                "4611686018427387904",
                                                "9223372036854775806"};
  if (parameter.kind == Kind::Choice) return std::string(pick(choicesFor(parameter.slot.role), random));
  if (parameter.kind == Kind::Integer) return pick(numbers, random);
  const std::string& name = pick(names, random);
  return random() % 2 == 0 ? name : "(char*)" + name + (random() % 3 == 0 ? " - " : " + ") + pick(numbers, random);
}

}  // namespace

const std::vector<std::string>& recordingGroups() {
  static const std::vector<std::string> groups{"linear",         "copy2d",     "driver2d",       "memset2d",
                                               "arrays",         "copy3d",     "texture-point",  "texture-linear",
                                               "texture-errors", "edge-calls", "edge-textures",  "symbols",
                                               "verify",         "kernels",    "verify-kernels", "verify-arrays"};
  return groups;
}

std::vector<GpuRecording> loadRecordings(const std::string& group) {
  std::vector<GpuRecording> recordings;
  for (const nlohmann::json& json : jsonLinesOf(group)) {
    GpuRecording& recording = recordings.emplace_back();
    recording.id = json["id"];
    recording.scene = compiled(must(parseScene(json["scene"].dump())));
    recording.output = json["expect"].value("stdout", "");
    for (const auto& step : json["expect"]["steps"]) recording.statuses.push_back(step["status"]);
    for (const auto& [name, buffer] : json["expect"]["buffers"].items()) {
      if (buffer.contains("bytes")) recording.bytes[name] = expanded(buffer["bytes"]);
      if (buffer.contains("pitch")) recording.pitches[name] = buffer["pitch"];
    }
  }
  return recordings;
}

std::map<std::string, RecordedInstruction> loadInstructionRecordings() {
  std::map<std::string, RecordedInstruction> recorded;
  for (const nlohmann::json& json : jsonLinesOf("instructions"))
    recorded[json["instruction"]] = {json.value("digest", ""), json.value("sample", std::vector<uint64_t>())};
  return recorded;
}

std::vector<GpuRecording> allRecordings() {
  std::vector<GpuRecording> all;
  for (const std::string& group : recordingGroups()) {
    for (GpuRecording& recording : loadRecordings(group)) all.push_back(std::move(recording));
  }
  return all;
}

Scene withWildArguments(Scene scene, std::mt19937& random) {
  std::vector<std::string> names{"NULL"};
  for (const Step& step : scene.steps) {
    if (step.call->family == Family::Allocate) names.insert(names.end(), 3, step.field("name"));
  }
  for (auto changes = 1 + random() % 3; changes > 0;) {
    Step& step = scene.steps[scene.steps.size() - 1 - random() % std::min<size_t>(scene.steps.size(), 2)];
    const Parameter& parameter = pick(step.call->parameters, random);
    const Kind kind = parameter.kind;
    if (kind != Kind::Integer && kind != Kind::Choice && kind != Kind::Pointer && kind != Kind::Array) continue;
    const std::string text = wildText(parameter, names, random);
    // A wild grid or loop count would only use up the instruction budget, which takes minutes.
    if (step.call->family != Family::Launch || text.size() <= 2 || kind != Kind::Integer)
      step.set(parameter.path, text);
    --changes;
  }
  if (random() % 5 == 0) {
    Step release;
    release.call = &callInfo(random() % 2 == 0 ? CallId::CudaFree : CallId::CudaFreeArray);
    release.set(release.call->parameters.front().path, pick(names, random));
    scene.steps.insert(scene.steps.end() - 1, 1 + random() % 2, release);
  }
  return scene;
}

}  // namespace pitchlab
