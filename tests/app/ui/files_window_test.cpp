#include "core/base/files.hpp"
#include "core/formats/scene_saving.hpp"
#include "core/scene/scene_file.hpp"
#include "tests/app/ui/window_driver.hpp"

namespace pitchlab {
namespace {

class FilesWindow : public WindowTest {
 protected:
  void SetUp() override {
    WindowTest::SetUp();
    if (IsSkipped()) return;
    open();
    enter("field/height", "3");
  }
  void answerDialog(ImGuiKeyChord key, const std::string& path) {
    press(ImGuiMod_Ctrl | key);
    type(path);
    press(ImGuiKey_Enter);
  }

  TemporaryFolder folder;
};

TEST_F(FilesWindow, SavesAndOpensAgain) {
  answerDialog(ImGuiKey_S, folder / "矩阵 1");
  EXPECT_TRUE(must(loadScene(folder / "矩阵 1.json", testCompiler())) == scene());
  enter("field/height", "4");
  press(ImGuiMod_Ctrl | ImGuiKey_S);
  open();
  answerDialog(ImGuiKey_O, folder / "矩阵 1.json");
  EXPECT_EQ(argument("height"), "4");
  EXPECT_TRUE(isAbout(colourOf(1, {1, 5}), theme().emptyCell));
}

TEST_F(FilesWindow, AsksBeforeReplacingAScene) {
  writeFile(folder / "taken.json", sceneJson(""));
  answerDialog(ImGuiKey_S, folder / "taken.json");
  EXPECT_EQ(must(readFile(folder / "taken.json")), sceneJson(""));
  click("dialog.save");
  EXPECT_TRUE(must(loadScene(folder / "taken.json", testCompiler())) == scene());
}

TEST_F(FilesWindow, NeverReplacesAFileOfAnotherKind) {
  writeFile(folder / "taken.json", "precious");
  answerDialog(ImGuiKey_S, folder / "taken.json");
  click("dialog.save");
  EXPECT_EQ(must(readFile(folder / "taken.json")), "precious");
  EXPECT_TRUE(workspace().document().hasUnsavedChanges());
}

TEST_F(FilesWindow, FollowsAFileThatAnEditorChanges) {
  answerDialog(ImGuiKey_S, folder / "mine.json");
  Scene edited = scene();
  edited.title = "From the editor";
  must(saveScene(edited, folder / "mine.json"));
  press(ImGuiMod_Ctrl | ImGuiKey_S);
  EXPECT_EQ(scene().title, "From the editor");
  EXPECT_EQ(must(loadScene(folder / "mine.json", testCompiler())).title, "From the editor");

  writeFile(folder / "mine.json", "{\"half typed");
  press(ImGuiMod_Ctrl | ImGuiKey_S);
  EXPECT_EQ(must(readFile(folder / "mine.json")), "{\"half typed");
  EXPECT_THAT(must(workspace().notice).text, HasSubstr("was not opened"));
}

TEST_F(FilesWindow, AsksWhenBothItAndTheFileHaveChanged) {
  answerDialog(ImGuiKey_S, folder / "mine.json");
  enter("field/height", "4");
  const Scene own = scene();
  writeFile(folder / "mine.json", sceneJson(""));
  press(ImGuiMod_Ctrl | ImGuiKey_S);
  EXPECT_EQ(must(readFile(folder / "mine.json")), sceneJson(""));
  click("conflict.reload");
  EXPECT_THAT(scene().steps, IsEmpty());
  click("bar.undo");
  EXPECT_TRUE(scene() == own);

  writeFile(folder / "mine.json", "changed again");
  press(ImGuiMod_Ctrl | ImGuiKey_S);
  click("conflict.overwrite");
  EXPECT_TRUE(must(loadScene(folder / "mine.json", testCompiler())) == own);
}

TEST_F(FilesWindow, ABadFileLeavesTheOpenSceneAlone) {
  writeFile(folder / "bad.json", sceneJson("{'call': 'cudaMalloc', 'name': 'd', 'type': 'int', 'size': '1/0'}"));
  const Scene before = scene();
  answerDialog(ImGuiKey_O, folder / "bad.json");
  EXPECT_TRUE(shows("dialog.open"));
  click("dialog.cancel");
  workbench().openFile(folder / "bad.json");
  EXPECT_THAT(must(workspace().notice).text,
              HasSubstr("bad.json was not opened: step 1 (cudaMalloc): size: division by zero"));
  EXPECT_TRUE(scene() == before);
  EXPECT_TRUE(workspace().document().canUndo());
}

TEST_F(FilesWindow, AsksBeforeOpeningOverUnsavedWork) {
  writeFile(folder / "empty.json", sceneJson(""));
  answerDialog(ImGuiKey_O, folder / "empty.json");
  click("dialog.cancel");
  EXPECT_EQ(argument("height"), "3");
  answerDialog(ImGuiKey_O, folder / "empty.json");
  click("unsaved.discard");
  EXPECT_THAT(scene().steps, IsEmpty());
  EXPECT_EQ(workbench().subject(), nullptr);
}

TEST_F(FilesWindow, AsksBeforeQuittingEvenFromTheOtherTab) {
  click("tab.texture");
  press(ImGuiMod_Ctrl | ImGuiKey_Q);
  EXPECT_FALSE(workbench().files().hasQuit());
  click("unsaved.save");
  type(folder / "kept.json");
  press(ImGuiKey_Enter);
  EXPECT_EQ(must(loadScene(folder / "kept.json", testCompiler())).steps.back().field("height"), "3");
  EXPECT_TRUE(workbench().files().hasQuit());
}

TEST_F(FilesWindow, StartingAgainInOneTabLeavesTheOthersDrawingAlone) {
  click("tool.brush");
  click(cell(0, {0, 0}));
  click("tab.texture");
  click("bar.new");
  click("editing.new_scene");
  EXPECT_EQ(row("src", 0), "0 0 0 0 0 0 0 5 0 0 0 0");
  click("tab.copy");
  EXPECT_EQ(row("src", 0), "7 0 0 0 0 0 0 5 0 0 0 0");
}

TEST_F(FilesWindow, EditingAndSavingKeepsUnknownFields) {
  Scene foreign = startingCopyScene();
  foreign.unknown.push_back({"", "lesson", "[1,2]"});
  foreign.steps.back().unknown.push_back({"", "hint", "\"x\""});
  must(saveScene(foreign, folder / "foreign.json"));
  open({.file = folder / "foreign.json", .backends = testBackends(BackendChoice::Model)});
  choose("call", "cuMemcpy2D");
  click("bar.save");
  EXPECT_THAT(must(readFile(folder / "foreign.json")),
              AllOf(HasSubstr("cuMemcpy2D"), HasSubstr(R"("lesson": [1,2])"), HasSubstr(R"("hint": "x")")));
}

}  // namespace
}  // namespace pitchlab
