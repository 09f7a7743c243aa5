#include <algorithm>
#include <cstring>

#include <numeric>
#include <random>
#include <thread>

#include "app/platform/desktop/desktop_backends.hpp"
#include "benchmarks/measuring.hpp"
#include "core/base/text.hpp"
#include "core/engine/kernel/launcher.hpp"
#include "core/engine/memory/drawing_layout.hpp"
#include "core/engine/module/module.hpp"
#include "core/engine/rules/planner.hpp"
#include "core/engine/run/model_machine.hpp"

// Kernels as the textbooks write them, against the plain scalar loops that give the same bytes.
namespace pitchlab {
namespace {

constexpr int kSide = 1024;
constexpr int kValues = 1 << 24;

// The kernel `k` takes a buffer of random values, one that it writes, and a size.
struct Work {
  const char* source;
  const char* inType;
  int inCount;
  const char* outType;
  int outCount;
  bool clearsOut;
  const char* configuration;
  int size;
  void (*plain)(const void* in, void* out, int size);
};

[[gnu::noinline]] void plainBlur(const void* image, void* result, int side) {
  auto* out = static_cast<float*>(result);
  const auto rowAt = [&](int y) {
    return static_cast<const float*>(image) + static_cast<ptrdiff_t>(std::clamp(y, 0, side - 1)) * side;
  };
  for (int y = 0; y < side; ++y) {
    const float* above = rowAt(y - 1);
    const float* own = rowAt(y);
    const float* below = rowAt(y + 1);
    for (int x = 0; x < side; ++x) {
      const int left = std::max(x - 1, 0);
      const int right = std::min(x + 1, side - 1);
      out[y * side + x] = (above[left] + above[x] + above[right] + own[left] + own[x] + own[right] + below[left] +
                           below[x] + below[right]) /
                          9;
    }
  }
}

// Row by row, which suits the cache. The textbooks' order of loops takes several times as long.
[[gnu::noinline]] void plainProduct(const void* matrix, void* result, int side) {
  const auto* in = static_cast<const float*>(matrix);
  auto* out = static_cast<float*>(result);
  std::fill_n(out, side * side, 0);
  for (int y = 0; y < side; ++y) {
    for (int k = 0; k < side; ++k) {
      const float left = in[y * side + k];
      for (int x = 0; x < side; ++x) out[y * side + x] += left * in[k * side + x];
    }
  }
}

[[gnu::noinline]] void plainReduction(const void* values, void* result, int count) {
  const auto* in = static_cast<const int*>(values);
  *static_cast<int*>(result) = std::accumulate(in, in + count, 0);
}

[[gnu::noinline]] void plainHistogram(const void* values, void* result, int count) {
  const auto* in = static_cast<const uint8_t*>(values);
  auto* bins = static_cast<unsigned*>(result);
  std::fill_n(bins, 256, 0);
  for (int i = 0; i < count; ++i) ++bins[in[i]];
}

[[gnu::noinline]] void plainGather(const void* values, void* result, int count) {
  const auto* in = static_cast<const int*>(values);
  auto* out = static_cast<int*>(result);
  for (int i = 0; i < count; ++i) out[i] = in[int64_t{in[i]} * 97];
}

constexpr Work kBlur{R"(
__global__ void k(const float* in, float* out, int n) {
  int x = blockIdx.x*blockDim.x + threadIdx.x, y = blockIdx.y*blockDim.y + threadIdx.y;
  if (x >= n || y >= n) return;
  float sum = 0;
  for (int dy = -1; dy <= 1; ++dy)
    for (int dx = -1; dx <= 1; ++dx) sum += in[min(max(y + dy, 0), n - 1)*n + min(max(x + dx, 0), n - 1)];
  out[y*n + x] = sum/9;
})", "float", kSide * kSide, "float", kSide * kSide, false, "'grid': [64, 64], 'block': [16, 16]", kSide, plainBlur};

constexpr Work kProduct{R"(
__global__ void k(const float* in, float* out, int n) {
  __shared__ float left[32][32], right[32][32];
  int tx = threadIdx.x, ty = threadIdx.y, x = blockIdx.x*32 + tx, y = blockIdx.y*32 + ty;
  float sum = 0;
  for (int first = 0; first < n; first += 32) {
    left[ty][tx] = in[y*n + first + tx];
    right[ty][tx] = in[(first + ty)*n + x];
    __syncthreads();
    for (int i = 0; i < 32; ++i) sum += left[ty][i]*right[i][tx];
    __syncthreads();
  }
  out[y*n + x] = sum;
})", "float", kSide * kSide, "float", kSide * kSide, false, "'grid': [32, 32], 'block': [32, 32]", kSide, plainProduct};

constexpr Work kReduction{R"(
__global__ void k(const int* in, int* out, int n) {
  __shared__ int sums[256];
  int t = threadIdx.x, i = blockIdx.x*blockDim.x + t;
  sums[t] = i < n ? in[i] : 0;
  __syncthreads();
  for (int half = blockDim.x/2; half > 0; half /= 2) {
    if (t < half) sums[t] += sums[t + half];
    __syncthreads();
  }
  if (t == 0) atomicAdd(out, sums[0]);
})", "int", kValues, "int", 1, true, "'grid': [65536], 'block': [256]", kValues, plainReduction};

constexpr Work kHistogram{R"(
__global__ void k(const unsigned char* in, unsigned* out, int n) {
  __shared__ unsigned bins[256];
  bins[threadIdx.x] = 0;
  __syncthreads();
  for (int i = blockIdx.x*blockDim.x + threadIdx.x; i < n; i += gridDim.x*blockDim.x) atomicAdd(&bins[in[i]], 1);
  __syncthreads();
  atomicAdd(&out[threadIdx.x], bins[threadIdx.x]);
})", "unsigned char", kValues, "unsigned int", 256, true, "'grid': [256], 'block': [256]", kValues, plainHistogram};

// The dearest to count, since no request has the shape of the one before.
constexpr Work kGather{R"(
__global__ void k(const int* in, int* out, int n) {
  int i = blockIdx.x*blockDim.x + threadIdx.x;
  if (i < n) out[i] = in[in[i]*97];
})", "int", kValues / 4, "int", kValues / 4, false, "'grid': [16384], 'block': [256]", kValues / 4, plainGather};

// The same in shared memory, with warps that are not full.
constexpr Work kLookUp{R"(
__global__ void k(const int* in, int* out, int n) {
  __shared__ int table[100];
  table[threadIdx.x] = in[threadIdx.x*97];
  __syncthreads();
  for (int i = blockIdx.x*100 + threadIdx.x; i < n; i += gridDim.x*100) out[i] = table[in[i]];
})", "int", kValues / 4, "int", kValues / 4, false, "'grid': [1024], 'block': [100]", kValues / 4, plainGather};

Plan planOf(const Work& work) {
  const auto buffer = [](const std::string& name, const std::string& type, int count) {
    return "{'call': 'cudaMalloc', 'name': '" + name + "', 'type': '" + type + "', 'size': '" + std::to_string(count) +
           "*sizeof(" + type + ")'},";
  };
  Scene scene = sceneFrom(buffer("in", work.inType, work.inCount) + buffer("out", work.outType, work.outCount) +
                          "{'call': 'launch', 'kernel': 'k', " + work.configuration + ", 'args': ['in', 'out', " +
                          std::to_string(work.size) + "]}");
  for (const std::string_view line : splitAt(work.source, "\n")) scene.source.emplace_back(line);
  return required(planScene(withCompiledSource(scene, *desktopBackends().compiler)));
}

void fillAtRandom(Contents& contents, const ElementType& type) {
  std::mt19937 random(std::random_device{}());
  const size_t range = type.size() == Bytes(1) ? 256 : 100;
  for (Bytes at; at < contents.size(); at = at + type.size())
    storeScalar(type.scalar, static_cast<ExactNumber>(random() % range), contents.at(at));
  contents.setWritten(Bytes(0), contents.size(), true);
}

// What a launch with all its checks is held against.
enum class Yardstick : uint8_t { PlainLoop, OneThread, NoCounting };

void timeLaunch(benchmark::State& state, const Work& work, size_t threads, Yardstick yardstick) {
  const Plan plan = planOf(work);
  ModelMachine machine(plan);
  machine.execute(0);
  machine.execute(1);
  std::vector<Contents>& memory = machine.memory();
  fillAtRandom(memory[0], plan.buffers[0].type);
  std::vector<uint8_t> expected(memory[1].size().asSize());
  const auto plain = [&] {
    return millisecondsOf([&] { work.plain(memory[0].at(Bytes(0)), expected.data(), work.size); });
  };
  plain();

  DrawingLayouts layouts(plan);
  const auto launchWith = [&](const LaunchControl& control) {
    memory[1] = Contents(memory[1].size());
    memory[1].setWritten(Bytes(0), memory[1].size(), work.clearsOut);
    Launcher launcher(plan, [&](BufferId id) { return layouts.of(id); }, control);
    std::shared_ptr<const LaunchReport> report;
    const double time = millisecondsOf([&] { report = launcher.run(2, memory, false); });
    if (!report->incidents.empty() || !std::ranges::equal(memory[1].bytes(), expected))
      state.SkipWithError("the model and the loop disagree");
    return time;
  };
  const auto other = [&] {
    if (yardstick == Yardstick::PlainLoop) return plain();
    return launchWith({.threads = 1, .countsTraffic = yardstick != Yardstick::NoCounting});
  };
  compare(state, [&] { return launchWith({.threads = threads}); }, other);
}

void kernel(benchmark::State& state, const Work& work) {
  const auto threads = static_cast<size_t>(state.range(0));
  timeLaunch(state, work, threads, threads == 1 ? Yardstick::PlainLoop : Yardstick::OneThread);
}

// What it costs to count the traffic.
void traffic(benchmark::State& state, const Work& work) { timeLaunch(state, work, 1, Yardstick::NoCounting); }

void inMilliseconds(benchmark::Benchmark* each) { each->UseManualTime()->Unit(benchmark::kMillisecond); }

void onOneCoreAndAll(benchmark::Benchmark* each) {
  each->Apply(inMilliseconds)->ArgName("threads")->Arg(1);
  if (const unsigned cores = std::thread::hardware_concurrency(); cores > 1) each->Arg(cores);
}

BENCHMARK_CAPTURE(kernel, blur, kBlur)->Apply(onOneCoreAndAll)->Iterations(21);
BENCHMARK_CAPTURE(kernel, product, kProduct)->Apply(onOneCoreAndAll)->Iterations(3);
BENCHMARK_CAPTURE(kernel, reduction, kReduction)->Apply(onOneCoreAndAll)->Iterations(7);
BENCHMARK_CAPTURE(kernel, histogram, kHistogram)->Apply(onOneCoreAndAll)->Iterations(11);

BENCHMARK_CAPTURE(traffic, blur, kBlur)->Apply(inMilliseconds)->Iterations(21);
BENCHMARK_CAPTURE(traffic, product, kProduct)->Apply(inMilliseconds)->Iterations(3);
BENCHMARK_CAPTURE(traffic, reduction, kReduction)->Apply(inMilliseconds)->Iterations(7);
BENCHMARK_CAPTURE(traffic, histogram, kHistogram)->Apply(inMilliseconds)->Iterations(11);
BENCHMARK_CAPTURE(traffic, lookUp, kLookUp)->Apply(inMilliseconds)->Iterations(11);
BENCHMARK_CAPTURE(traffic, gather, kGather)->Apply(inMilliseconds)->Iterations(11);

}  // namespace
}  // namespace pitchlab
