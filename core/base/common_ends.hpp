#pragma once

#include <algorithm>
#include <cstddef>
#include <ranges>

namespace pitchlab {

// How many items two sequences have in common at their start, and how many of the rest at their end.
struct CommonEnds {
  size_t start = 0;
  size_t end = 0;
};

template <class First, class Second>
CommonEnds commonEndsOf(const First& a, const Second& b) {
  const auto start = std::ranges::mismatch(a, b).in1 - a.begin();
  const auto rest = [&](const auto& all) { return all | std::views::drop(start) | std::views::reverse; };
  const auto restOfA = rest(a);
  const auto restOfB = rest(b);
  return {static_cast<size_t>(start),
          static_cast<size_t>(std::ranges::mismatch(restOfA, restOfB).in1 - restOfA.begin())};
}

}  // namespace pitchlab
