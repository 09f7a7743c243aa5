#include "app/platform/web/input.hpp"
#include <imgui_internal.h>
#include <cfloat>
#include "app/platform/web/host.hpp"
#include "app/ui/widgets/widgets.hpp"

namespace pitchlab {
namespace {

// A page learns of the clipboard only when the user pastes.
std::string pasted;

Point pointIn(const Json& event) { return {event.at("x").get<double>(), event.at("y").get<double>()}; }

void setModifiers(const Json& event) {
  ImGuiIO& io = ImGui::GetIO();
  io.AddKeyEvent(ImGuiMod_Ctrl, event.at("ctrl"));
  io.AddKeyEvent(ImGuiMod_Shift, event.at("shift"));
  io.AddKeyEvent(ImGuiMod_Alt, event.at("alt"));
}

// By ImGui's own name for the key.
void setKey(const std::string& name, bool isDown) {
  for (int key = ImGuiKey_NamedKey_BEGIN; key < ImGuiKey_GamepadStart; ++key) {
    if (name == ImGui::GetKeyName(static_cast<ImGuiKey>(key)))
      ImGui::GetIO().AddKeyEvent(static_cast<ImGuiKey>(key), isDown);
  }
}

void addPinch(Point moved, double grown) {
  const WidgetMemory::Pinch before = widgetMemory().pinch.value_or(WidgetMemory::Pinch());
  widgetMemory().pinch = {before.moved + moved, before.grown * grown};
}

}  // namespace

void connectInput() {
  ImGui::GetIO().BackendFlags |= ImGuiBackendFlags_HasMouseCursors;
  ImGuiPlatformIO& platform = ImGui::GetPlatformIO();
  platform.Platform_GetClipboardTextFn = [](ImGuiContext* /*context*/) { return pasted.c_str(); };
  platform.Platform_SetClipboardTextFn = [](ImGuiContext* /*context*/, const char* text) {
    pasted = text;
    tellPage({{"type", "copy"}, {"text", pasted}});
  };
}

bool takeInput(const Json& event, double scale) {
  ImGuiIO& io = ImGui::GetIO();
  const Json& type = event.at("type");
  if (event.contains("ctrl")) setModifiers(event);
  if (type == "move") {
    const ImVec2 position = vectorOf(pointIn(event) * (1 / scale));
    io.AddMouseSourceEvent(event.at("touch") ? ImGuiMouseSource_TouchScreen : ImGuiMouseSource_Mouse);
    io.AddMousePosEvent(position.x, position.y);
    io.MouseDrawCursor = false;
  } else if (type == "leave") {
    io.AddMousePosEvent(-FLT_MAX, -FLT_MAX);
  } else if (type == "button") {
    io.AddMouseButtonEvent(event.at("button"), event.at("down"));
  } else if (type == "wheel") {
    io.AddMouseWheelEvent(event.at("x"), event.at("y"));
  } else if (type == "pinch") {
    addPinch(pointIn(event) * (1 / scale), event.at("grown"));
  } else if (type == "key") {
    setKey(event.at("name"), event.at("down"));
  } else if (type == "text") {
    io.AddInputCharactersUTF8(event.at("text").get<std::string>().c_str());
  } else if (type == "clipboard") {
    pasted = event.at("text");
  } else if (type == "focus") {
    io.AddFocusEvent(event.at("has"));
  } else {
    return false;
  }
  return true;
}

void scrollByTouch() {
  const ImGuiContext& context = *ImGui::GetCurrentContext();
  const ImGuiIO& io = context.IO;
  const auto pinch = std::exchange(widgetMemory().pinch, std::nullopt);
  const bool holdsControl = context.ActiveId != 0 && context.ActiveId != context.ActiveIdWindow->MoveId;
  const bool isSwiping =
      io.MouseSource == ImGuiMouseSource_TouchScreen && io.MouseDown[0] && !io.MouseClicked[0] && !holdsControl;
  if (!pinch && !isSwiping) return;
  ImGuiWindow* window = context.HoveredWindow;
  while (window != nullptr && window->ScrollMax.y == 0) window = window->ParentWindow;
  if (window != nullptr && (window->Flags & ImGuiWindowFlags_NoScrollWithMouse) == 0)
    ImGui::SetScrollY(window, window->Scroll.y - (pinch ? vectorOf(pinch->moved) : io.MouseDelta).y);
}

const char* cursorName() {
  if (ImGui::GetIO().MouseDrawCursor) return "none";
  switch (ImGui::GetMouseCursor()) {
    case ImGuiMouseCursor_TextInput: return "text";
    case ImGuiMouseCursor_ResizeAll: return "move";
    case ImGuiMouseCursor_ResizeNS: return "ns-resize";
    case ImGuiMouseCursor_ResizeEW: return "ew-resize";
    case ImGuiMouseCursor_ResizeNESW: return "nesw-resize";
    case ImGuiMouseCursor_ResizeNWSE: return "nwse-resize";
    case ImGuiMouseCursor_Hand: return "pointer";
    case ImGuiMouseCursor_NotAllowed: return "not-allowed";
    default: return "default";
  }
}

Json typingPlace(double scale) {
  const ImGuiPlatformImeData& typing = ImGui::GetCurrentContext()->PlatformImeData;
  if (!typing.WantTextInput) return {};
  return {
      {"x", typing.InputPos.x * scale}, {"y", typing.InputPos.y * scale}, {"height", typing.InputLineHeight * scale}};
}

}  // namespace pitchlab
