// Writes a scene's JSON. The layout is made here and not by the library, to keep each step on one line, with its
// fields in the order of the call's parameters.
#include <algorithm>
#include <cmath>
#include <nlohmann/json.hpp>

#include "core/base/limits.hpp"
#include "core/base/numbers.hpp"
#include "core/base/packed_bytes.hpp"
#include "core/base/text.hpp"
#include "core/scene/calls/call.hpp"
#include "core/scene/recording_json.hpp"
#include "core/scene/scene_file.hpp"

namespace pitchlab {
namespace {

using Items = std::vector<std::string>;

std::string jsonString(std::string_view text) {
  return nlohmann::json(text).dump(-1, ' ', false, nlohmann::json::error_handler_t::replace);
}

std::string member(std::string_view key, const std::string& json) { return jsonString(key) + ": " + json; }

std::string inlineList(const Items& items) { return "[" + joined(items, ", ") + "]"; }
std::string inlineObject(const Items& members) { return "{" + joined(members, ", ") + "}"; }

std::string listOfLines(const Items& items) {
  return items.empty() ? "[]" : "[\n    " + joined(items, ",\n    ") + "\n  ]";
}

std::string linesJson(Items lines) {
  for (std::string& line : lines) line = jsonString(line);
  return listOfLines(lines);
}

std::string realJson(double value) {
  if (!std::isfinite(value)) return jsonString(std::isnan(value) ? "nan" : exactText(value));
  // JSON readers take "-0" for the integer 0.
  return value == 0 && std::signbit(value) ? "-0.0" : exactText(value);
}

// A plain number is written as one, and any other expression in quotes.
std::string integerJson(const std::string& expression) {
  const auto literal = parseInteger(expression);
  return literal && std::to_string(*literal) == expression ? expression : jsonString(expression);
}

std::string fieldJson(const Parameter& parameter, const std::string& text) {
  if (parameter.kind == Kind::Real) {
    const auto finite = parseReal(text);
    return finite ? realJson(*finite) : jsonString(text);
  }
  if (parameter.kind == Kind::KernelArgument) {
    const auto number = nlohmann::json::parse(text, nullptr, false);
    return number.is_number() && number.dump() == text ? text : jsonString(text);
  }
  return parameter.kind == Kind::Integer ? integerJson(text) : jsonString(text);
}

void addUnknown(Items& members, const std::vector<UnknownField>& fields, std::string_view parent) {
  for (const UnknownField& field : fields) {
    if (field.parent == parent) members.push_back(member(field.key, field.json));
  }
}

// Adds a field whose parameters are its items or members, such as `extent` or `srcPtr`. A list has defaults in its
// gaps, and ends with the last item that was given.
void addParts(Items& members, const Step& step, std::string_view parent) {
  Items parts;
  size_t given = 0;
  bool isList = false;
  for (const Parameter& parameter : step.call->parameters) {
    if (parameter.parent() != parent) continue;
    isList = parameter.isListItem();
    const std::string& text = step.field(parameter.path);
    if (isList) {
      parts.push_back(fieldJson(parameter, text.empty() ? parameter.defaultText() : text));
    } else if (!text.empty()) {
      parts.push_back(member(parameter.part(), fieldJson(parameter, text)));
    }
    if (!text.empty()) given = parts.size();
  }
  parts.resize(given);
  addUnknown(parts, step.unknown, parent);
  if (!parts.empty()) members.push_back(member(parent, isList ? inlineList(parts) : inlineObject(parts)));
}

std::string valuesJson(const Values& values) {
  if (values.form == Values::Form::Index) return jsonString("index");
  if (values.form == Values::Form::Constant) {
    const std::vector<uint8_t>& exact = values.bytes.items();
    return exact.empty() ? realJson(values.constant) : exactScalarText(values.packedAs, exact.data());
  }
  if (values.form == Values::Form::Packed) {
    Items members{member("type", jsonString(ElementType{values.packedAs}.name())),
                  member("zlib", '"' + packedBytes(values.bytes.items()) + '"')};
    if (!values.omitted.items().empty())
      members.push_back(member("omitted", '"' + packedBytes(values.omitted.items()) + '"'));
    return inlineObject(members);
  }
  Items scalars;
  for (const double scalar : values.list.items()) scalars.push_back(realJson(scalar));
  return inlineList(scalars);
}

std::string coordinatesJson(const Step& step) {
  Items coordinates;
  for (const Coordinate& coordinate : step.at.items()) {
    Items axes;
    for (size_t axis = 0; axis < fetchDimensions(step.call->id); ++axis) axes.push_back(realJson(coordinate.at(axis)));
    coordinates.push_back(inlineList(axes));
  }
  return inlineList(coordinates);
}

std::string stepJson(const Step& step) {
  Items members{member("call", jsonString(step.function()))};
  std::vector<std::string_view> parentsDone;
  for (const Parameter& parameter : step.call->parameters) {
    const std::string_view parent = parameter.parent();
    if (parent.empty()) {
      const std::string& text = step.field(parameter.path);
      if (!text.empty()) members.push_back(member(parameter.path, fieldJson(parameter, text)));
    } else if (std::ranges::find(parentsDone, parent) == parentsDone.end()) {
      addParts(members, step, parent);
      parentsDone.push_back(parent);
    }
  }
  if (!step.note.empty()) members.push_back(member("note", jsonString(step.note)));
  if (step.recorded) members.push_back(member("recorded", recordedCallJson(*step.recorded)));
  addUnknown(members, step.unknown, "");
  // The long lists come last, so that they hide nothing from a reader.
  if (step.values.form != Values::Form::Unwritten) members.push_back(member("values", valuesJson(step.values)));
  if (step.call->family == Family::Fetch) members.push_back(member("at", coordinatesJson(step)));
  return inlineObject(members);
}

// Packing takes long, and a file beyond the limits could not be opened again.
void requireSavableSize(const Scene& scene) {
  Bytes unpacked;
  Bytes packed;
  for (const Step& step : scene.steps) {
    unpacked = unpacked + Bytes(std::ssize(step.values.bytes.items()));
    packed = packed + leastPackedSize(step.values.bytes.items());
  }
  if (unpacked > limits::kUnpacked || packed > limits::kSceneFile) {
    throw InputError(
        tr("limit.saving", unpacked.count >> 20, limits::kSceneFile.count >> 20, limits::kUnpacked.count >> 20));
  }
}

}  // namespace

std::string sceneToJson(const Scene& scene) {
  requireSavableSize(scene);
  Items members{member("format", std::to_string(kSceneFormat))};
  if (!scene.title.empty()) members.push_back(member("title", jsonString(scene.title)));
  Items defines;
  for (const Define& define : scene.defines) defines.push_back(member(define.name, integerJson(define.expression)));
  if (!defines.empty()) members.push_back(member("define", inlineObject(defines)));
  Items widths;
  for (const auto& [name, width] : scene.widths) widths.push_back(member(name, std::to_string(width)));
  if (!widths.empty()) members.push_back(member("widths", inlineObject(widths)));
  if (!scene.source.empty()) members.push_back(member("source", linesJson(scene.source)));
  if (scene.sourceDraft) members.push_back(member("sourceDraft", linesJson(*scene.sourceDraft)));
  if (scene.recording) members.push_back(member("recorded", recordingJson(*scene.recording)));
  std::vector<UnknownField> unknown = scene.unknown;
  // A field must not be given twice.
  if (!widths.empty()) std::erase_if(unknown, [](const UnknownField& field) { return field.key == "widths"; });
  if (scene.kernels.packed)
    std::erase_if(unknown, [](const UnknownField& field) { return field.key == "compiledKernels"; });
  addUnknown(members, unknown, "");
  Items steps;
  for (const Step& step : scene.steps) steps.push_back(stepJson(step));
  members.push_back(member("steps", listOfLines(steps)));
  if (scene.kernels.packed) members.push_back(member("compiledKernels", jsonString(*scene.kernels.packed)));
  return "{\n  " + joined(members, ",\n  ") + "\n}\n";
}

}  // namespace pitchlab
