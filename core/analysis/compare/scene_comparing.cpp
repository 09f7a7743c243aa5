#include "core/analysis/compare/scene_comparing.hpp"

#include <algorithm>

#include "core/analysis/compare/comparison_text.hpp"
#include "core/analysis/findings/launch/running_cost.hpp"
#include "core/base/free_memory.hpp"
#include "core/base/text.hpp"
#include "core/engine/effects.hpp"
#include "core/engine/rules/planner.hpp"

namespace pitchlab {
namespace {

// Naming a thread is not worth running a long program again. In instructions of a warp.
constexpr int64_t kMostCostOfWriter = 100'000'000;
constexpr int kMostUnaskedComparisons = 8;

class SceneComparer {
 public:
  explicit SceneComparer(const ComparedScene& compared) : whole_(compared), plan_(compared.plan) {}

  CellComparison compare(const Expectation& expectation) {
    CellComparison comparison{expectation};
    const auto done = catchLackOfMemory([&] {
      fill(comparison);
      return Done{};
    });
    return done ? std::move(comparison) : CellComparison{expectation, done.error()};
  }

 private:
  // The latest of that name.
  std::optional<BufferId> findBuffer(const std::string& name, std::optional<size_t> step) const {
    for (BufferId id = plan_.buffers.size(); id-- > 0;) {
      const Buffer& buffer = plan_.buffers[id];
      if (buffer.name == name && !buffer.size.isZero() && (!step || buffer.isAliveAfter(*step))) return id;
    }
    return std::nullopt;
  }

  BufferId bufferNamed(const std::string& name, std::optional<size_t> step) const {
    if (const auto id = findBuffer(name, step)) return *id;
    throw InputError(tr("comparing.no_buffer", excerpt(name)));
  }

  size_t lastStepOf(BufferId id) const { return plan_.buffers[id].freedAt.value_or(plan_.steps.size()) - 1; }

  // Of several steps that delivered the result, the first that disagreed counts, or else the last.
  std::pair<size_t, const HostReference*> referenceFor(const Expectation& expectation) const {
    std::pair<size_t, const HostReference*> best{};
    for (size_t step = 0; step < plan_.steps.size(); ++step) {
      const Shared<RecordedCall>& call = whole_.scene.steps[step].recorded;
      if (!call || step > expectation.step.value_or(step)) continue;
      for (const HostReference& each : call->references) {
        if (each.name != expectation.source || each.result != expectation.buffer) continue;
        if (each.disagrees && !expectation.step) return {step, &each};
        if (best.second == nullptr || each.isEvident || !best.second->isEvident) best = {step, &each};
      }
    }
    if (best.second != nullptr) return best;
    throw InputError(tr("comparing.no_reference", sourceText(expectation), excerpt(expectation.buffer)));
  }

  bool hasValuesOf(const Trace* trace, BufferId id, size_t step) const {
    if (trace == nullptr || id >= trace->buffers.size() || trace->plan.steps.size() > plan_.steps.size() ||
        trace->buffers[id].contents.size() != plan_.buffers[id].size ||
        trace->plan.buffers[id].name != plan_.buffers[id].name)
      return false;
    // The window adds fetches of its own to the one on show, and those are no steps of the scene.
    if (trace != latest_.get() && trace->plan.steps.back().as<Fetch>() != nullptr) return false;
    const size_t last = trace->plan.steps.size() - 1;
    for (size_t between = std::min(step, last) + 1; between <= std::max(step, last); ++between) {
      if (std::ranges::count(buffersChangedBy(plan_, between, whole_.launches.at(between)), id) > 0) return false;
    }
    return true;
  }

  const Trace& runUpTo(size_t step, bool keepsDetail) {
    Scene excerpt = whole_.scene;
    excerpt.steps.resize(step + 1);
    excerpt.isExcerpt = true;
    excerpt.compiled = plan_.compiled;
    RunControl control = whole_.control;
    control.keepsDetail = keepsDetail;
    control.earlier.insert(control.earlier.end(), {whole_.memory, latest_.get()});
    latest_ = std::make_unique<Trace>(runPlan(required(planScene(excerpt, plan_.profile)), control));
    if (control.stop.stop_requested()) throw InputError(tr("comparing.stopped"));
    return *latest_;
  }

  const Trace& traceWith(BufferId id, size_t step) {
    if (hasValuesOf(whole_.memory, id, step)) return *whole_.memory;
    return hasValuesOf(latest_.get(), id, step) ? *latest_ : runUpTo(step, false);
  }

  CellValues valuesAfter(size_t step, BufferId id) {
    return valuesOfBuffer(plan_, whole_.launches, id, traceWith(id, step).buffers[id].contents.share());
  }

  CellValues expectedValues(const Expectation& expectation, const CellValues& got) {
    using enum Expectation::Kind;
    if (expectation.kind == Reference) return valuesOfReference(*referenceFor(expectation).second);
    if (expectation.kind == File && expectation.table) return valuesOfTable(*expectation.table);
    if (expectation.kind == Expression && !findBuffer(expectation.source, {}))
      return valuesOfExpression(expectation.source, got, whole_.scene);
    if (expectation.source == expectation.buffer) throw InputError(tr("comparing.with_itself"));
    const BufferId other = bufferNamed(expectation.source, {});
    const bool isThere = expectation.step && plan_.buffers[other].isAliveAfter(*expectation.step);
    return valuesAfter(isThere ? *expectation.step : lastStepOf(other), other);
  }

  std::optional<Witness> writerOf(const WrongStep& culprit) {
    const LaunchReport* report = whole_.launches.at(culprit.step);
    if (report == nullptr || culprit.isLeftOut) return std::nullopt;
    const LaunchReport* shown = whole_.memory != nullptr ? whole_.memory->launches.at(culprit.step) : nullptr;
    if (shown != nullptr && shown->detail) report = shown;
    if (!report->detail && costOfRunning(plan_, whole_.launches, culprit.step) <= kMostCostOfWriter)
      report = runUpTo(culprit.step, true).launches.at(culprit.step);
    const auto access =
        report != nullptr ? lastAccessTo(*report, culprit.address.buffer, culprit.address.offset) : std::nullopt;
    return access && access->isWrite ? access : std::nullopt;
  }

  void fill(CellComparison& comparison) {
    const Expectation& expectation = comparison.expectation;
    if (plan_.steps.empty() || expectation.step >= plan_.steps.size())
      throw InputError(tr("figure.no_such_step", std::ssize(plan_.steps)));
    std::optional<size_t> step = expectation.step;
    if (expectation.kind == Expectation::Kind::Reference) step = referenceFor(expectation).first;
    comparison.buffer = bufferNamed(expectation.buffer, step);
    comparison.step = step.value_or(lastStepOf(comparison.buffer));
    const Trace& source = traceWith(comparison.buffer, comparison.step);
    comparison.backend = source.buffers[comparison.buffer].holdsModelResult ? Backend::Model : source.backend;
    const CellValues got = valuesAfter(comparison.step, comparison.buffer);
    comparison.expected = expectedValues(expectation, got);

    std::vector<WrongRun> runs = findWrongCells(comparison, got);
    if (runs.empty()) return;
    const WrongRun first = runs.front();
    comparison.firstName = wrongCellName(plan_, whole_.launches, {comparison.buffer, first.offset});
    if (!got.contents.isUnwritten(first.offset, got.type.size()))
      comparison.firstGot = got.textOf(first.firstCell * got.type.channels, got.type.channels);
    traceWrongCells(comparison, got, std::move(runs), plan_, whole_.launches);
    comparison.culprits.front().writer = writerOf(comparison.culprits.front());
  }

  const ComparedScene& whole_;
  const Plan& plan_;
  std::unique_ptr<Trace> latest_;
};

void addFindingsOf(const CellComparison& comparison, Severity severity, const ComparedScene& whole,
                   std::vector<Finding>& findings) {
  for (const WrongStep& culprit : comparison.culprits) {
    Finding finding{.kind = FindingKind::WrongResult,
                    .message = messageOf(comparison, culprit, whole.plan, whole.launches),
                    .cells = {{culprit.address.buffer, {culprit.address.offset, comparison.type.size()}}},
                    .severity = severity,
                    .step = culprit.step};
    if (const Shared<RecordedCall>& call = whole.scene.steps[culprit.step].recorded) finding.line = call->line;
    if (culprit.writer) finding.line = culprit.writer->line;
    if (culprit.writer) finding.thread = culprit.writer->thread;
    const auto place = [](const Finding& each) { return std::pair(each.step, each.severity); };
    findings.insert(std::ranges::upper_bound(findings, place(finding), {}, place), finding);
  }
}

}  // namespace

std::shared_ptr<const CellComparison> compareScene(const ComparedScene& compared,
                                                   const std::optional<Expectation>& asked,
                                                   std::vector<Finding>& findings) {
  std::erase_if(findings, [](const Finding& each) { return each.kind == FindingKind::WrongResult; });
  // After a mistake that has a finding of its own, wrong results are only its symptom.
  const auto mistake =
      std::ranges::find_if(findings, [](const Finding& each) { return each.step && each.severity != Severity::Note; });
  const size_t end = mistake != findings.end() ? mistake->step.value_or(0) : compared.scene.steps.size();

  SceneComparer comparer(compared);
  const auto chosen = asked ? std::make_shared<const CellComparison>(comparer.compare(*asked)) : nullptr;
  if (chosen) addFindingsOf(*chosen, Severity::Error, compared, findings);

  int unasked = 0;
  for (size_t step = 0; step < end; ++step) {
    const Shared<RecordedCall>& call = compared.scene.steps[step].recorded;
    if (!call) continue;
    for (const HostReference& each : call->references) {
      const bool isChosen = chosen && chosen->step == step && chosen->expectation.buffer == each.result &&
                            chosen->expectation.source == each.name;
      if (!each.disagrees || isChosen || ++unasked > kMostUnaskedComparisons) continue;
      const Expectation own{.buffer = each.result, .source = each.name, .step = step};
      addFindingsOf(comparer.compare(own), Severity::Warning, compared, findings);
    }
  }
  return chosen;
}

}  // namespace pitchlab
