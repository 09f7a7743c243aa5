#include "app/ui/widgets/splitter.hpp"

#include <imgui_internal.h>

namespace pitchlab {

std::optional<Point> splitter(const Control& control, const Box& box) {
  const ImRect area(vectorOf(box.corner()), vectorOf({box.right, box.bottom}));
  const ImGuiID id = ImGui::GetID(control.id.c_str());
  ImGui::ItemAdd(area, id, nullptr, ImGuiItemFlags_NoNav);
  bool isHovered = false;
  bool isHeld = false;
  // It lies over the panels on both sides.
  ImGui::ButtonBehavior(area, id, &isHovered, &isHeld, ImGuiButtonFlags_FlattenChildren);
  finishControl(control);
  if (!isHovered && !isHeld) return std::nullopt;
  ImGui::SetMouseCursor(box.width() < box.height() ? ImGuiMouseCursor_ResizeEW : ImGuiMouseCursor_ResizeNS);
  ImGui::GetForegroundDrawList()->AddRectFilled(area.Min, area.Max, packed(theme().accent.faded(0.5)));
  return isHeld && ImGui::IsMouseDragging(ImGuiMouseButton_Left, 1) ? std::optional(mousePoint()) : std::nullopt;
}

}  // namespace pitchlab
