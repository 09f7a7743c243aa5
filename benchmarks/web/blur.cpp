// Times the last step of a scene, which must be a launch and carry its kernel, with all checks and on one core. It is
// built for the desktop and for the browser. Its argument is the scene's JSON, and it prints the median in milliseconds
// and a checksum of the result.
#include <algorithm>
#include <chrono>
#include <iostream>

#include "core/base/packed_bytes.hpp"
#include "core/engine/kernel/launcher.hpp"
#include "core/engine/memory/drawing_layout.hpp"
#include "core/engine/module/module.hpp"
#include "core/engine/module/precompiled.hpp"
#include "core/engine/run/model_machine.hpp"
#include "core/scene/scene_file.hpp"

int main(int argc, char** argv) try {
  using namespace pitchlab;
  constexpr size_t kRuns = 21;
  PrecompiledKernels none({});
  const Plan plan = required(planScene(withCompiledSource(required(parseScene(argc > 1 ? argv[1] : "")), none)));
  if (const auto failure = whyNotBuildable(plan)) throw InputError(failure->message);
  const size_t launch = plan.steps.size() - 1;
  ModelMachine machine(plan);
  for (size_t step = 0; step < launch; ++step) machine.execute(step);
  DrawingLayouts layouts(plan);
  Contents& out = machine.memory().back();
  std::vector<double> times;
  while (times.size() < kRuns) {
    out = Contents(out.size());
    Launcher launcher(plan, [&](BufferId id) { return layouts.of(id); }, {.threads = 1});
    const auto start = std::chrono::steady_clock::now();
    const auto report = launcher.run(launch, machine.memory(), false);
    times.push_back(std::chrono::duration<double, std::milli>(std::chrono::steady_clock::now() - start).count());
    if (!report->incidents.empty()) throw InputError("the launch has a fault");
  }
  std::ranges::sort(times);
  const std::string bytes(out.bytes().begin(), out.bytes().end());
  std::cout << times[kRuns / 2] << ' ' << checksumOf(bytes) << '\n';
  return 0;
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
