// Beginning and ending the capture of a stream, and asking about it.
#include <algorithm>

#include "core/backends/recorder/api/flags.hpp"
#include "core/backends/recorder/api/graph.hpp"

namespace pitchlab {
namespace {

cudaStreamCaptureMode captureModeOf(ApiCall& call, int mode) {
  requireGoodFlags(call, mode >= cudaStreamCaptureModeGlobal && mode <= cudaStreamCaptureModeRelaxed);
  return static_cast<cudaStreamCaptureMode>(mode);
}

uint64_t beginCapture(ApiCall& call) {
  const bool hasGraph = call.name.ends_with("ToGraph");
  const cudaStreamCaptureMode mode = captureModeOf(call, call.integer(hasGraph ? 5 : 1));
  requireStream(call, call.argument(0));
  const Capture::Stream origin = captureStreamOf(call);
  if (origin.first == kLegacyStream) return cudaErrorStreamCaptureUnsupported;
  if (findCapture(call) != nullptr) return cudaErrorIllegalState;
  const Address graph = hasGraph ? call.argument(1) : createGraph(call);
  graphAt(call, graph);
  const std::vector<Address> tails = readNodes(call, graph, call.argument(2), hasGraph ? call.argument(4) : 0);
  call.state.graphs.captures[call.state.handles++] = {graph, origin, call.report.threadIdentity, call.device(),
                                                      mode,  false,  {{origin, tails}}};
  return cudaSuccess;
}

// Whether the stream that began the capture has waited for the work of all the others.
bool isJoined(ApiCall& call, const Capture& capture) {
  std::set<Address> awaited;
  for (std::vector<Address> open = capture.tails.at(capture.origin); !open.empty();) {
    const Address node = open.back();
    open.pop_back();
    if (awaited.insert(node).second) std::ranges::copy(nodeAt(call, node).dependencies, std::back_inserter(open));
  }
  return std::ranges::all_of(capture.tails, [&](const auto& each) {
    return std::ranges::all_of(each.second, [&](Address node) { return awaited.contains(node); });
  });
}

uint64_t endCapture(ApiCall& call) {
  requireStream(call, call.argument(0));
  Capture* running = findCapture(call);
  if (running == nullptr) return cudaErrorIllegalState;
  if (running->origin != captureStreamOf(call)) {
    running->isInvalidated = true;
    return cudaErrorStreamCaptureUnmatched;
  }
  const Capture capture = *running;
  std::erase_if(call.state.graphs.captures, [&](const auto& each) { return &each.second == running; });
  uint64_t status = capture.isInvalidated ? cudaErrorStreamCaptureInvalidated : cudaSuccess;
  if (capture.mode != cudaStreamCaptureModeRelaxed && capture.thread != call.report.threadIdentity)
    status = cudaErrorStreamCaptureWrongThread;
  if (status == cudaSuccess && !isJoined(call, capture)) status = cudaErrorStreamCaptureUnjoined;
  if (status != cudaSuccess) destroyGraph(call.state.graphs, capture.graph);
  if (call.argument(1) != 0) call.give(call.argument(1), status == cudaSuccess ? capture.graph : 0);
  return status;
}

uint64_t describeCapture(ApiCall& call) {
  requireStream(call, call.argument(0));
  if (!capturesBlockedBy(call).empty()) return cudaErrorStreamCaptureImplicit;
  Capture* capture = findCapture(call);
  if (capture == nullptr) return call.give(call.argument(1), cudaStreamCaptureStatusNone);
  if (capture->isInvalidated) return call.give(call.argument(1), cudaStreamCaptureStatusInvalidated);
  call.give(call.argument(1), cudaStreamCaptureStatusActive);
  if (call.name.ends_with("IsCapturing")) return cudaSuccess;

  const std::vector<Address>& tails = capture->tails[captureStreamOf(call)];
  const std::span list(reinterpret_cast<const uint8_t*>(tails.data()), tails.size() * sizeof(Address));
  const auto isIt = [&](const auto& each) { return &each.second == capture; };
  const auto wants = [&](size_t argument) { return call.argument(argument) != 0; };
  if (wants(2)) call.give(call.argument(2), std::ranges::find_if(call.state.graphs.captures, isIt)->first);
  if (wants(3)) call.give(call.argument(3), capture->graph);
  if (wants(4)) call.give(call.argument(4), bytesInProgram(call, list));
  if (wants(5))
    call.give(call.argument(5), bytesInProgram(call, std::vector<uint8_t>(tails.size() * sizeof(cudaGraphEdgeData))));
  return wants(6) ? call.give(call.argument(6), tails.size()) : 0;
}

uint64_t updateDependencies(ApiCall& call) {
  requireFlagsAmong(call, 4, cudaStreamSetCaptureDependencies);
  requireStream(call, call.argument(0));
  Capture* capture = findCapture(call);
  if (capture == nullptr) return cudaErrorIllegalState;
  const std::vector<Address> nodes = readNodes(call, capture->graph, call.argument(1), call.argument(3));
  std::vector<Address>& tails = capture->tails[captureStreamOf(call)];
  if (call.integer(4) == cudaStreamSetCaptureDependencies) tails.clear();
  for (const Address node : nodes) {
    if (std::ranges::count(tails, node) == 0) tails.push_back(node);
  }
  return cudaSuccess;
}

uint64_t exchangeMode(ApiCall& call) {
  const cudaStreamCaptureMode mode = captureModeOf(call, call.read<int>(call.argument(0)));
  return call.give(call.argument(0), std::exchange(call.thread().captureMode, mode));
}

}  // namespace

std::vector<ApiFunction> captureFunctions() {
  using enum Needs;
  return {
      {"cudaStreamBeginCapture cuStreamBeginCapture cudaStreamBeginCaptureToGraph cuStreamBeginCaptureToGraph", Context,
       beginCapture},
      {"cudaStreamEndCapture cuStreamEndCapture", Context, endCapture},
      {"cudaStreamIsCapturing cuStreamIsCapturing cudaStreamGetCaptureInfo cuStreamGetCaptureInfo", Context,
       describeCapture},
      {"cudaStreamUpdateCaptureDependencies cuStreamUpdateCaptureDependencies", Context, updateDependencies},
      {"cudaThreadExchangeStreamCaptureMode cuThreadExchangeStreamCaptureMode", Driver, exchangeMode},
  };
}

}  // namespace pitchlab
