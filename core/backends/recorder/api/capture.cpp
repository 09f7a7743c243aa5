// What becomes of ordinary calls while a stream is captured: they turn into nodes and edges, or are refused.
#include <algorithm>

#include "core/backends/recorder/api/graph.hpp"

namespace pitchlab {
namespace {

using Answer = std::optional<uint64_t>;

// After this, the captures can only be ended.
[[noreturn]] void invalidate(const std::vector<Capture*>& captures, int status) {
  for (Capture* capture : captures) {
    if (capture != nullptr) capture->isInvalidated = true;
  }
  throw Refusal(status);
}

// The capture that takes work in the call's stream, or null if the work is to be done.
Capture* captureForWork(ApiCall& call) {
  if (const auto blocked = capturesBlockedBy(call); !blocked.empty())
    invalidate(blocked, cudaErrorStreamCaptureImplicit);
  Capture* capture = findCapture(call);
  if (capture != nullptr && capture->isInvalidated) throw Refusal(cudaErrorStreamCaptureInvalidated);
  return capture;
}

Capture* captureOfArgument(ApiCall& call, size_t argument) {
  requireStream(call, call.argument(argument));
  return captureForWork(call);
}

uint64_t append(ApiCall& call, Capture& capture, NodeWork work) {
  std::vector<Address>& tails = capture.tails[captureStreamOf(call)];
  tails = {addNode(call, capture.graph, std::move(work), tails)};
  call.capturedWork = &nodeAt(call, tails.front()).work;
  return cudaSuccess;
}

// A call that may wait for the device is refused as the modes of the thread and of the captures say.
Answer refuseIfUnsafe(ApiCall& call) {
  const cudaStreamCaptureMode own = call.thread().captureMode;
  std::vector<Capture*> hurt;
  for (auto& [id, capture] : call.state.graphs.captures) {
    const bool isOwn = capture.thread == call.report.threadIdentity;
    const bool isStrict = capture.mode != cudaStreamCaptureModeRelaxed && own != cudaStreamCaptureModeRelaxed;
    const bool isGlobal = capture.mode == cudaStreamCaptureModeGlobal && own == cudaStreamCaptureModeGlobal;
    if (isOwn ? isStrict : isGlobal) hurt.push_back(&capture);
  }
  if (!hurt.empty()) invalidate(hurt, cudaErrorStreamCaptureUnsupported);
  return std::nullopt;
}

Answer refuseInCapture(ApiCall& call, size_t stream) {
  if (Capture* capture = captureOfArgument(call, stream)) invalidate({capture}, cudaErrorStreamCaptureUnsupported);
  return std::nullopt;
}

Answer refuseWaitForDevice(ApiCall& call) {
  std::vector<Capture*> hurt;
  for (auto& [id, capture] : call.state.graphs.captures) {
    if (capture.device == call.device()) hurt.push_back(&capture);
  }
  if (!hurt.empty()) invalidate(hurt, cudaErrorStreamCaptureUnsupported);
  return std::nullopt;
}

// An event that was recorded in a capture stands for nodes, and is never reached.
void refuseCapturedEvent(ApiCall& call, size_t argument) {
  GraphState& state = call.state.graphs;
  const auto event = state.events.find(call.argument(argument));
  if (event == state.events.end()) return;
  const auto capture = state.captures.find(event->second.capture);
  if (capture == state.captures.end()) throw Refusal(cudaErrorInvalidValue);
  invalidate({&capture->second}, cudaErrorCapturedEvent);
}

Answer captureRecording(ApiCall& call) {
  const Address event = call.argument(0);
  if (!call.state.events.contains(event)) return std::nullopt;
  Capture* capture = captureOfArgument(call, 1);
  call.state.graphs.events.erase(event);
  if (capture == nullptr) return std::nullopt;
  if (call.name.ends_with("WithFlags") && (call.argument(2) & cudaEventRecordExternal) != 0)
    return append(call, *capture, workFrom(call, cudaGraphNodeTypeEventRecord, event));
  const auto isIt = [&](const auto& each) { return &each.second == capture; };
  call.state.graphs.events[event] = {std::ranges::find_if(call.state.graphs.captures, isIt)->first,
                                     capture->tails[captureStreamOf(call)]};
  return cudaSuccess;
}

// Waiting for a captured event takes a stream into the capture, or joins it to another there.
Answer captureWaiting(ApiCall& call) {
  GraphState& state = call.state.graphs;
  const Address event = call.argument(1);
  if (!call.state.events.contains(event)) return std::nullopt;
  Capture* own = captureOfArgument(call, 0);
  if (own != nullptr && (call.argument(2) & cudaEventWaitExternal) != 0)
    return append(call, *own, workFrom(call, cudaGraphNodeTypeWaitEvent, event));
  const auto captured = state.events.find(event);
  if (captured == state.events.end()) {
    if (own != nullptr && call.state.events[event].recordedAt) invalidate({own}, cudaErrorStreamCaptureIsolation);
    return own != nullptr ? Answer(cudaSuccess) : std::nullopt;
  }
  const auto found = state.captures.find(captured->second.capture);
  if (found == state.captures.end()) invalidate({own}, cudaErrorInvalidValue);
  Capture& capture = found->second;
  if (own != nullptr && own != &capture) invalidate({own, &capture}, cudaErrorStreamCaptureMerge);
  if (captureStreamOf(call).first == kLegacyStream) invalidate({&capture}, cudaErrorStreamCaptureImplicit);
  std::vector<Address>& tails = capture.tails[captureStreamOf(call)];
  for (const Address node : captured->second.tails) {
    if (std::ranges::count(tails, node) == 0) tails.push_back(node);
  }
  return cudaSuccess;
}

Answer captureHostFunction(ApiCall& call) {
  Capture* capture = captureOfArgument(call, 0);
  if (capture == nullptr || call.argument(1) == 0) return std::nullopt;
  NodeWork work = workAt(call, cudaGraphNodeTypeHost);
  work.parameters =
      cudaHostNodeParams{std::bit_cast<cudaHostFn_t>(call.argument(1)), std::bit_cast<void*>(call.argument(2))};
  return append(call, *capture, std::move(work));
}

Answer captureAllocation(ApiCall& call) {
  Capture* capture = captureOfArgument(call, call.name.ends_with("FromPoolAsync") ? 3 : 2);
  if (capture == nullptr) return refuseIfUnsafe(call);
  return append(call, *capture, workOfAllocation(call, call.argument(0), call.argument(1)));
}

Answer captureFree(ApiCall& call) {
  Capture* capture = captureOfArgument(call, 1);
  if (capture == nullptr) return refuseIfUnsafe(call);
  return append(call, *capture, workFrom(call, cudaGraphNodeTypeMemFree, call.argument(0)));
}

}  // namespace

Capture::Stream captureStreamOf(const ApiCall& call) {
  StreamId stream = call.stream.value_or(kDefaultStream);
  if (stream == kDefaultStream) stream = call.session.threads.hasPerThreadDefault ? kPerThreadStream : kLegacyStream;
  return {stream, stream == kPerThreadStream ? call.report.threadIdentity : 0};
}

Capture* findCapture(ApiCall& call) {
  for (auto& [id, capture] : call.state.graphs.captures) {
    if (capture.tails.contains(captureStreamOf(call))) return &capture;
  }
  return nullptr;
}

std::vector<Capture*> capturesBlockedBy(ApiCall& call) {
  const auto isBlocking = [&](const auto& each) {
    return !call.session.plan().streams[each.first.first].isNonBlocking;
  };
  std::vector<Capture*> blocked;
  for (auto& [id, capture] : call.state.graphs.captures) {
    const bool isLegacy = captureStreamOf(call).first == kLegacyStream && capture.device == call.device();
    if (isLegacy && std::ranges::any_of(capture.tails, isBlocking)) blocked.push_back(&capture);
  }
  return blocked;
}

bool keepForGraph(ApiCall& call, const StepDraft& draft) {
  const CallInfo& info = *draft.plain.call;
  constexpr std::array kOthers{Family::Allocate, Family::Release, Family::CreateTexture, Family::Order};
  if (info.api == Api::C || std::ranges::count(kOthers, info.family) > 0) return false;
  if (call.describedWork == nullptr && call.state.graphs.captures.empty()) return false;
  Capture* capture = call.describedWork == nullptr ? captureForWork(call) : nullptr;
  if (capture == nullptr && call.describedWork == nullptr) return false;
  // The call would have to wait for its own work.
  if (capture != nullptr && !call.stream) invalidate({capture}, cudaErrorStreamCaptureUnsupported);
  std::optional<NodeWork> work = workOfStep(call, draft);
  if (!work) {
    if (capture != nullptr && info.family == Family::Launch) capture->isInvalidated = true;
    return false;
  }
  const auto isEmpty = [](const Access& access) { return access.region.isEmpty(); };
  if (capture == nullptr) {
    *call.describedWork = std::move(*work);
  } else if (work->step && std::ranges::none_of(work->accesses, isEmpty)) {
    append(call, *capture, std::move(*work));
  }
  return true;
}

std::optional<uint64_t> answerForCapture(ApiCall& call) {
  if (call.state.graphs.captures.empty() && call.state.graphs.events.empty()) return std::nullopt;
  const std::string_view name = std::string_view(call.name).substr(call.isDriver() ? 2 : 4);
  if (name.starts_with("EventRecord")) return captureRecording(call);
  if (name == "StreamWaitEvent") return captureWaiting(call);
  if (name == "LaunchHostFunc") return captureHostFunction(call);
  if (name == "StreamAddCallback" || name == "StreamAttachMemAsync") return refuseInCapture(call, 0);
  if (name == "MemPrefetchAsync") return refuseInCapture(call, 4);
  if (name == "GraphLaunch") return refuseInCapture(call, 1);
  if (name == "DeviceSynchronize" || name == "CtxSynchronize" || name == "ThreadSynchronize")
    return refuseWaitForDevice(call);
  if (name == "StreamSynchronize" || name == "StreamQuery") {
    refuseInCapture(call, 0);
    return refuseIfUnsafe(call);
  }
  if (name == "EventSynchronize" || name == "EventQuery") {
    refuseCapturedEvent(call, 0);
    return refuseIfUnsafe(call);
  }
  if (name == "EventElapsedTime") {
    refuseCapturedEvent(call, 1);
    refuseCapturedEvent(call, 2);
  }
  const bool allocates = name.starts_with("Malloc") || name.starts_with("MemAlloc") || name.ends_with("HostAlloc");
  const bool frees = name.starts_with("Free") || name.starts_with("MemFree");
  if (!allocates && !frees) return std::nullopt;
  if (!name.ends_with("Async")) return refuseIfUnsafe(call);
  return allocates ? captureAllocation(call) : captureFree(call);
}

}  // namespace pitchlab
