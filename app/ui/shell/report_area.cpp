#include "app/ui/shell/report_area.hpp"

#include "app/ui/widgets/page_tab.hpp"
#include "core/base/text.hpp"

namespace pitchlab {
namespace {

constexpr const char* kAccountPage = "output.account";
constexpr const char* kOutputPage = "output.heading";

// The colour of the step's worst finding, unless that is a note.
std::optional<Colour> warningOf(const Subject& subject) {
  const Severity worst = subject.diagnosis->worstAt(subject.request.step).value_or(Severity::Note);
  if (worst == Severity::Note) return std::nullopt;
  return worst == Severity::Error ? theme().alarm : theme().highlight;
}

}  // namespace

double ReportArea::heightIn(const Box& main) const {
  if (chosenHeight && !code.isPlain) return std::round(std::min(std::max(*chosenHeight, 70.0), main.height() * 0.65));
  if (code.hasColumn()) return std::round(std::clamp(main.height() * 0.25, 136.0, 240.0));
  if (code.showsSource()) return std::round(std::max(main.height() * 0.32, 150.0));
  return std::round(std::clamp(main.height() * 0.215, code.isPlain ? 118.0 : 136.0, 210.0));
}

// The account comes first. Any other page is there only if it has something to show.
std::vector<ReportArea::Page> ReportArea::pagesFor(const std::shared_ptr<const Subject>& subject) {
  std::vector<Page> pages{{kAccountPage, [this, subject] { drawAccount(*subject, false); }}};
  output_.collect(subject);
  if (subject->launch() != nullptr || subject->request.scene.recording || output_.printedLines() > 0) {
    pages.push_back({kOutputPage, [this] { output_.draw(); }});
    if (output_.printedLines() > 0) pages.back().tab.label = tr("output.counted", output_.printedLines());
  }
  return pages;
}

// A click on a line of the source or the program.
void ReportArea::followClick(const LineClick& click) {
  if (click.part != LineClick::Part::Heat) return;
  TrafficView& traffic = workspace_.view().traffic;
  traffic = {true, click.line, std::nullopt, traffic.beside};
}

// The output never hides a warning or an error that is new.
void ReportArea::followFindings(const Subject& subject) {
  const bool isNew = seen_.first.lock() != subject.diagnosis || seen_.second != subject.request.step;
  seen_ = {subject.diagnosis, subject.request.step};
  if (isNew && page_ == kOutputPage && warningOf(subject)) showPage(kAccountPage);
}

void ReportArea::applyFix(const Snapshot& open, const Change& fix) {
  if (program_.isEditable() && !program_.hasEditedSteps() && !fix.edits.empty())
    return code.writeFix(open.scene, fix.edits);
  // The step on show may have become several, or none. The last of them is shown, or else the one before.
  const size_t end = fix.placeOf(open.step).second;
  workspace_.edit(fix.appliedTo(open.scene), std::max<size_t>(end, 1) - 1);
}

void ReportArea::drawAccount(const Subject& subject, bool needsHeading) {
  const auto open = workspace_.snapshot();
  if (workspace_.selection.inspection) return history_.draw(workspace_, open, subject, workspace_.selection.inspection);
  auto fixing = program_.isEditable() ? AccountPanel::Fixing::Files : AccountPanel::Fixing::Scene;
  if (program_.hasEditedSteps()) fixing = AccountPanel::Fixing::EditedSteps;
  const AccountPanel::Requests requests = account_.draw(open, subject, workspace_.view(), needsHeading, fixing);
  if (requests.fix) applyFix(*open, *requests.fix);
  if (requests.mistakeToTry) workspace_.tryMistake(*requests.mistakeToTry);
  if (requests.togglesMistake) workspace_.current().showMistake(open->mistake != MistakeState::ShowsMistake);
  if (requests.endsMistake) workspace_.current().showMistake(false);
  if (requests.endsMistake) workspace_.current().forgetMistake();
}

void ReportArea::drawAccountSide(const std::shared_ptr<const Subject>& subject) {
  if (!cover.empty()) return wrappedText(cover, theme().muted);
  workspace_.view().litFinding.reset();
  followFindings(*subject);
  const std::vector<Page> pages = pagesFor(subject);
  const bool triesMistake = workspace_.snapshot()->mistake != MistakeState::NotTried;
  if (pages.size() == 1 || workspace_.selection.inspection || triesMistake) return drawAccount(*subject, true);
  auto shown = std::ranges::find(pages, page_, [](const Page& page) { return page.tab.id; });
  if (shown == pages.end()) shown = pages.begin();
  for (auto page = pages.begin(); page != pages.end(); ++page) {
    if (page != pages.begin()) ImGui::SameLine(0, kLinkGap + 2);
    const bool hidesFindings = page == pages.begin() && page != shown;
    if (pageTab(page->tab, page == shown, hidesFindings ? warningOf(*subject) : std::nullopt)) showPage(page->tab.id);
  }
  shown->draw();
}

void ReportArea::draw(const std::shared_ptr<const Subject>& subject, const Box& box, int litLine) {
  rule(box.corner(), {box.right, box.top});
  const double middle =
      code.hasColumn() ? box.left - 1 : std::round(box.left + box.width() * (code.showsSource() ? 0.57 : 0.54));
  rule({middle, box.top}, {middle, box.bottom});
  if (!box.isEmpty()) {
    const Panel panel("account", {middle + 1, box.top + 1, box.right, box.bottom}, theme().canvas, {14, 6});
    if (const Scene& scene = workspace_.document().scene(); scene.recording && scene.steps.empty()) {
      heading(tr(kOutputPage));
      output_.collectFromProgram(scene, 0);
      output_.draw();
    } else if (subject) {
      drawAccountSide(subject);
    }
  }
  // Last, so that the Escape which leaves the editor does nothing else.
  const Box below{box.left, box.top + 1, middle, box.bottom};
  if (const auto click = code.draw(subject, code.hasColumn() ? code.column() : below, litLine)) followClick(*click);
}

}  // namespace pitchlab
