#include "core/engine/kernel/incident_text.hpp"

#include <algorithm>

#include "core/base/limits.hpp"
#include "core/base/numbers.hpp"
#include "core/base/text.hpp"
#include "core/engine/kernel/shared_arrays.hpp"
#include "core/engine/module/module.hpp"

namespace pitchlab {
namespace {

// The values for x, and for y and z as far as the extent uses them.
std::vector<std::string> usedAxes(const Extent& extent, const Extent& values) {
  std::vector<std::string> texts{std::to_string(values[0])};
  if (extent[1] != 1 || extent[2] != 1) texts.push_back(std::to_string(values[1]));
  if (extent[2] != 1) texts.push_back(std::to_string(values[2]));
  return texts;
}

std::string verbOf(const Witness& witness) { return witness.isWrite ? tr("kernel.writes") : tr("kernel.reads"); }

// As in `s[t] += s[t + 1]`, where a barrier between the reads and the writes helps.
bool hasCellForEachThread(const Incident& race) {
  std::map<Bytes, int> threads;
  const auto isAlone = [&](const Witness& each) {
    return threads.try_emplace(each.offset, each.thread.thread).first->second == each.thread.thread;
  };
  return std::ranges::all_of(race.witnesses, isAlone) && threads.size() > 1;
}

// For accesses that the kernel has not tried to order.
std::string adviceForPlainRace(const Incident& race, const std::string& causeLine) {
  const Witness& first = race.witnesses.front();
  const Witness& other = race.other;
  const bool isOneLine = other.line == first.line;
  if (first.isWrite && other.isWrite) return tr("kernel.race_of_writes");
  // No barrier parts two blocks, or the threads of `*sum += x`, of which each reads the cell that it writes.
  const bool isUpdate = isOneLine && (race.buffer || (other.thread == first.thread && !hasCellForEachThread(race)));
  if (isUpdate) return tr("kernel.race_in_global");
  if (other.thread.block != first.thread.block) return tr("kernel.race_between_blocks");

  const bool isInBranch = race.raceCause == RaceCause::InBranch;
  const std::string barrier = isInBranch && !race.spansWarps ? "__syncwarp()" : "__syncthreads()";
  const std::string advice =
      isOneLine ? tr("kernel.race_in_one_line", barrier) : tr("kernel.race_needs_barrier", barrier);
  return isInBranch ? tr("text.two_sentences", advice, tr("kernel.race_in_branch", causeLine)) : advice;
}

// What would order the two accesses of a race. It proposes a barrier only where one can help and may stand.
std::string adviceForRace(const Incident& race, const Plan& plan) {
  if (race.kind == IncidentKind::WarpSynchronous) return tr("kernel.race_in_warp");
  const std::string line = lineText(plan.recording.get(), race.causeLine);
  const bool spansBlocks = race.other.thread.block != race.witnesses.front().thread.block;
  switch (race.raceCause) {
    case RaceCause::AtomicWithPlain:
      return tr("text.two_sentences", tr("kernel.race_with_atomic", line),
                spansBlocks ? tr("kernel.race_needs_launch") : tr("kernel.race_needs_atomic"));
    case RaceCause::BlockAtomic: return tr("kernel.race_block_atomic", line);
    case RaceCause::NoFence: return tr("kernel.race_needs_fence", line);
    case RaceCause::BlockFence: return tr("kernel.race_block_fence", line);
    case RaceCause::NoFenceAfterWait: return tr("kernel.race_cached", line);
    case RaceCause::WarpMask: return tr("kernel.race_warp_mask", line);
    default: return adviceForPlainRace(race, line);
  }
}

// "tile[3][5]" or "out[12]". Only what is no whole element is given in bytes.
std::string placeOf(const Incident& incident, const Plan& plan, const Launch& launch) {
  const Witness& first = incident.witnesses.front();
  if (incident.buffer) {
    const Buffer& buffer = plan.buffers[*incident.buffer];
    const std::string name = excerpt(buffer.name);
    const Bytes cell = buffer.type.size();
    const bool hasRows = buffer.layout.height > 1 && buffer.layout.depth == 1 && first.offset >= Bytes(0);
    const Bytes column = hasRows ? first.offset % buffer.layout.pitch : first.offset;
    if (first.size != cell || !(column % cell).isZero() || buffer.layout.depth > 1)
      return tr("kernel.byte_of", first.offset, name);
    const std::string row = hasRows ? "[" + std::to_string(first.offset / buffer.layout.pitch) + "]" : "";
    return name + row + "[" + std::to_string(column / cell) + "]";
  }
  if (incident.name.empty()) return tr("kernel.byte_of", first.offset, tr("kernel.local_memory"));
  if (incident.kind != IncidentKind::Misaligned) {
    for (const SharedArray& array : sharedArraysOf(*plan.module->program, launch)) {
      if (array.name == incident.name && array.size == incident.size) return array.cellName(first.offset, first.size);
    }
  }
  return tr("kernel.byte_of", first.offset, excerpt(incident.name));
}

// "float tile[16][16]", or the name of any other memory.
std::string objectOf(const Incident& incident, const Plan& plan, const Launch& launch) {
  if (incident.buffer) return excerpt(plan.buffers[*incident.buffer].name);
  if (incident.name.empty()) return tr("kernel.local_memory");
  for (const SharedArray& array : sharedArraysOf(*plan.module->program, launch)) {
    if (array.name == incident.name && array.size == incident.size && !array.isDynamic) return array.declaration();
  }
  return excerpt(incident.name);
}

// Words an incident by its first witness.
std::string whatHappened(const Incident& incident, const Plan& plan, const Launch& launch) {
  const Witness& first = incident.witnesses.front();
  const Witness& other = incident.other;
  const Buffer* buffer = incident.buffer ? &plan.buffers[*incident.buffer] : nullptr;
  const std::string name = excerpt(buffer != nullptr ? buffer->name : incident.name);
  const std::string thread = threadText(launch, first.thread);
  const std::string otherThread = threadText(launch, other.thread);
  const std::string otherLine = lineText(plan.recording.get(), other.line);
  // "thread 3 of block 0 writes out[12]"
  const std::string place = placeOf(incident, plan, launch);
  const std::string access = tr("kernel.access", thread, verbOf(first), place);
  const int64_t millions = incident.instructions / 1'000'000;

  switch (incident.kind) {
    case IncidentKind::NotModelled: return tr("kernel.not_modelled", excerpt(incident.name));
    case IncidentKind::Endless: return tr("kernel.endless", thread, millions);
    case IncidentKind::AwaitsLaterBlock: return tr("kernel.awaits_later_block", thread, millions);
    case IncidentKind::OutOfBudget: return tr("kernel.out_of_budget", millions);
    case IncidentKind::TooManyBlocks: return tr("kernel.too_many_blocks", volumeOf(launch.grid), millions);
    case IncidentKind::StuckGrid: return tr("cooperative.stuck", thread, indexText(launch.grid, other.thread.block));
    case IncidentKind::GridNotCooperative: return tr("cooperative.not_launched_so");
    case IncidentKind::TooMuchLocal: return tr("kernel.too_much_local", thread);
    case IncidentKind::TooDeep: return tr("kernel.too_deep", thread, static_cast<int64_t>(limits::kCallDepth));
    case IncidentKind::HostMemory: return tr("kernel.host_memory", thread, verbOf(first), name);
    case IncidentKind::ArrayMemory: return tr("kernel.array_memory", thread, verbOf(first), name);
    case IncidentKind::Wild:
      // A small address is NULL plus an index.
      if (first.offset < Bytes(1 << 30)) return tr("kernel.null", thread, verbOf(first));
      return tr("kernel.wild", thread, verbOf(first));
    case IncidentKind::Misaligned: return tr("kernel.misaligned", access, first.size);
    case IncidentKind::StackOverflow: return tr("ending.stack_overflow", thread, incident.size);
    case IncidentKind::ReadOnly: return tr("kernel.read_only", access);
    case IncidentKind::NoTexture: return tr("kernel.no_texture", thread);
    case IncidentKind::Assertion: return tr("kernel.assertion", excerpt(incident.name), thread);
    case IncidentKind::Trap: return tr("kernel.trap", thread);
    case IncidentKind::Freed:
      if (buffer == nullptr) return tr("heap.freed", thread, verbOf(first));
      // A program has lines and no steps, and the plan does not know the line.
      if (plan.recording) return tr("kernel.freed_earlier", access);
      return tr("kernel.freed", access, static_cast<int64_t>(buffer->freedAt.value_or(0)) + 1);
    case IncidentKind::BadChildLaunch: return tr("child.bad_launch", thread, name);
    case IncidentKind::BadFree: return tr("heap.bad_free", thread);
    case IncidentKind::DoubleFree: return tr("heap.double_free", thread);
    case IncidentKind::PartialWarp: return tr("tensor.partial_warp", thread, first.offset);
    case IncidentKind::UnequalTile: return tr("tensor.unequal", thread);
    case IncidentKind::MisalignedTile: return tr("tensor.misaligned", thread, first.offset, first.size);
    case IncidentKind::MisalignedStride: return tr("tensor.stride", thread, first.offset, first.size);
    case IncidentKind::OtherDevice: return tr("kernel.other_device", access, buffer->device);
    case IncidentKind::OutsideSurface:
    case IncidentKind::UnusableTexture: return incident.name;
    case IncidentKind::SplitBarrier:
      if (other.line == first.line) return tr("kernel.barrier_by_other_way", thread, otherThread);
      return tr("kernel.split_barrier", thread, otherThread, otherLine);
    case IncidentKind::SkippedBarrier:
      if (name.empty()) return tr("kernel.skipped_barrier", thread);
      return tr("kernel.left_unread", thread, otherLine, place);
    case IncidentKind::StuckBarrier: return tr("kernel.stuck_barrier", thread, first.offset);
    case IncidentKind::LeftUnwritten:
      return tr("kernel.left_unwritten", otherThread, otherLine, access, lineText(plan.recording.get(), first.line));
    case IncidentKind::MissingLanes: return tr("kernel.missing_lanes", thread, hexText(first.offset.asSize(), 8));
    case IncidentKind::Race:
    case IncidentKind::WarpSynchronous: {
      const std::string second = other.thread == first.thread ? tr("kernel.another_thread") : otherThread;
      const std::string clash = tr("kernel.race", access, second, verbOf(other), otherLine);
      return tr("text.two_sentences", clash, adviceForRace(incident, plan));
    }
    case IncidentKind::Padding: return tr("kernel.padding", access);
    case IncidentKind::Unwritten: return tr("kernel.unwritten", access);
    case IncidentKind::IdleLane: return tr("kernel.idle_lane", thread, first.offset);
    case IncidentKind::UndefinedUse: return tr("kernel.undefined_use", thread);
    default:
      if (first.offset < Bytes(0)) return tr("kernel.before_start", access);
      return tr("kernel.past_end", access, objectOf(incident, plan, launch), bytesText(incident.size),
                bytesText(first.offset + first.size - incident.size));
  }
}

}  // namespace

std::string onLine(const Plan& plan, int line, const std::string& text) {
  return line > 0 ? tr("kernel.on_line", lineText(plan.recording.get(), line), text) : tr("kernel.on_no_line", text);
}

std::string indexText(const Extent& extent, int64_t linear) {
  const std::vector<std::string> axes = usedAxes(extent, indexIn(extent, linear));
  return axes.size() == 1 ? axes.front() : "(" + joined(axes, ", ") + ")";
}

std::string extentText(const Extent& extent) { return joined(usedAxes(extent, extent), " × "); }

std::string threadText(const Launch& launch, ThreadId thread) {
  return tr("kernel.thread", indexText(launch.block, thread.thread), indexText(launch.grid, thread.block));
}

int lineOf(const Incident& incident) {
  return incident.kind == IncidentKind::LeftUnwritten ? incident.causeLine : incident.witnesses.front().line;
}

FindingKind findingKindOf(const Incident& incident) {
  if (incident.kind == IncidentKind::NotModelled) return FindingKind::NotModelled;
  if (stopsModel(incident.kind)) return FindingKind::Unfinished;
  switch (incident.kind) {
    case IncidentKind::HostMemory: return FindingKind::DeviceReadsHost;
    case IncidentKind::ArrayMemory: return FindingKind::ArrayAsPointer;
    case IncidentKind::BadFree:
    case IncidentKind::DoubleFree: return FindingKind::BadFree;
    case IncidentKind::BadChildLaunch: return FindingKind::BadLaunch;
    case IncidentKind::UnequalTile: return FindingKind::BadArgument;
    case IncidentKind::MisalignedTile:
    case IncidentKind::MisalignedStride:
    case IncidentKind::Misaligned: return FindingKind::MisalignedAccess;
    case IncidentKind::StackOverflow: return FindingKind::StackOverflow;
    case IncidentKind::NoTexture: return FindingKind::BadArgument;
    case IncidentKind::Assertion:
    case IncidentKind::Trap: return FindingKind::Assertion;
    case IncidentKind::Freed: return FindingKind::UseAfterFree;
    case IncidentKind::OtherDevice: return FindingKind::WrongDevice;
    case IncidentKind::UnusableTexture: return incident.finding.value_or(FindingKind::BadArgument);
    case IncidentKind::SplitBarrier:
    case IncidentKind::SkippedBarrier:
    case IncidentKind::StuckBarrier:
    case IncidentKind::GridNotCooperative:
    case IncidentKind::StuckGrid:
    case IncidentKind::PartialWarp:
    case IncidentKind::LeftUnwritten: return FindingKind::DivergentBarrier;
    case IncidentKind::MissingLanes:
    case IncidentKind::Race:
    case IncidentKind::WarpSynchronous: return FindingKind::Race;
    case IncidentKind::Unwritten:
    case IncidentKind::IdleLane:
    case IncidentKind::UndefinedUse: return FindingKind::UninitializedRead;
    default: return FindingKind::OutOfBounds;
  }
}

std::string describe(const Incident& incident, const Plan& plan, const Launch& launch) {
  if (incident.kind == IncidentKind::Cancelled) return tr("kernel.cancelled");
  // Threads are named within their own grid.
  Launch own = launch;
  if (incident.child) {
    own.grid = incident.child->grid;
    own.block = incident.child->block;
  }
  std::string sentence = onLine(plan, lineOf(incident), whatHappened(incident, plan, own));
  if (incident.child)
    sentence = tr("text.two_sentences", sentence, tr("child.in_kernel", excerpt(incident.child->kernel)));
  const bool isCounted = incident.threads > 1 && !stopsModel(incident.kind) && incident.kind != IncidentKind::Padding &&
                         incident.kind != IncidentKind::LeftUnwritten;
  return isCounted ? tr("text.two_sentences", sentence, tr("kernel.threads_in_all", incident.threads)) : sentence;
}

}  // namespace pitchlab
