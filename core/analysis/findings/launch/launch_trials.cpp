#include <algorithm>

#include "core/analysis/findings/launch/block_probe.hpp"
#include "core/analysis/findings/launch/launch_context.hpp"
#include "core/analysis/findings/launch/running_cost.hpp"
#include "core/base/free_memory.hpp"
#include "core/base/text.hpp"
#include "core/engine/module/module.hpp"

// Gathers the suspicions about a launch, and tries their fixes by running the changed scene.
namespace pitchlab {
namespace {

// Causes come first, so that the symptoms which they explain are left out.
std::vector<LaunchSuspicion> suspicionsAt(const StepContext& context, const std::set<BufferId>& tainted) {
  // A launch that never ran has only the rule that it breaks.
  if (context.report() == nullptr) {
    const std::optional<Problem>& problem = context.verdict().problem;
    if (!problem) return {};
    return {
        {{problem->kind, problem->message, problem->argument, {}, {}, Severity::Error}, remediesForLaunch(context)}};
  }
  LaunchContext launch(context);
  // A run that the model gave up on shows only a part of what the kernel does.
  const bool isWhole = launch.report.incidents.empty() || !stopsModel(launch.report.incidents.front().kind);
  // The step's grid and arguments say nothing of what other grids did.
  if (isWhole && !launch.report.launchesKernels) {
    suspectScaledArguments(launch);
    suspectStrides(launch);
    suspectIndices(launch);
    suspectTexelIndices(launch);
    suspectGridSize(launch);
    suspectFetches(launch);
    suspectSurfaces(launch);
  }
  reportSymptoms(launch, tainted);
  return std::move(launch.found);
}

// True if the mistake is gone, and none has come that was not there before.
bool mends(const Change& change, FindingKind kind, const std::vector<LaunchSuspicion>& before,
           const StepContext& context, int64_t& budget, const std::stop_token& stop) {
  const int64_t allowed = budget;
  if (allowed <= 0) return false;
  if (budget -= costOfRunning(context.plan(), context.launches(), context.index()); budget < 0) return false;
  // The whole scene must still plan, but only the steps up to the launch need to run.
  Scene scene = change.appliedTo(context.scene());
  if (!planScene(scene, context.plan().profile)) return false;
  scene.steps.resize(change.placeOf(context.index()).second);
  scene.isExcerpt = true;
  auto plan = planScene(scene, context.plan().profile);
  if (!plan) return false;
  const auto trace =
      catchLackOfMemory([&] { return runPlan(std::move(*plan), {.stop = stop, .instructions = allowed}); });
  if (!trace) return false;
  StepContext changed(scene, trace->plan, trace->launches);
  changed.moveTo(scene.steps.size() - 1);
  if (const LaunchReport* report = changed.report()) budget -= report->instructions;
  if (changed.verdict().status == Status::Unfinished) return false;
  // A launch that never ran may have mistakes of any kind behind the one that stopped it.
  if (context.report() == nullptr) return changed.report() != nullptr;
  // Notes do not count against a fix.
  return std::ranges::none_of(suspicionsAt(changed, {}), [&](const LaunchSuspicion& left) {
    const auto isIt = [&](const LaunchSuspicion& each) { return each.finding.kind == left.finding.kind; };
    return left.finding.severity != Severity::Note && (left.finding.kind == kind || std::ranges::none_of(before, isIt));
  });
}

// A fix that changes the launch's arguments, in words.
std::string adviceOf(const Change& fix, const StepContext& context) {
  const Step& mended = fix.splices.back().steps.back();
  std::vector<std::string> changes;
  for (size_t i = 0; i < context.planned().as<Launch>()->kernel->parameters.size(); ++i) {
    const Slot slot = kernelArgument(i);
    if (mended.field(slot) != context.step().field(slot))
      changes.push_back(tr("launch.pass", excerpt(mended.field(slot)), context.label(slot)));
  }
  return sentences(changes);
}

}  // namespace

int64_t costOfRunning(const Plan& plan, const LaunchReports& launches, size_t last) {
  int64_t cost = 1000;
  for (size_t step = 0; step <= last; ++step) {
    const LaunchReport* report = launches.at(step);
    cost += 1000 + (report != nullptr ? report->instructions : 0);
  }
  for (const Buffer& buffer : plan.buffers) cost += buffer.size.count / kBytesPerInstruction;
  return cost;
}

std::vector<Finding> examineLaunch(const StepContext& context, const std::set<BufferId>& tainted, int64_t& budget,
                                   const std::stop_token& stop) {
  const std::vector<LaunchSuspicion> suspicions = suspicionsAt(context, tainted);
  std::vector<Finding> findings;
  for (const LaunchSuspicion& suspicion : suspicions) {
    Finding& finding = findings.emplace_back(suspicion.finding);
    const auto fix = std::ranges::find_if(suspicion.fixes, [&](const Change& change) {
      return mends(change, finding.kind, suspicions, context, budget, stop);
    });
    if (fix != suspicion.fixes.end()) finding.fix = *fix;
    if (suspicion.advice.empty()) continue;
    finding.message = sentences({finding.message, finding.fix ? adviceOf(*finding.fix, context) : suspicion.advice});
  }
  return findings;
}

}  // namespace pitchlab
