#pragma once

#include "app/platform/desktop/window.hpp"
#include "tests/support/images.hpp"
#include "tests/support/scenes.hpp"

namespace pitchlab {

// Opens the real window, feeds it mouse and key events, and reads its pixels. Skips without a display.
class WindowTest : public testing::Test {
 protected:
  void SetUp() override;

  void open(WindowOptions options = {.file = {}, .backends = testBackends(BackendChoice::Model)}, int width = 1280,
            int height = 720);
  void close() { window_.reset(); }

  Workbench& workbench() { return window_->workbench(); }
  Workspace& workspace() { return workbench().workspace(); }
  const Scene& scene() { return workspace().document().scene(); }
  const std::string& argument(std::string_view name) { return scene().steps.back().field(name); }
  const Subject& subject() { return *workbench().subject(); }
  std::string row(std::string_view buffer, int64_t index) { return rowOf(subject().trace(), buffer, index); }
  Stage stage() { return layOutStage(subject(), workspace().view(), workbench().canvasBox()); }

  bool shows(const std::string& control);
  Box placeOf(const std::string& control);
  Box cellBox(size_t pane, Cell cell);
  Point cell(size_t pane, Cell which) { return cellBox(pane, which).centre(); }
  Point handle(size_t pane, int horizontal, int vertical, bool isPitch = false);

  void drawFrame();
  // Draws frames until all input is handled and the picture shows the open scene.
  void settle();
  // The same with no input, and without the time that putting frames on the screen takes.
  void settleUnseen();
  void moveTo(Point point);
  void setButton(ImGuiMouseButton button, bool isDown);
  void click(Point point);
  void click(const std::string& control) { click(placeOf(control).centre()); }
  void choose(const std::string& dropdown, const std::string& option);
  void drag(Point from, Point to, ImGuiMouseButton button = ImGuiMouseButton_Left);
  void wheel(Point at, float turns);
  void press(ImGuiKeyChord chord);
  void type(const std::string& text);
  void enter(const std::string& field, const std::string& text);
  // In the code editor, which keeps the keyboard.
  void replaceText(const std::string& wanted, const std::string& text);

  Screenshot screenshot();
  // Near the cell's corner, clear of its text and of outlines.
  Colour colourOf(size_t pane, Cell which);

 private:
  std::unique_ptr<Window> window_;
};

}  // namespace pitchlab
