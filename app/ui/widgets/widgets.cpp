#include "app/ui/widgets/widgets.hpp"

#include <imgui.h>
#include <imgui_stdlib.h>

#include "app/ui/widgets/painter.hpp"
#include "core/base/text.hpp"
#include "core/base/utf8.hpp"

namespace pitchlab {
namespace {

// ImGui takes what follows ## as the id, and does not show it.
std::string hidden(const Control& control) { return "##" + control.id; }
std::string labelled(const Control& control) { return control.label + "###" + control.id; }

bool isAnyPopupOpen() { return ImGui::IsPopupOpen("", ImGuiPopupFlags_AnyPopup); }

Box lastItemBox() { return Box::at(pointOf(ImGui::GetItemRectMin()), pointOf(ImGui::GetItemRectSize())); }

void drawText(Point at, const std::string& text, const TextStyle& style, double room) {
  Picture picture = newPicture();
  picture.fittedText(at, text, style, room);
  paint(picture);
}

}  // namespace

Control::Control(const char* key) : id(key), label(tr(key)), tip(tr(id + ".tip")) {}

WidgetMemory& widgetMemory() { return *static_cast<WidgetMemory*>(ImGui::GetIO().UserData); }

void finishControl(const Control& control) {
  widgetMemory().places[control.id] = lastItemBox();
  // Once a control has been used, its tooltip would only hide the result.
  std::string& used = widgetMemory().justUsed;
  if (ImGui::IsItemActive()) used = control.id;
  if (used == control.id && !lastItemBox().contains(mousePoint())) used.clear();
  if (used == control.id || ImGui::IsAnyItemActive() || !ImGui::BeginItemTooltip()) return;
  const DrawingScope tooltip(ImGui::EndTooltip);
  const FontScope font(Font::Sans, 15);
  wrappedText(control.tip, theme().ink, 380);
}

void plainText(const std::string& text, Colour colour) {
  ImGui::PushStyleColor(ImGuiCol_Text, packed(colour));
  ImGui::TextUnformatted(text.c_str());
  ImGui::PopStyleColor();
}

// Goes from one place where a line may break to the next, and breaks at the one before when the line gets too wide.
std::string brokenAtSpaces(std::string text, float width) {
  std::string broken;
  size_t lineStart = 0;
  size_t lastBreak = 0;
  char32_t before = 0;
  for (std::string_view rest = text; lineStart < text.size();) {
    const size_t at = text.size() - rest.size();
    const char32_t character = rest.empty() ? '\n' : takeCharacter(rest);
    const bool mayBreak = mayBreakBetween(std::exchange(before, character), character);
    if (!mayBreak && character != '\n') continue;
    const size_t end = text.find_last_not_of(' ', std::max<size_t>(at, 1) - 1) + 1;
    if (lastBreak > lineStart && end > lastBreak && ImGui::CalcTextSize(&text[lineStart], &text[end]).x > width) {
      broken.append(text, lineStart, lastBreak - lineStart - (text[lastBreak - 1] == ' ' ? 1 : 0)) += '\n';
      lineStart = lastBreak;
    }
    lastBreak = at;
    if (character != '\n') continue;
    broken.append(text, lineStart, at + 1 - lineStart);
    lineStart = at + 1;
  }
  return broken;
}

void wrappedText(const std::string& text, Colour colour, float width) {
  if (width <= 0) width = freeWidth();
  ImGui::PushTextWrapPos(ImGui::GetCursorPosX() + width);
  plainText(brokenAtSpaces(text, width - 2), colour);
  ImGui::PopTextWrapPos();
}

void labelText(const std::string& text, const TextStyle& style, float width) {
  ImGui::Dummy({width, ImGui::GetFrameHeight()});
  const Box box = lastItemBox();
  drawText({style.align == Align::Right ? box.right : box.left, box.centre().y}, text, style, width);
}
void lowLabel(const std::string& text, const TextStyle& style, float width) {
  const StyleScope padding(ImGuiStyleVar_FramePadding, 0);
  labelText(text, style, width);
}

void heading(const std::string& text) {
  const FontScope font(Font::SansBold, static_cast<float>(headingStyle().size));
  plainText(text, headingStyle().colour);
}

void closePopupOnEscape() {
  if (ImGui::IsKeyPressed(ImGuiKey_Escape)) ImGui::CloseCurrentPopup();
}

bool shortcut(ImGuiKeyChord chord) {
  const int key = chord & ~ImGuiMod_Mask_;
  const bool isOfText = (chord & ImGuiMod_Ctrl) == 0 || (key >= ImGuiKey_LeftArrow && key <= ImGuiKey_Enter);
  const bool isTyping = ImGui::IsAnyItemActive() && isOfText;
  const bool movesFocus = chord == ImGuiKey_Space || (chord >= ImGuiKey_LeftArrow && chord <= ImGuiKey_DownArrow);
  if (movesFocus && (ImGui::GetIO().ConfigFlags & ImGuiConfigFlags_NavEnableKeyboard) != 0) return false;
  if (isTyping || ImGui::IsAnyMouseDown() || isAnyPopupOpen()) return false;
  return ImGui::GetIO().KeyMods == (chord & ImGuiMod_Mask_) && ImGui::IsKeyPressed(static_cast<ImGuiKey>(key), false);
}

float buttonWidth(const Control& control) { return ImGui::CalcTextSize(control.label.c_str()).x + 22; }

bool button(const Control& control, bool isSelected, float width) {
  if (isSelected) {
    for (const ImGuiCol use : {ImGuiCol_Button, ImGuiCol_ButtonHovered, ImGuiCol_ButtonActive, ImGuiCol_Border})
      ImGui::PushStyleColor(use, packed(theme().ink));
    ImGui::PushStyleColor(ImGuiCol_Text, packed(theme().canvas));
  }
  ImGui::PushStyleVarX(ImGuiStyleVar_FramePadding, 2);
  const bool pressed = ImGui::Button(labelled(control).c_str(), {width > 0 ? width : buttonWidth(control), 0});
  ImGui::PopStyleVar();
  if (isSelected) ImGui::PopStyleColor(5);
  finishControl(control);
  return pressed;
}

bool buttonIf(bool isEnabled, const Control& control, bool isSelected, float width, ImGuiKeyChord key) {
  ImGui::BeginDisabled(!isEnabled);
  const bool isPressed = button(control, isSelected, width) || (key != 0 && shortcut(key));
  ImGui::EndDisabled();
  return isEnabled && isPressed;
}
bool buttonAfter(float gap, const Control& control, bool isSelected, float width) {
  ImGui::SameLine(0, gap);
  return button(control, isSelected, width);
}

bool invisibleButton(const char* id, const Box& box, ImGuiButtonFlags flags) {
  ImGui::SetCursorScreenPos(vectorOf(box.corner()));
  return ImGui::InvisibleButton(id, itemSizeOf(box), flags);
}

bool linkButton(const Control& control) {
  const bool pressed = ImGui::InvisibleButton(control.id.c_str(), ImGui::CalcTextSize(control.label.c_str()),
                                              ImGuiButtonFlags_EnableNav);
  if (ImGui::IsItemHovered()) ImGui::SetMouseCursor(ImGuiMouseCursor_Hand);
  ImGui::GetWindowDrawList()->AddText(
      ImGui::GetItemRectMin(), packed(ImGui::IsItemHovered() ? theme().ink : theme().accent), control.label.c_str());
  finishControl(control);
  return pressed;
}

void alignRight(float width) { ImGui::SetCursorPosX(ImGui::GetCursorPosX() + std::max(freeWidth() - width, 0.0F)); }

void alignLinksRight(const std::vector<Control>& links) {
  float width = -kLinkGap;
  for (const Control& link : links) width += ImGui::CalcTextSize(link.label.c_str()).x + kLinkGap;
  ImGui::SameLine();
  alignRight(width);
}

bool checkbox(const Control& control, bool& isChecked) {
  const StyleScope padding(ImGuiStyleVar_FramePadding, 2);
  const bool toggled = ImGui::Checkbox(labelled(control).c_str(), &isChecked);
  finishControl(control);
  return toggled;
}

bool listItem(const Control& control, bool isSelected, float width) {
  const ImVec2 at = ImGui::GetCursorScreenPos();
  // A menu grows to fit its items.
  const float wanted = isAnyPopupOpen() ? std::min(ImGui::CalcTextSize(control.label.c_str()).x, 400.0F) : 0;
  if (width <= 0) width = std::max(freeWidth(), wanted);
  const float height = ImGui::GetFontSize() + 4;
  const bool pressed =
      ImGui::Selectable(hidden(control).c_str(), isSelected, ImGuiSelectableFlags_AllowDoubleClick, {width, height});
  if (ImGui::IsItemVisible()) {
    const TextStyle style{Font::Sans, ImGui::GetFontSize(), theme().ink.faded(ImGui::GetStyle().Alpha)};
    drawText({at.x, at.y + height / 2}, control.label, style, width + 1);
  }
  finishControl(control);
  return pressed;
}

void forEachRowInSight(size_t count, const std::function<void(size_t)>& draw, float stride) {
  ImGuiListClipper clipper;
  clipper.Begin(static_cast<int>(count), stride);
  while (clipper.Step()) {
    for (int row = clipper.DisplayStart; row < clipper.DisplayEnd; ++row) draw(static_cast<size_t>(row));
  }
}

bool beginMenu(const Control& control, bool isSelected) { return beginMenuAfter(button(control, isSelected), control); }

// The menu opens towards the middle of the window, so that it stays inside.
bool beginMenuAfter(bool isPressed, const Control& control) {
  const std::string popup = control.id + ".menu";
  if (isPressed) ImGui::OpenPopup(popup.c_str());
  const Box box = lastItemBox();
  if (ImGui::IsPopupOpen(popup.c_str())) {
    const ImVec2 display = ImGui::GetIO().DisplaySize;
    const bool isNearRight = box.left + 240 > display.x;
    const bool opensUpward = box.top > display.y * 0.55;
    ImGui::SetNextWindowPos(vectorOf({isNearRight ? box.right : box.left, opensUpward ? box.top - 4 : box.bottom + 4}),
                            ImGuiCond_Always, {isNearRight ? 1.0F : 0.0F, opensUpward ? 1.0F : 0.0F});
    ImGui::SetNextWindowSizeConstraints(
        {0, 0}, {display.x, static_cast<float>(opensUpward ? box.top : display.y - box.bottom) - 10});
  }
  if (!ImGui::BeginPopup(popup.c_str(), ImGuiWindowFlags_NoMove)) return false;
  closePopupOnEscape();
  return true;
}

bool section(const Control& control, bool startsOpen) {
  bool& isOpen = *ImGui::GetStateStorage()->GetBoolRef(ImGui::GetID(control.id.c_str()), startsOpen);
  if (ImGui::GetCursorPosY() > ImGui::GetStyle().WindowPadding.y + 4) ImGui::Separator();
  if (ImGui::Selectable(hidden(control).c_str(), false, 0, {0, 20})) isOpen = !isOpen;
  const Box box = lastItemBox();
  const Point arrow{box.left + 8, box.centre().y};
  const std::vector down{arrow + Point{-4.5, -3}, arrow + Point{4.5, -3}, arrow + Point{0, 3.5}};
  const std::vector right{arrow + Point{-3, -4.5}, arrow + Point{3.5, 0}, arrow + Point{-3, 4.5}};
  Picture picture = newPicture();
  picture.add(PathShape{isOpen ? down : right, theme().muted});
  picture.fittedText(arrow + Point{12, 0}, control.label, headingStyle(), box.width() - 24);
  paint(picture);
  finishControl(control);
  return isOpen;
}

std::optional<size_t> dropdown(const Control& control, std::span<const std::string> options, size_t current,
                               float width) {
  if (width <= 0) width = freeWidth();
  const Box box = Box::at(nextCorner(), {width, ImGui::GetFrameHeight()});
  ImGui::SetNextItemWidth(width);
  std::optional<size_t> chosen;
  if (ImGui::BeginCombo(hidden(control).c_str(), "", ImGuiComboFlags_NoArrowButton | ImGuiComboFlags_HeightLarge)) {
    for (size_t i = 0; i < options.size(); ++i) {
      if (listItem({control.id + "/" + options[i], options[i], control.tip}, i == current) && i != current) chosen = i;
      if (i == current) ImGui::SetItemDefaultFocus();
    }
    closePopupOnEscape();
    ImGui::EndCombo();
  }
  const Colour ink = theme().ink.faded(ImGui::GetStyle().Alpha);
  if (current < options.size())
    drawText({box.left + 8, box.centre().y}, options[current], {Font::Sans, 15, ink}, width - 28);
  drawText({box.right - 8, box.centre().y}, "▾", {Font::Sans, 15, ink, Align::Right}, width);
  finishControl(control);
  return chosen;
}

std::optional<size_t> segments(const Control& control, std::span<const std::string> options, size_t current) {
  constexpr float kSeam = 3;
  const float width = std::floor((freeWidth() + kSeam) / static_cast<float>(options.size()) - kSeam);
  double widest = 1;
  for (const std::string& option : options) widest = std::max(widest, textWidth(option, {Font::Sans, 15, {}}));
  const FontScope font(Font::Sans, static_cast<float>(std::clamp(std::floor(15 * (width - 3) / widest), 12.0, 15.0)));
  std::optional<size_t> chosen;
  for (size_t i = 0; i < options.size(); ++i) {
    if (i > 0) ImGui::SameLine(0, kSeam);
    const Control option{control.id + "/" + options[i], options[i], control.tip};
    if (button(option, i == current, width) && i != current) chosen = i;
  }
  return chosen;
}

std::optional<double> slider(const Control& control, double value, double low, double high, Colour colour,
                             ImVec2 size) {
  constexpr double kRadius = 6.5;
  ImGui::InvisibleButton(control.id.c_str(), size);
  const Box box = lastItemBox();
  const Point from{box.left + kRadius, box.centre().y};
  const double length = box.width() - 2 * kRadius;
  const bool isDragged = ImGui::IsItemActive();
  if (isDragged) value = low + (high - low) * std::clamp((mousePoint().x - from.x) / length, 0.0, 1.0);
  const Point knob = from + Point{length * std::clamp((value - low) / (high - low), 0.0, 1.0), 0};
  const double radius = kRadius + (ImGui::IsItemHovered() ? 1 : 0);
  colour = colour.faded(ImGui::GetStyle().Alpha);
  Picture picture = newPicture();
  picture.fill({box.left, from.y - 2, box.right, from.y + 2}, theme().rule, 2);
  picture.fill({box.left, from.y - 2, knob.x, from.y + 2}, colour, 2);
  picture.fill(Box::around(knob, radius), colour, radius);
  paint(picture);
  finishControl(control);
  return isDragged ? std::optional(value) : std::nullopt;
}

bool codeField(const Control& control, std::string& text, ImVec2 size) {
  const FontScope font(Font::Mono, 14);
  const ImVec2 corner = ImGui::GetCursorScreenPos() + ImGui::GetStyle().FramePadding;
  if (ImGui::IsWindowAppearing() && text.empty()) ImGui::SetKeyboardFocusHere();
  // Escape would put back the text that the field had at first, and it only closes the dialog.
  std::string edited = text;
  const bool isEdited =
      ImGui::InputTextMultiline(hidden(control).c_str(), &edited, size, ImGuiInputTextFlags_WordWrap) &&
      !ImGui::IsKeyPressed(ImGuiKey_Escape);
  if (isEdited) text = edited;
  if (text.empty())
    ImGui::GetForegroundDrawList()->AddText(corner + ImVec2(2, 0), packed(theme().faint), control.label.c_str());
  finishControl(control);
  return isEdited;
}

}  // namespace pitchlab
