#include <array>
#include <thread>

#include "benchmarks/measuring.hpp"
#include "core/backends/process/process.hpp"
#include "core/backends/process/scratch_folder.hpp"
#include "core/base/encoding.hpp"
#include "core/base/files.hpp"

namespace pitchlab {
namespace {

constexpr int kHandIns = 200;
// Evenly of each sort, and run one at a time.
constexpr int kSingleRuns = 20;

constexpr std::string_view kTranspose = R"({"format": 1, "define": {"W": 20, "H": 12}, "source": [
  "__global__ void transpose(const float* in, float* out, int w, int h) {",
  "  int x = blockIdx.x*16 + threadIdx.x, y = blockIdx.y*16 + threadIdx.y;",
  "  if (x < w && y < h) out[x*h + y] = in[y*w + x];",
  "} // NUMBER"],
  "steps": [
  {"call": "malloc", "name": "h", "type": "float", "shape": ["W", "H"], "values": "index"},
  {"call": "cudaMalloc", "name": "in", "type": "float", "size": "W*H*4"},
  {"call": "cudaMalloc", "name": "out", "type": "float", "size": "W*H*4"},
  {"call": "cudaMemcpy", "dst": "in", "src": "h", "count": "W*H*4", "kind": "cudaMemcpyHostToDevice"},
  {"call": "launch", "kernel": "transpose", "grid": ["(W + 15)/16", "(H + 15)/16"], "block": [16, 16],
   "args": ["in", "out", "W", "H"]}]})";

// Each has a text of its own, so that nothing is compiled for two. Half are right, and the others wrong or racy.
std::string handInNumbered(int number) {
  constexpr std::array kPlaces{"out[x*h + y]", "out[y*w + x]", "out[y + h*x]", "out[x*h]"};
  return replaced(kTranspose, {{"NUMBER", std::to_string(number)},
                               {kPlaces[0], kPlaces.at(static_cast<size_t>(number) % kPlaces.size())}});
}

// `ratio` compares grading all at once with grading each alone, spread over the cores. `run_ratio` does the same with
// `pitchlab run`, which tries one size of the four and draws nothing.
void grade200HandIns(benchmark::State& state) {
  const ScratchFolder folder;
  const auto timeOf = [&](std::vector<std::string> words) {
    words.insert(words.begin(), pitchlabProgram());
    return millisecondsOf([&] {
      const Finished end = required(runToEnd({words, folder.path().string()}, std::chrono::seconds(1200), {}));
      if (end.signal != 0 || end.status > 1) throw std::runtime_error(end.errors);
    });
  };
  folder.write("solution.json", kTranspose);
  timeOf({"assign", "solution.json", "-o", "hw.json", "--task", "Transpose.", "--shown", "W=20,H=12", "--shown",
          "W=32,H=32", "--hidden", "W=50,H=37", "--hidden", "W=64,H=96"});
  std::vector<std::string> all{"grade", "hw.json"};
  for (int number = 0; number < kHandIns; ++number)
    folder.write(all.emplace_back(std::to_string(number) + ".json"), handInNumbered(number));

  const double share = double{kHandIns} / kSingleRuns / std::max(std::thread::hardware_concurrency(), 1U);
  for ([[maybe_unused]] const auto iteration : state) {
    double graded = 0;
    double run = 0;
    for (int number = 0; number < kSingleRuns; ++number) {
      const std::string file = std::to_string(number) + ".json";
      graded += timeOf({"grade", "hw.json", file, "-o", "single"});
      run += timeOf({"run", file, "--backend", "model"});
    }
    const double together = timeOf(all);
    if (required(readFile((folder.path() / "grades/grades.csv").string())).find(",passed,100,") == std::string::npos)
      return state.SkipWithError("no hand-in passed");
    state.SetIterationTime(together / 1000);
    state.counters["ms"] = together;
    state.counters["yardstick_ms"] = graded * share;
    state.counters["ratio"] = together / (graded * share);
    state.counters["run_ratio"] = together / (run * share);
  }
}
PITCHLAB_BENCHMARK(grade200HandIns, 1);

}  // namespace
}  // namespace pitchlab
