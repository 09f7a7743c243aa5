#include "app/lesson/judge.hpp"

#include "app/lesson/narration.hpp"
#include "app/view/hover.hpp"
#include "core/analysis/verify/dice.hpp"
#include "core/engine/memory/drawing_layout.hpp"

namespace pitchlab {
namespace {

// "W = 12, H = 8"
std::string sizeText(const std::vector<Define>& size) {
  std::string text;
  for (const Define& define : size)
    text += (text.empty() ? "" : ", ") + excerpt(define.name) + " = " + excerpt(define.expression);
  return size.empty() ? tr("lesson.this_size") : text;
}

// Throws InputError for the first cell that differs. A byte that is written in only one of them differs too.
void compareBuffer(const Trace& attempt, const Trace& solution, const std::string& name) {
  const BufferId id = matrixNamed(solution, name).buffer;
  const Contents& wanted = solution.buffers[id].contents;
  const Contents& actual = attempt.buffers[matrixNamed(attempt, name).buffer].contents;
  if (actual.size() != wanted.size())
    throw InputError(tr("lesson.other_size", excerpt(name), actual.size(), wanted.size()));
  const ElementType& type = solution.plan.buffers[id].type;
  const Layout rows = drawingLayout(solution, id);
  for (Bytes at; at < wanted.size(); at = at + Bytes(1)) {
    if (actual.isWritten(at) == wanted.isWritten(at) && (!wanted.isWritten(at) || *actual.at(at) == *wanted.at(at)))
      continue;
    const Bytes cell = at - at % rows.pitch % type.size();
    throw InputError(tr("lesson.other_value", cellName(excerpt(name), type, rows, cell),
                        cellValue(actual, type, cell, Radix::Decimal), cellValue(wanted, type, cell, Radix::Decimal)));
  }
}

// At one size. Throws InputError with the first way in which the attempt falls short.
void compareRuns(const Scene& attempt, const Scene& solution, const Challenge& challenge, const Backends& backends,
                 const std::stop_token& stop) {
  const Trace actual = required(runScene(attempt, backends.modelOnly(), {stop})).trace;
  const Trace wanted = required(runScene(solution, backends.modelOnly(), {stop})).trace;
  const std::vector<Finding> allowed = findingsOf(solution, wanted, stop);
  const std::vector<Finding> findings = findingsOf(attempt, actual, stop);
  for (const Finding& finding : findings) {
    const auto isIt = [&](const Finding& each) { return each.kind == finding.kind && each.step == finding.step; };
    if (finding.severity == Severity::Error && std::ranges::none_of(allowed, isIt))
      throw InputError(tr("lesson.fails_at", static_cast<int64_t>(finding.step.value_or(0)) + 1, finding.message));
  }
  for (const std::string& name : challenge.goal) compareBuffer(actual, wanted, name);
  const TrafficBounds bounds = boundsOf(challenge.limits, solution, wanted);
  if (const auto broken = brokenLimit(challenge.limits, bounds, attempt, actual, findings))
    throw InputError(sentences({tr("lesson.right_result"), *broken}));
}

// Small whole numbers, which every type holds. They are the same on every machine, and so is the judgement.
Scene withOtherInputs(Scene scene, const std::vector<std::string>& inputs) {
  const Plan plan = required(planScene(scene));
  Dice dice(1, 0);
  for (const std::string& name : inputs) {
    const auto buffer = std::ranges::find(plan.buffers, name, &Buffer::name);
    if (buffer == plan.buffers.end() || buffer->symbol != nullptr ||
        !scene.steps[buffer->createdAt].call->takesValues())
      throw InputError(tr("lesson.no_input", excerpt(name)));
    std::vector<double> values(static_cast<size_t>(buffer->size / sizeOf(buffer->type.scalar)));
    for (double& value : values) value = static_cast<double>(dice.between(0, 99));
    scene.steps[buffer->createdAt].values = Values::of(std::move(values));
  }
  return scene;
}

}  // namespace

Judgement judge(const Challenge& challenge, const Scene& attempt, const Backends& backends,
                const std::stop_token& stop) {
  if (attempt.sourceDraft) return {false, tr("lesson.draft")};
  std::vector<std::string> passed;
  for (const std::vector<Define>& size : challenge.sizes) {
    try {
      compareRuns(atSize(attempt, size), atSize(challenge.solution, size), challenge, backends, stop);
    } catch (const InputError& error) {
      return {false, tr(passed.empty() ? "lesson.not_yet" : "lesson.only_one_size", sizeText(size), error.what())};
    }
    passed.push_back(sizeText(size));
  }
  if (!challenge.inputs.empty()) {
    const auto varied = [&](const Scene& scene) {
      return withOtherInputs(atSize(scene, challenge.sizes.back()), challenge.inputs);
    };
    try {
      compareRuns(varied(attempt), varied(challenge.solution), challenge, backends, stop);
    } catch (const InputError& error) {
      return {false, tr("lesson.only_these_values", excerpt(listed(challenge.inputs)), error.what())};
    }
  }
  return {true, tr("lesson.passed", joined(passed, "; "))};
}

}  // namespace pitchlab
