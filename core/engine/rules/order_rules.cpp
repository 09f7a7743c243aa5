#include <algorithm>

#include "core/base/text.hpp"
#include "core/engine/module/module.hpp"
#include "core/engine/rules/rules.hpp"
#include "core/engine/run/model_machine.hpp"

namespace pitchlab {
namespace {

// For what needs the program's own host code, and for a reset, which would end the context that Pitchlab draws from.
const Verdict kOnModelOnly{Status::Success, std::nullopt, false};

Ruling ruleOnCreation(const RuleContext& context, std::vector<NamedHandle>& handles) {
  const std::string& name = context.step.field("name");
  const std::string& variable = context.step.field("variable");
  const bool isOfGraph = context.step.call->name == "cudaGraphInstantiate";
  const auto flags = context.arguments.choice<StreamFlags>({Role::StreamFlags});
  handles.push_back({name, variable.empty() ? name : variable, isOfGraph || flags == StreamFlags::NonBlocking,
                     context.plan.currentDevice(), isOfGraph});
  return {Ordering{handles.size() - 1}, {}};
}

// An event can be recorded only in a stream of its own device. Any stream can wait for it.
Ruling ruleOnRecording(const Arguments& arguments, const Plan& plan) {
  const NamedHandle& event = plan.events[arguments.handle(Role::Event).value_or(0)];
  const StreamId stream = arguments.handle(Role::Stream).value_or(kDefaultStream);
  const int device = stream > kPerThreadStream ? plan.streams[stream].device : plan.currentDevice();
  if (event.device == device) return {Ordering(), {}};
  const std::string message = tr("rule.event_elsewhere", excerpt(event.label), event.device, device);
  return {Ordering(),
          {Status::InvalidResourceHandle, Problem{FindingKind::WrongDevice, message, {Role::Event}}, false}};
}

// There is only one other device.
Ruling ruleOnPeerAccess(const RuleContext& context) {
  context.plan.hasPeerAccess.at(static_cast<size_t>(context.plan.currentDevice())) =
      context.step.call->id == CallId::CudaDeviceEnablePeerAccess;
  return {Ordering(), kOnModelOnly};
}

Ruling ruleOnHostAccess(const Arguments& arguments) {
  const Pointer& pointer = arguments.pointer(Role::Pointer, Side::Source);
  return {Ordering{.hostAccess = Access{pointer.buffer, {pointer.offset, arguments.bytes(Role::Width)}}}, kOnModelOnly};
}

// `after` is a list of pairs: a thread, and how many of its steps come before.
void checkThreads(const Arguments& arguments) {
  const std::vector<Argument>& after = arguments[{Role::ThreadsBefore}].members;
  const auto isCount = [](const Argument& item) { return item.kind == Kind::Integer && item.number >= 0; };
  if (after.size() % 2 != 0 || !std::ranges::all_of(after, isCount))
    throw InputError(tr("place.field", "after", tr("order.threads_before")));
}

}  // namespace

Effects Ordering::effects(const PlacedStep& /*step*/) const {
  if (!hostAccess) return {};
  return {.reads = {*hostAccess}};
}

Effects DeviceReset::effects(const PlacedStep& step) const {
  Effects effects;
  for (BufferId id = 0; id < step.plan.buffers.size() && step.plan.buffers[id].symbol != nullptr; ++id)
    effects.writes.push_back({id, {Bytes(0), step.plan.buffers[id].size}});
  return effects;
}

void DeviceReset::run(ModelStep& step) const {
  for (BufferId id = 0; id < step.plan.buffers.size() && step.plan.buffers[id].symbol != nullptr; ++id)
    step.memory[id] = initialContents(*step.plan.buffers[id].symbol->variable);
}

Ruling ruleOnOrder(const RuleContext& context) {
  switch (context.step.call->id) {
    case CallId::CudaStreamCreate: return ruleOnCreation(context, context.plan.streams);
    case CallId::CudaEventCreate: return ruleOnCreation(context, context.plan.events);
    case CallId::CudaEventRecord: return ruleOnRecording(context.arguments, context.plan);
    case CallId::CudaDeviceEnablePeerAccess:
    case CallId::CudaDeviceDisablePeerAccess: return ruleOnPeerAccess(context);
    case CallId::HostThread: checkThreads(context.arguments); break;
    case CallId::HostLoad:
    case CallId::HostStore: return ruleOnHostAccess(context.arguments);
    case CallId::CudaDeviceReset: return {DeviceReset(), kOnModelOnly};
    default: break;
  }
  return {Ordering(), context.step.call->needsProgram() ? kOnModelOnly : Verdict()};
}

}  // namespace pitchlab
