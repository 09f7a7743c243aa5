#include "core/analysis/findings/findings.hpp"

#include <algorithm>

#include "core/analysis/findings/edits/program_edits.hpp"
#include "core/analysis/findings/launch/launch_context.hpp"
#include "core/analysis/findings/launch/reductions.hpp"
#include "core/analysis/findings/missing_input.hpp"
#include "core/analysis/findings/order/missing_syncs.hpp"
#include "core/analysis/findings/outdated_notes.hpp"
#include "core/analysis/findings/program_findings.hpp"
#include "core/analysis/findings/program_words.hpp"
#include "core/analysis/findings/repeated_steps.hpp"
#include "core/analysis/findings/traffic/traffic_notes.hpp"
#include "core/base/text.hpp"
#include "core/base/turns.hpp"
#include "core/engine/module/module.hpp"
#include "core/scene/spelling.hpp"

namespace pitchlab {
namespace {

// Trying a fix plans the whole scene again. Beyond this many planned steps, findings come without fixes.
constexpr int64_t kTrialBudget = 200'000;

// Trying a launch's fix runs the scene. This is for all such runs together, in instructions.
constexpr int64_t kLaunchTrialBudget = 40'000'000;

// What a fix does to a step: a ranking, from worst to best. It helps if the step then fails over its other side.
enum class FixResult : uint8_t { Harms, None, Helps, Mends };

bool areAllNotes(const std::vector<Finding>& found) {
  return std::ranges::all_of(found, [](const Finding& each) { return each.severity == Severity::Note; });
}

void noteMisspelling(std::vector<Finding>& found, const std::string& misspelling) {
  if (!misspelling.empty()) found.push_back({FindingKind::UnknownField, tr("finding.unknown_field", misspelling)});
}

// Whether a fix puts one call of the same function in the step's place, with another text for the argument.
bool rewritesArgument(const Change& fix, const StepContext& context, Slot argument) {
  const Splice& last = fix.splices.back();
  if (last.at != context.index() || last.steps.size() != 1) return false;
  const Step& mended = last.steps.front();
  return mended.call == context.step().call && mended.field(argument) != context.step().field(argument);
}

// Goes through a scene's steps and gathers their findings. It puts each step's suspicions to the test, by planning the
// scene with their fixes, and it keeps causes rather than symptoms: memory that a mistake left without its data is
// remembered as tainted, and reading it is not reported again.
class FindingCollector {
 public:
  FindingCollector(const Scene& scene, const Trace& trace, std::stop_token stop, Compiler* compiler)
      : scene_(scene),
        trace_(trace),
        stop_(std::move(stop)),
        context_(scene, trace.plan, trace.launches),
        trafficNotes_(scene, trace, compiler, stop_) {}

  std::vector<Finding> run() {
    noteSource();
    std::map<size_t, Finding> missingSyncs = missingSyncsOf(scene_, trace_);
    for (size_t step = 0; step < scene_.steps.size(); ++step) {
      letWindowDraw();
      context_.moveTo(step);
      std::vector<Finding> found = examineUnlessRepeated();
      taintMemory(found);
      if (auto missing = missingSyncs.extract(step)) found.push_back(std::move(missing.mapped()));
      noteLostOutput(found);
      noteMisspelling(found, misspeltField(context_.step()));
      std::ranges::stable_sort(found, {}, &Finding::severity);
      if (scene_.recording) placeInProgram(found);
      for (Finding& finding : found) {
        finding.step = step;
        findings_.push_back(std::move(finding));
      }
    }
    if (scene_.recording && scene_.steps.empty())
      std::ranges::move(findingsOfEnding(trace_.plan), std::back_inserter(findings_));
    // The notes on lines that have no step go with the last.
    for (auto& [line, note] : outdated_) {
      if (!scene_.steps.empty()) note.step = scene_.steps.size() - 1;
      findings_.push_back(std::move(note));
    }
    excuseMissingInput(scene_, findings_);
    if (scene_.recording) writeFixesAsEdits(scene_, trace_.plan, findings_);
    return std::move(findings_);
  }

 private:
  const std::optional<Problem>& problem() const { return context_.verdict().problem; }

  std::vector<Finding> examineUnlessRepeated() {
    if (!repeats_.isNew(context_, trace_.steps[context_.index()])) return {};
    std::vector<Finding> found = context_.call().family == Family::Launch
                                     ? examineLaunch(context_, tainted_, launchBudget_, stop_)
                                     : examineStep();
    if (!readsTaintedMemory()) reductions_.examine(found);
    if (!found.empty()) repeats_.noteFindings(context_);
    // A kernel is to be right before it is fast.
    if (areAllNotes(found)) trafficNotes_.examine(context_.index(), found);
    return found;
  }

  // The model prints every line, so it knows how many the GPU should have printed.
  void noteLostOutput(std::vector<Finding>& found) const {
    const LaunchReport* report = context_.report();
    if (report == nullptr) return;
    const int64_t lines = std::ranges::count(trace_.steps[context_.index()].output, '\n');
    if (report->printedBytes > limits::kKernelOutput) {
      const int64_t mebibytes = limits::kKernelOutput.count >> 20;
      found.push_back({FindingKind::OutputCut, tr("finding.output_cut", bytesText(report->printedBytes), mebibytes)});
    } else if (lines < report->printedLines && !report->pathUncertainty && !scene_.recording) {
      found.push_back({FindingKind::OutputCut, tr("finding.output_lost", lines, report->printedLines)});
    }
  }

  // Gives a recorded step's findings their lines, and adds those of the host code around the step.
  void placeInProgram(std::vector<Finding>& found) {
    placeLaunchFindings(context_, found);
    if (const RecordedCall* call = context_.step().recorded.get()) {
      for (Finding& finding : found) finding.line = finding.line > 0 ? finding.line : call->line;
      std::ranges::move(findingsOfEvents(call->before), std::back_inserter(found));
      if (auto note = outdated_.extract(call->line)) found.push_back(std::move(note.mapped()));
    }
    if (context_.index() + 1 == scene_.steps.size() && !scene_.isExcerpt)
      std::ranges::move(findingsOfEnding(trace_.plan), std::back_inserter(found));
    // A loop makes its mistake again and again, which is reported once.
    std::erase_if(found, [&](const Finding& each) {
      // A note on where a mistake comes from is no news on the mistake's own line.
      const auto isReportedAs = [&](Severity severity) { return reported_.contains({each.line, each.kind, severity}); };
      const bool repeatsMistake = each.severity == Severity::Note && context_.report() != nullptr &&
                                  (isReportedAs(Severity::Error) || isReportedAs(Severity::Warning));
      return each.line > 0 && (repeatsMistake || !reported_.emplace(each.line, each.kind, each.severity).second);
    });
    for (Finding& finding : found) words_.reword(context_, finding);
    std::ranges::stable_sort(found, {}, &Finding::severity);
  }

  void noteSource() {
    const Plan& plan = trace_.plan;
    noteMisspelling(findings_, misspeltField(scene_));
    if (scene_.sourceDraft)
      findings_.push_back({.kind = FindingKind::BadSource, .message = tr("finding.draft"), .severity = Severity::Note});
    if (plan.sourceError.empty()) return;
    findings_.push_back({.kind = FindingKind::BadSource,
                         .message = tr("finding.bad_source", plan.sourceError),
                         .severity = Severity::Warning,
                         .line = plan.compiled.result->errors.at(0).line});
  }

  // Plans the scene with the change, and looks at what has become of the current step.
  FixResult tryFix(const Change& change) {
    budget_ -= std::ssize(scene_.steps);
    if (budget_ < 0) return FixResult::Harms;
    const auto plan = planScene(change.appliedTo(scene_), trace_.plan.profile);
    if (!plan) return FixResult::Harms;
    const auto [first, end] = change.placeOf(context_.index());
    for (size_t step = first; step < end; ++step) {
      const auto& left = plan->steps[step].verdict.problem;
      if (!left) continue;
      if (!problem()) return FixResult::Harms;
      const bool failsOverOtherSide = left->argument.side != problem()->argument.side && end == first + 1;
      return failsOverOtherSide ? FixResult::Helps : FixResult::None;
    }
    return problem() ? FixResult::Mends : FixResult::None;
  }

  // The order matters: of two suspicions about one argument, the earlier is kept.
  Suspicions suspicions() const {
    Suspicions found;
    for (const auto suspect : {suspectUnsetFields, suspectSwappedArguments, suspectWrongTypes, suspectElementsForBytes,
                               suspectBytesForElements, suspectScaledOffsets, suspectDenseAddressing, suspectPitches,
                               suspectDirection, suspectMemsetValue, suspectSampling}) {
      suspect(context_, found);
    }
    return found;
  }

  // For any step but a launch.
  std::vector<Finding> examineStep() {
    if (context_.call().family == Family::LinearAlgebra)
      return findingsOfAlgebra(context_,
                               readsTaintedMemory() ? UnwrittenReads() : trace_.steps[context_.index()].reads);
    if (auto cause = causeInProgram(context_)) return {std::move(*cause)};
    if (context_.call().id == CallId::HostWrite && !problem()) return {};
    std::vector<Finding> found;
    bool isExplained = false;
    bool isMended = false;
    // A suspicion that explains the step's failure becomes an error. One that needs such proof is dropped without it.
    for (Finding& suspicion : suspicions()) {
      const bool needsProof = suspicion.severity == kIfFixMends;
      if ((needsProof && (!problem() || isMended)) || isCoveredBy(found, suspicion)) continue;
      const FixResult result = suspicion.fix ? tryFix(*suspicion.fix) : FixResult::None;
      const bool explains =
          result >= FixResult::Helps || (problem() && problem()->kind == suspicion.kind && !needsProof);
      if (needsProof && !explains) continue;
      if (explains) suspicion.severity = Severity::Error;
      if (result == FixResult::Harms) suspicion.fix.reset();
      isExplained = isExplained || explains;
      isMended = isMended || result == FixResult::Mends;
      found.push_back(std::move(suspicion));
    }
    // A failure that no suspicion explains is reported as the rule that it breaks.
    if (problem() && !isExplained) found.insert(found.begin(), explainProblem(*problem()));
    if (areAllNotes(found)) addLesserFindings(found);
    return found;
  }

  // One fix may rewrite several arguments that have the same mistake.
  bool isCoveredBy(const std::vector<Finding>& found, const Finding& suspicion) const {
    return suspicion.argument && std::ranges::any_of(found, [&](const Finding& earlier) {
             return earlier.fix && rewritesArgument(*earlier.fix, context_, *suspicion.argument);
           });
  }

  // What is worth saying only about a step that has no mistake of its own.
  void addLesserFindings(std::vector<Finding>& found) {
    Suspicions lesser;
    if (!readsTaintedMemory()) suspectUnwrittenReads(context_, trace_.steps[context_.index()].reads, lesser);
    suspectUnportable(context_, lesser);
    for (Finding& finding : lesser) {
      if (finding.fix && tryFix(*finding.fix) == FixResult::Harms) finding.fix.reset();
      found.push_back(std::move(finding));
    }
  }

  // The cause may lie in the step that made the memory or the texture.
  std::optional<Finding> earlierCause() {
    std::vector<size_t> makers;
    for (const Use& use : context_.uses()) makers.push_back(use.buffer->createdAt);
    if (const auto texture = context_.effects().texture) makers.push_back(trace_.plan.textures[*texture].createdAt);
    for (const size_t maker : makers) {
      for (const Finding& earlier : std::ranges::equal_range(findings_, std::optional(maker), {}, &Finding::step)) {
        if (earlier.fix && tryFix(*earlier.fix) >= FixResult::Helps) return earlier;
      }
    }
    return std::nullopt;
  }

  // The broken rule as a finding, with the fix of an earlier step's finding or else the first remedy that helps.
  Finding explainProblem(const Problem& broken) {
    const Access* access = context_.planned().access(broken.argument.side);
    Finding finding{broken.kind, broken.message, broken.argument, touchedCells(context_), {}, Severity::Error};
    if (access != nullptr && !broken.culprit.isEmpty()) finding.cells = {{access->buffer, broken.culprit}};
    if (const auto cause = earlierCause()) {
      finding.kind = cause->kind;
      finding.message =
          tr("finding.caused_earlier", broken.message, placeOf(context_, cause->step.value_or(0)), cause->message);
      finding.fix = cause->fix;
      return finding;
    }
    for (Change& remedy : remediesFor(context_, broken)) {
      if (tryFix(remedy) < FixResult::Helps) continue;
      finding.fix = std::move(remedy);
      break;
    }
    return finding;
  }

  bool readsTaintedMemory() const {
    return std::ranges::any_of(context_.effects().reads,
                               [&](const Access& read) { return read.buffer && tainted_.contains(*read.buffer); });
  }

  // A step that has a mistake, or works on tainted memory, taints all that it makes or may write.
  void taintMemory(const std::vector<Finding>& found) {
    bool isAffected = readsTaintedMemory() || !areAllNotes(found);
    if (const LaunchReport* report = context_.report()) {
      for (const auto& [id, use] : report->buffers) isAffected = isAffected || tainted_.contains(id);
    }
    if (!isAffected) return;
    // Asked without the report, because what a launch should have written matters as much as what it did write.
    const Effects intended = effectsOf(trace_.plan, context_.index());
    if (intended.makes) tainted_.insert(*intended.makes);
    for (const Access& written : intended.writes) {
      if (written.buffer) tainted_.insert(*written.buffer);
    }
    // The mistake may be about the source's layout, so later reads of the source would only repeat it.
    if (const Use* source = context_.use(Side::Source); source != nullptr && !found.empty())
      tainted_.insert(source->id);
  }

  const Scene& scene_;
  const Trace& trace_;
  std::stop_token stop_;
  StepContext context_;
  ReductionCheck reductions_{context_, stop_};
  TrafficNotes trafficNotes_;
  RepeatedSteps repeats_;
  ProgramWords words_{scene_};
  std::vector<Finding> findings_;
  std::map<int, Finding> outdated_ = outdatedNotesOf(scene_);
  std::set<BufferId> tainted_;
  // By line, in a recorded program.
  std::set<std::tuple<int, FindingKind, Severity>> reported_;
  int64_t budget_ = kTrialBudget;
  int64_t launchBudget_ = kLaunchTrialBudget;
};

}  // namespace

std::vector<Finding> findingsOf(const Scene& scene, const Trace& trace, const std::stop_token& stop,
                                Compiler* compiler) {
  if (!needsCompiling(scene)) return FindingCollector(scene, trace, stop, compiler).run();
  // Fixes are tried on copies of the scene, which need the source that the run had.
  Scene compiled = scene;
  compiled.compiled = trace.plan.compiled;
  return FindingCollector(compiled, trace, stop, compiler).run();
}

}  // namespace pitchlab
