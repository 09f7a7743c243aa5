#include "app/ui/widgets/widgets.hpp"
#include "tests/app/ui/window_driver.hpp"

namespace pitchlab {
namespace {

using KernelTab = WindowTest;

TEST_F(KernelTab, RunsItsKernelOnTheDrawing) {
  open();
  click("tool.brush");
  click(cell(0, {0, 0}));
  click("tab.kernel");
  EXPECT_EQ(row("out", 0), "2 9 9 9 9 9 9 4 9 9 9 9");
  EXPECT_FALSE(workspace().in(Tab::Kernel).needsSaving());

  // The grid follows the block and the matrix.
  click("blockDim.x/launching.fewer");
  click("section.matrix");
  enter("source/width", "13");
  EXPECT_EQ(subject().launch()->grid, (Extent{5, 2, 1}));
  EXPECT_EQ(subject().diagnosis->worstAt(subject().request.step).value_or(Severity::Note), Severity::Note);
  click("tab.texture");
  EXPECT_EQ(row("src", 0), "7 0 0 0 0 0 0 5 0 0 0 0 0");
}

TEST_F(KernelTab, RefusedTextStaysInItsField) {
  open();
  click("tab.kernel");
  enter("gridDim.x", "ceil(W/(float)BX)");
  EXPECT_EQ(argument("grid.0"), "ceil(W/(float)BX)");
  EXPECT_EQ(subject().launch()->grid[0], 3);

  click("section.matrix");
  // One field takes text while it is typed, and the other when it is left.
  for (const char* field : {"gridDim.x", "source/height"}) {
    const Scene before = scene();
    enter(field, "ceil(W/(float)BX");
    EXPECT_TRUE(scene() == before);
    EXPECT_EQ(widgetMemory().refused.at(field).text, "ceil(W/(float)BX");
    EXPECT_THAT(widgetMemory().refused.at(field).reason, HasSubstr("closing bracket"));
    click(field);
    press(ImGuiKey_End);
    type(") + 1");
    press(ImGuiKey_Enter);
    EXPECT_THAT(widgetMemory().refused, IsEmpty());
  }
  EXPECT_EQ(subject().launch()->grid[0], 4);
  EXPECT_EQ(scene().findDefine("H")->expression, "4");

  enter("gridDim.y", "Q");
  click("gridDim.y");
  press(ImGuiKey_Escape);
  EXPECT_THAT(widgetMemory().refused, IsEmpty());
}

TEST_F(KernelTab, APhotographWorksInEveryTab) {
  open();
  workbench().openFile("tests/data/colours.png");
  settle();
  const Scene copying = scene();
  ASSERT_EQ(subject().panes[0].type.channels, 3);
  for (const char* tab : {"tab.texture", "tab.kernel", "tab.copy"}) {
    click(tab);
    EXPECT_EQ(subject().panes[0].rows(), std::stoi(copying.findDefine("H")->expression)) << tab;
    EXPECT_EQ(subject().diagnosis->worstAt(subject().request.step).value_or(Severity::Note), Severity::Note) << tab;
    EXPECT_FALSE(subject().verdict().problem) << tab;
  }
  EXPECT_TRUE(scene() == copying);

  // At this size, the usual sampling grid would land on the corners of texels.
  click("section.memory");
  enter("source/width", "96");
  enter("source/height", "64");
  click("tab.texture");
  EXPECT_THAT(subject().diagnosis->findings, IsEmpty());

  // Textures have no format for doubles either.
  click("tab.copy");
  Bench doubles = must(workspace().snapshot()->bench);
  doubles.type = {Scalar::Double};
  workspace().edit(rebuildBench(scene(), workspace().snapshot()->plan, doubles));
  click("tab.texture");
  EXPECT_EQ(subject().panes[0].type.name(), "float");
  EXPECT_FALSE(subject().verdict().problem);
}

}  // namespace
}  // namespace pitchlab
