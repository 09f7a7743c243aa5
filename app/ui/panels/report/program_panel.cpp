#include "app/ui/panels/report/program_panel.hpp"

#include <filesystem>

#include "app/ui/panels/report/line_marks.hpp"
#include "core/base/text.hpp"
#include "core/edit/text/diff.hpp"

namespace pitchlab {
namespace {

constexpr float kProgramBarHeight = 29;
constexpr float kRunButton = 64;

std::string shortNameOf(const std::string& path) { return excerpt(std::filesystem::path(path).filename().string()); }

int lineOfStep(const Snapshot& open) {
  return open.hasSteps() && open.scene.steps[open.step].recorded ? open.scene.steps[open.step].recorded->line : 0;
}

std::vector<LineMark> errorMarksOf(const Recording& recording) {
  std::vector<LineMark> marks;
  marks.reserve(recording.errors.size());
  for (const CompilerError& error : recording.errors)
    marks.push_back({error.line, theme().alarm, error.text, LineMark::Kind::Error});
  return marks;
}

}  // namespace

void ProgramPanel::reveal(const Scene& scene, int line) {
  if (line <= 0) return;
  name_ = scene.recording->fileOf(line).name;
  wanted_ = line;
}

void ProgramPanel::followRun(const Scene& latest, const Program& program) {
  if (latest_.get() == latest.recording.get()) return;
  const bool isSameProgram = latest_ && latest_->files.front().name == latest.recording->files.front().name;
  latest_ = latest.recording;
  if (program.files == nullptr) readOnly_.clear();
  ran_ = built_ = {};
  if (!isSameProgram) telling_ = 0;
  if (std::ranges::count(latest_->files, name_, &Recording::File::name) == 0) name_ = latest_->files.front().name;
  revealsError_ = !latest_->errors.empty();
}

// The editor itself follows the current line and the one that is pointed at, but only within its file.
void ProgramPanel::followLines(const Snapshot& open, const std::vector<LineMark>& marks, int telling) {
  if (staysFor_ != open.step) staysFor_.reset();
  if (std::exchange(telling_, telling) != telling && !staysFor_ && !editor_.hasFocus()) reveal(open.scene, telling);
  auto mark = std::ranges::find(marks, LineMark::Kind::Pointed, &LineMark::kind);
  if (mark == marks.end()) mark = std::ranges::find(marks, LineMark::Kind::Current, &LineMark::kind);
  const int line = mark == marks.end() ? 0 : mark->line;
  if (std::exchange(followed_, line) != line && !editor_.hasFocus()) reveal(open.scene, line);
}

TextBuffer& ProgramPanel::openFile(const Scene& latest, const Program& program) {
  edited_ = program.files != nullptr ? program.files->open(*latest_, name_) : nullptr;
  editor_.isReadOnly = edited_ == nullptr;
  if (edited_ != nullptr) return edited_->buffer;
  const auto [entry, isNew] = readOnly_.try_emplace(name_);
  const auto file = std::ranges::find(latest_->files, name_, &Recording::File::name);
  if (isNew && file != latest_->files.end()) {
    const std::vector<std::string_view> lines = linesOfFile(latest, *file);
    entry->second = TextBuffer(joined({lines.begin(), lines.end()}, "\n"));
  }
  return entry->second;
}

void ProgramPanel::drawStatus(const Recording& latest, const Program& program) {
  Control status("editing.read_only");
  Colour colour = theme().muted;
  if (program.isRunning) {
    status = "editing.running";
  } else if (!latest.errors.empty()) {
    const auto textOf = [&](const CompilerError& error) {
      const std::string text = withoutControlCharacters(error.text);
      return error.line > 0 ? tr("kernel.on_line", lineText(&latest, error.line), text) : text;
    };
    const CompilerError& first = latest.errors.front();
    const std::span shown = std::span(latest.errors).first(std::min<size_t>(latest.errors.size(), 8));
    status = {"", first.line > 0 ? counted("editing.errors", std::ssize(latest.errors)) : textOf(first),
              joined(labelsOf(shown, textOf), "\n")};
    colour = theme().alarm;
  } else if (edited_ != nullptr) {
    status = edited_->isEdited() ? "editing.edited" : "editing.saved";
    if (edited_->isEdited()) colour = theme().caution;
  }
  status.id = "program/status";
  labelText(status.label, {Font::Sans, kSmallTextSize, colour},
            freeWidth() - (program.files != nullptr ? kRunButton + 16 : 10));
  finishControl(status);
  if (ImGui::IsItemClicked()) revealsError_ = !latest.errors.empty();
}

// The file, what state it is in, and the button that runs the program.
void ProgramPanel::drawBar(const Recording& latest, const Program& program, Requests& requests) {
  const FontScope font(Font::Sans, kSmallTextSize);
  const StyleScope padding(ImGuiStyleVar_FramePadding, 4);
  const float width = std::min(ImGui::CalcTextSize(shortNameOf(name_).c_str()).x + 2, freeWidth() * 0.4F);
  if (latest.files.size() > 1) {
    const auto names = labelsOf(latest.files, [](const Recording::File& file) { return shortNameOf(file.name); });
    const auto shown = std::ranges::find(latest.files, name_, &Recording::File::name) - latest.files.begin();
    if (const auto chosen = dropdown("editing.file", names, static_cast<size_t>(shown), width + 40))
      name_ = latest.files[*chosen].name;
  } else {
    labelText(shortNameOf(name_), {Font::Sans, kSmallTextSize, theme().ink}, width);
  }
  ImGui::SameLine(0, 10);
  drawStatus(latest, program);
  if (program.files == nullptr) return;
  const bool isEdited = edited_ != nullptr && edited_->isEdited();
  if (program.isRunning) {
    requests.stops = buttonAfter(kGap, "editing.stop", false, kRunButton);
  } else {
    requests.runs = buttonAfter(kGap, "editing.run", isEdited, kRunButton);
  }
}

ProgramPanel::Requests ProgramPanel::draw(const std::shared_ptr<const Snapshot>& open, const Program& program,
                                          const Subject* subject, const View& view, int litLine) {
  const Scene& latest = program.notBuilt != nullptr ? *program.notBuilt : open->scene;
  const Recording* before = latest_.get();
  followRun(latest, program);
  if (before != latest_.get() && telling_ != 0) staysFor_ = open->step;

  // The findings of an earlier run of the program would mark the wrong lines.
  if (subject != nullptr && subject->request.scene.recording != open->scene.recording) subject = nullptr;
  std::vector<LineMark> marks = subject != nullptr ? marksOfRun(*subject, view, litLine) : std::vector<LineMark>();
  const int telling = subject != nullptr ? tellingLine(*subject, marks) : 0;
  followLines(*open, marks, telling > 0 ? telling : lineOfStep(*open));
  marks.push_back({lineOfStep(*open), theme().accent});
  if (const Ending& ending = open->scene.recording->ending; ending.reason != Ending::Reason::Exit)
    marks.push_back({ending.line, theme().alarm});
  calls_.follow(open, subject);
  calls_.addTo(marks);

  const bool revealsError = std::exchange(revealsError_, false);
  if (revealsError) reveal(latest, latest_->errors.front().line);
  TextBuffer& buffer = openFile(latest, program);
  ran_.follow(open->scene, name_, buffer);
  built_.follow(latest, name_, buffer);
  std::vector<LineMark> moved;
  ran_.addMoved(std::move(marks), moved);
  built_.addMoved(errorMarksOf(*latest_), moved);
  if (wanted_ > 0) editor_.reveal((revealsError ? built_ : ran_).inBuffer(std::exchange(wanted_, 0)));

  Requests requests;
  const StyleScope spacing(ImGuiStyleVar_ItemSpacing, 4);
  requests.click = editor_.draw({"program/text", "", ""}, buffer,
                                ImGui::GetContentRegionAvail() - ImVec2(0, kProgramBarHeight), moved);
  ImGui::SetCursorPosX(ImGui::GetCursorPosX() + 8);
  drawBar(*latest_, program, requests);
  if (!requests.click) return requests;
  // Each click in the margin goes to the line's next step. One in the text is there to place the cursor.
  const int line = requests.click->line = ran_.inSource(requests.click->line);
  const bool staysAtStep = requests.click->part == LineClick::Part::Text && line == lineOfStep(*open);
  if (line > 0 && !staysAtStep) requests.step = calls_.nextStepOf(line, open->step);
  if (requests.step) staysFor_ = requests.step;
  return requests;
}

}  // namespace pitchlab
