#include <random>
#include "app/sharing/link.hpp"
#include "core/engine/module/precompiled.hpp"
#include "core/scene/scene_file.hpp"
#include "tests/app/ui/window_driver.hpp"

namespace pitchlab {
namespace {

class LinkWindow : public WindowTest {
 protected:
  void SetUp() override {
    WindowTest::SetUp();
    if (!IsSkipped()) open();
  }

  std::string copyLink() {
    press(ImGuiMod_Ctrl | ImGuiKey_K);
    return ImGui::GetClipboardText();
  }
  void openLink(const std::string& address) { open({.file = address, .backends = testBackends()}); }

  TemporaryFolder folder;
};

TEST_F(LinkWindow, ALinkBringsBackTheSceneAndHowItWasSeen) {
  enter("field/height", "3");
  moveTo(cell(0, {2, 2}));
  press(ImGuiKey_H);
  wheel(cell(0, {2, 2}), 4);
  const Scene edited = scene();
  const double cellSize = cellBox(0, {2, 2}).width();
  const std::string address = copyLink();
  EXPECT_THAT(address, testing::StartsWith(std::string(kLocalSite) + "#"));
  openLink(address);
  EXPECT_TRUE(scene() == edited);
  EXPECT_EQ(workspace().view().radix, Radix::Hex);
  EXPECT_NEAR(cellBox(0, {2, 2}).width(), cellSize, cellSize / 4);
  EXPECT_TRUE(stage().frames[0].grid.area.contains(cell(0, {2, 2})));
}

TEST_F(LinkWindow, APastedLinkAsksAboutUnsavedWork) {
  const std::string address = copyLink();
  enter("field/height", "3");
  ImGui::SetClipboardText(address.c_str());
  press(ImGuiMod_Ctrl | ImGuiKey_V);
  EXPECT_EQ(argument("height"), "3");
  click("unsaved.discard");
  EXPECT_NE(argument("height"), "3");
}

TEST_F(LinkWindow, ALessonsLinkIsShortAndLeadsToItsPage) {
  openLink("https://example.org/#lesson=05-left-columns&page=2");
  EXPECT_EQ(workbench().classroom().player()->index(), 1);
  EXPECT_EQ(copyLink(), std::string(kLocalSite) + "#lesson=05-left-columns&page=2");
}

TEST_F(LinkWindow, LinksLeadToTheSiteInTheSettings) {
  click("settings.open");
  enter("link.site", "example.org/lab/");
  press(ImGuiKey_Escape);
  EXPECT_THAT(copyLink(), testing::StartsWith("https://example.org/lab/#"));
}

TEST_F(LinkWindow, ALongSceneIsOfferedAsAFile) {
  Scene large = sceneOf("{'call': 'malloc', 'name': 'h', 'type': 'unsigned int', 'shape': [200, 200]}");
  std::mt19937 random(1);
  std::vector<double> values(40'000);
  for (double& value : values) value = static_cast<double>(random());
  large.steps[0].values = Values::of(values);
  writeFile(folder / "large.json", sceneToJson(large));
  openLink(folder / "large.json");
  press(ImGuiMod_Ctrl | ImGuiKey_K);
  click("link.save_file");
  type(folder / "sent.json");
  press(ImGuiKey_Enter);
  EXPECT_TRUE(must(readSceneFile(folder / "sent.json")) == scene());
}

TEST_F(LinkWindow, ASavedSceneCarriesItsKernel) {
  press(ImGuiMod_Ctrl | ImGuiKey_3);
  press(ImGuiMod_Ctrl | ImGuiKey_S);
  type(folder / "kernel.json");
  press(ImGuiKey_Enter);
  PrecompiledKernels none({});
  EXPECT_EQ(must(planScene(must(loadScene(folder / "kernel.json", none)))).sourceError, "");
}

}  // namespace

}  // namespace pitchlab
