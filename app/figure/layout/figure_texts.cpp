#include "app/figure/layout/figure_texts.hpp"

#include "app/figure/local_title.hpp"
#include "app/view/launch/thread_hover.hpp"

namespace pitchlab {
namespace {

// The model or the card's name, with a warning if the GPU failed, disagreed, or did not make every step.
Provenance provenanceOf(const Subject& subject, bool usesInterop) {
  const Trace& trace = subject.trace();
  if (trace.backend == Backend::Model)
    return {tr(subject.run.gpuFailure.empty() ? "badge.model" : "badge.gpu_failed"), !subject.run.gpuFailure.empty()};
  const std::string& device = trace.plan.profile.name;
  if (!trace.disagreements.empty()) return {device + " · " + tr("badge.disagrees"), true};
  const auto keptOff = std::ranges::find(trace.steps, Backend::Model, &StepResult::ranOn);
  if (keptOff == trace.steps.end()) return {usesInterop ? device + " · " + tr("badge.interop") : device};
  // Names the step on show if it was kept off the GPU, and else the first that was.
  auto step = static_cast<int64_t>(subject.request.step);
  if (trace.steps[subject.request.step].ranOn != Backend::Model)
    step = std::min<int64_t>(keptOff - trace.steps.begin(), step);
  return {device + " · " + tr("badge.kept_off", step + 1), true};
}

}  // namespace

std::string titleOf(const Scene& scene, const FigureSpec& spec) {
  return spec.title.value_or(scene.title.empty() ? stepTitle(scene.steps.at(spec.step)) : localTitleOf(scene));
}

std::string numberedTitleOf(const Scene& scene, size_t step) {
  return tr("figure.step", static_cast<int64_t>(step) + 1, stepTitle(scene.steps[step]));
}

std::string subtitleOf(const Scene& scene, const FigureSpec& spec) {
  const std::string place = tr("figure.step_of", static_cast<int64_t>(spec.step) + 1, std::ssize(scene.steps));
  const std::string call = stepTitle(scene.steps.at(spec.step));
  return titleOf(scene, spec) == call ? place : tr("place.field", place, call);
}

std::string noteOf(const Scene& scene, const FigureSpec& spec) {
  return std::string(trimmed(spec.note.value_or(scene.steps.at(spec.step).note)));
}

std::vector<Remark> remarksOf(const ShownStep& shown, const Panels& panels) {
  const Subject& subject = *shown.subject;
  std::vector<Remark> remarks = subject.account;
  // The account repeats the step's note.
  const std::string& note = subject.request.scene.steps[subject.request.step].note;
  std::erase_if(remarks, [&](const Remark& remark) {
    const bool isFinding = remark.finding || remark.tone == Tone::Alarm;
    return !panels.has(isFinding ? FigurePanel::FirstFinding : FigurePanel::Summary) ||
           (!isFinding && remark.text == note);
  });
  const auto pick = accountOfPick(subject, shown.view.threads);
  if (pick && panels.has(FigurePanel::Summary))
    remarks.push_back({Tone::Plain, tr("place.field", pick->who, listed({pick->read, pick->written, pick->remark}))});
  return remarks;
}

std::string findingLabel(const Finding& finding) {
  const std::string label = severityText(finding.severity) + " · " + std::string(nameOf(finding.kind));
  return finding.fix ? label + " · " + tr("figure.fix", finding.fix->label) : label;
}

std::string altTextOf(const FigureSpec& spec, std::span<const ShownStep> shownSteps) {
  if (!spec.alt.empty()) return spec.alt;
  // Unless the author has written one, it is made of the call, the panes, the remarks and the callouts.
  std::vector<std::string> texts;
  for (const ShownStep& shown : shownSteps) {
    const Subject& subject = *shown.subject;
    if (shownSteps.size() > 1) texts.push_back(tr("figure.sentence", shown.heading));
    texts.push_back(tr("figure.alt", stepTitle(subject.request.scene.steps[subject.request.step])));
    for (const Pane& pane : subject.panes) {
      const std::string described = pane.caption.empty() ? pane.name : tr("place.field", pane.name, pane.caption);
      texts.push_back(tr("figure.sentence", described));
    }
    for (const Remark& remark : remarksOf(shown, Panels::usual())) texts.push_back(remark.text);
    for (const PlacedCallout& callout : shown.callouts) texts.push_back(callout.text);
  }
  return sentences(texts);
}

Code codeWithOutcome(const Subject& subject) {
  Code code = subject.diagnosis->listing.steps[subject.request.step];
  // Comments go, since the figure has the note in a panel of its own. Only the one stays that says what a fetch's
  // kernel does.
  const std::string call = std::string(subject.planned().call().name) + "<";
  std::erase_if(code, [&](const CodeLine& line) {
    return line.empty() || (line.front().text.starts_with("//") && line.front().text.find(call) == std::string::npos);
  });
  if (!subject.request.rowsDone) code.push_back({{"// " + outcomeText(subject.trace(), subject.request.step)}});
  return code;
}

Provenance provenanceOf(std::span<const ShownStep> shownSteps, bool usesInterop) {
  Provenance first = provenanceOf(*shownSteps.front().subject, usesInterop);
  const Provenance last = provenanceOf(*shownSteps.back().subject, usesInterop);
  if (first.text == last.text) return first;
  return {tr("figure.two_stamps", first.text, last.text), first.isWarning || last.isWarning};
}

}  // namespace pitchlab
