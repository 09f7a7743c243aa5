#include "core/analysis/findings/missing_input.hpp"

#include <algorithm>
#include <span>

#include "core/base/text.hpp"
#include "core/scene/host_events.hpp"

namespace pitchlab {
namespace {

// The events come before that step, or after the last. The first of them is the end of the input.
void excuseFrom(size_t step, std::span<const HostEvent> events, const Scene& scene, std::vector<Finding>& findings) {
  const HostEvent& event = events.front();
  const auto follows = [&](const Finding& each) {
    if (each.kind == FindingKind::ProgramEnded) return true;
    // What the host does after the last step is filed under that step, and is told apart by its line.
    const bool isOnLaterLine = std::ranges::count(events.subspan(1), each.line, &HostEvent::line) > 0 ||
                               each.line == scene.recording->ending.line;
    const bool isLater = each.step >= step || (each.step.value_or(step) + 1 >= step && isOnLaterLine);
    return isLater && each.severity != Severity::Note && each.kind != FindingKind::NotModelled;
  };
  const auto blames = [&](const Finding& each) { return follows(each) && each.severity != Severity::Note; };
  const bool wasEmpty = event.text == kInputWasEmpty;
  if (!wasEmpty && std::ranges::none_of(findings, blames)) return;

  Finding excuse{
      .kind = FindingKind::NoInput, .message = tr(wasEmpty ? "input.empty" : "input.ended"), .line = event.line};
  if (!scene.steps.empty()) excuse.step = std::min(step, scene.steps.size() - 1);
  const auto place =
      std::ranges::find_if(findings, [&](const Finding& each) { return each.step > step || follows(each); });
  const auto index = place - findings.begin();
  if (wasEmpty && std::erase_if(findings, blames) > 0) {
    // The run proves nothing, so it must not pass for a clean one.
    excuse.severity = Severity::Warning;
    excuse.message = sentences({excuse.message, tr("input.left_out")});
  }
  findings.insert(findings.begin() + index, std::move(excuse));
}

}  // namespace

void excuseMissingInput(const Scene& scene, std::vector<Finding>& findings) {
  if (!scene.recording || scene.isExcerpt) return;
  for (size_t step = 0; step <= scene.steps.size(); ++step) {
    const std::vector<HostEvent>& events = eventsBefore(scene, step);
    const auto event = std::ranges::find(events, kInputStream, &HostEvent::call);
    if (event != events.end()) return excuseFrom(step, {event, events.end()}, scene, findings);
  }
}

}  // namespace pitchlab
