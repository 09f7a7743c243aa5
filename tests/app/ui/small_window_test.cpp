#include "app/ui/widgets/painter.hpp"
#include "app/ui/widgets/widgets.hpp"
#include "tests/app/ui/window_driver.hpp"

namespace pitchlab {
namespace {

using SmallWindow = WindowTest;

TEST_F(SmallWindow, EachTabHasLegibleCellsAndAllOfItsButtons) {
  open({.file = {}, .backends = testBackends(BackendChoice::Model)}, 1024, 768);
  for (const auto& [tab, least] : {std::pair("tab.copy", 25), {"tab.texture", 17}, {"tab.kernel", 25}}) {
    click(tab);
    EXPECT_GE(stage().frames[0].grid.cellSize.x, least) << tab;
    EXPECT_LE(placeOf("view.fit").right, 1024) << tab;
    EXPECT_LE(placeOf("steps.delete").right, placeOf("sidebar").right) << tab;
  }
}

TEST_F(SmallWindow, CellsGrowSidewaysForTheirNumbers) {
  open({.file = "assets/lessons/13-texture-coordinates.json", .backends = testBackends(BackendChoice::Model)});
  for (int page = 0; page < 8; ++page) {
    Picture picture = newPicture();
    drawStage(picture, subject(), workspace().view(), stage());
    std::vector<std::string> texts;
    for (const TextBox& each : picture.textBoxes()) texts.push_back(each.text);
    EXPECT_THAT(texts, testing::AllOf(testing::Contains("89"), testing::Not(testing::Contains("…")))) << page;
    press(ImGuiKey_PageDown);
  }
}

}  // namespace
}  // namespace pitchlab
