#include "core/base/assets.hpp"
#include "core/base/encoding.hpp"
#include "core/base/files.hpp"
#include "core/formats/scene_saving.hpp"
#include "tests/app/ui/window_driver.hpp"

namespace pitchlab {
namespace {

constexpr std::string_view kProgram = R"(#include <cstdio>
#include "value.h"
__global__ void fill(int* d) { d[threadIdx.x] = VALUE; }
int main() {
  fclose(fopen("ran", "w"));
  int* d;
  cudaMalloc(&d, 5 * sizeof(int));
  fill<<<1, 5>>>(d);
  cudaMemset(d, 0, 5);
}
)";

class Editing : public WindowTest {
 protected:
  void openProgram(std::string_view text = kProgram) {
    writeFile(folder / "my.cu", text);
    writeFile(folder / "value.h", "#define VALUE 7\n");
    openWindow();
    workbench().openFile(folder / "my.cu");
    settle();
    click("running.run");
  }
  void openWindow() {
    open({.file = {}, .backends = testBackends(BackendChoice::Model), .autosave = folder / "unsaved"});
  }
  std::string onDisk(std::string_view name = "my.cu") { return must(readFile(folder / name)); }

  TemporaryFolder folder;
};

TEST_F(Editing, AnotherRunKeepsTheViewThoughStepsShift) {
  openProgram();
  click("program/8");
  enter("threads.thread_index", "2");
  wheel(cell(0, {1, 0}), 2);
  workspace().selection.inspection = Inspection{{bufferNamed(subject().trace().plan, "d"), Bytes(8)}, 1};
  const double zoom = workspace().view().cameras[0].zoom;
  ASSERT_GT(zoom, 1);

  replaceText("= VALUE", "= VALUE + threadIdx.x");
  replaceText("int* d;", "int *e, *d;\n  cudaMalloc(&e, 4); // 多一步");
  EXPECT_EQ(onDisk(), kProgram);
  press(ImGuiKey_F9);
  EXPECT_THAT(onDisk(), HasSubstr("  cudaMalloc(&e, 4); // 多一步\n"));
  EXPECT_EQ(row("d", 0), "7 8 9 10 11");
  EXPECT_EQ(workspace().snapshot()->step, 2);
  EXPECT_EQ(must(workspace().view().threads.picked).thread, 2);
  EXPECT_EQ(workspace().view().cameras[0].zoom, zoom);
  EXPECT_EQ(must(workspace().selection.inspection).cell.buffer, bufferNamed(subject().trace().plan, "d"));
}

TEST_F(Editing, AnErrorIsOnItsLineInAHeaderAndThePictureStays) {
  openProgram();
  click("program/8");
  choose("editing.file", "value.h");
  replaceText("7", "8\nint broken = ;");
  choose("editing.file", "my.cu");
  click("editing.run");
  const auto isMarked = [&](const std::string& line) { return screenshot().count(placeOf(line), theme().alarm) > 0; };
  EXPECT_FALSE(shows("program/8"));
  EXPECT_TRUE(isMarked("program/2"));
  EXPECT_FALSE(isMarked("program/1"));
  EXPECT_EQ(row("d", 0), "7 7 7 7 7");

  replaceText("int broken = ;", " ");
  press(ImGuiMod_Ctrl | ImGuiKey_S);
  EXPECT_EQ(onDisk("value.h"), "#define VALUE 8\n \n");
  EXPECT_EQ(row("d", 0), "8 8 8 8 8");
  EXPECT_FALSE(isMarked("program/2"));
}

TEST_F(Editing, AFixGoesIntoTheFileAndUndoTakesItBack) {
  const std::string text = replaced(kProgram, {{"\n", "\r\n"}});
  openProgram(text);
  // The fix finds its line although that has moved.
  replaceText("int main", "\nint main");
  click("fix/size-in-elements");
  EXPECT_EQ(onDisk(), replaced(text, {{"0, 5)", "0, 5 * sizeof(int))"}, {"int main", "\r\nint main"}}));
  EXPECT_EQ(row("d", 0), "0 0 0 0 0");
  EXPECT_THAT(subject().findings(), IsEmpty());
  press(ImGuiMod_Ctrl | ImGuiKey_Z);
  click("bar.undo");
  click("bar.save");
  EXPECT_EQ(onDisk(), text);

  replaceText("cudaMemset", "/* edited */ cudaMemset");
  click("fix/size-in-elements");
  EXPECT_THAT(must(workspace().notice).text, HasSubstr("edited since the run"));
  EXPECT_EQ(onDisk(), text);
}

TEST_F(Editing, EditsOutlastACrashAndNothingIsOverwrittenOrRunUnasked) {
  openProgram();
  replaceText("= VALUE", "= 5");
  press(ImGuiMod_Ctrl | ImGuiKey_Q);
  EXPECT_TRUE(shows("editing.save"));
  click("dialog.cancel");
  close();

  const std::string theirs = std::string(kProgram) + "// By another editor.\n";
  writeFile(folder / "my.cu", theirs);
  std::filesystem::remove(folder / "ran");
  openWindow();
  click("recovery.recover");
  EXPECT_FALSE(std::filesystem::exists(folder / "ran"));
  click("running.run");
  click("editing.run");
  EXPECT_EQ(onDisk(), theirs);
  click("editing.overwrite");
  EXPECT_EQ(onDisk(), replaced(kProgram, {{"= VALUE", "= 5"}}));

  // A saved recording can be read, but has no file to edit or to run.
  must(saveScene(scene(), folder / "my.json"));
  openWindow();
  EXPECT_FALSE(shows("recovery.recover"));
  workbench().openFile(folder / "my.json");
  settle();
  std::filesystem::remove(folder / "ran");
  EXPECT_TRUE(shows("program/text") && !shows("editing.run"));
  press(ImGuiKey_F9);
  EXPECT_FALSE(std::filesystem::exists(folder / "ran"));
}

TEST_F(Editing, ANewProgramComesFromTheGallery) {
  open();
  click("bar.new");
  click("gallery.open");
  click("gallery.reduction");
  type(folder / "sum");
  press(ImGuiKey_Enter);
  EXPECT_EQ(onDisk("sum.cu"), embeddedFile("assets/gallery/reduction.cu"));
  EXPECT_EQ(row("d_sums", 0), "253 254 255 233");
  EXPECT_GT(placeOf("program/text").height(), 20 * 17);

  const double width = workbench().canvasBox().width();
  const Point edge = placeOf("editing.width").centre();
  drag(edge, edge + Point{100, 0});
  EXPECT_NEAR(workbench().canvasBox().width(), width - 100, 1);
}

TEST_F(Editing, EditTheSourceOpensAColumnWithTheKeyboardInIt) {
  open();
  click("section.names");
  click("arguments.source");
  EXPECT_GT(placeOf("source.text").height(), 20 * 17);
  type("__global__ void k(int* a) {");
  press(ImGuiKey_Enter);
  type("a[0] = a[1];");
  press(ImGuiKey_Enter);
  type("}");
  EXPECT_THAT(scene().source, ElementsAre("__global__ void k(int* a) {", "  a[0] = a[1];", "}"));

  // The editor's keys are not the window's.
  const std::vector<Step> steps = scene().steps;
  press(ImGuiMod_Ctrl | ImGuiKey_UpArrow);
  press(ImGuiKey_UpArrow);
  press(ImGuiKey_Home);
  press(ImGuiKey_Tab);
  EXPECT_TRUE(scene().steps == steps);
  EXPECT_EQ(scene().source.at(1), "    a[0] = a[1];");

  press(ImGuiMod_Ctrl | ImGuiKey_H);
  type("a[");
  click("find.replacement");
  type("a[2 + ");
  click("find.replace_all");
  EXPECT_EQ(scene().source.at(1), "    a[2 + 0] = a[2 + 1];");
  click("find.close");
  press(ImGuiMod_Ctrl | ImGuiKey_Z);
  EXPECT_EQ(scene().source.at(1), "    a[0] = a[1];");
}

}  // namespace
}  // namespace pitchlab
