#include "app/render/interop.hpp"
#include "tests/window/window_driver.hpp"

namespace pitchlab {
namespace {

class GpuWindow : public WindowTest {
 protected:
  void SetUp() override {
    SKIP_WITHOUT_GPU();
    WindowTest::SetUp();
    if (IsSkipped()) return;
    open({.file = {}, .backend = BackendChoice::Gpu});
    if (const auto interop = checkInterop(); !interop) GTEST_SKIP() << "needs interop: " << interop.error();
  }

  // Covers pitched memory, flat memory, an array and fetched results, with drags in between.
  std::vector<Screenshot> tour(WindowOptions options, Route route) {
    open(std::move(options));
    std::vector<Screenshot> shots;
    const auto shoot = [&] {
      moveTo({1, 1});
      EXPECT_EQ(workbench().shownBuffers().route(), route);
      shots.push_back(screenshot());
    };
    shoot();
    drag(cell(0, {1, 1}), cell(0, {4, 1}));
    shoot();
    click("section.memory");
    choose("source/home", "CUDA array");
    choose("destination/home", "cudaMalloc");
    enter("field/width", "22");
    shoot();
    enter("source/width", "700");
    shoot();
    click("tab.texture");
    click("texture.all_modes");
    shoot();
    return shots;
  }
};

TEST_F(GpuWindow, ADragChangesThePictureThroughInterop) {
  EXPECT_THAT(workbench().badge().text, HasSubstr("CUDA-GL interop · model agrees"));
  EXPECT_TRUE(isAbout(colourOf(1, {1, 6}), theme().highValue));
  drag(cell(0, {2, 2}), cell(0, {4, 2}));
  EXPECT_EQ(workbench().shownBuffers().route(), Route::Interop);
  EXPECT_EQ(subject().trace().steps.back().ranOn, Backend::Gpu);
  EXPECT_TRUE(isAbout(colourOf(1, {1, 6}), theme().lowValue));
}

TEST_F(GpuWindow, InteropReadBackAndTheModelGiveIdenticalPictures) {
  const auto interop = tour({.file = {}, .backend = BackendChoice::Gpu}, Route::Interop);
  const auto readBack = tour({.file = {}, .backend = BackendChoice::Gpu, .avoidInterop = true}, Route::ReadBack);
  EXPECT_THAT(workbench().badge().text, HasSubstr("read-back"));
  const auto model = tour({.file = {}, .backend = BackendChoice::Model}, Route::Model);
  const Box canvas = workbench().canvasBox();
  for (size_t i = 0; i < interop.size(); ++i) {
    EXPECT_EQ(interop[i].countDifferences(readBack[i], canvas), 0) << i;
    EXPECT_EQ(interop[i].countDifferences(model[i], canvas), 0) << i;
    EXPECT_GT(interop[i].countDifferences(interop[(i + 1) % interop.size()], canvas), 1000) << i;
  }
}

TEST_F(GpuWindow, InteropDrawsWhatTheDeviceHoldsAndNotTheHostsCopy) {
  Trace trace = traceOf(scene(), BackendChoice::Gpu);
  std::ranges::fill(trace.buffers[1].contents.bytes(), 0);
  must(workbench().shownBuffers().show(trace, std::vector<BufferId>{0, 1}));
  EXPECT_TRUE(isAbout(colourOf(1, {1, 2}), theme().highValue));

  trace.gpuMemory[1].copyFrom(trace.buffers[1].contents.bytes().data());
  must(workbench().shownBuffers().show(trace, std::vector<BufferId>{0, 1}));
  EXPECT_TRUE(isAbout(colourOf(1, {1, 2}), theme().lowValue));
}

TEST_F(GpuWindow, AStepThatStaysOffTheGpuIsNotShownAsTheGpus) {
  enter("field/spitch", "100");
  EXPECT_EQ(workbench().badge().text, "Step 3 ran on the CPU model only");
  EXPECT_THAT(subject().panes[1].caption, HasSubstr("the model's bytes"));
  click("bar.undo");
  EXPECT_THAT(workbench().badge().text, HasSubstr("model agrees"));
}

}  // namespace
}  // namespace pitchlab
