#include <algorithm>

#include "core/analysis/findings/launch/launch_context.hpp"
#include "core/base/text.hpp"
#include "core/edit/timeline.hpp"
#include "core/engine/kernel/incident_text.hpp"
#include "core/engine/module/module.hpp"

namespace pitchlab {
namespace {

// Once the threads of a block have parted at a barrier, their races and their mismatched masks tell nothing new.
bool followsFromBarrier(const LaunchContext& context, const Incident& incident) {
  using enum IncidentKind;
  if (incident.kind != Race && incident.kind != WarpSynchronous && incident.kind != MissingLanes) return false;
  if (incident.kind == Race && incident.other.thread.block != incident.witnesses.front().thread.block) return false;
  return std::ranges::any_of(
      context.found, [](const LaunchSuspicion& each) { return each.finding.kind == FindingKind::DivergentBarrier; });
}

// A cause stands for all that went wrong in its buffer, except for faults that have nothing to do with a stride.
bool isUnexplained(const LaunchContext& context, const Incident& incident) {
  if (incident.buffer && context.explained.contains(*incident.buffer) && !isFault(incident.kind)) return false;
  if (incident.kind == IncidentKind::Misaligned && incident.buffer)
    return !context.explained.contains(*incident.buffer);
  if (incident.kind != IncidentKind::Padding) return true;
  // To go through the whole allocation, padding and all, is a choice.
  const BufferUse& use = context.report.buffers.at(incident.buffer.value_or(0));
  const std::vector<Region>& touched = incident.witnesses.front().isWrite ? use.written : use.read;
  return touched.size() != 1 || touched.front().height > 1 || touched.front().end() < incident.size;
}

// Padding is never written, and reading it has an incident of its own.
bool liesInPadding(const LaunchContext& context, const Incident& incident) {
  const auto isPaddingHere = [&](const Incident& each) {
    return each.kind == IncidentKind::Padding && each.buffer == incident.buffer;
  };
  if (std::ranges::none_of(context.report.incidents, isPaddingHere)) return false;
  const Layout rows = drawingLayout(context.at.plan(), incident.buffer.value_or(0), context.at.launches());
  return std::ranges::all_of(incident.witnesses,
                             [&](const Witness& each) { return each.offset % rows.pitch >= rows.rowBytes; });
}

// An undefined value matters once it is used, and has one source that is worth telling.
bool isUnexplainedSource(const LaunchContext& context, const Incident& incident, const std::set<BufferId>& tainted) {
  if (context.report.find(IncidentKind::UndefinedUse) == nullptr) return false;
  const bool hasOtherCause = std::ranges::any_of(context.found, [](const LaunchSuspicion& each) {
    using enum FindingKind;
    constexpr std::array kCauses{PitchInElements, PitchIgnored, WrongPitch, WrongStride, NoBoundsCheck, OutOfBounds};
    return each.finding.severity == Severity::Error || std::ranges::count(kCauses, each.finding.kind) > 0;
  });
  return !hasOtherCause && !liesInPadding(context, incident) &&
         !(incident.buffer && tainted.contains(*incident.buffer));
}

void nameFreeingLine(const LaunchContext& context, Finding& finding, BufferId id) {
  const auto& freeing = context.at.scene().steps[context.at.plan().buffers[id].freedAt.value_or(0)].recorded;
  if (!freeing || freeing->line == 0) return;
  const std::string line = lineText(context.at.plan().recording.get(), freeing->line);
  finding.message = tr("text.two_sentences", finding.message, tr("kernel.freed_on_line", line));
}

// The fix asks for as much as the threads reached.
void offerSharedMemory(const LaunchContext& context, LaunchSuspicion& suspicion, const Incident& incident) {
  Finding& finding = suspicion.finding;
  finding.argument = Slot{Role::SharedSize};
  finding.message = tr("text.two_sentences", finding.message, tr("launch.shared_size", bytesText(incident.reach)));
  suspicion.fixes.push_back(rewriting(context.at, {Role::SharedSize}, std::to_string(incident.reach.count)));
}

// The device buffer that stands for a host buffer. For an input it is the last one that the host buffer was copied to
// before the launch, and for an output the first one that it is copied from afterwards.
const Buffer* deviceCopyOf(const LaunchContext& context, BufferId host, bool mayWrite) {
  const Buffer* upload = nullptr;
  const Buffer* download = nullptr;
  for (const Use& use : context.at.usesOf(host)) {
    for (const Use& copy : context.at.usesAt(use.step)) {
      if (copy.buffer->space != Space::Device || passesBuffer(context.launch, copy.id)) continue;
      if (use.step < context.at.index()) upload = copy.buffer;
      if (use.step > context.at.index() && download == nullptr) download = copy.buffer;
    }
  }
  return (mayWrite && download != nullptr) || upload == nullptr ? download : upload;
}

// The device buffers that the host's were copied to or from, or else pinned memory, which a kernel can reach.
void offerDeviceMemory(const LaunchContext& context, LaunchSuspicion& suspicion) {
  Step launch = context.at.step();
  Change pinning{tr("fix.pin_for_kernel"), {}};
  std::set<size_t> creations;
  for (const PassedAddress& passed : context.launch.addresses) {
    const std::optional<BufferId> host = passed.pointer.buffer;
    if (!host || context.at.plan().buffers[*host].space != Space::Host) continue;
    creations.insert(context.at.plan().buffers[*host].createdAt);
    if (const Buffer* copy = deviceCopyOf(context, *host, passed.mayWrite))
      launch.set(kernelArgument(passed.parameter), copy->name);
  }
  for (const size_t creation : creations) {
    Step pinned = context.at.scene().steps[creation];
    pinned.call = &callInfo(CallId::CudaMallocHost);
    pinning.splices.push_back({creation, 1, {pinned}});
  }
  suspicion.fixes = {replacingStep(context.at, tr("fix.pass_device_copy"), {launch}), pinning};
}

// For memory that is read before anything wrote it.
void offerValues(const LaunchContext& context, LaunchSuspicion& suspicion, BufferId id) {
  const Buffer& buffer = context.at.plan().buffers[id];
  // What is read and then written is a sum or a count.
  if (!context.report.buffers.at(id).written.empty()) {
    const Step zeroing = stepOf(
        CallId::CudaMemset, {{"devPtr", buffer.name}, {"value", "0"}, {"count", std::to_string(buffer.size.count)}});
    suspicion.fixes.push_back({tr("fix.zero_first", excerpt(buffer.name)), {{context.at.index(), 0, {zeroing}}}});
  }
  if (const auto filling = fillingWithIndex(context.at.scene(), context.at.plan(), id))
    suspicion.fixes.push_back(*filling);
}

void addSymptom(LaunchContext& context, const Incident& incident) {
  const Witness& first = incident.witnesses.front();
  const bool lacksShared = incident.kind == IncidentKind::OutsideShared && incident.isDynamicShared &&
                           first.offset >= Bytes(0) && !incident.child;
  const FindingKind kind = lacksShared ? FindingKind::BadLaunch : findingKindOf(incident);
  const Severity severity = kind == FindingKind::DivergentBarrier ? Severity::Error : severityOf(incident);
  // An incident of a kind that is already reported only adds its cells. Overruns are reported for each line.
  const auto same = std::ranges::find_if(context.found, [&](const LaunchSuspicion& each) {
    return each.finding.kind == kind && each.finding.severity <= severity &&
           (each.finding.line == first.line || kind != FindingKind::OutOfBounds);
  });
  const bool isRepeat = same != context.found.end();
  LaunchSuspicion& suspicion = isRepeat ? *same : context.add(kind, first, {});
  std::ranges::copy(cellsOf(incident), std::back_inserter(suspicion.finding.cells));
  if (isRepeat) return;
  suspicion.finding.message = describe(incident, context.at.plan(), context.launch);
  suspicion.finding.severity = severity;
  if (incident.buffer) suspicion.finding.argument = context.argumentFor(*incident.buffer);
  suspicion.finding.line = lineOf(incident);
  suspicion.finding.otherLine = incident.other.line;
  if (incident.kind == IncidentKind::Freed && incident.buffer)
    nameFreeingLine(context, suspicion.finding, *incident.buffer);
  if (lacksShared) offerSharedMemory(context, suspicion, incident);
  if (incident.kind == IncidentKind::HostMemory) offerDeviceMemory(context, suspicion);
  if (incident.kind == IncidentKind::Unwritten && incident.buffer) offerValues(context, suspicion, *incident.buffer);
}

// A pointer to another type than the parameter's, which C++ would refuse. A scene needs such casts for the types that
// it lacks, so only a mix-up with floats or doubles is reported.
void checkPointerType(LaunchContext& context, const PassedAddress& passed) {
  const KernelParameter& parameter = context.launch.kernel->parameters[passed.parameter];
  const auto wanted = parameter.pointee();
  const Slot slot = kernelArgument(passed.parameter);
  if (!wanted || !passed.pointer.buffer || trimmed(context.at.text(slot)).starts_with('(')) return;
  const Buffer& buffer = context.at.plan().buffers[*passed.pointer.buffer];
  const bool hasFloats = isFloating(wanted->scalar) || isFloating(buffer.type.scalar);
  if (!hasFloats || wanted->scalar == buffer.type.scalar || std::min(wanted->size(), buffer.type.size()) == Bytes(1))
    return;
  const std::string message =
      tr("launch.pointer_type", excerpt(buffer.name), buffer.type.name(), excerpt(parameter.type));
  context.found.push_back({{FindingKind::TypeMismatch, message, slot, {}, {}, Severity::Warning}});
}

}  // namespace

// Turns the incidents of a launch into findings, leaving out those that follow from a cause which is already reported.
void reportSymptoms(LaunchContext& context, const std::set<BufferId>& tainted) {
  bool hasSourceOfUndefined = false;
  for (const Incident& incident : context.report.incidents) {
    using enum IncidentKind;
    const bool isAboutUndefined = incident.kind == Unwritten || incident.kind == LeftUnwritten ||
                                  incident.kind == IdleLane || incident.kind == UndefinedUse;
    if (followsFromBarrier(context, incident) || (isAboutUndefined && hasSourceOfUndefined)) continue;
    if (isAboutUndefined) hasSourceOfUndefined = true;
    if (!(isAboutUndefined ? isUnexplainedSource(context, incident, tainted) : isUnexplained(context, incident)))
      continue;
    addSymptom(context, incident);
    // The rest of such a run was never seen.
    if (stopsModel(incident.kind)) return;
  }
  for (const PassedAddress& passed : context.launch.addresses) checkPointerType(context, passed);
}

}  // namespace pitchlab
