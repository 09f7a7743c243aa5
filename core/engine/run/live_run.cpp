#include "core/engine/run/live_run.hpp"

#include <algorithm>

#include "core/base/text.hpp"
#include "core/engine/effects.hpp"
#include "core/engine/module/module.hpp"
#include "core/engine/ptx/program.hpp"
#include "core/engine/run/dependencies.hpp"

namespace pitchlab {
namespace {

constexpr Bytes kMostKeptFreed{256 << 20};

bool haveSamePadding(const Layout& a, const Layout& b) {
  if (a.rowBytes == a.pitch && b.rowBytes == b.pitch) return true;
  return a.rowBytes == b.rowBytes && a.pitch == b.pitch;
}

Bytes structSizeOf(const Buffer& buffer) { return buffer.recorded ? buffer.recorded->elementSize : Bytes(); }

// Names and types must not have changed what any call does.
bool doTheSame(const Plan& a, const Plan& b) {
  const auto outcome = [](const PlannedStep& step) {
    return std::pair(step.verdict.status, step.verdict.isUndefined());
  };
  return std::ranges::equal(a.steps, b.steps, {}, outcome, outcome) &&
         std::ranges::equal(a.buffers, b.buffers, {}, &Buffer::size, &Buffer::size);
}

template <class Named>
bool beginsWith(const std::vector<Named>& all, const std::vector<Named>& first) {
  return std::ranges::mismatch(all, first, {}, &Named::name, &Named::name).in2 == first.end();
}

}  // namespace

LiveRun::LiveRun(Scene scene, std::stop_token stop, bool keepsDetail, LaunchProgress* progress)
    : scene_(std::move(scene)),
      control_{.stop = std::move(stop), .keepsDetail = keepsDetail, .progress = progress},
      planner_(scene_, measuredProfile(), trace_.plan),
      layouts_(trace_.plan),
      executor_(trace_, layouts_, control_) {}

const PlannedStep& LiveRun::plan(const Step& step) {
  planner_.add(step);
  return trace_.plan.steps.back();
}

void LiveRun::execute() {
  const size_t index = trace_.plan.steps.size() - 1;
  const bool isLaunch = runsThreads(trace_.plan.steps.back());

  // Detail is large, and any launch may turn out to be the last, so each keeps its own until the next.
  if (isLaunch && lastLaunch_ && control_.keepsDetail) {
    LaunchReport report = *trace_.launches.at(*lastLaunch_);
    report.detail.reset();
    trace_.launches.set(*lastLaunch_, std::make_shared<const LaunchReport>(std::move(report)));
  }
  // What is kept must not pile up in a loop that allocates and frees.
  const Effects effects = effectsOf(trace_.plan, index);
  if (isLaunch || (effects.makes && keptFreed_ > kMostKeptFreed)) {
    freed_.clear();
    keptFreed_ = {};
  }
  if (effects.frees && lastLaunch_ && control_.keepsDetail) {
    freed_[*effects.frees] = contentsOf(*effects.frees).share();
    keptFreed_ = keptFreed_ + contentsOf(*effects.frees).size();
  }

  trace_.steps.push_back(executor_.execute(index, true));
  if (const LaunchReport* report = trace_.launches.at(index)) {
    lastLaunch_ = index;
    for (const auto& [id, use] : report->buffers) launchedOn_.insert(id);
  }
}

void LiveRun::extendModule(const Scene& extended) {
  const Compiled& compiled = *extended.compiled.result;
  if (!compiled.module) throw InputError(compiled.summary());
  Plan& plan = trace_.plan;
  // Addresses in the model's memory count routines and variables.
  const ptx::Program& program = *compiled.module->program;
  if (plan.module && (!beginsWith(program.routines, plan.module->program->routines) ||
                      !beginsWith(program.variables, plan.module->program->variables)))
    throw InputError(tr("record.module_after_link"));
  earlierModules_.push_back(std::exchange(plan.module, compiled.module));
  plan.compiled = scene_.compiled = extended.compiled;
  plan.recording = scene_.recording = extended.recording;
  for (Buffer& buffer : plan.buffers) {
    if (buffer.symbol != nullptr) buffer.symbol = &*std::ranges::find(plan.module->symbols, buffer.name, &Symbol::name);
  }
}

void LiveRun::learnType(BufferId id, const ElementType& type, Bytes structSize) {
  Buffer& buffer = trace_.plan.buffers[id];
  if (buffer.space == Space::Array || !buffer.recorded || launchedOn_.contains(id)) return;
  buffer.type = type;
  if (buffer.recorded->elementSize == structSize) return;
  RecordedCall recorded = *buffer.recorded;
  recorded.elementSize = structSize;
  buffer.recorded = Shared(std::move(recorded));
}

// Whether the step's result is what a run of the named plan would give.
bool LiveRun::holdsFor(size_t step, const Plan& named, DrawingLayouts& namedLayouts) {
  const auto hasSamePadding = [&](BufferId id) { return haveSamePadding(layouts_.of(id), namedLayouts.of(id)); };
  const LaunchReport* report = trace_.launches.at(step);
  if (report == nullptr) {
    const std::optional<BufferId> read = bufferReadBy(named, step);
    return !read || trace_.steps[step].reads.unwritten == 0 || hasSamePadding(*read);
  }
  // This incident quotes a placeholder.
  if (report->find(IncidentKind::UnusableTexture) != nullptr) return false;
  return std::ranges::all_of(report->buffers, [&](const auto& entry) {
    const BufferId id = entry.first;
    return trace_.plan.buffers[id].type.size() == named.buffers[id].type.size() && hasSamePadding(id);
  });
}

std::shared_ptr<const Trace> LiveRun::finish(const Scene& named) {
  auto plan = planScene(named);
  // A step that failed for lack of memory is in the plan, but has no result.
  const bool isWhole = trace_.steps.size() == trace_.plan.steps.size() && !control_.stop.stop_requested();
  if (!plan || !isWhole || !doTheSame(trace_.plan, *plan)) return nullptr;
  // A struct's size decides which bytes a kernel leaves defined, so with another size even the memory is of no use.
  for (const BufferId id : launchedOn_) {
    if (structSizeOf(trace_.plan.buffers[id]) != structSizeOf(plan->buffers[id])) return nullptr;
  }

  const auto trace = std::make_shared<Trace>(std::move(*plan), Backend::Model);
  DrawingLayouts layouts(trace->plan);
  const Dependencies dependencies = dependenciesOf(trace->plan, layouts, Bytes(kLargest));

  // A later run recognizes results and memory by their fingerprints.
  trace->steps = trace_.steps;
  for (size_t step = 0; step < trace->steps.size(); ++step) {
    if (!holdsFor(step, trace->plan, layouts)) continue;
    trace->steps[step].fingerprint = dependencies.steps[step].fingerprint;
    trace->launches.set(step, trace_.launches.shared(step));
    // A problem's message has the names of buffers.
    if (const LaunchReport* live = trace_.launches.at(step); live != nullptr && live->verdict.problem) {
      LaunchReport report = *live;
      report.verdict = verdictOfLaunch(trace->plan, std::get<Launch>(trace->plan.steps[step].operation), report);
      trace->launches.set(step, std::make_shared<const LaunchReport>(std::move(report)));
    }
  }
  for (BufferId id = 0; id < trace->buffers.size(); ++id) {
    const bool isFreed = !trace->isAlive(id);
    if (isFreed && !freed_.contains(id)) continue;
    trace->buffers[id] = BufferState::holding(std::move(isFreed ? freed_[id] : contentsOf(id)));
    // Freeing makes a buffer's last version, and these are the bytes of the one before.
    const std::vector<Dependencies::Version>& versions = dependencies.versions[id];
    trace->buffers[id].fingerprint = versions[versions.size() - (isFreed ? 2 : 1)].fingerprint;
  }
  return trace;
}

}  // namespace pitchlab
