#include "app/lesson/homework/marking.hpp"

#include <algorithm>

#include "app/lesson/homework/kernel_text.hpp"
#include "core/analysis/compare/comparison_text.hpp"
#include "core/base/free_memory.hpp"
#include "core/base/text.hpp"
#include "core/engine/module/module.hpp"

namespace pitchlab {
namespace {

// By MarkKind.
constexpr auto kMarkWords = std::to_array<std::pair<std::string_view, std::string_view>>({
    {"passed", "homework.is_passed"},
    {"wrong", "homework.is_wrong"},
    {"race", "homework.is_race"},
    {"fault", "homework.is_fault"},
    {"changes-input", "homework.is_changing"},
    {"over-limit", "homework.is_over"},
    {"endless", "homework.is_endless"},
    {"too-large", "homework.is_large"},
    {"not-modelled", "homework.is_not_modelled"},
    {"not-compiled", "homework.is_not_compiled"},
    {"broken", "homework.is_broken"},
});

constexpr size_t kMostStepsOfWork = 2000;

// The work may pin the memory, but not choose its type, its shape or its values.
void takeHostMemory(Scene& work, const Step& given) {
  bool isThere = false;
  for (Step& step : work.steps) {
    if (!step.call->takesValues() || step.field("name") != given.field("name")) continue;
    step.fields = given.fields;
    step.values = given.values;
    isThere = true;
  }
  if (!isThere && given.values.form != Values::Form::Unwritten)
    throw InputError(tr("homework.lacks_input", excerpt(given.field("name"))));
}

SizeMark markOfProblem(FindingKind kind, const std::string& message, size_t step) {
  if (kind == FindingKind::Unfinished) return {MarkKind::Endless, tr("homework.too_long")};
  const std::string text = tr("homework.at_step", static_cast<int64_t>(step) + 1, message);
  if (kind == FindingKind::NotModelled) return {MarkKind::NotModelled, text};
  const bool isRace = kind == FindingKind::Race || kind == FindingKind::MissingSync;
  return {isRace ? MarkKind::Race : MarkKind::Fault, text, step};
}

// This comes before the findings, which would run such a launch again to try their fixes.
std::optional<SizeMark> unfinishedIn(const Trace& trace) {
  for (size_t step = 0; step < trace.plan.steps.size(); ++step) {
    const Verdict& verdict = trace.verdict(step);
    if (verdict.status == Status::Unfinished && verdict.problem)
      return markOfProblem(verdict.problem->kind, verdict.problem->message, step);
  }
  return std::nullopt;
}

std::optional<SizeMark> errorIn(const Trace& trace, const std::vector<Finding>& findings) {
  for (const Finding& finding : findings) {
    const size_t step = finding.step.value_or(0);
    const LaunchReport* launch = trace.launches.at(step);
    // Its result is right only by luck.
    const bool isLuck =
        finding.kind == FindingKind::UninitializedRead && launch != nullptr && launch->isSteeredByUndefined;
    const bool hasFailed = finding.step && !trace.steps[step].succeeded;
    if (finding.severity == Severity::Error || isLuck || hasFailed)
      return markOfProblem(finding.kind, finding.message, step);
  }
  return std::nullopt;
}

// A copy or a memset is how an input gets into device memory, so there only kernels count.
std::optional<SizeMark> changedInputIn(const Trace& trace, const std::vector<std::string>& readOnly) {
  for (size_t step = 0; step < trace.plan.steps.size(); ++step) {
    for (const BufferId id : trace.buffersChangedAt(step)) {
      const Buffer& buffer = trace.plan.buffers[id];
      const bool counts = trace.launches.at(step) != nullptr || !isOnDevice(buffer.space);
      if (counts && std::ranges::count(readOnly, buffer.name) > 0)
        return SizeMark{MarkKind::ChangesInput, tr("homework.changes_input", excerpt(buffer.name)), step};
    }
  }
  return std::nullopt;
}

// The first cell that differs, in words. One that only the work has written differs too.
std::optional<std::string> differenceFrom(const ExpectedBuffer& expected, const CellValues& got,
                                          const std::optional<Tolerance>& tolerance) {
  CellComparison comparison{{expected.name, Expectation::Kind::File, tr("homework.expected"), {}, tolerance}};
  CellValues& wanted = comparison.expected = valuesOfTable(*expected.table);
  const Bytes scalar = sizeOf(wanted.type.scalar);
  for (int64_t n = 0; n < std::ssize(expected.written); ++n) {
    if (expected.written[static_cast<size_t>(n)] == 0) wanted.contents.setWritten(scalar * n, scalar, false);
  }
  const std::vector<WrongRun> runs = findWrongCells(comparison, got);
  const auto nameOfCell = [&](int64_t cell) {
    const std::string row = got.hasStatedRows ? "[" + std::to_string(cell / got.columns()) + "]" : "";
    return excerpt(expected.name) + row + "[" + std::to_string(got.hasStatedRows ? cell % got.columns() : cell) + "]";
  };
  if (!runs.empty()) {
    const int64_t cell = runs.front().firstCell;
    const std::string head = tr("homework.cells_differ", comparison.wrong, comparison.compared, excerpt(expected.name));
    if (got.contents.isUnwritten(got.offsetOf(cell), got.type.size()))
      return sentences({head, tr("homework.unwritten", nameOfCell(cell), comparison.expectedText(cell))});
    const std::string value = got.textOf(cell * got.type.channels, got.type.channels);
    return sentences({head, tr("homework.other_value", nameOfCell(cell), value, comparison.expectedText(cell))});
  }
  for (int64_t n = 0; n < std::ssize(expected.written); ++n) {
    if (expected.written[static_cast<size_t>(n)] == 0 && got.contents.isWritten(got.offsetOfNumber(n)))
      return tr("homework.written_too", nameOfCell(n / got.type.channels));
  }
  return std::nullopt;
}

// The last launch, or else the last step that writes.
size_t stepWithResult(const Plan& plan) {
  size_t found = 0;
  const bool wantsLaunch = hasLaunch(plan);
  for (size_t step = 0; step < plan.steps.size(); ++step) {
    const Family family = plan.steps[step].call().family;
    if (wantsLaunch ? family == Family::Launch : family != Family::Release && family != Family::Order) found = step;
  }
  return found;
}

SizeMark markOfRun(const Assignment& assignment, const SizeTest& test, const Scene& attempt, const Trace& trace,
                   const RunControl& control) {
  if (const auto unfinished = unfinishedIn(trace)) return *unfinished;
  const std::vector<Finding> findings = findingsOf(attempt, trace, control.stop);
  if (const auto error = errorIn(trace, findings)) return *error;
  if (const auto changed = changedInputIn(trace, assignment.readOnly)) return *changed;
  const size_t step = stepWithResult(trace.plan);
  for (size_t index = 0; index < test.expected.size(); ++index) {
    const ExpectedBuffer& expected = test.expected[index];
    const auto difference = catchInputError([&] {
      return differenceFrom(expected, lastValuesOf(expected.name, attempt, trace, control), assignment.tolerance);
    });
    if (!difference) return {MarkKind::Wrong, difference.error(), step, index};
    if (const std::optional<std::string>& text = *difference) return {MarkKind::Wrong, *text, step, index};
  }
  if (const auto broken = brokenLimit(assignment.limits, test.bounds, attempt, trace, findings))
    return {MarkKind::OverLimit, *broken, step};
  return {MarkKind::Passed, "", step};
}

}  // namespace

std::string_view markName(MarkKind kind) { return kMarkWords.at(static_cast<size_t>(kind)).first; }

std::string markText(MarkKind kind) { return tr(kMarkWords.at(static_cast<size_t>(kind)).second); }

Scene attemptAt(const Assignment& assignment, const SizeTest& test, Scene work) {
  if (assignment.fixesSteps || work.steps.empty()) {
    work.steps = test.given.steps;
    work.defines = test.given.defines;
  } else {
    for (const Step& given : test.given.steps) {
      if (given.call->takesValues()) takeHostMemory(work, given);
    }
  }
  for (const Define& define : test.size) {
    work.define(define.name, define.expression);
    // A source that stays the same is compiled only once.
    if (usesMacro(work.source, define.name)) setMacro(work.source, define);
  }
  return work;
}

SizeMark markAt(const Assignment& assignment, const SizeTest& test, Scene& work, const Backends& backends,
                const RunControl& control) try {
  if (const size_t most = kMostStepsOfWork + 4 * test.given.steps.size(); work.steps.size() > most)
    return {MarkKind::TooLarge, tr("homework.too_many_steps", static_cast<int64_t>(most))};
  const Scene attempt = withCompiledSource(attemptAt(assignment, test, work), *backends.compiler, control.stop);
  work.compiled = attempt.compiled;
  if (const auto& compiled = attempt.compiled.result; !attempt.source.empty() && !compiled->module)
    return {MarkKind::NotCompiled, compiled->summary()};
  Plan plan = required(planScene(attempt));
  if (peakMemoryOf(plan) > test.memory)
    return {MarkKind::TooLarge, tr("homework.too_much_memory", test.memory.count >> 20)};
  RunControl bounded = control;
  bounded.instructions = test.instructions;
  return markOfRun(assignment, test, attempt, runPlan(std::move(plan), bounded), bounded);
} catch (const InputError& error) {
  return {MarkKind::Broken, error.what()};
} catch (const std::bad_alloc& error) {
  return {MarkKind::TooLarge, messageOf(error)};
}

CellValues lastValuesOf(const std::string& name, const Scene& scene, const Trace& trace, RunControl control) {
  const std::vector<Buffer>& buffers = trace.plan.buffers;
  const auto found = std::ranges::find(buffers.rbegin(), buffers.rend(), name, &Buffer::name);
  if (found == buffers.rend() || found->size.isZero()) throw InputError(tr("comparing.no_buffer", excerpt(name)));
  if (const std::optional<size_t> freedAt = found->freedAt) {
    Scene before = scene;
    before.steps.resize(*freedAt);
    before.isExcerpt = true;
    control.earlier = {&trace};
    return lastValuesOf(name, before, runPlan(required(planScene(before)), control), {});
  }
  const auto id = static_cast<BufferId>(buffers.rend() - found - 1);
  CellValues values = valuesOfBuffer(trace.plan, trace.launches, id, trace.buffers[id].contents.share());
  // Guessed rows would depend on the work.
  if (!values.hasStatedRows) values.layout = {found->size, found->size};
  return values;
}

Bytes peakMemoryOf(const Plan& plan) {
  std::vector<Bytes> changes(plan.steps.size() + 1);
  for (const Buffer& buffer : plan.buffers) {
    changes.at(buffer.createdAt) = changes.at(buffer.createdAt) + buffer.size;
    if (buffer.freedAt) changes.at(*buffer.freedAt) = changes.at(*buffer.freedAt) - buffer.size;
  }
  Bytes now;
  Bytes peak;
  for (const Bytes change : changes) {
    now = now + change;
    peak = std::max(peak, now);
  }
  return peak;
}

std::optional<Expectation> expectationAt(const Assignment& assignment, const SizeTest& test, size_t buffer) {
  const ExpectedBuffer& expected = test.expected.at(buffer);
  if (!expected.written.empty()) return std::nullopt;
  return Expectation{expected.name, Expectation::Kind::File, tr("homework.expected"), expected.table,
                     assignment.tolerance};
}

std::string limitsTextAt(const Assignment& assignment, const SizeTest& test) {
  const RunLimits& asked = assignment.limits;
  std::vector<std::string> parts;
  parts.reserve(asked.forbidden.size());
  for (const FindingKind kind : asked.forbidden) parts.push_back(tr("homework.no_finding", nameOf(kind)));
  if (asked.forbidsWarnings) parts.push_back(tr("homework.no_warning"));
  if (test.bounds.sectors) parts.push_back(tr("homework.most_sectors", *test.bounds.sectors));
  if (test.bounds.wavefronts) parts.push_back(tr("homework.most_wavefronts", *test.bounds.wavefronts));
  for (const std::string& call : asked.calls) parts.push_back(tr("homework.needs_call", call));
  if (asked.needsShared) parts.push_back(tr("homework.needs_shared"));
  if (asked.needsOverlap) parts.push_back(tr("homework.needs_overlap"));
  return parts.empty() ? "" : tr("homework.limits", listed(parts));
}

}  // namespace pitchlab
