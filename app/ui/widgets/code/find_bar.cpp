#include "app/ui/widgets/code/find_bar.hpp"

#include <imgui_internal.h>
#include <imgui_stdlib.h>

#include "app/ui/widgets/widgets.hpp"
#include "core/base/text.hpp"
#include "core/edit/text/code_commands.hpp"

namespace pitchlab {
namespace {

constexpr float kCountWidth = 58;

// Gives whether Enter was pressed, which leaves the keyboard in the field.
bool searchField(const Control& control, std::string& text, float width) {
  ImGui::SetNextItemWidth(width);
  // Escape would put back the text that the field had at first, and it only closes the bar.
  std::string typed = text;
  const bool isEntered =
      ImGui::InputTextWithHint(("##" + control.id).c_str(), control.label.c_str(), &typed,
                               ImGuiInputTextFlags_AutoSelectAll | ImGuiInputTextFlags_EnterReturnsTrue);
  if (!ImGui::IsKeyPressed(ImGuiKey_Escape)) text = typed;
  finishControl(control);
  if (isEntered) ImGui::SetKeyboardFocusHere(-1);
  return isEntered;
}

}  // namespace

void FindBar::open(const TextBuffer& buffer, bool replaces) {
  if (buffer.hasSelection() && buffer.selected().find('\n') == std::string_view::npos) wanted_ = buffer.selected();
  isOpen_ = wantsFocus_ = true;
  replaces_ = replaces;
  search(buffer);
}

void FindBar::close() {
  isOpen_ = false;
  found_.clear();
}

void FindBar::search(const TextBuffer& buffer) {
  found_ = occurrencesOf(wanted_, buffer.text());
  searched_ = {&buffer, buffer.revision()};
}

size_t FindBar::reachedIn(const TextBuffer& buffer) const {
  return buffer.selected().size() == length() ? positionIn(found_, buffer.from()) : found_.size();
}

void FindBar::goToFirstFrom(TextBuffer& buffer, size_t place) {
  if (found_.empty()) return;
  const auto next = std::ranges::lower_bound(found_, place);
  const size_t start = next != found_.end() ? *next : found_.front();
  buffer.select(start, start + length());
}

void FindBar::goToNext(TextBuffer& buffer, bool goesBack) {
  isOpen_ = true;
  search(buffer);
  if (!goesBack || found_.empty()) return goToFirstFrom(buffer, buffer.to());
  const auto next = std::ranges::lower_bound(found_, buffer.from());
  goToFirstFrom(buffer, next == found_.begin() ? found_.back() : *(next - 1));
}

bool FindBar::drawReplacing(TextBuffer& buffer, float width) {
  const bool isEntered = searchField("find.replacement", replacement_, width);
  const bool isTyping = ImGui::IsItemActive() || ImGui::IsItemDeactivated();
  ImGui::SameLine(0, 4);
  if (buttonIf(!found_.empty(), "find.replace_one") || isEntered) {
    if (reachedIn(buffer) < found_.size()) buffer.replace(buffer.from(), buffer.to(), replacement_);
    goToNext(buffer, false);
  }
  ImGui::SameLine(0, 2);
  if (buttonIf(!found_.empty(), "find.replace_all")) replaceAll(buffer, wanted_, replacement_);
  return isTyping;
}

bool FindBar::draw(TextBuffer& buffer, bool isReadOnly) {
  const FontScope font(Font::Sans, kSmallTextSize);
  const StyleScope padding(ImGuiStyleVar_FramePadding, 4);
  if (searched_ != std::pair<const TextBuffer*, int64_t>(&buffer, buffer.revision())) search(buffer);
  const float width = std::max(freeWidth() - kCountWidth - 4 * kSmallButton - 16, 40.0F);
  if (!ImGui::IsAnyMouseDown() && std::exchange(wantsFocus_, false)) {
    // ImGui drops the request if it comes upon the item that had the focus in another window, as the editor is.
    ImGui::GetCurrentContext()->NavId = 0;
    ImGui::SetKeyboardFocusHere();
  }
  const std::string before = wanted_;
  if (searchField("find.wanted", wanted_, width)) goToNext(buffer, ImGui::GetIO().KeyShift);
  bool isTyping = ImGui::IsItemActive() || ImGui::IsItemDeactivated();
  if (wanted_ != before) {
    search(buffer);
    goToFirstFrom(buffer, buffer.from());
  }

  ImGui::SameLine(0, 4);
  const size_t reached = reachedIn(buffer);
  std::string count =
      (reached < found_.size() ? std::to_string(reached + 1) + "/" : "") + std::to_string(found_.size());
  if (found_.empty()) count = wanted_.empty() ? "" : tr("find.none");
  labelText(count, {Font::Sans, 13, found_.empty() ? theme().alarm : theme().muted}, kCountWidth);
  for (const bool goesBack : {true, false}) {
    ImGui::SameLine(0, 2);
    if (buttonIf(!found_.empty(), goesBack ? "find.previous" : "find.next", false, kSmallButton))
      goToNext(buffer, goesBack);
  }
  ImGui::SameLine(0, 2);
  if (buttonIf(!isReadOnly, "find.replace", replaces_ && !isReadOnly, kSmallButton)) replaces_ = !replaces_;
  const bool closes = buttonAfter(2, "find.close", false, kSmallButton);
  if (replaces_ && !isReadOnly) isTyping = drawReplacing(buffer, width) || isTyping;
  if (closes || (isTyping && ImGui::IsKeyPressed(ImGuiKey_Escape))) close();
  return isTyping;
}

}  // namespace pitchlab
