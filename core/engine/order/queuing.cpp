#include "core/engine/order/queuing.hpp"

#include "core/engine/algebra/formula.hpp"

namespace pitchlab {
namespace {

HostWait waitOfCopy(const Buffer& from, const Buffer& to, bool isAsync) {
  if (!isOnDevice(from.space) && !isOnDevice(to.space)) return HostWait::Step;
  // The GPU cannot reach pageable memory, so the host has to take the bytes from the driver's own buffer.
  if (to.space == Space::Host) return HostWait::Step;
  if (isAsync) return HostWait::Nothing;
  if (from.isManaged || to.isManaged || from.space == Space::Pinned || to.space == Space::Pinned) return HostWait::Step;
  // Pageable bytes have reached that buffer, and may still be on their way to the device.
  return from.space == Space::Host ? HostWait::EarlierWork : HostWait::Nothing;
}

// Of a copy or a memset that CUDA accepts.
Queuing queuingOfBytes(const Plan& plan, const PlannedStep& planned) {
  const Access* from = planned.access(Side::Source);
  const Access& to = *planned.access(Side::Destination);
  if (planned.call().api == Api::C || to.region.isEmpty() || !to.buffer) return {};
  const Buffer& target = plan.buffers[*to.buffer];
  const bool isAsync = planned.stream().has_value();
  const StreamId stream = planned.stream().value_or(kDefaultStream);
  // A graph's launch returns at once, whatever memory its nodes use.
  if (plan.streams[stream].isOfGraph) return {stream};
  if (from != nullptr && from->buffer) return {stream, waitOfCopy(plan.buffers[*from->buffer], target, isAsync)};
  const bool hostCanSeeIt = target.isManaged || !isOnDevice(target.space);
  return {stream, !isAsync && hostCanSeeIt ? HostWait::Step : HostWait::Nothing};
}

}  // namespace

Queuing queuingOf(const Plan& plan, size_t step) {
  const PlannedStep& planned = plan.steps[step];
  const CallInfo& call = planned.call();
  if (!planned.verdict.succeeds()) return {};
  if (planned.access(Side::Destination) != nullptr) return queuingOfBytes(plan, planned);
  if (call.id == CallId::CudaStreamSynchronize) return {};
  if (call.family == Family::LinearAlgebra && returnsToHost(planned.arguments))
    return {planned.stream(), HostWait::Step};
  if (planned.stream()) return {planned.stream()};
  // A scene's kernel that names no stream is followed by cudaDeviceSynchronize, as its code shows.
  if (call.family == Family::Launch || call.family == Family::Fetch) return {kDefaultStream, HostWait::Device};
  const bool isFreeOfCuda = planned.as<Release>() != nullptr && call.api != Api::C;
  if (isFreeOfCuda || call.id == CallId::CudaDeviceSynchronize || call.id == CallId::CudaDeviceReset)
    return {std::nullopt, HostWait::Device};
  return {};
}

}  // namespace pitchlab
