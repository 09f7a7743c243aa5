#include "core/explain/findings.hpp"

#include "core/base/text.hpp"

namespace pitchlab {

std::string_view severityName(Severity severity) {
  if (severity == Severity::Error) return "error";
  return severity == Severity::Warning ? "warning" : "note";
}

std::vector<Finding> findingsOf(const Scene& scene, const Trace& trace) {
  std::vector<Finding> findings;
  if (!scene.source.empty()) findings.push_back({"not-modelled", Severity::Note, {}, tr("finding.source_ignored")});
  for (size_t step = 0; step < trace.steps.size(); ++step) {
    const PlannedStep& planned = trace.plan.steps[step];
    if (const auto& problem = planned.verdict.problem) {
      findings.push_back({problem->kind, Severity::Error, step, problem->message});
    }
  }
  return findings;
}

}  // namespace pitchlab
