// The attributes of streams. They only tune performance, so they are checked and remembered, and change no result.
#include <algorithm>

#include "core/backends/recorder/api/flags.hpp"

namespace pitchlab {
namespace {

bool isGoodWindow(const cudaAccessPolicyWindow& window) {
  const auto largest = static_cast<size_t>(deviceAttribute(cudaDevAttrMaxAccessPolicyWindowSize));
  return window.num_bytes <= largest && window.hitRatio >= 0 && window.hitRatio <= 1 &&
         window.hitProp <= cudaAccessPropertyPersisting && window.missProp < cudaAccessPropertyPersisting;
}

// What an attribute's value has of its union.
size_t sizeOfAttribute(ApiCall& call, int which) {
  switch (which) {
    case cudaLaunchAttributeAccessPolicyWindow: return offsetof(cudaAccessPolicyWindow, missProp) + sizeof(int);
    case cudaLaunchAttributeMemSyncDomainMap: return sizeof(cudaLaunchMemSyncDomainMap);
    case cudaLaunchAttributeSynchronizationPolicy:
    case cudaLaunchAttributePriority:
    case cudaLaunchAttributeMemSyncDomain: return sizeof(int);
    default: requireGoodFlags(call, false);
  }
  return 0;
}

std::map<int, cudaLaunchAttributeValue>& attributesOfStream(ApiCall& call, size_t argument) {
  requireStream(call, call.argument(argument));
  return call.state.streamAttributes[call.stream.value_or(kDefaultStream)];
}

uint64_t setStreamAttribute(ApiCall& call) {
  auto& attributes = attributesOfStream(call, 0);
  const std::vector<uint8_t> bytes = call.readStruct(call.argument(2), sizeOfAttribute(call, call.integer(1)));
  cudaLaunchAttributeValue value{};
  std::memcpy(&value, bytes.data(), bytes.size());
  // A window is switched off by its size alone.
  call.concern = HostEvent::Concern::None;
  if (call.integer(1) == cudaLaunchAttributeAccessPolicyWindow && !isGoodWindow(value.accessPolicyWindow))
    return cudaErrorInvalidValue;
  attributes[call.integer(1)] = value;
  return cudaSuccess;
}

uint64_t giveStreamAttribute(ApiCall& call) {
  const auto& attributes = attributesOfStream(call, 0);
  sizeOfAttribute(call, call.integer(1));
  if (attributes.contains(call.integer(1))) return call.give(call.argument(2), attributes.at(call.integer(1)));
  if (call.integer(1) == cudaLaunchAttributeSynchronizationPolicy) return call.give(call.argument(2), -1);
  return call.give(call.argument(2), cudaLaunchAttributeValue{});
}

}  // namespace

std::vector<ApiFunction> tuningFunctions() {
  using enum Needs;
  return {
      {"cudaStreamSetAttribute cuStreamSetAttribute", Context, setStreamAttribute},
      {"cudaStreamGetAttribute cuStreamGetAttribute", Context, giveStreamAttribute},
      {"cudaStreamCopyAttributes cuStreamCopyAttributes", Context,
       [](ApiCall& call) -> uint64_t {
         attributesOfStream(call, 0) = attributesOfStream(call, 1);
         return cudaSuccess;
       }},
      {"cudaStreamGetPriority cuStreamGetPriority", Context,
       [](ApiCall& call) {
         return call.give(call.argument(1), attributesOfStream(call, 0)[cudaLaunchAttributePriority].priority);
       }},
      {"cudaStreamGetId cuStreamGetId", Context,
       [](ApiCall& call) {
         requireStream(call, call.argument(0));
         return call.give(call.argument(1), uint64_t{std::max(call.stream.value_or(kDefaultStream), kLegacyStream)});
       }},
      {"cudaCtxResetPersistingL2Cache cuCtxResetPersistingL2Cache", Context,
       [](ApiCall& /*call*/) -> uint64_t { return cudaSuccess; }},
  };
}

}  // namespace pitchlab
