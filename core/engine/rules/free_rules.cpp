#include "core/base/text.hpp"
#include "core/engine/rules/memory_use.hpp"
#include "core/engine/rules/rules.hpp"

namespace pitchlab {
namespace {

// CUDA's empty allocations are NULL, which every one of these calls takes.
bool suits(const Buffer& buffer, CallId call) {
  if (buffer.size.isZero() && buffer.space != Space::Host) return true;
  return call == freeingCall(buffer) || (call == CallId::CuMemFree && freeingCall(buffer) == CallId::CudaFree);
}

}  // namespace

CallId freeingCall(const Buffer& buffer) {
  if (buffer.space == Space::Host) return CallId::Free;
  if (buffer.space == Space::Pinned) return CallId::CudaFreeHost;
  if (buffer.isMipmapped() || buffer.mipmap) return CallId::CudaFreeMipmappedArray;
  return buffer.space == Space::Array ? CallId::CudaFreeArray : CallId::CudaFree;
}

Ruling ruleOnFree(const RuleContext& context) {
  const CallInfo& call = context.arguments.call();
  const Slot slot = call.parameters.front().slot;
  const Pointer& pointer = context.arguments[slot].pointer;
  // An array's handle is followed without a check.
  const auto badFree = [&](const std::string& message, bool isSafeOnGpu) -> Ruling {
    const Problem problem{FindingKind::BadFree, message, slot};
    return {
        {},
        slot.role == Role::Array ? Verdict::undefined(problem) : Verdict{Status::InvalidValue, problem, isSafeOnGpu}};
  };
  // Freeing NULL does nothing.
  if (!pointer.buffer) return pointer == Pointer() ? Ruling() : badFree(tr("rule.free_wild"), false);

  Buffer& buffer = context.plan.buffers[*pointer.buffer];
  const std::string name = excerpt(buffer.name);
  if (buffer.symbol != nullptr) return badFree(tr("rule.free_symbol", name), false);
  if (buffer.freedAt && (!buffer.size.isZero() || buffer.space == Space::Host)) {
    return badFree(freedText(buffer, context.plan), pointer.offset.isZero() && buffer.space != Space::Array);
  }
  // The real call may be made unless the address could lie in another allocation.
  const bool isSafe = buffer.space != Space::Array && (pointer.offset.isZero() || pointsInside(buffer, pointer.offset));
  if (freeingCall(buffer) == CallId::CudaFreeMipmappedArray && pointer.offset.isZero()) {
    // A level lasts as long as its mipmapped array, and to free it does nothing.
    if (call.id == CallId::CudaFreeArray) return {};
    if (const auto verdict = checkMipmap(context, slot); verdict && verdict->problem && slot.role == Role::Array)
      return badFree(verdict->problem->message, false);
  }
  if (!suits(buffer, call.id) || (slot.role == Role::Array && buffer.space != Space::Array)) {
    return badFree(tr("rule.free_other", name, callInfo(freeingCall(buffer)).name, call.name), isSafe);
  }
  if (!pointer.offset.isZero()) return badFree(tr("rule.free_inner", name, bytesText(pointer.offset)), isSafe);
  if (buffer.freedAt) return {};
  buffer.freedAt = context.plan.steps.size();
  for (const std::optional<BufferId> level : buffer.levels) {
    if (level) context.plan.buffers[*level].freedAt = buffer.freedAt;
  }
  return {Release{*pointer.buffer}, {}};
}

}  // namespace pitchlab
