#include <algorithm>

#include "core/analysis/findings/program_findings.hpp"
#include "core/base/limits.hpp"
#include "core/base/text.hpp"
#include "core/engine/kernel/incident_text.hpp"

// What a recorded program's host code does wrong outside its steps, and how the program ended.
namespace pitchlab {
namespace {

using Reason = Ending::Reason;

// The buffers that the step names or touches.
std::vector<BufferId> buffersOf(const StepContext& context) {
  std::vector<BufferId> buffers;
  if (const LaunchReport* report = context.report()) {
    for (const Incident& incident : report->incidents) {
      if (incident.buffer) buffers.push_back(*incident.buffer);
    }
  }
  for (const Parameter& parameter : context.call().parameters) {
    if (const auto id = context.planned().arguments[parameter.slot].pointer.buffer) buffers.push_back(*id);
  }
  if (const auto texture = context.effects().texture) buffers.push_back(context.plan().textures[*texture].buffer);
  return buffers;
}

std::string howCopied(const CopiedOwner& owner) {
  using enum CopiedOwner::Way;
  const std::string type = excerpt(owner.type);
  const std::string member = excerpt(owner.member);
  const std::string survivor = excerpt(owner.survivor);
  if (owner.way == Vector) return tr("finding.copied_by_vector", type, member);
  if (survivor.empty()) return tr("finding.copied", type, member);
  if (owner.way == Kernel || owner.way == Function) return tr("finding.copied_as_argument", type, member, survivor);
  if (owner.ended.empty()) return tr("finding.copied_from_unnamed", type, member, survivor);
  return tr("finding.copied_between", type, member, survivor, excerpt(owner.ended));
}

std::string adviceOn(const CopiedOwner& owner) {
  using enum CopiedOwner::Way;
  const std::string type = excerpt(owner.type);
  if (owner.way == Kernel) return tr("finding.copied.pass_pointer", excerpt(owner.member));
  if (owner.way == Function) return tr("finding.copied.pass_reference", type);
  return tr("finding.copied.move", type, excerpt(owner.member));
}

Finding findingOfOverrun(int line, const HostOverrun& overrun) {
  if (overrun.isIndex) {
    const std::string array = overrun.name.empty() ? tr("finding.an_array") : excerpt(overrun.name);
    return {.kind = FindingKind::OutOfBounds,
            .message = tr("finding.host_bad_index", overrun.offset.count, array, overrun.size.count - 1),
            .severity = Severity::Error,
            .line = line};
  }
  const std::string name = overrun.name.empty() ? tr("finding.heap_block") : excerpt(overrun.name);
  const std::string type = excerpt(overrun.elementName);
  std::vector<std::string> parts{tr(overrun.isWrite ? "finding.host_writes_outside" : "finding.host_reads_outside",
                                    overrun.offset.count, name, bytesText(overrun.size))};
  if (overrun.isSizedInElements) {
    parts.push_back(tr("finding.host_sized_in_elements", type));
  } else if (overrun.elementSize > Bytes(0) && overrun.size >= overrun.elementSize) {
    parts.push_back(tr("finding.host_indices", type, overrun.size / overrun.elementSize - 1));
  }
  return {.kind = overrun.isSizedInElements ? FindingKind::SizeInElements : FindingKind::OutOfBounds,
          .message = sentences(parts),
          .severity = Severity::Error,
          .line = overrun.isSizedInElements ? overrun.allocationLine : line,
          .otherLine = overrun.isSizedInElements ? line : 0};
}

// `symptomLine` is where the memory was used again, or freed again.
Finding findingOfCopy(const Recording& recording, const CopiedOwner& owner, int symptomLine) {
  const std::string harm = tr("finding.copied.harm", excerpt(owner.type), lineText(&recording, owner.freeingLine));
  const std::string symptom = symptomLine == owner.freeingLine
                                  ? tr("finding.copied.freed_again")
                                  : tr("finding.copied.used_later", lineText(&recording, symptomLine));
  return {.kind = FindingKind::ShallowCopy,
          .message = sentences({howCopied(owner), harm, symptom, adviceOn(owner)}),
          .line = owner.line > 0 ? owner.line : owner.freeingLine};
}

Finding findingOn(int line, FindingKind kind, std::string message) {
  return {.kind = kind, .message = std::move(message), .line = line};
}

// For a call that failed in the program and left no step behind.
Finding failureOf(int line, const std::string& call, const std::string& status) {
  struct Cause {
    std::string_view status;
    FindingKind kind;
    const char* text;
  };
  constexpr auto kCauses = std::to_array<Cause>(
      {{"cudaErrorInvalidChannelDescriptor", FindingKind::TextureTypeMismatch, "finding.no_format"},
       {"cudaErrorInvalidSymbol", FindingKind::NotASymbol, "rule.not_a_symbol"},
       {"cudaErrorInvalidDevice", FindingKind::BadArgument, "finding.device_count"},
       {"cudaErrorStreamCaptureUnsupported", FindingKind::BadArgument, "finding.capture_unsupported"},
       {"cudaErrorStreamCaptureImplicit", FindingKind::BadArgument, "finding.capture_implicit"},
       {"cudaErrorStreamCaptureInvalidated", FindingKind::BadArgument, "finding.capture_invalidated"},
       {"cudaErrorStreamCaptureUnjoined", FindingKind::BadArgument, "finding.capture_unjoined"},
       {"cudaErrorStreamCaptureIsolation", FindingKind::BadArgument, "finding.capture_isolation"},
       {"CUDA_ERROR_NOT_FOUND", FindingKind::BadArgument, "finding.not_in_module"},
       {"CUDA_ERROR_NOT_INITIALIZED", FindingKind::BadArgument, "finding.no_context"},
       {"CUDA_ERROR_INVALID_CONTEXT", FindingKind::BadArgument, "finding.no_context"}});
  const auto cause = std::ranges::find(kCauses, status, &Cause::status);
  const std::string failed = tr("finding.call_failed", excerpt(call), excerpt(status));
  if (cause == kCauses.end()) return findingOn(line, FindingKind::BadArgument, failed);
  return findingOn(line, cause->kind, sentences({failed, tr(cause->text)}));
}

}  // namespace

void blameCopiedOwners(const StepContext& context, std::vector<Finding>& found) {
  const auto symptom = std::ranges::find_if(found, [](const Finding& each) {
    return each.kind == FindingKind::UseAfterFree || each.kind == FindingKind::BadFree;
  });
  if (symptom == found.end() || !context.step().recorded) return;
  for (const BufferId id : buffersOf(context)) {
    const std::optional<size_t> freedAt = context.plan().buffers[id].freedAt;
    const RecordedCall* freeing =
        freedAt && *freedAt < context.index() ? context.scene().steps[*freedAt].recorded.get() : nullptr;
    if (freeing == nullptr || !freeing->owner) continue;
    Finding cause = findingOfCopy(*context.scene().recording, *freeing->owner, context.step().recorded->line);
    cause.argument = symptom->argument;
    cause.cells = symptom->cells;
    *symptom = std::move(cause);
    return;
  }
}

std::vector<Finding> findingsOfEvents(const std::vector<HostEvent>& events) {
  std::vector<Finding> found;
  for (const auto& [line, call, status, concern, overrun] : events) {
    if (overrun) found.push_back(findingOfOverrun(line, *overrun));
    if (concern == HostEvent::Concern::BadFlags)
      found.push_back(
          findingOn(line, FindingKind::BadArgument,
                    sentences({tr("finding.call_failed", excerpt(call), excerpt(status)), tr("finding.bad_flags")})));
    if (concern == HostEvent::Concern::Failed) found.push_back(failureOf(line, call, status));
    if (concern == HostEvent::Concern::UnsetMembers)
      found.push_back(findingOn(line, FindingKind::CopyFieldsUnset, tr("finding.unset_members", excerpt(call))));
    if (concern == HostEvent::Concern::Timing)
      found.push_back({.kind = FindingKind::NotModelled,
                       .message = tr("finding.timing", excerpt(call)),
                       .severity = Severity::Note,
                       .line = line});
  }
  return found;
}

std::string endingText(const Recording& recording) {
  const Ending& ending = recording.ending;
  const std::string subject = withoutControlCharacters(ending.subject);
  switch (ending.reason) {
    case Reason::Exit: return tr(ending.line > 0 ? "ending.exit_call" : "ending.exit", ending.number);
    case Reason::Crash: return tr("ending.crash", subject);
    case Reason::DeviceRead: return tr("ending.device_read", ending.number, subject);
    case Reason::DeviceWrite: return tr("ending.device_write", ending.number, subject);
    case Reason::Time: return tr("ending.time", ending.number);
    case Reason::Calls: return tr("ending.calls", static_cast<int64_t>(limits::kSteps), limits::kProgramCalls);
    case Reason::Output: return tr("ending.output", limits::kProgramOutput.count >> 20);
    case Reason::Memory:
      return !subject.empty() ? tr("ending.refused", subject) : tr("ending.memory", limits::kProgramMemory.count >> 30);
    case Reason::NotModelled: return tr("ending.not_modelled", subject);
    case Reason::Refused: return tr("ending.refused", subject);
    case Reason::Stopped: return tr("ending.stopped");
    case Reason::FreedRead:
      return tr("ending.freed_read", ending.number, subject, lineText(&recording, ending.freeingLine));
    case Reason::FreedWrite:
      return tr("ending.freed_write", ending.number, subject, lineText(&recording, ending.freeingLine));
    case Reason::Overrun: return tr("ending.overrun");
    case Reason::NotBuilt: break;
  }
  return tr("ending.not_built");
}

std::vector<Finding> findingsOfEnding(const Plan& plan) {
  const Recording& recording = *plan.recording;
  std::vector<Finding> found = findingsOfEvents(recording.last);
  for (const CompilerError& error : recording.errors)
    found.push_back(findingOn(error.line, FindingKind::BadSource, withoutControlCharacters(error.text)));
  const Ending& ending = recording.ending;
  if (ending.reason == Reason::NotBuilt || (ending.reason == Reason::Exit && ending.number == 0)) return found;
  Finding& finding = found.emplace_back(findingOn(ending.line, FindingKind::ProgramEnded, endingText(recording)));
  // An overrun has its own finding.
  if (ending.reason == Reason::Exit || ending.reason == Reason::Overrun) finding.severity = Severity::Note;
  if (ending.line > 0) finding.message = onLine(plan, ending.line, finding.message);
  if (ending.reason == Reason::NotModelled) finding.kind = FindingKind::NotModelled;
  if (ending.reason == Reason::FreedRead || ending.reason == Reason::FreedWrite)
    finding.kind = FindingKind::UseAfterFree;
  if (ending.owner) finding = findingOfCopy(recording, *ending.owner, ending.line);
  if (ending.reason != Reason::DeviceRead && ending.reason != Reason::DeviceWrite) return found;
  // The program followed a device pointer. The ending has the buffer's name and the offset.
  finding.kind = FindingKind::HostReadsDevice;
  const auto buffer = std::ranges::find(plan.buffers, ending.subject, &Buffer::name);
  if (buffer != plan.buffers.end() && ending.number >= 0 && Bytes(ending.number) < buffer->size)
    finding.cells = {
        {static_cast<BufferId>(buffer - plan.buffers.begin()), {Bytes(ending.number), buffer->type.size()}}};
  return found;
}

}  // namespace pitchlab
