#include "core/base/matching.hpp"

#include <algorithm>

namespace pitchlab {
namespace {

constexpr int kMostDifferences = 1000;

// Myers' algorithm. A diagonal is x - y, where x counts the items of `before` and y those of `after`.
class ShortestEdit {
 public:
  ShortestEdit(std::span<const std::string_view> before, std::span<const std::string_view> after)
      : before_(before), after_(after) {}

  // Calls `note` with the two indices of each match.
  template <class Note>
  void forEachMatch(const Note& note) {
    if (!search()) return;
    int x = static_cast<int>(before_.size());
    int diagonal = x - static_cast<int>(after_.size());
    for (int edits = static_cast<int>(reached_.size()) - 1; edits >= 0; --edits) {
      for (const int start = startOf(edits, diagonal); x > start; --x) note(x - 1, x - 1 - diagonal);
      if (edits == 0) return;
      diagonal += inserts(edits, diagonal) ? 1 : -1;
      x = reach(edits - 1, diagonal);
    }
  }

 private:
  int reach(int edits, int diagonal) const {
    return reached_[static_cast<size_t>(edits)][static_cast<size_t>((diagonal + edits) / 2)];
  }
  bool inserts(int edits, int diagonal) const {
    return diagonal == -edits || (diagonal != edits && reach(edits - 1, diagonal - 1) < reach(edits - 1, diagonal + 1));
  }
  int startOf(int edits, int diagonal) const {
    if (edits == 0) return 0;
    return inserts(edits, diagonal) ? reach(edits - 1, diagonal + 1) : reach(edits - 1, diagonal - 1) + 1;
  }

  bool search() {
    for (int edits = 0; edits <= kMostDifferences; ++edits) {
      reached_.emplace_back();
      for (int diagonal = -edits; diagonal <= edits; diagonal += 2) {
        auto x = static_cast<size_t>(startOf(edits, diagonal));
        auto y = static_cast<size_t>(static_cast<int>(x) - diagonal);
        for (; x < before_.size() && y < after_.size() && before_[x] == after_[y]; ++y) ++x;
        reached_.back().push_back(static_cast<int>(x));
        if (x == before_.size() && y == after_.size()) return true;
      }
    }
    return false;
  }

  std::span<const std::string_view> before_;
  std::span<const std::string_view> after_;
  // For each number of edits, the furthest x on each diagonal.
  std::vector<std::vector<int>> reached_;
};

}  // namespace

std::vector<int> matchItems(std::span<const std::string_view> before, std::span<const std::string_view> after) {
  std::vector<int> matches(before.size(), kNoMatch);
  int same = 0;
  for (; !before.empty() && !after.empty() && before.front() == after.front(); ++same) {
    matches[static_cast<size_t>(same)] = same;
    before = before.subspan(1);
    after = after.subspan(1);
  }
  const std::span rest = std::span(matches).subspan(static_cast<size_t>(same));
  while (!before.empty() && !after.empty() && before.back() == after.back()) {
    before = before.first(before.size() - 1);
    after = after.first(after.size() - 1);
    rest[before.size()] = same + static_cast<int>(after.size());
  }
  ShortestEdit(before, after).forEachMatch([&](int from, int to) { rest[static_cast<size_t>(from)] = same + to; });
  return matches;
}

std::vector<int> followItems(std::span<const std::string_view> before, std::span<const std::string_view> after) {
  std::vector<int> matches = matchItems(before, after);
  std::vector<bool> isTaken(after.size() + 1, false);
  isTaken.back() = true;
  for (const int match : matches) {
    if (match != kNoMatch) isTaken[static_cast<size_t>(match)] = true;
  }
  int next = 0;
  for (int& match : matches) {
    if (match == kNoMatch && !isTaken[static_cast<size_t>(next)]) match = next;
    if (match != kNoMatch) next = match + 1;
  }
  return matches;
}

std::vector<std::string_view> linesIn(std::string_view text) {
  std::vector<std::string_view> lines;
  for (size_t start = 0, end = 0; start <= text.size(); start = end + 1) {
    end = std::min(text.find('\n', start), text.size());
    lines.push_back(text.substr(start, end - start));
  }
  return lines;
}

}  // namespace pitchlab
