#include <sstream>

#include "core/engine/kernel/launcher.hpp"
#include "core/engine/kernel/traffic/launch_traffic.hpp"
#include "core/engine/memory/drawing_layout.hpp"
#include "core/engine/rules/planner.hpp"
#include "core/engine/run/model_machine.hpp"
#include "tests/support/kernel_scenes.hpp"

// A large launch takes lighter logging and several threads. Neither may change anything that it gives.
namespace pitchlab {
namespace {

// With kernelScene's buffers at 256 × 256.
Scene largeScene(const std::string& body, const std::string& launch = "N/256; 256") {
  Scene scene = kernelScene("float* in, float* flat, int* ints, float* pout, size_t p, cudaTextureObject_t tex, int n",
                            body, launch + "; in, flat, ints, pout, p, tex, N");
  scene.defines = {{"W", "200"}, {"H", "256"}, {"N", "W*H"}};
  return scene;
}

std::ostream& operator<<(std::ostream& out, const Witness& each) {
  return out << each.thread.block << '/' << each.thread.thread << '@' << each.line << ':' << each.offset.count << ' ';
}

void describe(std::ostream& out, const BufferUse& use) {
  for (const auto* regions : {&use.read, &use.written}) {
    for (const Region& each : *regions)
      out << each.offset.count << '+' << each.width.count << 'x' << each.height << ' ';
    out << "; ";
  }
  out << use.firstRead.value_or(Witness()) << use.firstWrite.value_or(Witness()) << use.hasAtomics
      << use.isWrittenTwice;
  for (const Strides& each : use.strides) out << each.witness << each.along[0].value_or(Bytes(-1)).count;
}

struct Outcome {
  std::shared_ptr<const LaunchReport> report;
  // All that the launch reports and leaves in memory.
  std::string text;
  // Who last wrote some of the cells.
  std::string writers;
};

Outcome outcomeOf(const Plan& plan, const LaunchControl& control) {
  ModelMachine machine(plan);
  for (size_t step = 0; step < plan.steps.size(); ++step) machine.execute(step);
  DrawingLayouts layouts(plan);
  Launcher launcher(plan, [&](BufferId id) { return layouts.of(id); }, control);
  const auto report = launcher.run(plan.steps.size() - 1, machine.memory(), true);
  std::ostringstream out;
  std::ostringstream writers;
  out << static_cast<int>(report->verdict.status) << report->verdict.isSafeOnGpu << report->doBlocksInteract
      << report->pathUncertainty.isVarying << ' ' << report->instructions << report->output << '\n';
  for (const Incident& each : report->incidents) {
    out << static_cast<int>(each.kind) << ' ' << each.threads << ' ' << each.reach.count << ' ' << each.other
        << each.witnesses.size() << ' ' << each.witnesses.front() << each.witnesses.back() << '\n';
  }
  for (const LineTraffic& each : report->traffic ? report->traffic->lines : std::vector<LineTraffic>()) {
    out << each.line() << nameOf(each.kind()) << each.total.requests << ' ' << each.total.count << ' '
        << each.total.ideal << ' ' << each.worst.thread.block << '/' << each.worst.thread.thread << '\n';
  }
  for (const TextureUse& each : report->textures) out << each.first << each.fetches << each.firstOutside << '\n';
  for (const auto& [id, use] : report->buffers) {
    describe(out, use);
    const Contents& contents = machine.memory()[id];
    size_t sum = 0;
    for (Bytes at; at < contents.size(); at = at + Bytes(1)) {
      const Uncertainty uncertainty = contents.uncertaintyIn(at);
      sum = sum * 31 + (contents.isWritten(at) ? 1U + *contents.at(at) : 0) + (uncertainty.isVarying ? 512 : 0) +
            (uncertainty.isApproximate ? 1024 : 0);
      if (at.count % 4004 == 0) writers << lastAccessTo(*report, id, at).value_or(Witness());
    }
    out << ' ' << sum << '\n';
  }
  return {report, out.str(), writers.str()};
}

struct LargeCase {
  const char* body;
  std::vector<IncidentKind> incidents = {};
  const char* launch = "N/256; 256";
};

// Each spins for a while, so that other threads join in.
TEST(LargeLaunch, GivesWhatFullLoggingGivesOnAnyNumberOfThreads) {
  using enum IncidentKind;
  const std::string spin = "float s = x;\nfor (int i = 0; i < n/2048; ++i) s = s*0.5f + 1;\n";
  const std::vector<LargeCase> cases{
      {"flat[x] = s + in[x] + in[max(x - 1, 0)];"},
      {"flat[x % 200*256 + x/200] = __expf(s) + in[x];"},
      {"flat[x] = x % 3 ? __expf(s) : s;"},
      {"((char*)flat)[x] = s; ((short*)ints)[x + 1] = s;"},
      {"if (x < n/4) ((float4*)flat)[x] = make_float4(((float4*)in)[x].w, s, 1, 2);"},
      {"in[x] += s;"},
      {"if (x + 3 < n) in[x + 3] *= s;"},
      {"for (int i = x; i < n; i += 40*256) in[i] += s;", {}, "40; 256"},
      {"in[x] = s; __syncthreads(); flat[x] = in[x ^ 255];"},
      {"__shared__ float t[256]; t[threadIdx.x] = in[x] + s; __syncthreads();\n"
       "for (int h = 128; h; h /= 2) { if (threadIdx.x < h) t[threadIdx.x] += t[threadIdx.x + h]; __syncthreads(); }\n"
       "if (threadIdx.x == 0) atomicAdd((float*)ints, t[0]*0.001f);"},
      {"__shared__ int b[256]; b[threadIdx.x] = 0; __syncthreads(); atomicAdd(&b[(x*x + (int)s) & 255], 1);\n"
       "__syncthreads(); atomicAdd(&ints[threadIdx.x], b[threadIdx.x]);"},
      {"atomicMax(&ints[x % 77], x + (int)s);"},
      {"atomicMax(ints, x); atomicAdd(ints + 1, (int)s);"},
      {"flat[atomicAdd(ints, 1)] = s;"},
      {"for (int d = 16; d; d /= 2) s += __shfl_down_sync(~0u, s + x, d);\nflat[x] = s;"},
      {"flat[x] = s + tex2D<float>(tex, x % 201, x/200);"},
      {R"(flat[x] = s; if (x % 9000 == 8999) printf("%d\n", x);)"},
      {"flat[x] = s; *ints = 1;"},
      {"flat[x + 300] = s;", {Outside}},
      {"in[x] = s + flat[x % 5000];", {Unwritten, UndefinedUse}},
      {"atomicAdd(flat, s);", {Unwritten, UndefinedUse}},
      {"flat[x % (n - 1)] = s + x;", {Race}},
      {"flat[x/2] = s + x;", {Race}},
      {"in[x] = s + in[min(x + 256, n - 1)];", {Race}},
      {"in[x] = s; flat[x] = in[x ^ 255];", {Race}},
      {"atomicAdd(ints, (int)s); if (x == n - 1) flat[0] = *ints;", {Race}},
      {"__shared__ float t[256]; t[threadIdx.x] = s; __syncthreads(); flat[x] = t[threadIdx.x ^ 64];\n"
       "if (blockIdx.x == 150) t[threadIdx.x] = x;\n__syncthreads(); in[x] = t[0];",
       {Race}},
      {"pout[x] = s;", {Padding}},
      {"in[x] = s; if (x == n - 7) *(float*)((char*)flat + p/512 - 1) = 1;", {Misaligned}},
  };
  for (const LargeCase& each : cases) {
    SCOPED_TRACE(each.body);
    const Plan plan = must(planScene(compiled(largeScene(spin + each.body, each.launch))));
    const Outcome exact = outcomeOf(plan, {.isAlwaysExact = true});
    std::vector<IncidentKind> kinds;
    for (const Incident& incident : exact.report->incidents) kinds.push_back(incident.kind);
    EXPECT_EQ(kinds, each.incidents);
    const Outcome alone = outcomeOf(plan, {.threads = 1});
    const Outcome several = outcomeOf(plan, {.threads = 5});
    EXPECT_EQ(alone.text, exact.text);
    EXPECT_EQ(several.text, exact.text);
    EXPECT_EQ(several.writers, alone.writers);
  }
}

TEST(LargeLaunch, ThatFaultsLeavesMemoryAsItWas) {
  const Trace trace = traceOf(largeScene("in[x] = __expf(1); flat[x] = 2; if (x == n - 1) __trap();"));
  EXPECT_EQ(lastReport(trace).verdict.status, Status::LaunchFailure);
  const Contents& in = trace.buffers[bufferNamed(trace.plan, "in")].contents;
  EXPECT_EQ(loadScalar(Scalar::Float, in.at(Bytes(4) * 50'000)), 50'000);
  EXPECT_FALSE(in.uncertaintyIn(Bytes(0), in.size()));
  const Contents& flat = trace.buffers[bufferNamed(trace.plan, "flat")].contents;
  EXPECT_TRUE(flat.isUnwritten(Bytes(0), flat.size()));
}

TEST(LargeLaunch, NamesTheFirstBlockThatStopsOnAnyNumberOfThreads) {
  const Plan plan =
      must(planScene(compiled(largeScene("float s = x;\nfor (int i = 0; i < n/512; ++i) s = s*0.5f + 1;\nflat[x] = s; "
                                         "if (blockIdx.x > 90) asm(\"brkpt;\");"))));
  for (const size_t threads : {size_t{1}, size_t{5}}) {
    const Outcome outcome = outcomeOf(plan, {.threads = threads});
    ASSERT_EQ(outcome.report->incidents.size(), 1U);
    EXPECT_EQ(outcome.report->incidents[0].kind, IncidentKind::NotModelled);
    EXPECT_EQ(outcome.report->incidents[0].witnesses[0].thread.block, 91);
  }
}

TEST(LargeLaunch, ShowsWhoWroteACellAndWhatItRead) {
  const Scene scene = largeScene("in[x] = 2*in[x];\nflat[x] = in[x];");
  const Trace trace = must(runScene(scene, testBackends(), {.keepsDetail = true})).trace;
  const Witness writer = must(lastAccessTo(lastReport(trace), bufferNamed(trace.plan, "flat"), Bytes(4) * 1000));
  EXPECT_EQ(writer.thread, (ThreadId{3, 232}));
  EXPECT_EQ(writer.line, 3);
  const BlockDetail detail = inspectBlock(trace, 3, {});
  const MemoryEvent* write = detail.eventOf(bufferNamed(trace.plan, "flat"), writer);
  ASSERT_NE(write, nullptr);
  EXPECT_EQ(detail.sourcesOf(*write).at(0)->offset, Bytes(4) * 1000);
  EXPECT_THAT(rowOf(trace, "in", 0), ::testing::StartsWith("0 2 4 6"));
}

}  // namespace
}  // namespace pitchlab
