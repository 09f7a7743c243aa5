#include "core/analysis/account/order_account.hpp"

#include "core/analysis/account/describe.hpp"
#include "core/base/text.hpp"

namespace pitchlab {
namespace {

// For the middle of a sentence.
std::string streamText(const Plan& plan, StreamId stream) {
  if (stream == kDefaultStream || stream == kLegacyStream) return tr("order.the_default_stream");
  return excerpt(plan.streams[stream].label);
}

std::string hostAccessText(const Plan& plan, const PlannedStep& planned, const Access& access) {
  if (!access.buffer) return tr("account.nothing");
  return tr(planned.call().id == CallId::HostStore ? "order.host_stored" : "order.host_loaded",
            bytesText(access.region.width), excerpt(plan.buffers[*access.buffer].name), access.region.offset);
}

}  // namespace

std::string laneName(const std::vector<NamedHandle>& streams, const Lane& lane) {
  if (!lane.stream) return lane.thread == 0 ? tr("order.lane_host") : tr("order.lane_thread", lane.thread);
  if (lane.stream <= kPerThreadStream && lane.device != 0)
    return tr("order.lane_on_device", laneName(streams, {lane.stream, lane.thread}), lane.device);
  if (lane.stream == kLegacyStream) return tr("order.lane_default");
  if (lane.stream == kPerThreadStream) return tr("order.lane_per_thread", lane.thread);
  return excerpt(streams[*lane.stream].label);
}

std::string laneLabel(const Step& step) {
  const std::string source = objectName(step, Side::Source);
  const std::string destination = objectName(step, Side::Destination);
  switch (step.call->family) {
    case Family::Launch: return excerpt(step.field("kernel"));
    case Family::LinearAlgebra: return std::string(step.call->name);
    case Family::Copy: return source + " → " + destination;
    case Family::Fill: return tr("order.label_set", destination);
    case Family::Release: return tr("order.label_free", destination);
    default: break;
  }
  switch (step.call->id) {
    case CallId::CudaEventRecord: return tr("order.label_record", excerpt(step.field("event")));
    case CallId::CudaStreamWaitEvent:
    case CallId::CudaEventSynchronize: return tr("order.label_wait", excerpt(step.field("event")));
    case CallId::CudaStreamSynchronize: return tr("order.label_wait", excerpt(step.field("stream")));
    case CallId::CudaDeviceSynchronize: return tr("order.label_wait_all");
    case CallId::CudaEventElapsedTime: return tr("order.label_time");
    case CallId::CudaLaunchHostFunc: return tr("order.label_function");
    case CallId::HostLoad: return tr("order.label_read", source);
    case CallId::HostStore: return tr("order.label_set", source);
    default:
      return step.call->has({Role::Name}) ? tr("order.label_make", excerpt(step.field("name"))) : stepTitle(step);
  }
}

std::string summaryOfOrdering(const Plan& plan, size_t step) {
  const PlannedStep& planned = plan.steps[step];
  const Arguments& arguments = planned.arguments;
  if (const auto* ordering = planned.as<Ordering>(); ordering != nullptr && ordering->hostAccess)
    return hostAccessText(plan, planned, *ordering->hostAccess);
  const std::string stream = streamText(plan, planned.stream().value_or(kDefaultStream));
  const auto eventId = arguments.handle(Role::Event);
  const std::string event = eventId ? excerpt(plan.events[*eventId].label) : "";
  const bool isNonBlocking = arguments.choice<StreamFlags>({Role::StreamFlags}) == StreamFlags::NonBlocking;
  switch (planned.call().id) {
    case CallId::CudaDeviceEnablePeerAccess:
      return tr("order.peer_enabled", planned.device, arguments.number(Role::Device));
    case CallId::CudaDeviceDisablePeerAccess:
      return tr("order.peer_disabled", planned.device, arguments.number(Role::Device));
    case CallId::CudaStreamCreate:
      if (plan.streams[std::get<Ordering>(planned.operation).made].isOfGraph) return tr("order.made_branch");
      return tr(isNonBlocking ? "order.made_non_blocking" : "order.made_stream");
    case CallId::CudaEventCreate: return tr("order.made_event");
    case CallId::CudaEventRecord: return tr("order.recorded", event, stream);
    case CallId::CudaStreamWaitEvent: return tr("order.stream_waits", stream, event);
    case CallId::CudaStreamSynchronize: return tr("order.host_waits_stream", stream);
    case CallId::CudaEventSynchronize: return tr("order.host_waits_event", event);
    case CallId::CudaEventElapsedTime: return tr("order.asks_time");
    case CallId::CudaDeviceReset: return tr("order.reset");
    case CallId::CudaLaunchHostFunc: return tr("order.host_function", stream);
    case CallId::HostThread: return tr("order.thread_calls", arguments.number(Role::Thread));
    case CallId::HostExit: return tr("order.ends");
    default: return tr("order.host_waits_device");
  }
}

std::string queuingText(const Plan& plan, size_t step) {
  const PlannedStep& planned = plan.steps[step];
  const std::optional<StreamId> stream = planned.stream();
  if (!stream || planned.call().family == Family::Order || queuingOf(plan, step).wait != HostWait::Nothing) return {};
  if (plan.streams[*stream].isOfGraph) return tr("order.queued_by_graph");
  return tr("order.queued", streamText(plan, *stream));
}

}  // namespace pitchlab
