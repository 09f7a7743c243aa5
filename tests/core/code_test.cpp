#include "core/program/code.hpp"

#include <cstdlib>
#include <set>

#include "core/base/files.hpp"
#include "core/edit/bench.hpp"
#include "tests/support/scenes.hpp"

namespace pitchlab {
namespace {

// Every call once, with names that the generated code would like to use itself.
Scene everyCall() {
  return sceneOf(R"(
    {'call': 'malloc', 'name': 'p', 'type': 'float', 'shape': ['W', 2], 'values': [1, 2.5, 3, 4, 5, 6, 7, -8]},
    {'call': 'cudaMallocHost', 'name': 'i', 'type': 'uchar4', 'shape': [64], 'values': 'index'},
    {'call': 'cudaMalloc', 'name': 'd', 'type': 'float', 'size': 'N*8'},
    {'call': 'cuMemAlloc', 'name': 'e', 'type': 'float', 'bytesize': 64},
    {'call': 'cudaMallocPitch', 'name': 'r', 'type': 'float', 'pitch': 'pitch', 'width': 16, 'height': 2},
    {'call': 'cuMemAllocPitch', 'name': 's', 'type': 'float', 'pitch': 'pitch', 'WidthInBytes': 16, 'Height': 2, 'ElementSizeBytes': 4},
    {'call': 'cudaMalloc3D', 'name': 'v', 'type': 'float', 'pitch': 'vPitch', 'extent': [16, 2, 2]},
    {'call': 'cudaMallocArray', 'name': 'a', 'type': 'float', 'width': 4, 'height': 2},
    {'call': 'cudaMallocArray', 'name': 'format', 'type': 'float', 'width': 4},
    {'call': 'cudaMalloc3DArray', 'name': 'c', 'type': 'float', 'extent': [4, 2, 2]},
    {'call': 'cudaMemset', 'devPtr': 'd + 1', 'value': -1, 'count': 'slice/128'},
    {'call': 'cudaMemset2D', 'devPtr': 'r', 'pitch': 4, 'value': 1, 'width': 16, 'height': 2},
    {'call': 'cudaMemcpy', 'dst': 'd', 'src': 'p', 'count': 32, 'kind': 'cudaMemcpyDeviceToDevice'},
    {'call': 'cuMemcpyHtoD', 'dstDevice': 'e + 1', 'srcHost': 'p', 'ByteCount': 16},
    {'call': 'cuMemcpyDtoD', 'dstDevice': 'd', 'srcDevice': 'e', 'ByteCount': 65},
    {'call': 'cuMemcpyDtoH', 'dstHost': 'i', 'srcDevice': 'e', 'ByteCount': 16},
    {'call': 'cudaMemcpy2D', 'dst': 'r', 'dpitch': 'pitch', 'src': 'p', 'spitch': 8, 'width': 16, 'height': 2, 'kind': 'cudaMemcpyDefault'},
    {'call': 'cudaMemcpyToArray', 'dst': 'a', 'wOffset': 0, 'hOffset': 0, 'src': 'p', 'count': 32, 'kind': 'cudaMemcpyDefault'},
    {'call': 'cudaMemcpy2DToArray', 'dst': 'a', 'wOffset': 4, 'hOffset': 0, 'src': 'p', 'spitch': 16, 'width': 8, 'height': 2, 'kind': 'cudaMemcpyHostToHost'},
    {'call': 'cudaMemcpy2DFromArray', 'dst': 'r', 'dpitch': 'pitch', 'src': 'a', 'wOffset': 0, 'hOffset': 0, 'width': 16, 'height': 2, 'kind': 'cudaMemcpyDefault'},
    {'call': 'cudaMemcpy2DArrayToArray', 'dst': 'format', 'wOffsetDst': 0, 'hOffsetDst': 0, 'src': 'a', 'wOffsetSrc': 0, 'hOffsetSrc': 1, 'width': 16, 'height': 1, 'kind': 'cudaMemcpyDefault'},
    {'call': 'cuMemcpy2D', 'srcMemoryType': 'CU_MEMORYTYPE_HOST', 'srcHost': 'p', 'srcPitch': 16, 'dstMemoryType': 'CU_MEMORYTYPE_ARRAY', 'dstArray': 'a', 'WidthInBytes': 16, 'Height': 2},
    {'call': 'cuMemcpy2DUnaligned', 'srcMemoryType': 'CU_MEMORYTYPE_DEVICE', 'srcDevice': '(char*)r + 4', 'srcPitch': 'pitch', 'WidthInBytes': 8, 'Height': 2},
    {'call': 'cudaMemcpy3D', 'srcPtr': {'ptr': 'v', 'pitch': 'vPitch', 'ysize': 2}, 'dstArray': 'c', 'dstPos': [1, 0, 0], 'extent': [3, 2, 2], 'kind': 'cudaMemcpyDefault'},
    {'call': 'cudaCreateTextureObject', 'name': 't', 'resType': 'cudaResourceTypePitch2D', 'devPtr': 'r', 'width': 'W', 'height': 2, 'pitchInBytes': 'pitch',
     'addressMode': ['cudaAddressModeBorder'], 'borderColor': [2], 'filterMode': 'cudaFilterModeLinear', 'normalizedCoords': 1},
    {'call': 'tex2D', 'tex': 't', 'name': 'at', 'at': [[0.5, 1e-3], [2, 1]]},
    {'call': 'cudaCreateTextureObject', 'name': 't1', 'resType': 'cudaResourceTypeLinear', 'devPtr': 'd', 'sizeInBytes': 32},
    {'call': 'tex1Dfetch', 'tex': 't1', 'name': 'o1', 'at': [[3]]},
    {'call': 'cudaCreateTextureObject', 'name': 't2', 'array': 'format'},
    {'call': 'tex1D', 'tex': 't2', 'name': 'o2', 'at': [[3]]},
    {'call': 'cudaCreateTextureObject', 'name': 't3', 'resType': 'cudaResourceTypeArray', 'array': 'c'},
    {'call': 'tex3D', 'tex': 't3', 'name': 'o3', 'at': [[0, 0, 1]]},
    {'call': 'cudaFree', 'devPtr': 'd'},
    {'call': 'cudaMalloc', 'name': 'd', 'type': 'int', 'size': 4},
    {'call': 'cudaFreeArray', 'array': 'a'})",
                 "{'N': 'W*2', 'W': 4, 'slice': 'pitch*2'}");
}

int buildProgram(const Scene& scene, const TemporaryFolder& folder) {
  must(writeFileAtomically(folder / "program.cu", programText(scene, must(planScene(scene)), scene.steps.size() - 1)));
  const char* nvcc = std::getenv("PITCHLAB_NVCC");
  const std::string command = std::string(nvcc != nullptr ? nvcc : PITCHLAB_NVCC) + " -w -o " + (folder / "program") +
                              " " + (folder / "program.cu") + " -lcuda";
  return std::system(command.c_str());
}

TEST(Code, ShowsTheCallAsItWasWritten) {
  const Scene scene = startingCopyScene();
  EXPECT_EQ(plainText(codeOfStep(scene, must(planScene(scene)), 2).statements()),
            "cudaMemcpy2D(dst, dstPitch, src, W*sizeof(float), W/2*sizeof(float), H, cudaMemcpyHostToDevice);\n");
}

TEST(Code, TiesPointerArithmeticToTheOffsets) {
  Scene scene = startingCopyScene();
  scene.steps[2].set("dst", "(char*)dst + 1*dstPitch + 8");
  const CodeLine call = codeOfStep(scene, must(planScene(scene)), 2).call;
  EXPECT_THAT(plainText({call}), HasSubstr("cudaMemcpy2D((char*)dst + 1*dstPitch + 8, dstPitch,"));
  EXPECT_TRUE(call.at(2).text == "+ 1*dstPitch " && call.at(2).argument == (Slot{Role::Y, Side::Destination}));
  EXPECT_TRUE(call.at(3).text == "+ 8" && call.at(3).argument == (Slot{Role::X, Side::Destination}));
}

TEST(Code, AProgramWithEveryCallBuilds) {
  std::set<CallId> calls;
  for (const Step& step : everyCall().steps) calls.insert(step.call->id);
  EXPECT_EQ(calls.size(), allCalls().size());
  EXPECT_EQ(buildProgram(everyCall(), TemporaryFolder()), 0);
}

TEST(Code, TheProgramGivesTheSameStatusesOnTheGpu) {
  SKIP_WITHOUT_GPU();
  const Scene scene = everyCall();
  const TemporaryFolder folder;
  ASSERT_EQ(buildProgram(scene, folder), 0);
  ASSERT_EQ(std::system((folder / "program" + " > " + (folder / "output")).c_str()), 0);
  const Trace trace = traceOf(scene);
  std::string expected;
  for (size_t step = 1; step < scene.steps.size(); ++step)
    expected += std::string(scene.steps[step].call->name) + ": " + trace.steps[step].status + "\n";
  EXPECT_EQ(must(readFile(folder / "output")), expected);
}

}  // namespace
}  // namespace pitchlab
