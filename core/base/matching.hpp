#pragma once

#include <span>
#include <string_view>
#include <vector>

// Finds the items of a list again in a later version of it, such as lines after an edit, or steps after another run.
namespace pitchlab {

inline constexpr int kNoMatch = -1;

// For each item of `before`, the index of the same item in `after`, or kNoMatch. The matches keep their order, and are
// as many as can be, unless the lists differ in over a thousand items. Then only their equal ends match.
std::vector<int> matchItems(std::span<const std::string_view> before, std::span<const std::string_view> after);

// The same, but an item that was changed also matches the one that has taken its place.
std::vector<int> followItems(std::span<const std::string_view> before, std::span<const std::string_view> after);

// The pieces between the line feeds. There is always at least one.
std::vector<std::string_view> linesIn(std::string_view text);

}  // namespace pitchlab
