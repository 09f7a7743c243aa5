#include "core/analysis/account/describe.hpp"

#include <cstring>

#include "core/analysis/account/algebra_account.hpp"
#include "core/analysis/account/launch_account.hpp"
#include "core/base/numbers.hpp"
#include "core/base/text.hpp"
#include "core/edit/step_writing.hpp"
#include "core/language/expression.hpp"

namespace pitchlab {
namespace {

std::string spaceName(Space space) {
  switch (space) {
    case Space::Host: return tr("space.host");
    case Space::Pinned: return tr("space.pinned");
    case Space::Device: return tr("space.device");
    case Space::Constant: return tr("space.constant");
    case Space::Array: break;
  }
  return tr("space.array");
}

std::string placeText(const Buffer& buffer) {
  if (buffer.isManaged) return tr("space.managed");
  return buffer.device == 0 ? spaceName(buffer.space) : tr("space.on_device", spaceName(buffer.space), buffer.device);
}

// "8 × 8", or the size in bytes if the rows do not hold whole elements or do not fill the buffer.
std::string shapeText(const Buffer& buffer, const Layout& layout) {
  if (!isWholeMatrix(buffer, layout)) return bytesText(buffer.size);
  const std::string shape =
      std::to_string(buffer.type.elementsIn(layout.rowBytes).count) + " × " + std::to_string(layout.height);
  return layout.depth > 1 ? shape + " × " + std::to_string(layout.depth) : shape;
}

// What kind of array it is, unless it is a plain one.
void describeArray(std::vector<std::string>& parts, const Buffer& array, const Plan& plan) {
  const bool isCube = array.flags.has(ArrayFlag::Cubemap);
  if (isCube) parts.push_back(tr("arrays.cubemap"));
  if (array.flags.has(ArrayFlag::Layered))
    parts.push_back(counted("arrays.layers", array.layout.depth / (isCube ? kCubeFaces : 1)));
  if (array.isMipmapped()) parts.push_back(tr("arrays.first_level", std::ssize(array.levels)));
  if (array.mipmap) parts.push_back(tr("arrays.level_of", array.level, excerpt(plan.buffers[*array.mipmap].name)));
}

// The streams, events or thread that a step of Family::Order names.
std::string handlesOf(const Step& step) {
  std::vector<std::string> names;
  for (const Parameter& parameter : step.call->parameters) {
    if (parameter.required) names.push_back(excerpt(step.field(parameter.path)));
  }
  return joined(names, ", ");
}

std::string hostCodeTitle(const Step& step) {
  if (step.call->id == CallId::HostThread) return tr("host_code.thread", excerpt(step.field("thread")));
  if (step.call->id == CallId::HostExit) return tr("host_code.ends");
  if (step.call->id == CallId::HostWrite) return tr("host_code.fills", objectName(step, Side::Destination));
  return tr(step.call->id == CallId::HostLoad ? "host_code.reads" : "host_code.writes", objectName(step, Side::Source));
}

}  // namespace

std::string objectName(const Step& step, Side side) {
  for (const Parameter& parameter : step.call->parameters) {
    if (parameter.slot.side != side || !parameter.namesMemory()) continue;
    if (parameter.kind == Kind::Symbol) return excerpt(step.field(parameter.path));
    // The text may be one that does not parse.
    const auto pointer = catchInputError([&] { return parsePointer(step.field(parameter.path)); });
    if (pointer && !pointer->name.empty()) return (pointer->takesAddress ? "&" : "") + excerpt(pointer->name);
  }
  return "NULL";
}

std::string fillText(const PlannedStep& planned) {
  const int64_t bytes = fillUnit(planned.call().id).count;
  const auto value = static_cast<uint64_t>(planned.arguments.number(Role::FillValue));
  return hexText(value & ((uint64_t{1} << (8 * bytes)) - 1), static_cast<int>(2 * bytes));
}

bool isHostCode(const Step& step) {
  using enum CallId;
  const CallId id = step.call->id;
  return id == HostWrite || id == HostLoad || id == HostStore || id == HostThread || id == HostExit;
}

std::string stepTitle(const Step& step) {
  if (isHostCode(step)) return hostCodeTitle(step);
  // A recorded step goes by the function that the program called.
  const std::string call = (step.recorded ? excerpt(step.recorded->call) : step.function()) + " ";
  if (step.call->has({Role::Name})) return call + excerpt(step.field("name"));
  // "launch" is a word, and no function's name.
  if (call == "launch ") return tr("steps.launch_of", excerpt(step.field("kernel")));
  if (step.call->family == Family::Launch) return call + excerpt(step.field("kernel"));
  if (step.call->family == Family::LinearAlgebra) return call + operandNames(step);
  if (step.call->family == Family::ChooseDevice) return call + excerpt(step.field("device"));
  if (step.call->has({Role::Pointer, Side::Source}) && step.call->family == Family::Order)
    return call + objectName(step, Side::Source);
  if (step.call->family == Family::Order) return std::string(trimmed(call + handlesOf(step)));
  const std::string source = step.call->family == Family::Copy ? objectName(step, Side::Source) + " → " : "";
  return call + source + objectName(step, Side::Destination);
}

std::string outcomeText(const Trace& trace, size_t step) {
  const StepResult& result = trace.steps[step];
  const std::string outcome = trace.verdict(step).isUndefined() ? tr("outcome.undefined") : result.status;
  if (trace.plan.steps[step].needsSecondDevice) return tr("outcome.second_device", outcome);
  return result.ranOn == trace.backend ? outcome : tr("outcome.model_only", outcome);
}

std::string bufferSummary(const Trace& trace, BufferId id, const Layout& layout) {
  const Buffer& buffer = trace.plan.buffers[id];
  std::vector<std::string> parts{placeText(buffer), buffer.type.name(), shapeText(buffer, layout)};
  if (buffer.recorded && !buffer.recorded->elementName.empty())
    parts[1] = tr("buffer.shown_as", excerpt(buffer.recorded->elementName), parts[1]);
  describeArray(parts, buffer, trace.plan);
  // An array's pitch is CUDA's secret, and the rows of a fetch's result are only there to be drawn.
  const bool isResult = buffer.symbol == nullptr && trace.plan.steps[buffer.createdAt].call().family == Family::Fetch;
  const bool hasRows = layout.height > 1 || layout.pitch > layout.rowBytes;
  if (hasRows && buffer.space != Space::Array && !isResult) {
    parts.push_back(hasStatedRows(trace.plan, id) ? tr("buffer.pitch", layout.pitch)
                                                  : tr("buffer.drawn_rows", layout.pitch));
  }
  if (trace.buffers[id].holdsModelResult) parts.push_back(tr("buffer.from_model"));
  const Contents& contents = trace.buffers[id].contents;
  if (const Uncertainty uncertainty = contents.uncertaintyIn(Bytes(0), contents.size()))
    parts.push_back(uncertaintyText(uncertainty));
  if (!trace.isAlive(id)) parts.push_back(tr("buffer.freed"));
  return joined(parts, " · ");
}

std::string cellName(const std::string& buffer, const ElementType& type, const Layout& layout, Bytes offset) {
  const auto index = [](int64_t n) { return "[" + std::to_string(n) + "]"; };
  const int64_t row = offset / layout.pitch;
  return buffer + (layout.depth > 1 ? index(row / layout.height) : "") + index(row % layout.height) +
         index(offset % layout.pitch / type.size());
}

std::string scalarText(Scalar scalar, const uint8_t* memory, Radix radix, int significantDigits) {
  if (radix == Radix::Hex) {
    uint64_t bits = 0;
    std::memcpy(&bits, memory, sizeOf(scalar).asSize());
    return hexText(bits, static_cast<int>(sizeOf(scalar).count) * 2);
  }
  if (isFloating(scalar) && significantDigits > 0) return roundedText(loadScalar(scalar, memory), significantDigits);
  return exactScalarText(scalar, memory);
}

std::vector<std::string> channelTexts(const ElementType& type, const uint8_t* memory, Radix radix,
                                      int significantDigits) {
  std::vector<std::string> texts;
  texts.reserve(static_cast<size_t>(type.channels));
  for (int channel = 0; channel < type.channels; ++channel) {
    texts.push_back(scalarText(type.scalar, memory + (sizeOf(type.scalar) * channel).count, radix, significantDigits));
  }
  return texts;
}

}  // namespace pitchlab
