#pragma once

#include "app/figure/figure_json.hpp"

// A figure's `compare` field. It holds a file's values and not its path, so that a stranger's scene opens no file.
namespace pitchlab {

// Throws InputError.
Expectation expectationFromJson(const Json& json);
Json expectationJson(const Expectation& expectation);

}  // namespace pitchlab
