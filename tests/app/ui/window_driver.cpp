#include "tests/app/ui/window_driver.hpp"

#include <GLFW/glfw3.h>
#include <glad/glad.h>
#include <imgui_internal.h>

#include <cstdlib>

#include "app/ui/widgets/dialog.hpp"
#include "core/base/text.hpp"

namespace pitchlab {

void WindowTest::SetUp() {
  if (std::getenv("DISPLAY") == nullptr) GTEST_SKIP() << "needs a display, which ./check provides";
}

void WindowTest::open(WindowOptions options, int width, int height) {
  close();
  if (options.scale == 0) options.scale = 1;
  window_ = must(Window::open(options));
  glfwSwapInterval(0);
  glfwSetWindowSize(window_->handle(), width, height);
  // Tests click faster than any hand.
  ImGui::GetIO().MouseDoubleClickTime = 0;
  settle();
}

void WindowTest::drawFrame() {
  window_->drawFrame();
  glfwSwapBuffers(window_->handle());
}

void WindowTest::settle() { window_->settle(); }

void WindowTest::settleUnseen() {
  window_->drawFrame();
  while (!workbench().isSettled()) window_->drawFrame();
}

bool WindowTest::shows(const std::string& control) { return widgetMemory().places.contains(control); }

Box WindowTest::placeOf(const std::string& control) {
  if (!shows(control)) throw std::runtime_error(control + " is not on screen");
  // The sidebar scrolls, and may have the code below it.
  const auto isOf = [&](std::string_view group) { return control.starts_with(group); };
  const bool isElsewhere =
      std::ranges::any_of(splitAt("tab. program source code editing. find. heat/ running.", " "), isOf);
  for (int turns = 0; turns < 40 && !isElsewhere && !hasDialog() && shows("sidebar"); ++turns) {
    const Box box = widgetMemory().places.at(control);
    const Box side = widgetMemory().places.at("sidebar");
    const bool isAbove = box.top < side.top && box.left < 300;
    const bool isBelow =
        box.bottom > side.bottom && box.left < side.right && ImGui::GetCurrentContext()->OpenPopupStack.empty();
    if (isAbove || isBelow) wheel({6, side.centre().y}, isAbove ? 1 : -1);
  }
  return widgetMemory().places.at(control);
}

Box WindowTest::cellBox(size_t pane, Cell cell) {
  const Bytes offset = subject().panes.at(pane).matrix().offsetOf(cell);
  return stage().frames.at(pane).gridOfByte(offset).cellBoxOf(offset);
}

Point WindowTest::handle(size_t pane, int horizontal, int vertical, bool isPitch) {
  for (const Handle& each : handlesOf(subject(), stage().frames.at(pane))) {
    if (each.horizontal == horizontal && each.vertical == vertical && each.isPitch == isPitch) return each.at;
  }
  throw std::runtime_error("no such handle");
}

void WindowTest::moveTo(Point point) {
  ImGui::GetIO().AddMousePosEvent(static_cast<float>(point.x), static_cast<float>(point.y));
  settle();
}

void WindowTest::setButton(ImGuiMouseButton button, bool isDown) {
  ImGui::GetIO().AddMouseButtonEvent(button, isDown);
  settle();
}

void WindowTest::click(Point point) {
  // As with a pen or on a slow machine, the pointer arrives in the frame of the press.
  ImGui::GetIO().AddMousePosEvent(static_cast<float>(point.x), static_cast<float>(point.y));
  setButton(ImGuiMouseButton_Left, true);
  setButton(ImGuiMouseButton_Left, false);
}

void WindowTest::choose(const std::string& dropdown, const std::string& option) {
  click(dropdown);
  click(dropdown + "/" + option);
}

void WindowTest::drag(Point from, Point to, ImGuiMouseButton button) {
  moveTo(from);
  setButton(button, true);
  moveTo((from + to) * 0.5);
  moveTo(to);
  setButton(button, false);
}

void WindowTest::wheel(Point at, float turns) {
  moveTo(at);
  ImGui::GetIO().AddMouseWheelEvent(0, turns);
  settle();
}

void WindowTest::press(ImGuiKeyChord chord) {
  ImGuiIO& io = ImGui::GetIO();
  const auto setModifiers = [&](bool isDown) {
    for (const ImGuiKey modifier : {ImGuiMod_Ctrl, ImGuiMod_Shift})
      io.AddKeyEvent(modifier, isDown && (chord & modifier) != 0);
  };
  const auto key = static_cast<ImGuiKey>(chord & ~ImGuiMod_Mask_);
  setModifiers(true);
  settle();
  // As in a quick tap, the modifier is up again before the next frame.
  io.AddKeyEvent(key, true);
  setModifiers(false);
  io.AddKeyEvent(key, false);
  settle();
}

void WindowTest::type(const std::string& text) {
  ImGui::GetIO().AddInputCharactersUTF8(text.c_str());
  settle();
}

void WindowTest::enter(const std::string& field, const std::string& text) {
  click(field);
  type(text);
  press(ImGuiKey_Enter);
}

void WindowTest::replaceText(const std::string& wanted, const std::string& text) {
  click("editing.find");
  type(wanted);
  press(ImGuiKey_Escape);
  type(text);
}

Screenshot WindowTest::screenshot() { return {window_->capture()}; }

Colour WindowTest::colourOf(size_t pane, Cell which) {
  moveTo({1, 1});
  return screenshot().at((cellBox(pane, which).corner() + Point{4, 7}) * ImGui::GetIO().DisplayFramebufferScale.x);
}

}  // namespace pitchlab
