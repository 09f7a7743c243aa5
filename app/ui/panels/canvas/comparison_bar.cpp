#include "app/ui/panels/canvas/comparison_bar.hpp"

#include "app/ui/dialogs/compare_dialog.hpp"
#include "app/ui/widgets/painter.hpp"
#include "app/ui/widgets/widgets.hpp"
#include "app/view/grid/wrong_cells.hpp"
#include "app/view/launch/cell_access.hpp"
#include "core/analysis/compare/comparison_text.hpp"
#include "core/base/text.hpp"

namespace pitchlab {
namespace {

// A text on a tinted ground, no wider than it needs. Gives whether it was clicked.
bool outcomeChip(const Control& control, Colour ink, Colour fill, float room) {
  constexpr float kPadding = 10;
  Picture picture = newPicture();
  const TextStyle style{Font::SansBold, 15, ink};
  const float width = std::clamp(static_cast<float>(picture.widthOf(control.label, style)) + 2 * kPadding + 1, 1.0F,
                                 std::max(room, 1.0F));
  const Box box = Box::at(nextCorner(), {width, ImGui::GetFrameHeight()});
  const bool isClicked = invisibleButton(control.id.c_str(), box);
  picture.fill(box, fill, 6);
  picture.fittedText({box.left + kPadding, box.centre().y}, control.label, style, width - 2 * kPadding);
  paint(picture);
  finishControl(control);
  return isClicked;
}

}  // namespace

void ComparisonBar::start(Expectation expectation) {
  selection_.expectation = std::move(expectation);
  errand_ = Errand::ShowWrongCells;
}

void ComparisonBar::openDialog(const Snapshot& open, const Subject* subject) {
  showCompareDialog(open, subject, selection_.expectation, files_,
                    [this](Expectation chosen) { start(std::move(chosen)); });
}

// Only a run that ends with the launch knows its threads, so picking one takes two frames at least.
void ComparisonBar::runErrand(const Subject& subject, View& view) {
  const Errand errand = std::exchange(errand_, Errand::None);
  if (errand == Errand::None || subject.comparison()->culprits.empty()) return;
  const auto showsSome = [&](const Pane& pane) { return hasWrongCells(subject, pane); };
  if (errand == Errand::ShowWrongCells && std::ranges::any_of(subject.panes, showsSome)) return;

  const WrongStep& culprit = subject.comparison()->culprits.front();
  if (subject.request.step != culprit.step || subject.isSideBySide() || subject.request.rowsDone) {
    selection_.sideBySide.reset();
    editor_.showStep(culprit.step);
    if (errand == Errand::PickFirstWrongCell) errand_ = errand;
    return;
  }
  if (errand != Errand::PickFirstWrongCell) return;
  const auto writer = lastAccessTo(subject, culprit.address.buffer, culprit.address.offset);
  view.threads.picked = writer && writer->isWrite ? std::optional(writer->thread) : std::nullopt;
  view.threads.scope = PickScope::Thread;
  // A pane that is zoomed in may not have the cell in sight.
  view.cameras = {};
  if (view.threads.picked) return view.threads.inside.ask({false, culprit.address.buffer, culprit.address.offset});
  selection_.inspection = {culprit.address, culprit.step};
}

void ComparisonBar::drawOffer(const std::shared_ptr<const Snapshot>& open, float width) {
  if (std::exchange(offersOf_, open).lock() != open) offers_ = referencesIn(open->scene);
  if (offers_.empty()) return;
  const Expectation& first = offers_.front();
  const Control offer{"comparing.offer", tr("comparing.offer", excerpt(first.buffer), excerpt(first.source)),
                      tr("comparing.offer.tip")};
  if (button(offer, false, std::min(buttonWidth(offer), width))) start(first);
}

// Without a comparison, a run is still at work on it.
void ComparisonBar::drawOutcome(const Snapshot& open, const Subject* subject, const CellComparison* comparison,
                                float width) {
  const bool hasWrong = comparison != nullptr && comparison->wrong > 0;
  Control outcome{"comparison", tr("comparing.under_way"), tr("comparing.change")};
  std::pair colours{theme().muted, theme().panel};
  if (comparison != nullptr) {
    outcome.label = headlineOf(*comparison);
    const bool isModels = comparison->problem.empty() && comparison->backend != subject->trace().backend;
    outcome.tip =
        sentences({outcome.label, detailsOf(*comparison), isModels ? tr("comparing.on_model") : "", outcome.tip});
    colours = {theme().caution, theme().cautionFill};
    if (comparison->isClean()) colours = {theme().good, theme().goodFill};
    if (hasWrong) colours = {theme().alarm, theme().alarmFill};
    if (comparison->problem.empty()) outcome.label.insert(0, hasWrong ? "✗  " : "✓  ");
  }
  Control first("comparing.first_wrong");
  if (width < 600) first.label = tr("comparing.first_short");
  const float room = width - kSmallButton - 4 - (hasWrong ? buttonWidth(first) + 4 : 0);
  if (outcomeChip(outcome, colours.first, colours.second, room)) openDialog(open, subject);
  if (hasWrong && (buttonAfter(4, first, true) || shortcut(ImGuiKey_W))) errand_ = Errand::PickFirstWrongCell;
  if (buttonAfter(4, "comparing.end", false, kSmallButton)) selection_.expectation.reset();
}

void ComparisonBar::draw(const std::shared_ptr<const Snapshot>& open, const Subject* subject, View& view, float width) {
  const ImVec2 start = ImGui::GetCursorPos();
  const FontScope font(Font::Sans, 15);
  const bool isCurrent =
      subject != nullptr && subject->comparison() != nullptr && subject->request.expectation == selection_.expectation;
  if (!selection_.expectation || subject == nullptr || !open->hasSteps()) errand_ = Errand::None;
  if (!selection_.expectation) {
    if (open->scene.recording) drawOffer(open, width);
  } else if (open->hasSteps()) {
    drawOutcome(*open, subject, isCurrent ? subject->comparison() : nullptr, width);
    if (isCurrent && open->isShownBy(*subject)) runErrand(*subject, view);
  }
  ImGui::SetCursorPos(start);
  ImGui::Dummy({width, 0});
}

}  // namespace pitchlab
