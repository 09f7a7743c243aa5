#include "app/ui/panels/report/call_marks.hpp"

#include <algorithm>

#include "core/analysis/account/describe.hpp"
#include "core/base/text.hpp"
#include "core/scene/host_events.hpp"

namespace pitchlab {
namespace {

constexpr size_t kMostCallsInTip = 8;

}  // namespace

void CallMarks::follow(const std::shared_ptr<const Snapshot>& open, const Subject* subject) {
  const auto before = std::exchange(open_, open);
  const bool isSameScene = before && (before == open || before->scene == open->scene);
  if (isSameScene && (subject == nullptr || diagnosis_.lock() == subject->diagnosis)) return;
  diagnosis_ = subject != nullptr ? subject->diagnosis : nullptr;
  read(*open, subject);
}

void CallMarks::read(const Snapshot& open, const Subject* subject) {
  const Scene& scene = open.scene;
  lines_.clear();
  for (size_t step = 0; step <= scene.steps.size(); ++step) {
    for (const HostEvent& event : eventsBefore(scene, step)) {
      if (isOutput(event) || event.concern == HostEvent::Concern::UnsetMembers) continue;
      Calls& calls = lines_[event.line];
      const std::string call = tr("place.field", excerpt(event.call), excerpt(event.text)) + "\n";
      if (calls.tip.find(call) == std::string::npos) calls.tip += call;
      calls.hasFailure = calls.hasFailure || (event.text != "cudaSuccess" && !event.text.ends_with("_SUCCESS"));
    }
    if (step == scene.steps.size() || !scene.steps[step].recorded) continue;
    Calls& calls = lines_[scene.steps[step].recorded->line];
    calls.steps.push_back(step);
    if (calls.steps.size() <= kMostCallsInTip)
      calls.tip += std::to_string(step + 1) + "  " + stepTitle(scene.steps[step]) + "\n";
    const bool isWrongLaunch = subject != nullptr && scene.steps[step].call->family == Family::Launch &&
                               subject->diagnosis->worstAt(step) == Severity::Error;
    calls.hasFailure = calls.hasFailure || open.plan.steps[step].verdict.problem || isWrongLaunch;
  }
}

void CallMarks::addTo(std::vector<LineMark>& marks) const {
  for (const auto& [line, calls] : lines_) {
    const Colour dot = calls.steps.empty() ? theme().faint : theme().accent;
    marks.push_back(
        {line, calls.hasFailure ? theme().alarm : dot, std::string(trimmed(calls.tip)), LineMark::Kind::Call});
  }
}

std::optional<size_t> CallMarks::nextStepOf(int line, size_t after) const {
  const auto calls = lines_.find(line);
  if (calls == lines_.end() || calls->second.steps.empty()) return std::nullopt;
  const std::vector<size_t>& steps = calls->second.steps;
  const auto next = std::ranges::upper_bound(steps, after);
  return next != steps.end() ? *next : steps.front();
}

}  // namespace pitchlab
