// Streams, events and waiting. The model does each call's work at once, so these become steps only for the order that
// they give.
#include <algorithm>

#include "core/backends/recorder/api/flags.hpp"

namespace pitchlab {
namespace {

constexpr int kHighestPriority = -5;

StepDraft orderingDraft(const ApiCall& call, CallId id) {
  StepDraft draft(id);
  draft.recorded.line = call.stack.line();
  draft.recorded.call = call.name;
  return draft;
}

// The second argument of a call that makes a stream or an event, if it has one.
uint64_t creationFlags(ApiCall& call, unsigned known) {
  if (call.name == "cudaStreamCreate" || call.name == "cudaEventCreate") return 0;
  requireFlagsAmong(call, 1, known);
  return call.argument(1);
}

// Recording and waiting have one flag, which is for a stream that is being captured into a graph.
void requireNoCaptureFlag(ApiCall& call) {
  requireFlagsAmong(call, 2, cudaEventRecordExternal);
  if ((call.argument(2) & cudaEventRecordExternal) != 0) throw Refusal(cudaErrorIllegalState);
}

// Gives the program a handle for a new stream or event, and adds the step that makes it.
Address createHandle(ApiCall& call, StepDraft draft) {
  const Address handle = call.newHandle();
  call.give(call.argument(0), handle);
  draft.set("name", placeholder('s', call.session.claimNumber()));
  if (const auto holder = receiverAt(call, call.argument(0))) draft.set("variable", holder->path);
  submit(call, std::move(draft));
  return handle;
}

ApiState::Event& eventAt(ApiCall& call, size_t argument) {
  const auto found = call.state.events.find(call.argument(argument));
  if (found == call.state.events.end()) throw Refusal(cudaErrorInvalidResourceHandle);
  return found->second;
}

const std::string& nameOfEvent(ApiCall& call, size_t argument) {
  return call.session.plan().events[eventAt(call, argument).id].name;
}

uint64_t createStream(ApiCall& call) {
  const uint64_t flags = creationFlags(call, cudaStreamNonBlocking);
  StepDraft draft = orderingDraft(call, CallId::CudaStreamCreate);
  if ((flags & cudaStreamNonBlocking) != 0)
    draft.set("flags", constantName(Role::StreamFlags, StreamFlags::NonBlocking));
  const Address handle = createHandle(call, std::move(draft));
  const StreamId id = call.state.streams[handle] = call.session.plan().streams.size() - 1;
  if (call.name.ends_with("WithPriority"))
    call.state.streamAttributes[id][cudaLaunchAttributePriority].priority =
        std::clamp(call.integer(2), kHighestPriority, 0);
  return cudaSuccess;
}

uint64_t createEvent(ApiCall& call) {
  const uint64_t flags = creationFlags(call, cudaEventBlockingSync | cudaEventDisableTiming | cudaEventInterprocess);
  const bool hasTiming = (flags & cudaEventDisableTiming) == 0;
  requireGoodFlags(call, !hasTiming || (flags & cudaEventInterprocess) == 0);
  const Address handle = createHandle(call, orderingDraft(call, CallId::CudaEventCreate));
  call.state.events[handle] = {call.session.plan().events.size() - 1, hasTiming};
  return cudaSuccess;
}

// Neither waits for the work that is still queued.
uint64_t destroyHandle(ApiCall& call) {
  const bool isStream = call.name.ends_with("StreamDestroy");
  const size_t count =
      isStream ? call.state.streams.erase(call.argument(0)) : call.state.events.erase(call.argument(0));
  return count > 0 ? cudaSuccess : cudaErrorInvalidResourceHandle;
}

uint64_t submitWithEvent(ApiCall& call, CallId id, size_t argument) {
  StepDraft draft = orderingDraft(call, id);
  draft.set("event", nameOfEvent(call, argument));
  return submit(call, std::move(draft));
}

uint64_t recordEvent(ApiCall& call) {
  if (call.name.ends_with("WithFlags")) requireNoCaptureFlag(call);
  requireStream(call, call.argument(1));
  eventAt(call, 0).recordedAt = std::chrono::steady_clock::now();
  return submitWithEvent(call, CallId::CudaEventRecord, 0);
}

uint64_t makeStreamWait(ApiCall& call) {
  requireNoCaptureFlag(call);
  requireStream(call, call.argument(0));
  return submitWithEvent(call, CallId::CudaStreamWaitEvent, 1);
}

uint64_t waitForStream(ApiCall& call) {
  requireStream(call, call.argument(0));
  return submit(call, orderingDraft(call, CallId::CudaStreamSynchronize));
}

uint64_t waitForEvent(ApiCall& call) { return submitWithEvent(call, CallId::CudaEventSynchronize, 0); }

// Work that nothing has waited for is not ready at the first asking, so a program that ignores the answer is found out.
// At the second it is, and that orders as a wait does.
uint64_t query(ApiCall& call) {
  const bool isOfStream = call.name.ends_with("StreamQuery");
  if (isOfStream) requireStream(call, call.argument(0));
  followDevice(call);
  call.session.enterThread();
  Lanes& lanes = call.session.order().lanes();
  if (call.stream ? lanes.isStreamDone(*call.stream) : lanes.isEventDone(eventAt(call, 0).id)) return cudaSuccess;
  std::set<Address>& asked = call.thread().queried;
  if (asked.insert(call.argument(0)).second) return cudaErrorNotReady;
  asked.erase(call.argument(0));
  return isOfStream ? waitForStream(call) : waitForEvent(call);
}

// It is a step only if it comes too early.
uint64_t giveElapsedTime(ApiCall& call) {
  const ApiState::Event& start = eventAt(call, 1);
  const ApiState::Event& end = eventAt(call, 2);
  if (!start.hasTiming || !end.hasTiming || !start.recordedAt || !end.recordedAt) return cudaErrorInvalidResourceHandle;
  const std::vector<NamedHandle>& events = call.session.plan().events;
  if (events[start.id].device != events[end.id].device) return cudaErrorInvalidResourceHandle;
  call.give(call.argument(0), std::chrono::duration<float, std::milli>(*end.recordedAt - *start.recordedAt).count());
  call.session.enterThread();
  const Lanes& lanes = call.session.order().lanes();
  if (lanes.isEventDone(start.id) && lanes.isEventDone(end.id)) {
    call.concern = HostEvent::Concern::Timing;
    return cudaSuccess;
  }
  StepDraft draft = orderingDraft(call, CallId::CudaEventElapsedTime);
  draft.set("start", nameOfEvent(call, 1));
  draft.set("end", nameOfEvent(call, 2));
  return submit(call, std::move(draft));
}

// All earlier work is done by now, so the function runs at once, on the thread that queues it.
uint64_t runHostFunction(ApiCall& call) {
  const bool isCallback = call.name.ends_with("AddCallback");
  if (isCallback) requireFlagsAmong(call, 3, 0);
  if (call.argument(1) == 0) return cudaErrorInvalidValue;
  requireStream(call, call.argument(0));
  submit(call, orderingDraft(call, CallId::CudaLaunchHostFunc));
  const protocol::CallArguments withStatus{call.argument(0), cudaSuccess, call.argument(2)};
  call.callBack(call.argument(1), isCallback ? withStatus : protocol::CallArguments{call.argument(2)});
  return cudaSuccess;
}

uint64_t givePriorities(ApiCall& call) {
  if (call.argument(0) != 0) call.give(call.argument(0), 0);
  return call.argument(1) != 0 ? call.give(call.argument(1), kHighestPriority) : 0;
}

uint64_t giveStreamFlags(ApiCall& call) {
  requireStream(call, call.argument(0));
  const bool isNonBlocking = call.session.plan().streams[call.stream.value_or(kDefaultStream)].isNonBlocking;
  return call.give(call.argument(1), static_cast<unsigned>(isNonBlocking ? cudaStreamNonBlocking : cudaStreamDefault));
}

uint64_t waitForDevice(ApiCall& call) { return submit(call, orderingDraft(call, CallId::CudaDeviceSynchronize)); }

}  // namespace

void requireStream(ApiCall& call, Address stream) {
  // The handles of the streams that are always there are their indices in a plan.
  const auto found = call.state.streams.find(stream);
  if (stream > kPerThreadStream && found == call.state.streams.end()) throw Refusal(cudaErrorInvalidResourceHandle);
  call.stream = stream > kPerThreadStream ? found->second : stream;
}

// The symbols are reset only if the program carries on, as its memory is freed.
void resetStreamsAndEvents(ApiCall& call) {
  waitForDevice(call);
  const std::vector<Buffer>& buffers = call.session.plan().buffers;
  if (!buffers.empty() && buffers.front().symbol != nullptr && call.device() == 0)
    call.session.addFreeLater(orderingDraft(call, CallId::CudaDeviceReset));
  const Plan& plan = call.session.plan();
  std::erase_if(call.state.streams,
                [&](const auto& each) { return plan.streams[each.second].device == call.device(); });
  std::erase_if(call.state.events,
                [&](const auto& each) { return plan.events[each.second.id].device == call.device(); });
}

std::vector<ApiFunction> streamFunctions() {
  using enum Needs;
  return {
      {"cudaStreamCreate cudaStreamCreateWithFlags cudaStreamCreateWithPriority cuStreamCreate "
       "cuStreamCreateWithPriority",
       Context, createStream},
      {"cudaEventCreate cudaEventCreateWithFlags cuEventCreate", Context, createEvent},
      {"cudaStreamDestroy cuStreamDestroy cudaEventDestroy cuEventDestroy", Context, destroyHandle},
      {"cudaEventRecord cudaEventRecordWithFlags cuEventRecord cuEventRecordWithFlags", Context, recordEvent},
      {"cudaStreamWaitEvent cuStreamWaitEvent", Context, makeStreamWait},
      {"cudaStreamSynchronize cuStreamSynchronize", IdleDevice, waitForStream},
      {"cudaEventSynchronize cuEventSynchronize", IdleDevice, waitForEvent},
      {"cudaDeviceSynchronize cuCtxSynchronize", IdleDevice, waitForDevice},
      {"cudaStreamQuery cuStreamQuery cudaEventQuery cuEventQuery", IdleDevice, query},
      {"cudaEventElapsedTime cuEventElapsedTime", Context, giveElapsedTime},
      {"cudaLaunchHostFunc cuLaunchHostFunc cudaStreamAddCallback cuStreamAddCallback", IdleDevice, runHostFunction},
      {"cudaStreamGetFlags cuStreamGetFlags", Context, giveStreamFlags},
      {"cudaDeviceGetStreamPriorityRange cuCtxGetStreamPriorityRange", Context, givePriorities},
  };
}

}  // namespace pitchlab
