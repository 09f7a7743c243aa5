#include <cmath>
#include <set>

#include "core/analysis/verify/comparison.hpp"
#include "core/analysis/verify/random_arrays.hpp"
#include "core/analysis/verify/random_kernels.hpp"
#include "core/analysis/verify/random_scene.hpp"
#include "core/analysis/verify/random_streams.hpp"
#include "core/analysis/verify/shrink.hpp"
#include "core/analysis/verify/unoptimized.hpp"
#include "core/engine/module/module.hpp"
#include "core/scene/scene_file.hpp"
#include "tests/support/kernel_scenes.hpp"

namespace pitchlab {
namespace {

TEST(RandomScenes, CoverEveryCallAndTypeAndTheHardCases) {
  std::set<CallId> calls;
  std::set<std::string> seen;
  for (uint64_t index = 0; index < 3000; ++index) {
    const Scene scene = randomScene(1, index, testCompiler());
    ASSERT_EQ(sceneToJson(must(parseScene(sceneToJson(scene)))), sceneToJson(randomScene(1, index, testCompiler())));
    const Plan plan = must(planScene(scene));
    for (const PlannedStep& step : plan.steps) {
      calls.insert(step.call().id);
      seen.insert(statusName(step.verdict.status, step.call().api));
      if (const auto& problem = step.verdict.problem) seen.emplace(nameOf(problem->kind));
    }
    for (const Buffer& buffer : plan.buffers)
      seen.insert({buffer.type.name(), buffer.size > Bytes(1 << 20) ? "large" : ""});
    for (const Coordinate& at : scene.steps.back().at.items())
      seen.insert(std::isnan(at[0]) ? "nan" : (std::isinf(at[0]) ? "infinite" : ""));
  }
  calls.insert(randomKernelScene(1, 0, testCompiler()).steps.back().call->id);
  for (uint64_t index = 0; index < 5; ++index) {
    for (const Step& step : randomStreamScene(1, index, testCompiler()).steps) calls.insert(step.call->id);
  }
  for (uint64_t index = 0; index < 30; ++index) {
    for (const Step& step : randomArrayScene(1, index, testCompiler()).steps) calls.insert(step.call->id);
  }
  for (const CallInfo& call : allCalls()) EXPECT_TRUE(calls.contains(call.id)) << call.name;
  EXPECT_THAT(seen, testing::IsSupersetOf({"overlap", "large", "nan", "infinite", "cudaErrorInvalidChannelDescriptor",
                                           "cudaErrorInvalidSymbol", "cudaErrorInvalidDevice"}));
  for (const ElementType& type : basicElementTypes()) EXPECT_TRUE(seen.contains(type.name())) << type.name();
}

TEST(Shrinking, LeavesOnlyWhatTheFaultNeeds) {
  const auto hasWrongPitch = [](const Scene& scene) {
    return std::ranges::any_of(must(planScene(scene)).steps, [](const PlannedStep& step) {
      return step.call().id == CallId::CudaMemcpy2D && step.verdict.status == Status::InvalidPitchValue;
    });
  };
  uint64_t index = 0;
  while (randomScene(1, index, testCompiler()).steps.size() < 8 ||
         !hasWrongPitch(randomScene(1, index, testCompiler())))
    ++index;
  const Scene small = shrink(randomScene(1, index, testCompiler()), hasWrongPitch);
  EXPECT_TRUE(hasWrongPitch(small));
  EXPECT_LE(small.steps.size(), 3);
  EXPECT_EQ(small.steps.back().field("height"), "2");
}

TEST(Unoptimized, MarksThePtxAndLeavesTheModelsResult) {
  const Scene scene = randomKernelScene(1, 0, testCompiler());
  const Trace marked = traceOf(withoutDriverOptimizer(scene, testCompiler()));
  EXPECT_THAT(marked.plan.module->ptx, HasSubstr(", debug\n"));
  for (const Buffer& buffer : marked.plan.buffers)
    EXPECT_EQ(hexOf(marked, buffer.name), hexOf(traceOf(scene), buffer.name));
}

TEST(Comparison, FindsNoneOnRandomScenes) {
  SKIP_WITHOUT_GPU();
  for (uint64_t index = 0; index < 2000; ++index)
    EXPECT_EQ(compareWithGpu(randomScene(99, index, testCompiler()), *testGpu()).disagreement, "") << index;
}

TEST(Comparison, FindsNoneOnKernelsRightOrWrong) {
  SKIP_WITHOUT_GPU();
  std::vector<Scene> scenes = correctKernels();
  for (const KernelCase& each : kernelCases()) scenes.insert(scenes.end(), {each.wrong, each.right});
  for (const Scene& scene : scenes) EXPECT_EQ(compareWithGpu(scene, *testGpu()).disagreement, "") << sceneToJson(scene);
  for (const Scene& scene : correctKernels())
    EXPECT_EQ(traceOf(scene, BackendChoice::Gpu).steps.back().ranOn, Backend::Gpu);
}

TEST(Comparison, CatchesAWrongRuleAndShrinksIt) {
  SKIP_WITHOUT_GPU();
  Gpu wrong = *testGpu();
  wrong.profile.pitchAlignment = Bytes(256);
  const auto disagrees = [&](const Scene& scene) { return !compareWithGpu(scene, wrong).disagreement.empty(); };
  uint64_t index = 0;
  while (!disagrees(randomScene(1, index, testCompiler()))) ASSERT_LT(++index, 100);
  EXPECT_EQ(shrink(randomScene(1, index, testCompiler()), disagrees).steps.size(), 1);
}

}  // namespace
}  // namespace pitchlab
