#include "core/analysis/account/launch_account.hpp"
#include "core/analysis/verify/random_kernels.hpp"
#include "core/base/text.hpp"
#include "core/edit/step_writing.hpp"
#include "core/scene/scene_file.hpp"
#include "tests/support/cause_cases.hpp"
#include "tests/support/finding_cases.hpp"
#include "tests/support/kernel_scenes.hpp"
#include "tests/support/scenes.hpp"

namespace pitchlab {
namespace {

std::string shown(const Scene& scene) {
  const std::string json = sceneToJson(scene);
  return joined(scene.source, " ") + json.substr(json.rfind("\"launch\""));
}

TEST(FindingKinds, EachHasACase) {
  using enum FindingKind;
  // These come from a scene's file, a budget, streams or a whole program, and have tests of their own.
  constexpr std::array kTestedElsewhere{Unfinished,   OutputCut,   BadSource,     NotModelled, ProgramEnded,
                                        UnknownField, MissingSync, StackOverflow, ShallowCopy, Outdated,
                                        NoInput,      WrongResult, StridedAccess, BankConflict};
  for (const FindingKindInfo& info : allFindingKinds()) {
    const auto cases = std::ranges::count(findingCases(), info.kind, &FindingCase::kind) +
                       std::ranges::count(kernelCases(), info.kind, &KernelCase::kind) +
                       std::ranges::count(causeCases(), info.kind, &KernelCase::kind);
    EXPECT_TRUE(cases > 0 || std::ranges::count(kTestedElsewhere, info.kind) > 0) << info.name;
  }
}

void expectRaisedOnceWithTheirPlace(const std::vector<KernelCase>& cases) {
  for (const KernelCase& each : cases) {
    SCOPED_TRACE(shown(each.wrong));
    EXPECT_THAT(complaintsIn(each.right, each.kind), IsEmpty());
    const std::string start = std::string(severityName(each.severity)) + " " + std::string(nameOf(each.kind));
    EXPECT_THAT(complaintsIn(each.wrong, each.kind),
                ElementsAre(AllOf(testing::StartsWith(start), HasSubstr(each.says))));
    const Trace trace = traceOf(each.wrong);
    const std::vector<Finding> findings = findingsOf(each.wrong, trace);
    if (findings.empty()) continue;
    const Finding& finding = findings.front();
    // Each mistake is made on the last line of the body. A race has two lines, and either access may be the later.
    const bool hasRun = trace.launches.at(trace.steps.size() - 1) != nullptr;
    const int64_t line = hasRun ? std::ssize(each.wrong.source) - 1 : 0;
    EXPECT_TRUE(finding.line == line || finding.otherLine == line) << finding.line;
    EXPECT_EQ(finding.thread.has_value(), hasRun);
    EXPECT_EQ(finding.fix.has_value(), each.hasFix);
    if (!finding.fix) continue;
    EXPECT_THAT(complaintsIn(finding.fix->appliedTo(each.wrong), each.kind), IsEmpty());
  }
}

TEST(KernelFindings, AreRaisedOnceWithTheirPlaceAndNotForTheirTwin) { expectRaisedOnceWithTheirPlace(kernelCases()); }

TEST(KernelFindings, NameWrongStridesAndDroppedCells) { expectRaisedOnceWithTheirPlace(causeCases()); }

TEST(CorrectKernels, MayLeaveCellsOutOnPurpose) {
  for (const Scene& scene : partialKernels()) EXPECT_THAT(complaintsIn(scene), IsEmpty()) << shown(scene);
}

TEST(KernelFinding, AdvisesTheArgumentThatItsFixPasses) {
  const auto findingWith = [](const std::string& index) {
    const std::string body = "if (x < 12 && y < 7) a[" + index + "] = 1;";
    return findingsIn(kernelScene("float* a, size_t step", body, "2, 2; 8, 4; pout, p")).at(0);
  };
  const Finding mendable = findingWith("y*step + x");
  EXPECT_EQ(must(mendable.fix).label, "Write p/sizeof(float)");
  EXPECT_THAT(mendable.message, testing::EndsWith("Pass p/sizeof(float) for step."));
  const Finding inKernel = findingWith("y*12 + x");
  EXPECT_FALSE(inKernel.fix);
  EXPECT_THAT(inKernel.message, HasSubstr("to (char*)a, and cast the sum to float*"));
}

TEST(KernelFinding, LightsTheCellsThatAReductionDrops) {
  const Scene scene =
      kernelScene("const float* b, float* a",
                  "__shared__ float s[6]; s[x] = b[x]; for (int d = 3; d > 0; d /= 2) { __syncthreads();"
                  "if (x < d) s[x] += s[x + d]; } if (x == 0) *a = s[0];",
                  "1; 6; in + 78, flat");
  // Cells 2 and 5 of the six.
  EXPECT_EQ(findingsIn(scene).at(0).cells.at(0).region, (Region{Bytes(320), Bytes(4), 2, Bytes(12)}));
}

TEST(KernelFinding, BlamesAnOffsetInBytesOnTheLaunch) {
  const auto withOffset = [](const std::string& offset) {
    return kernelScene("float* a", "a[x] = 1;", "1; 42; flat + " + offset);
  };
  for (const std::string offset : {"42*sizeof(float)", "168"}) {
    const std::vector<Finding> findings = findingsIn(withOffset(offset));
    ASSERT_EQ(findings.size(), 1);
    EXPECT_EQ(findings[0].kind, FindingKind::PitchInElements);
    const Trace mended = traceOf(must(findings[0].fix).appliedTo(withOffset(offset)));
    EXPECT_EQ(lastReport(mended).buffers.begin()->second.written.at(0), (Region{Bytes(168), Bytes(168)}));
  }
  EXPECT_THAT(complaintsIn(withOffset("43")), ElementsAre(testing::Not(HasSubstr("pitch-in-elements"))));
}

TEST(CorrectKernels, RaiseNoWarning) {
  for (const Scene& scene : correctKernels()) EXPECT_THAT(complaintsIn(scene), IsEmpty()) << shown(scene);
  for (size_t index = 0; index < sampleKernelCount(); ++index)
    EXPECT_THAT(complaintsIn(randomKernelScene(1, index, testCompiler())), IsEmpty())
        << randomKernelScene(1, index, testCompiler()).title;
}

TEST(KernelFinding, HasTheFirstThreadAndTheCells) {
  const Finding overrun = findingsIn(kernelScene("float* a", "a[x] = 1;", "4000; 256; flat")).at(0);
  EXPECT_EQ(overrun.thread, (ThreadId{0, 84}));
  EXPECT_EQ(overrun.cells.at(0).region.offset, Bytes(336));

  const Finding missed = findingsIn(kernelScene("float* a", "a[y*12 + x] = 1;", "1; 8, 4; out")).at(0);
  ASSERT_EQ(missed.cells.size(), 2);
  EXPECT_EQ(missed.cells[0].region, (Region{Bytes(32), Bytes(16), 4, Bytes(48)}));
  EXPECT_EQ(missed.cells[1].region, (Region{Bytes(192), Bytes(48), 3, Bytes(48)}));
}

TEST(KernelFinding, OffersTheDeviceBufferThatIsNotPassedYet) {
  Scene scene = kernelScene("const float* b, float* a", "a[x] = b[x];", "1; N; in, out");
  scene.steps.back().set("args.1", "h");
  scene.steps.push_back(stepOf(
      CallId::CudaMemcpy, {{"dst", "h"}, {"src", "out"}, {"count", "N*sizeof(float)"}, {"kind", "cudaMemcpyDefault"}}));
  const Scene mended = must(findingsIn(scene).at(0).fix).appliedTo(scene);
  EXPECT_EQ(mended.steps.at(mended.steps.size() - 2).field("args.1"), "out");
}

TEST(KernelFinding, ComesAtOnceForAGridThatCannotFitTheBudget) {
  const Scene scene = kernelScene("float* a", "if (x == 0) *a = 1;", "2000000000; 32; flat");
  EXPECT_THAT(complaintsIn(scene), ElementsAre(HasSubstr("2000000000 blocks cannot run")));
  EXPECT_LT(lastReport(traceOf(scene)).instructions, 1000);
}

TEST(LaunchSummary, TellsPaddingFromCells) {
  const Trace trace = traceOf(kernelScene("float* a", "a[x] = 1;", "1; N; pout"));
  EXPECT_EQ(summaryOfLaunch(trace.plan, *trace.plan.steps.back().as<Launch>(), &lastReport(trace)).back().text,
            "They wrote 12 cells of pout and 288 bytes of its padding.");
}

TEST(KernelFinding, SaysThatADraftDidNotRun) {
  Scene scene = kernelScene("float* a", "a[x] = 1;", "1; N; flat");
  scene.sourceDraft = {"oops"};
  EXPECT_THAT(complaintsIn(scene, FindingKind::BadSource), ElementsAre(HasSubstr("newer draft")));
}

TEST(KernelFinding, IsNotRepeatedByTheCopyAfterIt) {
  Scene scene = kernelScene("float* a", "a[x] = 1;", "1; 2000; flat");
  scene.steps.push_back(
      sceneOf(
          "{'call': 'cudaMemcpy', 'dst': 'h', 'src': 'flat', 'count': 'N*sizeof(float)', 'kind': 'cudaMemcpyDefault'}")
          .steps[0]);
  EXPECT_THAT(complaintsIn(scene), ElementsAre(HasSubstr("bad-launch")));
}

}  // namespace
}  // namespace pitchlab
