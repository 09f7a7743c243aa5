// Choosing a device, and access from one device to the other. Only one real GPU could be measured, so what needs two
// follows NVIDIA's documentation.
#include <fmt/format.h>

#include "core/backends/recorder/api/flags.hpp"

namespace pitchlab {
namespace {

int deviceOfContext(ApiCall& call, Address context) {
  const auto found = call.state.contextDevices.find(context);
  if (found == call.state.contextDevices.end()) throw Refusal(CUDA_ERROR_INVALID_CONTEXT);
  return found->second;
}

uint64_t chooseDevice(ApiCall& call) {
  requireDevice(call, call.integer(0));
  call.thread().contexts.back() = primaryContext(call.integer(0));
  call.isStep = followDevice(call);
  return cudaSuccess;
}

uint64_t changePeerAccess(ApiCall& call) {
  const bool enables = call.name.ends_with("EnablePeerAccess");
  if (enables) requireFlagsAmong(call, 1, 0);
  const int peer = call.isDriver() ? deviceOfContext(call, call.argument(0)) : call.integer(0);
  requireDevice(call, peer);
  const bool isEnabled =
      peer != call.device() && call.session.plan().hasPeerAccess.at(static_cast<size_t>(call.device()));
  if (enables && peer == call.device()) return cudaErrorPeerAccessUnsupported;
  if (enables && isEnabled) return cudaErrorPeerAccessAlreadyEnabled;
  if (!enables && !isEnabled) return cudaErrorPeerAccessNotEnabled;
  StepDraft draft(enables ? CallId::CudaDeviceEnablePeerAccess : CallId::CudaDeviceDisablePeerAccess);
  draft.set("peerDevice", std::to_string(peer));
  draft.recorded = {call.stack.line(), call.name};
  return submit(call, std::move(draft));
}

// As between two GPUs that NVLink joins.
uint64_t givePeerAttribute(ApiCall& call) {
  requireDevice(call, call.integer(2));
  requireDevice(call, call.integer(3));
  if (call.integer(2) == call.integer(3)) return cudaErrorInvalidDevice;
  requireChoice(call, 1, cudaDevP2PAttrPerformanceRank, cudaDevP2PAttrOnlyPartialNativeAtomicSupported);
  const bool isSupport = call.integer(1) != cudaDevP2PAttrPerformanceRank &&
                         call.integer(1) != cudaDevP2PAttrOnlyPartialNativeAtomicSupported;
  return call.give(call.argument(0), isSupport ? 1 : 0);
}

uint64_t copyBetweenContexts(ApiCall& call) {
  const auto deviceAt = [&](size_t index) {
    return static_cast<uint64_t>(deviceOfContext(call, call.argument(index)));
  };
  return callAs(call, call.name.ends_with("Async") ? "cudaMemcpyPeerAsync" : "cudaMemcpyPeer",
                {call.argument(0), deviceAt(1), call.argument(2), deviceAt(3), call.argument(4), call.argument(5)});
}

std::string busIdOf(int device) {
  return fmt::format("{:04X}:{:02X}:{:02X}.0", deviceAttribute(cudaDevAttrPciDomainId, device),
                     deviceAttribute(cudaDevAttrPciBusId, device), deviceAttribute(cudaDevAttrPciDeviceId, device));
}

uint64_t giveBusId(ApiCall& call) {
  requireDevice(call, call.integer(2));
  const std::string text = busIdOf(call.integer(2));
  if (std::cmp_less_equal(call.integer(1), text.size())) return cudaErrorInvalidValue;
  for (size_t i = 0; i <= text.size(); ++i) call.give(call.argument(0) + i, text[i]);
  return cudaSuccess;
}

uint64_t findByBusId(ApiCall& call) {
  for (int device = 0; device < call.state.devices; ++device) {
    if (call.session.program.textAt(call.argument(1)) == busIdOf(device)) return call.give(call.argument(0), device);
  }
  return cudaErrorInvalidDevice;
}

}  // namespace

int ApiCall::device() const {
  const std::vector<Address>& contexts = thread().contexts;
  const auto found = contexts.empty() ? state.contextDevices.end() : state.contextDevices.find(contexts.back());
  return found == state.contextDevices.end() ? 0 : found->second;
}

void requireDevice(const ApiCall& call, int ordinal) {
  if (ordinal < 0 || ordinal >= call.state.devices) throw Refusal(cudaErrorInvalidDevice);
}

int deviceOfStream(ApiCall& call) {
  const StreamId stream = call.stream.value_or(kDefaultStream);
  return stream > kPerThreadStream ? call.session.plan().streams[stream].device : call.device();
}

bool followDevice(ApiCall& call) {
  if (call.state.devices == 1 || call.session.plan().currentDevice() == call.device()) return false;
  StepDraft draft(CallId::CudaSetDevice);
  draft.set("device", std::to_string(call.device()));
  draft.recorded.line = call.stack.line();
  call.session.add(std::move(draft));
  return true;
}

std::vector<ApiFunction> peerFunctions() {
  using enum Needs;
  return {
      {"cudaGetDeviceCount cuDeviceGetCount", Driver,
       [](ApiCall& call) { return call.give(call.argument(0), call.state.devices); }},
      {"cudaSetDevice", Context, chooseDevice},
      {"cudaGetDevice cuCtxGetDevice", Driver,
       [](ApiCall& call) { return call.give(call.argument(0), call.device()); }},
      {"cudaStreamGetDevice cuStreamGetDevice", Context,
       [](ApiCall& call) {
         requireStream(call, call.argument(0));
         return call.give(call.argument(1), deviceOfStream(call));
       }},
      {"cudaInitDevice", Driver,
       [](ApiCall& call) -> uint64_t {
         requireDevice(call, call.integer(0));
         return cudaSuccess;
       }},
      {"cudaDeviceCanAccessPeer cuDeviceCanAccessPeer", Driver,
       [](ApiCall& call) {
         requireDevice(call, call.integer(1));
         requireDevice(call, call.integer(2));
         return call.give(call.argument(0), call.integer(1) != call.integer(2) ? 1 : 0);
       }},
      {"cudaDeviceEnablePeerAccess cudaDeviceDisablePeerAccess cuCtxEnablePeerAccess cuCtxDisablePeerAccess", Context,
       changePeerAccess},
      {"cudaDeviceGetP2PAttribute cuDeviceGetP2PAttribute", Driver, givePeerAttribute},
      {"cuMemcpyPeer cuMemcpyPeerAsync", IdleDevice, copyBetweenContexts},
      {"cudaDeviceGetPCIBusId cuDeviceGetPCIBusId", Driver, giveBusId},
      {"cudaDeviceGetByPCIBusId cuDeviceGetByPCIBusId", Driver, findByBusId},
  };
}

}  // namespace pitchlab
