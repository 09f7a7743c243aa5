#include "core/edit/bench_steps.hpp"

#include "core/scene/expression.hpp"

namespace pitchlab {
namespace {

CallId copyCallFor(CopyCall call, bool fromArray, bool toArray) {
  if (call != CopyCall::Runtime) return call == CopyCall::Driver ? CallId::CuMemcpy2D : CallId::CuMemcpy2DUnaligned;
  if (fromArray) return toArray ? CallId::CudaMemcpy2DArrayToArray : CallId::CudaMemcpy2DFromArray;
  return toArray ? CallId::CudaMemcpy2DToArray : CallId::CudaMemcpy2D;
}

void setIfPresent(Step& step, Slot slot, const std::string& text) {
  if (const Parameter* parameter = step.call->find(slot)) step.set(parameter->path, text);
}

void setSide(Step& step, Side side, const MatrixText& matrix) {
  MemoryType memory = matrix.isOnHost() ? MemoryType::Host : MemoryType::Device;
  Role role = matrix.isOnHost() && step.call->api == Api::Driver ? Role::HostPointer : Role::Pointer;
  if (matrix.home == Home::Array) {
    memory = MemoryType::Array;
    role = Role::Array;
  } else {
    setIfPresent(step, {Role::Pitch, side}, matrix.pitch());
  }
  setIfPresent(step, {role, side}, matrix.name);
  setIfPresent(step, {Role::MemoryType, side}, constantName(Role::MemoryType, memory));
  setIfPresent(step, {Role::X, side}, "0");
  setIfPresent(step, {Role::Y, side}, "0");
}

}  // namespace

std::string MatrixText::rowBytes() const { return asFactor(width) + "*sizeof(" + type.name() + ")"; }

Step allocationStep(const MatrixText& matrix) {
  Step step;
  step.fields = {
      {"name", matrix.name}, {"type", matrix.type.name()}, {"shape.0", matrix.width}, {"shape.1", matrix.height}};
  switch (matrix.home) {
    case Home::Host: step.call = &callInfo(CallId::Malloc); break;
    case Home::Pinned: step.call = &callInfo(CallId::CudaMallocHost); break;
    case Home::Malloc:
      step.call = &callInfo(CallId::CudaMalloc);
      step.set("size", asFactor(matrix.pitch()) + "*" + asSecondFactor(matrix.height));
      step.set("rowPitch", matrix.pitch());
      break;
    case Home::MallocPitch:
      step.call = &callInfo(CallId::CudaMallocPitch);
      step.fields.insert({{"pitch", matrix.pitchName}, {"width", matrix.rowBytes()}, {"height", matrix.height}});
      break;
    case Home::Array:
      step.call = &callInfo(CallId::CudaMallocArray);
      step.fields.insert({{"width", matrix.width}, {"height", matrix.height}});
      break;
  }
  return step;
}

Step copyStep(CopyCall call, const MatrixText& source, const MatrixText& destination) {
  Step step;
  step.call = &callInfo(copyCallFor(call, source.home == Home::Array, destination.home == Home::Array));
  setSide(step, Side::Source, source);
  setSide(step, Side::Destination, destination);
  setIfPresent(step, {Role::Width}, source.rowBytes());
  setIfPresent(step, {Role::Height}, source.height);
  // CUDA numbers the directions so that each side adds its own bit.
  setIfPresent(step, {Role::Direction},
               constantName(Role::Direction, (source.isOnHost() ? 0 : 2) + (destination.isOnHost() ? 0 : 1)));
  return step;
}

void setTextureResource(Step& texture, const MatrixText& matrix) {
  for (const char* member : {"array", "devPtr", "sizeInBytes", "width", "height", "pitchInBytes"})
    texture.set(member, "");
  ResourceType resource = ResourceType::Pitch2D;
  if (matrix.home == Home::Array) {
    resource = ResourceType::Array;
    texture.set("array", matrix.name);
  } else if (matrix.home == Home::Malloc) {
    resource = ResourceType::Linear;
    texture.fields.insert(
        {{"devPtr", matrix.name}, {"sizeInBytes", matrix.rowBytes() + "*" + asSecondFactor(matrix.height)}});
  } else {
    texture.fields.insert({{"devPtr", matrix.name},
                           {"width", matrix.width},
                           {"height", matrix.height},
                           {"pitchInBytes", matrix.pitch()}});
  }
  texture.set("resType", constantName(Role::ResourceType, resource));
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

}  // namespace pitchlab
