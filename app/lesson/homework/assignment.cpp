#include "app/lesson/homework/assignment.hpp"

#include <algorithm>

#include "core/base/free_memory.hpp"
#include "core/base/packed_bytes.hpp"
#include "core/base/text.hpp"
#include "core/formats/scene_loading.hpp"
#include "core/language/expression.hpp"
#include "core/scene/scene_file.hpp"
#include "core/scene/variables.hpp"

namespace pitchlab {
namespace {

constexpr std::string_view kAssignmentField = "assignment";
constexpr std::string_view kStudentField = "student";

const std::string* sceneFieldNamed(const Scene& scene, std::string_view key) {
  const auto field = std::ranges::find(scene.unknown, key, &UnknownField::key);
  return field == scene.unknown.end() ? nullptr : &field->json;
}

Scene withSceneField(Scene scene, std::string_view key, const Json& json) {
  std::erase_if(scene.unknown, [&](const UnknownField& field) { return field.key == key; });
  scene.unknown.push_back({"", std::string(key), json.dump(-1, ' ', false, Json::error_handler_t::replace)});
  return scene;
}

Json expectedToJson(const ExpectedBuffer& expected) {
  const Table& table = *expected.table;
  Json json{{"name", expected.name},
            {"type", table.type.name()},
            {"shape", {table.width, table.height}},
            {"zlib", packedBytes(table.bytes)}};
  if (!expected.written.empty()) json["written"] = packedBytes(expected.written);
  return json;
}

ExpectedBuffer expectedFromJson(const Json& json) {
  const auto type = parseElementType(json.at("type").get<std::string>());
  if (!type) throw InputError(tr("homework.damaged"));
  Table table{*type, json.at("shape").at(0).get<int64_t>(), json.at("shape").at(1).get<int64_t>()};
  table.bytes = unpackedBytes(json.at("zlib").get<std::string>(), limits::kFile);
  std::vector<uint8_t> written;
  if (json.contains("written")) written = unpackedBytes(json["written"].get<std::string>(), limits::kFile);
  const bool fits = table.width > 0 && table.height > 0 &&
                    type->size() * table.width * table.height == Bytes(std::ssize(table.bytes));
  if (!fits || (!written.empty() && written.size() != table.scalarCount())) throw InputError(tr("homework.damaged"));
  return {json.at("name").get<std::string>(), std::make_shared<const Table>(std::move(table)), std::move(written)};
}

Json sizeTestToJson(const SizeTest& test) {
  Json json{{"size", Json::object()}, {"instructions", test.instructions}, {"memory", test.memory.count}};
  for (const Define& define : test.size) json["size"][define.name] = define.expression;
  if (test.isHidden) json["hidden"] = true;
  if (test.bounds.sectors) json["sectors"] = *test.bounds.sectors;
  if (test.bounds.wavefronts) json["wavefronts"] = *test.bounds.wavefronts;
  json["given"] = Json::parse(sceneToJson(test.given));
  for (const ExpectedBuffer& expected : test.expected) json["expected"].push_back(expectedToJson(expected));
  return json;
}

SizeTest sizeTestFromJson(const Json& json) {
  SizeTest test{{}, json.value("hidden", false), required(parseScene(json.at("given").dump()))};
  for (const auto& [name, value] : json.at("size").items()) test.size.push_back({name, value.get<std::string>()});
  for (const Json& expected : json.at("expected")) test.expected.push_back(expectedFromJson(expected));
  if (test.expected.empty()) throw InputError(tr("homework.damaged"));
  if (json.contains("sectors")) test.bounds.sectors = json["sectors"].get<int64_t>();
  if (json.contains("wavefronts")) test.bounds.wavefronts = json["wavefronts"].get<int64_t>();
  test.instructions = json.at("instructions").get<int64_t>();
  test.memory = Bytes(json.at("memory").get<int64_t>());
  return test;
}

Assignment assignmentFromJson(const Json& json) try {
  Assignment assignment;
  assignment.title = json.at("title").get<std::string>();
  assignment.task = json.at("task").get<std::string>();
  assignment.points = json.at("points").get<double>();
  assignment.isLecturers = json.value("lecturer", false);
  assignment.fixesSteps = json.value("fixedSteps", false);
  assignment.limits = runLimitsFromJson(json.at("limits"));
  if (json.contains("atol")) assignment.tolerance = {json["atol"].get<double>(), json.at("rtol").get<double>()};
  assignment.readOnly = json.at("readOnly").get<std::vector<std::string>>();
  const Json& tests = json.at("tests");
  if (tests.empty() || tests.size() > kMostSizesOfAssignment) throw InputError(tr("homework.damaged"));
  for (const Json& test : tests) assignment.tests.push_back(sizeTestFromJson(test));
  if (assignment.tests.front().isHidden) throw InputError(tr("homework.damaged"));
  return assignment;
} catch (const Json::exception&) {
  throw InputError(tr("homework.damaged"));
}

bool holdsAssignment(const std::string& path) {
  bool wasPng = false;
  const auto scene = readSceneFile(path, &wasPng);
  return scene && !wasPng && assignmentFieldOf(*scene) != nullptr;
}

}  // namespace

const FileKind kAssignmentFile{"homework.an_assignment", holdsAssignment};

ProblemSize problemSizeOf(std::string_view text) {
  ProblemSize size;
  for (const std::string_view part : splitAt(text, ",")) {
    if (trimmed(part).empty()) continue;
    const size_t sign = part.find('=');
    const std::string name(trimmed(part.substr(0, sign)));
    const auto value = sign == std::string_view::npos ? std::nullopt : Variables().tryEvaluate(part.substr(sign + 1));
    if (!value || !isUsableName(name) || std::ranges::count(size, name, &Define::name) > 0)
      throw InputError(tr("homework.bad_size", excerpt(text)));
    size.push_back({name, std::to_string(*value)});
  }
  return size;
}

std::string problemSizeText(const ProblemSize& size) {
  std::vector<std::string> parts;
  for (const Define& define : size) parts.push_back(excerpt(define.name) + " = " + excerpt(define.expression));
  return size.empty() ? tr("homework.own_size") : joined(parts, ", ");
}

// Other programs may have given the field another meaning.
const std::string* assignmentFieldOf(const Scene& scene) {
  const std::string* json = sceneFieldNamed(scene, kAssignmentField);
  return json != nullptr && json->find("\"tests\":[{") != std::string::npos ? json : nullptr;
}

Result<Assignment> readAssignment(const Scene& scene) {
  const std::string* json = assignmentFieldOf(scene);
  if (json == nullptr) return Failure{tr("homework.none")};
  return catchLackOfMemory([&] { return assignmentFromJson(Json::parse(*json)); });
}

Scene withAssignment(Scene scene, const Assignment& assignment) {
  Json json{{"title", assignment.title}, {"task", assignment.task}, {"points", assignment.points}};
  if (assignment.isLecturers) json["lecturer"] = true;
  if (assignment.fixesSteps) json["fixedSteps"] = true;
  json["limits"] = runLimitsToJson(assignment.limits);
  if (const std::optional<Tolerance>& tolerance = assignment.tolerance) {
    json["atol"] = tolerance->absolute;
    json["rtol"] = tolerance->relative;
  }
  json["readOnly"] = assignment.readOnly;
  for (const SizeTest& test : assignment.tests) json["tests"].push_back(sizeTestToJson(test));
  scene.title = assignment.title;
  return withSceneField(std::move(scene), kAssignmentField, json);
}

std::string studentOf(const Scene& scene) {
  const std::string* json = sceneFieldNamed(scene, kStudentField);
  return json != nullptr && json->starts_with('"') ? Json::parse(*json).get<std::string>() : "";
}

Scene withStudent(Scene scene, const std::string& name) {
  return name == studentOf(scene) ? scene : withSceneField(std::move(scene), kStudentField, name);
}

}  // namespace pitchlab
