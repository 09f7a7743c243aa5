#include "app/ui/shell/kept_view.hpp"

#include <algorithm>

#include "core/base/matching.hpp"

namespace pitchlab {
namespace {

std::vector<std::string> titlesOf(const Scene& scene) {
  std::vector<std::string> titles(scene.steps.size());
  std::ranges::transform(scene.steps, titles.begin(), [](const Step& step) { return stepTitle(step); });
  return titles;
}

// For each step of `before`, its index in `after`, or kNoMatch.
std::vector<int> followSteps(const Scene& before, const Scene& after) {
  const std::vector<std::string> old = titlesOf(before);
  const std::vector<std::string> now = titlesOf(after);
  std::vector<int> steps = followItems(std::vector<std::string_view>(old.begin(), old.end()),
                                       std::vector<std::string_view>(now.begin(), now.end()));
  for (size_t step = 0; step < steps.size(); ++step) {
    if (steps[step] != kNoMatch &&
        before.steps[step].call->family != after.steps[static_cast<size_t>(steps[step])].call->family)
      steps[step] = kNoMatch;
  }
  return steps;
}

std::optional<BufferId> bufferNamed(const Plan& plan, const std::string& name) {
  const auto found = std::ranges::find(plan.buffers, name, &Buffer::name);
  return found == plan.buffers.end() ? std::nullopt
                                     : std::optional(static_cast<BufferId>(found - plan.buffers.begin()));
}

// The numbers of buffers and steps may have changed, so what is kept by number is looked up again.
void renumber(Selection& selection, const Plan& before, const Plan& now, const std::vector<int>& steps) {
  if (const std::optional<Inspection> old = std::exchange(selection.inspection, std::nullopt)) {
    const auto buffer = bufferNamed(now, before.buffers[old->cell.buffer].name);
    if (buffer && steps[old->step] != kNoMatch) {
      selection.inspection = old;
      selection.inspection->cell.buffer = *buffer;
      selection.inspection->step = static_cast<size_t>(steps[old->step]);
    }
  }
  const auto isGone = [&](const std::string& name) { return !bufferNamed(now, name); };
  if (selection.sideBySide && std::ranges::any_of(*selection.sideBySide, isGone)) selection.sideBySide.reset();
}

}  // namespace

bool showRunInPlace(Workspace& workspace, const Scene& scene) {
  const auto before = workspace.snapshot();
  const std::vector<int> steps = followSteps(before->scene, scene);
  const bool keepsStep = before->hasSteps() && steps[before->step] != kNoMatch;
  const size_t step = keepsStep ? static_cast<size_t>(steps[before->step]) : mostTellingStep(scene);
  View view = workspace.view();
  Selection selection = workspace.selection;
  workspace.substitute(scene, step, Workspace::History::Keep);
  if (!keepsStep) return false;

  renumber(selection, before->plan, workspace.snapshot()->plan, steps);
  std::vector<size_t>& beside = view.traffic.beside;
  std::erase_if(beside, [&](size_t old) { return old >= steps.size() || steps[old] == kNoMatch; });
  for (size_t& each : beside) each = static_cast<size_t>(steps[each]);
  // The new run may have begun a comparison.
  selection.expectation = workspace.selection.expectation;
  workspace.view() = std::move(view);
  workspace.selection = selection;
  workspace.showStep(step, selection.rowsDone);
  workspace.updateView();
  return true;
}

}  // namespace pitchlab
