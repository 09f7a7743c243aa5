#include "app/ui/widgets/code/code_editor.hpp"

#include <imgui_internal.h>

#include <cmath>

#include "app/ui/widgets/painter.hpp"
#include "core/base/text.hpp"
#include "core/base/utf8.hpp"

namespace pitchlab {
namespace {

using LineKind = LineMark::Kind;

constexpr double kHeatLetters = 12;
constexpr double kMarkerWidth = 15;
constexpr double kBlinkSeconds = 1.2;

void fillBox(const Box& box, Colour colour, float rounding = 0) {
  ImGui::GetWindowDrawList()->AddRectFilled(vectorOf(box.corner()), vectorOf({box.right, box.bottom}), packed(colour),
                                            rounding);
}

const LineMark* markOf(std::span<const LineMark* const> marks, LineKind kind) {
  const auto found = std::ranges::find(marks, kind, &LineMark::kind);
  return found == marks.end() ? nullptr : *found;
}

}  // namespace

void drawHighlighted(ImDrawList& list, ImVec2 at, std::string_view line, const Ink* inks) {
  forEachInkRun(line, inks, [&](std::string_view run, Colour colour) {
    list.AddText(at, packed(colour), std::to_address(run.begin()), std::to_address(run.end()));
    at.x += static_cast<float>(textWidth(run, {Font::Mono, ImGui::GetFontSize(), colour}));
  });
}

void CodeEditor::measure(const TextBuffer& buffer, std::span<const LineMark> marks) {
  frame_.sight = Box::at(pointOf(ImGui::GetWindowPos()), pointOf(ImGui::GetWindowSize()));
  frame_.sight.right -= ImGui::GetStyle().ScrollbarSize;
  frame_.top = frame_.sight.top - std::round(ImGui::GetScrollY());
  frame_.rowHeight = std::round(ImGui::GetFontSize() * 1.22);
  frame_.letter = ImGui::CalcTextSize("0000000000").x / 10;
  double heat = 0;
  for (const LineMark& mark : marks) {
    if (mark.kind == LineKind::Heat)
      heat = std::max({heat, textWidth(mark.label, {Font::Sans, kHeatLetters, {}}) + 10, 30.0});
  }
  const bool isKnown = laidOut_ == &buffer;
  const auto digits = static_cast<double>(std::to_string(std::max(isKnown ? rows_.all().back().line : 0, 10)).size());
  frame_.heatRight = std::round(frame_.sight.left + 3 + heat);
  frame_.textLeft = std::round(frame_.heatRight + 3 + digits * frame_.letter + kMarkerWidth);
  frame_.columns = std::max(static_cast<int>((frame_.sight.right - frame_.textLeft - 2) / frame_.letter), 8);
}

void CodeEditor::layOut(TextBuffer& buffer, std::span<const LineMark> marks) {
  std::map<int, std::string> notes;
  for (const LineMark& mark : marks) {
    if (mark.kind == LineKind::Error) notes[mark.line] += withoutControlCharacters(mark.text) + "\n";
  }
  std::optional<size_t> changed = buffer.takeChange();
  if (std::exchange(laidOut_, &buffer) != &buffer) changed = 0;
  if (!changed && notes == notes_ && columns_ == frame_.columns) return;
  notes_ = std::move(notes);
  columns_ = frame_.columns;
  rows_.layOut(buffer.text(), columns_, notes_);
  if (changed) inks_.resize(std::min(inks_.size(), *changed));
}

// Goes on from the last line that starts outside a comment.
void CodeEditor::highlightUpTo(const std::string& text, size_t end) {
  if (inks_.size() >= end) return;
  size_t start = inks_.size();
  while (start > 0 && (text[start - 1] != '\n' || inks_[start - 1] != Ink::Plain)) --start;
  const std::vector<Ink> more = highlight(std::string_view(text).substr(start, end - start));
  inks_.resize(start);
  inks_.insert(inks_.end(), more.begin(), more.end());
}

// The text stays still under the hands of someone who is typing.
void CodeEditor::followMarks(std::span<const LineMark> marks) {
  for (const auto& [kind, followed] :
       {std::pair(LineKind::Pointed, &pointedLine_), {LineKind::Current, &currentLine_}}) {
    const auto mark = std::ranges::find(marks, kind, &LineMark::kind);
    const int line = mark == marks.end() ? 0 : mark->line;
    if (std::exchange(*followed, line) != line && line > 0 && !hasFocus_) revealed_ = line;
  }
}

void CodeEditor::scroll(const TextBuffer& buffer, bool followsCursor) {
  const double height = frame_.sight.height();
  const double row = frame_.rowHeight;
  const auto scrollTo = [&](double y) { ImGui::SetScrollY(static_cast<float>(std::max(y, 0.0))); };
  if (const int line = std::exchange(revealed_, 0); line > 0) {
    const size_t first = rows_.rowOfLine(line);
    const bool isInSight =
        frame_.yOf(first) >= frame_.sight.top && frame_.yOf(rows_.rowOfLine(line + 1) + 1) <= frame_.sight.bottom;
    if (!isInSight) scrollTo((static_cast<double>(first) - std::floor(height / row * 0.4)) * row);
  } else if (followsCursor) {
    const double y = static_cast<double>(rows_.rowOf(buffer.cursor())) * row;
    const double now = ImGui::GetScrollY();
    // After a leap, as to what a search has found, the lines around it matter too.
    const bool leaps = y < now - 2 * row || y > now + height + row;
    scrollTo(leaps ? y - std::floor(height / row / 2) * row : std::min(std::max(now, y + row - height), y));
  }
}

void CodeEditor::drawMargin(size_t index, std::span<const LineMark* const> marks) const {
  const CodeRows::Row& row = rows_.all()[index];
  const Box box{frame_.sight.left, frame_.yOf(index), frame_.sight.right, frame_.yOf(index + 1)};
  const bool isTinted = !marks.empty() && marks.front()->tints();
  if (isTinted) {
    fillBox(box, marks.front()->colour.faded(row.note.empty() ? 0.16 : 0.07));
    fillBox({box.left, box.top, box.left + 3, box.bottom}, marks.front()->colour);
  }
  if (!row.startsLine) return;

  Picture picture = newPicture();
  const double middle = box.centre().y;
  const Point marker{frame_.textLeft - kMarkerWidth / 2, middle};
  picture.text({frame_.textLeft - kMarkerWidth, middle - 0.5}, std::to_string(row.line),
               {Font::Mono, ImGui::GetFontSize(), isTinted ? theme().ink : theme().muted, Align::Right});
  if (const LineMark* current = markOf(marks, LineKind::Current)) {
    picture.add(PathShape{{marker + Point{-4, -5}, marker + Point{5, 0}, marker + Point{-4, 5}}, current->colour});
  } else if (const LineMark* call = markOf(marks, LineKind::Call)) {
    picture.fill(Box::around(marker, 3), call->colour, 3);
  }
  if (const LineMark* heat = markOf(marks, LineKind::Heat)) {
    const Box track{box.left + 4, box.top + 1, frame_.heatRight, box.bottom - 1};
    const double filled = std::max(std::clamp(heat->share, 0.0, 1.0) * track.width(), 2.0);
    picture.fill(track, heat->colour.faded(0.12), 2);
    picture.fill({track.left, track.top, track.left + filled, track.bottom}, heat->colour.faded(0.45), 2);
    picture.text({track.right - 3, middle}, heat->label, {Font::Sans, kHeatLetters, theme().ink, Align::Right});
    widgetMemory().places["heat/" + std::to_string(row.line)] = track;
  }
  paint(picture);
  widgetMemory().places[marginId_ + std::to_string(row.line)] = {frame_.heatRight - 3, box.top, frame_.textLeft,
                                                                 box.bottom};
}

void CodeEditor::drawRow(const TextBuffer& buffer, size_t index) const {
  const CodeRows::Row& row = rows_.all()[index];
  const std::string_view text = buffer.text();
  // A selected line end shows as a space.
  const auto fillRange = [&](size_t from, size_t to, Colour colour) {
    const int beyond = to > row.end && from <= row.end ? 1 : 0;
    fillBox({frame_.xOf(rows_.columnOf(text, index, from)), frame_.yOf(index),
             frame_.xOf(rows_.columnOf(text, index, to) + beyond), frame_.yOf(index + 1)},
            colour);
  };
  const std::vector<size_t>& found = findBar_.found();
  auto start = std::ranges::lower_bound(found, row.start - std::min(row.start, findBar_.length()));
  for (; start != found.end() && *start < row.end; ++start) {
    const bool isReached = *start == buffer.from() && buffer.hasSelection();
    fillRange(*start, *start + findBar_.length(), (isReached ? theme().accent : theme().highlight).faded(0.3));
  }
  if (buffer.hasSelection() && row.note.empty()) fillRange(buffer.from(), buffer.to(), theme().accent.faded(0.3));

  // Letter by letter, since a Chinese one is not quite two columns wide.
  const auto y = static_cast<float>(frame_.yOf(index) + std::floor((frame_.rowHeight - ImGui::GetFontSize()) / 2));
  int column = row.column;
  const auto drawRun = [&](std::string_view run, Colour colour) {
    while (!run.empty()) {
      const char32_t character = takeCharacter(run);
      const auto shown =
          static_cast<ImWchar>(character < ' ' || character > 0xFFFF ? kReplacementCharacter : character);
      if (character != ' ' && character != '\t')
        ImGui::GetFont()->RenderChar(ImGui::GetWindowDrawList(), ImGui::GetFontSize(),
                                     {static_cast<float>(frame_.xOf(column)), y}, packed(colour), shown);
      column += columnsOf(character, column);
    }
  };
  drawRun(row.note, theme().alarm);
  forEachInkRun(text.substr(row.start, row.end - row.start), inks_.data() + row.start, drawRun);
}

void CodeEditor::drawRows(const TextBuffer& buffer, std::span<const LineMark> marks) {
  const std::vector<CodeRows::Row>& rows = rows_.all();
  const auto rowAt = [&](double y) {
    return std::min(static_cast<size_t>((y - frame_.top) / frame_.rowHeight), rows.size() - 1);
  };
  const size_t first = rowAt(frame_.sight.top);
  const size_t last = rowAt(frame_.sight.bottom - 1);
  highlightUpTo(buffer.text(), buffer.lineEnd(rows[last].end));
  std::map<int, std::vector<const LineMark*>> marksByLine;
  for (const LineMark& mark : marks) {
    if (mark.line >= rows[first].line && mark.line <= rows[last].line) marksByLine[mark.line].push_back(&mark);
  }
  for (size_t index = first; index <= last; ++index) {
    std::vector<const LineMark*>& own = marksByLine[rows[index].line];
    std::ranges::stable_sort(own, {}, &LineMark::kind);
    drawMargin(index, own);
    drawRow(buffer, index);
  }
}

// Also tells an input method where to put its window.
void CodeEditor::drawCursor(const TextBuffer& buffer) const {
  const size_t row = rows_.rowOf(buffer.cursor());
  const Point at{std::floor(frame_.xOf(rows_.columnOf(buffer.text(), row, buffer.cursor()))), frame_.yOf(row)};
  if (std::fmod(ImGui::GetTime() - movedAt_, kBlinkSeconds) < kBlinkSeconds * 2 / 3)
    fillBox(Box::at(at, {1.5, frame_.rowHeight}), theme().ink);
  ImGuiPlatformImeData& method = ImGui::GetCurrentContext()->PlatformImeData;
  method.WantVisible = method.WantTextInput = true;
  method.InputPos = vectorOf(at);
  method.InputLineHeight = static_cast<float>(frame_.rowHeight);
  method.ViewportId = ImGui::GetMainViewport()->ID;
}

// Over code that is being read, only a finding is worth covering it for, and not while the user types.
void CodeEditor::showTip(std::span<const LineMark> marks) const {
  using enum LineClick::Part;
  const LineClick under = partUnderPointer();
  std::vector<std::string> texts;
  for (const LineMark& mark : marks) {
    if (mark.line != under.line || (mark.kind == LineKind::Heat) != (under.part == Heat)) continue;
    if (under.part == Text && (hasFocus_ || mark.kind != LineKind::Tint)) continue;
    if (!mark.tints()) ImGui::SetMouseCursor(ImGuiMouseCursor_Hand);
    if (!mark.text.empty() && std::ranges::count(texts, mark.text) == 0) texts.push_back(mark.text);
  }
  if (under.part == Text) ImGui::SetMouseCursor(ImGuiMouseCursor_TextInput);
  constexpr ImGuiHoveredFlags kFlags = ImGuiHoveredFlags_ForTooltip | ImGuiHoveredFlags_AllowWhenBlockedByActiveItem;
  if (texts.empty() || ImGui::IsAnyMouseDown() || !ImGui::IsItemHovered(kFlags) || !ImGui::BeginTooltip()) return;
  const DrawingScope tooltip(ImGui::EndTooltip);
  const FontScope font(Font::Sans, 15);
  wrappedText(joined(texts, "\n"), theme().ink, 380);
}

std::optional<LineClick> CodeEditor::draw(const Control& control, TextBuffer& buffer, ImVec2 size,
                                          std::span<const LineMark> marks) {
  const auto stateOf = [&] { return std::tuple(buffer.cursor(), buffer.from(), buffer.revision()); };
  const auto before = stateOf();
  const float top = ImGui::GetCursorPosY();
  const bool wasSearching = findBar_.isOpen();
  const bool isSearchInUse = wasSearching && findBar_.draw(buffer, isReadOnly);
  if (wasSearching && !findBar_.isOpen()) focus();
  followSearchKeys(buffer, isSearchInUse);

  // Each text has its own place to scroll from.
  ImGui::PushID(&buffer);
  const DrawingScope textScope(ImGui::PopID);
  const FontScope font(Font::Mono, size.x > 640 ? 15 : 14);
  const Child child("text", {size.x, std::max(size.y - (ImGui::GetCursorPosY() - top), 1.0F)},
                    ImGuiChildFlags_NavFlattened);
  measure(buffer, marks);
  layOut(buffer, marks);
  const ImGuiID id = ImGui::GetID(control.id.c_str());
  const ImRect area(vectorOf(frame_.sight.corner()), vectorOf({frame_.sight.right, frame_.sight.bottom}));
  ImGui::ItemAdd(area, id);
  const bool isHovered = ImGui::ItemHoverable(area, id, 0);
  widgetMemory().places[control.id] = {frame_.textLeft, frame_.sight.top, frame_.sight.right, frame_.sight.bottom};
  if (isHovered) showTip(marks);

  // The key that has brought the focus here is not typed.
  const bool hadFocus = hasFocus_;
  followFocus(id, isHovered);
  const std::optional<LineClick> click = followMouse(buffer, isHovered);
  if (hadFocus && hasFocus_) followKeys(buffer);
  drawMenu(buffer, isHovered);
  layOut(buffer, marks);
  if (stateOf() != before) movedAt_ = ImGui::GetTime();
  followMarks(marks);
  scroll(buffer, stateOf() != before);

  drawRows(buffer, marks);
  if (buffer.text().empty())
    ImGui::GetWindowDrawList()->AddText(vectorOf({frame_.textLeft, frame_.top + 1}), packed(theme().faint),
                                        control.label.c_str());
  if (hasFocus_) drawCursor(buffer);
  ImGui::Dummy(vectorOf({1, frame_.yOf(rows_.all().size() + 1) - frame_.top}));
  return click;
}

}  // namespace pitchlab
