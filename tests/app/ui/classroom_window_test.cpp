#include <imgui_internal.h>

#include "core/base/files.hpp"
#include "tests/app/ui/window_driver.hpp"

namespace pitchlab {
namespace {

class ClassroomWindow : public WindowTest {
 protected:
  void openRemembering() {
    open({.file = {}, .backends = testBackends(BackendChoice::Model), .settings = folder / "new/settings.json"});
  }
  Classroom& classroom() { return workbench().classroom(); }
  LessonPlayer& player() {
    if (classroom().player() == nullptr) throw std::runtime_error("no lesson is open");
    return *classroom().player();
  }
  void start(const std::string& id) {
    click("course.open");
    click("course/" + id);
  }
  void goToPrediction() {
    while (player().prediction() == nullptr) press(ImGuiKey_PageDown);
  }

  TemporaryFolder folder;
};

TEST_F(ClassroomWindow, TheTourIsOfferedOnceAndPointsAtControlsThatExist) {
  openRemembering();
  click("course.tour");
  for (size_t page = 0; page < 6; ++page) {
    const std::string control = player().page()->pointsAt;
    EXPECT_TRUE(control.empty() || shows(control)) << control;
    click("lesson.next");
  }
  EXPECT_TRUE(shows("course/01-host-and-device"));
  openRemembering();
  EXPECT_FALSE(shows("course.tour"));
}

TEST_F(ClassroomWindow, APredictionHidesTheResultAndJudgesTheMarkedCells) {
  open();
  start("07-bytes-or-elements");
  goToPrediction();
  EXPECT_TRUE(isAbout(colourOf(1, {0, 0}), theme().hovered));
  EXPECT_FALSE(shows("fix/size-in-elements"));
  for (int column = 0; column < 7; ++column) click(cell(1, {column, 0}));
  EXPECT_EQ(must(player().verdictOnGuess(subject())).text, "✗ You found 6 of 6 cells, and marked 1 others.");
  click(cell(1, {6, 0}));
  click("lesson.next");
  EXPECT_TRUE(must(player().verdictOnGuess(subject())).hasPassed);
  EXPECT_TRUE(shows("fix/size-in-elements"));
}

TEST_F(ClassroomWindow, AChallengeIsCheckedAndProgressIsRemembered) {
  openRemembering();
  start("05-left-columns");
  press(ImGuiKey_PageDown);
  openRemembering();
  start("05-left-columns");
  EXPECT_EQ(player().index(), 1U);
  player().goTo(player().lesson().pages.size());
  settle();
  EXPECT_TRUE(shows("lesson.goal"));
  click("lesson.check");
  EXPECT_FALSE(must(player().judgement()).hasPassed);
  EXPECT_FALSE(shows("fix/wrong-pitch"));
  while (player().hintsGiven < player().challenge()->hints.size()) click("lesson.hint");
  EXPECT_TRUE(shows("fix/wrong-pitch"));
  click("lesson.solution");
  click("lesson.check");
  EXPECT_TRUE(must(player().judgement()).hasPassed);
  click("lesson.reset");
  EXPECT_TRUE(scene() == player().challenge()->start);
  openRemembering();
  EXPECT_THAT(workbench().settings().solved, ElementsAre("05-left-columns"));
}

TEST_F(ClassroomWindow, AChallengeOnAnEarlierStepShowsItsResultBesideTheGoal) {
  open();
  start("16-address-modes");
  player().goTo(player().lesson().pages.size());
  settle();
  EXPECT_TRUE(shows("lesson.yours"));
  EXPECT_NE(hexOf(*player().attempt(), "out"), hexOf(*player().goal(), "out"));
  player().showSolution();
  settle();
  EXPECT_EQ(hexOf(*player().attempt(), "out"), hexOf(*player().goal(), "out"));
}

TEST_F(ClassroomWindow, APredictedNumberHidesTheTrafficUntilItIsRevealed) {
  open();
  start("17-coalescing");
  goToPrediction();
  EXPECT_FALSE(shows("traffic.close"));
  player().guess = "4";
  EXPECT_FALSE(must(player().verdictOnGuess(subject())).hasPassed);
  player().guess = "8";
  click("lesson.next");
  EXPECT_TRUE(shows("traffic.close"));
  EXPECT_TRUE(must(player().verdictOnGuess(subject())).hasPassed);
}

TEST_F(ClassroomWindow, APageGoesToItsMomentAndItsNumbersStayThere) {
  open();
  start("21-reduction");
  goToPrediction();
  click("lesson.next");
  InsideView& inside = workbench().workspace().view().threads.inside;
  EXPECT_EQ(inside.line(), 9);
  inside.moment = 0;
  settle();
  player().guess = "9";
  EXPECT_TRUE(must(player().verdictOnGuess(subject())).hasPassed);
}

TEST_F(ClassroomWindow, ALessonAsksBeforeItReplacesUnsavedWork) {
  open();
  enter("field/height", "3");
  start("04-pitch");
  click("dialog.cancel");
  EXPECT_EQ(classroom().player(), nullptr);
  EXPECT_EQ(argument("height"), "3");
}

TEST_F(ClassroomWindow, AClickerGoesThroughAReorderedPlaylist) {
  open();
  press(ImGuiKey_F2);
  click("course.up/07-bytes-or-elements");
  click("course.present");
  EXPECT_FALSE(shows("bar.save"));
  EXPECT_EQ(player().id(), "03-one-line-of-bytes");
  player().goTo(player().lesson().pages.size());
  press(ImGuiKey_PageDown);
  EXPECT_TRUE(scene() == player().challenge()->solution);
  press(ImGuiKey_PageDown);
  EXPECT_EQ(player().id(), "07-bytes-or-elements");
  press(ImGuiKey_Escape);
  EXPECT_TRUE(shows("bar.save"));
}

TEST_F(ClassroomWindow, APresenterCanHideEachResultDragAndTryAMistake) {
  open();
  press(ImGuiKey_F5);
  EXPECT_GT(ImGui::GetIO().DisplayFramebufferScale.x, 1.1);
  drag(cell(0, {2, 2}), cell(0, {4, 2}));
  EXPECT_EQ(row("dst", 1), "9 9 9 0 0 5 . .");
  EXPECT_TRUE(shows("trial.menu"));
  press(ImGuiKey_PageUp);
  press(ImGuiKey_Period);
  press(ImGuiKey_PageDown);
  press(ImGuiKey_PageDown);
  EXPECT_TRUE(isAbout(colourOf(1, {1, 1}), theme().hovered));
  press(ImGuiKey_PageDown);
  EXPECT_TRUE(isAbout(colourOf(1, {1, 1}), theme().highValue));
}

TEST_F(ClassroomWindow, LanguageThemeAndSizeApplyAtOnceAndLast) {
  openRemembering();
  enter("field/width", "6");
  press(ImGuiMod_Ctrl | ImGuiKey_Minus);
  click("settings.open");
  choose("settings.theme", "Dark");
  choose("settings.language", "繁體中文");
  EXPECT_THAT(subject().findings().front().message, HasSubstr("位元組"));
  openRemembering();
  EXPECT_EQ(language(), Language::TraditionalChinese);
  EXPECT_FLOAT_EQ(ImGui::GetIO().DisplayFramebufferScale.x, 0.9F);
  const Colour corner = screenshot().at({2, 2});
  const ThemeScope dark("dark");
  EXPECT_TRUE(isAbout(corner, theme().panel));
}

TEST_F(ClassroomWindow, DamagedSettingsFallBackOneByOne) {
  writeFile(folder / "s.json", R"({"theme": 7, "zoom": 1e99, "solved": ["a"], "pages": [], "later": 1})");
  const Settings settings = loadSettings(folder / "s.json");
  EXPECT_EQ(std::tuple(settings.theme, settings.zoom, settings.solved.size()), std::tuple("light", 2.0, 1U));
  must(saveSettings(settings, settings, folder / "s.json"));
  EXPECT_THAT(must(readFile(folder / "s.json")), HasSubstr("later"));
  writeFile(folder / "s.json", "{\"the");
  EXPECT_TRUE(loadSettings(folder / "s.json") == Settings());
  must(saveSettings(settings, Settings(), folder / "s.json"));
  EXPECT_EQ(must(readFile(folder / "s.json.damaged")), "{\"the");
}

TEST_F(ClassroomWindow, TwoWindowsKeepEachOthersProgress) {
  Settings first;
  first.solved = {"a"};
  first.theme = "dark";
  Settings second;
  second.solved = {"b"};
  must(saveSettings(first, Settings(), folder / "s.json"));
  must(saveSettings(second, Settings(), folder / "s.json"));
  EXPECT_THAT(loadSettings(folder / "s.json").solved, ElementsAre("a", "b"));
  EXPECT_EQ(loadSettings(folder / "s.json").theme, "dark");
}

TEST_F(ClassroomWindow, TheKeyboardAloneDrawsAndReachesButtons) {
  open();
  press(ImGuiKey_B);
  for (const ImGuiKeyChord key : {ImGuiKey_RightArrow, ImGuiKey_RightArrow, ImGuiKey_RightArrow, ImGuiKey_Enter})
    press(ImGuiMod_Ctrl | key);
  EXPECT_EQ(row("src", 0), "0 0 7 0 0 0 0 5 0 0 0 0");
  const auto hasFocus = [&](const char* control) {
    const ImGuiContext& context = *ImGui::GetCurrentContext();
    return context.NavWindow != nullptr &&
           placeOf(control).contains(
               pointOf(ImGui::WindowRectRelToAbs(context.NavWindow, context.NavWindow->NavRectRel[0]).GetCenter()));
  };
  for (int tabs = 0; tabs < 120 && !hasFocus("tab.texture"); ++tabs) press(ImGuiKey_Tab);
  press(ImGuiKey_Space);
  EXPECT_EQ(workspace().tab(), Tab::Texture);
  press(ImGuiKey_F1);
  EXPECT_TRUE(shows("course.close"));
}

TEST_F(ClassroomWindow, ATeacherTurnsTheSceneIntoALesson) {
  open();
  press(ImGuiKey_F2);
  click("course.make");
  enter("author.title", "左半边");
  enter("author.question", "How?");
  enter("author.predict", "dst[1][1]");
  click("author.save");
  type(folder / "mine.json");
  press(ImGuiKey_Enter);
  EXPECT_EQ(player().id(), folder / "mine.json");
  enter("lesson.guess", "9");
  EXPECT_FALSE(classroom().isHidden());
  EXPECT_TRUE(must(player().verdictOnGuess(subject())).hasPassed);
}

TEST(ChineseText, BreaksBetweenCharactersButNotBeforePunctuation) {
  ImGui::CreateContext();
  ImGui::GetIO().DisplaySize = {100, 100};
  ImGui::GetIO().IniFilename = nullptr;
  ImGui::GetIO().BackendFlags |= ImGuiBackendFlags_RendererHasTextures;
  ImGui::NewFrame();
  EXPECT_EQ(brokenAtSpaces("一二三，四", ImGui::CalcTextSize("一二三").x), "一二\n三，四");
  EXPECT_EQ(brokenAtSpaces("is 0.5 or\nso", ImGui::CalcTextSize("is 0.").x), "is\n0.5\nor\nso");
  ImGui::DestroyContext();
}

}  // namespace
}  // namespace pitchlab
