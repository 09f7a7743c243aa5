#include <thread>

#include "app/view/grid/wrong_cells.hpp"
#include "core/analysis/compare/cell_comparison.hpp"
#include "core/base/assets.hpp"
#include "core/base/files.hpp"
#include "tests/app/ui/window_driver.hpp"

namespace pitchlab {
namespace {

using ComparingWindow = WindowTest;

bool isReddish(Colour colour) { return colour.red > colour.blue + 30; }

TEST_F(ComparingWindow, AWrongProductOpensOnItsWrongCellsAndTurnsClean) {
  const TemporaryFolder folder;
  const std::string right(embeddedFile("assets/gallery/matrix_product.cu"));
  std::string wrong = right;
  wrong.replace(wrong.find("tileB[k][tx]"), 12, "tileB[k][tx == 3 ? 0 : tx]");
  writeFile(folder / "my.cu", wrong);
  open();
  workbench().openFile(folder / "my.cu");
  settle();
  click("running.run");
  ASSERT_NE(subject().comparison(), nullptr);
  EXPECT_EQ(subject().comparison()->wrong, 32);
  EXPECT_FALSE(shows("tool.brush"));
  const size_t launch = subject().request.step;
  EXPECT_EQ(subject().diagnosis->worstAt(launch), Severity::Error);
  EXPECT_TRUE(isReddish(colourOf(2, {3, 9})));
  EXPECT_FALSE(isReddish(colourOf(2, {5, 9})));

  // From the host's copy, the way leads back to the launch.
  workspace().showStep(launch + 2);
  settle();
  EXPECT_THAT(must(hoverAt(subject(), workspace().view(), stage(), cell(1, {3, 0}))).lines,
              testing::Contains(HasSubstr("expected ")));
  click("comparing.first_wrong");
  settle();
  EXPECT_EQ(subject().request.step, launch);
  EXPECT_EQ(workspace().view().threads.picked, (ThreadId{0, 3}));
  EXPECT_EQ(must(workspace().view().threads.inside.question).cell.offset, Bytes(12));

  writeFile(folder / "my.cu", right);
  for (int look = 0; look < 1000 && !subject().comparison()->isClean(); ++look) {
    std::this_thread::sleep_for(std::chrono::milliseconds(50));
    settle();
    ASSERT_NE(subject().comparison(), nullptr);
  }
  EXPECT_THAT(subject().account,
              testing::Contains(testing::Field(&Remark::text, HasSubstr("All 256 cells of c agree"))));
  click("comparing.end");
  click("comparing.offer");
  EXPECT_TRUE(subject().comparison()->isClean());
}

TEST_F(ComparingWindow, OneWrongCellShowsInAMillion) {
  open();
  workspace().open(
      Document(sceneOf("{'call': 'malloc', 'name': 'h', 'type': 'int', 'shape': [1024, 1024], 'values': 0}")));
  settle();
  click("view.menu");
  click("comparing.open");
  enter("comparing.expression", "x == 701 && y == 333");
  if (shows("comparing.start")) click("comparing.start");
  EXPECT_EQ(subject().comparison()->wrong, 1);
  EXPECT_TRUE(isReddish(screenshot().at(cell(0, {701, 333}))));
  EXPECT_FALSE(isReddish(screenshot().at(cell(0, {601, 333}))));
}

TEST_F(ComparingWindow, TheColourRangeCanBeSet) {
  open();
  const Colour darkest = colourOf(0, {2, 1});
  click("view.menu");
  enter("range.high", "900");
  EXPECT_EQ(subject().panes[1].range, (ValueRange{0, 900}));
  enter("range.low", "901");
  EXPECT_EQ(subject().panes[1].range, (ValueRange{0, 900}));
  EXPECT_GT(colourOf(0, {2, 1}).red, darkest.red + 100);
  click("range.automatic");
  EXPECT_EQ(subject().panes[1].range, (ValueRange{0, 9}));
}

}  // namespace
}  // namespace pitchlab
