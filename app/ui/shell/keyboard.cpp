#include "app/ui/shell/keyboard.hpp"

#include "app/ui/widgets/dialog.hpp"
#include "app/ui/widgets/painter.hpp"
#include "core/base/text.hpp"

namespace pitchlab {
namespace {

constexpr double kStride = 12;

// Tab turns ImGui's keyboard navigation on, and the mouse or Escape turns it off. If it were always on, the arrows and
// Space would always belong to the controls.
void followTab() {
  ImGuiIO& io = ImGui::GetIO();
  if (ImGui::IsKeyPressed(ImGuiKey_Tab) && !io.WantTextInput &&
      (io.ConfigFlags & ImGuiConfigFlags_NavEnableKeyboard) == 0) {
    io.ConfigFlags |= ImGuiConfigFlags_NavEnableKeyboard;
    ImGui::SetNavCursorVisible(true);
  } else if (ImGui::IsAnyMouseDown() || ImGui::IsKeyPressed(ImGuiKey_Escape)) {
    io.ConfigFlags &= ~ImGuiConfigFlags_NavEnableKeyboard;
  }
}

// From the middle of one cell to that of the next.
Point movedPointer(const std::optional<Stage>& stage, Point direction) {
  const Point at = mousePoint();
  if (!stage || stage->frames.empty())
    return ImGui::IsMousePosValid() ? at + direction * kStride : Point{kStride, kStride};
  if (!ImGui::IsMousePosValid() || (!ImGui::GetIO().MouseDrawCursor && !stage->box.contains(at))) {
    const Grid& first = stage->frames.front().grids().front();
    return first.pane->buffer ? first.visible().corner() + first.cellSize * 0.5 : stage->box.centre();
  }
  for (const PaneFrame& frame : stage->frames) {
    const Grid& grid = frame.gridAt(at);
    if (grid.cellOffsetAt(at))
      return at + Point{direction.x * std::max(grid.cellSize.x, 2.0), direction.y * std::max(grid.cellSize.y, 2.0)};
  }
  return at + direction * kStride;
}

// The list of keys, in two columns. Each line of their texts has a key, a tab and what the key does.
bool drawKeySheet(bool isInBrowser) {
  constexpr double kLine = 27;
  const double width = freeWidth() / 2;
  Picture picture = newPicture();
  Point corner = nextCorner();
  double height = 0;
  const std::array columns{tr(isInBrowser ? "web.keys_files" : "keys.files"),
                           tr(isInBrowser ? "web.keys_classroom" : "keys.classroom")};
  for (const std::string& column : columns) {
    double y = kLine / 2;
    for (const std::string_view line : splitAt(column, "\n")) {
      const std::string key(line.substr(0, line.find('\t')));
      const std::string meaning(line.substr(line.find('\t') + 1));
      picture.fittedText(corner + Point{0, y}, key, {Font::MonoBold, 16, theme().accent}, 156);
      picture.fittedText(corner + Point{164, y}, meaning, {Font::Sans, 16, theme().ink}, width - 176);
      height = std::max(height, y += kLine);
    }
    corner.x += width;
  }
  paint(picture);
  ImGui::Dummy(vectorOf({width, height}));
  return cancelButton("course.close");
}

}  // namespace

void followKeyboard(const Subject* subject, const View& view, const Box& canvas) {
  followTab();
  ImGuiIO& io = ImGui::GetIO();
  if (io.WantTextInput) return;
  if (shortcut(ImGuiKey_Equal) || shortcut(ImGuiMod_Shift | ImGuiKey_Equal) || shortcut(ImGuiKey_KeypadAdd))
    io.AddMouseWheelEvent(0, 1);
  if (shortcut(ImGuiKey_Minus) || shortcut(ImGuiKey_KeypadSubtract)) io.AddMouseWheelEvent(0, -1);
  if (!io.KeyCtrl) return;
  for (const auto& [key, direction] : {std::pair(ImGuiKey_LeftArrow, Point{-1, 0}),
                                       {ImGuiKey_RightArrow, {1, 0}},
                                       {ImGuiKey_UpArrow, {0, -1}},
                                       {ImGuiKey_DownArrow, {0, 1}}}) {
    if (!ImGui::IsKeyPressed(key)) continue;
    const auto stage = subject != nullptr ? std::optional(layOutStage(*subject, view, canvas)) : std::nullopt;
    const ImVec2 to = vectorOf(Box::at({}, pointOf(io.DisplaySize)).nearestTo(movedPointer(stage, direction)));
    io.AddMousePosEvent(to.x, to.y);
    io.MouseDrawCursor = true;
  }
  // Ctrl+Enter clicks. With Shift it leaves the button down, for a drag.
  if (!ImGui::IsKeyPressed(ImGuiKey_Enter, false)) return;
  io.AddMouseButtonEvent(ImGuiMouseButton_Left, !io.MouseDown[0]);
  if (!io.KeyShift) io.AddMouseButtonEvent(ImGuiMouseButton_Left, false);
}

void showKeySheet(bool isInBrowser) {
  showDialog({tr("keys.heading"), std::bind_front(drawKeySheet, isInBrowser), 920});
}

}  // namespace pitchlab
