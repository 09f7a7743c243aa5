#include "core/analysis/verify/instructions.hpp"

#include "core/analysis/verify/unoptimized.hpp"
#include "core/engine/ptx/program.hpp"
#include "tests/support/recordings.hpp"
#include "tests/support/scenes.hpp"

namespace pitchlab {
namespace {

// An exact instruction must give the recorded bits on all inputs. An approximate one must come close on a sample.
void expectAsOnGpu(const InstructionResults& results) {
  const std::map<std::string, RecordedInstruction> recorded = loadInstructionRecordings();
  EXPECT_EQ(results.size(), recorded.size());
  for (const auto& [spelling, bits] : results) {
    ASSERT_TRUE(recorded.contains(spelling)) << spelling << " has never run on a GPU";
    if (isApproximateInstruction(spelling)) {
      EXPECT_EQ(compareInstruction(spelling, bits, recorded.at(spelling).sample, kRecordedStep), "");
    } else {
      EXPECT_EQ(digestOf(bits), recorded.at(spelling).digest) << spelling;
    }
  }
}

TEST(Instructions, GiveOnTheModelWhatTheGpuGave) { expectAsOnGpu(tryInstructions(testCompiler(), nullptr)); }

TEST(Instructions, GiveItAgainOnTheGpu) {
  SKIP_WITHOUT_GPU();
  InstructionResults results = tryInstructions(testCompiler(), testGpu()->device);
  // The optimizer of driver 580 makes these give 1 in place of 1.0.
  const std::vector<std::string> miscompiled{"set.eq.f16.f16", "set.eq.bf16.bf16", "set.equ.bf16.bf16"};
  for (auto& [spelling, bits] : tryInstructionsUnoptimized(testCompiler(), testGpu()->device, miscompiled))
    results[spelling] = std::move(bits);
  expectAsOnGpu(results);
}

TEST(Instructions, AreComparedToTheBitUnlessApproximate) {
  const std::vector<uint64_t> one{0x3f800000};
  EXPECT_THAT(compareInstruction("sqrt.rn.f32", one, {0x3f800001}), HasSubstr("3f800001 on the GPU"));
  EXPECT_EQ(compareInstruction("ex2.approx.f32", one, {0x3f800001}), "");
  EXPECT_NE(compareInstruction("ex2.approx.f32", one, {0x3f800100}), "");
  EXPECT_NE(compareInstruction("ex2.approx.f32", one, {0x7fffffff}), "");
}

TEST(Ptx, ThatIsCutShortIsReadOrRefused) {
  const std::string text = R"(.version 9.0
.global .align 8 .u64 table[2] = {generic(x)+4, 0x10};
.visible .entry k(.param .u64 p) .maxntid 64, 1, 1 {
  .reg .pred %p<2>; .reg .b64 %rd<3>; .shared .align 4 .b8 s[8];
  ld.param.u64 %rd1, [p];
  { .reg .b32 t; again: mov.b64 {t, _}, %rd1; @!%p1 bra again; }
  st.global.v2.u32 [%rd1+-8], {1, 2}; wgmma.fence;
})";
  const ptx::Program program = ptx::decode(ptx::parse(text, "source"));
  EXPECT_THAT(program.routines.at(0).notModelled, ElementsAre("wgmma.fence"));
  EXPECT_EQ(program.variables.at(0).relocations.at(0).addend, 4);
  int refused = 0;
  for (size_t end = 0; end < text.size(); ++end)
    refused += catchInputError([&] { return ptx::decode(ptx::parse(text.substr(0, end), "source")); }) ? 0 : 1;
  EXPECT_GT(refused, 200);
}

}  // namespace
}  // namespace pitchlab
