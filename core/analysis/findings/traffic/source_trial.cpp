#include "core/analysis/findings/traffic/source_trial.hpp"

#include <algorithm>

#include "core/analysis/findings/traffic/source_outline.hpp"
#include "core/base/free_memory.hpp"
#include "core/engine/module/module.hpp"

namespace pitchlab {
namespace {

// What compiling counts for in the budget.
constexpr int64_t kCompilingCost = 10'000'000;

// In rising order: the launch, and the steps before it but those that only move data which it does not depend on.
std::vector<size_t> stepsBehind(const Trace& trace, size_t launch) {
  std::vector<size_t> steps;
  std::set<BufferId> needed;
  for (size_t step = launch + 1; step-- > 0;) {
    const PlannedStep& planned = trace.plan.steps[step];
    const LaunchReport* report = trace.launches.at(step);
    const bool onlyMovesData =
        planned.as<Transfer>() != nullptr || planned.as<Fill>() != nullptr ||
        (planned.as<Launch>() != nullptr && (report == nullptr || !report->changesHiddenVariables));
    const auto isNeeded = [&](BufferId id) { return needed.contains(id); };
    if (step != launch && onlyMovesData && std::ranges::none_of(trace.buffersChangedAt(step), isNeeded)) continue;
    steps.push_back(step);
    for (const Access& read : effectsOf(trace.plan, step, report).reads) {
      if (read.buffer) needed.insert(*read.buffer);
    }
  }
  std::ranges::reverse(steps);
  return steps;
}

const LaunchReport* lastLaunchOf(const Trace& trace) { return trace.launches.at(trace.steps.size() - 1); }

bool haveEqualTotals(const LaunchTraffic& a, const LaunchTraffic& b) {
  return std::ranges::all_of(kTrafficKinds, [&](TrafficKind kind) { return a.totalOf(kind) == b.totalOf(kind); });
}

// Both ran the same steps.
bool leaveSameResult(const Trace& before, const Trace& after) {
  const auto areEqual = [](const BufferState& a, const BufferState& b) {
    return std::ranges::equal(a.contents.writtenBits(), b.contents.writtenBits()) &&
           std::ranges::equal(a.contents.bytes(), b.contents.bytes());
  };
  return before.steps.back().output == after.steps.back().output &&
         std::ranges::equal(before.buffers, after.buffers, areEqual);
}

}  // namespace

SourceTrial::SourceTrial(const Scene& scene, const Trace& trace, size_t step, Compiler& compiler, int64_t& budget,
                         std::stop_token stop)
    : trace_(trace),
      traffic_(*trafficAt(trace.launches, step)),
      compiler_(compiler),
      budget_(budget),
      stop_(std::move(stop)),
      excerpt_(scene),
      cost_(kCompilingCost) {
  excerpt_.isExcerpt = true;
  excerpt_.steps.clear();
  for (const size_t each : stepsBehind(trace, step)) {
    excerpt_.steps.push_back(scene.steps[each]);
    const LaunchReport* report = trace.launches.at(each);
    if (report == nullptr) continue;
    cost_ += report->instructions;
    const std::string& name = trace.plan.steps[each].as<Launch>()->kernel->name;
    if (std::ranges::count(kernels_, name) == 0) kernels_.push_back(name);
  }
}

std::optional<Scene> SourceTrial::compiledWith(const std::vector<LineEdit>& edits) const {
  Scene scene = excerpt_;
  scene.source = editedLines(scene.source, edits);
  if (!scene.recording) return withCompiledSource(std::move(scene), compiler_, stop_);

  // A program's kernels get new PTX, from the compiler of scenes.
  Recording recording = *scene.recording;
  const Result<Compilation> made = compiler_.compile(deviceCodeOf(scene.source, recording, kernels_), kernels_, stop_);
  if (!made || made->ptx.empty() || made->ptx.size() > limits::kPtx.asSize()) return std::nullopt;
  recording.ptx = made->ptx;
  recording.debugBuild.clear();
  std::erase_if(recording.kernels,
                [&](const RecordedKernel& kernel) { return std::ranges::count(kernels_, kernel.name) == 0; });
  for (RecordedKernel& kernel : recording.kernels)
    kernel.entry =
        made->loweredNames.at(static_cast<size_t>(std::ranges::find(kernels_, kernel.name) - kernels_.begin()));
  scene.recording = Shared<Recording>(std::move(recording));
  return withCompiledSource(std::move(scene), compiler_, stop_);
}

std::optional<Trace> SourceTrial::run(const std::vector<LineEdit>& edits) {
  if (budget_ < cost_) return std::nullopt;
  budget_ -= cost_;
  const std::optional<Scene> scene = compiledWith(edits);
  if (!scene) return std::nullopt;
  auto plan = planScene(*scene, trace_.plan.profile);
  if (!plan) return std::nullopt;
  auto trace = catchLackOfMemory([&] { return runPlan(std::move(*plan), {.stop = stop_, .instructions = 2 * cost_}); });
  const LaunchReport* report = trace ? lastLaunchOf(*trace) : nullptr;
  if (report == nullptr || !report->traffic || !report->incidents.empty()) return std::nullopt;
  return std::move(*trace);
}

std::optional<LaunchTraffic> SourceTrial::trafficWith(const std::vector<LineEdit>& edits) {
  if (!std::exchange(hasRunUnedited_, true) && budget_ >= 2 * cost_) unedited_ = run({});
  // Other counts show that this is not the kernel that ran, as when a macro came from the command line.
  const Trace* unedited = unedited_ ? &*unedited_ : nullptr;
  if (unedited == nullptr || !haveEqualTotals(*lastLaunchOf(*unedited)->traffic, traffic_)) return std::nullopt;
  const std::optional<Trace> edited = run(edits);
  if (!edited || !leaveSameResult(*unedited, *edited)) return std::nullopt;
  return *lastLaunchOf(*edited)->traffic;
}

}  // namespace pitchlab
