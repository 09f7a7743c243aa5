#include "app/view/hover.hpp"
#include "app/view/texture/probe.hpp"
#include "core/document/subject_running.hpp"
#include "core/edit/bench.hpp"
#include "core/edit/timeline.hpp"
#include "core/formats/code_out/code.hpp"
#include "core/scene/scene_file.hpp"
#include "tests/support/recordings.hpp"
#include "tests/support/scenes.hpp"

namespace pitchlab {
namespace {

using testing::Contains;
using testing::Not;

constexpr Box kBox{0, 0, 980, 490};

Subject subjectOf(const Scene& scene, Coordinate probe = {}, bool allModes = false) {
  return must(runSubject({scene, scene.steps.size() - 1, probe, allModes}, testBackends(BackendChoice::Model)));
}

Picture pictureOf(const Subject& subject, const View& view = {}) {
  Picture picture([](std::string_view text, const TextStyle& style) {
    return static_cast<double>(text.size()) * style.size * 0.52;
  });
  drawStage(picture, subject, view, layOutStage(subject, view, kBox));
  return picture;
}

std::vector<std::string> textsOf(const Picture& picture) {
  std::vector<std::string> texts;
  for (const Shape& shape : picture.shapes()) {
    if (const auto* text = std::get_if<TextShape>(&shape)) texts.push_back(text->text);
  }
  return texts;
}

Scene copyWith(const std::vector<std::pair<std::string, std::string>>& fields) {
  Scene scene = startingCopyScene();
  for (const auto& [name, text] : fields) scene.steps.back().set(name, text);
  return scene;
}

std::vector<std::string> hoverLines(const Subject& subject, size_t pane, Cell cell) {
  const Stage stage = layOutStage(subject, {}, kBox);
  const Point point = stage.frames[pane].grid.cellBoxOf(subject.panes[pane].matrix().offsetOf(cell)).centre();
  return must(hoverAt(subject, {}, stage, point)).lines;
}

TEST(Picture, LabelsEveryDimension) {
  const Subject subject = subjectOf(copyWith({{"src", "(char*)src + 2*(W*sizeof(float)) + 12"}, {"height", "5"}}));
  EXPECT_THAT(textsOf(pictureOf(subject)),
              testing::IsSupersetOf({"x 12 B", "width 24 B", "y 2", "height 5", "spitch 48 B", "dpitch 512 B"}));
}

TEST(Picture, FoldsLongPaddingAndDrawsShortPaddingToScale) {
  const Subject subject = subjectOf(sceneOf(R"(
      {'call': 'cudaMalloc', 'name': 'a', 'type': 'int', 'size': 192, 'shape': [10, 4], 'rowPitch': 48},
      {'call': 'cudaMallocPitch', 'name': 'b', 'type': 'int', 'width': 40, 'height': 4},
      {'call': 'cudaMemcpy2D', 'dst': 'b', 'dpitch': 512, 'src': 'a', 'spitch': 48, 'width': 40, 'height': 4, 'kind': 'cudaMemcpyDefault'})"));
  const Stage stage = layOutStage(subject, {}, kBox);
  EXPECT_DOUBLE_EQ(stage.frames[0].grid.whole().width(), 12 * stage.frames[0].grid.cellSize.x);
  EXPECT_LT(stage.frames[1].grid.whole().width(), 14 * stage.frames[1].grid.cellSize.x);
}

TEST(Picture, ShowsTheBytesOfAHalfWrittenCell) {
  EXPECT_THAT(textsOf(pictureOf(subjectOf(copyWith({{"width", "7"}})))), AllOf(Contains("10 ??"), Contains("00 ??")));
}

TEST(Picture, ShowsSingleBytesOnlyWhenZoomedIn) {
  const Subject subject = subjectOf(startingCopyScene());
  View view;
  view.radix = Radix::Hex;
  EXPECT_THAT(textsOf(pictureOf(subject, view)), Not(Contains("41")));
  view.cameras[0].zoom = 4;
  EXPECT_THAT(textsOf(pictureOf(subject, view)), testing::IsSupersetOf({"41100000", "10", "41"}));
}

TEST(Picture, SaysHowFarACallOverruns) {
  EXPECT_THAT(textsOf(pictureOf(subjectOf(copyWith({{"dst", "dst + 125"}})))), Contains("12 B past the end"));
}

TEST(Hover, GivesThePartnerAndTheArithmeticFromEitherSide) {
  const Subject subject = subjectOf(copyWith({{"src", "(char*)src + 2*(W*sizeof(float)) + 4"}, {"height", "3"}}));
  EXPECT_THAT(
      hoverLines(subject, 1, {2, 1}),
      ElementsAre("dst[1][2] = 2  ← src[3][3]", "src + (2+1)×48 + 4 + 8 = byte 156", "dst + 1×512 + 8 = byte 520"));
  EXPECT_EQ(hoverLines(subject, 0, {3, 3}).front(), "src[3][3] = 2  → dst[1][2]");
  EXPECT_THAT(hoverLines(subject, 1, {7, 7}),
              ElementsAre("dst[7][7] = never written", "dst + 7×512 + 7×4 = byte 3612", "not part of this copy"));
}

TEST(Hover, DoesNotClaimThatARefusedCallCopied) {
  EXPECT_THAT(hoverLines(subjectOf(copyWith({{"dpitch", "4"}})), 0, {0, 0}), Contains("would go to dst[0][0]"));
}

TEST(Probe, GoesFromTheCoordinateToTheValue) {
  const auto steps = probeSteps(subjectOf(startingTextureScene(), {12.25, 6.5, 0}), Radix::Decimal);
  ASSERT_EQ(steps.size(), 5U);
  EXPECT_THAT(steps[0].lines, ElementsAre("x = 1.0208", "  × 12 = 12.25", "y = 0.8125", "  × 8 = 6.5"));
  EXPECT_THAT(steps[1].lines, ElementsAre("12.25 − 0.5", "  = 11 + 192/256", "6.5 − 0.5", "  = 6 + 0/256"));
  EXPECT_THAT(steps[2].lines, ElementsAre("x: wrap", "  11, 12 → 11, 0", "y: wrap", "  6 (inside)"));
  EXPECT_THAT(steps[3].lines, ElementsAre(" 64/256 × 5  src[6][11]", "192/256 × 0  src[6][0]"));
  EXPECT_THAT(steps[4].lines, ElementsAre("1.25"));
}

TEST(Probe, ShowsWhatClampingDid) {
  Scene scene = startingTextureScene();
  scene.steps[3].set("normalizedCoords", "0");
  const auto steps = probeSteps(subjectOf(scene, {-1.75, 6.5, 0}), Radix::Decimal);
  EXPECT_THAT(steps.at(1).lines, Contains("  = -3 + 192/256"));
  EXPECT_THAT(steps.at(2).lines, testing::IsSupersetOf({"x: wrap, as clamp", "  -3, -2 → 0"}));
}

TEST(Probe, ShowsTheDivisorOfANormalizedReadWhichKeepsTheSourcesColours) {
  const Scene floats = startingTextureScene();
  const Plan plan = must(planScene(floats));
  Bench bench = must(readBench(floats, plan));
  bench.type = {Scalar::UnsignedChar};
  const Subject subject = subjectOf(must(rebuildBench(floats, plan, bench)));
  EXPECT_THAT(probeSteps(subject, Radix::Decimal).at(3).heading, HasSubstr("÷ 255"));
  EXPECT_DOUBLE_EQ(subject.panes[1].range.high, 9.0 / 255);
}

TEST(Picture, GivesFlatMemoryNoPitch) {
  EXPECT_EQ(subjectOf(sceneOf("{'call': 'cudaMalloc', 'name': 'd', 'type': 'int', 'size': 128}")).panes[0].caption,
            "device · int · 16 × 2 · drawn 64 B to a row");
}

TEST(AddressModes, AreEachReallyFetched) {
  Scene scene = startingTextureScene();
  scene.steps[3].set("filterMode", "cudaFilterModePoint");
  scene.steps[4].at = SharedList(std::vector<Coordinate>{{13.5 / 12, 6.5 / 8, 0}, {18.5 / 12, 6.5 / 8, 0}});
  const Subject subject = subjectOf(scene, {}, true);
  std::vector<std::string> results;
  for (const Pane& pane : std::span(subject.panes).subspan(1)) {
    results.push_back(pane.name + " " + rowOf(subject.trace(), subject.plan().buffers[must(pane.buffer)].name, 0));
  }
  EXPECT_THAT(results, ElementsAre("clamp 5 5", "border 3 3", "wrap 9 0", "mirror 5 0"));
}

TEST(Sheet, MarksEachSliceAndTheSlicePitch) {
  const Subject subject = subjectOf(withNewStep({}, {}, 0, callInfo(CallId::CudaMemcpy3D)));
  EXPECT_THAT(textsOf(pictureOf(subject)),
              testing::IsSupersetOf(
                  {"slice pitch 120 B = 5 rows × 24 B", "slice pitch 2560 B = 5 rows × 512 B", "z=2 · +5120 B"}));
}

TEST(MemoryMap, KeepsTheCallsBuffersInSightHoweverManyThereAre) {
  Scene scene = startingCopyScene();
  for (int i = 0; i < 200; ++i)
    scene = withNewStep(scene, must(planScene(scene)), 2, callInfo(i % 2 == 0 ? CallId::Malloc : CallId::CudaMalloc));
  const Subject subject = subjectOf(scene);
  View view;
  view.showsMap = true;
  const MemoryMap map = must(layOutStage(subject, view, kBox).map);
  EXPECT_TRUE(map.chipOf(0) != nullptr && map.chipOf(1) != nullptr);
  EXPECT_EQ(std::ssize(map.chips) + map.areas[0].hidden + map.areas[2].hidden, 202);
  EXPECT_THAT(textsOf(pictureOf(subject, view)),
              testing::IsSupersetOf({"PINNED", "CONSTANT", "ARRAY", "cudaMemcpy2D"}));
}

// The shader trusts these numbers, so they must stay inside the buffer whatever the arguments are.
void expectCellsInsideTheirBuffers(const Subject& subject, const Picture& picture) {
  for (const Shape& shape : picture.shapes()) {
    const auto* cells = std::get_if<CellsShape>(&shape);
    if (cells == nullptr) continue;
    ASSERT_GE(cells->firstByte.count, 0);
    ASSERT_LT(cells->firstByte - cells->firstColumn, subject.contents(cells->buffer).size());
    ASSERT_GT(cells->cellSize.x * cells->cellSize.y, 0);
  }
}

TEST(Picture, CanBeMadeForWildArguments) {
  std::mt19937 random(5);
  int drawn = 0;
  const auto recordings = allRecordings();
  for (size_t i = 0; i < recordings.size() * 4; ++i) {
    const Scene& original = recordings[i % recordings.size()].scene;
    const Scene scene = i < recordings.size() ? original : withWildArguments(original, random);
    if (!planScene(scene)) continue;
    SCOPED_TRACE(sceneToJson(scene));
    const Subject subject = subjectOf(scene, {1.3, -0.2, 0.5}, i % 2 == 0);
    View view;
    view.pointer = Point{static_cast<double>(random() % 980), static_cast<double>(random() % 490)};
    view.showsMap = i % 3 == 0;
    view.litArgument = scene.steps.back().call->parameters.back().slot;
    view.cameras.at(i % 2) = {static_cast<double>(1 + random() % 3), {-70, -50}};
    expectCellsInsideTheirBuffers(subject, pictureOf(subject, view));
    ASSERT_FALSE(subject.account.empty());
    std::string call(scene.steps.back().call->name);
    if (subject.launch() != nullptr) call = subject.launch()->isCooperative ? "cudaLaunchKernelEx" : "<<<";
    ASSERT_THAT(plainText(subject.diagnosis->listing.steps.back()), HasSubstr(call));
    ++drawn;
  }
  EXPECT_GT(drawn, 2000);
}

}  // namespace
}  // namespace pitchlab
