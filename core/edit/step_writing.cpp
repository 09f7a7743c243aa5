#include "core/edit/step_writing.hpp"

#include "core/base/text.hpp"
#include "core/engine/rules/rules.hpp"
#include "core/language/expression.hpp"
#include "core/language/sizeofs.hpp"

namespace pitchlab {
namespace {

void setExtent(Step& step, const ExtentText& extent) {
  step.set(Slot{Role::Width}, extent.width);
  step.set(Slot{Role::Height}, extent.height);
  step.set(Slot{Role::Depth}, extent.depth);
}

}  // namespace

std::string BufferText::sliceBytes() const { return productText(pitch, height); }
std::string BufferText::allBytes() const { return productText(sliceBytes(), depth); }

BufferText spellBuffer(const Scene& scene, const Plan& plan, BufferId id, const Layout& layout, Variables& variables) {
  const Buffer& buffer = plan.buffers[id];
  const auto field = [&](Slot slot) {
    return buffer.symbol != nullptr ? std::string() : scene.steps[buffer.createdAt].field(slot);
  };
  const auto shape = [&](int axis) { return field({Role::Shape, Side::Neither, axis}); };
  // The first text that has the value, or else the number.
  const auto spell = [&](int64_t value, std::initializer_list<std::string> candidates) {
    for (const std::string& text : candidates) {
      if (!text.empty() && variables.tryEvaluate(text) == value) return text;
    }
    return std::to_string(value);
  };
  const int64_t columns = buffer.type.elementsIn(layout.rowBytes).count;
  BufferText text{buffer.name, buffer.space, buffer.type};
  text.columns =
      spell(columns, {shape(0), withoutSizeof(field({Role::Width}), buffer.type, columns), field({Role::Width})});
  text.rowBytes = spell(layout.rowBytes.count, {timesSizeof(text.columns, buffer.type)});
  text.pitch = spell(layout.pitch.count, {field({Role::PitchVariable}), field({Role::RowPitch}), text.rowBytes});
  text.height = spell(layout.height, {shape(1), field({Role::Height})});
  text.depth = spell(layout.depth, {shape(2), field({Role::Depth})});
  text.device = buffer.device;
  text.isSymbol = buffer.symbol != nullptr;
  return text;
}

void passStep(Variables& variables, const Scene& scene, const Plan& plan, size_t step, int64_t scale) {
  const std::string& name = scene.steps[step].field(Slot{Role::PitchVariable});
  const auto* allocation = plan.steps[step].as<Allocation>();
  if (!name.empty())
    variables.setPitch(name, allocation != nullptr ? plan.buffers[allocation->buffer].layout.pitch * scale : Bytes());
}

Variables variablesBefore(const Scene& scene, const Plan& plan, size_t step) {
  Variables variables(scene.defines);
  for (size_t earlier = 0; earlier < step; ++earlier) passStep(variables, scene, plan, earlier);
  return variables;
}

std::string productText(const std::string& a, const std::string& b) {
  if (a == "1" || b == "1") return a == "1" ? b : a;
  return asFactor(a) + "*" + asSecondFactor(b);
}

std::string timesSizeof(const std::string& elements, const ElementType& type) {
  return asFactor(elements) + "*" + sizeofText(type);
}

std::string withoutSizeof(const std::string& bytes, const ElementType& type, int64_t elements) {
  std::vector<std::string> factors = factorsOf(bytes);
  const auto isTheSize = [&](const std::string& factor) { return isSizeof(factor, type); };
  if (std::erase_if(factors, isTheSize) != 1 || factors.empty()) return std::to_string(elements);
  return joined(factors, "*");
}

Step stepOf(CallId id, std::map<std::string, std::string, std::less<>> fields) {
  Step step;
  step.call = &callInfo(id);
  step.fields = std::move(fields);
  return step;
}

Step allocationStep(CallId id, const BufferText& buffer) {
  Step step = stepOf(id, {{"name", buffer.pointer},
                          {"type", buffer.type.name()},
                          {"shape.0", buffer.columns},
                          {"shape.1", buffer.height}});
  if (buffer.depth != "1") step.set("shape.2", buffer.depth);
  // A step ignores the roles that its call lacks, so these are set for every call alike.
  step.set(Slot{Role::PitchVariable}, buffer.pitch);
  step.set(Slot{Role::RowPitch}, buffer.pitch);
  step.set(Slot{Role::AccessSize}, "4");
  step.set(Slot{Role::Level}, "3");
  // Flat memory takes all its bytes, an array takes elements, and pitched memory takes the bytes of one row.
  if (step.call->has({Role::RowPitch})) {
    step.set(Slot{Role::Width}, buffer.allBytes());
  } else if (buffer.space == Space::Array) {
    setExtent(step, {buffer.columns, buffer.height, buffer.depth == "1" ? "" : buffer.depth});
  } else {
    setExtent(step, {buffer.rowBytes, buffer.height, buffer.depth});
  }
  return step;
}

Step freeingStep(const Buffer& buffer) {
  const CallId call = freeingCall(buffer);
  return stepOf(call, {{callInfo(call).parameters.front().path, buffer.name}});
}

std::vector<Step> uploadSteps(const BufferText& buffer, const std::string& feed) {
  BufferText host = buffer;
  host.pointer = feed;
  host.space = Space::Host;
  host.pitch = host.rowBytes;
  Step values = allocationStep(CallId::Malloc, host);
  values.values = {Values::Form::Index, 0, {}};
  const bool isArray = buffer.space == Space::Array;
  // The simplest copy that will do: flat, then 2D, then 3D.
  if (!isArray && buffer.pitch == buffer.rowBytes)
    return {values, copyStep(CallId::CudaMemcpy, host, buffer, {host.allBytes()})};
  if (buffer.depth == "1")
    return {values, copyStep(rectangleCopyFor(Space::Host, buffer.space), host, buffer, {host.rowBytes, host.height})};
  return {values, copyStep(CallId::CudaMemcpy3D, host, buffer,
                           {isArray ? host.columns : host.rowBytes, host.height, host.depth})};
}

void setTextureResource(Step& texture, ResourceType resource, const BufferText& buffer) {
  for (const char* member : {"array", "devPtr", "sizeInBytes", "width", "height", "pitchInBytes"})
    texture.set(member, "");
  texture.set("resType", constantName(Role::ResourceType, resource));
  texture.set(resource == ResourceType::Array ? "array" : "devPtr", buffer.pointer);
  if (resource == ResourceType::Linear) texture.set("sizeInBytes", buffer.allBytes());
  if (resource == ResourceType::Pitch2D)
    texture.fields.insert({{"width", buffer.columns}, {"height", buffer.height}, {"pitchInBytes", buffer.pitch}});
}

void setAddressModes(Step& texture, int dimensions, AddressMode mode) {
  for (int axis = 0; axis < dimensions; ++axis)
    texture.set(Slot{Role::AddressMode, Side::Neither, axis}, constantName(Role::AddressMode, mode));
}

void suitSamplingToType(Step& texture, const ElementType& type) {
  const bool filters = texture.field("filterMode") == constantName(Role::Filter, Filter::Linear);
  if (sizeOf(type.scalar) > Bytes(2)) {
    texture.set("readMode", constantName(Role::ReadMode, ReadMode::ElementType));
    if (!isFloating(type.scalar)) texture.set("filterMode", constantName(Role::Filter, Filter::Point));
  } else if (filters) {
    texture.set("readMode", constantName(Role::ReadMode, ReadMode::NormalizedFloat));
  }
}

std::optional<Space> spaceRequiredOn(const CallInfo& call, Side side) {
  const Parameter* pointer = call.find(Slot{Role::Pointer, side});
  if (pointer == nullptr) return Space::Array;
  if (call.has({Role::Direction}) || call.has({Role::MemoryType, side})) return std::nullopt;
  // The driver's functions for one direction call their pointers srcHost, dstDevice and so on.
  return call.api == Api::C || pointer->path.ends_with("Host") ? Space::Host : Space::Device;
}

void setCopySide(Step& step, Side side, const BufferText& buffer) {
  const bool isArray = buffer.space == Space::Array;
  MemoryType memory = isOnDevice(buffer.space) ? MemoryType::Device : MemoryType::Host;
  if (isArray) memory = MemoryType::Array;
  // Of the arguments that can name the memory, one is set and the others are cleared.
  Role role = isArray && step.call->has({Role::Array, side}) ? Role::Array : Role::Pointer;
  if (memory == MemoryType::Host && step.call->has({Role::HostPointer, side})) role = Role::HostPointer;
  if (step.call->has({Role::Symbol, side})) role = Role::Symbol;
  for (const Role other : {Role::Pointer, Role::HostPointer, Role::Array}) step.set(Slot{other, side}, "");
  step.set(Slot{role, side}, buffer.pointer);
  step.set(Slot{Role::MemoryType, side}, constantName(Role::MemoryType, memory));
  step.set(Slot{Role::Device, side}, std::to_string(buffer.device));
  // An offset is written only where the call cannot do without it.
  for (const Role offset : {Role::X, Role::Y}) {
    const Parameter* parameter = step.call->find(Slot{offset, side});
    if (parameter != nullptr && parameter->required) step.set(parameter->path, "0");
  }
  if (role == Role::Array) return;
  step.set(Slot{Role::Pitch, side}, buffer.pitch);
  step.set(Slot{Role::XSize, side}, buffer.rowBytes);
  step.set(Slot{Role::YSize, side}, buffer.height);
}

Direction directionBetween(Space source, Space destination) {
  if (isOnDevice(source)) return isOnDevice(destination) ? Direction::DeviceToDevice : Direction::DeviceToHost;
  return isOnDevice(destination) ? Direction::HostToDevice : Direction::HostToHost;
}

Step copyStep(CallId id, const BufferText& source, const BufferText& destination, const ExtentText& extent) {
  return copyStep(callInfo(id), source, destination, extent);
}

Step copyStep(const CallInfo& call, const BufferText& source, const BufferText& destination, const ExtentText& extent) {
  Step step;
  step.call = &call;
  setCopySide(step, Side::Source, source);
  setCopySide(step, Side::Destination, destination);
  setExtent(step, extent);
  step.set(Slot{Role::Direction}, constantName(Role::Direction, directionBetween(source.space, destination.space)));
  return step;
}

Step fillStep(const CallInfo& call, const BufferText& destination, const std::string& value, const ExtentText& extent) {
  Step step;
  step.call = &call;
  step.set(Slot{Role::FillValue}, value);
  setCopySide(step, Side::Destination, destination);
  setExtent(step, extent);
  return step;
}

CallId rectangleCopyFor(Space source, Space destination) {
  if (source == Space::Array)
    return destination == Space::Array ? CallId::CudaMemcpy2DArrayToArray : CallId::CudaMemcpy2DFromArray;
  return destination == Space::Array ? CallId::CudaMemcpy2DToArray : CallId::CudaMemcpy2D;
}

}  // namespace pitchlab
