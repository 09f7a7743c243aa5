#include <imgui_internal.h>

#include <array>

#include "app/ui/widgets/code/code_editor.hpp"
#include "core/base/encoding.hpp"
#include "core/edit/text/code_commands.hpp"

// The code editor's keys and its mouse.
namespace pitchlab {
namespace {

bool isStruck(ImGuiKeyChord chord) {
  return ImGui::GetIO().KeyMods == (chord & ImGuiMod_Mask_) &&
         ImGui::IsKeyPressed(static_cast<ImGuiKey>(chord & ~ImGuiMod_Mask_));
}

// With nothing selected, it takes the cursor's line.
void copyText(TextBuffer& buffer) {
  if (!buffer.hasSelection()) buffer.select(buffer.lineStart(buffer.cursor()), buffer.lineEnd(buffer.cursor()) + 1);
  ImGui::SetClipboardText(std::string(buffer.selected()).c_str());
}

void cutText(TextBuffer& buffer) {
  copyText(buffer);
  deleteTo(buffer, buffer.cursor());
}

void pasteText(TextBuffer& buffer) {
  const char* clipboard = ImGui::GetClipboardText();
  if (clipboard != nullptr && *clipboard != '\0')
    buffer.replace(buffer.from(), buffer.to(), withPlainLines(inUtf8(clipboard, "UTF-8")));
}

struct EditorCommand {
  ImGuiKeyChord chord;
  void (*run)(TextBuffer&);
  // The key of its text, if the menu has it.
  const char* name = nullptr;
  bool edits = true;
};

constexpr auto kEditorCommands = std::to_array<EditorCommand>({
    {ImGuiMod_Ctrl | ImGuiKey_Z, [](TextBuffer& text) { text.undo(); }, "editing.undo"},
    {ImGuiMod_Ctrl | ImGuiKey_Y, [](TextBuffer& text) { text.redo(); }, "editing.redo"},
    {ImGuiMod_Ctrl | ImGuiMod_Shift | ImGuiKey_Z, [](TextBuffer& text) { text.redo(); }},
    {ImGuiMod_Ctrl | ImGuiKey_X, cutText, "editing.cut"},
    {ImGuiMod_Ctrl | ImGuiKey_C, copyText, "editing.copy", false},
    {ImGuiMod_Ctrl | ImGuiKey_V, pasteText, "editing.paste"},
    {ImGuiMod_Shift | ImGuiKey_Insert, pasteText},
    {ImGuiMod_Ctrl | ImGuiKey_A, [](TextBuffer& text) { text.select(0, text.text().size()); }, "editing.select_all",
     false},
    {ImGuiMod_Ctrl | ImGuiKey_Slash, toggleComment, "editing.comment"},
    {ImGuiKey_Enter, breakLine},
    {ImGuiMod_Shift | ImGuiKey_Enter, breakLine},
    {ImGuiKey_KeypadEnter, breakLine},
    {ImGuiKey_Tab, indent},
    {ImGuiMod_Shift | ImGuiKey_Tab, outdent},
    {ImGuiKey_Backspace, [](TextBuffer& text) { deleteTo(text, text.before(text.cursor())); }},
    {ImGuiMod_Shift | ImGuiKey_Backspace, [](TextBuffer& text) { deleteTo(text, text.before(text.cursor())); }},
    {ImGuiKey_Delete, [](TextBuffer& text) { deleteTo(text, text.after(text.cursor())); }},
    {ImGuiMod_Ctrl | ImGuiKey_Backspace, [](TextBuffer& text) { deleteTo(text, wordBefore(text, text.cursor())); }},
    {ImGuiMod_Ctrl | ImGuiKey_Delete, [](TextBuffer& text) { deleteTo(text, wordAfter(text, text.cursor())); }},
});

// Keys and input methods both give characters. AltGr counts as Ctrl and Alt.
void typeCharacters(TextBuffer& buffer) {
  ImGuiIO& io = ImGui::GetIO();
  for (const ImWchar character : io.InputQueueCharacters) {
    if ((io.KeyCtrl && !io.KeyAlt) || (character < ' ' && character != '\n') || character == 0x7F) continue;
    std::array<char, 5> bytes{};
    ImTextCharToUtf8(bytes.data(), character);
    typeText(buffer, bytes.data());
  }
  io.InputQueueCharacters.clear();
}

}  // namespace

// As ImGui's own fields do, the editor is the active item for as long as it has the keyboard.
void CodeEditor::followFocus(ImGuiID id, bool isHovered) {
  ImGuiContext& context = *ImGui::GetCurrentContext();
  const bool isClicked = ImGui::IsMouseClicked(ImGuiMouseButton_Left);
  const bool isAsked = (wantsFocus_ || context.NavActivateId == id) && !ImGui::IsAnyMouseDown() && !isCoveredByPopup();
  if (isAsked || (isClicked && isHovered && mousePoint().x >= frame_.textLeft)) {
    wantsFocus_ = false;
    ImGui::FocusWindow(context.CurrentWindow);
    ImGui::SetActiveID(id, context.CurrentWindow);
    ImGui::SetFocusID(id, context.CurrentWindow);
    movedAt_ = ImGui::GetTime();
  } else if (context.ActiveId == id && (isClicked || ImGui::IsKeyPressed(ImGuiKey_Escape))) {
    // Escape closes the search first.
    if (isClicked || !findBar_.isOpen()) ImGui::ClearActiveID();
    if (!isClicked) findBar_.close();
  }
  hasFocus_ = context.ActiveId == id;
  if (!hasFocus_) return;
  context.ActiveIdAllowOverlap = !ImGui::IsMouseDown(ImGuiMouseButton_Left);
  context.ActiveIdUsingNavDirMask = (1U << static_cast<unsigned>(ImGuiDir_COUNT)) - 1;
  ImGui::SetKeyOwner(ImGuiKey_Tab, id);
  ImGui::Shortcut(ImGuiKey_Tab, ImGuiInputFlags_Repeat, id);
}

size_t CodeEditor::rowUnderPointer() const {
  const double row = std::max((mousePoint().y - frame_.top) / frame_.rowHeight, 0.0);
  return std::min(static_cast<size_t>(row), rows_.all().size() - 1);
}

LineClick CodeEditor::partUnderPointer() const {
  LineClick under{mousePoint().y < frame_.yOf(rows_.all().size()) ? rows_.all()[rowUnderPointer()].line : 0};
  if (mousePoint().x < frame_.textLeft) under.part = LineClick::Part::Margin;
  if (mousePoint().x < frame_.heatRight) under.part = LineClick::Part::Heat;
  return under;
}

std::optional<LineClick> CodeEditor::followMouse(TextBuffer& buffer, bool isHovered) {
  const int clicks = isHovered ? ImGui::GetMouseClickedCount(ImGuiMouseButton_Left) : 0;
  isSelecting_ = isSelecting_ && hasFocus_ && ImGui::IsMouseDown(ImGuiMouseButton_Left);
  if (clicks == 0 && !(isSelecting_ && ImGui::IsMouseDragging(ImGuiMouseButton_Left, 3))) return std::nullopt;
  const LineClick under = partUnderPointer();
  if (clicks > 0 && under.part != LineClick::Part::Text) return under;
  const size_t place = under.line == 0 ? buffer.text().size()
                                       : rows_.placeAt(buffer.text(), rowUnderPointer(),
                                                       (mousePoint().x - frame_.textLeft) / frame_.letter);
  buffer.moveTo(place, clicks == 0 || ImGui::GetIO().KeyShift);
  if (clicks == 2) selectWordAt(buffer, place);
  if (clicks > 2) buffer.select(buffer.lineStart(place), buffer.lineEnd(place) + 1);
  isSelecting_ = clicks <= 1;
  return clicks == 1 ? std::optional(under) : std::nullopt;
}

void CodeEditor::moveByRows(TextBuffer& buffer, int rows, bool extends) {
  const size_t from = rows_.rowOf(buffer.cursor());
  const int column = keptColumn_ && keptColumn_->second == buffer.cursor()
                         ? keptColumn_->first
                         : rows_.columnOf(buffer.text(), from, buffer.cursor());
  auto row = static_cast<ptrdiff_t>(from) + rows;
  const auto exists = [&] { return row >= 0 && row < std::ssize(rows_.all()); };
  while (exists() && !rows_.all()[static_cast<size_t>(row)].note.empty()) row += rows < 0 ? -1 : 1;
  const size_t end = rows < 0 ? 0 : buffer.text().size();
  buffer.moveTo(exists() ? rows_.placeAt(buffer.text(), static_cast<size_t>(row), column) : end, extends);
  keptColumn_ = {column, buffer.cursor()};
}

void CodeEditor::followMovingKeys(TextBuffer& buffer) {
  const ImGuiKeyChord shift = ImGui::GetIO().KeyMods & ImGuiMod_Shift;
  const bool extends = shift != 0;
  const int page = std::max(static_cast<int>(frame_.sight.height() / frame_.rowHeight) - 1, 1);
  for (const auto& [key, rows] : {std::pair(ImGuiKey_UpArrow, -1),
                                  {ImGuiKey_DownArrow, 1},
                                  {ImGuiKey_PageUp, -page},
                                  {ImGuiKey_PageDown, page}}) {
    if (isStruck(shift | key)) moveByRows(buffer, rows, extends);
  }
  const size_t at = buffer.cursor();
  const bool collapses = buffer.hasSelection() && !extends;
  const auto moveOn = [&](ImGuiKeyChord chord, size_t place) {
    if (isStruck(shift | chord)) buffer.moveTo(place, extends);
  };
  moveOn(ImGuiKey_LeftArrow, collapses ? buffer.from() : buffer.before(at));
  moveOn(ImGuiKey_RightArrow, collapses ? buffer.to() : buffer.after(at));
  moveOn(ImGuiMod_Ctrl | ImGuiKey_LeftArrow, wordBefore(buffer, at));
  moveOn(ImGuiMod_Ctrl | ImGuiKey_RightArrow, wordAfter(buffer, at));
  moveOn(ImGuiKey_Home, at == buffer.codeStart(at) ? buffer.lineStart(at) : buffer.codeStart(at));
  moveOn(ImGuiKey_End, buffer.lineEnd(at));
  moveOn(ImGuiMod_Ctrl | ImGuiKey_Home, 0);
  moveOn(ImGuiMod_Ctrl | ImGuiKey_End, buffer.text().size());
}

// These work from anywhere but another field.
void CodeEditor::followSearchKeys(TextBuffer& buffer, bool isInUse) {
  if (std::exchange(wantsSearch_, false)) findBar_.open(buffer, false);
  if (isCoveredByPopup() || (ImGui::IsAnyItemActive() && !hasFocus_ && !isInUse)) return;
  if (isStruck(ImGuiMod_Ctrl | ImGuiKey_F)) findBar_.open(buffer, false);
  if (isStruck(ImGuiMod_Ctrl | ImGuiKey_H)) findBar_.open(buffer, true);
  if (isStruck(ImGuiKey_F3)) findBar_.goToNext(buffer, false);
  if (isStruck(ImGuiMod_Shift | ImGuiKey_F3)) findBar_.goToNext(buffer, true);
}

void CodeEditor::followKeys(TextBuffer& buffer) {
  followMovingKeys(buffer);
  for (const EditorCommand& command : kEditorCommands) {
    if (isStruck(command.chord) && !(command.edits && isReadOnly)) command.run(buffer);
  }
  if (!isReadOnly) typeCharacters(buffer);
}

void CodeEditor::drawMenu(TextBuffer& buffer, bool isHovered) {
  if (isHovered && ImGui::IsMouseReleased(ImGuiMouseButton_Right)) ImGui::OpenPopup("menu");
  const FontScope font(Font::Sans, 15);
  if (!ImGui::BeginPopup("menu", ImGuiWindowFlags_NoMove)) return;
  const DrawingScope popup(ImGui::EndPopup);
  closePopupOnEscape();
  for (const EditorCommand& command : kEditorCommands) {
    if (command.name == nullptr || (command.edits && isReadOnly) || !listItem(command.name, false)) continue;
    command.run(buffer);
    focus();
  }
}

}  // namespace pitchlab
