// Programs at the sizes of textbooks: long timing loops, and large arrays.
#include <glad/glad.h>
#include <unistd.h>

#include <fstream>

#include "app/platform/desktop/desktop_backends.hpp"
#include "app/platform/desktop/window.hpp"
#include "benchmarks/measuring.hpp"
#include "core/backends/process/process.hpp"

namespace pitchlab {
namespace {

constexpr const char* kTimingLoop = PITCHLAB_SOURCE_DIR "/benchmarks/programs/timing-loop.cu";
constexpr const char* kVectorAdd = PITCHLAB_SOURCE_DIR "/benchmarks/programs/vector-add.cu";

Command runningOf(const std::string& program, int64_t argument) {
  return {{pitchlabProgram(), "run", "--backend", "model", program, "--arg", std::to_string(argument)}};
}

// The whole command, with nvcc.
double millisecondsOfRun(int64_t launches, bool asJson) {
  Command command = runningOf(kTimingLoop, launches);
  if (asJson) command.arguments.emplace_back("--json");
  return millisecondsOf([&] {
    const Finished finished = required(runToEnd(command, std::chrono::minutes(10), {}));
    if (!finished.succeeded) throw std::runtime_error(finished.errors);
  });
}

// From opening the program to the picture of its last launch.
double millisecondsInWindow(int64_t launches) {
  const auto window = required(Window::open({.file = {}, .backends = desktopBackends(BackendChoice::Model)}));
  window->settle();
  ProgramOptions options;
  options.arguments = {std::to_string(launches)};
  const double time = millisecondsOf([&] {
    window->workbench().files().program.open(kTimingLoop, options, true);
    window->settle();
    glFinish();
  });
  const Subject* subject = window->workbench().subject();
  if (subject == nullptr || std::ssize(subject->plan().steps) < launches) throw std::runtime_error("no timeline");
  return time;
}

template <class Time>
void tenTimesTheLaunches(benchmark::State& state, const Time& timeOf) {
  compare(state, [&] { return timeOf(10 * state.range()); }, [&] { return timeOf(state.range()); });
}
void launchesAsText(benchmark::State& state) {
  tenTimesTheLaunches(state, [](int64_t launches) { return millisecondsOfRun(launches, false); });
}
void launchesAsJson(benchmark::State& state) {
  tenTimesTheLaunches(state, [](int64_t launches) { return millisecondsOfRun(launches, true); });
}
void launchesInTheWindow(benchmark::State& state) { tenTimesTheLaunches(state, millisecondsInWindow); }
PITCHLAB_BENCHMARK(launchesAsText, 1)->Arg(1000)->Arg(10'000);
PITCHLAB_BENCHMARK(launchesAsJson, 1)->Arg(1000)->Arg(10'000);
PITCHLAB_BENCHMARK(launchesInTheWindow, 1)->Arg(1000)->Arg(10'000);

// Of a process, and of all that it has started.
int64_t residentBytesOf(int process) {
  const std::filesystem::path folder = "/proc/" + std::to_string(process);
  int64_t pages = 0;
  int64_t residentPages = 0;
  std::ifstream(folder / "statm") >> pages >> residentPages;
  int64_t bytes = residentPages * sysconf(_SC_PAGESIZE);
  std::ifstream children(folder / "task" / std::to_string(process) / "children");
  for (int child = 0; children >> child;) bytes += residentBytesOf(child);
  return bytes;
}

void peakOfVectorAdd(benchmark::State& state) {
  const double allocated = 6.0 * sizeof(double) * static_cast<double>(state.range());
  for ([[maybe_unused]] const auto iteration : state) {
    Process process(runningOf(kVectorAdd, state.range()));
    int64_t peak = 0;
    const double time = millisecondsOf([&] {
      while (!process.end()) {
        peak = std::max(peak, residentBytesOf(process.id()));
        process.readOutput(std::chrono::milliseconds(10));
      }
    });
    if (!process.end().value_or(Finished()).succeeded) return state.SkipWithError("the program failed");
    state.SetIterationTime(time / 1000);
    state.counters["peak_MiB"] = static_cast<double>(peak >> 20);
    state.counters["ratio"] = static_cast<double>(peak) / allocated;
  }
}
PITCHLAB_BENCHMARK(peakOfVectorAdd, 1)->Arg(100'000'000);

}  // namespace
}  // namespace pitchlab
