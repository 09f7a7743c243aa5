#include "app/figure/figure_json.hpp"
#include "app/ui/widgets/painter.hpp"
#include "app/view/traffic/traffic_board.hpp"
#include "core/scene/scene_file.hpp"
#include "tests/app/ui/window_driver.hpp"

namespace pitchlab {
namespace {

constexpr std::string_view kTwoTransposes = R"json({"format": 1, "source": [
  "__global__ void naive(const int* in, int* out) {",
  "  out[threadIdx.x*32 + threadIdx.y] = in[threadIdx.y*32 + threadIdx.x];",
  "}",
  "__global__ void tiled(const int* in, int* out) {",
  "  __shared__ int tile[32][1 << 5];",
  "  tile[threadIdx.y][threadIdx.x] = in[threadIdx.y*32 + threadIdx.x];",
  "  __syncthreads();",
  "  out[threadIdx.y*32 + threadIdx.x] = tile[threadIdx.x][threadIdx.y];",
  "}"], "steps": [
  {"call": "cudaMalloc", "name": "in", "type": "int", "size": 4096},
  {"call": "cudaMalloc", "name": "out", "type": "int", "size": 4096},
  {"call": "cudaMemset", "devPtr": "in", "value": 0, "count": 4096},
  {"call": "launch", "kernel": "naive", "grid": [1], "block": [32, 32], "args": ["in", "out"]},
  {"call": "launch", "kernel": "tiled", "grid": [1], "block": [32, 32], "args": ["in", "out"]}]})json";

class TrafficWindow : public WindowTest {
 protected:
  void SetUp() override {
    WindowTest::SetUp();
    if (IsSkipped()) return;
    open();
    workspace().open(Document(compiled(must(parseScene(kTwoTransposes)))));
    settle();
  }

  TrafficView& traffic() { return workspace().view().traffic; }

  // All that the picture says, of which nothing may be cut short.
  std::string boardText() {
    Picture picture = newPicture();
    drawTrafficBoard(picture, subject(), traffic(), workbench().canvasBox());
    EXPECT_EQ(picture.cutTexts(), 0);
    std::string text;
    for (const TextBox& each : picture.textBoxes()) text += each.text + "\n";
    return text;
  }
};

TEST_F(TrafficWindow, RowsChooseTheRequestAndLaunchesStandSideBySide) {
  click("traffic.open");
  EXPECT_THAT(boardText(), AllOf(HasSubstr("a 32-way conflict"), HasSubstr("tile[0][0], tile[1][0] … tile[31][0]")));
  EXPECT_GT(screenshot().count(workbench().canvasBox(), theme().width), 500);
  click("traffic/globalLoad/6");
  EXPECT_THAT(boardText(), HasSubstr("128 B from 4 sectors: 100% used"));

  click("traffic.launch/4");
  click("traffic/globalStore");
  EXPECT_THAT(boardText(), AllOf(HasSubstr("from 32 sectors: 12% used"), HasSubstr("from 4 sectors")));
  FigureSpec spec;
  spec.traffic = trafficAsShown(subject(), traffic());
  EXPECT_EQ(figureToJson(spec).dump(), R"({"traffic":{"access":"globalStore","steps":[4]}})");
  EXPECT_EQ(figureFromJson(figureToJson(spec)), spec);

  press(ImGuiKey_Escape);
  EXPECT_TRUE(shows("traffic.open"));
}

TEST_F(TrafficWindow, AScenesFixPadsItsTile) {
  click("traffic.open");
  click("fix/bank-conflict");
  EXPECT_EQ(scene().source.at(4), "  __shared__ int tile[32][(1 << 5) + 1];");
  EXPECT_THAT(subject().findings(), IsEmpty());
  EXPECT_THAT(boardText(), HasSubstr("1 wavefront: no conflict"));
}

}  // namespace
}  // namespace pitchlab
