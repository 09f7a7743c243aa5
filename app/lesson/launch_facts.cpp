#include "app/lesson/launch_facts.hpp"

#include <bit>
#include <cctype>

#include "app/figure/inside_step.hpp"
#include "app/view/traffic/traffic_board.hpp"
#include "core/analysis/stepping/places.hpp"
#include "core/analysis/stepping/positions.hpp"
#include "core/analysis/traffic/traffic_text.hpp"
#include "core/base/numbers.hpp"

namespace pitchlab {
namespace {

using Words = std::span<const std::string_view>;

bool isTrafficUnit(std::string_view word) { return word == "sectors" || word == "wavefronts"; }

// `words` are the unit, the accesses and perhaps a step's number. `measure` is "ideal", "worst" or empty.
int64_t factOfTraffic(std::string_view measure, Words words, const Subject& subject) {
  constexpr std::array<std::string_view, 3> kAccesses{"loads", "stores", "all"};
  const std::string_view accesses = kAccesses.at(choiceAmong(kAccesses, words[1]));
  const size_t step =
      words.size() > 2 ? stepIndexOf(parseInteger(words[2]).value_or(0), subject.request.scene) : subject.request.step;
  const Trace& trace = step <= subject.request.step ? subject.trace() : wholeTraceOf(subject);
  const LaunchTraffic* traffic = trafficAt(trace.launches, step);
  if (traffic == nullptr) throw InputError(tr("traffic.needs_launch", static_cast<int64_t>(step) + 1));
  const RequestPlaces places(trace, step);
  TrafficCount total;
  int worst = 0;
  for (const LineTraffic& line : traffic->lines) {
    const bool isLoad = line.kind() == TrafficKind::GlobalLoad || line.kind() == TrafficKind::SharedLoad;
    if (isShared(line.kind()) != (words[0] == "wavefronts") || accesses == (isLoad ? "stores" : "loads")) continue;
    total += line.total;
    worst = std::max(worst, costOf(line.worst, places.layout()).count);
  }
  if (measure == "worst") return worst;
  return measure == "ideal" ? total.ideal : total.count;
}

int64_t factOfBlock(std::string_view what, const InsideView& inside) {
  constexpr std::array<std::string_view, 2> kFacts{"barriers", "active"};
  choiceAmong(kFacts, what);
  if (!inside.hasMoment()) throw InputError(tr("lesson.needs_moment"));
  const BlockSteps& block = *inside.block;
  if (what == "barriers") return block.moments.back().barriers;
  int64_t active = 0;
  for (const uint32_t step : block.moments[inside.shownMoment()].steps)
    active += std::popcount(block.steps[step].lanes);
  return active;
}

int64_t factOfHardware(std::string_view what) {
  constexpr std::array<std::string_view, 4> kNames{"lanes", "sectorBytes", "banks", "bankBytes"};
  constexpr std::array<int64_t, 4> kValues{ptx::kWarpSize, kSectorBytes, kBanks, kBankBytes};
  return kValues.at(choiceAmong(kNames, what));
}

// The copies that neither wait for the step, nor the step for them.
int64_t countCopiesBeside(const Plan& plan, size_t own) {
  const auto isCopy = [&](size_t step) { return plan.steps[step].call().family == Family::Copy; };
  Lanes lanes(plan);
  int64_t count = 0;
  for (size_t step = 0; step < plan.steps.size(); ++step) {
    lanes.beginStep();
    const LaneId lane = lanes.placements().back().lane;
    for (size_t earlier = 0; step == own && earlier < own; ++earlier) {
      if (isCopy(earlier) && !lanes.isDoneBefore(earlier, lane)) ++count;
    }
    if (step > own && isCopy(step) && !lanes.isDoneBefore(own, lane)) ++count;
    lanes.finishStep();
  }
  return count;
}

}  // namespace

ThreadView threadsInside(const FigureSpec& view, std::shared_ptr<const Subject> subject, Compiler& compiler,
                         const std::stop_token& stop) {
  ShownStep shown{std::move(subject), {}};
  shown.view.threads.standIn = standInFor(shown.subject->findings());
  shown.view.threads.picked = threadIn(shown.subject->launch(), view.picked);
  lookInside(shown, view, [&](int64_t block) {
    return std::make_shared<const BlockSteps>(stepsOfBlock(*shown.subject, block, compiler, stop));
  });
  return shown.view.threads;
}

std::optional<int64_t> factOfLaunch(std::string_view expression, const Subject& subject, const InsideView& inside) {
  const std::vector<std::string_view> words = splitAt(expression, " ");
  // A define may have any of these names, but no name follows it.
  if (words.size() < 2 || std::isalpha(static_cast<unsigned char>(words[1].front())) == 0) return std::nullopt;
  if (words.size() <= 3 && isTrafficUnit(words[0])) return factOfTraffic("", words, subject);
  const bool isMeasure = words[0] == "ideal" || words[0] == "worst";
  if (isMeasure && (words.size() == 3 || words.size() == 4) && isTrafficUnit(words[1]))
    return factOfTraffic(words[0], Words(words).subspan(1), subject);
  if (words.size() > 2) return std::nullopt;
  if (words[0] == "block") return factOfBlock(words[1], inside);
  if (words[0] == "hardware") return factOfHardware(words[1]);
  if (words[0] == "unordered" && words[1] == "copies")
    return countCopiesBeside(wholeTraceOf(subject).plan, subject.request.step);
  return std::nullopt;
}

std::optional<double> valueOfSharedCell(EventPlace cell, const Subject& subject, const InsideView& inside) {
  if (!inside.hasMoment()) throw InputError(tr("lesson.needs_moment"));
  const auto [start, scalar] = Places{subject, *inside.block}.numberAt(cell);
  const std::optional<EventValue> value = inside.block->valueAt(inside.shownMoment(), start, sizeOf(scalar));
  if (!value || !value->isDefined) return std::nullopt;
  return loadScalar(scalar, std::bit_cast<std::array<uint8_t, 8>>(value->bits).data());
}

}  // namespace pitchlab
