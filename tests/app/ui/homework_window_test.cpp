#include "app/lesson/homework/grading.hpp"
#include "core/formats/scene_loading.hpp"
#include "tests/app/ui/window_driver.hpp"

namespace pitchlab {
namespace {

class HomeworkWindow : public WindowTest {
 protected:
  void openFile(const std::string& name) {
    open({.file = folder / name, .backends = testBackends(BackendChoice::Model)});
  }
  void saveUnder(const std::string& name) {
    type(folder / name);
    press(ImGuiKey_Enter);
  }
  std::vector<MarkKind> marks() {
    std::vector<MarkKind> kinds;
    for (const SizeMark& mark : workbench().homework().marks()) kinds.push_back(mark.kind);
    return kinds;
  }

  TemporaryFolder folder;
};

TEST_F(HomeworkWindow, AnAssignmentGoesFromTheLecturerThroughAStudentToItsGrade) {
  open();
  const std::vector<Step> solution = scene().steps;
  click("bar.export");
  click("assign.open");
  enter("assign.title", "Half");
  click("assign.task");
  type("Copy the left half.");
  click("assign.make");
  // The file dialog opens with the answer, and takes a few frames to get the keys.
  settle();
  saveUnder("hw.json");

  openFile("hw-students.json");
  EXPECT_EQ(scene().steps.size(), solution.size() - 1);
  click("homework.check");
  EXPECT_EQ(marks(), std::vector{MarkKind::Wrong});
  Scene work = scene();
  work.steps.push_back(solution.back());
  workspace().edit(work);
  settle();
  EXPECT_TRUE(marks().empty());
  press(ImGuiKey_F7);
  EXPECT_EQ(marks(), std::vector{MarkKind::Passed});
  enter("homework.name", "张三");
  click("homework.save");
  saveUnder("mine.json");

  const Assignment assignment = must(readAssignment(must(readSceneFile(folder / "hw.json"))));
  Grade grade;
  gradeFile(assignment, folder / "mine.json", testBackends(BackendChoice::Model),
            [&](const Grade& told) { grade = told; });
  EXPECT_EQ(grade.student, "张三");
  EXPECT_EQ(scoreOf(assignment, grade), 100);
  openFile("mine.json");
  EXPECT_TRUE(shows("homework.check"));
}

TEST_F(HomeworkWindow, SavingDuringALessonKeepsTheLessonThePageAndTheWork) {
  open();
  workbench().classroom().start("05-left-columns");
  settle();
  const size_t challenge = workbench().classroom().player()->lesson().pages.size();
  workbench().classroom().player()->goTo(challenge);
  const Scene start = scene();
  Scene work = start;
  work.steps.back().note = "Mine";
  workspace().edit(work);
  settle();
  click("bar.save");
  saveUnder("mine.json");

  openFile("mine.json");
  LessonPlayer* player = workbench().classroom().player();
  ASSERT_NE(player, nullptr);
  EXPECT_EQ(player->index(), challenge);
  EXPECT_EQ(scene().steps, work.steps);
  click("lesson.reset");
  EXPECT_EQ(scene().steps, start.steps);
}

}  // namespace
}  // namespace pitchlab
