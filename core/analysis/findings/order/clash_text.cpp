#include "core/analysis/account/describe.hpp"
#include "core/analysis/account/order_account.hpp"
#include "core/analysis/findings/order/clash_context.hpp"
#include "core/base/text.hpp"

namespace pitchlab {
namespace {

// The kernel, or the function as the program or the scene calls it.
std::string functionOf(const Step& step) {
  if (step.call->family == Family::Launch) return excerpt(step.field("kernel"));
  return step.recorded ? excerpt(step.recorded->call) : step.function();
}

// "the host (line 22)" or "cudaMemcpyAsync (line 21, stream copies)"
std::string actorText(const ClashContext& context, size_t step) {
  const Lane& lane = context.laneOf(step);
  const std::string place = context.placeOf(step);
  if (!lane.stream) return tr("order.by_host", place);
  const bool isHostCode = context.scene.steps[step].call->api == Api::C;
  const std::string actor = isHostCode ? tr("order.a_host_function") : functionOf(context.scene.steps[step]);
  if (context.isInGraph(step)) return tr("order.by_graph", actor, place);
  const std::string name = laneName(context.plan.streams, lane);
  return tr(lane.stream > kPerThreadStream ? "order.by_named_stream" : "order.by_stream", actor, place, name);
}

std::string verbOf(const Step& step, bool writes) {
  if (step.call->family == Family::Allocate) return tr("order.allocates");
  if (step.call->family == Family::Release) return tr("order.frees");
  return tr(writes ? "order.writes" : "order.reads");
}

// With one index, unless the memory was made with rows or is a single variable.
std::string cellText(const Buffer& buffer, Bytes offset) {
  if (buffer.symbol != nullptr && buffer.size == buffer.type.size()) return excerpt(buffer.name);
  if (buffer.layout.rowCount() > 1) return cellName(excerpt(buffer.name), buffer.type, buffer.layout, offset);
  const Bytes structSize = buffer.recorded ? buffer.recorded->elementSize : Bytes();
  return excerpt(buffer.name) + "[" + std::to_string(offset / std::max(structSize, buffer.type.size())) + "]";
}

// What the user may have relied on.
std::string reasonText(const ClashContext& context) {
  const Clash& clash = context.clash;
  const Lane& earlier = context.laneOf(clash.earlier);
  const Lane& later = context.laneOf(clash.later);
  if (context.lacksEdge()) return tr("order.no_edge");
  if (context.isInGraph(clash.earlier) && !later.stream) return tr("order.returns_at_once", "cudaGraphLaunch");
  if (const auto record = context.earlyRecord()) {
    const EventId event = context.plan.steps[*record].arguments.handle(Role::Event).value_or(0);
    return tr("order.recorded_early", excerpt(context.plan.events[event].label), context.placeOf(*record));
  }
  if (!earlier.stream) return tr("order.threads_apart");
  const std::string function = functionOf(context.scene.steps[clash.earlier]);
  if (queuingOf(context.plan, clash.earlier).wait == HostWait::EarlierWork) return tr("order.staged", function);
  if (!later.stream) return tr("order.returns_at_once", function);
  if (earlier.stream == later.stream) return tr("order.own_streams");
  if (earlier.device != later.device) return tr("order.devices_apart");
  if (context.isInGraph(clash.earlier) || context.isInGraph(clash.later)) return tr("order.streams_apart");
  const bool hasDefault = earlier.stream == kLegacyStream || later.stream == kLegacyStream;
  std::string apart = tr(hasDefault ? "order.non_blocking" : "order.streams_apart");
  // A call without a stream looks as if it were finished when it returns.
  if (context.plan.steps[clash.earlier].stream()) return apart;
  return sentences({tr("order.returns_at_once", function), apart});
}

}  // namespace

std::string ClashContext::placeOf(size_t step) const {
  if (!scene.recording) return tr("order.step", static_cast<int64_t>(step) + 1);
  return lineOf(step) > 0 ? tr("order.line", lineText(scene.recording.get(), lineOf(step))) : tr("order.the_end");
}

std::optional<size_t> ClashContext::earlyRecord() const {
  if (isInGraph(clash.earlier) || isInGraph(clash.later)) return std::nullopt;
  const auto eventOf = [&](size_t step) { return plan.steps[step].arguments.handle(Role::Event); };
  const auto isRecord = [&](size_t step) { return plan.steps[step].call().id == CallId::CudaEventRecord; };
  size_t wait = clash.later;
  while (wait > clash.earlier &&
         (!eventOf(wait) || isRecord(wait) || order.steps[wait].lane != order.steps[clash.later].lane))
    --wait;
  if (wait == clash.earlier) return std::nullopt;
  for (size_t step = wait; step-- > 0;) {
    if (!isRecord(step) || eventOf(step) != eventOf(wait)) continue;
    const bool isEarly = step < clash.earlier && order.steps[step].lane == order.steps[clash.earlier].lane;
    return isEarly ? std::optional(step) : std::nullopt;
  }
  return std::nullopt;
}

bool ClashContext::lacksEdge() const {
  return isInGraph(clash.earlier) && isInGraph(clash.later) && launchOfGraph(clash.later) < clash.earlier;
}

// A launch begins by recording an event in the stream that it was given.
size_t ClashContext::launchOfGraph(size_t step) const {
  while (step > 0 && (isInGraph(step) || plan.steps[step].call().id != CallId::CudaEventRecord)) --step;
  return step;
}

bool ClashContext::destroysStream() const {
  const auto destroys = [](const HostEvent& event) { return event.call.ends_with("StreamDestroy"); };
  for (size_t step = clash.earlier + 1; step <= clash.later; ++step) {
    const auto& call = scene.steps[step].recorded;
    if (call && std::ranges::any_of(call->before, destroys)) return true;
  }
  return false;
}

std::string clashText(const ClashContext& context) {
  const Clash& clash = context.clash;
  const Step& earlier = context.scene.steps[clash.earlier];
  if (clash.cause == Clash::Cause::UnflushedOutput)
    return tr("order.unflushed", functionOf(earlier), context.placeOf(clash.earlier));
  if (clash.cause == Clash::Cause::EventTime) {
    const EventId event = context.plan.steps[clash.earlier].arguments.handle(Role::Event).value_or(0);
    return tr("order.time_early", functionOf(context.scene.steps[clash.later]), context.placeOf(clash.later),
              excerpt(context.plan.events[event].label), context.placeOf(clash.earlier));
  }
  const std::string cell = cellText(context.plan.buffers[clash.bytes.buffer.value_or(0)], clash.bytes.region.offset);
  return sentences(
      {tr("order.same_bytes", actorText(context, clash.earlier), verbOf(earlier, clash.earlierWrites), cell,
          actorText(context, clash.later), verbOf(context.scene.steps[clash.later], clash.laterWrites)),
       reasonText(context)});
}

}  // namespace pitchlab
