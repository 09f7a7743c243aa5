#include "app/ui/widgets/page_tab.hpp"

namespace pitchlab {

bool pageTab(const Control& control, bool isShown, std::optional<Colour> dot) {
  const FontScope font(Font::SansBold, static_cast<float>(headingStyle().size));
  const ImVec2 size = ImGui::CalcTextSize(control.label.c_str());
  const ImVec2 corner = ImGui::GetCursorScreenPos();
  const bool isPressed = ImGui::InvisibleButton(control.id.c_str(), {size.x, size.y + 4}, ImGuiButtonFlags_EnableNav);
  ImDrawList& list = *ImGui::GetWindowDrawList();
  const bool isHovered = ImGui::IsItemHovered();
  if (isHovered) ImGui::SetMouseCursor(ImGuiMouseCursor_Hand);
  const Colour ink = isShown || isHovered ? theme().ink : theme().muted;
  list.AddText(corner + ImVec2(0, 1), packed(ink), control.label.c_str());
  if (isShown) list.AddRectFilled(corner + ImVec2(0, size.y + 3), corner + size + ImVec2(0, 5), packed(theme().accent));
  if (dot) list.AddCircleFilled(corner + ImVec2(size.x + 6, size.y / 2 + 1), 3.5F, packed(*dot));
  finishControl(control);
  return isPressed;
}

}  // namespace pitchlab
