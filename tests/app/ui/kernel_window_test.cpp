#include "app/view/hover.hpp"
#include "app/view/launch/sectors.hpp"
#include "app/view/launch/thread_hover.hpp"
#include "core/base/assets.hpp"
#include "core/scene/scene_file.hpp"
#include "tests/app/ui/window_driver.hpp"
#include "tests/support/kernel_scenes.hpp"

namespace pitchlab {
namespace {

class Kernels : public WindowTest {
 protected:
  void SetUp() override {
    WindowTest::SetUp();
    if (!IsSkipped()) open();
  }
  void show(const Scene& wanted) {
    workspace().open(Document(wanted));
    settle();
  }
  void showBlur() { show(compiled(must(parseScene(embeddedFile("assets/scenes/blur.json"))))); }

  Hover hoverOver(size_t pane, Cell which) {
    moveTo(cell(pane, which));
    return must(hoverAt(subject(), workspace().view(), stage(), cell(pane, which)));
  }

  // At the start of the line before the last.
  void typeIntoSource(const std::string& text) {
    click("source.text");
    press(ImGuiMod_Ctrl | ImGuiKey_End);
    press(ImGuiKey_UpArrow);
    press(ImGuiKey_Home);
    type(text);
  }
};

TEST_F(Kernels, AnAddedLaunchRunsAnExample) {
  click("steps.add");
  click("add/launch");
  EXPECT_EQ(scene().steps.back().field("kernel"), "mirror");
  EXPECT_EQ(row(scene().steps.back().field("args.2"), 1), "19 18 17 16 15 14 13 12 11 10");
  EXPECT_TRUE(shows("source.text"));
}

TEST_F(Kernels, ACellsHistoryLeadsToTheLaunchThatWroteIt) {
  Scene wanted = sceneOf(R"({'call': 'malloc', 'name': 'h', 'type': 'int', 'shape': [4]},
    {'call': 'cudaMalloc', 'name': 'd', 'type': 'int', 'size': 16},
    {'call': 'launch', 'kernel': 'k', 'grid': [1], 'block': [4], 'args': ['d']},
    {'call': 'cudaMemcpy', 'dst': 'h', 'src': 'd', 'count': 16, 'kind': 'cudaMemcpyDeviceToHost'})");
  wanted.source = {"__global__ void k(int* d) { d[threadIdx.x] = 7; }"};
  show(compiled(wanted));
  press(ImGuiKey_End);
  click(cell(1, {1, 0}));
  ASSERT_TRUE(shows("history/1"));
  click("history/1");
  EXPECT_EQ(subject().request.step, 2);
}

TEST_F(Kernels, HoverNamesTheThreadTheLineAndTheCellsItCameFrom) {
  showBlur();
  const Hover hover = hoverOver(1, {9, 5});
  EXPECT_THAT(hover.lines, ElementsAre("out[5][9] = 1", "written by thread (1, 1) of block (1, 1), warp 0",
                                       HasSubstr("line 13: "), "from in[4][8], in[4][9], in[4][10], 6 more"));
  EXPECT_EQ(hover.partners.size(), 9);
  EXPECT_GT(screenshot().count(cellBox(0, {8, 4}).grown(2), theme().highlight), 50);
}

TEST_F(Kernels, APickFramesAllThatWasReadAndWritten) {
  showBlur();
  const auto isFramed = [&](size_t pane, Cell which, Colour colour) {
    return screenshot().count(cellBox(pane, which).grown(-1), colour) > 20;
  };
  click(cell(1, {2, 1}));
  moveTo({0, 0});
  EXPECT_TRUE(isFramed(1, {2, 1}, theme().written) && isFramed(0, {3, 2}, theme().read));
  EXPECT_FALSE(isFramed(1, {3, 1}, theme().written) || isFramed(0, {4, 2}, theme().read));
  EXPECT_EQ(must(accountOfPick(subject(), workspace().view().threads)).written, "wrote out[1][2]");
  click("threads.block");
  EXPECT_TRUE(isFramed(1, {7, 3}, theme().written) && isFramed(0, {8, 4}, theme().read));
  enter("threads.block_index", "1, 1");
  EXPECT_TRUE(isFramed(1, {11, 5}, theme().written));
  EXPECT_FALSE(isFramed(1, {2, 1}, theme().written));
}

TEST_F(Kernels, CellsTakeTheColourOfTheirBlockOrWarp) {
  show(kernelScene("float* a", "a[y*12 + x] = 1;", "2; 6, H; out"));
  const auto inner = [&](Cell which) { return screenshot().at(cellBox(0, which).corner() + Point{5, 5}); };
  click("threads.by_block");
  EXPECT_TRUE(inner({1, 1}) == inner({4, 6}) && inner({1, 1}) != inner({7, 1}));
  click("threads.by_warp");
  EXPECT_TRUE(inner({1, 1}) == inner({1, 5}) && inner({1, 5}) != inner({2, 5}));
}

TEST_F(Kernels, GridAndBlockHaveControlsAndAreDrawn) {
  showBlur();
  const auto hasBorderBefore = [&](int64_t column) {
    return screenshot().count(Box::around({cellBox(1, {column, 2}).left, cell(1, {column, 2}).y}, 3),
                              theme().of({Role::Block})) > 4;
  };
  EXPECT_TRUE(hasBorderBefore(8) && !hasBorderBefore(5));
  enter("blockDim.x", "5");
  EXPECT_TRUE(hasBorderBefore(5) && !hasBorderBefore(8));
  EXPECT_EQ(subject().findings().front().kind, FindingKind::GridTooSmall);
  click("gridDim.x/launching.more");
  EXPECT_THAT(subject().findings(), IsEmpty());
}

TEST_F(Kernels, ATiledTransposeIsNotLabelledAsIfItsBlocksStayed) {
  show(kernelScene("float* a", "a[(blockIdx.x*3 + threadIdx.y)*12 + blockIdx.y*3 + threadIdx.x] = 1;",
                   "2, 2; 3, 3; out"));
  EXPECT_FALSE(subject().panes[0].threads);
  EXPECT_EQ(hoverOver(0, {3, 0}).lines.at(1), "written by thread (0, 0) of block (0, 1), warp 0");
}

TEST_F(Kernels, AFlatArrayHasFlatIndicesAndItsOverrunIsRed) {
  show(kernelScene("float* a", "a[x] = 1;", "1; 96; flat"));
  EXPECT_THAT(hoverOver(0, {1, 1}).lines.at(0), testing::MatchesRegex("flat.[0-9]+. = 1"));
  moveTo({0, 0});
  EXPECT_GT(screenshot().count(stage().strip, theme().alarm), 500);
  EXPECT_GT(screenshot().count(stage().frames[0].grid.area, theme().alarm), 100);
  enter("threads.thread_index", "3");
  EXPECT_EQ(screenshot().count(stage().strip, theme().alarm), 0);
}

TEST_F(Kernels, SectorsFollowTheChosenAccess) {
  showBlur();
  const auto shownEvent = [&] { return *shownRequest(subject(), workspace().view(), stage()).event; };
  EXPECT_TRUE(shownEvent().isWrite);
  EXPECT_GT(screenshot().count(stage().strip, theme().written), 1000);
  click("threads.next");
  EXPECT_TRUE(!shownEvent().isWrite && shownEvent().line == 11);
  EXPECT_GT(screenshot().count(stage().strip, theme().read), 1000);
}

TEST_F(Kernels, TypingRecompilesAndAnErrorLosesNothing) {
  show(kernelScene("float* a", "float v = 1;\na[x] = v;", "1; N; out"));
  const Scene before = scene();
  typeIntoSource("v += oops;");
  EXPECT_EQ(workbench().source().errors().at(0).line, 3);
  EXPECT_GT(screenshot().count(placeOf("source.text").grown(40), theme().alarm), 20);
  EXPECT_THAT(row("out", 0), testing::StartsWith("1 1"));
  EXPECT_THAT(must(must(parseScene(sceneToJson(scene()))).sourceDraft).at(2), testing::StartsWith("v += oops;"));

  press(ImGuiKey_Home);
  type(R"(int oops = x; printf("%d\n", x);)");
  EXPECT_THAT(workbench().source().errors(), IsEmpty());
  EXPECT_THAT(row("out", 0), testing::StartsWith("1 2 3"));
  EXPECT_FALSE(scene().sourceDraft);

  const Screenshot account = screenshot();
  click("output.heading");
  EXPECT_GT(screenshot().countDifferences(account, {900, 520, 1270, 670}), 200);
  click("bar.undo");
  EXPECT_TRUE(scene() == before);
}

TEST_F(Kernels, ASlowKernelCanBeStoppedWhileTheWindowGoesOn) {
  const auto greenInFirstStep = [this] {
    drawFrame();
    int green = 0;
    const Box row = placeOf("step/1");
    const Screenshot shot = screenshot();
    for (int y = 0; y < row.height(); ++y) {
      for (int x = 0; x < 30; ++x) green += isAbout(shot.at({row.right - x, row.top + y}), theme().good, 40) ? 1 : 0;
    }
    return green;
  };
  EXPECT_GT(greenInFirstStep(), 0);
  workspace().open(Document(
      kernelScene("unsigned* a", "unsigned v = x; for (int i = 0; i < 1000000; ++i) v = v*v + 1; if (v == 3) *a = v;",
                  "100000; 32; ints")));
  while (!shows("pane.stop")) drawFrame();
  EXPECT_EQ(greenInFirstStep(), 0);
  // The usual click would wait for the run to end.
  ImGuiIO& io = ImGui::GetIO();
  const ImVec2 button = vectorOf(placeOf("pane.stop").centre());
  io.AddMousePosEvent(button.x, button.y);
  drawFrame();
  io.AddMouseButtonEvent(ImGuiMouseButton_Left, true);
  io.AddMouseButtonEvent(ImGuiMouseButton_Left, false);
  settle();
  EXPECT_NE(lastReport(subject().trace()).find(IncidentKind::Cancelled), nullptr);
  EXPECT_TRUE(shows("pane.run_again"));
}

}  // namespace
}  // namespace pitchlab
