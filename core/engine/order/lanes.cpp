#include "core/engine/order/lanes.hpp"

#include <ranges>

namespace pitchlab {
namespace {

// A copy or a memset that names no stream, and reaches another device than the current one. It starts when both devices
// have done their work, and holds up the later work of both.
bool joinsDevices(const Plan& plan, const PlannedStep& planned) {
  const auto isElsewhere = [&](Side side) {
    const Access* access = planned.access(side);
    if (access == nullptr || !access->buffer) return false;
    const Buffer& buffer = plan.buffers[*access->buffer];
    return isOnDevice(buffer.space) && !buffer.isManaged && buffer.device != planned.device;
  };
  return !planned.stream() && (isElsewhere(Side::Source) || isElsewhere(Side::Destination));
}

// Memory may be in use on either device when it is freed.
std::optional<int> deviceAwaitedBy(const PlannedStep& planned) {
  return planned.as<Release>() != nullptr ? std::nullopt : std::optional(planned.device);
}

}  // namespace

LaneId Lanes::laneOf(const Lane& lane) {
  const auto [entry, isNew] = laneIds_.try_emplace(lane, lanes_.size());
  if (isNew) {
    lanes_.push_back(lane);
    states_.emplace_back();
  }
  return entry->second;
}

LaneId Lanes::laneOfStream(StreamId stream, int device) {
  if (stream == kDefaultStream) stream = defaultStream_;
  if (stream > kPerThreadStream) device = plan_.streams[stream].device;
  return laneOf({stream, stream == kPerThreadStream ? lanes_[host_].thread : 0, device});
}

// The legacy stream and the blocking streams wait for each other.
bool Lanes::isBlocking(LaneId lane) const {
  return !plan_.streams[lanes_[lane].stream.value_or(kLegacyStream)].isNonBlocking;
}

// What new work in the stream would wait for.
StepClock Lanes::workBefore(LaneId stream) const {
  StepClock work = states_[stream].clock;
  const auto device = static_cast<size_t>(lanes_[stream].device);
  work.merge(jointWork_);
  if (lanes_[stream].stream == kLegacyStream) work.merge(blockingWork_.at(device));
  if (isBlocking(stream)) work.merge(legacyWork_.at(device));
  return work;
}

// Waiting for the legacy stream takes in the blocking streams, but not the other way round.
StepClock Lanes::workOf(StreamId stream, int device) {
  const LaneId lane = laneOfStream(stream, device);
  return lanes_[lane].stream == kLegacyStream ? workBefore(lane) : states_[lane].clock;
}

// Another thread's call counts only if it is sure to have been made by now, and not because it happened to be.
StepClock Lanes::workOfDevice(std::optional<int> device) const {
  const auto isSurelyQueued = [&](size_t step) { return states_[host_].clock.covers(placements_[step].caller, step); };
  StepClock work;
  for (LaneId lane = 0; lane < lanes_.size(); ++lane) {
    if (!lanes_[lane].stream || (device && lanes_[lane].device != device)) continue;
    const auto latestFirst = std::views::reverse(states_[lane].steps);
    const auto last = std::ranges::find_if(latestFirst, isSurelyQueued);
    if (last == latestFirst.end()) continue;
    work.add(lane, *last);
    // It may have waited for the other device.
    if (last == latestFirst.begin()) work.merge(states_[lane].clock);
  }
  return work;
}

void Lanes::enterThread(const Arguments& arguments, size_t step) {
  host_ = laneOf({std::nullopt, arguments.number(Role::Thread)});
  const bool isPerThread = arguments.handle(Role::DefaultStream) == kPerThreadStream;
  defaultStream_ = isPerThread ? kPerThreadStream : kLegacyStream;

  // It knows what each other thread knew when the two last met.
  const std::vector<Argument>& after = arguments[{Role::ThreadsBefore}].members;
  for (size_t i = 0; i + 1 < after.size(); i += 2) {
    const auto other = laneIds_.find({std::nullopt, after[i].number});
    if (other == laneIds_.end()) continue;
    const State& state = states_[other->second];
    const auto count = static_cast<size_t>(after[i + 1].number);
    const size_t end = count < state.steps.size() ? state.steps[count] : step;
    if (end > 0) states_[host_].clock.add(other->second, end - 1);
    if (const auto later = state.history.lower_bound(end); later != state.history.begin())
      states_[host_].clock.merge(std::prev(later)->second);
  }
  states_[host_].history[step] = states_[host_].clock;
}

// Makes the newest step wait, and notes for whom.
void Lanes::waitFor(const StepClock& work) {
  Placement& placement = placements_.back();
  StepClock& clock = states_[placement.lane].clock;
  for (LaneId lane = 0; lane < lanes_.size(); ++lane) {
    if (lanes_[lane].stream && work.endOf(lane) > clock.endOf(lane)) placement.waitsFor.push_back(work.endOf(lane) - 1);
  }
  clock.merge(work);
}

void Lanes::beginStep() {
  const size_t step = placements_.size();
  const PlannedStep& planned = plan_.steps[step];
  const Arguments& arguments = planned.arguments;
  const CallId call = arguments.call().id;
  if (call == CallId::HostThread) enterThread(arguments, step);
  const Queuing queuing = queuingOf(plan_, step);
  const LaneId lane = queuing.stream ? laneOfStream(*queuing.stream, planned.device) : host_;
  const bool holdsUpHost = queuing.stream && (queuing.wait == HostWait::Step || queuing.wait == HostWait::Device);
  placements_.push_back({lane, host_, {}, holdsUpHost});

  if (queuing.stream) {
    states_[lane].clock.merge(states_[host_].clock);
    // The driver drops a wait that it does not need, so one cannot be relied on to join other streams.
    if (call != CallId::CudaStreamWaitEvent) waitFor(workBefore(lane));
    if (joinsDevices(plan_, planned)) waitFor(workOfDevice(std::nullopt));
  } else if (queuing.wait == HostWait::Device) {
    waitFor(workOfDevice(deviceAwaitedBy(planned)));
  } else if (call == CallId::CudaStreamSynchronize) {
    waitFor(workOf(arguments.handle(Role::Stream).value_or(kDefaultStream), planned.device));
  }
  // Waiting for an event that was never recorded does nothing.
  const auto record = records_.find(arguments.handle(Role::Event).value_or(SIZE_MAX));
  if (record != records_.end() && call != CallId::CudaEventRecord) waitFor(record->second.clock);
}

void Lanes::finishStep() {
  const size_t step = placements_.size() - 1;
  const PlannedStep& planned = plan_.steps[step];
  const Queuing queuing = queuingOf(plan_, step);
  const LaneId lane = placements_.back().lane;
  State& host = states_[host_];
  host.clock.add(host_, step);
  if (planned.isRecorded) host.steps.push_back(step);

  if (queuing.stream) {
    State& stream = states_[lane];
    if (queuing.wait != HostWait::Nothing) host.clock.merge(stream.clock);
    stream.clock.add(lane, step);
    stream.steps.push_back(step);
    const auto device = static_cast<size_t>(lanes_[lane].device);
    if (isBlocking(lane)) blockingWork_.at(device).merge(stream.clock);
    if (lanes_[lane].stream == kLegacyStream) legacyWork_.at(device) = stream.clock;
    if (joinsDevices(plan_, planned)) jointWork_.merge(stream.clock);
    if (placements_.back().holdsUpHost) host.clock.add(lane, step);
    if (queuing.wait == HostWait::Device) host.clock.merge(workOfDevice(planned.device));
    if (planned.call().id == CallId::CudaEventRecord)
      records_[planned.arguments.handle(Role::Event).value_or(0)] = {step, stream.clock};
  }
  if (queuing.wait != HostWait::Nothing || (lane == host_ && !placements_.back().waitsFor.empty()))
    host.history[step] = host.clock;
}

bool Lanes::isStreamDone(StreamId stream) {
  const StepClock work = workOf(stream, plan_.currentDevice());
  for (LaneId lane = 0; lane < lanes_.size(); ++lane) {
    if (lanes_[lane].stream && work.endOf(lane) > states_[host_].clock.endOf(lane)) return false;
  }
  return true;
}

bool Lanes::isEventDone(EventId event) const {
  const std::optional<size_t> record = recordOf(event);
  return !record || isDoneBefore(*record, host_);
}

std::optional<size_t> Lanes::recordOf(EventId event) const {
  const auto record = records_.find(event);
  return record != records_.end() ? std::optional(record->second.step) : std::nullopt;
}

}  // namespace pitchlab
