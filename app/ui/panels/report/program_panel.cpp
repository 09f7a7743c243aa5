#include "app/ui/panels/report/program_panel.hpp"

#include <imgui.h>

#include "app/ui/widgets/look.hpp"
#include "app/ui/widgets/widgets.hpp"
#include "core/analysis/account/describe.hpp"
#include "core/base/text.hpp"
#include "core/scene/host_events.hpp"

namespace pitchlab {
namespace {

constexpr size_t kMostCallsInTip = 8;

float rowHeight() { return std::round(ImGui::GetFontSize() * 1.25F); }

std::string withoutTabs(std::string_view line) {
  std::string text;
  for (const char c : line) text.append(c == '\t' ? 4 - text.size() % 4 : 1, c == '\t' ? ' ' : c);
  return withoutControlCharacters(text);
}

// The first is the one to have in sight.
std::vector<LineMark> marksFor(const Snapshot& open, const Subject* subject, int litLine) {
  std::vector<LineMark> marks;
  if (litLine > 0) marks.push_back({litLine, theme().accent, ""});
  for (const CompilerError& error : open.scene.recording->errors)
    marks.push_back({error.line, theme().alarm, error.text});
  const auto addFindings = [&](bool ofThisStep) {
    if (subject == nullptr) return;
    for (const Finding& finding : subject->diagnosis->findings) {
      if ((finding.step == open.step) == ofThisStep) addMarksOf(finding, marks);
    }
  };
  addFindings(true);
  if (open.hasSteps() && open.scene.steps[open.step].recorded)
    marks.push_back({open.scene.steps[open.step].recorded->line, theme().accent, ""});
  addFindings(false);
  const Ending& ending = open.scene.recording->ending;
  if (ending.line > 0 && ending.reason != Ending::Reason::Exit) marks.push_back({ending.line, theme().alarm, ""});
  return marks;
}

}  // namespace

// Makes a row for each line and each file's name, and notes on each row the calls that the line made.
void ProgramPanel::readProgram(const Scene& scene) {
  const Recording& recording = *scene.recording;
  std::vector<std::string> lines;
  for (const std::string_view line : linesOf(scene.source)) lines.push_back(withoutTabs(line));
  const std::vector<Ink> inks = highlight(joined(lines, "\n"));
  std::map<int, size_t> rowOfLine;
  rows_.clear();
  auto ink = inks.begin();
  for (int line = 1; std::string& text : lines) {
    if (recording.files.size() > 1 && recording.lineInFile(line) == 1)
      rows_.push_back({0, withoutControlCharacters(recording.fileOf(line).name)});
    rowOfLine[line] = rows_.size();
    const auto end = ink + std::ssize(text);
    rows_.push_back({line++, std::move(text), {ink, end}});
    ink = end == inks.end() ? end : end + 1;
  }
  for (size_t step = 0; step <= scene.steps.size(); ++step) {
    for (const HostEvent& event : eventsBefore(scene, step)) {
      if (isOutput(event) || !rowOfLine.contains(event.line) || event.concern == HostEvent::Concern::UnsetMembers)
        continue;
      Row& row = rows_[rowOfLine[event.line]];
      const std::string call = tr("place.field", excerpt(event.call), excerpt(event.text)) + "\n";
      if (row.calls.find(call) == std::string::npos) row.calls += call;
      row.hasFailure = row.hasFailure || (event.text != "cudaSuccess" && !event.text.ends_with("_SUCCESS"));
    }
    if (step < scene.steps.size() && scene.steps[step].recorded && rowOfLine.contains(scene.steps[step].recorded->line))
      rows_[rowOfLine[scene.steps[step].recorded->line]].steps.push_back(step);
  }
}

// A line that made several steps goes to the next of them with each click.
void ProgramPanel::drawRow(const Snapshot& open, const Subject* subject, const Row& row,
                           const std::vector<LineMark>& marks, std::optional<size_t>& clickedStep) {
  const ImVec2 corner = ImGui::GetCursorScreenPos();
  const float letter = ImGui::CalcTextSize("0").x;
  const float gutter = letter * (rows_.size() < 1000 ? 6.0F : 8.0F);
  const ImVec2 size{std::max(ImGui::GetContentRegionAvail().x + ImGui::GetScrollX(),
                             gutter + ImGui::CalcTextSize(row.text.c_str()).x + 8),
                    rowHeight()};
  const std::string id = "program/" + std::to_string(row.line > 0 ? row.line : &row - rows_.data() - std::ssize(rows_));
  if (ImGui::InvisibleButton(id.c_str(), size) && !row.steps.empty()) {
    const auto next = std::ranges::upper_bound(row.steps, open.step);
    clickedStep = next != row.steps.end() ? *next : row.steps.front();
  }
  if (ImGui::IsItemHovered() && !row.steps.empty()) ImGui::SetMouseCursor(ImGuiMouseCursor_Hand);
  ImDrawList& list = *ImGui::GetWindowDrawList();
  const ImVec2 at = corner + ImVec2(0, std::floor((size.y - ImGui::GetFontSize()) / 2));
  if (row.line == 0) {
    list.AddRectFilled(corner, corner + size, packed(theme().panel));
    return list.AddText(at + ImVec2(6, 0), packed(theme().muted), row.text.c_str());
  }
  std::string tip = row.calls;
  for (const size_t step : std::span(row.steps).first(std::min(row.steps.size(), kMostCallsInTip)))
    tip += std::to_string(step + 1) + "  " + stepTitle(open.scene.steps[step]) + "\n";
  if (const auto mark = std::ranges::find(marks, row.line, &LineMark::line); mark != marks.end()) {
    list.AddRectFilled(corner, corner + size, packed(mark->colour.faded(0.16)));
    list.AddRectFilled(corner, corner + ImVec2(3, size.y), packed(mark->colour));
    tip += mark->text;
  }

  // The gutter has the line's number, and a dot if it made a call, which is red if one failed.
  const auto fails = [&](size_t step) {
    return open.plan.steps[step].verdict.problem ||
           (subject != nullptr && subject->diagnosis->worstAt(step) == Severity::Error &&
            open.scene.steps[step].call->family == Family::Launch);
  };
  const bool hasFailure = row.hasFailure || std::ranges::any_of(row.steps, fails);
  const std::string number = std::to_string(open.scene.recording->lineInFile(row.line));
  list.AddText(at + ImVec2(gutter - letter * static_cast<float>(2 + number.size()), 0), packed(theme().muted),
               number.c_str());
  const Colour dot = row.steps.empty() ? theme().faint : theme().accent;
  if (!row.steps.empty() || !row.calls.empty())
    list.AddCircleFilled(corner + ImVec2(gutter - letter, size.y / 2), 3, packed(hasFailure ? theme().alarm : dot));
  drawHighlighted(list, at + ImVec2(gutter, 0), row.text, row.inks.data());
  const FontScope font(Font::Sans, kSmallTextSize);
  if (!tip.empty()) finishControl({id, row.text, std::string(trimmed(tip))});
}

std::optional<size_t> ProgramPanel::draw(const std::shared_ptr<const Snapshot>& open, const Subject* subject,
                                         int litLine) {
  if (const auto before = read_.lock(); !before || (before != open && before->scene != open->scene))
    readProgram(open->scene);
  read_ = open;
  // The findings of an earlier run of the program would mark the wrong lines.
  const bool isOfThisRun = subject != nullptr && subject->request.scene.recording == open->scene.recording;
  const std::vector<LineMark> marks = marksFor(*open, isOfThisRun ? subject : nullptr, litLine);
  const FontScope font(Font::Mono, ImGui::GetContentRegionAvail().x > 700 ? 15 : 14);
  const float inSight = std::floor(ImGui::GetContentRegionAvail().y / rowHeight());
  const std::pair wanted(open->scene.recording.get(), marks.empty() ? 0 : marks.front().line);
  const Child child("program", {}, 0, ImGuiWindowFlags_HorizontalScrollbar);
  if (std::exchange(revealed_, wanted) != wanted && wanted.second > 0) {
    const auto row = static_cast<float>(std::ranges::find(rows_, wanted.second, &Row::line) - rows_.begin());
    const float top = ImGui::GetScrollY() / rowHeight();
    if (row < top + 1 || row > top + inSight - 3) ImGui::SetScrollY((row - std::floor(inSight / 2) + 1) * rowHeight());
  }
  const StyleScope spacing(ImGuiStyleVar_ItemSpacing, 0);
  std::optional<size_t> clickedStep;
  const auto drawNth = [&](size_t row) { drawRow(*open, subject, rows_[row], marks, clickedStep); };
  forEachRowInSight(rows_.size(), drawNth, rowHeight());
  // So that the view can stop on a whole row at the end, too.
  ImGui::Dummy({0, rowHeight()});
  return clickedStep;
}

}  // namespace pitchlab
