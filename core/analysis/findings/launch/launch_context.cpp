#include "core/analysis/findings/launch/launch_context.hpp"

#include <algorithm>
#include <ranges>

#include "core/base/text.hpp"
#include "core/engine/kernel/incident_text.hpp"
#include "core/engine/kernel/region_list.hpp"
#include "core/engine/module/module.hpp"

namespace pitchlab {
namespace {

bool isBadAccess(const Incident& incident) {
  const IncidentKind kind = incident.kind;
  return kind == IncidentKind::Outside || kind == IncidentKind::Padding || kind == IncidentKind::Misaligned ||
         kind == IncidentKind::Race;
}

}  // namespace

const Incident* BufferEvidence::badAccess(IncidentKind kind) const {
  const auto found = std::ranges::find(badAccesses, kind, &Incident::kind);
  return found == badAccesses.end() ? nullptr : *found;
}

LaunchContext::LaunchContext(const StepContext& current)
    : at(current), launch(std::get<Launch>(at.planned().operation)), report(*at.report()) {
  const Plan& plan = at.plan();
  for (size_t axis = 0; axis < 3; ++axis) threads.at(axis) = launch.grid.at(axis) * launch.block.at(axis);
  for (size_t i = 0; i < launch.kernel->parameters.size(); ++i) {
    const Argument& argument = at.planned().arguments[kernelArgument(i)];
    const KernelParameter& parameter = launch.kernel->parameters[i];
    if (argument.kind == Kind::Integer)
      integers.push_back({kernelArgument(i), argument.number, parameter.name, parameter.type == "unsigned long"});
  }
  for (const auto& [id, use] : report.buffers) {
    if (plan.buffers[id].size.isZero() || plan.buffers[id].space == Space::Array) continue;
    if (plan.buffers[id].symbol != nullptr && plan.buffers[id].symbol->isReference) continue;
    const Layout rows = at.layoutOf(id);
    BufferEvidence evidence{id, plan.buffers[id], use, rows, hasStatedRows(plan, id) && rows.rowCount() > 1, {}};
    for (const Incident& incident : report.incidents) {
      if (incident.buffer == id && isBadAccess(incident)) evidence.badAccesses.push_back(&incident);
    }
    buffers.push_back(std::move(evidence));
  }
}

bool passesInteger(const StepContext& context, int64_t value, std::optional<size_t> step) {
  const PlannedStep& planned = context.plan().steps[step.value_or(context.index())];
  const auto isIt = [&](const Argument& each) { return each.kind == Kind::Integer && each.number == value; };
  for (size_t i = 0; i < planned.as<Launch>()->kernel->parameters.size(); ++i) {
    const Argument& argument = planned.arguments[kernelArgument(i)];
    if (isIt(argument) || std::ranges::any_of(argument.members, isIt)) return true;
  }
  return false;
}

bool LaunchContext::passes(int64_t value) const { return passesInteger(at, value); }

bool passesBuffer(const Launch& launch, BufferId id) {
  return std::ranges::any_of(launch.addresses,
                             [&](const PassedAddress& passed) { return passed.pointer.buffer == id; });
}

bool passesWithOffset(const Launch& launch, BufferId id) {
  return std::ranges::any_of(launch.addresses, [&](const PassedAddress& passed) {
    return passed.pointer.buffer == id && !passed.pointer.offset.isZero();
  });
}

std::string LaunchContext::nameOf(int64_t value) const {
  for (const IntegerArgument& argument : integers) {
    if (argument.value == value && !argument.name.empty()) return excerpt(argument.name);
  }
  return std::to_string(value);
}

std::string LaunchContext::textOf(int64_t value) const {
  const auto argument = std::ranges::find(integers, value, &IntegerArgument::value);
  return argument != integers.end() ? at.text(argument->slot) : std::to_string(value);
}

bool LaunchContext::isRestWanted(const BufferEvidence& evidence, bool ofWrites) const {
  const BufferTimeline& timeline = at.timeline();
  const std::vector<Region>& covered = ofWrites ? evidence.use.written : evidence.use.read;
  const Bytes size = totalOf(covered);
  const auto isLarger = [&](const Touch& each) { return each.size > size || each.end > covered.back().end(); };
  const auto takesRest = [&](const Touch& each) { return each.begin >= covered.back().end(); };
  if (std::ranges::any_of(timeline.around(evidence.id, at.index(), ofWrites), takesRest)) return false;
  if (!ofWrites) {
    const Touch* data = timeline.writeBefore(evidence.id, at.index());
    return data != nullptr && isLarger(*data);
  }
  const std::span<const Touch> reads = timeline.readsOfResult(evidence.id, at.index(), size);
  // A scene's results are looked at, and host code reads some memory unseen.
  if (reads.empty())
    return !at.scene().recording || at.scene().isExcerpt || evidence.buffer.isManaged ||
           !isOnDevice(evidence.buffer.space);
  return std::ranges::any_of(reads, isLarger);
}

Slot LaunchContext::argumentFor(BufferId id) const {
  for (const PassedAddress& passed : launch.addresses) {
    if (passed.pointer.buffer == id || (passed.texture && at.plan().textures[*passed.texture].buffer == id))
      return kernelArgument(passed.parameter);
  }
  return Slot{Role::Kernel};
}

std::string LaunchContext::parameterFor(BufferId id) const {
  for (const PassedAddress& passed : launch.addresses) {
    const KernelParameter& parameter = launch.kernel->parameters[passed.parameter];
    if (passed.pointer.buffer == id && parameter.isPointer() && !parameter.name.empty()) return excerpt(parameter.name);
  }
  return excerpt(at.plan().buffers[id].name);
}

BufferText LaunchContext::spell(const BufferEvidence& evidence) const {
  return at.spell({.id = evidence.id, .region = {}, .layout = evidence.rows});
}

LaunchSuspicion& LaunchContext::add(FindingKind kind, const Witness& witness, const std::string& text) {
  found.push_back({{.kind = kind,
                    .message = onLine(at.plan(), witness.line, text),
                    .argument = Slot{Role::Kernel},
                    .line = witness.line,
                    .thread = witness.thread}});
  return found.back();
}

LaunchSuspicion& LaunchContext::addCause(FindingKind kind, const BufferEvidence& evidence, const Witness& witness,
                                         const std::string& cause, const std::string& advice) {
  explained.insert(evidence.id);
  const Severity severity =
      evidence.badAccesses.empty() ? Severity::Warning : severityOf(*evidence.badAccesses.front());
  auto same = std::ranges::find_if(found, [&](const LaunchSuspicion& each) { return each.finding.kind == kind; });
  // Of several, the gravest is reported, and a write rather than a read.
  const bool isReported = same == found.end() || severity < same->finding.severity ||
                          (severity == same->finding.severity && witness.isWrite);
  LaunchSuspicion& suspicion = same != found.end() ? *same : add(kind, witness, cause);
  Finding& finding = suspicion.finding;
  for (const Incident* incident : evidence.badAccesses)
    std::ranges::copy(cellsOf(*incident), std::back_inserter(finding.cells));
  if (!isReported) return suspicion;
  finding.severity = severity;
  finding.line = witness.line;
  finding.thread = witness.thread;
  finding.argument = argumentFor(evidence.id);
  finding.message = onLine(at.plan(), witness.line, cause);
  suspicion.advice = advice;
  return suspicion;
}

LaunchSuspicion& LaunchContext::addStrideCause(FindingKind kind, const BufferEvidence& evidence, const Witness& witness,
                                               const std::string& cause, const std::string& advice) {
  // The first bad access on the witness's line says more than the first thread's, which is seldom wrong.
  Witness shown = witness;
  for (const Incident* incident : evidence.badAccesses | std::views::reverse) {
    const auto bad = std::ranges::find(incident->witnesses, witness.line, &Witness::line);
    if (bad != incident->witnesses.end()) shown = *bad;
  }
  const std::string thread = threadText(launch, shown.thread);
  std::string effect;
  if (!evidence.badAccesses.empty() && !Region{shown.offset, shown.size}.fitsIn(evidence.buffer.size)) {
    effect = tr("launch.lands_outside", thread);
  } else if (!evidence.badAccesses.empty() && shown.offset % evidence.rows.pitch >= evidence.rows.rowBytes) {
    effect = tr("launch.lands_in_padding", thread);
  }
  LaunchSuspicion& suspicion = addCause(kind, evidence, shown, sentences({cause, effect}), advice);
  if (evidence.badAccesses.empty()) {
    for (const Region& region : evidence.touched()) suspicion.finding.cells.push_back({evidence.id, region});
  }
  return suspicion;
}

std::vector<Bytes> distancesOf(const Strides& strides) {
  std::set<Bytes> distances;
  for (const std::optional<Bytes>& along : strides.along) {
    if (along && !along->isZero()) distances.insert(Bytes(std::abs(along->count)));
  }
  return {distances.begin(), distances.end()};
}

Severity severityOf(const Incident& incident) {
  const IncidentKind kind = incident.kind;
  if (failsLaunch(kind) || kind == IncidentKind::Race) return Severity::Error;
  return kind == IncidentKind::WarpSynchronous ? Severity::Note : Severity::Warning;
}

std::vector<Access> cellsOf(const Incident& incident) {
  if (!incident.buffer) return {};
  std::vector<Witness> witnesses = incident.witnesses;
  std::ranges::sort(witnesses, {}, &Witness::offset);
  RegionList regions;
  for (const Witness& witness : witnesses) {
    if (!witness.size.isZero()) regions.add(witness.offset, witness.offset + witness.size);
  }
  std::vector<Access> cells;
  for (const Region& region : regions.finish()) cells.push_back({incident.buffer, region});
  return cells;
}

}  // namespace pitchlab
