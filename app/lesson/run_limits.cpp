#include "app/lesson/run_limits.hpp"

#include <algorithm>
#include <array>

#include "app/figure/figure_json.hpp"
#include "core/analysis/traffic/traffic_text.hpp"
#include "core/engine/order/lanes.hpp"
#include "core/scene/variables.hpp"

namespace pitchlab {
namespace {

constexpr std::array<std::string_view, 6> kLimitFields{"no", "sectors", "wavefronts", "calls", "overlap", "shared"};
constexpr std::string_view kAnyWarning = "warning";

std::vector<std::string> limitNamesOf(const Json& json) {
  expect(json.is_array() && std::ranges::all_of(json, [](const Json& each) { return each.is_string(); }),
         "run_limit.some_names");
  return json.get<std::vector<std::string>>();
}

void readForbidden(RunLimits& limits, const Json& json) {
  std::vector<std::string_view> names;
  for (const FindingKindInfo& info : allFindingKinds()) names.push_back(info.name);
  names.push_back(kAnyWarning);
  for (const std::string& name : limitNamesOf(json)) {
    const size_t index = choiceAmong(names, name);
    if (name == kAnyWarning) limits.forbidsWarnings = true;
    if (name != kAnyWarning) limits.forbidden.push_back(allFindingKinds()[index].kind);
  }
}

std::string boundTextOf(const Json& json) {
  expect(json.is_string() || (json.is_number_integer() && json >= 0), "run_limit.a_bound");
  return json.is_string() ? json.get<std::string>() : json.dump();
}

void readCalls(RunLimits& limits, const Json& json) {
  limits.calls = limitNamesOf(json);
  for (const std::string& name : limits.calls) {
    if (findAnyCall(name) == nullptr) throw InputError(tr("run_limit.no_such_call", excerpt(name)));
  }
}

void readLimit(RunLimits& limits, const std::string& key, const Json& json) {
  if (key == "no") readForbidden(limits, json);
  if (key == "sectors") limits.sectors = boundTextOf(json);
  if (key == "wavefronts") limits.wavefronts = boundTextOf(json);
  if (key == "calls") readCalls(limits, json);
  if (key != "overlap" && key != "shared") return;
  expect(json.is_boolean(), "figure.a_flag");
  (key == "shared" ? limits.needsShared : limits.needsOverlap) = json.get<bool>();
}

// Of all launches, in shared memory or else in global memory.
LaunchTraffic trafficOfRun(const Trace& trace, bool ofShared) {
  LaunchTraffic all;
  for (size_t step = 0; step < trace.plan.steps.size(); ++step) {
    const LaunchTraffic* traffic = trafficAt(trace.launches, step);
    if (traffic == nullptr) continue;
    for (const LineTraffic& line : traffic->lines) {
      if (isShared(line.kind()) == ofShared) all.add(line);
    }
  }
  return all;
}

int64_t amountOf(const LaunchTraffic& traffic) {
  int64_t amount = 0;
  for (const LineTraffic& line : traffic.lines) amount += line.total.count;
  return amount;
}

// Blames the line that wastes most. If mending such waste would not do, the kernel asks for too much, and the busiest
// line is blamed.
std::optional<std::string> brokenBound(std::optional<int64_t> bound, bool ofShared, const Scene& scene,
                                       const Trace& trace) {
  if (!bound) return std::nullopt;
  const LaunchTraffic traffic = trafficOfRun(trace, ofShared);
  const int64_t amount = amountOf(traffic);
  if (amount <= std::max<int64_t>(*bound, 0)) return std::nullopt;
  int64_t excess = 0;
  for (const LineTraffic& line : traffic.lines) excess += line.total.excess();
  const bool isWaste = amount - excess <= *bound;
  const LineTraffic& worst = *std::ranges::max_element(
      traffic.lines, {}, [&](const LineTraffic& line) { return isWaste ? line.total.excess() : line.total.count; });
  const std::string line = lineText(scene.recording.get(), worst.line());
  if (*bound <= 0 && ofShared) return tr("run_limit.uses_shared", line);
  const std::string over = tr("run_limit.over", trafficAmountText(worst.kind(), amount), *bound);
  if (!isWaste) return sentences({over, tr("run_limit.too_often", line)});
  return sentences({over, tr("run_limit.wasteful", line, trafficKindText(worst.kind()), ratioText(worst.total)),
                    ofShared ? tr("traffic.advise_banks") : tr("traffic.advise_stride")});
}

// The driver stages pageable memory, which takes the overlap away.
bool isDirectCopy(const Plan& plan, const PlannedStep& step) {
  const auto isDirect = [&](Side side) {
    const Access* access = step.access(side);
    return access != nullptr && access->buffer && plan.buffers[*access->buffer].space != Space::Host;
  };
  return step.call().family == Family::Copy && isDirect(Side::Source) && isDirect(Side::Destination);
}

// A lane does its steps in turn, so only its latest copy and its latest kernel can still be under way.
bool hasOverlap(const Plan& plan) {
  Lanes lanes(plan);
  std::map<LaneId, size_t> copies;
  std::map<LaneId, size_t> kernels;
  for (size_t step = 0; step < plan.steps.size(); ++step) {
    lanes.beginStep();
    const LaneId lane = lanes.placements().back().lane;
    const bool isKernel = plan.steps[step].call().family == Family::Launch;
    if (plan.steps[step].verdict.succeeds() && (isKernel || isDirectCopy(plan, plan.steps[step]))) {
      const auto isUnderWay = [&](const auto& other) { return !lanes.isDoneBefore(other.second, lane); };
      if (std::ranges::any_of(isKernel ? copies : kernels, isUnderWay)) return true;
      (isKernel ? kernels : copies)[lane] = step;
    }
    lanes.finishStep();
  }
  return false;
}

}  // namespace

RunLimits runLimitsFromJson(const Json& json) {
  expect(json.is_object(), "lesson.an_object");
  RunLimits limits;
  for (const auto& item : json.items()) {
    choiceAmong(kLimitFields, item.key());
    withPlace(item.key(), [&] { readLimit(limits, item.key(), item.value()); });
  }
  return limits;
}

Json runLimitsToJson(const RunLimits& limits) {
  Json json = Json::object();
  for (const FindingKind kind : limits.forbidden) json["no"].push_back(nameOf(kind));
  if (limits.forbidsWarnings) json["no"].push_back(kAnyWarning);
  if (!limits.sectors.empty()) json["sectors"] = limits.sectors;
  if (!limits.wavefronts.empty()) json["wavefronts"] = limits.wavefronts;
  if (!limits.calls.empty()) json["calls"] = limits.calls;
  if (limits.needsOverlap) json["overlap"] = true;
  if (limits.needsShared) json["shared"] = true;
  return json;
}

TrafficBounds boundsOf(const RunLimits& limits, const Scene& solution, const Trace& trace) {
  const auto boundOf = [&](const std::string& text, bool ofShared) -> std::optional<int64_t> {
    if (text.empty()) return std::nullopt;
    if (text == kAsTheSolution) return amountOf(trafficOfRun(trace, ofShared));
    return Variables(solution.defines).evaluate(text);
  };
  return {withPlace("sectors", [&] { return boundOf(limits.sectors, false); }),
          withPlace("wavefronts", [&] { return boundOf(limits.wavefronts, true); })};
}

std::optional<std::string> brokenLimit(const RunLimits& limits, const TrafficBounds& bounds, const Scene& scene,
                                       const Trace& trace, std::span<const Finding> findings) {
  for (const std::string& name : limits.calls) {
    if (std::ranges::none_of(scene.steps, [&](const Step& step) { return step.call->name == name; }))
      return name == "launch" ? tr("run_limit.needs_launch") : tr("run_limit.needs_call", name);
  }
  for (const Finding& finding : findings) {
    if (std::ranges::count(limits.forbidden, finding.kind) > 0)
      return tr("run_limit.forbidden", nameOf(finding.kind), finding.message);
    if (limits.forbidsWarnings && finding.severity != Severity::Note) return tr("run_limit.warned", finding.message);
  }
  if (limits.needsShared && trafficOfRun(trace, true).lines.empty()) return tr("run_limit.needs_shared");
  if (auto broken = brokenBound(bounds.sectors, false, scene, trace)) return broken;
  if (auto broken = brokenBound(bounds.wavefronts, true, scene, trace)) return broken;
  if (limits.needsOverlap && !hasOverlap(trace.plan)) return tr("run_limit.no_overlap");
  return std::nullopt;
}

}  // namespace pitchlab
