#include "core/analysis/findings/findings.hpp"
#include "core/base/files.hpp"
#include "core/engine/module/module.hpp"
#include "tests/support/scenes.hpp"

namespace pitchlab {
namespace {

using testing::Not;

Scene withSource(std::vector<std::string> source, const std::string& steps = "") {
  Scene scene = sceneOf(steps);
  scene.source = std::move(source);
  return compiled(scene);
}

std::string errorsIn(std::vector<std::string> source) {
  return withSource(std::move(source)).compiled.result->summary();
}

Scene manySymbols() {
  return withSource(
      {"#include <stdint.h>", "#define N (1 + 1)", "__device__ constexpr short twice(short x) { return 2*x; }",
       "typedef int16_t Sample;", "static __constant__ Sample grid[N][3] = {{twice(2), -1}, {7}};",
       "namespace inner { __device__ const double half = 0.5; }",
       "struct Pair { char a; short b; };  namespace { __device__ Pair pair = {1, 2}; }",
       "__device__ float value;  __device__ float* address = &value;"},
      "{'call': 'malloc', 'name': 'h', 'type': 'double', 'shape': [1]},"
      "{'call': 'cudaMemcpyFromSymbol', 'dst': 'h', 'symbol': 'inner::half', 'count': 8},"
      "{'call': 'cudaMemcpyToSymbol', 'symbol': 'grid', 'src': 'h', 'count': 2, 'offset': 2}");
}

void expectManySymbols(const Trace& trace) {
  EXPECT_EQ(rowOf(trace, "grid", 0) + " | " + rowOf(trace, "grid", 1), "4 0 0 | 7 0 0");
  EXPECT_EQ(trace.plan.buffers[bufferNamed(trace.plan, "grid")].space, Space::Constant);
  EXPECT_EQ(rowOf(trace, "h", 0), "0.5");
  EXPECT_EQ(hexOf(trace, "pair"), "01000200");
  EXPECT_EQ(hexOf(trace, "address"), "????????????????");
  EXPECT_THAT(trace.disagreements, IsEmpty());
}

TEST(Symbols, HaveTheTypesAndValuesThatTheCompilerGives) { expectManySymbols(traceOf(manySymbols())); }

TEST(Symbols, StartAfreshInEveryRunOnTheGpu) {
  SKIP_WITHOUT_GPU();
  expectManySymbols(traceOf(manySymbols(), BackendChoice::Gpu));
  EXPECT_EQ(rowOf(traceOf(withSource(manySymbols().source), BackendChoice::Gpu), "grid", 0), "4 -1 0");
}

TEST(Symbols, LeaveOutWhatTheCompilerMakesForItself) {
  Scene scene;
  scene.source = {"struct A { __device__ virtual int f() { return 1; } }; __device__ int own;",
                  "__global__ void k(A** a) { static int calls; A b; *a = &b; own = ++calls; printf(\"text\"); }"};
  EXPECT_THAT(must(planScene(compiled(scene))).buffers, ElementsAre(testing::Field(&Buffer::name, "own")));
}

TEST(Source, ThatDoesNotCompileFailsOnlyTheStepsThatNeedIt) {
  const std::vector<std::string> source{"__device__ int a;", "__device__ int table[3] = oops;"};
  const Scene scene = withSource(source, "{'call': 'cudaMalloc', 'name': 'd', 'type': 'int', 'size': 4}");
  const Finding finding = findingsOf(scene, traceOf(scene)).at(0);
  EXPECT_TRUE(finding.kind == FindingKind::BadSource && finding.severity == Severity::Warning);
  EXPECT_THAT(finding.message, HasSubstr("line 2: "));
  EXPECT_THAT(errorOf(planScene(
                  withSource(source, "{'call': 'cudaMemcpyToSymbol', 'symbol': 'a', 'src': 'NULL', 'count': 0}"))),
              HasSubstr("line 2: "));
  EXPECT_THAT(errorsIn({"__constant__ char big[65537];"}), HasSubstr("constant"));
  EXPECT_THAT(errorsIn({"__device__ char big[1L << 34];"}), HasSubstr("8 GiB"));
}

TEST(Source, AStepMayHaveASymbolsName) {
  const Trace trace = traceOf(
      withSource({"__device__ int x;"}, "{'call': 'malloc', 'name': 'x', 'type': 'char', 'shape': [1], 'values': 3}"));
  EXPECT_EQ(trace.plan.buffers.size(), 1);
  EXPECT_EQ(hexOf(trace, "x"), "03");
}

TEST(Source, CannotReadFiles) {
  const TemporaryFolder folder;
  writeFile(folder / "file", "__device__ int secret = 1;\n#error secret\n");
  const std::string path = "\"" + (folder / "file") + "\"";
  for (const std::string directive :
       {"#include ", "  #  include", "/**/#/**/include ", "%:include ", "#inc\\\nlude ", "\r#include ",
        "#include_next ", "#\vinclude ", "#include <stdio.h>\n#include ", "#define F(x) x\n#include /*\n*/"}) {
    EXPECT_THAT(errorsIn({directive + path}), AllOf(HasSubstr("cannot read files"), Not(HasSubstr("secret"))))
        << directive;
  }
  EXPECT_THAT(errorsIn({"#define FILE " + path, "#include FILE"}), HasSubstr("cannot read files"));
  EXPECT_THAT(errorsIn({"#line 1 " + path, "oops"}), Not(HasSubstr("secret")));
  EXPECT_EQ(errorsIn({"#if __has_include(" + path + ")", "#error it is there", "#endif"}), "");
  EXPECT_EQ(errorsIn({"#include <stdio.h>", "#pragma once", "// #include <unistd.h>, 中文", "__device__ int fine;"}),
            "");
}

TEST(Source, CannotRunHostCode) {
  EXPECT_THAT(errorsIn({"", "int main() { return 0; }"}), HasSubstr("line 2: host code cannot run here"));
  EXPECT_THAT(errorsIn({"extern \"C\" int system(const char*);", "int status = system(\"true\");"}),
              HasSubstr("host code"));
}

TEST(Source, ThatExhaustsTheCompilerIsAnError) {
  std::vector<std::string> source{"#define A0 1 +"};
  for (int level = 1; level < 40; ++level) {
    const std::string below = " A" + std::to_string(level - 1);
    source.push_back("#define A" + std::to_string(level));
    source.back().append(below).append(below);
  }
  source.emplace_back("__device__ int sum = A39 0;");
  EXPECT_THAT(errorsIn(source), testing::AnyOf(HasSubstr("the compiler"), HasSubstr("memory")));
}

}  // namespace
}  // namespace pitchlab
