#include "core/scene/recording_json.hpp"

#include <algorithm>

#include "core/base/limits.hpp"
#include "core/base/packed_bytes.hpp"
#include "core/base/result.hpp"
#include "core/base/text.hpp"

namespace pitchlab {
namespace {

std::string dumped(const Json& json) { return json.dump(-1, ' ', false, Json::error_handler_t::replace); }

// The value of an enum, from the list of its names.
template <class Choice, size_t Count>
Choice choiceNamed(const std::array<std::string_view, Count>& names, const std::string& name) {
  const auto found = std::ranges::find(names, name);
  if (found == names.end()) throw InputError(tr("scene.damaged_recording", excerpt(name)));
  return static_cast<Choice>(found - names.begin());
}

// A size, an offset or a line. It is 0 if left out.
int64_t countIn(const Json& json, const char* key) {
  const Json count = json.value(key, Json(0));
  if (!count.is_number_integer() || count < 0 || count > limits::kBuffer.count)
    throw InputError(tr("scene.damaged_recording", key));
  return count.get<int64_t>();
}

int lineIn(const Json& json, const char* key = "line") { return static_cast<int>(countIn(json, key)); }

std::string packedText(const std::string& text) {
  return packedBytes({reinterpret_cast<const uint8_t*>(text.data()), text.size()});
}

std::string unpackedText(const Json& packed, Bytes limit) {
  const std::vector<uint8_t> bytes = unpackedBytes(packed.get_ref<const std::string&>(), limit);
  return {bytes.begin(), bytes.end()};
}

// An empty list is left out of the file, both here and in addList.
template <class Read>
auto listIn(const Json& json, const char* key, const Read& read) {
  std::vector<decltype(read(json))> items;
  if (json.contains(key)) std::ranges::transform(json[key].get_ref<const Json::array_t&>(), back_inserter(items), read);
  return items;
}

template <class Item, class Write>
void addList(Json& json, const char* key, const std::vector<Item>& items, const Write& write) {
  for (const Item& item : items) json[key].push_back(write(item));
}

std::optional<HostOverrun> overrunIn(const Json& event) {
  if (!event.contains("overrun")) return std::nullopt;
  const Json& json = event["overrun"];
  // A block of the heap may be larger than any buffer, and an offset may be negative.
  const auto bytesIn = [&](const char* key) {
    return Bytes(std::clamp(json.at(key).get<int64_t>(), -limits::kProgramMemory.count, limits::kProgramMemory.count));
  };
  return HostOverrun{json.at("name"),  bytesIn("size"),        bytesIn("offset"),
                     json.at("write"), json.at("elementName"), bytesIn("elementSize"),
                     lineIn(json),     json.at("inElements"),  json.at("index")};
}

Json overrunJson(const HostOverrun& overrun) {
  return {{"name", overrun.name},
          {"size", overrun.size.count},
          {"offset", overrun.offset.count},
          {"write", overrun.isWrite},
          {"elementName", overrun.elementName},
          {"elementSize", overrun.elementSize.count},
          {"line", overrun.allocationLine},
          {"inElements", overrun.isSizedInElements},
          {"index", overrun.isIndex}};
}

std::optional<CopiedOwner> ownerIn(const Json& parent) {
  if (!parent.contains("owner")) return std::nullopt;
  const Json& json = parent["owner"];
  return CopiedOwner{json.at("type"),
                     json.at("member"),
                     choiceNamed<CopiedOwner::Way>(CopiedOwner::kWays, json.at("way")),
                     json.at("ended"),
                     json.at("survivor"),
                     lineIn(json),
                     lineIn(json, "freeingLine")};
}

Json ownerJson(const CopiedOwner& owner) {
  return {{"type", owner.type},
          {"member", owner.member},
          {"way", CopiedOwner::kWays.at(static_cast<size_t>(owner.way))},
          {"ended", owner.ended},
          {"survivor", owner.survivor},
          {"line", owner.line},
          {"freeingLine", owner.freeingLine}};
}

KernelResources resourcesIn(const Json& kernel) {
  KernelResources resources{countIn(kernel, "registers")};
  const Json frames = kernel.value("frames", Json::object());
  for (const auto& frame : frames.items()) resources.frames[frame.key()] = Bytes(countIn(frames, frame.key().c_str()));
  return resources;
}

HostEvent readEvent(const Json& json) {
  return {lineIn(json), json.value("call", ""), json.value(json.contains("call") ? "status" : "output", ""),
          choiceNamed<HostEvent::Concern>(HostEvent::kConcerns, json.value("concern", "")), overrunIn(json)};
}

Json eventJson(const HostEvent& event) {
  if (event.call.empty()) return {{"output", event.text}};
  Json json{{"line", event.line}, {"call", event.call}, {"status", event.text}};
  if (event.concern != HostEvent::Concern::None)
    json["concern"] = HostEvent::kConcerns.at(static_cast<size_t>(event.concern));
  if (event.overrun) json["overrun"] = overrunJson(*event.overrun);
  return json;
}

std::vector<ParameterPart> readParameterParts(const Json& json) {
  return listIn(json, "parts", [](const Json& part) {
    return ParameterPart{choiceNamed<ParameterPart::Form>(ParameterPart::kForms, part.at("form")),
                         Bytes(countIn(part, "size")), Bytes(countIn(part, "offset"))};
  });
}

Json partsJson(const std::vector<ParameterPart>& parts) {
  Json json = Json::object();
  addList(json, "parts", parts, [](const ParameterPart& part) -> Json {
    return {{"form", ParameterPart::kForms.at(static_cast<size_t>(part.form))},
            {"size", part.size.count},
            {"offset", part.offset.count}};
  });
  return json;
}

Recording recordingIn(const Json& json) {
  Recording recording;
  recording.files =
      listIn(json, "files", [](const Json& file) { return Recording::File{file.at("name"), lineIn(file)}; });
  if (recording.files.empty() || !std::ranges::is_sorted(recording.files, {}, &Recording::File::firstLine))
    throw InputError(tr("scene.damaged_recording", "files"));
  recording.ptx = unpackedText(json.at("ptx"), limits::kPtx);
  Bytes room = limits::kPtx;
  recording.debugBuild = listIn(json, "debugPtx", [&](const Json& packed) {
    std::string text = unpackedText(packed, room);
    room = room - Bytes(std::ssize(text));
    return text;
  });
  recording.kernels = listIn(json, "kernels", [](const Json& kernel) {
    return RecordedKernel{kernel.at("entry"), kernel.at("name"), listIn(kernel, "parameters", readParameterParts),
                          resourcesIn(kernel)};
  });
  recording.symbols = listIn(json, "symbols", [](const Json& symbol) {
    return RecordedSymbol{symbol.at("variable"), symbol.at("name"), symbol.at("type"), symbol.value("managed", false),
                          symbol.value("reference", false)};
  });
  recording.hasPrivateBytes = json.value("private", false);
  recording.callsLeftOut = std::clamp(json.value("callsLeftOut", int64_t{0}), int64_t{0}, limits::kProgramCalls);
  recording.last = listIn(json, "last", readEvent);
  recording.errors =
      listIn(json, "errors", [](const Json& error) { return CompilerError{lineIn(error), error.at("text")}; });
  const Json& ending = json.at("ending");
  recording.ending = {choiceNamed<Ending::Reason>(Ending::kReasons, ending.at("reason")),
                      lineIn(ending),
                      ending.value("subject", ""),
                      ending.value("number", int64_t{0}),
                      lineIn(ending, "freeingLine"),
                      ownerIn(ending)};
  return recording;
}

// The readers above leave wrong types and missing fields to the library, whose exceptions become a message here.
template <class Read>
auto reading(const Read& read) {
  try {
    return read();
  } catch (const Json::exception& error) {
    const std::string_view cause = error.what();
    throw InputError(tr("scene.damaged_recording", excerpt(cause.substr(cause.find(' ') + 1))));
  }
}

}  // namespace

std::optional<Recording> readRecording(const Json& json) {
  if (!json.contains("ptx") || !json.contains("ending")) return std::nullopt;
  return reading([&] { return recordingIn(json); });
}

std::optional<RecordedCall> readRecordedCall(const Json& json) {
  if (!json.contains("line") || !json.contains("as")) return std::nullopt;
  return reading([&] {
    return RecordedCall{lineIn(json),
                        json.at("as"),
                        listIn(json, "before", readEvent),
                        json.value("elementName", ""),
                        Bytes(countIn(json, "elementSize")),
                        countIn(json, "separateRows"),
                        Bytes(countIn(json, "stackLimit")),
                        ownerIn(json),
                        json.value("declared", false),
                        Bytes(countIn(json, "heapLimit"))};
  });
}

std::string recordingJson(const Recording& recording) {
  Json json;
  addList(json, "files", recording.files,
          [](const Recording::File& file) -> Json { return {{"name", file.name}, {"line", file.firstLine}}; });
  const Ending& ending = recording.ending;
  json["ending"] = {{"reason", Ending::kReasons.at(static_cast<size_t>(ending.reason))},
                    {"line", ending.line},
                    {"subject", ending.subject},
                    {"number", ending.number}};
  if (ending.freeingLine > 0) json["ending"]["freeingLine"] = ending.freeingLine;
  if (ending.owner) json["ending"]["owner"] = ownerJson(*ending.owner);
  addList(json, "errors", recording.errors,
          [](const CompilerError& error) -> Json { return {{"line", error.line}, {"text", error.text}}; });
  if (recording.hasPrivateBytes) json["private"] = true;
  if (recording.callsLeftOut > 0) json["callsLeftOut"] = recording.callsLeftOut;
  addList(json, "last", recording.last, eventJson);
  addList(json, "symbols", recording.symbols, [](const RecordedSymbol& symbol) {
    Json each{
        {"variable", symbol.variable}, {"name", symbol.name}, {"type", symbol.type}, {"managed", symbol.isManaged}};
    if (symbol.isReference) each["reference"] = true;
    return each;
  });
  addList(json, "kernels", recording.kernels, [](const RecordedKernel& kernel) {
    Json each{{"entry", kernel.entry}, {"name", kernel.name}};
    addList(each, "parameters", kernel.parameters, partsJson);
    if (kernel.resources.registers > 0) each["registers"] = kernel.resources.registers;
    for (const auto& [function, size] : kernel.resources.frames) each["frames"][function] = size.count;
    return each;
  });
  json["ptx"] = packedText(recording.ptx);
  addList(json, "debugPtx", recording.debugBuild, packedText);
  return dumped(json);
}

std::string recordedCallJson(const RecordedCall& call) {
  Json json{{"line", call.line}, {"as", call.call}};
  if (!call.elementName.empty())
    json.update({{"elementName", call.elementName}, {"elementSize", call.elementSize.count}});
  if (call.isDeclared) json["declared"] = true;
  if (call.separateRows > 0) json["separateRows"] = call.separateRows;
  if (!call.stackLimit.isZero()) json["stackLimit"] = call.stackLimit.count;
  if (!call.heapLimit.isZero()) json["heapLimit"] = call.heapLimit.count;
  if (call.owner) json["owner"] = ownerJson(*call.owner);
  addList(json, "before", call.before, eventJson);
  return dumped(json);
}

}  // namespace pitchlab
