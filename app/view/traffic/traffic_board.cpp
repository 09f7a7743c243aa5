#include "app/view/traffic/traffic_board.hpp"

#include <algorithm>

#include "app/view/traffic/heat.hpp"
#include "app/view/traffic/request_view.hpp"
#include "core/base/text.hpp"
#include "core/engine/kernel/incident_text.hpp"
#include "core/engine/module/module.hpp"

namespace pitchlab {
namespace {

constexpr double kBoardMargin = 20;
constexpr double kBoardTitle = 32;
constexpr double kTotalsHeading = 14;
constexpr double kBoardRow = 22;
constexpr double kBoardHeading = 24;
constexpr double kColumnGap = 28;
constexpr double kRequestHeight = 250;
constexpr size_t kMostLinesInFigure = 16;

// The more that a line wastes, the more it has to show. Of lines at their ideal, a shared load has the most.
auto interestOf(const LineTraffic& each) {
  return std::tuple(each.total.excess(), each.kind() == TrafficKind::SharedLoad, each.total.count);
}

// The ideal, and behind it what goes beyond.
void drawTrafficBar(Picture& picture, const Box& track, const TrafficCount& count, int64_t longest) {
  const auto reach = [&](int64_t amount) {
    const double share = static_cast<double>(amount) / static_cast<double>(std::max<int64_t>(longest, 1));
    return track.left + (amount == 0 ? 0 : std::max(share * track.width(), 2.0));
  };
  const Colour excess = count.ratio() >= 4 ? theme().alarm : theme().highlight;
  picture.fill(track, theme().hovered);
  picture.fill({track.left, track.top, reach(count.count), track.bottom}, excess);
  picture.fill({track.left, track.top, reach(count.ideal), track.bottom}, theme().read);
}

struct TrafficBoard {
  Picture& picture;
  const Subject& subject;
  const TrafficView& view;
  std::optional<Point> pointer;
  const Trace& trace = wholeTraceOf(subject);
  std::vector<size_t> steps = launchesOnBoard(subject, view);
  std::vector<TrafficRow> rows = {};

  const LaunchTraffic& trafficOfStep(size_t step) const { return *trafficAt(trace.launches, step); }

  // Of any launch on the board.
  int64_t largestTotal(TrafficKind kind) const {
    int64_t largest = 0;
    for (const size_t step : steps) largest = std::max(largest, trafficOfStep(step).totalOf(kind).count);
    return largest;
  }

  int64_t longestBar() const {
    int64_t longest = 0;
    for (const TrafficKind kind : kTrafficKinds) longest = std::max(longest, largestTotal(kind));
    return longest;
  }

  // The kernel, its threads, and its time if a GPU has run it.
  double drawTitle(size_t step, const Box& box) const {
    const auto& launch = std::get<Launch>(trace.plan.steps[step].operation);
    const std::vector<StepResult>& results = subject.trace().steps;
    const float time = step <= subject.request.step ? results[step].milliseconds.value_or(0) : 0;
    std::string caption = steps.size() > 1 ? tr("traffic.step", static_cast<int64_t>(step) + 1)
                                           : tr("traffic.threads", extentText(launch.grid), extentText(launch.block));
    if (time > 0) caption += " · " + tr("traffic.time", durationText(time));
    const TextStyle muted{Font::Sans, 15, theme().muted};
    const double room = box.width() - std::min(picture.widthOf(caption, muted) + 12, box.width() * 0.6);
    const Point at{box.left, box.top + 18};
    const double used = picture.fittedText(at, excerpt(launch.kernel->name), {Font::MonoBold, 19, theme().ink}, room);
    picture.fittedText(at + Point{used + 12, 1}, caption, muted, box.width() - used - 12);
    return box.top + kBoardTitle;
  }

  // Draws all but the label, and gives the room that is left for that.
  Box drawRow(const TrafficRow& row, bool isChosen, double labelShare) {
    const Box& box = row.box;
    const Box wider{box.left - 6, box.top, box.right + 6, box.bottom};
    if (row.count.count > 0) {
      rows.push_back(row);
      const bool isPointed = pointer && box.contains(*pointer);
      if (isChosen || isPointed) picture.fill(wider, isChosen ? theme().selected : theme().panel, 4);
    }
    const double middle = box.centre().y;
    const TextStyle number{Font::Mono, 13, row.count.count > 0 ? theme().ink : theme().faint, Align::Right};
    const double ratioLeft = box.right - 34;
    const double countLeft = ratioLeft - 8 - picture.widthOf(std::to_string(longestBar()), number);
    const Box track{box.left + box.width() * labelShare, middle - 5, countLeft - 8, middle + 5};
    if (track.width() >= 16) drawTrafficBar(picture, track, row.count, longestBar());
    picture.text({ratioLeft - 6, middle}, std::to_string(row.count.count), number);
    if (row.count.count > 0) {
      picture.fill({ratioLeft, middle - 8, box.right, middle + 8}, heatColour(row.count).faded(0.24), 3);
      picture.text({ratioLeft + 17, middle}, ratioText(row.count), {Font::Sans, 12, theme().ink, Align::Centre});
    }
    return {box.left, box.top, std::min(track.left, countLeft) - 6, box.bottom};
  }

  double drawTotals(size_t step, Box box, const LineTraffic* chosen) {
    picture.text({box.right, box.top + kTotalsHeading / 2 - 2}, tr("traffic.times_ideal"),
                 {Font::Sans, 12, theme().muted, Align::Right});
    box.top += kTotalsHeading;
    for (const TrafficKind kind : kTrafficKinds) {
      if (isShared(kind) && largestTotal(TrafficKind::SharedLoad) + largestTotal(TrafficKind::SharedStore) == 0) break;
      const TrafficRow row{
          {box.left, box.top, box.right, box.top + kBoardRow}, 0, kind, trafficOfStep(step).totalOf(kind)};
      const bool isAlone = steps.size() == 1;
      const Box label = drawRow(row, !isAlone && chosen != nullptr && chosen->kind() == kind,
                                isAlone ? kLabelShare : std::min(100 / box.width(), 0.6));
      const Point at{label.left, label.centre().y};
      const double used = picture.fittedText(at, trafficKindText(kind), {Font::Sans, 14, theme().ink}, label.width());
      if (isAlone) {
        picture.fittedText(at + Point{used + 8, 0}, isShared(kind) ? tr("traffic.wavefronts") : tr("traffic.sectors"),
                           {Font::Sans, 13, theme().muted}, label.width() - used - 8);
      }
      box.top += kBoardRow;
    }
    return box.top;
  }

  void drawLine(const LineTraffic& each, const Box& box, bool isChosen, const RequestPlaces& places) {
    const Box label = drawRow({box, each.line(), each.kind(), each.total}, isChosen, kLabelShare);
    const Recording* recording = trace.plan.recording.get();
    const int number = recording != nullptr ? recording->lineInFile(each.line()) : each.line();
    const double middle = label.centre().y;
    picture.text({label.left + 26, middle}, std::to_string(number), {Font::Mono, 13, theme().muted, Align::Right});
    constexpr std::array kVerbs{"traffic.loads", "traffic.stores", "traffic.loads_shared", "traffic.stores_shared"};
    const std::string object =
        places.objectAt(each.worst.addresses[ptx::firstLane(each.worst.lanes)]) + (each.hasOtherObjects ? ", …" : "");
    picture.fittedText({label.left + 36, middle}, tr(kVerbs.at(static_cast<size_t>(each.kind())), object),
                       {Font::Sans, 14, theme().ink}, label.width() - 36);
  }

  // In the order of the source. If not all fit, those stay that have the most to show.
  void drawLines(const LaunchTraffic& traffic, Box box, const LineTraffic* chosen, const RequestPlaces& places) {
    std::vector<const LineTraffic*> shown;
    shown.reserve(traffic.lines.size());
    for (const LineTraffic& each : traffic.lines) shown.push_back(&each);
    std::ranges::stable_sort(shown, std::greater(),
                             [&](const LineTraffic* each) { return std::pair(each == chosen, interestOf(*each)); });
    const auto room = static_cast<size_t>(std::max((box.height() - kBoardHeading) / kBoardRow, 0.0));
    if (room == 0) return;
    shown.resize(std::min(shown.size(), room));
    std::ranges::sort(shown);
    const std::string heading = shown.size() == traffic.lines.size()
                                    ? tr("traffic.by_line")
                                    : tr("traffic.worst_lines", std::ssize(shown), std::ssize(traffic.lines));
    picture.fittedText({box.left, box.top + kBoardHeading / 2 + 2}, heading, headingStyle(), box.width());
    box.top += kBoardHeading;
    for (const LineTraffic* each : shown) {
      drawLine(*each, {box.left, box.top, box.right, box.top + kBoardRow}, each == chosen, places);
      box.top += kBoardRow;
    }
  }

  void drawLaunch(size_t step, Box box) {
    const LaunchTraffic& traffic = trafficOfStep(step);
    const LineTraffic* chosen = chosenLineOf(traffic, view);
    const RequestPlaces places(trace, step);
    box.top = drawTitle(step, box);
    Box request = box;
    if (steps.size() == 1) {
      if (view.isStacked) {
        box.bottom -= kRequestHeight;
        request.top = box.bottom + 8;
      } else {
        box.right = std::round(box.left + box.width() * 0.44);
        request.left = box.right + kColumnGap;
      }
      box.top = drawTotals(step, box, chosen) + 4;
      if (chosen != nullptr) drawLines(traffic, box, chosen, places);
    } else {
      request.top = drawTotals(step, box, chosen) + 8;
    }
    if (chosen != nullptr) return drawRequest(picture, places, chosen->worst, request, pointer);
    picture.fittedText({request.left, request.top + 9}, tr("traffic.none"), {Font::Sans, 14, theme().muted},
                       request.width());
  }

  static constexpr double kLabelShare = 0.48;
};

}  // namespace

const Trace& wholeTraceOf(const Subject& subject) {
  return subject.diagnosis->results ? *subject.diagnosis->results : subject.trace();
}

const LaunchTraffic* trafficOnShow(const Subject& subject) {
  return subject.isSideBySide() ? nullptr : trafficAt(wholeTraceOf(subject).launches, subject.request.step);
}

std::vector<size_t> launchesOnBoard(const Subject& subject, const TrafficView& view) {
  std::vector<size_t> steps{subject.request.step};
  for (const size_t step : view.beside) {
    const bool isNew = std::ranges::count(steps, step) == 0 && steps.size() < kMostLaunchesSideBySide;
    if (isNew && trafficAt(wholeTraceOf(subject).launches, step) != nullptr) steps.push_back(step);
  }
  std::ranges::sort(steps);
  return steps;
}

const LineTraffic* chosenLineOf(const LaunchTraffic& traffic, const TrafficView& view) {
  const auto best = std::ranges::max_element(traffic.lines, {}, [&](const LineTraffic& each) {
    return std::tuple(view.line > 0 && each.line() == view.line, each.kind() == view.kind, interestOf(each));
  });
  return best == traffic.lines.end() ? nullptr : &*best;
}

TrafficView trafficAsShown(const Subject& subject, TrafficView view) {
  const LineTraffic* chosen = chosenLineOf(*trafficOnShow(subject), view);
  if (chosen == nullptr || chosen->line() != view.line) view.line = 0;
  view.beside = launchesOnBoard(subject, view);
  std::erase(view.beside, subject.request.step);
  return view;
}

double heightOfTrafficBoard(const Subject& subject, const TrafficView& view) {
  const double totals = kTotalsHeading + kBoardRow * kTrafficKinds.size() + 8;
  if (launchesOnBoard(subject, view).size() > 1) return kBoardTitle + totals + kRequestHeight;
  const auto lines = static_cast<double>(std::min(trafficOnShow(subject)->lines.size(), kMostLinesInFigure));
  return kBoardTitle + std::max(totals + kBoardHeading + kBoardRow * lines + 4, kRequestHeight);
}

double heightOfStackedBoard(const Subject& subject, const TrafficView& view) {
  const auto launches = static_cast<double>(launchesOnBoard(subject, view).size());
  if (launches > 1) return launches * heightOfTrafficBoard(subject, view);
  // The totals take a row each, and one for their heading.
  const size_t rows = kTrafficKinds.size() + 1 + std::min(trafficOnShow(subject)->lines.size(), kMostLinesInFigure);
  return kBoardTitle + kBoardHeading + kBoardRow * static_cast<double>(rows) + kRequestHeight;
}

std::vector<TrafficRow> drawTrafficBoard(Picture& picture, const Subject& subject, const TrafficView& view,
                                         const Box& box, std::optional<Point> pointer) {
  TrafficBoard board{picture, subject, view, pointer};
  if (view.isStacked) {
    const double height = std::floor(box.height() / static_cast<double>(board.steps.size()));
    for (double top = box.top; const size_t step : board.steps) {
      board.drawLaunch(step, {box.left + kBoardMargin, top, box.right - kBoardMargin, top + height - 4});
      top += height;
    }
    return std::move(board.rows);
  }
  const auto columns = static_cast<double>(board.steps.size());
  const double width = std::floor((box.width() - 2 * kBoardMargin - kColumnGap * (columns - 1)) / columns);
  double left = box.left + kBoardMargin;
  for (const size_t step : board.steps) {
    if (step != board.steps.front())
      picture.line({left - kColumnGap / 2, box.top + 8}, {left - kColumnGap / 2, box.bottom - 8}, theme().rule, 1);
    board.drawLaunch(step, {left, box.top, left + width, box.bottom - 4});
    left += width + kColumnGap;
  }
  return std::move(board.rows);
}

}  // namespace pitchlab
