#include "core/engine/kernel/launcher.hpp"

#include "core/engine/kernel/coverage.hpp"
#include "core/engine/kernel/grid_run.hpp"
#include "core/engine/kernel/incident_text.hpp"
#include "core/engine/module/module.hpp"
#include "core/engine/run/model_machine.hpp"

namespace pitchlab {
namespace {

// The GPU sets this much aside for every thread that it could run, some 270,000 on an H100.
constexpr Bytes kLargestGpuStack{16 << 10};

Status statusOf(IncidentKind kind) {
  if (stopsModel(kind)) return Status::Unfinished;
  if (kind == IncidentKind::Assertion) return Status::Assert;
  if (kind == IncidentKind::Trap || kind == IncidentKind::GridNotCooperative) return Status::LaunchFailure;
  if (kind == IncidentKind::Misaligned) return Status::MisalignedAddress;
  return isFault(kind) ? Status::IllegalAddress : Status::Success;
}

// Full logging costs a small launch less than a second attempt would.
bool isSmall(const Plan& plan, const Launch& launch) {
  constexpr int64_t kMostThreads = 4096;
  constexpr Bytes kLargestBuffer{1 << 20};
  const auto isLarge = [&](const PassedAddress& passed) {
    return passed.pointer.buffer && plan.buffers[*passed.pointer.buffer].size > kLargestBuffer;
  };
  return saturatingMultiply(volumeOf(launch.grid), volumeOf(launch.block)) <= kMostThreads &&
         std::ranges::none_of(launch.addresses, isLarge);
}

// Lets the launch's stores stand unless it has faulted, and notes what has changed.
void settleMemory(GridRun& grid, const Plan& plan, LaunchReport& report) {
  for (auto& [index, object] : grid.objects().all) {
    if (!object.backup) continue;
    if (!object.isStoredTo || !report.verdict.succeeds()) {
      std::exchange(object.backup, nullptr)->restoreInto(*object.source.contents);
    } else if (index < plan.buffers.size()) {
      report.changed.push_back(index);
    } else {
      report.changesHiddenVariables = true;
    }
  }
}

// After settleMemory, only the objects that have changed have a backup.
std::shared_ptr<const LaunchDetail> detailOf(GridRun& grid, GridRun::Worker& worker) {
  const Execution& execution = worker.execution;
  auto detail = std::make_shared<LaunchDetail>();
  detail->heap = execution.input.heap;
  for (const auto& [index, object] : grid.objects().all) {
    if (index < execution.plan.buffers.size()) {
      if (object.backup) detail->backups[index] = object.backup;
      continue;
    }
    Contents& before = detail->before[index] = object.source.contents->copy();
    if (object.backup) object.backup->restoreInto(before);
  }
  for (const auto& [index, object] : worker.global.objects().all()) {
    if (!object.buffer) continue;
    const CommonObject& common = *object.common;
    VisitLog log{common.readers.share(), common.writers.share(),   object.size,
                 object.granule(),       common.backup != nullptr, {}};
    if (execution.logging.isExact) {
      log.readers = object.log.stamps(false);
      log.writers = object.log.stamps(true);
      log.times = execution.clock.blocks;
    }
    detail->visits[index] = std::make_shared<const VisitLog>(std::move(log));
  }
  return detail;
}

// If the GPU's threads may take other paths, they may also write to memory that the model's left alone.
void spreadUncertainty(const Launch& launch, LaunchReport& report, std::vector<Contents>& memory) {
  report.isOutputExact = report.isOutputExact && !report.pathUncertainty && !report.isSteeredByUndefined;
  if (!report.pathUncertainty) return;
  for (const PassedAddress& passed : launch.addresses) {
    const auto id = passed.pointer.buffer;
    if (id && passed.mayWrite && !report.buffers.contains(*id) && std::ranges::count(report.changed, *id) == 0)
      report.changed.push_back(*id);
  }
  for (const BufferId id : report.changed)
    memory[id].addUncertainty(Bytes(0), memory[id].size(), report.pathUncertainty);
}

}  // namespace

// The GPU runs a kernel only if the model's run vouches for every path that its threads could take there.
Verdict verdictOfLaunch(const Plan& plan, const Launch& launch, const LaunchReport& report) {
  if (!report.incidents.empty() && failsLaunch(report.incidents.front().kind)) {
    const Incident& worst = report.incidents.front();
    return {statusOf(worst.kind), Problem{findingKindOf(worst), describe(worst, plan, launch), {Role::Kernel}}, false};
  }
  Verdict verdict;
  verdict.isSafeOnGpu = !report.isSteeredByUndefined && !report.mayLoadOutsideMemory && !report.needsModel &&
                        report.stack <= kLargestGpuStack &&
                        (!report.isSteeredByMemory || report.find(IncidentKind::Race) == nullptr);
  return verdict;
}

Launcher::Launcher(const Plan& plan, RowsOf rowsOf, LaunchControl control)
    : plan_(plan),
      rowsOf_(std::move(rowsOf)),
      control_(std::move(control)),
      heap_(std::make_shared<const DeviceHeap>()) {
  if (control_.threads == 0) control_.threads = std::max(std::thread::hardware_concurrency(), 1U);
  if (!plan.recording) control_.instructions = std::min(control_.instructions, limits::kSceneInstructions);
}

Contents* Launcher::contentsOf(size_t index, std::vector<Contents>& memory) {
  if (index < memory.size()) return &memory[index];
  if (const DeviceHeap::Block* block = heap_->find(index + ptx::kFirstMemoryRegion)) return block->contents.get();
  index -= memory.size();
  if (const auto found = hidden_.find(index); found != hidden_.end()) return &found->second;
  const std::vector<ptx::Variable>& variables = plan_.module->program->variables;
  if (index >= variables.size()) return nullptr;
  const ptx::Variable& variable = variables[index];
  const auto isIt = [&](const Buffer& buffer) {
    return buffer.symbol != nullptr && buffer.symbol->variable == &variable;
  };
  if (variable.space == ptx::StateSpace::Shared || variable.isExtern || std::ranges::any_of(plan_.buffers, isIt))
    return nullptr;
  return &(hidden_[index] = initialContents(variable));
}

LaunchReport Launcher::attempt(GridRun& grid, const LaunchInput& input) const {
  GridRun::Worker& worker = grid.run();
  LaunchReport& report = worker.execution.report;
  for (const auto& [index, object] : worker.global.objects().all()) {
    if (object.buffer) report.buffers[index] = summarize(worker.execution, object, rowsOf_(index));
  }
  worker.execution.finish();
  report.verdict = verdictOfLaunch(plan_, input.launch(), report);
  if (!report.verdict.succeeds()) report.traffic = nullptr;
  settleMemory(grid, plan_, report);
  if (input.keepsDetail) report.detail = detailOf(grid, worker);
  return std::move(report);
}

LaunchReport Launcher::runGrid(size_t step, const ChildLaunch* child, std::vector<Contents>& memory, bool keepsDetail,
                               std::vector<ChildLaunch>& waiting) {
  const auto sourceOf = [&](size_t index) { return LaunchInput::Source{contentsOf(index, memory)}; };
  LaunchInput input{plan_, step, sourceOf, control_.instructions, control_.stop, keepsDetail, heap_, child};
  input.countsTraffic = control_.countsTraffic;
  const Launch& launch = input.launch();
  const bool isExact = control_.isAlwaysExact || launch.isCooperative || isSmall(plan_, launch);
  LoggingPlan logging = isExact ? LoggingPlan::exact() : LoggingPlan();
  while (true) {
    GridRun grid(input, logging, control_.threads, control_.progress);
    try {
      LaunchReport report = attempt(grid, input);
      control_.instructions -= report.instructions;
      if (report.verdict.succeeds()) spreadUncertainty(launch, report, memory);
      std::optional<DeviceHeap>& heap = grid.objects().heap;
      if (heap && report.verdict.succeeds()) heap_ = std::make_shared<const DeviceHeap>(std::move(*heap));
      std::vector<ChildLaunch>& queued = grid.objects().children.queued;
      std::ranges::stable_partition(queued, [](const ChildLaunch& each) { return !each.isTail; });
      std::ranges::reverse(queued);
      std::ranges::move(queued, std::back_inserter(waiting));
      return report;
    } catch (const NeedsCloserLook& need) {
      grid.restoreMemory();
      logging = need.plan;
    } catch (const std::bad_alloc&) {
      grid.restoreMemory();
      throw;
    }
  }
}

// A loop may launch a few kernels 100,000 times, with the same counts in each round.
void Launcher::shareTraffic(LaunchReport& report) {
  constexpr size_t kRemembered = 8;
  if (!report.traffic) return;
  const auto same = std::ranges::find_if(recentTraffic_, [&](const auto& each) { return *each == *report.traffic; });
  if (same != recentTraffic_.end()) {
    report.traffic = *same;
    return;
  }
  if (recentTraffic_.size() == kRemembered) recentTraffic_.pop_back();
  recentTraffic_.insert(recentTraffic_.begin(), report.traffic);
}

std::shared_ptr<const LaunchReport> Launcher::run(size_t step, std::vector<Contents>& memory, bool keepsDetail) {
  const PlannedStep& planned = plan_.steps[step];
  const auto* launch = planned.as<Launch>();
  if (planned.as<DeviceReset>() != nullptr) heap_ = std::make_shared<const DeviceHeap>();
  if (launch == nullptr || planned.verdict.problem) return nullptr;

  // The last one runs next.
  std::vector<ChildLaunch> waiting;
  auto report = std::make_shared<LaunchReport>(runGrid(step, nullptr, memory, keepsDetail, waiting));
  shareTraffic(*report);
  if (!report->launchesKernels) return report;
  for (bool goesOn = report->verdict.succeeds(); goesOn && !waiting.empty();) {
    const ChildLaunch child = std::move(waiting.back());
    waiting.pop_back();
    LaunchReport own = runGrid(step, &child, memory, false, waiting);
    goesOn = own.verdict.succeeds();
    addChildReport(*report, std::move(own), child.launch);
  }
  tidyRegions(*report);
  report->verdict = verdictOfLaunch(plan_, *launch, *report);
  // The first grid's threads no longer tell who wrote a cell last.
  if (keepsDetail) report->detail = std::make_shared<const LaunchDetail>();
  return report;
}

}  // namespace pitchlab
