#include "core/analysis/subject/subject.hpp"

#include <algorithm>

#include "core/base/text.hpp"

namespace pitchlab {

bool SubjectRequest::hasLaunches() const {
  return std::ranges::any_of(scene.steps, [](const Step& each) { return each.call->family == Family::Launch; });
}

std::array<std::string, 2> Subject::namesOnShow() const {
  if (request.sideBySide) return *request.sideBySide;
  const auto nameOf = [&](const Pane& pane) { return pane.buffer ? plan().buffers[*pane.buffer].name : std::string(); };
  // A fetch's further panes are the window's own, and have no names in the scene.
  const bool hasSecond = panes.size() == 2 || (panes.size() > 2 && !showsFetch());
  return {nameOf(panes.front()), hasSecond ? nameOf(panes.back()) : ""};
}

std::vector<BufferId> Subject::shownBuffers() const {
  std::vector<BufferId> shown;
  for (const Pane& pane : panes) {
    if (pane.buffer) shown.push_back(*pane.buffer);
  }
  return shown;
}

size_t mostTellingStep(const Scene& scene) {
  std::optional<size_t> lastMove;
  for (size_t step = scene.steps.size(); step-- > 0;) {
    const Family family = scene.steps[step].call->family;
    if (family == Family::Launch || family == Family::LinearAlgebra) return step;
    if (!lastMove && (family == Family::Copy || family == Family::Fill || family == Family::Fetch)) lastMove = step;
  }
  return lastMove.value_or(scene.steps.empty() ? 0 : scene.steps.size() - 1);
}

std::string addressModeName(AddressMode mode) {
  // By CUDA's own numbers for them.
  constexpr std::array kKeys{"mode.wrap", "mode.clamp", "mode.mirror", "mode.border"};
  return tr(kKeys.at(static_cast<size_t>(mode)));
}

std::span<const Finding> Diagnosis::findingsAt(size_t step) const {
  return std::ranges::equal_range(findings, std::optional(step), {}, &Finding::step);
}

std::optional<Severity> Diagnosis::worstAt(size_t step) const {
  return findingsAt(step).empty() ? std::nullopt : std::optional(findingsAt(step).front().severity);
}

}  // namespace pitchlab
