#include "app/sharing/carried_kernels.hpp"
#include <set>
#include "app/lesson/check.hpp"
#include "app/lesson/course.hpp"
#include "core/engine/module/debug_build.hpp"
#include "core/engine/module/module.hpp"
#include "core/scene/scene_file.hpp"
#include "tests/support/scenes.hpp"

namespace pitchlab {
namespace {

Scene storing(const std::string& value) {
  Scene scene = sceneOf(
      "{'call': 'cudaMalloc', 'name': 'd', 'type': 'int', 'size': 8},"
      "{'call': 'launch', 'kernel': 'k', 'grid': [1], 'block': [2], 'args': ['d']}");
  scene.source = {"__global__ void k(int* d) { int v = " + value + "; d[threadIdx.x] = v; }"};
  return scene;
}

// As it comes out of a file.
Scene sent(const Scene& scene, Carry what = Carry::OwnSource) {
  return must(parseScene(sceneToJson(withCarriedKernels(scene, what, testBackends()))));
}

TEST(CarriedKernels, RunAndStepWithoutACompiler) {
  PrecompiledKernels none({});
  const Scene scene = withCompiledSource(sent(storing("7")), none);
  EXPECT_EQ(hexOf(traceOf(scene), "d"), "0700000007000000");
  EXPECT_EQ(debugBuildOf(scene, none, {}).size(), 1);
}

TEST(CarriedKernels, NeverStandInForAnotherSource) {
  PrecompiledKernels none({});
  Scene scene = sent(storing("7"));
  scene.source = storing("8").source;
  EXPECT_THAT(withCompiledSource(scene, none).compiled.result->summary(), HasSubstr("no CUDA compiler here"));
  scene.kernels = {Shared<std::string>("AAAA")};
  EXPECT_THAT(withCompiledSource(scene, none).compiled.result->summary(), HasSubstr("damaged"));
}

TEST(CarriedKernels, AreNotBelievedWhereThereIsACompiler) {
  Scene forged = sent(storing("7"));
  CompilerAnswers answers = CompilerAnswers::carriedBy(forged);
  const CompilerAnswers other = CompilerAnswers::carriedBy(sent(storing("8")));
  answers.all.rbegin()->second = other.all.rbegin()->second;
  forged.kernels = answers.packed();
  PrecompiledKernels none({});
  EXPECT_EQ(hexOf(traceOf(withCompiledSource(forged, none)), "d"), "0800000008000000");
  EXPECT_EQ(hexOf(traceOf(withCompiledSource(forged, testCompiler())), "d"), "0700000007000000");
}

TEST(CarriedKernels, KeepNothingOfAnEarlierSource) {
  Scene edited = sent(storing("7"));
  edited.source = storing("8").source;
  EXPECT_EQ(CompilerAnswers::carriedBy(sent(edited)).json(), CompilerAnswers::carriedBy(sent(storing("8"))).json());
}

TEST(CarriedKernels, PlayAWholeLessonWithoutACompiler) {
  PrecompiledKernels none({});
  Backends backends = testBackends();
  backends.compiler = &none;
  const Scene lesson = must(loadSceneOfLesson("19-barriers"));
  EXPECT_THAT(faultsOf(must(readLesson(sent(lesson, Carry::Everything))), true, backends), IsEmpty());
  EXPECT_THAT(faultsOf(must(readLesson(lesson)), true, backends), testing::Not(IsEmpty()));
}

TEST(Choices, EveryChallengeThatEditsTheSourceHasFour) {
  for (const std::string& id : courseIds()) {
    const Challenge challenge = must(must(loadLesson(id)).challenge);
    const auto choices = challenge.choices();
    EXPECT_EQ(std::set(choices.begin(), choices.end()).size(),
              challenge.start.source == challenge.solution.source ? 0 : 4)
        << id;
  }
}

TEST(Choices, AWrongOneThatPassesIsAFault) {
  Lesson lesson = must(loadLesson("04-pitch"));
  Challenge challenge = must(lesson.challenge);
  challenge.wrongChoices.at(1) = challenge.solution;
  lesson.challenge = challenge;
  EXPECT_THAT(faultsOf(lesson, false, testBackends()), ElementsAre(HasSubstr("wrong choice 2 passes")));
}

}  // namespace

}  // namespace pitchlab
