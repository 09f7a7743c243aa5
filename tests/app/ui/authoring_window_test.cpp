#include "app/lesson/course.hpp"
#include "app/ui/shell/top_bar.hpp"
#include "core/base/files.hpp"
#include "tests/app/ui/window_driver.hpp"

namespace pitchlab {
namespace {

constexpr const char* kShipped = "05-left-columns";

class AuthoringWindow : public WindowTest {
 protected:
  Classroom& classroom() { return workbench().classroom(); }
  const LessonEditor& editor() {
    if (classroom().authoring.editor() == nullptr) throw std::runtime_error("no lesson is being edited");
    return *classroom().authoring.editor();
  }
  LessonPlayer& player() {
    if (classroom().player() == nullptr) throw std::runtime_error("no lesson is open");
    return *classroom().player();
  }
  void openCourseAnd(const std::string& control) {
    open();
    click("course.open");
    click(control + "/" + kShipped);
  }
  void retype(const std::string& field, const std::string& text) {
    click(field);
    press(ImGuiMod_Ctrl | ImGuiKey_A);
    type(text);
  }
  void answerFileDialog(const std::string& path) {
    type(path);
    press(ImGuiKey_Enter);
  }

  TemporaryFolder folder;
};

TEST_F(AuthoringWindow, EditsAreSavedWithAllElseAsItWas) {
  openCourseAnd("authoring.edit_row");
  Json wanted = must(LessonSource::of(must(loadSceneOfLesson(kShipped)))).json;
  retype("authoring.text", "Wide {1=2}");
  EXPECT_THAT(editor().checks().of(0)->faults, ElementsAre("2 is 2, not 1"));
  click("authoring.down");
  click("authoring.add_page");
  click("authoring.remove");
  click("authoring.remove");
  click("authoring.undo");
  click("authoring.save");
  answerFileDialog(folder / "mine.json");

  wanted["pages"][0]["text"]["en"] = "Wide {1=2}";
  std::swap(wanted["pages"][0], wanted["pages"][1]);
  EXPECT_EQ(must(LessonSource::of(must(readSceneFile(folder / "mine.json")))).json.dump(), wanted.dump());
  EXPECT_THAT(editor().status, HasSubstr("1 page has faults"));
}

TEST_F(AuthoringWindow, UnsavedEditsOutliveATrialAndAreAskedAbout) {
  openCourseAnd("authoring.edit_row");
  click("authoring.part/2");
  retype("authoring.text", "New");
  click("authoring.play");
  EXPECT_EQ(player().page()->text.get(), "New");
  workbench().files().quit();
  settle();
  click("dialog.cancel");
  EXPECT_FALSE(workbench().files().hasQuit());
  click("authoring.edit");
  click("authoring.close");
  click("dialog.cancel");
  EXPECT_TRUE(editor().hasUnsavedChanges());
  click("authoring.close");
  click("unsaved.discard");
  EXPECT_EQ(classroom().authoring.editor(), nullptr);
  EXPECT_EQ(player().id(), kShipped);
}

TEST_F(AuthoringWindow, UnsavedEditsOutliveACrashUntilTheyAreDiscarded) {
  const WindowOptions options{.file = {}, .backends = testBackends(BackendChoice::Model), .autosave = folder / "kept"};
  open(options);
  click("course.open");
  click(std::string("authoring.edit_row/") + kShipped);
  retype("authoring.text", "New");
  const Json edited = editor().source().json;
  for (int crashes = 0; crashes < 2; ++crashes) {
    open(options);
    click("recovery.recover");
    EXPECT_EQ(editor().source().json, edited);
  }
  click("authoring.close");
  click("unsaved.discard");
  open(options);
  EXPECT_FALSE(shows("recovery.recover"));
}

TEST_F(AuthoringWindow, TheOpenLessonExportsAsSlides) {
  openCourseAnd("course");
  click("bar.export");
  click("slides.export_lesson");
  answerFileDialog(folder / "talk");
  EXPECT_THAT(must(readFile(folder / "talk.html")), HasSubstr(">Reveal</button>"));
}

TEST_F(AuthoringWindow, AnUnsolvedChallengeIsNotSkippedWithoutAsking) {
  openCourseAnd("course");
  player().goTo(player().lesson().pages.size());
  for (const ImGuiKey key : {ImGuiKey_RightArrow, ImGuiKey_PageDown}) {
    press(key);
    click("skipping.stay");
    EXPECT_EQ(player().id(), kShipped);
  }
  click("lesson.next");
  click("skipping.skip");
  EXPECT_NE(player().id(), kShipped);
}

TEST_F(AuthoringWindow, ATextThatIsNoGuessKeepsTheResultHidden) {
  writeFile(folder / "a.json", R"({"format": 1, "steps": [
      {"call": "malloc", "name": "h", "type": "uchar3", "shape": [1, 1], "values": [9, 8, 7]}],
      "lesson": {"title": "t", "question": "q", "pages": [
        {"step": 1, "text": "?", "predict": {"value": "h[0]"}, "answer": "a"}]}})");
  open();
  workbench().openFile(folder / "a.json");
  settle();
  enter("lesson.guess", "9");
  EXPECT_TRUE(classroom().isHidden());
  enter("lesson.guess", "9, 8, 7");
  EXPECT_FALSE(classroom().isHidden());
  EXPECT_TRUE(must(player().verdictOnGuess(subject())).hasPassed);
}

TEST_F(AuthoringWindow, TitlesAndFiguresFollowTheLanguage) {
  openCourseAnd("course");
  click("settings.open");
  choose("settings.language", "简体中文");
  EXPECT_EQ(documentTitle(workspace()), player().lesson().title.get());
  press(ImGuiKey_Escape);
  press(ImGuiMod_Ctrl | ImGuiKey_E);
  click("exporting.format/GIF");
  enter("exporting.delay", "120");
  enter("exporting.name", "slow");
  click("exporting.keep");
  EXPECT_THAT(sceneToJson(scene()), AllOf(HasSubstr(R"("lang":"zh-Hans")"), HasSubstr(R"("delay":120)")));
}

}  // namespace
}  // namespace pitchlab
