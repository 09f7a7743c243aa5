#include "core/analysis/findings/repeated_steps.hpp"

namespace pitchlab {
namespace {

constexpr int kMostRoundsExamined = 128;

// Offsets and plain arguments are left out for a program, since they are what a loop changes.
std::string likenessOf(const StepContext& context, const StepResult& result) {
  const Step& step = context.step();
  std::string text = std::string(step.call->name) + ' ' + step.field("kernel") + ' ' + result.status;
  const auto add = [&](auto number) { text += ' ' + std::to_string(static_cast<int64_t>(number)); };
  if (step.recorded) {
    add(step.recorded->line);
  } else {
    for (const auto& [path, value] : step.fields) text.append(" ").append(path).append("=").append(value);
  }
  if (const auto& problem = context.verdict().problem) add(problem->kind);
  add(result.reads.unwritten > 0);
  for (const Use& use : context.uses()) {
    add(use.id);
    add(use.region.size().count);
  }
  if (const auto* launch = context.planned().as<Launch>()) {
    add(volumeOf(launch->grid));
    add(volumeOf(launch->block));
  }
  if (const LaunchReport* report = context.report()) {
    for (const auto& [id, use] : report->buffers) add(id);
    text += " incidents";
    for (const Incident& incident : report->incidents) add(incident.kind);
  }
  return text;
}

}  // namespace

bool RepeatedSteps::isNew(const StepContext& context, const StepResult& result) {
  latest_ = &counts_[likenessOf(context, result)];
  return ++*latest_ <= kMostRoundsExamined;
}

void RepeatedSteps::noteFindings(const StepContext& context) {
  if (!context.step().recorded) *latest_ = 0;
}

}  // namespace pitchlab
