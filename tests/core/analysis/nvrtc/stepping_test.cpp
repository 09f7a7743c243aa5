#include "core/analysis/stepping/positions.hpp"
#include "core/analysis/stepping/thread_state.hpp"
#include "core/analysis/stepping/value_trail.hpp"
#include "core/document/subject_running.hpp"
#include "core/engine/module/debug_build.hpp"
#include "core/engine/ptx/program.hpp"
#include "tests/support/kernel_scenes.hpp"

namespace pitchlab {
namespace {

using testing::Contains;
using testing::Not;

// One block of a scene's last launch.
struct SteppedBlock {
  explicit SteppedBlock(const Scene& scene, int64_t index = 0)
      : subject(must(runSubject({scene, scene.steps.size() - 1, {}}, testBackends()))),
        block(stepsOfBlock(subject, index, testCompiler())) {}

  size_t at(std::string_view name, int thread = 0) const { return momentNamed(block, name, warpOf(thread)); }

  // Each as "name = value", with a star if the line has changed it.
  std::vector<std::string> variables(std::string_view moment, int thread) const {
    std::vector<std::string> texts;
    for (const ShownVariable& variable : threadStateAt(places, at(moment, thread), thread).variables)
      texts.push_back(variable.name + " = " + variable.value + (variable.hasChanged ? "*" : ""));
    return texts;
  }

  std::vector<std::string> accesses(std::string_view moment, int thread) const {
    std::vector<std::string> texts;
    for (const MemoryEvent* event : threadStateAt(places, at(moment, thread), thread).accesses)
      texts.push_back((event->isWrite ? "write " : "read ") + places.withValue(*event));
    return texts;
  }

  std::string shared(std::string_view moment, size_t array, int64_t word) const {
    const auto [place, scalar] = places.numberAt({true, array, Bytes(4) * word});
    return numberText(scalar, must(block.valueAt(at(moment), place, sizeOf(scalar))), Radix::Decimal);
  }

  std::vector<int> lines(int warp) const {
    std::vector<int> all{block.moments.front().line};
    for (size_t moment = 0; moment + 1 < block.moments.size();)
      all.push_back(block.moments[moment = momentAfter(block, moment, warp, Stride::Line)].line);
    return all;
  }

  std::vector<std::string> trail(std::string_view buffer, int64_t cell) const {
    std::vector<std::string> texts;
    const EventPlace place{false, bufferNamed(subject.plan(), buffer), Bytes(4) * cell};
    for (const TrailStage& stage : trailOf(places, place, at("end"), 1000).stages) {
      int64_t count = 0;
      texts.push_back(std::string(static_cast<size_t>(stage.depth), ' ') + std::to_string(stage.events.front()->line) +
                      (stage.isFaulty ? "! " : ": ") + cellsText(places, stage.events, count));
    }
    return texts;
  }

  Subject subject;
  BlockSteps block;
  Places places{subject, block};
};

// Sums each column of `in` in two tiles of 3 rows.
Scene tiledSums(const std::string& barrier = "__syncthreads();") {
  return kernelScene("const float* in, float* flat, int w",
                     "__shared__ float tile[3][12 + 1];\n"
                     "float sum = 0;\n"
                     "for (int top = 0; top < 6; top += 3) {\n"
                     "  tile[y][x] = in[(top + y) * w + x];\n" +
                         barrier +
                         "\n"
                         "  for (int k = 0; k < 3; ++k)\n"
                         "    sum += tile[k][x];\n"
                         "  __syncthreads();\n"
                         "}\n"
                         "if (y == 0) flat[x] = sum;",
                     "1; 12, 3; in, flat, W");
}

TEST(Stepping, FillsTilesUnderTheirDeclaredShape) {
  const SteppedBlock sums(tiledSums());
  ASSERT_TRUE(sums.block.isDebugBuild);
  EXPECT_EQ(sums.block.arrays.at(1).declaration(), "float tile[3][13]");
  EXPECT_EQ(sums.shared("line 4", 1, 2 * 13 + 11), "undefined");
  // The last thread is in the second warp, and goes through the line with the first.
  EXPECT_EQ(sums.shared("line 5", 1, 2 * 13 + 11), "35");
  EXPECT_EQ(sums.shared("barrier 2", 1, 2 * 13 + 11), "35");
  EXPECT_EQ(sums.shared("barrier 3", 1, 2 * 13 + 11), "71");
  EXPECT_EQ(sums.shared("end", 1, 12), "undefined");
  EXPECT_THAT(sums.accesses("line 5:2", 17), ElementsAre("read in[4][5] = 53", "write tile[1][5] = 53"));
  EXPECT_FALSE(sums.block.differingWrite);
}

TEST(Stepping, GoesByLineAndByBarrierInBothDirections) {
  const SteppedBlock sums(tiledSums());
  EXPECT_THAT(sums.lines(0),
              ElementsAre(1, 3, 4, 5, 6, 7, 8, 7, 8, 7, 8, 7, 9, 4, 5, 6, 7, 8, 7, 8, 7, 8, 7, 9, 4, 11));
  EXPECT_EQ(momentAfter(sums.block, 0, 0, Stride::Barrier), sums.at("barrier 1"));
  EXPECT_EQ(momentBefore(sums.block, sums.at("line 8:4"), 0, Stride::Barrier), sums.at("barrier 3"));
  EXPECT_EQ(momentAfter(sums.block, sums.at("barrier 4"), 0, Stride::Barrier), sums.at("end"));
  for (size_t moment = 0; moment < sums.block.moments.size(); ++moment)
    EXPECT_EQ(sums.at(nameOfMoment(sums.block, moment, 0)), moment);
  const auto refusal = [&](const char* name) { return errorOf(catchInputError([&] { return sums.at(name); })); };
  EXPECT_THAT(refusal("barrier 5"), HasSubstr("4"));
  EXPECT_THAT(refusal("line 10"), HasSubstr("never runs line 10"));
  EXPECT_THAT(refusal("line five"), HasSubstr("is no moment"));
}

TEST(Stepping, ShowsVariablesWhileTheyAreInScope) {
  const SteppedBlock sums(tiledSums());
  EXPECT_THAT(sums.variables("line 8:5", 17),
              testing::IsSupersetOf({"in = in", "w = 12", "x = 5", "y = 1", "sum = 145*", "top = 3", "k = 1"}));
  EXPECT_THAT(sums.variables("line 5:2", 17), AllOf(Contains("sum = 51"), Not(Contains(HasSubstr("k =")))));
  EXPECT_THAT(sums.variables("start", 17), Not(Contains(HasSubstr("sum"))));
  EXPECT_THAT(sums.variables("line 11", 5), AllOf(Contains("sum = 210"), Not(Contains(HasSubstr("top")))));
}

TEST(Stepping, ShowsABaseClassWithoutAName) {
  Scene scene =
      kernelScene("float* flat", "Both own; own.low = x; own.high = 7;\nflat[x] = own.low + own.high;", "1; 4; flat");
  scene.source.insert(scene.source.begin(), "struct Base { int low; }; struct Both : Base { int high; };");
  EXPECT_THAT(SteppedBlock(compiled(scene)).variables("end", 3), Contains("own = {{low = 3}, high = 7}"));
}

TEST(Stepping, ShowsStructsArraysPointersAndCalledFunctions) {
  Scene scene = kernelScene("const float* in, float* flat",
                            "__shared__ Pair pairs[2][2];\n"
                            "const float* from = in + 12 + x;\n"
                            "int few[3] = {x, 2, -3};\n"
                            "Pair own{*from, few[x % 3]};\n"
                            "pairs[x / 2][x % 2] = own;\n"
                            "flat[x] = twice(pairs[x / 2][x % 2].weight) + table[x];",
                            "1; 4; in, flat");
  scene.source.insert(scene.source.begin(),
                      {"struct Pair { float weight; int id; }; __constant__ int table[4] = {1, 2, 3, 4};",
                       "__device__ float twice(float value) { float both = value + value;", "return both; }"});
  const SteppedBlock stepped(compiled(scene));
  EXPECT_THAT(stepped.variables("line 8", 1),
              testing::IsSupersetOf({"from = &in[1][1]", "few = {1, 2, -3}", "own = {weight = 13, id = 2}*"}));
  EXPECT_THAT(stepped.accesses("line 9", 3),
              testing::UnorderedElementsAre("write pairs[1][1].weight = 15", "write pairs[1][1].id = 3"));
  EXPECT_THAT(stepped.variables("line 2", 2), ElementsAre("value = 14*", "both = 28*"));
  EXPECT_THAT(stepped.accesses("line 10:2", 2), ElementsAre("read table[2] = 3", "write flat[2] = 31"));
}

TEST(Stepping, KnowsWhichLanesAreActive) {
  const SteppedBlock tree(kernelScene("const float* in, float* flat",
                                      "extern __shared__ float s[];\n"
                                      "if (x >= 64) return;\n"
                                      "s[x] = in[x];\n"
                                      "for (int half = 32; half > 0; half /= 2) { __syncthreads();\n"
                                      "  if (x < half) s[x] += s[x + half]; }\n"
                                      "if (x == 0) flat[0] = s[0];",
                                      "1; 80; in, flat; 64*sizeof(float)"));
  const LaneStates lanes = laneStatesAt(tree.block, tree.at("line 6:3"));
  EXPECT_THAT(lanes.active, ElementsAre(0xFFU, 0U, 0U));
  EXPECT_THAT(lanes.ended, ElementsAre(0U, 0U, ~0U));
  EXPECT_EQ(tree.block.arrays.front().declaration(), "float s[64]");
  EXPECT_THAT(tree.trail("flat", 0).back(), HasSubstr("in[0][0], [0][1] … [5][3]"));
}

TEST(Stepping, FollowsAValueThroughSharedMemory) {
  EXPECT_THAT(SteppedBlock(tiledSums()).trail("flat", 5),
              ElementsAre("11: flat[5] = 210", " 8: tile[0][5], [1][5], [2][5]", "  5: tile[0][5], [1][5], [2][5]",
                          "   5: in[0][5], [1][5] … [5][5]"));
}

TEST(Stepping, LetsWarpsTakeTurnsWhereTheyRace) {
  const SteppedBlock racy(tiledSums("// No barrier."));
  EXPECT_TRUE(racy.block.moments[racy.at("line 5")].isTurn);
  // The first warp reads a cell that the second has yet to fill, and the tile shows just that.
  EXPECT_THAT(racy.accesses("line 8:3", 11), ElementsAre("read tile[2][11] = undefined"));
  EXPECT_EQ(racy.shared("line 8:3", 1, 2 * 13 + 11), "undefined");
  EXPECT_EQ(racy.shared("barrier 1", 1, 2 * 13 + 11), "35");
  EXPECT_THAT(racy.trail("flat", 11), Contains(" 8! tile[2][11] = undefined"));
}

TEST(Stepping, StartsFromMemoryAsItWasBeforeTheLaunch) {
  const SteppedBlock doubled(kernelScene("float* in", "in[x] *= 2;", "3; 28; in"), 2);
  const EventPlace cell{false, bufferNamed(doubled.subject.plan(), "in"), Bytes(4) * 60};
  const auto valueAt = [&](const char* moment) {
    return numberText(Scalar::Float, must(doubled.block.valueAt(doubled.at(moment), cell, Bytes(4))), Radix::Decimal);
  };
  EXPECT_EQ(valueAt("start"), "60");
  EXPECT_EQ(valueAt("line 2"), "120");
}

TEST(Stepping, NamesSharedCellsInFindings) {
  const Scene scene = kernelScene(
      "float* flat", "__shared__ float tile[4][8];\ntile[y + 1][x] = x;\n__syncthreads();\nflat[x] = tile[1][x];",
      "1; 8, 4; flat");
  EXPECT_THAT(findingsIn(scene).front().message,
              AllOf(HasSubstr("writes tile[4][0]"), HasSubstr("float tile[4][8] has only")));
}

TEST(Stepping, SurvivesADamagedDebugBuild) {
  const SteppedBlock sums(tiledSums());
  const std::string whole = debugBuildOf(sums.subject.request.scene, testCompiler(), {}).at(0);
  const auto programOf = [&](const std::string& text) {
    return debugProgramOf(*sums.subject.plan().module, *sums.subject.launch()->kernel, {text});
  };
  EXPECT_EQ(programOf(whole.substr(0, whole.size() - 200)), nullptr);
  int refused = 0;
  for (size_t at = whole.find(".debug_"); (at = whole.find(".b8 ", at + 40)) != std::string::npos;)
    refused += programOf(whole.substr(0, at) + ".b8 255\n" + whole.substr(at)) == nullptr ? 1 : 0;
  EXPECT_GT(refused, 0);
}

}  // namespace
}  // namespace pitchlab
