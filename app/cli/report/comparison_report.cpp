#include "app/cli/report/comparison_report.hpp"

#include <nlohmann/json.hpp>

#include "core/analysis/compare/comparison_text.hpp"
#include "core/base/text.hpp"
#include "core/engine/memory/drawing_layout.hpp"

namespace pitchlab {

Json comparisonJson(const CellComparison& comparison, const Plan& plan, const LaunchReports& launches) {
  constexpr std::array kKinds{"reference", "buffer", "file", "expression"};
  const Expectation& expectation = comparison.expectation;
  Json json{{"buffer", expectation.buffer},
            {"with", expectation.source},
            {"kind", kKinds.at(static_cast<size_t>(expectation.kind))},
            {"step", comparison.step + 1},
            {"backend", backendName(comparison.backend)},
            {"atol", comparison.tolerance.absolute},
            {"rtol", comparison.tolerance.relative},
            {"compared", comparison.compared},
            {"skipped", comparison.skipped},
            {"wrong", comparison.wrong},
            {"unwritten", comparison.unwritten},
            {"largestError", comparison.largestError}};
  if (comparison.culprits.empty()) return json;

  const WrongStep& first = comparison.culprits.front();
  const Layout layout = drawingLayout(plan, comparison.buffer, launches);
  const int64_t columns = std::max<int64_t>(layout.rowBytes / comparison.type.size(), 1);
  Json& cell = json["first"];
  cell = {{"index", first.firstCell},
          {"x", first.firstCell % columns},
          {"y", first.firstCell / columns},
          {"expected", comparison.expectedText(first.firstCell)},
          {"got", comparison.firstGot.empty() ? Json() : Json(comparison.firstGot)},
          {"step", first.step + 1}};
  if (const auto* launch = plan.steps[first.step].as<Launch>(); launch != nullptr && first.writer) {
    cell["line"] = plan.recording ? plan.recording->lineInFile(first.writer->line) : first.writer->line;
    cell["blockIdx"] = indexIn(launch->grid, first.writer->thread.block);
    cell["threadIdx"] = indexIn(launch->block, first.writer->thread.thread);
  }
  return json;
}

std::string comparisonLine(const CellComparison& comparison) {
  return "\n" + sentences({headlineOf(comparison), detailsOf(comparison)}) + "\n";
}

}  // namespace pitchlab
