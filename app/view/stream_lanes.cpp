#include "app/view/stream_lanes.hpp"

#include <map>
#include <set>

#include "app/view/drawing/theme.hpp"
#include "core/analysis/account/order_account.hpp"

namespace pitchlab {
namespace {

constexpr size_t kMostLanes = 5;
constexpr double kStreamHeight = 27;
constexpr double kMargin = 5;
constexpr double kNameWidth = 124;
constexpr double kNarrowestColumn = 84;
constexpr double kWidestColumn = 132;

std::set<LaneId> lanesInUse(const Order& order) {
  std::vector<uint8_t> isUsed(order.lanes.size());
  for (const Placement& step : order.steps) isUsed[step.lane] = isUsed[step.caller] = 1;
  std::set<LaneId> lanes;
  for (LaneId lane = 0; lane < isUsed.size(); ++lane) {
    if (isUsed[lane] != 0) lanes.insert(lane);
  }
  return lanes;
}

// Chooses the steps and lanes that have room, and draws them.
class LanesPainter {
 public:
  LanesPainter(Picture& picture, const Box& box, const Scene& scene, const Order& order,
               std::span<const FoldedRounds> folds, size_t current)
      : picture_(picture), box_(box), scene_(scene), order_(order), folds_(folds), current_(current) {
    for (const Clash& clash : order.clashes) clashing_.insert({clash.earlier, clash.later});
    chooseSteps();
    chooseLanes();
  }

  std::vector<StepBox> draw() {
    for (const auto& [lane, y] : heights_) drawLane(lane, y);
    picture_.clip(Box{box_.left + kNameWidth, box_.top, box_.right, box_.bottom});
    for (const size_t step : steps_) {
      if (closedFoldAround(step) == nullptr) drawWaitsOf(step);
    }
    for (const Clash& clash : order_.clashes) drawClash(clash);
    std::vector<StepBox> boxes;
    for (const size_t step : steps_) {
      if (heights_.contains(order_.steps[step].lane)) boxes.push_back({step, drawStep(step), closedFoldAround(step)});
    }
    picture_.clip(std::nullopt);
    return boxes;
  }

 private:
  // Allocations and the like would only spread the others out.
  bool matters(size_t step) const {
    const Placement& placement = order_.steps[step];
    return placement.lane != placement.caller || !placement.waitsFor.empty() || clashing_.contains(step) ||
           step == current_;
  }

  const FoldedRounds* closedFoldAround(size_t step) const {
    const FoldedRounds* fold = foldAround(folds_, step);
    return fold != foldAround(folds_, current_) ? fold : nullptr;
  }

  void chooseSteps() {
    for (size_t step = 0; step < std::min(order_.steps.size(), scene_.steps.size()); ++step) {
      if (!matters(step)) continue;
      steps_.push_back(step);
      if (const FoldedRounds* fold = closedFoldAround(step)) step = fold->end - 1;
    }
    const double room = box_.width() - kNameWidth - kMargin;
    const ptrdiff_t count =
        std::min(std::ssize(steps_), std::max(static_cast<ptrdiff_t>(room / kNarrowestColumn), ptrdiff_t{1}));
    const ptrdiff_t middle = std::ranges::lower_bound(steps_, current_) - steps_.begin();
    const auto first = steps_.begin() + std::clamp(middle - count * 2 / 3, ptrdiff_t{0}, std::ssize(steps_) - count);
    steps_ = std::vector(first, first + count);
    columnWidth_ = std::min(room / static_cast<double>(std::max(count, ptrdiff_t{1})), kWidestColumn);
  }

  // Of too many, those whose steps are nearest to the current one. Host threads stand above streams.
  void chooseLanes() {
    std::set<LaneId> lanes = lanesInUse(order_);
    if (lanes.size() > kMostLanes) {
      std::vector<size_t> nearestFirst = steps_;
      std::ranges::sort(nearestFirst, {},
                        [&](size_t step) { return std::max(step, current_) - std::min(step, current_); });
      lanes = {order_.steps[current_].caller};
      for (const size_t step : nearestFirst) {
        if (lanes.size() < kMostLanes) lanes.insert(order_.steps[step].lane);
      }
    }
    std::vector<LaneId> rows(lanes.begin(), lanes.end());
    std::ranges::sort(rows, {}, [&](LaneId lane) { return order_.lanes[lane]; });
    for (double y = box_.top + kMargin + kStreamHeight / 2; const LaneId lane : rows) {
      heights_[lane] = std::round(y);
      y += kStreamHeight;
    }
  }

  // That of a step which is not among those on show lies out of sight.
  std::optional<Point> centreOf(size_t step) const {
    const auto height = heights_.find(order_.steps[step].lane);
    if (height == heights_.end()) return std::nullopt;
    // A folded step has no place of its own.
    if (closedFoldAround(step) != nullptr && !std::ranges::binary_search(steps_, step)) return std::nullopt;
    if (step < steps_.front()) return Point{box_.left, height->second};
    const auto column = static_cast<double>(std::ranges::lower_bound(steps_, step) - steps_.begin());
    const double beyond = step > steps_.back() ? box_.width() : 0;
    return Point{std::round(box_.left + kNameWidth + (column + 0.5) * columnWidth_ + beyond), height->second};
  }

  void drawLane(LaneId lane, double y) {
    const bool isStream = order_.lanes[lane].stream.has_value();
    picture_.fittedText({box_.left + 14, y}, laneName(order_.streams, order_.lanes[lane]),
                        {isStream ? Font::Sans : Font::SansBold, 14, theme().muted}, kNameWidth - 20);
    picture_.line({box_.left + kNameWidth, y}, {box_.right - kMargin, y}, theme().rule, 1);
  }

  // Along the first one's lane, and then up or down to the edge of the second. No other step is in that column. With a
  // detour it passes the lane's later steps, and so does not seem to come from one of them.
  void drawArrow(Point from, Point to, double gap, bool makesDetour = false) {
    const double down = to.y > from.y ? 1 : -1;
    const double along = makesDetour ? from.y - down * kStreamHeight / 2 : from.y;
    const Point tip{to.x, to.y - down * gap};
    const Point neck{to.x, tip.y - down * 6};
    // A segment of no length would make its neighbours taper.
    std::vector<Point> path{from};
    if (makesDetour) path.push_back({from.x, along});
    if (to.x != from.x) path.push_back({to.x, along});
    path.push_back(neck);
    picture_.add(PathShape{std::move(path), theme().ink, 1.5});
    picture_.add(PathShape{{tip, neck + Point{-4 * down, 0}, neck + Point{4 * down, 0}}, theme().ink});
  }

  void drawWaitsOf(size_t step) {
    const Placement& placement = order_.steps[step];
    const auto here = centreOf(step);
    if (!here) return;
    for (const size_t awaited : placement.waitsFor) {
      const auto isInTheWay = [&](size_t other) {
        return awaited < other && other < step && order_.steps[other].lane == order_.steps[awaited].lane;
      };
      if (const auto there = centreOf(awaited); there && there->y != here->y)
        drawArrow(*there, *here, 10, std::ranges::any_of(steps_, isInTheWay));
    }
    if (const auto host = heights_.find(placement.caller); placement.holdsUpHost && host != heights_.end())
      drawArrow(*here + Point{12, 0}, {here->x + 12, host->second}, 0);
  }

  void drawClash(const Clash& clash) {
    if (clash.later < steps_.front() || clash.earlier > steps_.back()) return;
    const auto from = centreOf(clash.earlier);
    const auto to = centreOf(clash.later);
    if (!from || !to) return;
    const Point corner{to->x - 16, from->y};
    picture_.add(PathShape{{*from, corner, {corner.x, to->y}}, theme().alarm, 2.5});
    picture_.fill(Box::around(corner, 8), theme().alarm, 8);
    picture_.text(corner, "✗", {Font::SansBold, 13, theme().canvas, Align::Centre});
  }

  Box drawStep(size_t step) {
    const Point centre = centreOf(step).value_or(Point());
    const double half = std::floor(columnWidth_ / 2) - 4;
    const Box box{centre.x - half, centre.y - 10, centre.x + half, centre.y + 10};
    const FoldedRounds* fold = closedFoldAround(step);
    const auto nextClash = clashing_.lower_bound(step);
    const bool clashes = nextClash != clashing_.end() && *nextClash < (fold != nullptr ? fold->end : step + 1);
    picture_.fill(box, theme().canvas, 5);
    picture_.fill(box, clashes ? theme().alarmFill : theme().panel, 5);
    picture_.outline(box, clashes ? theme().alarm : theme().faint, 1, 5);
    if (step == current_) picture_.outline(box.grown(1), theme().accent, 2, 6);
    picture_.fittedText(centre, fold != nullptr ? "× " + std::to_string(fold->rounds) : laneLabel(scene_.steps[step]),
                        {Font::Sans, 13, fold != nullptr ? theme().accent : theme().ink, Align::Centre},
                        box.width() - 6);
    return box;
  }

  Picture& picture_;
  Box box_;
  const Scene& scene_;
  const Order& order_;
  std::span<const FoldedRounds> folds_;
  size_t current_;
  std::set<size_t> clashing_;
  // One for each column.
  std::vector<size_t> steps_;
  double columnWidth_ = 0;
  // The y of each lane on show.
  std::map<LaneId, double> heights_;
};

}  // namespace

double heightOfLanes(const Order& order) {
  const std::set<LaneId> lanes = lanesInUse(order);
  const auto isUsual = [&](LaneId lane) {
    return order.lanes[lane] == Lane() || order.lanes[lane].stream == kLegacyStream;
  };
  if (order.clashes.empty() && std::ranges::all_of(lanes, isUsual)) return 0;
  return 2 * kMargin + kStreamHeight * static_cast<double>(std::min(lanes.size(), kMostLanes));
}

std::vector<StepBox> drawLanes(Picture& picture, const Box& box, const Scene& scene, const Order& order,
                               std::span<const FoldedRounds> folds, size_t current) {
  return LanesPainter(picture, box, scene, order, folds, current).draw();
}

}  // namespace pitchlab
