#include "tests/support/recordings.hpp"

#include "core/scene/scene_file.hpp"
#include "core/trace/origin.hpp"
#include "tests/support/scenes.hpp"

namespace pitchlab {
namespace {

void expectAsRecorded(const Recording& recording, BackendChoice backend) {
  SCOPED_TRACE(recording.id);
  const Trace trace = traceOf(recording.scene, backend);
  std::vector<std::string> statuses;
  statuses.reserve(trace.steps.size());
  for (const StepResult& step : trace.steps) statuses.push_back(step.status);
  ASSERT_EQ(statuses, recording.statuses);
  EXPECT_THAT(trace.disagreements, IsEmpty());
  for (const auto& [name, bytes] : recording.bytes) EXPECT_EQ(hexOf(trace, name), bytes) << name;
  for (const auto& [name, pitch] : recording.pitches) {
    EXPECT_EQ(trace.plan.buffers[bufferNamed(trace.plan, name)].layout.pitch.count, pitch) << name;
  }
}

class Recorded : public testing::TestWithParam<std::string> {};

TEST_P(Recorded, ModelGivesWhatTheGpuGave) {
  const auto recordings = loadRecordings(GetParam());
  ASSERT_FALSE(recordings.empty());
  for (const Recording& recording : recordings) expectAsRecorded(recording, BackendChoice::Model);
}

TEST_P(Recorded, GpuGivesItAgain) {
  SKIP_WITHOUT_GPU();
  for (const Recording& recording : loadRecordings(GetParam())) expectAsRecorded(recording, BackendChoice::Gpu);
}

INSTANTIATE_TEST_SUITE_P(Groups, Recorded, testing::ValuesIn(recordingGroups()), [](const auto& group) {
  std::string name = group.param;
  std::ranges::replace(name, '-', '_');
  return name;
});

TEST(RecordedScenes, SurviveSavingAndLoading) {
  for (const Recording& recording : allRecordings()) {
    EXPECT_TRUE(must(parseScene(sceneToJson(recording.scene))) == recording.scene) << recording.id;
  }
}

TEST(RecordedScenes, HaveOriginsThatReallyHoldTheByte) {
  int checked = 0;
  for (const Recording& recording : loadRecordings("driver2d")) {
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
