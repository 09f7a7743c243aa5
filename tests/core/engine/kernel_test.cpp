#include <cmath>

#include "core/analysis/history/history.hpp"
#include "core/base/limits.hpp"
#include "core/edit/launch_edits.hpp"
#include "core/engine/kernel/block_detail.hpp"
#include "core/scene/scene_file.hpp"
#include "tests/support/kernel_scenes.hpp"

namespace pitchlab {
namespace {

const Contents& contentsOf(const Trace& trace, std::string_view buffer) {
  return trace.buffers[bufferNamed(trace.plan, buffer)].contents;
}

double floatIn(const Trace& trace, std::string_view buffer, int64_t index) {
  return loadScalar(Scalar::Float, contentsOf(trace, buffer).at(Bytes(4 * index)));
}

std::string problemOf(const Trace& trace) { return must(trace.verdict(trace.steps.size() - 1).problem).message; }

Trace traceWithDetail(const Scene& scene) {
  return must(runScene(scene, testBackends(BackendChoice::Model), {.keepsDetail = true})).trace;
}

TEST(Launch, ConvertsItsArgumentsAsCppDoes) {
  Scene scene = kernelScene(
      "float* a, char c, double d, bool b, unsigned long long u, int i, Pair pair, cudaPitchedPtr p",
      "a[0] = c; a[1] = d; a[2] = b; a[3] = u >> 60; a[4] = i; a[5] = pair.at[1] + pair.weight + pair.small;"
      "((float*)p.ptr)[p.pitch] = pair.from[2];",
      "1; 1; out, 300, W/5, 0.5, 18446744073709551615, -2.9, {1, {2, 3}, 0.25f, in + 5}, {out, 6, 0, 0}");
  scene.source.insert(scene.source.begin(),
                      "struct Pair { char small; short at[2]; float weight; const float* from; };");
  EXPECT_THAT(rowOf(traceOf(scene), "out", 0), testing::StartsWith("44 2 1 15 -2 4.25 7 ."));
  EXPECT_TRUE(must(parseScene(sceneToJson(scene))) == scene);
}

TEST(Launch, TakesTemplatesNamespacesAndCLinkage) {
  Scene scene = sceneOf(R"({'call': 'cudaMalloc', 'name': 'd', 'type': 'int', 'size': 12},
      {'call': 'launch', 'kernel': 'set<int, N + 1>', 'grid': [1], 'block': [1], 'args': ['d']},
      {'call': 'launch', 'kernel': 'inner::set', 'grid': [1], 'block': [1], 'args': ['d + 1', [8, 1.5]]},
      {'call': 'launch', 'kernel': 'plain', 'grid': [1], 'block': [1], 'args': ['d + 2', 9]})",
                        "{'N': 6}");
  scene.source = {"template <class T, int V> __global__ void set(T* p) { *p = V; }",
                  "namespace inner { static __global__ void set(int* p, float2 v) { *p = v.x; } }",
                  "extern \"C\" __global__ void plain(int* p, float v) { *p = v; }"};
  EXPECT_EQ(rowOf(traceOf(scene), "d", 0), "7 8 9");
}

TEST(Launch, IsRefusedForWhatACompilerWouldRefuse) {
  const auto error = [](const std::string& launch) {
    return errorOf(planScene(kernelScene("float* a, int n", "", launch)));
  };
  EXPECT_THAT(error("1; 1; out"), HasSubstr("k takes 2 arguments, and args has 1"));
  EXPECT_THAT(error("1; 1; 5, 5"), HasSubstr("args[0]: this cannot be passed to a parameter of type float*"));
  EXPECT_THAT(error("1; 1; out, out"), HasSubstr("args[1]: this cannot be passed to a parameter of type int"));
  EXPECT_THAT(error("1; 1; nowhere, 1"), HasSubstr("nowhere"));
  EXPECT_THAT(error("-1; 1; out, 1"), HasSubstr("grid[0]"));
  Scene scene = kernelScene("", "", "1; 1");
  scene.steps.back().set("kernel", "other");
  EXPECT_THAT(errorOf(planScene(scene)), HasSubstr("no kernel called other; it has k"));
}

TEST(Kernel, HasTheUsualHeaders) {
  Scene scene = kernelScene(
      "float* a",
      "a[0] = std::floor(M_PI); a[1] = std::uint8_t(INT32_MAX); a[2] = FLT_MAX < INFINITY; a[3] = pow(2, 3);"
      "std::printf(\"%s\", \"ok\");",
      "1; 1; out");
  scene.source.insert(scene.source.begin(), {"#include <stdio.h>  // printf", "#include <math.h>",
                                             "# include <cstdint>", "#include <cfloat>"});
  const Trace trace = traceOf(scene);
  EXPECT_THAT(rowOf(trace, "out", 0), testing::StartsWith("3 255 1 8"));
  EXPECT_EQ(trace.steps.back().output, "ok");
}

TEST(Kernel, TheMathLibraryComesCloseToTheHosts) {
  const Trace trace = traceOf(kernelScene("float* a",
                                          "const float v = x + 0.3f; a += 12*x; a[0] = expf(v); a[1] = logf(v); a[2] = "
                                          "powf(v, 2.5f); a[3] = tanf(v*1e6f); a[4] = erff(v);"
                                          "a[5] = lgammaf(v); a[6] = acosf(v/8); a[7] = log((double)v); a[8] = "
                                          "pow((double)v, 0.7); a[9] = sin(v*1e22); a[10] = cbrtf(v);"
                                          "a[11] = sinhf(v);",
                                          "1; H; out"));
  for (int row = 0; row < 7; ++row) {
    const float single = static_cast<float>(row) + 0.3F;
    const double v = single;
    const std::array expected{std::exp(v),      std::log(v),        std::pow(v, 2.5), std::tan(double{single * 1e6F}),
                              std::erf(v),      std::lgamma(v),     std::acos(v / 8), std::log(v),
                              std::pow(v, 0.7), std::sin(v * 1e22), std::cbrt(v),     std::sinh(v)};
    for (int column = 0; column < 12; ++column) {
      const double wanted = expected.at(static_cast<size_t>(column));
      EXPECT_NEAR(floatIn(trace, "out", row * 12 + column), wanted, std::abs(wanted) * 1e-6) << row << " " << column;
    }
  }
}

TEST(Kernel, MarksWhatIsApproximateOrVaryingAndCopiesKeepTheMarks) {
  Scene scene = kernelScene(
      "const float* b, float* a",
      "if (x == 0) { a[0] = sqrtf(b[2]); a[1] = __expf(b[2]); } atomicAdd(a + 2, b[x]); atomicAdd((int*)a + 3, 1);",
      "2; 8; in + 20, in");
  scene.steps.push_back(
      sceneOf("{'call': 'cudaMemcpy', 'dst': 'h', 'src': 'in', 'count': 16, 'kind': 'cudaMemcpyDefault'}").steps[0]);
  const Trace trace = traceOf(scene);
  const auto uncertaintyOf = [&](int64_t cell) {
    return contentsOf(trace, "h").uncertaintyIn(Bytes(4 * cell), Bytes(4));
  };
  EXPECT_FALSE(uncertaintyOf(0));
  EXPECT_EQ(uncertaintyOf(1), (Uncertainty{.isApproximate = true}));
  EXPECT_EQ(uncertaintyOf(2), (Uncertainty{.isVarying = true}));
  EXPECT_FALSE(uncertaintyOf(3));
}

TEST(Kernel, WhatStemsFromUnwrittenMemoryIsUndefined) {
  const Trace trace =
      traceOf(kernelScene("const float* b, float* a", "a[x] = x < 2 ? b[x] + 1 : x;", "1; 4; flat, out"));
  EXPECT_THAT(rowOf(trace, "out", 0), testing::StartsWith(". . 2 3 ."));
  EXPECT_TRUE(trace.verdict(trace.steps.size() - 1).isSafeOnGpu);
}

TEST(Kernel, NamesAnInstructionThatIsNotModelledOnceAThreadReachesIt) {
  const std::string body = "a[0] = 1;\nif (x == 40) asm volatile(\"pmevent 1;\");";
  EXPECT_TRUE(traceOf(kernelScene("float* a", body, "1; 1; out")).steps.back().succeeded);
  const Trace trace = traceOf(kernelScene("float* a", body, "1; 64; out"));
  EXPECT_EQ(trace.steps.back().status, "unfinished");
  EXPECT_THAT(problemOf(trace), HasSubstr("Line 3: the instruction pmevent is not modelled"));
  EXPECT_THAT(rowOf(trace, "out", 0), testing::StartsWith(". ."));
  Scene calling = kernelScene("float* a", "*a = __cudaCDP2Memcpy2DAsync();", "1; 1; out");
  calling.source.insert(calling.source.begin(), "extern \"C\" __device__ int __cudaCDP2Memcpy2DAsync();");
  EXPECT_THAT(problemOf(traceOf(calling)), HasSubstr("call __cudaCDP2Memcpy2DAsync"));
}

// Each of these could hang the GPU or end its context.
std::vector<std::pair<Scene, std::string>> dangerousKernels() {
  const std::string two = "const float* b, float* a";
  Scene recursive = kernelScene("int* a", "*a = down(a, 1);", "1; 1; ints");
  recursive.source.insert(recursive.source.begin(),
                          "__device__ int down(int* a, int n) { return n == 0 ? 0 : a[down(a, n + 1) % 3]; }");
  return {{kernelScene("volatile float* a", "while (a[0] < 1) {}", "1; 1; in"), "unfinished"},
          {kernelScene("float* a", "for (unsigned i = 1; i != 0; i += 2) a[0] = i;", "1; 1; out"), "unfinished"},
          {kernelScene("", "", "2000000000, 60000; 1024"), "unfinished"},
          {recursive, "unfinished"},
          {kernelScene(two, "a[x] = b[x];", "1; 4; h, out"), "cudaErrorIllegalAddress"},
          {kernelScene(two, "a[x] = b[x];", "1; 4; NULL, out"), "cudaErrorIllegalAddress"},
          {kernelScene(two, "a[x] = b[x];", "1; 4; &in, out"), "cudaErrorIllegalAddress"},
          {kernelScene(two, "a[x] = b[x];", "1; 4; (char*)in + 1, out"), "cudaErrorMisalignedAddress"},
          {kernelScene(two, "a[1 << 28] = b[x];", "1; 1; in, out"), "cudaSuccess"},
          // The model's own address of `out`, as a number.
          {kernelScene("float*", "*(float*)0x98000000000 = 1;", "1; 1; out"), "cudaErrorIllegalAddress"},
          {kernelScene("const int* b, float* a", "a[b[0]] = 1;", "1; 1; (int*)flat, out"), "cudaSuccess"},
          {kernelScene("int* a", "a[a[0] + 1] = 0; a[0] = x;", "2; 32; ints"), "cudaSuccess"},
          {kernelScene("cudaTextureObject_t t, float* a", "*a = tex2D<float>(t, 0, 0);", "1; 1; 7, out"),
           "cudaErrorIllegalAddress"},
          {kernelScene("", "assert(x < 2);", "1; 4"), "cudaErrorAssert"},
          {kernelScene("", "__trap();", "1; 4"), "cudaErrorLaunchFailure"},
          {kernelScene("float* a", "if (x < 16) a[x] = __shfl_sync(~0u, 1.f, 0); __syncthreads(); a[40] = 1;",
                       "1; 32; out"),
           "cudaSuccess"}};
}

TEST(DangerousKernels, StayOffTheGpu) {
  for (const auto& [scene, status] : dangerousKernels()) {
    const Trace trace = traceOf(scene, testGpu() ? BackendChoice::Gpu : BackendChoice::Model);
    SCOPED_TRACE(scene.source.at(1));
    EXPECT_EQ(trace.steps.back().status, status);
    EXPECT_FALSE(trace.verdict(trace.steps.size() - 1).isSafeOnGpu);
    EXPECT_EQ(trace.steps.back().ranOn, Backend::Model);
  }
}

TEST(EndlessLoop, HitsTheBudgetOrIsCancelled) {
  const Scene scene =
      kernelScene("unsigned* a", "unsigned v = a[0];\nwhile (v % 2 == 0) v = v*3 + 2;\n*a = v;", "1; 64; ints");
  const Trace trace = traceOf(scene);
  EXPECT_THAT(problemOf(trace), AllOf(HasSubstr("Line 3"), HasSubstr("50 million instructions")));
  EXPECT_LT(lastReport(trace).instructions, limits::kBlockInstructions + 100'000);

  const std::stop_source stop;
  stop.request_stop();
  const Trace stopped = must(runScene(scene, testBackends(BackendChoice::Model), {stop.get_token()})).trace;
  EXPECT_THAT(problemOf(stopped), HasSubstr("was stopped"));
  EXPECT_LT(lastReport(stopped).instructions, 100'000);
}

TEST(Kernel, WarpsMayWaitForEachOther) {
  const Trace trace = traceOf(
      kernelScene("volatile int* a",
                  "if (x == 0) { while (a[1] == 0) {} a[0] = a[1] + 1; } if (x == 40) { a[1] = 4; __threadfence(); }",
                  "1; 64; ints"));
  EXPECT_THAT(rowOf(trace, "ints", 0), testing::StartsWith("5 4"));
}

TEST(Checks, JudgeEachLaneByTheObjectThatItPointsTo) {
  const Trace trace = traceOf(kernelScene(
      "float* a",
      "__shared__ float big[32], small[4]; big[x] = x; __syncthreads();\na[x] = (x % 2 == 0 ? big : small)[x];",
      "1; 8; out"));
  const auto threadsOf = [&](IncidentKind kind) {
    std::vector<int> threads;
    for (const Incident& incident : lastReport(trace).incidents) {
      if (incident.kind != kind || incident.name != "small") continue;
      for (const Witness& witness : incident.witnesses) threads.push_back(witness.thread.thread);
    }
    return threads;
  };
  EXPECT_THAT(threadsOf(IncidentKind::Unwritten), ElementsAre(1, 3));
  EXPECT_THAT(threadsOf(IncidentKind::OutsideShared), ElementsAre(5, 7));
  EXPECT_THAT(rowOf(trace, "out", 0), testing::StartsWith("0 . 2 . 4 . 6 ."));
}

TEST(Kernel, KnowsTheLanesAroundEach) {
  std::string body = "unsigned m; if (x != 2) return;";
  for (const std::string which : {"lt", "le", "eq", "ge", "gt"})
    body += "asm(\"mov.u32 %0, %%lanemask_" + which + R"(;" : "=r"(m)); *a++ = m;)";
  EXPECT_THAT(rowOf(traceOf(kernelScene("int* a", body, "1; 4; ints")), "ints", 0),
              testing::StartsWith("3 7 4 -4 -8 0"));
}

TEST(Threads, TellWhoWroteACellAndFromWhich) {
  const Trace trace =
      traceWithDetail(kernelScene("const float* b, float* a",
                                  "__shared__ float s[8]; s[threadIdx.x] = b[x] + b[x + 20]; __syncthreads();\na[x] = "
                                  "__shfl_xor_sync(255, s[7 - threadIdx.x], 1);",
                                  "3; 8; in, out"));
  const BufferId out = bufferNamed(trace.plan, "out");
  const Witness writer = must(lastAccessTo(lastReport(trace), out, Bytes(4) * 10));
  EXPECT_TRUE(writer.thread == (ThreadId{1, 2}) && writer.line == 3 && writer.isWrite);
  EXPECT_FALSE(lastAccessTo(lastReport(trace), out, Bytes(4) * 24));

  const BlockDetail detail = inspectBlock(trace, 1);
  std::vector<int64_t> cells;
  for (const MemoryEvent* source : detail.sourcesOf(*detail.eventOf(out, writer)))
    cells.push_back(source->offset.count / 4);
  EXPECT_THAT(cells, ElementsAre(12, 32));
  EXPECT_THAT(historyOf(trace.plan, {out, Bytes(40)}, trace.steps.size(), trace.launches).at(0).text,
              HasSubstr("the kernel k"));
}

TEST(Threads, AreRunAgainFromMemoryAsItWas) {
  const Trace trace = traceWithDetail(kernelScene("int* a", "a[1 + atomicAdd(a, 1)] = x;", "4; 8; ints"));
  EXPECT_EQ(inspectBlock(trace, 2).events.back().offset, Bytes(4) * 24);
}

TEST(Threads, KeepNoMoreDetailThanTheirBound) {
  const Trace trace = traceWithDetail(
      kernelScene("volatile float* a", "float v = 0; for (int i = 0; i < 40000; ++i) v += a[i % 80];", "1; 32; in"));
  const BlockDetail detail = inspectBlock(trace, 0);
  EXPECT_TRUE(detail.isCut);
  EXPECT_LE(detail.events.size(), 400'000);
}

TEST(SourceEdits, KeepTheLaunchInStep) {
  const Scene scene = kernelScene("float* a, int n", "", "1; 8; pout, 5");
  const SourceChange change =
      withSource(scene, must(planScene(scene)),
                 {"__global__ void fill(float* a, size_t pitch, float value, int n, int h) {}"}, testCompiler());
  const Step launch = must(change.scene).steps.back();
  EXPECT_EQ(launch.field("kernel"), "fill");
  std::vector<std::string> arguments;
  for (size_t i = 0; !launch.field(kernelArgument(i)).empty(); ++i)
    arguments.push_back(launch.field(kernelArgument(i)));
  EXPECT_THAT(arguments, ElementsAre("pout", "p", "1.0", "5", "H"));

  const SourceChange broken =
      withSource(scene, must(planScene(scene)), {"", "__global__ void k() { oops }"}, testCompiler());
  EXPECT_FALSE(broken.scene);
  EXPECT_EQ(broken.errors.at(0).line, 2);
}

}  // namespace
}  // namespace pitchlab
