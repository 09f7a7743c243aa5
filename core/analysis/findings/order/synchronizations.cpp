#include "core/analysis/findings/order/clash_context.hpp"
#include "core/base/text.hpp"
#include "core/edit/step_writing.hpp"
#include "core/scene/names.hpp"

namespace pitchlab {
namespace {

// Writes the steps of each synchronization, and its code with the names that the user has.
class SynchronizationWriter {
 public:
  explicit SynchronizationWriter(const ClashContext& context) : context_(context), clash_(context.clash) {
    // A host function's accesses can be held back only where the function is queued.
    while (at_ > 0 && context_.laneOf(at_).stream && context_.plan.steps[at_].call().api == Api::C) --at_;
    if (context_.isInGraph(at_)) at_ = context_.launchOfGraph(at_);
  }

  std::vector<Change> write() const {
    std::vector<Change> changes;
    // No call between two nodes can stand for an edge.
    if (context_.lacksEdge()) return {};
    if (clash_.cause == Clash::Cause::EventTime) return {waitingForEvent()};
    const std::optional<StreamId> source = context_.laneOf(clash_.earlier).stream;
    const std::optional<StreamId> waiter = context_.laneOf(clash_.later).stream;
    if (clash_.cause == Clash::Cause::SameBytes && source) {
      if (const auto record = context_.earlyRecord()) changes.push_back(recordingAgain(*record, *source));
      if (canNameStream() && waiter) changes.push_back(chaining(*source, *waiter));
      if (canNameStream() && !waiter && source != kLegacyStream) changes.push_back(waitingForStream(*source));
    }
    if (const int device = context_.laneOf(clash_.earlier).device; device != context_.plan.steps[at_].device)
      return {waitingForDevice(device)};
    const std::string wait = code(isDriver_ ? "CtxSynchronize" : "DeviceSynchronize", "");
    changes.push_back(before(wait, {stepOf(CallId::CudaDeviceSynchronize)}));
    return changes;
  }

 private:
  const NamedHandle& streamOf(StreamId id) const { return context_.plan.streams[id]; }
  const NamedHandle& eventOf(size_t record) const {
    return context_.plan.events[context_.plan.steps[record].arguments.handle(Role::Event).value_or(0)];
  }

  // The earlier step's stream may be gone by the later one, or be a variable of another host thread.
  bool canNameStream() const {
    const std::vector<Placement>& steps = context_.order.steps;
    if (context_.isInGraph(clash_.earlier) || context_.isInGraph(clash_.later)) return false;
    return steps[clash_.earlier].caller == steps[at_].caller && !context_.destroysStream();
  }

  // In the API that the program uses there.
  std::string code(const char* function, const std::string& arguments) const {
    return (isDriver_ ? "cu" : "cuda") + std::string(function) + "(" + arguments + ")";
  }

  Change before(const std::string& text, std::vector<Step> steps) const {
    return {tr("order.put_before", text, context_.placeOf(at_)), {{at_, 0, std::move(steps)}}};
  }

  static Step recording(const std::string& event, const NamedHandle& stream) {
    return stepOf(CallId::CudaEventRecord, {{"event", event}, {"stream", stream.name}});
  }

  Change waitingForEvent() const {
    const NamedHandle& event = eventOf(clash_.earlier);
    return before(code("EventSynchronize", excerpt(event.label)),
                  {stepOf(CallId::CudaEventSynchronize, {{"event", event.name}})});
  }

  Change waitingForStream(StreamId id) const {
    return before(code("StreamSynchronize", excerpt(streamOf(id).label)),
                  {stepOf(CallId::CudaStreamSynchronize, {{"stream", streamOf(id).name}})});
  }

  Change waitingForDevice(int device) const {
    const std::string other = std::to_string(device);
    const std::string current = std::to_string(context_.plan.steps[at_].device);
    return before("cudaSetDevice(" + other + "); cudaDeviceSynchronize(); cudaSetDevice(" + current + ")",
                  {stepOf(CallId::CudaSetDevice, {{"device", other}}), stepOf(CallId::CudaDeviceSynchronize),
                   stepOf(CallId::CudaSetDevice, {{"device", current}})});
  }

  Change recordingAgain(size_t record, StreamId source) const {
    const NamedHandle& event = eventOf(record);
    const std::string text = code("EventRecord", excerpt(event.label) + ", " + excerpt(streamOf(source).label));
    return {tr("order.put_after", text, context_.placeOf(clash_.earlier)),
            {{clash_.earlier + 1, 0, {recording(event.name, streamOf(source))}}}};
  }

  // With a new event, which holds up the one stream and not the host.
  Change chaining(StreamId source, StreamId waiter) const {
    const std::string event = Names(context_.scene).unused("done");
    const std::string text =
        code("EventRecord", event + ", " + excerpt(streamOf(source).label)) + "; " +
        code("StreamWaitEvent", excerpt(streamOf(waiter).label) + ", " + event + (isDriver_ ? ", 0" : ""));
    return {tr("order.put_event_before", text, context_.placeOf(at_), event),
            {{at_,
              0,
              {stepOf(CallId::CudaEventCreate, {{"name", event}}), recording(event, streamOf(source)),
               stepOf(CallId::CudaStreamWaitEvent, {{"stream", streamOf(waiter).name}, {"event", event}})}}}};
  }

  const ClashContext& context_;
  const Clash& clash_;
  // Where new steps go.
  size_t at_ = clash_.later;
  bool isDriver_ = context_.scene.recording && context_.plan.steps[clash_.earlier].call().api == Api::Driver;
};

}  // namespace

std::vector<Change> synchronizationsFor(const ClashContext& context) { return SynchronizationWriter(context).write(); }

}  // namespace pitchlab
