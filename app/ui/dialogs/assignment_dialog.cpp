#include "app/ui/dialogs/assignment_dialog.hpp"

#include "app/figure/figure_spec.hpp"
#include "app/ui/widgets/dialog.hpp"
#include "app/ui/widgets/form.hpp"
#include "core/base/encoding.hpp"
#include "core/base/numbers.hpp"

namespace pitchlab {
namespace {

constexpr float kAssignmentLabel = 126;

std::vector<std::string> typedItems(const std::string& text, std::string_view separators) {
  const std::string plain = withNarrowPunctuation(text);
  std::vector<std::string> items;
  for (const std::string_view item : splitAt(plain, separators)) {
    if (!trimmed(item).empty()) items.emplace_back(trimmed(item));
  }
  return items;
}

// A field with a grey word on what it means while it is empty.
void hintedRow(const Control& control, std::string& text, const std::string& hint, float roomAfter = 0) {
  rowLabel(control.label, kAssignmentLabel);
  const ImVec2 corner = ImGui::GetCursorScreenPos() + ImGui::GetStyle().FramePadding;
  plainField(control, text, freeWidth() - roomAfter);
  if (text.empty()) ImGui::GetWindowDrawList()->AddText(corner + ImVec2(2, 0), packed(theme().faint), hint.c_str());
}

}  // namespace

void AssignmentDialog::open(AssignmentDraft solution, const Backends& backends) {
  const Scene& scene = solution.scene;
  if (form_.title.empty() || scene.title != solution_.scene.title) {
    form_ = {};
    form_.title = scene.title;
  }
  solution_ = std::move(solution);
  backends_ = backends;
  refusal_ = outcome_ = "";
  showDialog({tr("assign.heading"), [this] { return draw(); }, 1040, true});
}

// Throws InputError.
AssignmentDraft AssignmentDialog::draft() const {
  AssignmentDraft draft = solution_;
  draft.title = form_.title;
  draft.task = form_.task;
  draft.startFile = trimmed(form_.start);
  for (const std::string& number : typedItems(form_.leftOut, ", "))
    draft.stepsLeftOut.push_back(stepIndexOf(parseInteger(number).value_or(0), draft.scene));
  for (const std::string& size : typedItems(form_.shown, ";")) draft.shown.push_back(problemSizeOf(size));
  for (const std::string& size : typedItems(form_.hidden, ";")) draft.hidden.push_back(problemSizeOf(size));
  draft.goal = typedItems(form_.goal, ", ");
  draft.limits = runLimitsFromJson(Json{{"no", typedItems(form_.forbidden, ", ")},
                                        {"sectors", trimmed(form_.sectors)},
                                        {"wavefronts", trimmed(form_.wavefronts)},
                                        {"calls", typedItems(form_.calls, ", ")},
                                        {"shared", form_.needsShared},
                                        {"overlap", form_.needsOverlap}});
  draft.tolerance = toleranceOf(form_.absolute, form_.relative);
  draft.points = parseReal(trimmed(form_.points)).value_or(0);
  draft.keepsInputs = form_.keepsInputs;
  return draft;
}

void AssignmentDialog::drawWork() {
  heading(tr("assign.work"));
  // The scene's own numbers show what a size looks like.
  std::vector<std::string> own;
  for (const Define& define : solution_.scene.defines) {
    if (own.size() < 2 && parseInteger(define.expression))
      own.push_back(excerpt(define.name) + "=" + define.expression);
  }
  const std::string example = own.empty() ? "N=64" : joined(own, ", ");
  hintedRow("assign.shown", form_.shown, tr("assign.size_hint", example));
  hintedRow("assign.hidden", form_.hidden, tr("assign.size_hint", example));
  hintedRow("assign.goal", form_.goal, tr("assign.goal_hint"));
  hintedRow("assign.start", form_.start, tr("assign.start_hint"), kSmallButton + kGap);
  if (buttonAfter(kGap, "assign.browse", false, kSmallButton)) {
    files_.openExisting(form_.start, [this](const std::string& path) {
      form_.start = path;
      return Result(Done{});
    });
  }
  if (!solution_.scene.recording) hintedRow("assign.leave_out", form_.leftOut, tr("assign.none_hint"));
  hintedRow("assign.points", form_.points, "");
  checkbox("assign.keeps_inputs", form_.keepsInputs);
}

void AssignmentDialog::drawLimits() {
  heading(tr("assign.limits"));
  hintedRow("assign.sectors", form_.sectors, tr("assign.bound_hint"));
  hintedRow("assign.wavefronts", form_.wavefronts, tr("assign.bound_hint"));
  hintedRow("assign.forbidden", form_.forbidden, tr("assign.forbidden_hint"));
  hintedRow("assign.calls", form_.calls, tr("assign.none_hint"));
  hintedRow("assign.atol", form_.absolute, tr("assign.tolerance_hint"));
  hintedRow("assign.rtol", form_.relative, tr("assign.tolerance_hint"));
  checkbox("assign.shared", form_.needsShared);
  ImGui::SameLine(0, 16);
  checkbox("assign.overlap", form_.needsOverlap);
}

void AssignmentDialog::askWhereTo(const MadeAssignment& made) {
  files_.open({tr("assign.save_title"), "assignment.json", {".json"}}, [this, made](const std::string& path) {
    saveAssignment(made, path, studentsPathFor(path));
    const auto nameOf = [](const std::string& file) {
      return excerpt(std::filesystem::path(file).filename().string());
    };
    outcome_ = sentences({tr("assign.saved", nameOf(path), nameOf(studentsPathFor(path))), sentences(made.remarks)});
    return Result(Done{});
  });
}

bool AssignmentDialog::draw() {
  wrappedText(tr(solution_.program.empty() ? "assign.about_scene" : "assign.about_program"), theme().muted);
  textRow("assign.title", form_.title, kAssignmentLabel);
  rowLabel(tr("assign.task"), kAssignmentLabel);
  codeField({"assign.task", tr("assign.task_hint"), tr("assign.task.tip")}, form_.task, {freeWidth(), 66});
  constexpr ImGuiChildFlags kColumn = ImGuiChildFlags_AutoResizeY | ImGuiChildFlags_NavFlattened;
  {
    const Child child("work", {freeWidth() / 2 + 10, 0}, kColumn);
    drawWork();
  }
  ImGui::SameLine(0, 24);
  {
    const Child child("limits", {0, 0}, kColumn);
    drawLimits();
  }

  if (!isIdle()) wrappedText(tr("assign.making"), theme().muted);
  if (!refusal_.empty()) wrappedText(refusal_, theme().alarm);
  if (!outcome_.empty()) wrappedText(outcome_, theme().good);
  if (mainButton("assign.make", isIdle(), 0)) {
    const auto typed = catchInputError([&] { return draft(); });
    outcome_.clear();
    refusal_ = typed ? "" : typed.error();
    if (typed) maker_.start(std::bind_front(makeAssignment, *typed, backends_));
  }
  if (cancelButton("assign.close", !ImGui::GetIO().WantTextInput)) {
    maker_.cancel();
    return true;
  }
  if (const auto made = maker_.take()) {
    if (*made) askWhereTo(**made);
    if (!*made) refusal_ = made->error();
  }
  return false;
}

}  // namespace pitchlab
