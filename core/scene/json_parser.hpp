#pragma once

#include <nlohmann/json.hpp>
#include <string_view>

namespace pitchlab {

using Json = nlohmann::ordered_json;

// Parses a scene file's JSON, keeping the order of fields. Stops as soon as it meets nesting or a list
// of steps beyond the limits, or a field given twice. Throws InputError with the line and column.
Json parseSceneJson(std::string_view text);

}  // namespace pitchlab
