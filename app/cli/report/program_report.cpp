#include <algorithm>

#include "app/cli/report/run_report.hpp"
#include "core/analysis/account/describe.hpp"
#include "core/analysis/findings/launch/running_cost.hpp"
#include "core/analysis/findings/program_findings.hpp"
#include "core/analysis/traffic/traffic_text.hpp"
#include "core/base/text.hpp"
#include "core/edit/text/diff.hpp"
#include "core/scene/host_events.hpp"

namespace pitchlab {
namespace {

// A loop's later rounds say little that is new.
constexpr size_t kMostPerLine = 3;
constexpr size_t kMostPictures = 3;
// A small picture is not worth running a long program again. In instructions of a warp.
constexpr int64_t kMostPictureCost = 20'000'000;

// Tells a recorded program's run in order: its CUDA calls, with what it printed between them, and then the findings. A
// finding about some cells comes with a picture of their buffer.
struct ProgramReport {
  const Scene& scene;
  const SceneRun& run;
  const Backends& backends;
  const Recording& recording = *scene.recording;
  std::string text = {};
  std::map<std::pair<int, std::string>, size_t> timesShown = {};
  int64_t leftOut = recording.callsLeftOut;
  size_t pictures = 0;

  std::string write(const std::vector<Finding>& findings) {
    const std::string where = tr(run.trace.backend == Backend::Gpu ? "cli.replayed_on_gpu" : "cli.ran_on_model");
    text = tr("place.field", placeText(recording, 0), where) + "\n";
    if (!run.gpuFailure.empty()) text += tr("gpu.fell_back", run.gpuFailure) + "\n";
    for (size_t step = 0; step <= scene.steps.size(); ++step) addStep(step);
    if (leftOut > 0) text += tr("cli.repeats_left_out", leftOut) + "\n";
    if (recording.ending == Ending()) text += endingText(recording) + "\n";
    for (const std::string& disagreement : run.trace.disagreements) text += disagreement + "\n";
    for (const Finding& finding : findings) addFinding(finding);
    if (pictures == 0) addResult();
    return std::move(text);
  }

  void addCall(int line, const std::string& call, const std::string& status) {
    if (++timesShown[{line, call}] > kMostPerLine) {
      ++leftOut;
    } else {
      text += "  " + placeText(recording, line) + ": " + tr("place.field", call, status) + "\n";
    }
  }

  // The host's events before the step, and then its call. One past the last step, there are only events.
  void addStep(size_t step) {
    for (const HostEvent& event : eventsBefore(scene, step)) {
      if (isOutput(event)) {
        for (const std::string_view line : splitAt(event.text, "\n"))
          text += "  │ " + withoutControlCharacters(line) + "\n";
      } else if (event.concern != HostEvent::Concern::UnsetMembers) {
        addCall(event.line, excerpt(event.call), excerpt(event.text));
      }
    }
    if (step < scene.steps.size() && scene.steps[step].call->api != Api::C) {
      const Shared<RecordedCall>& recorded = scene.steps[step].recorded;
      std::string outcome = outcomeText(run.trace, step);
      if (const std::optional<float>& time = run.trace.steps[step].milliseconds)
        outcome += " · " + tr("traffic.time", durationText(*time));
      addCall(recorded ? recorded->line : 0, stepTitle(scene.steps[step]), outcome);
    }
  }

  bool staysAsItIsAfter(size_t step, BufferId id) const {
    for (size_t later = step + 1; later < scene.steps.size(); ++later) {
      if (std::ranges::count(run.trace.buffersChangedAt(later), id) > 0) return false;
    }
    return run.trace.isAlive(id);
  }

  // Draws the buffer as it was after the step, since a program frees its memory before it ends.
  void addPicture(size_t step, BufferId id) {
    if (++pictures > kMostPictures || !run.trace.plan.buffers[id].isAliveAfter(step)) return;
    if (staysAsItIsAfter(step, id)) {
      text += bufferPicture(run.trace, id);
      return;
    }
    if (costOfRunning(run.trace.plan, run.trace.launches, step) > kMostPictureCost) return;
    Scene excerpt = scene;
    excerpt.steps.resize(step + 1);
    excerpt.isExcerpt = true;
    const BackendChoice choice = run.trace.backend == Backend::Gpu ? BackendChoice::Auto : BackendChoice::Model;
    const auto upToStep = runScene(excerpt, backends.with(choice), {.earlier = {&run.trace}});
    if (upToStep) text += bufferPicture(upToStep->trace, id);
  }

  // As a compiler prints an error, so that an editor can jump to the line.
  void addFinding(const Finding& finding) {
    text += "\n" + placeText(recording, finding.line) + ": " + std::string(severityName(finding.severity)) + ": " +
            finding.message + " [" + std::string(nameOf(finding.kind)) + "]\n";
    if (finding.line > 0 && std::cmp_less_equal(finding.line, scene.source.size())) {
      text += "  " + std::to_string(recording.lineInFile(finding.line)) + " | " +
              withoutControlCharacters(trimmed(scene.source[static_cast<size_t>(finding.line) - 1])) + "\n";
    }
    if (finding.fix) text += "  " + tr("cli.fix", finding.fix->label) + "\n" + shortDiff(scene, finding.fix->edits);
    if (finding.severity == Severity::Note || !finding.step || finding.cells.empty()) return;
    if (const std::optional<BufferId>& buffer = finding.cells.back().buffer) addPicture(*finding.step, *buffer);
  }

  // What the last copy or kernel left.
  void addResult() {
    for (size_t step = scene.steps.size(); step-- > 0;) {
      const std::vector<BufferId> changed = run.trace.buffersChangedAt(step);
      if (!changed.empty() && scene.steps[step].call->api != Api::C) return addPicture(step, changed.back());
    }
  }
};

}  // namespace

std::string programReport(const Scene& scene, const SceneRun& run, const std::vector<Finding>& findings,
                          const Backends& backends) {
  return ProgramReport{scene, run, backends}.write(findings);
}

std::string findingsReport(const Scene& scene, const SceneRun& run, const std::vector<Finding>& findings,
                           const Backends& backends) {
  ProgramReport report{scene, run, backends};
  for (const Finding& finding : findings) report.addFinding(finding);
  return std::move(report.text);
}

}  // namespace pitchlab
