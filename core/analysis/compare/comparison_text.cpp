#include "core/analysis/compare/comparison_text.hpp"

#include <filesystem>

#include "core/analysis/account/describe.hpp"
#include "core/base/numbers.hpp"
#include "core/base/text.hpp"
#include "core/engine/kernel/incident_text.hpp"
#include "core/engine/memory/drawing_layout.hpp"

namespace pitchlab {
namespace {

std::string flatOrNestedName(const Plan& plan, const Layout& layout, ByteAddress cell) {
  const Buffer& buffer = plan.buffers[cell.buffer];
  if (hasStatedRows(plan, cell.buffer) || layout.pitch != layout.rowBytes)
    return cellName(excerpt(buffer.name), buffer.type, layout, cell.offset);
  return excerpt(buffer.name) + "[" + std::to_string(cell.offset / buffer.type.size()) + "]";
}

// Empty for a copy or a memset that has written the cell, since the finding stands at that step anyway.
std::string authorText(const WrongStep& culprit, const Plan& plan, const LaunchReports& launches) {
  const std::string cell =
      flatOrNestedName(plan, drawingLayout(plan, culprit.address.buffer, launches), culprit.address);
  const auto* launch = plan.steps[culprit.step].as<Launch>();
  if (culprit.isLeftOut) return tr(launch != nullptr ? "comparing.no_thread" : "comparing.left_out", cell);
  if (launch == nullptr) return {};
  if (!culprit.writer) return tr("comparing.computed_as", cell);
  return tr("comparing.written_by", cell, threadText(*launch, culprit.writer->thread),
            lineText(plan.recording.get(), culprit.writer->line));
}

std::string firstCellText(const CellComparison& comparison) {
  const std::string expected = comparison.expectedText(comparison.culprits.front().firstCell);
  if (comparison.firstGot.empty()) return tr("comparing.first_unwritten", comparison.firstName, expected);
  if (comparison.compared + comparison.skipped == 1) return tr("comparing.only", expected, comparison.firstGot);
  return tr("comparing.first", comparison.firstName, expected, comparison.firstGot);
}

}  // namespace

std::string wrongCellName(const Plan& plan, const LaunchReports& launches, ByteAddress cell) {
  const Layout layout = drawingLayout(plan, cell.buffer, launches);
  std::string name = flatOrNestedName(plan, layout, cell);
  if (name.find("][") != std::string::npos || layout.rowCount() == 1) return name;
  return tr("comparing.flat_cell", name, cell.offset / layout.pitch,
            cell.offset % layout.pitch / plan.buffers[cell.buffer].type.size());
}

std::string sourceText(const Expectation& expectation) {
  if (expectation.kind == Expectation::Kind::Expression) return tr("comparing.quoted", excerpt(expectation.source));
  const bool isFile = expectation.kind == Expectation::Kind::File;
  return excerpt(isFile ? std::filesystem::path(expectation.source).filename().string() : expectation.source);
}

std::string headlineOf(const CellComparison& comparison) {
  if (!comparison.problem.empty()) return tr("comparing.not_compared", comparison.problem);
  const std::string buffer = excerpt(comparison.expectation.buffer);
  const std::string source = sourceText(comparison.expectation);
  if (comparison.compared == 1 && comparison.skipped == 0)
    return tr(comparison.wrong == 0 ? "comparing.one_agrees" : "comparing.one_differs", buffer, source);
  if (comparison.wrong == 0)
    return tr(comparison.skipped == 0 ? "comparing.clean" : "comparing.clean_in_part", comparison.compared, buffer,
              source);
  return tr(comparison.wrong == 1 ? "comparing.one_wrong" : "comparing.wrong", comparison.wrong, comparison.compared,
            buffer, source);
}

std::string detailsOf(const CellComparison& comparison) {
  if (!comparison.problem.empty()) return {};
  const auto [absolute, relative] = comparison.tolerance;
  std::vector<std::string> parts{comparison.tolerance == Tolerance()
                                     ? tr("comparing.exactly")
                                     : tr("comparing.within", roundedText(absolute, 6), roundedText(relative, 6))};
  if (comparison.largestError > 0) parts.push_back(tr("comparing.largest", roundedText(comparison.largestError, 4)));
  if (comparison.unwritten > 0) parts.push_back(tr("comparing.unwritten", comparison.unwritten));
  if (comparison.skipped > 0) parts.push_back(tr("comparing.skipped", comparison.skipped));
  return sentences(parts);
}

std::string messageOf(const CellComparison& comparison, const WrongStep& culprit, const Plan& plan,
                      const LaunchReports& launches) {
  std::vector<std::string> parts{headlineOf(comparison)};
  if (comparison.culprits.size() > 1) parts.push_back(tr("comparing.share", culprit.count));
  if (&culprit == comparison.culprits.data()) parts.push_back(firstCellText(comparison));
  parts.push_back(authorText(culprit, plan, launches));
  return sentences(parts);
}

}  // namespace pitchlab
