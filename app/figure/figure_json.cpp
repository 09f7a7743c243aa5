#include "app/figure/figure_json.hpp"
#include "app/figure/comparison_json.hpp"

namespace pitchlab {
namespace {

constexpr std::array<std::string_view, 3> kColourings{"value", "block", "warp"};
constexpr std::array<std::string_view, 3> kScopes{"thread", "warp", "block"};
constexpr double kLargestNumber = 1e12;

// Each of these readers throws InputError, with a text that says what the value should be.
std::string textOf(const Json& json) {
  expect(json.is_string(), "json.text");
  return json.get<std::string>();
}

bool flagOf(const Json& json) {
  expect(json.is_boolean(), "figure.a_flag");
  return json.get<bool>();
}

double numberOf(const Json& json) {
  expect(json.is_number() && std::abs(json.get<double>()) < kLargestNumber, "json.a_number");
  return json.get<double>();
}

int64_t countOf(const Json& json) {
  expect(json.is_number_integer() && numberOf(json) >= 0, "figure.a_count");
  return json.get<int64_t>();
}

template <class Read>
auto listOf(const Json& json, const Read& read) {
  expect(json.is_array(), "json.a_list");
  std::vector<decltype(read(json))> items;
  for (const Json& item : json) items.push_back(read(item));
  return items;
}

Callout calloutOf(const Json& json) {
  expect(json.is_object() && json.size() == 2 && json.contains("text") &&
             json.contains("cell") != json.contains("argument"),
         "figure.a_callout");
  const bool isArgument = json.contains("argument");
  return {textOf(json[isArgument ? "argument" : "cell"]), textOf(json["text"]), isArgument};
}

// {"dst": [column, row, columns, rows]}
void readCrops(FigureSpec& spec, const Json& json) {
  expect(json.is_object(), "figure.a_crop");
  for (const auto& [buffer, box] : json.items()) {
    const std::vector<int64_t> numbers = listOf(box, countOf);
    expect(numbers.size() == 4 && numbers[2] > 0 && numbers[3] > 0, "figure.a_crop");
    spec.crops[buffer] = {{numbers[0], numbers[1]}, {numbers[2], numbers[3]}};
  }
}

// One to three coordinates, in texels. A missing one lies in the middle of the first texel.
void readProbe(FigureSpec& spec, const Json& json) {
  const std::vector<double> at = listOf(json, numberOf);
  expect(!at.empty() && at.size() <= 3, "figure.a_probe");
  Coordinate probe{0.5, 0.5, 0.5};
  std::ranges::copy(at, probe.begin());
  spec.probe = probe;
}

void readSideBySide(FigureSpec& spec, const Json& json) {
  const std::vector<std::string> names = listOf(json, textOf);
  expect(names.size() == 2, "figure.two_names");
  spec.sideBySide = {names[0], names[1]};
}

void readColourRange(FigureSpec& spec, const Json& json) {
  if (!json.is_array() || json.size() != 2) throw InputError(tr("range.bad"));
  spec.colourRange = colourRangeOf(json[0].dump(), json[1].dump());
}

void readPick(FigureSpec& spec, const Json& json) {
  expect(json.is_object() && json.size() == 3 && json.contains("scope") && json.contains("block") &&
             json.contains("thread"),
         "figure.a_pick");
  spec.scope = static_cast<PickScope>(choiceAmong(kScopes, textOf(json["scope"])));
  spec.picked = {countOf(json["block"]), static_cast<int>(std::min<int64_t>(countOf(json["thread"]), 1 << 20))};
}

// true, or {"line": 22, "access": "sharedLoad", "steps": [7, 10]} with any of the three.
void readTraffic(FigureSpec& spec, const Json& json) {
  spec.traffic = {json != false};
  if (json.is_boolean()) return;
  expect(json.is_object(), "traffic.a_choice");
  std::array<std::string_view, kTrafficKinds.size()> kinds;
  std::ranges::transform(kTrafficKinds, kinds.begin(), [](TrafficKind kind) { return nameOf(kind); });
  for (const auto& [key, value] : json.items()) {
    expect(key == "line" || key == "access" || key == "steps", "traffic.a_choice");
    if (key == "line") spec.traffic.line = static_cast<int>(std::min<int64_t>(countOf(value), 1 << 30));
    if (key == "access") spec.traffic.kind = kTrafficKinds.at(choiceAmong(kinds, textOf(value)));
    if (key != "steps") continue;
    for (const int64_t number : listOf(value, countOf)) spec.traffic.beside.push_back(static_cast<size_t>(number - 1));
  }
}

Json trafficJson(const FigureSpec& spec) {
  const TrafficView& traffic = spec.traffic;
  if (!traffic.isOpen) return false;
  Json json;
  if (traffic.line > 0) json["line"] = traffic.line;
  if (traffic.kind) json["access"] = nameOf(*traffic.kind);
  for (const size_t step : traffic.beside) json["steps"].push_back(step + 1);
  return json.is_null() ? Json(true) : json;
}

// A width alone is a number, and with a height it is a text such as "1280x720".
Json sizeJson(const FigureSpec& spec) {
  if (spec.height == 0) return spec.width;
  return std::to_string(spec.width) + "x" + std::to_string(spec.height);
}

Json cropsJson(const FigureSpec& spec) {
  Json json;
  for (const auto& [buffer, crop] : spec.crops)
    json[buffer] = {crop.first.column, crop.first.row, crop.size.column, crop.size.row};
  return json;
}

Json calloutsJson(const FigureSpec& spec) {
  Json json;
  for (const Callout& callout : spec.callouts)
    json.push_back({{callout.isArgument ? "argument" : "cell", callout.target}, {"text", callout.text}});
  return json;
}

Json pickJson(const FigureSpec& spec) {
  if (!spec.picked) return {};
  return {{"scope", kScopes.at(static_cast<size_t>(spec.scope))},
          {"block", spec.picked->block},
          {"thread", spec.picked->thread}};
}

template <class T>
Json orNull(const std::optional<T>& value) {
  return value ? Json(*value) : Json();
}

// One key of the JSON, and how to read and write it. Both directions go by kFields, so they cannot drift apart.
struct Field {
  std::string_view key;
  void (*read)(FigureSpec&, const Json&);
  Json (*write)(const FigureSpec&);
};

// A field that is one member as it stands.
template <auto Member, auto Read>
constexpr Field plain(std::string_view key) {
  return {key, [](FigureSpec& spec, const Json& json) { spec.*Member = Read(json); },
          [](const FigureSpec& spec) { return orNull(std::optional(spec.*Member)); }};
}

using S = FigureSpec;
// In the order in which they are written.
constexpr std::array kFields{
    plain<&S::name, textOf>("name"),
    plain<&S::title, textOf>("title"),
    plain<&S::note, textOf>("note"),
    plain<&S::alt, textOf>("alt"),
    Field{"panels", [](S& s, const Json& json) { (s.panels = {}).set(listOf(json, textOf), true); },
          [](const S& s) { return Json(s.panels.names()); }},
    Field{"size", [](S& s, const Json& json) { setSize(s, json.is_string() ? textOf(json) : json.dump()); }, sizeJson},
    Field{"scale", [](S& s, const Json& json) { setScale(s, numberOf(json)); },
          [](const S& s) { return Json(s.scale); }},
    Field{"theme", [](S& s, const Json& json) { setTheme(s, textOf(json)); }, [](const S& s) { return Json(s.theme); }},
    Field{"lang", [](S& s, const Json& json) { setLanguage(s, textOf(json)); },
          [](const S& s) { return Json(codeOf(s.language)); }},
    plain<&S::isTransparent, flagOf>("transparent"),
    Field{"delay", [](S& s, const Json& json) { setDelay(s, countOf(json)); },
          [](const S& s) { return Json(s.delay); }},
    plain<&S::hover, textOf>("hover"),
    plain<&S::rowsDone, countOf>("rows"),
    plain<&S::zoom, numberOf>("zoom"),
    Field{"crop", readCrops, cropsJson},
    Field{"probe", readProbe, [](const S& s) { return orNull(s.probe); }},
    plain<&S::allAddressModes, flagOf>("allAddressModes"),
    Field{"buffers", readSideBySide, [](const S& s) { return orNull(s.sideBySide); }},
    Field{"compare", [](S& s, const Json& json) { s.expectation = expectationFromJson(json); },
          [](const S& s) { return s.expectation ? expectationJson(*s.expectation) : Json(); }},
    Field{"range", readColourRange,
          [](const S& s) { return s.colourRange ? Json{s.colourRange->low, s.colourRange->high} : Json(); }},
    Field{"hex", [](S& s, const Json& json) { s.radix = flagOf(json) ? Radix::Hex : Radix::Decimal; },
          [](const S& s) { return Json(s.radix == Radix::Hex); }},
    plain<&S::foldsPadding, flagOf>("foldPadding"),
    Field{"colour",
          [](S& s, const Json& json) { s.colouring = static_cast<Colouring>(choiceAmong(kColourings, textOf(json))); },
          [](const S& s) { return Json(kColourings.at(static_cast<size_t>(s.colouring))); }},
    Field{"pick", readPick, pickJson},
    plain<&S::moment, textOf>("at"),
    plain<&S::why, textOf>("why"),
    Field{"traffic", readTraffic, trafficJson},
    plain<&S::showsFix, flagOf>("fix"),
    plain<&S::mistake, textOf>("mistake"),
    plain<&S::beside, textOf>("beside"),
    Field{"callouts", [](S& s, const Json& json) { s.callouts = listOf(json, calloutOf); }, calloutsJson},
};

}  // namespace

void expect(bool holds, const char* whatKey) {
  if (!holds) throw InputError(tr("figure.expected", tr(whatKey)));
}

FigureSpec figureFromJson(const Json& json) {
  std::array<std::string_view, kFields.size()> keys;
  std::ranges::transform(kFields, keys.begin(), &Field::key);
  FigureSpec spec;
  for (const auto& [key, value] : json.items()) {
    const Field& field = kFields.at(choiceAmong(keys, key));
    withPlace(key, [&] { field.read(spec, value); });
  }
  if (spec.zoom < 1) throw InputError(tr("figure.bad_zoom"));
  // A figure has room for one partner only.
  if (std::ranges::count(std::array{spec.showsFix, !spec.mistake.empty(), !spec.beside.empty()}, true) > 1)
    throw InputError(tr("figure.one_partner"));
  return spec;
}

Json figureToJson(const FigureSpec& spec) {
  Json json = Json::object();
  for (const Field& field : kFields) {
    if (Json value = field.write(spec); value != field.write(FigureSpec())) json[field.key] = std::move(value);
  }
  return json;
}

}  // namespace pitchlab
