#include "core/edit/change.hpp"

#include <algorithm>
#include <ranges>

#include "core/base/text.hpp"
#include "core/scene/calls/call.hpp"

namespace pitchlab {

std::vector<std::string> editedLines(const std::vector<std::string>& source, const std::vector<LineEdit>& edits) {
  const std::vector<std::string_view> before = linesOf(source);
  std::vector<std::string> lines(before.begin(), before.end());
  for (const LineEdit& edit : std::views::reverse(edits)) {
    const auto first = lines.begin() + edit.at - 1;
    lines.insert(lines.erase(first, first + edit.removed), edit.lines.begin(), edit.lines.end());
  }
  return lines;
}

Scene Change::appliedTo(Scene scene) const {
  if (!edits.empty() && !scene.recording) scene.source = editedLines(scene.source, edits);
  // From the last to the first, so that the indices of the others stay right.
  for (size_t i = splices.size(); i-- > 0;) {
    const Splice& splice = splices[i];
    const auto first = scene.steps.begin() + static_cast<ptrdiff_t>(splice.at);
    scene.steps.insert(scene.steps.erase(first, first + static_cast<ptrdiff_t>(splice.removed)), splice.steps.begin(),
                       splice.steps.end());
  }
  return scene;
}

std::pair<size_t, size_t> Change::placeOf(size_t step) const {
  size_t first = step;
  for (const Splice& splice : splices) {
    if (splice.at == step && splice.removed > 0) return {first, first + splice.steps.size()};
    if (splice.at <= step) first = first + splice.steps.size() - splice.removed;
  }
  return {first, first + 1};
}

Splice replacing(const Scene& scene, size_t step, std::vector<Step> steps) {
  Step& successor = steps.back();
  const Step& replaced = scene.steps[step];
  successor.note = replaced.note;
  successor.unknown = replaced.unknown;
  successor.recorded = replaced.recorded;
  for (Step& each : steps) {
    if (replaced.call->hasAsyncForm() && each.call->hasAsyncForm()) each.set("stream", replaced.field("stream"));
  }
  if (successor.call == replaced.call) return {step, 1, std::move(steps)};
  for (UnknownField& field : successor.unknown) {
    // The other call may lack the struct that held the field, or have a meaning for its name.
    if (!field.parent.empty()) field = {"", field.parent + "_" + field.key, field.json};
    const auto isTaken = [&](const Parameter& parameter) {
      return parameter.path == field.key || parameter.parent() == field.key;
    };
    if (std::ranges::any_of(successor.call->parameters, isTaken)) field.key += '_';
  }
  return {step, 1, std::move(steps)};
}

}  // namespace pitchlab
