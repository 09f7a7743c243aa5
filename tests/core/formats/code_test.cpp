#include "core/formats/code_out/code.hpp"

#include <cstdlib>
#include <set>

#include "core/analysis/verify/random_arrays.hpp"
#include "core/analysis/verify/random_kernels.hpp"
#include "core/analysis/verify/random_scene.hpp"
#include "core/base/files.hpp"
#include "core/edit/bench.hpp"
#include "core/formats/code_out/program.hpp"
#include "core/scene/scene_file.hpp"
#include "tests/support/finding_cases.hpp"
#include "tests/support/kernel_scenes.hpp"

namespace pitchlab {
namespace {

// Every call once, with names that the generated code would like to use itself.
Scene everyCall() {
  Scene scene = sceneOf(R"(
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
    {'call': 'cudaSetDevice', 'device': 0, 'note': 'Ends in \\'},
    {'call': 'cudaMemset3D', 'pitchedDevPtr': {'ptr': 'v', 'pitch': 'vPitch', 'ysize': 2}, 'value': 3, 'extent': ['(0 - 9*sizeof(char))/-1', 1, 2]},
    {'call': 'cuMemcpy3D', 'srcMemoryType': 'CU_MEMORYTYPE_HOST', 'srcHost': 'p', 'srcPitch': 8, 'srcHeight': 2, 'dstMemoryType': 'CU_MEMORYTYPE_ARRAY', 'dstArray': 'c', 'WidthInBytes': 8, 'Height': 2, 'Depth': 2},
    {'call': 'cudaMemcpyToSymbol', 'symbol': 'table', 'src': 'p', 'count': 'N', 'offset': 4},
    {'call': 'cudaMemcpyToSymbol', 'symbol': '&table', 'src': 'p', 'count': 4},
    {'call': 'malloc', 'name': 'new', 'type': 'double', 'shape': [4], 'values': [1e300, 'nan', '-inf', -0.0]},
    {'call': 'malloc', 'name': '矩阵', 'type': 'short2', 'shape': ['NAN'], 'values': 70000},
    {'call': 'cudaMemcpyFromSymbol', 'dst': '矩阵', 'symbol': 'table', 'count': 6},
    {'call': 'cudaMallocPitch', 'name': 'CHECK', 'type': 'float', 'pitch': 'pitch', 'width': 600, 'height': 2},
    {'call': 'cudaMemcpyPeer', 'dst': '(char*)CHECK + slice/4', 'dstDevice': 0, 'src': 'e', 'srcDevice': 0, 'count': '65536*65536/1073741824*5'},
    {'call': 'launch', 'kernel': 'v<N>', 'grid': ['N/4'], 'block': [2, 1, 1], 'sharedMem': 4, 'args': ['(char*)e + 8', 'NULL', '0.1', [-1, 'v', 2], 't']},
    {'call': 'cudaStreamCreate', 'name': 'queue', 'flags': 'cudaStreamNonBlocking'},
    {'call': 'cudaEventCreate', 'name': 'mark'},
    {'call': 'cudaMemcpyToSymbolAsync', 'symbol': 'table', 'src': 'i', 'count': 4, 'stream': 'queue'},
    {'call': 'cudaEventRecord', 'event': 'mark', 'stream': 'queue'},
    {'call': 'cudaStreamWaitEvent', 'stream': 0, 'event': 'mark'},
    {'call': 'cuMemcpy2DAsync', 'stream': 'cudaStreamPerThread'},
    {'call': 'cudaEventSynchronize', 'event': 'mark'},
    {'call': 'cudaStreamSynchronize', 'stream': 'queue'},
    {'call': 'cudaDeviceSynchronize'},
    {'call': 'memset', 'dest': 'i', 'value': 1, 'count': 3},
    {'call': 'memcpy', 'dest': 'i + 9', 'src': 'new', 'count': '8--8'},
    {'call': 'cudaMallocHost', 'name': 'argv', 'type': 'int', 'shape': [1]},
    {'call': 'cudaFreeHost', 'ptr': 'argv'},
    {'call': 'cuMemFree', 'dptr': 's'},
    {'call': 'free', 'ptr': 'p'},
    {'call': 'cudaFree', 'devPtr': 'd'},
    {'call': 'cudaMalloc', 'name': 'd', 'type': 'int', 'size': 4},
    {'call': 'malloc', 'name': 'wide', 'type': 'long long', 'shape': [2], 'values': [9007199254740993, -9223372036854775808]},
    {'call': 'malloc', 'name': 'top', 'type': 'ulonglong2', 'shape': [1], 'values': 18446744073709551615},
    {'call': 'malloc', 'name': 'small', 'type': 'half', 'shape': [2], 'values': [0.1, -65504]},
    {'call': 'malloc', 'name': 'pairs', 'type': 'half2', 'shape': [2], 'values': 'index'},
    {'call': 'cudaMallocMipmappedArray', 'name': 'mip', 'type': 'half4', 'extent': [2, 2, 2], 'numLevels': 2, 'flags': 'cudaArraySurfaceLoadStore|cudaArrayLayered'},
    {'call': 'cudaGetMipmappedArrayLevel', 'name': 'level', 'mipmappedArray': 'mip', 'level': 1},
    {'call': 'cudaMemcpy2DToArray', 'dst': 'mip', 'wOffset': 0, 'hOffset': 0, 'src': 'i', 'spitch': '2*sizeof(half4)', 'width': 16, 'height': 2, 'kind': 'cudaMemcpyDefault'},
    {'call': 'cudaCreateSurfaceObject', 'name': 'surf', 'array': 'level'},
    {'call': 'cudaCreateTextureObject', 'name': 't4', 'resType': 'cudaResourceTypeMipmappedArray', 'array': 'mip', 'mipmapFilterMode': 'cudaFilterModeLinear', 'maxMipmapLevelClamp': 1},
    {'call': 'cudaMallocMipmappedArray', 'name': 'gone', 'type': 'float', 'extent': [2], 'numLevels': 2},
    {'call': 'cudaFreeMipmappedArray', 'mipmappedArray': 'gone'},
    {'call': 'cudaFreeArray', 'array': 'a'})",
                        "{'N': 'W*2', 'W': 4, 'slice': 'pitch*2', 'NAN': 3}");
  scene.title = "A title\n#error with */ in it \\";
  scene.source = {"#define W 2",
                  "__constant__ float table[W][3] = {{9}};",
                  "struct S { unsigned char c; float* p; double d; };",
                  "template <int N> __global__ void v(float* out, int*, float x, S s, cudaTextureObject_t) {",
                  "  out[blockIdx.x*W + threadIdx.x] = x*threadIdx.x + s.c*s.d + N;",
                  "}"};
  return compiled(scene);
}

std::string buildCommand(const std::string& stem) {
  const char* nvcc = std::getenv("PITCHLAB_NVCC");
  return std::string(nvcc != nullptr ? nvcc : PITCHLAB_NVCC) + " -w --fmad=false -o " + stem + " " + stem +
         ".cu -lcuda";
}

// What the program should print with --bytes.
std::string expectedOutput(const Scene& scene) {
  const Trace trace = traceOf(scene);
  std::string expected;
  for (size_t step = 0; step < scene.steps.size(); ++step) {
    const CallInfo& call = *scene.steps[step].call;
    if (call.family == Family::Fetch) {
      expected += "cudaMalloc: cudaSuccess\ncudaGetLastError: cudaSuccess\ncudaDeviceSynchronize: cudaSuccess\n";
    } else if (call.family == Family::Launch) {
      expected += "cudaGetLastError: " + trace.steps[step].status + "\n" + trace.steps[step].output;
      if (!trace.plan.steps[step].stream()) expected += "cudaDeviceSynchronize: cudaSuccess\n";
    } else if (trace.plan.steps[step].arguments.number(Role::StreamFlags) != 0) {
      expected += "cudaStreamCreateWithFlags: cudaSuccess\n";
    } else if (call.api != Api::C) {
      expected += scene.steps[step].function() + ": " + trace.steps[step].status + "\n";
    }
  }
  for (BufferId id = 0; id < trace.buffers.size(); ++id) {
    if (trace.isAlive(id))
      expected += trace.plan.buffers[id].name + " = " + hexOf(trace, trace.plan.buffers[id].name) + "\n";
  }
  return expected;
}

// A program with undefined behaviour promises nothing, and one with uncertain bytes not every byte.
bool isWellDefined(const Scene& scene) {
  const Trace trace = traceOf(scene);
  for (size_t step = 0; step < trace.steps.size(); ++step) {
    if (!trace.verdict(step).isSafeOnGpu || trace.plan.steps[step].needsSecondDevice) return false;
  }
  return std::ranges::none_of(trace.buffers, &Contents::mayBeUncertain, &BufferState::contents);
}

Code codeOf(const Scene& scene, size_t step) { return listingOf(scene, must(planScene(scene))).steps.at(step); }

TEST(Code, ShowsTheCallAsItWasWritten) {
  EXPECT_EQ(
      plainText(codeOf(startingCopyScene(), 2)),
      "CHECK(cudaMemcpy2D(dst, dstPitch, src, W*sizeof(float), W/2*sizeof(float), H, cudaMemcpyHostToDevice));\n");
}

TEST(Code, TiesPointerArithmeticToTheOffsets) {
  Scene scene = startingCopyScene();
  scene.steps[2].set("dst", "(char*)dst + 1*dstPitch + 8");
  const CodeLine call = codeOf(scene, 2).at(0);
  EXPECT_THAT(plainText({call}), HasSubstr("cudaMemcpy2D((char*)dst + 1*dstPitch + 8, dstPitch,"));
  EXPECT_TRUE(call.at(3).text == "+ 1*dstPitch " && call.at(3).argument == (Slot{Role::Y, Side::Destination}));
  EXPECT_TRUE(call.at(4).text == "+ 8" && call.at(4).argument == (Slot{Role::X, Side::Destination}));
}

TEST(Code, ALaunchNamesTheFlagThatItsResultsNeed) {
  const Scene scene = kernelScene("const int* b, float* a, float f", "", "(W + 7)/8, 2; 8; in, out + 1, 1; 16");
  EXPECT_EQ(plainText({codeOf(scene, scene.steps.size() - 1).at(0)}),
            "k<<<dim3((W + 7)/8, 2), 8, 16>>>((int const*)in, out + 1, 1);\n");
  EXPECT_THAT(must(programText(scene)), AllOf(HasSubstr("nvcc --fmad=false program.cu"), HasSubstr(scene.source[0])));
}

TEST(Code, WritesWideIntegersWithAllTheirDigits) {
  EXPECT_THAT(must(programText(everyCall())),
              AllOf(HasSubstr("9007199254740993, LLONG_MIN,"), HasSubstr("= 18446744073709551615ULL;")));
}

TEST(Code, AProgramWithEveryCallBuilds) {
  std::set<CallId> calls;
  for (const Step& step : everyCall().steps) calls.insert(step.call->id);
  EXPECT_EQ(calls.size(), allCalls().size());
  EXPECT_TRUE(isWellDefined(everyCall()));
  const TemporaryFolder folder;
  must(exportProgram(everyCall(), folder / "program.cu", false));
  EXPECT_EQ(std::system(buildCommand(folder / "program").c_str()), 0);
}

TEST(Code, ExportedProgramsGiveTheSameStatusesAndBytesOnTheGpu) {
  SKIP_WITHOUT_GPU();
  std::vector<Scene> scenes{everyCall(), startingCopyScene(), startingTextureScene()};
  for (const FindingCase& each : findingCases()) scenes.push_back(each.wrong);
  for (uint64_t index = 0; index < 100; ++index) scenes.push_back(randomScene(5, index, testCompiler()));
  for (const KernelCase& each : kernelCases()) scenes.push_back(each.wrong);
  for (uint64_t index = 0; index < 30; ++index) scenes.push_back(randomKernelScene(5, index, testCompiler()));
  for (uint64_t index = 0; index < 30; ++index) scenes.push_back(randomArrayScene(5, index, testCompiler()));
  std::erase_if(scenes, std::not_fn(isWellDefined));
  ASSERT_GE(scenes.size(), 100);
  std::cout << scenes.size() << " programs\n";

  const TemporaryFolder folder;
  for (size_t i = 0; i < scenes.size(); ++i)
    must(exportProgram(scenes[i], folder / (std::to_string(i) + ".cu"), false));
  const std::string stem = folder / "{}";
  const std::string command = "seq 0 " + std::to_string(scenes.size() - 1) + " | xargs -P $(nproc) -I {} sh -c '" +
                              buildCommand(stem) + " && " + stem + " --bytes > " + stem + ".txt'";
  EXPECT_EQ(std::system(command.c_str()), 0);
  for (size_t i = 0; i < scenes.size(); ++i) {
    const auto output = readFile(folder / (std::to_string(i) + ".txt"));
    EXPECT_TRUE(output && *output == expectedOutput(scenes[i]))
        << i << sceneToJson(scenes[i]).substr(0, 2000) << (output ? output->substr(0, 2000) : "");
  }
}

}  // namespace
}  // namespace pitchlab
