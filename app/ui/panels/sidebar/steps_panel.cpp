#include "app/ui/panels/sidebar/sidebar.hpp"
#include "app/ui/panels/sidebar/step_rows.hpp"
#include "app/ui/widgets/painter.hpp"
#include "core/base/text.hpp"
#include "core/edit/timeline.hpp"

namespace pitchlab {
namespace {

constexpr float kRowHeight = 20;

void move(SceneEditor& editor, const Snapshot& open, size_t from, size_t to) {
  editor.edit(withStepMoved(open.scene, from, to), to);
}

void remove(SceneEditor& editor, const Snapshot& open) {
  const Scene scene = withoutStep(open.scene, open.step);
  if (const auto removed = editor.tryEdit(scene, open.step > 0 ? open.step - 1 : 0); !removed)
    return editor.report(removed);
  // Steps that use what the deleted one made go with it.
  const int64_t others = std::ssize(open.scene.steps) - std::ssize(scene.steps) - 1;
  if (others > 0) editor.notify({tr("steps.deleted_too", counted("count.steps", others)), false});
}

std::string statusTip(const Subject* subject, size_t step, bool hasRun) {
  std::string tip = hasRun ? outcomeText(subject->trace(), step) : tr("steps.not_run");
  if (subject == nullptr) return tip;
  for (const Finding& finding : subject->diagnosis->findingsAt(step)) tip += "\n" + finding.message;
  return tip;
}

// Of the steps from `first` up to `end`. One that has run and failed counts as an error.
Severity worstAmong(const Subject* subject, size_t first, size_t end, bool haveRun) {
  Severity worst = Severity::Note;
  if (subject == nullptr) return worst;
  const std::vector<Finding>& findings = subject->diagnosis->findings;
  auto finding = std::ranges::lower_bound(findings, std::optional(first), {}, &Finding::step);
  for (; finding != findings.end() && finding->step < end; ++finding) worst = std::min(worst, finding->severity);
  const bool hasFailed = haveRun && !std::ranges::all_of(std::span(subject->trace().steps).subspan(first, end - first),
                                                         &StepResult::succeeded);
  return hasFailed ? Severity::Error : worst;
}

bool hasBeenRun(const Snapshot& open, const Subject* subject, size_t step) {
  return subject != nullptr && step <= subject->request.step && step <= open.step;
}

// A tick for a step that has run, a cross for an error, and an exclamation mark for a warning.
void drawMark(Picture& picture, Point at, Severity worst, bool hasRun) {
  TextStyle style{Font::SansBold, 15, theme().good, Align::Centre};
  std::string mark = hasRun ? "✓" : "";
  if (worst == Severity::Error) {
    mark = "✗";
    style.colour = theme().alarm;
  } else if (worst == Severity::Warning) {
    picture.fill(Box::around(at, 7.5), theme().highlight, 7.5);
    mark = "!";
    style = {Font::SansBold, 14, theme().ink, Align::Centre};
  }
  picture.text(at, mark, style);
}

// A click shows the step, and dragging it onto another moves it there.
void stepRow(SceneEditor& editor, const Snapshot& open, const Subject* subject, size_t step) {
  const bool hasRun = hasBeenRun(open, subject, step);
  const std::string title = stepTitle(open.scene.steps[step]);
  const Control control{"step/" + std::to_string(step + 1), title,
                        tr("steps.tip", title, statusTip(subject, step, hasRun))};
  const Point at = nextCorner() + Point{0, kRowHeight / 2};
  const double width = freeWidth();
  if (ImGui::Selectable(("##" + control.id).c_str(), step == open.step, 0, {0, kRowHeight})) editor.showStep(step);
  finishControl(control);
  if (ImGui::BeginDragDropSource()) {
    ImGui::SetDragDropPayload("step", &step, sizeof step);
    plainText(title, theme().ink);
    ImGui::EndDragDropSource();
  }
  if (ImGui::BeginDragDropTarget()) {
    if (const ImGuiPayload* dropped = ImGui::AcceptDragDropPayload("step"))
      move(editor, open, *static_cast<const size_t*>(dropped->Data), step);
    ImGui::EndDragDropTarget();
  }

  Picture picture = newPicture();
  const double number = picture.widthOf(std::to_string(open.scene.steps.size()), {Font::Mono, 14, {}}) + 4;
  const Shared<RecordedCall>& call = open.scene.steps[step].recorded;
  // What host code has filled is noticed at the next call, whose line is not its own.
  const bool isFilling = open.scene.steps[step].call->id == CallId::HostWrite;
  const bool isCall = !isHostCode(open.scene.steps[step]);
  const std::string line = call && call->line > 0 && open.scene.recording && !isFilling
                               ? ":" + std::to_string(open.scene.recording->lineInFile(call->line))
                               : "";
  const TextStyle lineStyle{Font::Mono, 12, theme().muted, Align::Right};
  picture.text(at + Point{width - 20, 0}, line, lineStyle);
  picture.text(at + Point{number, 0}, std::to_string(step + 1), {Font::Mono, 14, theme().muted, Align::Right});
  picture.fittedText(at + Point{number + 8, 0}, title,
                     {isCall ? Font::Mono : Font::Sans, 14, hasRun && isCall ? theme().ink : theme().muted},
                     width - number - 28 - (line.empty() ? 0 : picture.widthOf(line, lineStyle) + 3));
  drawMark(picture, at + Point{width - 9, 0}, worstAmong(subject, step, step + 1, hasRun), hasRun && isCall);
  paint(picture);
}

// Gives whether it was clicked.
bool foldRow(const Snapshot& open, const Subject* subject, const FoldedRounds& fold, bool isOpen) {
  const Control control{"fold/" + std::to_string(fold.first + 1), tr("fold.rounds", fold.rounds),
                        foldText(fold) + "\n" + tr(isOpen ? "fold.close" : "fold.open")};
  const Point at = nextCorner() + Point{0, kRowHeight / 2};
  const double width = freeWidth();
  const bool isClicked = ImGui::Selectable(("##" + control.id).c_str(), false, 0, {0, kRowHeight});
  finishControl(control);

  Picture picture = newPicture();
  const double number = picture.widthOf(std::to_string(open.scene.steps.size()), {Font::Mono, 14, {}}) + 4;
  const Point arrow = at + Point{number - 5, 0};
  const std::vector down{arrow + Point{-5, -3}, arrow + Point{5, -3}, arrow + Point{0, 4}};
  const std::vector right{arrow + Point{-3, -5}, arrow + Point{4, 0}, arrow + Point{-3, 5}};
  picture.add(PathShape{isOpen ? down : right, theme().accent});
  picture.fittedText(at + Point{number + 8, 0}, control.label, {Font::SansBold, 14, theme().accent},
                     width - number - 28);
  const bool hasRun = hasBeenRun(open, subject, fold.end - 1);
  drawMark(picture, at + Point{width - 9, 0}, worstAmong(subject, fold.first, fold.end, hasRun), hasRun);
  paint(picture);
  return isClicked;
}

void stepList(SceneEditor& editor, const Snapshot& open, const Subject* subject) {
  ImGuiStorage& folding = *ImGui::GetStateStorage();
  const ImGuiID firstKey = ImGui::GetID("folds");
  const auto keyOf = [&](const FoldedRounds& fold) { return firstKey + static_cast<ImGuiID>(fold.first); };
  const auto isOpen = [&](const FoldedRounds& fold) { return folding.GetBool(keyOf(fold)); };
  const StepRows rows(open.scene.steps.size(), open.folds, open.step, isOpen);

  const float rowStride = kRowHeight + ImGui::GetStyle().ItemSpacing.y;
  const size_t inSight = std::min(rows.count(), ImGui::GetIO().DisplaySize.y >= 860 ? size_t{10} : size_t{7});
  const Child child("steps", {0, rowStride * static_cast<float>(inSight)});
  // Follows the step when it changes, and leaves scrolling to the user otherwise.
  int& followed = *ImGui::GetStateStorage()->GetIntRef(ImGui::GetID("followed"), -1);
  const float top = rowStride * static_cast<float>(rows.rowOfShown());
  if (!std::cmp_equal(std::exchange(followed, static_cast<int>(open.step)), open.step)) {
    ImGui::SetScrollY(std::clamp(ImGui::GetScrollY(), top - rowStride * static_cast<float>(inSight - 1), top));
  }
  const auto drawRow = [&](size_t index) {
    const auto [step, fold] = rows.at(index);
    if (fold == nullptr) return stepRow(editor, open, subject, step);
    if (foldRow(open, subject, *fold, isOpen(*fold))) folding.SetBool(keyOf(*fold), !isOpen(*fold));
  };
  forEachRowInSight(rows.count(), drawRow, rowStride);
}

// Every call that scenes have, by family. The new step comes after the one on show.
void addMenu(SceneEditor& editor, const Snapshot& open, float width) {
  if (!beginMenuAfter(button("steps.add", false, width), "steps.add")) return;
  using Group = std::pair<const char*, std::vector<Family>>;
  const std::array<std::vector<Group>, 4> columns{
      {{{"steps.allocate", {Family::Allocate}}, {"steps.free", {Family::Release}}},
       {{"steps.copy", {Family::Copy}}},
       {{"steps.launch", {Family::Launch}},
        {"steps.fill", {Family::Fill}},
        {"steps.sample", {Family::CreateTexture, Family::Fetch}},
        {"steps.device", {Family::ChooseDevice}}},
       {{"steps.order", {Family::Order}}}}};
  ImGui::PushStyleVarY(ImGuiStyleVar_ItemSpacing, 2);
  for (const std::vector<Group>& column : columns) {
    ImGui::BeginGroup();
    for (const auto& [key, families] : column) {
      heading(tr(key));
      for (const CallInfo& call : allCalls()) {
        const std::string name(call.name);
        if (std::ranges::count(families, call.family) == 0 ||
            !listItem({"add/" + name, name, tr("call." + name)}, false, 200))
          continue;
        const size_t at = open.hasSteps() ? open.step + 1 : 0;
        const Scene scene = withNewStep(open.scene, open.plan, at, call);
        editor.edit(scene, at + scene.steps.size() - open.scene.steps.size() - 1);
      }
      ImGui::Dummy({0, 6});
    }
    ImGui::EndGroup();
    ImGui::SameLine();
  }
  ImGui::PopStyleVar();
  ImGui::EndPopup();
}

}  // namespace

bool stepsPanel(SceneEditor& editor, const Snapshot& open, const Subject* subject) {
  if (open.hasSteps()) stepList(editor, open, subject);
  const FontScope font(Font::Sans, kSmallTextSize);
  const float lacking = buttonWidth("steps.add") + buttonWidth("steps.paste") + 3 * kSmallButton + 14 - freeWidth();
  const float taken = std::max(lacking / 2, 0.0F);
  addMenu(editor, open, buttonWidth("steps.add") - taken);
  const bool pastes = buttonAfter(4, "steps.paste", false, buttonWidth("steps.paste") - taken);
  ImGui::SameLine(0, 4);
  alignRight(3 * kSmallButton + 6);
  if (buttonIf(open.step > 0, "steps.up", false, kSmallButton, ImGuiMod_Ctrl | ImGuiKey_UpArrow))
    move(editor, open, open.step, open.step - 1);
  ImGui::SameLine(0, 3);
  if (buttonIf(open.step + 1 < open.scene.steps.size(), "steps.down", false, kSmallButton,
               ImGuiMod_Ctrl | ImGuiKey_DownArrow))
    move(editor, open, open.step, open.step + 1);
  ImGui::SameLine(0, 3);
  if (buttonIf(open.hasSteps(), "steps.delete", false, kSmallButton, ImGuiKey_Delete)) remove(editor, open);
  return pastes;
}

}  // namespace pitchlab
