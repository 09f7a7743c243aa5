#include "app/view/hover.hpp"
#include "app/view/inside/told_trail.hpp"
#include "core/analysis/compare/cell_comparison.hpp"
#include "core/analysis/stepping/thread_state.hpp"
#include "core/base/assets.hpp"
#include "core/base/encoding.hpp"
#include "core/base/files.hpp"
#include "core/engine/kernel/traffic/launch_traffic.hpp"
#include "tests/app/ui/window_driver.hpp"

namespace pitchlab {
namespace {

class InsideWindow : public WindowTest {
 protected:
  void openProgram(const std::string& text) {
    writeFile(folder / "my.cu", text);
    open();
    workbench().openFile(folder / "my.cu");
    settle();
    click("running.run");
  }

  const InsideView& inside() { return workspace().view().threads.inside; }
  std::string currentLine() { return scene().source.at(static_cast<size_t>(inside().line()) - 1); }
  Point sharedCell(size_t frame, Cell which) {
    const Stage shown = stage();
    const Grid& grid = shown.shared.at(frame).grid;
    return grid.cellBoxOf(grid.pane->matrix().offsetOf(which)).centre();
  }
  std::vector<std::string> tooltipAt(Point point) {
    return must(hoverAt(subject(), workspace().view(), stage(), point)).lines;
  }

  // Of the thread in focus.
  std::vector<std::string> accesses() {
    const Places places{subject(), *inside().block};
    std::vector<std::string> names;
    for (const MemoryEvent* event :
         threadStateAt(places, inside().shownMoment(), workspace().view().threads.focus().thread).accesses)
      names.push_back(places.nameOf(event->place()));
    return names;
  }

  TemporaryFolder folder;
};

TEST_F(InsideWindow, AWrongIndexIsFoundSteppedToAndMended) {
  const std::string right(embeddedFile("assets/gallery/matrix_product.cu"));
  openProgram(replaced(right, {{"b[(start + ty) * N + col]", "b[col * N + start + ty]"}}));
  ASSERT_NE(subject().comparison(), nullptr);
  EXPECT_EQ(subject().comparison()->wrong, 244);
  EXPECT_EQ(subject().diagnosis->worstAt(subject().request.step), Severity::Error);

  // The first wrong cell stems from a row of b, where it should from a column.
  click("comparing.first_wrong");
  EXPECT_THAT(currentLine(), HasSubstr("c[row * N + col] = sum"));
  ASSERT_NE(inside().trail, nullptr);
  ASSERT_EQ(inside().trail->rows.size(), 5);
  EXPECT_EQ(inside().trail->rows[4].cells, "d_b[0], [1] … [15]");
  click("inside.trail_row/4");
  EXPECT_THAT(currentLine(), HasSubstr("tileB[ty][tx] = b[col"));
  enter("threads.thread_index", "0, 1");
  EXPECT_THAT(accesses(), ElementsAre("d_b[1]", "tileB[1][0]"));

  replaceText("b[col * N + start + ty]", "b[(start + ty) * N + col]");
  press(ImGuiKey_F9);
  EXPECT_EQ(must(readFile(folder / "my.cu")), right);
  EXPECT_TRUE(subject().comparison()->isClean());
  EXPECT_NE(subject().diagnosis->worstAt(subject().request.step), Severity::Error);
  EXPECT_FALSE(shows("comparing.first_wrong"));
  // The view is where it was.
  EXPECT_THAT(accesses(), ElementsAre("d_b[16]", "tileB[1][0]"));
}

TEST_F(InsideWindow, ATransposeGoesFrom32WayConflictsToNone) {
  openProgram(R"(__global__ void transpose(const float* in, float* out) {
  __shared__ float tile[32][32];
  int x = threadIdx.x, y = threadIdx.y, left = blockIdx.x * 32, top = blockIdx.y * 32;
  tile[y][x] = in[(top + y) * 64 + left + x];
  __syncthreads();
  out[(left + y) * 64 + top + x] = tile[x][y];
}
float h[64 * 64];
int main() {
  for (int i = 0; i < 64 * 64; ++i) h[i] = i;
  float *in, *out;
  cudaMalloc(&in, sizeof h);
  cudaMalloc(&out, sizeof h);
  cudaMemcpy(in, h, sizeof h, cudaMemcpyHostToDevice);
  transpose<<<dim3(2, 2), dim3(32, 32)>>>(in, out);
  cudaMemcpy(h, out, sizeof h, cudaMemcpyDeviceToHost);
}
)");
  const auto wavefronts = [&] { return subject().report()->traffic->totalOf(TrafficKind::SharedLoad); };
  const std::string result = hexOf(subject().trace(), "out");
  EXPECT_EQ(wavefronts().count, 32 * wavefronts().ideal);
  click("heat/6");
  EXPECT_TRUE(workspace().view().traffic.isOpen);

  click("fix/bank-conflict");
  EXPECT_THAT(must(readFile(folder / "my.cu")), HasSubstr("tile[32][3"));
  EXPECT_EQ(wavefronts().count, wavefronts().ideal);
  EXPECT_THAT(subject().findings(), IsEmpty());
  EXPECT_EQ(hexOf(subject().trace(), "out"), result);
  click("traffic.close");
  EXPECT_EQ(stage().shared.at(0).declaration, "float tile[32][33]");
}

TEST_F(InsideWindow, TilesFillAndEmptyWithTheSteps) {
  openProgram(std::string(embeddedFile("assets/gallery/matrix_product.cu")));
  EXPECT_THAT(tooltipAt(sharedCell(0, {5, 3})),
              ElementsAre("tileA[3][5] = 4", HasSubstr("thread (5, 3)"), HasSubstr("d_a[61]")));
  moveTo(sharedCell(0, {5, 3}));
  EXPECT_GT(screenshot().count(cellBox(0, {13, 3}).grown(3), theme().highlight), 0);

  click("inside.enter");
  EXPECT_THAT(tooltipAt(sharedCell(0, {5, 3})), ElementsAre("tileA[3][5] = not written yet"));
  EXPECT_THAT(tooltipAt(cell(2, {1, 1})).front(), "d_c[17] = not written yet");
  click("inside.barrier_on");
  EXPECT_THAT(currentLine(), HasSubstr("__syncthreads"));
  EXPECT_THAT(tooltipAt(sharedCell(0, {5, 3})).back(), HasSubstr("d_a[53]"));
  press(ImGuiKey_LeftArrow);
  press(ImGuiKey_LeftArrow);
  EXPECT_THAT(currentLine(), HasSubstr("tileA[ty][tx] ="));
  EXPECT_THAT(tooltipAt(sharedCell(1, {0, 0})), ElementsAre("tileB[0][0] = not written yet"));

  click(sharedCell(0, {5, 3}));
  EXPECT_THAT(accesses(), ElementsAre("d_a[53]", "tileA[3][5]"));
  enter("threads.block_index", "0, 1");
  EXPECT_THAT(accesses(), ElementsAre("d_a[181]", "tileA[3][5]"));
  const size_t step = workspace().snapshot()->step;
  click("inside.leave");
  EXPECT_TRUE(shows("transport.play"));
  EXPECT_EQ(workspace().snapshot()->step, step);
}

TEST_F(InsideWindow, ARecordingWithoutADebugBuildStillSteps) {
  openProgram(std::string(embeddedFile("assets/gallery/matrix_product.cu")));
  Scene older = scene();
  Recording recording = *older.recording;
  recording.debugBuild.clear();
  older.recording = Shared(recording);
  workspace().startWith(older);
  settle();
  click(cell(2, {0, 0}));
  click("inside.ask");
  EXPECT_FALSE(inside().block->isDebugBuild);
  EXPECT_EQ(stage().shared.at(0).declaration, "float tileA[64]");
  EXPECT_THAT(inside().trail->rows, testing::Contains(testing::Field(&ToldTrail::Row::cells, "d_b[0], [16] … [240]")));
}

}  // namespace
}  // namespace pitchlab
