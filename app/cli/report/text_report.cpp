#include <algorithm>

#include "app/cli/report/run_report.hpp"
#include "app/figure/local_title.hpp"
#include "core/analysis/account/account.hpp"
#include "core/analysis/account/describe.hpp"
#include "core/base/text.hpp"
#include "core/edit/text/diff.hpp"
#include "core/engine/memory/drawing_layout.hpp"
#include "core/scene/folds.hpp"

namespace pitchlab {
namespace {

constexpr int64_t kShownRows = 12;
constexpr int64_t kShownColumns = 16;

std::string padded(const std::string& text, size_t width) {
  return std::string(width - std::min(width, text.size()), ' ') + text;
}

// "." for a cell that was never written, and "?" for one that was written in part.
std::string cellText(const Buffer& buffer, const Contents& contents, Bytes offset) {
  const Bytes size = std::min(buffer.type.size(), buffer.size - offset);
  if (size == buffer.type.size() && contents.isWritten(offset, size)) {
    return joined(channelTexts(buffer.type, contents.at(offset), Radix::Decimal), ",");
  }
  return contents.countWritten(offset, size).isZero() ? "." : "?";
}

// The first rows and columns of a buffer, in aligned columns.
std::string corner(const Buffer& buffer, const Contents& contents, const Layout& layout) {
  const int64_t columns = divideUp(layout.rowBytes, buffer.type.size());
  const int64_t rows = divideUp(buffer.size, layout.pitch);
  std::vector<std::vector<std::string>> cells(static_cast<size_t>(std::min(rows, kShownRows)));
  size_t width = 0;
  for (size_t row = 0; row < cells.size(); ++row) {
    for (int64_t column = 0; column < std::min(columns, kShownColumns); ++column) {
      const Bytes offset = layout.pitch * static_cast<int64_t>(row) + buffer.type.size() * column;
      if (offset >= buffer.size) break;
      width = std::max(width, cells[row].emplace_back(cellText(buffer, contents, offset)).size());
    }
  }
  std::string text;
  for (const auto& row : cells) {
    text += "   ";
    for (const std::string& cell : row) text += padded(cell, width + 1);
    text += columns > kShownColumns ? " …\n" : "\n";
  }
  return rows > kShownRows ? text + "    …\n" : text;
}

// A line that belongs to the step above it.
std::string indented(const std::string& line) { return "       " + line + "\n"; }

std::string findingLines(const Scene& scene, const Finding& finding) {
  std::string lines =
      indented(tr("cli.finding", severityName(finding.severity), nameOf(finding.kind), finding.message));
  if (finding.fix) lines += indented(tr("cli.fix", finding.fix->label));
  const std::string diff = finding.fix ? shortDiff(scene, finding.fix->edits) : "";
  for (const std::string_view line : splitAt(diff, "\n")) lines += indented(std::string(line));
  return lines;
}

// The call with its outcome, what it did, and what its kernel printed.
std::string stepLines(const Scene& scene, const Trace& trace, size_t step) {
  std::string lines = padded(std::to_string(step + 1), 5) + "  ";
  lines += tr("place.field", stepTitle(scene.steps[step]), outcomeText(trace, step)) + "\n";
  if (!trace.verdict(step).problem) {
    for (const Remark& remark : summaryOf(trace, step)) {
      if (remark.tone == Tone::Plain) lines += indented(remark.text);
    }
  }
  if (trace.verdict(step).mayWritePartly) lines += indented(tr("account.refused_midway", trace.steps[step].status));
  for (const std::string_view line : splitAt(trace.steps[step].output, "\n"))
    lines += indented("│ " + withoutControlCharacters(line));
  return lines;
}

bool isUneventful(const Trace& trace, const FoldedRounds& fold) {
  return std::ranges::all_of(std::span(trace.steps).subspan(fold.first, fold.end - fold.first),
                             [](const StepResult& step) { return step.succeeded && step.output.empty(); });
}

}  // namespace

std::string bufferPicture(const Trace& trace, BufferId id) {
  const Buffer& buffer = trace.plan.buffers[id];
  const Layout layout = drawingLayout(trace, id);
  return "\n  " + tr("place.field", excerpt(buffer.name), bufferSummary(trace, id, layout)) + "\n" +
         corner(buffer, trace.buffers[id].contents, layout);
}

std::string textReport(const std::string& file, const Scene& scene, const SceneRun& run,
                       const std::vector<Finding>& findings, const Backends& backends) {
  if (scene.recording) return programReport(scene, run, findings, backends);
  const Trace& trace = run.trace;
  const std::string where = tr(trace.backend == Backend::Gpu ? "cli.ran_on_gpu" : "cli.ran_on_model");
  std::string text = tr("place.field", withoutControlCharacters(file), where) + "\n";
  if (!run.gpuFailure.empty()) text += "  " + tr("gpu.fell_back", run.gpuFailure) + "\n";
  if (!scene.title.empty()) text += "  " + withoutControlCharacters(localTitleOf(scene)) + "\n";

  // Findings come sorted by step, after those about the whole scene.
  auto finding = findings.begin();
  for (; finding != findings.end() && !finding->step; ++finding) text += findingLines(scene, *finding);
  const std::vector<FoldedRounds> folds = foldsOf(scene);
  for (size_t step = 0; step < trace.steps.size(); ++step) {
    const FoldedRounds* fold = foldAround(folds, step);
    const bool startsFold = fold != nullptr && fold->first == step;
    if (startsFold && (finding == findings.end() || finding->step >= fold->end) && isUneventful(trace, *fold)) {
      text += padded("", 5) + "  " + foldText(*fold) + "\n";
      step = fold->end - 1;
      continue;
    }
    text += stepLines(scene, trace, step);
    for (; finding != findings.end() && finding->step == step; ++finding) text += findingLines(scene, *finding);
  }
  for (const std::string& disagreement : trace.disagreements) text += "  " + disagreement + "\n";

  for (BufferId id = 0; id < trace.buffers.size(); ++id) {
    if (trace.isAlive(id)) text += bufferPicture(trace, id);
  }
  return text;
}

}  // namespace pitchlab
