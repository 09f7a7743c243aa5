#include "core/base/text.hpp"
#include "core/model/memory_use.hpp"
#include "core/model/rules.hpp"

namespace pitchlab {
namespace {

Verdict judge(const MemoryUse& use, const RuleContext& context) {
  const Region& region = use.region;
  if (region.isEmpty()) return {};
  if (region.height > 1 && region.width > region.pitch) {
    const Slot pitch{Role::Pitch, Side::Destination};
    const std::string message = tr("rule.pitch_below_width", context.arguments.label(pitch.role, pitch.side),
                                   bytesText(region.pitch), bytesText(region.width));
    const Region excess{region.offset + region.pitch, region.width - region.pitch, region.height, region.pitch};
    return Verdict::refused(Status::InvalidValue, {"wrong-pitch", message, pitch, excess});
  }
  if (const auto verdict = checkTarget(use, context.arguments, context.plan)) return *verdict;
  return checkBounds(use, context.plan).value_or(Verdict());
}

}  // namespace

Ruling ruleOnFill(const RuleContext& context) {
  const Arguments& arguments = context.arguments;
  const Pointer& pointer = arguments.pointer(Role::Pointer, Side::Destination);
  const int64_t height = arguments.call().has({Role::Height}) ? arguments.number(Role::Height) : 1;
  const MemoryUse use{
      {Role::Pointer, Side::Destination},
      pointer,
      Expected::DeviceMemory,
      {pointer.offset, arguments.bytes(Role::Width), height, arguments.bytes(Role::Pitch, Side::Destination)}};
  Verdict verdict = judge(use, context);
  verdict.isSafeOnGpu = verdict.isSafeOnGpu && !reachesForeignMemory(use, context.plan);
  return {Fill{use.access(), static_cast<uint8_t>(arguments.number(Role::FillValue))}, verdict};
}

}  // namespace pitchlab
