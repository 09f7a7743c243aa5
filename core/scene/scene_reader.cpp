// Turns a scene's JSON into a Scene. A mistake is thrown as an InputError, and each level on the way out puts its own
// place in front, as in "step 2 (cudaMalloc): size: expected a whole number". Unknown fields are kept, never refused.
#include <algorithm>
#include <cmath>

#include "core/base/encoding.hpp"
#include "core/base/free_memory.hpp"
#include "core/base/limits.hpp"
#include "core/base/numbers.hpp"
#include "core/base/packed_bytes.hpp"
#include "core/base/text.hpp"
#include "core/language/expression.hpp"
#include "core/scene/calls/call.hpp"
#include "core/scene/json_parser.hpp"
#include "core/scene/recording_json.hpp"
#include "core/scene/scene_file.hpp"
#include "core/scene/spelling.hpp"

namespace pitchlab {
namespace {

[[noreturn]] void expected(std::string_view whatKey, const Json& found) {
  const std::string_view containerKey = found.is_array() ? "json.a_list" : "json.an_object";
  const std::string shown = found.is_structured() ? tr(containerKey) : excerpt(found.dump());
  throw InputError(tr("scene.expected", tr(whatKey), shown));
}

// Puts the field's name before any error of the work.
template <class Work>
void inField(std::string_view name, const Work& work) {
  try {
    work();
  } catch (const InputError& error) {
    throw InputError(tr("place.field", excerpt(name), error.what()));
  }
}

std::string readString(const Json& json) {
  if (!json.is_string()) expected("json.text", json);
  return json.get<std::string>();
}

double readNumber(const Json& json) {
  if (!json.is_number()) expected("json.a_number", json);
  return json.get<double>();
}

// JSON has no numbers that are not finite, so a list spells them out.
std::optional<double> listedNumber(const Json& json) {
  if (json.is_number()) return json.get<double>();
  const bool isSpelledOut = json == "nan" || json == "inf" || json == "-inf";
  return isSpelledOut ? parseAnyReal(json.get<std::string>()) : std::nullopt;
}

// Keeps all 64 bits of an integer.
std::optional<ExactNumber> listedScalar(const Json& json) {
  if (json.is_number_unsigned()) return json.get<uint64_t>();
  if (json.is_number_integer()) return json.get<int64_t>();
  return listedNumber(json);
}

// As the text of an expression.
std::string readInteger(const Json& json) {
  if (json.is_number_integer()) return json.dump();
  if (json.is_boolean()) return json.get<bool>() ? "1" : "0";
  if (json.is_number_float()) {
    const auto value = json.get<double>();
    if (std::abs(value) >= 0x1p63) throw InputError(tr("expression.overflow"));
    if (value == std::trunc(value)) return std::to_string(static_cast<int64_t>(value));
  }
  if (!json.is_string()) expected("json.an_integer", json);
  return json.get<std::string>();
}

// A list is a struct's members.
std::string readKernelArgument(const Json& json) {
  if (json.is_number()) return json.dump();
  if (!json.is_array()) return readInteger(json);
  std::vector<std::string> members;
  for (const Json& member : json) members.push_back(readKernelArgument(member));
  return "{" + joined(members, ", ") + "}";
}

std::vector<std::string> readLines(const Json& json) {
  if (!json.is_array()) expected("json.a_list", json);
  std::vector<std::string> lines;
  for (const Json& line : json) lines.push_back(readString(line));
  return lines;
}

std::string readFieldText(const Parameter& parameter, const Json& json) {
  // A border colour may spell out a NaN's bits.
  if (parameter.slot.role == Role::Border && json.is_string()) return json.get<std::string>();
  if (parameter.kind == Kind::Real) return exactText(readNumber(json));
  const bool isNullPointer = parameter.namesMemory() && json == 0;
  if (isNullPointer) return "NULL";
  if (parameter.kind == Kind::Stream && json == 0) return "0";
  const auto read = parameter.kind == Kind::Integer ? readInteger : readString;
  std::string text = parameter.kind == Kind::KernelArgument ? readKernelArgument(json) : read(json);
  if (trimmed(text).empty()) throw InputError(tr("scene.empty_field"));
  return text;
}

Values readPacked(const Json& json) {
  const auto type = parseElementType(readString(json.value("type", Json("unsigned char"))));
  if (!type) throw InputError(tr("scene.unknown_type", excerpt(json["type"].get<std::string>())));
  Values values = Values::packed(unpackedBytes(readString(json["zlib"]), limits::kUnpacked), type->scalar);
  if (values.bytes.items().size() % sizeOf(type->scalar).asSize() != 0) throw InputError(tr("scene.damaged_bytes"));
  if (json.contains("omitted")) {
    values.omitted = SharedList(unpackedBytes(readString(json["omitted"]), limits::kUnpacked));
    if (values.omitted.items().size() != (values.bytes.items().size() + 7) / 8)
      throw InputError(tr("scene.damaged_bytes"));
  }
  return values;
}

// `type` is that of the memory.
Values readValues(const Json& json, Scalar type) {
  if (json.contains("zlib")) return readPacked(json);
  if (json == "index") return {Values::Form::Index, 0, {}};
  if (json.is_number()) return Values::constantFor(type, listedScalar(json).value_or(0));
  if (!json.is_array()) expected("json.values", json);
  std::vector<ExactNumber> scalars;
  scalars.reserve(json.size());
  for (const Json& item : json) {
    const auto scalar = listedScalar(item);
    if (!scalar) inField(tr("place.item", std::ssize(scalars) + 1), [&] { expected("json.a_number", item); });
    scalars.push_back(scalar.value_or(0));
  }
  return Values::listFor(type, scalars);
}

// Planning reports a type that is missing or unknown.
Scalar scalarOfStep(const Json& step) {
  const auto type = step.find("type");
  const bool isGiven = type != step.end() && type->is_string();
  return parseElementType(isGiven ? type->get<std::string>() : "").value_or(ElementType()).scalar;
}

SharedList<Coordinate> readCoordinates(const Json& json, const CallInfo& call) {
  if (!json.is_array()) expected("json.a_list", json);
  const size_t dimensions = fetchDimensions(call.id);
  std::vector<Coordinate> coordinates;
  coordinates.reserve(json.size());
  for (const Json& item : json) {
    const bool wellFormed = item.is_array() && item.size() == dimensions &&
                            std::ranges::all_of(item, [](const Json& n) { return listedNumber(n).has_value(); });
    if (!wellFormed) {
      throw InputError(tr("scene.coordinates", std::ssize(coordinates) + 1, call.name,
                          counted("count.numbers", static_cast<int64_t>(dimensions))));
    }
    Coordinate& coordinate = coordinates.emplace_back();
    for (size_t axis = 0; axis < dimensions; ++axis) coordinate.at(axis) = listedNumber(item[axis]).value_or(0);
  }
  return SharedList(std::move(coordinates));
}

// Reads a field whose parameters are its items or members, such as `extent` or `srcPtr`.
void readParts(Step& step, const std::string& key, const Json& json) {
  const bool isList = step.call->find(key + ".0") != nullptr;
  if (isList ? !json.is_array() : !json.is_object()) expected(isList ? "json.a_list" : "json.an_object", json);
  for (const auto& [part, value] : json.items()) {
    std::string path = key;
    path.append(".").append(part);
    if (const Parameter* parameter = step.call->find(path)) {
      inField(isList ? "[" + part + "]" : part, [&] { step.set(path, readFieldText(*parameter, value)); });
    } else if (isList) {
      throw InputError(tr("scene.too_many_items", part));
    } else {
      step.unknown.push_back({key, part, value.dump()});
    }
  }
}

void readStepField(Step& step, const std::string& key, const Json& json, const Json& wholeStep) {
  const CallInfo& call = *step.call;
  const auto isPartOfField = [&](const Parameter& part) { return !key.empty() && part.parent() == key; };
  // The plain form of a copy or a memset takes no stream.
  const bool isOfOtherForm = key == "stream" && call.hasAsyncForm() && wholeStep["call"] == call.name;
  if (key == "note") {
    step.note = readString(json);
  } else if (auto recorded = key == "recorded" ? readRecordedCall(json) : std::nullopt) {
    step.recorded = Shared(std::move(*recorded));
  } else if (key == "values" && (call.id == CallId::HostWrite || call.takesValues())) {
    step.values = readValues(json, scalarOfStep(wholeStep));
  } else if (key == "values" && call.family == Family::Allocate) {
    throw InputError(tr("scene.values_on_device"));
  } else if (key == "at" && call.family == Family::Fetch) {
    step.at = readCoordinates(json, call);
  } else if (const Parameter* parameter =
                 key.find('.') == std::string::npos && !isOfOtherForm ? call.find(key) : nullptr) {
    step.set(key, readFieldText(*parameter, json));
  } else if (std::ranges::any_of(call.parameters, isPartOfField)) {
    readParts(step, key, json);
  } else {
    step.unknown.push_back({"", key, json.dump()});
  }
}

// Blames a misspelt field, if there is one.
[[noreturn]] void missing(const Json& object, const std::string& key) {
  for (const auto& [given, value] : object.items()) {
    if (!nearestName(given, {key}).empty())
      throw InputError(withSuggestion(tr("scene.unknown_field", excerpt(given)), key));
  }
  throw InputError(tr("scene.missing", key));
}

const CallInfo& readCall(const Json& step) {
  if (!step.is_object()) expected("json.an_object", step);
  if (!step.contains("call")) missing(step, "call");
  std::string name;
  inField("call", [&] { name = readString(step["call"]); });
  if (const CallInfo* call = findAnyCall(name)) return *call;
  if (const CallInfo* call = findPlainForm(name)) return *call;
  std::vector<std::string_view> names;
  for (const auto* calls : {&allCalls(), &recordedCalls()})
    std::ranges::transform(*calls, std::back_inserter(names), &CallInfo::name);
  throw InputError(withSuggestion(tr("scene.unknown_call", excerpt(name)), nearestName(name, names)));
}

Step readStep(const Json& json, int64_t number) {
  Step step;
  try {
    step.call = &readCall(json);
    // An Async form is in the default stream unless it names another.
    if (json["call"] != step.call->name) step.set("stream", "0");
    for (const auto& [key, value] : json.items()) {
      if (key != "call") inField(key, [&] { readStepField(step, key, value, json); });
    }
    if (step.call->family == Family::Fetch && !json.contains("at")) throw InputError(tr("scene.missing", "at"));
  } catch (const InputError& error) {
    throw InputError(step.call != nullptr ? tr("place.call", number, step.call->name, error.what())
                                          : tr("place.step", number, error.what()));
  }
  return step;
}

void checkFormat(const Json& json) {
  if (!json.is_object()) expected("json.a_scene", json);
  if (!json.contains("format")) missing(json, "format");
  const Json& format = json["format"];
  if (format.is_number() && format.get<double>() > kSceneFormat) {
    throw InputError(tr("scene.newer_format", format.dump(), kSceneFormat));
  }
  if (format != kSceneFormat) inField("format", [&] { expected("json.format", format); });
}

// JSON has no place for them, and saving must not lose them.
void keepComments(Json& root, const std::vector<std::string>& comments) {
  std::string key = "comments";
  while (root.contains(key) && !root[key].is_array()) key += '_';
  for (const std::string& comment : comments) root[key].push_back(decodedText(comment));
}

bool holdsWidths(const Json& json) {
  const auto isWidth = [](const Json& width) {
    return width.is_number_integer() && width > 0 && width <= limits::kBuffer.count;
  };
  return json.is_object() && std::ranges::all_of(json, isWidth);
}

// `sourceDraft`, `compiledKernels`, `widths` and `recorded` count as unknown fields unless they have the expected form,
// since a user may have given those names to fields of their own.
void readSceneField(Scene& scene, const std::string& key, const Json& json) {
  if (key == "title") {
    scene.title = readString(json);
  } else if (key == "define") {
    if (!json.is_object()) expected("json.an_object", json);
    for (const auto& [name, value] : json.items()) {
      if (!isUsableName(name)) throw InputError(tr("scene.bad_name", excerpt(name)));
      inField(name, [&] { scene.defines.push_back({name, readInteger(value)}); });
    }
  } else if (key == "source") {
    scene.source = readLines(json);
  } else if (key == "sourceDraft" && json.is_array() && std::ranges::all_of(json, &Json::is_string)) {
    scene.sourceDraft = readLines(json);
  } else if (key == "compiledKernels" && json.is_string()) {
    scene.kernels = {Shared(json.get<std::string>())};
  } else if (key == "widths" && holdsWidths(json)) {
    for (const auto& [name, width] : json.items()) scene.widths[name] = width.get<int64_t>();
  } else if (auto recording = key == "recorded" ? readRecording(json) : std::nullopt) {
    scene.recording = Shared(std::move(*recording));
  } else if (key == "steps") {
    if (!json.is_array()) expected("json.a_list", json);
  } else if (key != "format") {
    scene.unknown.push_back({"", key, json.dump()});
  }
}

}  // namespace

Result<Scene> parseScene(std::string_view json) {
  return catchLackOfMemory([&] {
    // Copies of the text, and each item of a list as JSON and as a value.
    requireMemory(Bytes(std::ssize(json)) * 4 + Bytes(64) * std::ranges::count(json, ','));
    std::string text(json);
    const std::vector<std::string> comments = makeStrictJson(text);
    Json root = parseSceneJson(text);
    checkFormat(root);
    keepComments(root, comments);
    Scene scene;
    for (const auto& [key, value] : root.items()) inField(key, [&] { readSceneField(scene, key, value); });
    if (!root.contains("steps")) missing(root, "steps");
    // A small file can unpack to far more than memory holds, so the sum is checked after each step.
    Bytes unpacked;
    for (const Json& step : root["steps"]) {
      scene.steps.push_back(readStep(step, std::ssize(scene.steps) + 1));
      unpacked = unpacked + Bytes(std::ssize(scene.steps.back().values.bytes.items()));
      if (unpacked > limits::kUnpacked) throw InputError(tr("limit.unpacked", bytesText(limits::kUnpacked)));
    }
    return scene;
  });
}

}  // namespace pitchlab
