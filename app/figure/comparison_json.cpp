#include "app/figure/comparison_json.hpp"

#include <filesystem>

#include "core/base/packed_bytes.hpp"
#include "core/formats/table/table.hpp"

namespace pitchlab {
namespace {

// By Expectation::Kind.
constexpr std::array<std::string_view, 4> kSourceKeys{"reference", "other", "file", "expression"};

Table tableFromJson(const Json& json) {
  const auto type = parseElementType(json.at("type").get<std::string>());
  const auto shape = json.at("shape").get<std::array<int64_t, 3>>();
  expect(type.has_value(), "comparing.figure_field");
  Table table = Table::sized(type.value_or(ElementType()).scalar, type.value_or(ElementType()).channels, shape[0],
                             shape[1], shape[2]);
  const Bytes size(std::ssize(table.bytes));
  table.bytes = unpackedBytes(json.at("values").get_ref<const std::string&>(), size);
  expect(table.bytes.size() == size.asSize(), "comparing.figure_field");
  return table;
}

}  // namespace

Expectation expectationFromJson(const Json& json) try {
  constexpr std::array<std::string_view, 11> kKeys{"buffer", "reference", "other", "file",  "expression", "atol",
                                                   "rtol",   "step",      "type",  "shape", "values"};
  const auto isGiven = [&](std::string_view key) { return json.contains(key); };
  expect(std::ranges::count_if(kSourceKeys, isGiven) == 1, "comparing.figure_field");
  for (const auto& item : json.items()) choiceAmong(kKeys, item.key());
  const auto source = std::ranges::find_if(kSourceKeys, isGiven);
  Expectation expectation{json.at("buffer"), static_cast<Expectation::Kind>(source - kSourceKeys.begin()),
                          json.at(*source)};
  if (expectation.kind == Expectation::Kind::File)
    expectation.table = std::make_shared<const Table>(tableFromJson(json));
  const auto numberText = [&](const char* key) { return json.contains(key) ? json[key].dump() : ""; };
  expectation.tolerance = toleranceOf(numberText("atol"), numberText("rtol"));
  if (json.contains("step")) {
    expect(json["step"].is_number_integer() && json["step"] > 0, "figure.a_count");
    expectation.step = json["step"].get<size_t>() - 1;
  }
  return expectation;
} catch (const Json::exception&) {
  throw InputError(tr("figure.expected", tr("comparing.figure_field")));
}

Json expectationJson(const Expectation& expectation) {
  Json json{{"buffer", expectation.buffer}};
  json[kSourceKeys.at(static_cast<size_t>(expectation.kind))] = expectation.source;
  if (expectation.tolerance)
    json.update({{"atol", expectation.tolerance->absolute}, {"rtol", expectation.tolerance->relative}});
  if (expectation.step) json["step"] = *expectation.step + 1;
  if (const Table* table = expectation.table.get()) {
    json.update({{"file", std::filesystem::path(expectation.source).filename().string()},
                 {"type", table->type.name()},
                 {"shape", {table->width, table->height, table->depth}},
                 {"values", packedBytes(table->bytes)}});
  }
  return json;
}

}  // namespace pitchlab
