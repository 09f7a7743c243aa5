#include "tests/support/recordings.hpp"

#include <cmath>

#include "core/engine/memory/origin.hpp"
#include "core/scene/scene_file.hpp"
#include "tests/support/scenes.hpp"

namespace pitchlab {
namespace {

// Approximate values need only be close to the recorded ones. Every recorded kernel's sums are, in any order.
// Integers that depend on the order of threads may be anything.
std::string withDoubtsSettled(const Trace& trace, const std::string& name, std::string recorded,
                              const std::string& hex) {
  const BufferId id = bufferNamed(trace.plan, name);
  const Scalar scalar = trace.plan.buffers[id].type.scalar;
  const Contents& contents = trace.buffers[id].contents;
  const Bytes size = sizeOf(scalar);
  for (Bytes at; contents.mayBeUncertain() && at < contents.size(); at = at + size) {
    if (!contents.uncertaintyIn(at, size)) continue;
    // The recording has no value for a function's address, which each machine has its own of.
    if (recorded[2 * at.asSize()] == '?' && contents.uncertaintyIn(at, size).isVarying &&
        trace.plan.buffers[id].symbol != nullptr)
      recorded.replace(2 * at.asSize(), 2 * size.asSize(), hex, 2 * at.asSize(), 2 * size.asSize());
    std::array<uint8_t, 8> bytes{};
    for (size_t i = 0; i < size.asSize(); ++i)
      bytes.at(i) = static_cast<uint8_t>(std::stoi(recorded.substr(2 * (at.asSize() + i), 2), nullptr, 16));
    const double expected = loadScalar(scalar, bytes.data());
    const double share = scalar == Scalar::Float ? 1e-5 : 1e-13;
    const bool mayBeAny = !isFloating(scalar) && contents.uncertaintyIn(at, size).isVarying;
    if (mayBeAny || std::abs(loadScalar(scalar, contents.at(at)) - expected) <= share * (std::abs(expected) + 100))
      recorded.replace(2 * at.asSize(), 2 * size.asSize(), hex, 2 * at.asSize(), 2 * size.asSize());
  }
  return recorded;
}

void expectAsRecorded(const GpuRecording& recording, BackendChoice backend) {
  SCOPED_TRACE(recording.id);
  const Trace trace = traceOf(recording.scene, backend);
  std::vector<std::string> statuses;
  statuses.reserve(trace.steps.size());
  for (const StepResult& step : trace.steps) statuses.push_back(step.status);
  ASSERT_EQ(statuses, recording.statuses);
  EXPECT_THAT(trace.disagreements, IsEmpty());
  for (const auto& [name, bytes] : recording.bytes) {
    const std::string hex = hexOf(trace, name);
    EXPECT_EQ(hex, withDoubtsSettled(trace, name, bytes, hex)) << name;
  }
  EXPECT_EQ(trace.steps.back().output, recording.output);
  for (const auto& [name, pitch] : recording.pitches) {
    EXPECT_EQ(trace.plan.buffers[bufferNamed(trace.plan, name)].layout.pitch.count, pitch) << name;
  }
}

class Recorded : public testing::TestWithParam<std::string> {};

TEST_P(Recorded, ModelGivesWhatTheGpuGave) {
  const auto recordings = loadRecordings(GetParam());
  ASSERT_FALSE(recordings.empty());
  for (const GpuRecording& recording : recordings) expectAsRecorded(recording, BackendChoice::Model);
}

TEST_P(Recorded, GpuGivesItAgain) {
  SKIP_WITHOUT_GPU();
  for (const GpuRecording& recording : loadRecordings(GetParam())) expectAsRecorded(recording, BackendChoice::Gpu);
}

INSTANTIATE_TEST_SUITE_P(Groups, Recorded, testing::ValuesIn(recordingGroups()), [](const auto& group) {
  std::string name = group.param;
  std::ranges::replace(name, '-', '_');
  return name;
});

TEST(RecordedScenes, SurviveSavingAndLoading) {
  for (const GpuRecording& recording : allRecordings()) {
    EXPECT_TRUE(must(parseScene(sceneToJson(recording.scene))) == recording.scene) << recording.id;
  }
}

TEST(RecordedScenes, HaveOriginsThatReallyHoldTheByte) {
  int checked = 0;
  for (const GpuRecording& recording : loadRecordings("driver2d")) {
    const Trace trace = traceOf(recording.scene);
    const BufferId id = bufferNamed(trace.plan, "dst");
    const Contents& contents = trace.buffers[id].contents;
    for (Bytes at; at < contents.size(); at = at + Bytes(1)) {
      if (!contents.isWritten(at)) continue;
      const ByteAddress origin = must(hostOrigin(trace.plan, {id, at}));
      ASSERT_EQ(*trace.buffers[origin.buffer].contents.at(origin.offset), *contents.at(at)) << recording.id;
      ++checked;
    }
  }
  EXPECT_GT(checked, 1000);
}

}  // namespace
}  // namespace pitchlab
