#include "core/base/text.hpp"
#include "core/model/memory_use.hpp"
#include "core/model/rules.hpp"

namespace pitchlab {
namespace {

Verdict judge(const MemoryUse& use, const RuleContext& context) {
  const Region& region = use.region;
  if (region.isEmpty()) return {};
  if ((region.height > 1 || region.depth > 1) && region.width > region.pitch) {
    const Slot pitch{Role::Pitch, Side::Destination};
    const std::string message = tr("rule.pitch_below_width", context.arguments.label(pitch.role, pitch.side),
                                   bytesText(region.pitch), bytesText(region.width));
    const Region excess{region.offset + region.pitch, region.width - region.pitch, region.height, region.pitch};
    return Verdict::refused(Status::InvalidValue, {"wrong-pitch", message, pitch, excess});
  }
  if (const int64_t rows = context.arguments.number(Role::YSize, Side::Destination);
      context.arguments.call().has({Role::Depth}) && region.height > rows) {
    const Slot ysize{Role::YSize, Side::Destination};
    const std::string message = tr("rule.slice_too_low", context.arguments.label(ysize.role, ysize.side), rows,
                                   counted("count.rows", region.height));
    return Verdict::refused(Status::InvalidValue, {"wrong-slice-height", message, ysize, region});
  }
  if (const auto verdict = checkTarget(use, context.arguments, context.plan)) return *verdict;
  return checkBounds(use, context.plan).value_or(Verdict());
}

}  // namespace

Ruling ruleOnFill(const RuleContext& context) {
  const Arguments& arguments = context.arguments;
  const Pointer& pointer = arguments.pointer(Role::Pointer, Side::Destination);
  const auto count = [&](Role role) { return arguments.call().has({role}) ? arguments.number(role) : 1; };
  const Bytes pitch = arguments.bytes(Role::Pitch, Side::Destination);
  const MemoryUse use{{Role::Pointer, Side::Destination},
                      pointer,
                      arguments.call().api == Api::C ? Expected::HostMemory : Expected::DeviceMemory,
                      {pointer.offset, arguments.bytes(Role::Width), count(Role::Height), pitch, count(Role::Depth),
                       pitch * arguments.number(Role::YSize, Side::Destination)}};
  Verdict verdict = judge(use, context);
  // The runtime may go slice by slice, and then checks each slice on its own.
  verdict.mayWritePartly = use.region.depth > 1 && verdict.problem && verdict.problem->kind == "out-of-bounds";
  verdict.isSafeOnGpu = verdict.isSafeOnGpu && !reachesForeignMemory(use, context.plan);
  return {Fill{use.access(), static_cast<uint8_t>(arguments.number(Role::FillValue))}, verdict};
}

}  // namespace pitchlab
