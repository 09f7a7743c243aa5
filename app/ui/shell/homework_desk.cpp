#include "app/ui/shell/homework_desk.hpp"

#include "app/lesson/homework/kernel_text.hpp"
#include "app/ui/panels/lesson/lesson_pictures.hpp"
#include "app/ui/widgets/dialog.hpp"
#include "app/ui/widgets/form.hpp"
#include "app/ui/widgets/painter.hpp"

namespace pitchlab {
namespace {

constexpr double kDeskMargin = 18;
constexpr double kDeskRow = 36;
constexpr double kDeskText = 16;

// As in grading, what counts is the text that the student sees.
Scene withDraftAsSource(Scene scene) {
  scene.source = std::exchange(scene.sourceDraft, {}).value_or(scene.source);
  return scene;
}

// Also sets the macros that the source does not use yet.
Result<Scene> workAt(const Assignment& assignment, const SizeTest& test, Scene scene) {
  for (const Define& define : test.size) setMacro(scene.source, define);
  return catchInputError([&] { return attemptAt(assignment, test, scene); });
}

// The same for two scenes that Check cannot tell apart, such as one piece of work at two sizes.
Scene workIn(const Assignment& assignment, Scene scene) {
  scene = withDraftAsSource(std::move(scene));
  scene.unknown.clear();
  const auto attempt = workAt(assignment, assignment.tests.front(), scene);
  return attempt ? *attempt : scene;
}

// Only backticks mean something in a task.
std::vector<Phrase> phrasesOfTask(const std::string& task) {
  std::vector<Phrase> phrases = phrasesOf(trimmed(task));
  for (Phrase& phrase : phrases) {
    if (!phrase.expression.empty()) phrase = {"{" + phrase.text + "=" + phrase.expression + "}"};
  }
  return phrases;
}

}  // namespace

void HomeworkDesk::catchUp() {
  const auto open = workspace_.snapshot();
  if (std::exchange(seen_, open).lock() != open) {
    const std::string* field = assignmentFieldOf(open->scene);
    if (field == nullptr ? !field_.empty() : *field != field_) {
      field_ = field != nullptr ? *field : "";
      const auto read = readAssignment(open->scene);
      assignment_ = read ? std::make_shared<const Assignment>(*read) : nullptr;
      if (!read && field != nullptr) workspace_.notify({read.error()});
      checked_.reset();
    }
    if (!assignment_ || checked_ != workIn(*assignment_, open->scene)) {
      checker_.cancel();
      marks_.clear();
    }
  }
  if (std::exchange(openings_, workspace_.openings()) != workspace_.openings() && assignment_) {
    // A kernel that does nothing has no fault, and must not look right for that.
    workspace_.selection.expectation = expectationAt(*assignment_, assignment_->tests[testOnShow()], 0);
    workspace_.selection.wantsCodeColumn = !open->scene.source.empty();
  }
  if (auto marks = checker_.take()) {
    if (*marks) takeMarks(std::move(**marks));
    if (!*marks) workspace_.notify({marks->error()});
  }
}

void HomeworkDesk::check() {
  Scene work = withDraftAsSource(workspace_.document().scene());
  checked_ = workIn(*assignment_, work);
  marks_.clear();
  checker_.start([assignment = assignment_, work,
                  backends = workspace_.compiling.backends().modelOnly()](const std::stop_token& stop) mutable {
    std::vector<SizeMark> marks;
    for (const SizeTest& test : assignment->tests) marks.push_back(markAt(*assignment, test, work, backends, {stop}));
    return marks;
  });
}

// Goes to the first shown size that fails, unless the one on show does.
void HomeworkDesk::takeMarks(std::vector<SizeMark> marks) {
  marks_ = std::move(marks);
  size_t test = testOnShow();
  for (size_t other = 0; other < marks_.size() && marks_[test].hasPassed(); ++other) {
    if (!marks_[other].hasPassed() && !assignment_->tests[other].isHidden) test = other;
  }
  // Work that did not run has nothing to show.
  if (marks_[test].step) show(test);
}

size_t HomeworkDesk::testOnShow() const {
  const Scene& scene = workspace_.document().scene();
  const auto isSet = [&](const Define& define) { return std::ranges::count(scene.defines, define) > 0; };
  for (size_t test = 0; test < assignment_->tests.size() && !assignment_->tests[test].isHidden; ++test) {
    if (std::ranges::all_of(assignment_->tests[test].size, isSet)) return test;
  }
  return 0;
}

void HomeworkDesk::show(size_t test) {
  const SizeTest& wanted = assignment_->tests[test];
  const SizeMark mark = marks_.empty() ? SizeMark() : marks_[test];
  const Result<Done> edited = workspace_.tryEdit(workAt(*assignment_, wanted, workspace_.document().scene()));
  if (!edited) return workspace_.report(edited);
  workspace_.compiling.afterwards([this, mark, expectation = expectationAt(*assignment_, wanted, mark.buffer)] {
    workspace_.selection.expectation = expectation;
    if (mark.step && !mark.hasPassed()) workspace_.showStep(*mark.step);
  });
}

std::pair<std::string, Colour> HomeworkDesk::status() const {
  if (!isIdle()) return {tr("homework.checking"), theme().muted};
  const size_t shown = testOnShow();
  if (marks_.empty()) {
    return {sentences({assignment_->isLecturers ? tr("homework.lecturers_copy") : "",
                       assignment_->fixesSteps ? tr("homework.only_kernels") : "",
                       limitsTextAt(*assignment_, assignment_->tests[shown])}),
            assignment_->isLecturers ? theme().caution : theme().muted};
  }
  const auto first = static_cast<size_t>(std::ranges::find_if_not(marks_, &SizeMark::hasPassed) - marks_.begin());
  if (first == marks_.size())
    return {tr(assignment_->isLecturers ? "homework.all_pass" : "homework.shown_pass"), theme().good};
  const size_t test = marks_[shown].hasPassed() ? first : shown;
  return {tr("place.field", problemSizeText(assignment_->tests[test].size), marks_[test].detail), theme().alarm};
}

// Check and the sizes on the left, and the name and saving on the right.
void HomeworkDesk::drawControls() {
  constexpr float kNameWidth = 140;
  const float right =
      kNameWidth + buttonWidth("homework.save") + ImGui::CalcTextSize(tr("homework.name").c_str()).x + 24;
  // Unlike a shortcut, this also works in the editor.
  const bool hasKey = ImGui::IsKeyPressed(ImGuiKey_F7, false) && !hasDialog();
  if (buttonIf(isIdle(), "homework.check", true, 90) || hasKey) check();
  std::vector<std::string> sizes;
  for (size_t test = 0; test < assignment_->tests.size() && !assignment_->tests[test].isHidden; ++test) {
    sizes.push_back(problemSizeText(assignment_->tests[test].size));
    if (!marks_.empty()) sizes.back() += marks_[test].hasPassed() ? "  ✓" : "  ✗";
  }
  ImGui::SameLine(0, 12);
  const float width = std::clamp(freeWidth() - right - 12, 60.0F, 240.0F);
  if (const auto chosen = dropdown("homework.size", sizes, testOnShow(), width)) show(*chosen);
  ImGui::SameLine();
  alignRight(right);
  inlineLabel(tr("homework.name"));
  const Scene& scene = workspace_.document().scene();
  textField("homework.name", studentOf(scene), kNameWidth, Accept::WhenDone,
            [&](const std::string& name) { return workspace_.tryEdit(withStudent(scene, name)); });
  if (buttonAfter(kGap, "homework.save")) files_.saveAs();
}

bool HomeworkDesk::drawBar(Box& room) {
  catchUp();
  if (!assignment_) return false;
  const auto [verdict, colour] = status();
  std::vector<Phrase> task = phrasesOfTask(assignment_->task);
  // The title leads the task's first line, in bold.
  task.insert(task.begin(), {{withoutControlCharacters(assignment_->title), false, "title"}, {"  ·  "}});
  const std::array tasks{Paragraph{task, theme().ink}};
  const std::array verdicts{Paragraph{{{verdict}}, colour}};
  const double width = room.width() - 2 * kDeskMargin - ImGui::GetStyle().ScrollbarSize;
  const auto heightOf = [&](std::span<const Paragraph> paragraphs, double size, double most) {
    Picture scratch = newPicture();
    return std::round(std::min(drawParagraphs(scratch, paragraphs, size, {}, width), most));
  };
  const double taskHeight = heightOf(tasks, kDeskText, room.height() * 0.16);
  const double verdictHeight = verdict.empty() ? 0 : heightOf(verdicts, kDeskText - 1, room.height() * 0.1);

  const Box box = Box::at(room.corner(), {room.width(), 8 + taskHeight + kDeskRow + verdictHeight + 4});
  room.top = box.bottom + 1;
  rule({box.left, box.bottom}, {box.right, box.bottom});
  const Panel panel("homework", box, theme().panel, {static_cast<float>(kDeskMargin), 0});
  // A long text scrolls, and leaves the picture its room.
  const auto drawText = [&](const char* id, std::span<const Paragraph> paragraphs, double size, double top,
                            double height) {
    ImGui::SetCursorScreenPos(vectorOf({box.left + kDeskMargin, top}));
    const Child child(id, {0, static_cast<float>(height)}, ImGuiChildFlags_NavFlattened);
    Picture picture = newPicture();
    const Point corner = nextCorner();
    const double bottom = drawParagraphs(picture, paragraphs, size, corner, width);
    paint(picture);
    ImGui::Dummy({1, static_cast<float>(bottom - corner.y - 1)});
  };
  drawText("task", tasks, kDeskText, box.top + 8, taskHeight);
  const double rowTop = box.top + 8 + taskHeight;
  if (!verdict.empty()) drawText("verdict", verdicts, kDeskText - 1, rowTop + kDeskRow, verdictHeight);
  ImGui::SetCursorScreenPos(vectorOf({box.left + kDeskMargin, rowTop + 3}));
  drawControls();
  return true;
}

}  // namespace pitchlab
