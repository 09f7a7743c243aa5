#include "core/analysis/findings/edits/program_edits.hpp"

#include <algorithm>

#include "core/analysis/findings/edits/argument_edits.hpp"
#include "core/analysis/findings/edits/statement_edits.hpp"
#include "core/base/matching.hpp"
#include "core/base/text.hpp"

namespace pitchlab {
namespace {

std::optional<TextEdits> editsOfSplice(const RecordedText& program, const Splice& splice) {
  if (splice.removed == 1 && splice.steps.size() == 1) return editsOfCall(program, splice.at, splice.steps.front());
  std::optional<TextEdit> edit;
  if (splice.removed == 0) edit = insertionOf(program, splice.at, splice.steps);
  if (splice.removed == 1 && splice.steps.empty()) edit = removalOf(program, splice.at);
  return edit ? std::optional(TextEdits{*edit}) : std::nullopt;
}

// The text with all of the fix in it.
std::optional<std::string> mendedText(const RecordedText& program, const Change& fix) {
  TextEdits edits;
  for (const Splice& splice : fix.splices) {
    const auto own = editsOfSplice(program, splice);
    if (!own) return std::nullopt;
    edits.insert(edits.end(), own->begin(), own->end());
  }
  std::ranges::stable_sort(edits, {}, &TextEdit::from);
  edits.erase(std::ranges::unique(edits).begin(), edits.end());
  std::string text;
  size_t done = 0;
  for (const TextEdit& edit : edits) {
    if (edit.from < done) return std::nullopt;
    text.append(program.source.text(), done, edit.from - done).append(edit.text);
    done = edit.to;
  }
  return text.append(program.source.text(), done);
}

std::vector<LineEdit> editsBetween(const std::string& text, const std::string& mended) {
  const std::vector<std::string_view> before = linesIn(text);
  const std::vector<std::string_view> after = linesIn(mended);
  std::vector<int> matches = matchItems(before, after);
  matches.push_back(static_cast<int>(after.size()));
  std::vector<LineEdit> edits;
  int nextOld = 0;
  int nextNew = 0;
  for (int line = 0; const int match : matches) {
    if (match != kNoMatch && (line > nextOld || match > nextNew))
      edits.push_back({nextOld + 1, line - nextOld, {after.begin() + nextNew, after.begin() + match}});
    ++line;
    if (match == kNoMatch) continue;
    nextOld = line;
    nextNew = match + 1;
  }
  return edits;
}

}  // namespace

void writeFixesAsEdits(const Scene& scene, const Plan& plan, std::vector<Finding>& findings) {
  std::optional<SourceText> source;
  for (Finding& finding : findings) {
    if (!finding.fix || !finding.fix->edits.empty()) continue;
    if (!source) source.emplace(joined(scene.source, "\n"));
    if (const auto mended = mendedText({scene, plan, *source}, *finding.fix))
      finding.fix->edits = editsBetween(source->text(), *mended);
  }
}

}  // namespace pitchlab
