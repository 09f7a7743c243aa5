#include "core/engine/run/run_scene.hpp"
#include "tests/support/scenes.hpp"

namespace pitchlab {
namespace {

TEST(Borrowing, LargeValuesAreHeldOnceUntilABufferChanges) {
  Scene scene = sceneOf(R"({'call': 'malloc', 'name': 'h', 'type': 'unsigned char', 'shape': ['N']},
      {'call': 'cudaMalloc', 'name': 'kept', 'type': 'unsigned char', 'size': 'N'},
      {'call': 'cudaMalloc', 'name': 'changed', 'type': 'unsigned char', 'size': 'N'},
      {'call': 'cudaMemcpy', 'dst': 'kept', 'src': 'h', 'count': 'N', 'kind': 'cudaMemcpyHostToDevice'},
      {'call': 'cudaMemcpy', 'dst': 'changed', 'src': 'h', 'count': 'N', 'kind': 'cudaMemcpyHostToDevice'},
      {'call': 'cudaMemset', 'devPtr': 'changed', 'value': 9, 'count': 1})",
                        "{'N': 2097152}");
  scene.steps[0].values = Values::packed(std::vector<uint8_t>(2 << 20, 5), Scalar::UnsignedChar);
  const std::vector<uint8_t>& values = scene.steps[0].values.bytes.items();
  const Trace trace = traceOf(scene);
  EXPECT_EQ(trace.buffers[0].contents.bytes().data(), values.data());
  EXPECT_EQ(trace.buffers[1].contents.bytes().data(), values.data());
  EXPECT_EQ(trace.buffers[2].contents.bytes()[0], 9);
  EXPECT_EQ(trace.buffers[2].contents.bytes().back(), 5);
  EXPECT_EQ(values[0], 5);
}

}  // namespace
}  // namespace pitchlab
