#include "core/scene/folds.hpp"

#include <algorithm>
#include <unordered_map>
#include <utility>

#include "core/base/text.hpp"
#include "core/scene/calls/call.hpp"

namespace pitchlab {
namespace {

// A shorter loop is easier to read in full.
constexpr size_t kLeastRounds = 8;
constexpr size_t kLongestRound = 2048;

// Two steps get the same number if one repeats the other.
std::vector<size_t> kindsOf(const Scene& scene) {
  std::unordered_map<std::string, size_t> numbers;
  std::vector<size_t> kinds;
  kinds.reserve(scene.steps.size());
  for (const Step& step : scene.steps) {
    std::string text = std::string(step.call->name) + '\n' + step.note + '\n';
    if (step.recorded) {
      text += std::to_string(step.recorded->line) + '\n' + step.field("kernel");
    } else {
      for (const auto& [path, value] : step.fields) text.append(path).append("=").append(value).append("\n");
    }
    kinds.push_back(numbers.try_emplace(std::move(text), numbers.size()).first->second);
  }
  return kinds;
}

class FoldFinder {
 public:
  explicit FoldFinder(const Scene& scene) : kinds_(kindsOf(scene)), nextAlike_(kinds_.size()) {
    std::vector<size_t> next(kinds_.size(), kinds_.size());
    for (size_t step = kinds_.size(); step-- > 0;) nextAlike_[step] = std::exchange(next[kinds_[step]], step);
  }

  void addFolds(size_t first, size_t end, std::vector<FoldedRounds>& folds) const {
    while (first < end) {
      const Loop loop = longestLoopAt(first, end);
      if (loop.rounds == 0) {
        ++first;
        continue;
      }
      const size_t lastRound = first + loop.steps() - loop.length;
      addFolds(first, first + loop.length, folds);
      folds.push_back({first + loop.length, lastRound, static_cast<int64_t>(loop.rounds) - 2});
      addFolds(lastRound, lastRound + loop.length, folds);
      first += loop.steps();
    }
  }

 private:
  struct Loop {
    size_t length = 0;
    size_t rounds = 0;

    size_t steps() const { return length * rounds; }
  };

  // The second round starts at one of the later steps that are like the first.
  Loop longestLoopAt(size_t first, size_t end) const {
    const size_t longest = std::min(kLongestRound, (end - first) / kLeastRounds);
    Loop best;
    for (size_t second = nextAlike_[first]; second < end && second - first <= longest; second = nextAlike_[second]) {
      const size_t length = second - first;
      // A round that lies well inside the best loop so far would only give that loop again.
      if (length + best.length <= best.steps()) continue;
      size_t reach = second;
      while (reach < end && kinds_[reach] == kinds_[reach - length]) ++reach;
      const Loop loop{length, (reach - first) / length};
      if (loop.rounds >= kLeastRounds && loop.steps() > best.steps()) best = loop;
    }
    return best;
  }

  // Both by step.
  std::vector<size_t> kinds_;
  std::vector<size_t> nextAlike_;
};

}  // namespace

std::vector<FoldedRounds> foldsOf(const Scene& scene) {
  std::vector<FoldedRounds> folds;
  FoldFinder(scene).addFolds(0, scene.steps.size(), folds);
  return folds;
}

std::string foldText(const FoldedRounds& fold) {
  return tr("fold.steps", static_cast<int64_t>(fold.first) + 1, static_cast<int64_t>(fold.end), fold.rounds);
}

const FoldedRounds* foldAround(std::span<const FoldedRounds> folds, size_t step) {
  const auto fold = std::ranges::upper_bound(folds, step, {}, &FoldedRounds::end);
  return fold != folds.end() && fold->first <= step ? &*fold : nullptr;
}

}  // namespace pitchlab
