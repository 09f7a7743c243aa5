#include "core/edit/bench.hpp"
#include "core/engine/memory/drawing_layout.hpp"
#include "core/language/expression.hpp"

namespace pitchlab {
namespace {

// An array of a type that CUDA refuses is still part of the bench, or the user could not choose another.
const Buffer* bufferMadeBy(const Plan& plan, size_t step) {
  if (const auto* allocation = plan.steps[step].as<Allocation>()) return &plan.buffers[allocation->buffer];
  const auto* refused = plan.steps[step].as<RefusedAllocation>();
  return refused != nullptr ? &refused->wanted : nullptr;
}

// Empty unless the step allocates one slice of whole rows.
std::optional<BenchMatrix> readMatrix(const Plan& plan, size_t step) {
  const Buffer* buffer = bufferMadeBy(plan, step);
  if (buffer == nullptr || buffer->size.isZero() || buffer->dimensions == 1) return std::nullopt;
  // The bench would rebuild it as a plain array.
  if (buffer->flags.bits != 0 || buffer->isMipmapped() || buffer->mipmap) return std::nullopt;
  const auto* allocation = plan.steps[step].as<Allocation>();
  const Layout layout = allocation != nullptr ? drawingLayout(plan, allocation->buffer) : buffer->layout;
  const bool isMatrix = layout.slicePitch() == buffer->size && (layout.rowBytes % buffer->type.size()).isZero();
  if (!isMatrix) return std::nullopt;

  BenchMatrix matrix{Home::Host, buffer->type.elementsIn(layout.rowBytes).count, layout.height, {}};
  if (buffer->space == Space::Pinned) matrix.home = Home::Pinned;
  if (buffer->space == Space::Array) matrix.home = Home::Array;
  if (buffer->space == Space::Device) matrix.home = buffer->isPitched ? Home::MallocPitch : Home::Malloc;
  if (matrix.home == Home::Malloc && layout.pitch > layout.rowBytes) matrix.pitch = layout.pitch;
  return matrix;
}

// The step that allocates what a call's side names.
std::optional<size_t> allocationOn(const Scene& scene, size_t step, Side side) {
  const Step& user = scene.steps[step];
  for (const Parameter& parameter : user.call->parameters) {
    const bool namesMemory = parameter.kind == Kind::Pointer || parameter.kind == Kind::Array;
    if (!namesMemory || parameter.slot.side != side || user.field(parameter.path).empty()) continue;
    const std::string name = parsePointer(user.field(parameter.path)).name;
    for (size_t earlier = step; earlier-- > 0;) {
      if (scene.steps[earlier].call->family == Family::Allocate && scene.steps[earlier].field("name") == name)
        return earlier;
    }
  }
  return std::nullopt;
}

std::optional<CopyCall> copyCallOf(CallId id) {
  switch (id) {
    case CallId::CudaMemcpy2D:
    case CallId::CudaMemcpy2DToArray:
    case CallId::CudaMemcpy2DFromArray:
    case CallId::CudaMemcpy2DArrayToArray: return CopyCall::Runtime;
    case CallId::CuMemcpy2D: return CopyCall::Driver;
    case CallId::CuMemcpy2DUnaligned: return CopyCall::DriverUnaligned;
    default: return std::nullopt;
  }
}

// The feed must be a host matrix of the source's size, uploaded whole.
bool readFeed(const Scene& scene, const Plan& plan, Bench& bench) {
  for (size_t step = 0; step < bench.steps.action; ++step) {
    const auto* transfer = plan.steps[step].as<Transfer>();
    if (transfer == nullptr || allocationOn(scene, step, Side::Destination) != bench.steps.source) continue;
    const auto feed = allocationOn(scene, step, Side::Source);
    const BenchMatrix onHost{Home::Host, bench.source.width, bench.source.height, {}};
    if (!feed || readMatrix(plan, *feed) != onHost || bufferMadeBy(plan, *feed)->type != bench.type) return false;
    bench.steps.feed = feed;
    bench.steps.upload = step;
    return transfer->from.region.size() == bufferMadeBy(plan, *feed)->size;
  }
  return false;
}

// It must be a matrix of the source's type, and another buffer than the source and its feed.
bool readDestination(const Scene& scene, const Plan& plan, Bench& bench) {
  const auto call = copyCallOf(scene.steps.back().call->id);
  const auto target = allocationOn(scene, bench.steps.action, Side::Destination);
  if (!call || !target || *target == bench.steps.source || target == bench.steps.feed) return false;
  bench.call = *call;
  bench.steps.target = *target;
  bench.destination = readMatrix(plan, *target);
  return bench.destination && bufferMadeBy(plan, *target)->type == bench.type;
}

// It must be sampled on a grid, with the function that the source's home calls for.
bool isBenchTexture(const Scene& scene, const Plan& plan, const Bench& bench) {
  const auto resource = plan.steps[bench.steps.target].arguments.choice<ResourceType>({Role::ResourceType});
  const Step& fetch = scene.steps.back();
  if (fetch.field("sampleScale").empty() || !bench.source.pitch.isZero()) return false;
  if (bench.source.home == Home::Malloc)
    return resource == ResourceType::Linear && fetch.call->id == CallId::Tex1Dfetch;
  return bench.steps.feed && resource != ResourceType::Linear && fetch.call->id == CallId::Tex2D;
}

}  // namespace

std::optional<Bench> readBench(const Scene& scene, const Plan& plan) {
  if (scene.recording || (scene.steps.size() != 3 && scene.steps.size() != 5)) return std::nullopt;
  Bench bench;
  bench.steps.action = scene.steps.size() - 1;
  // The last step is the copy or the fetch, and the other steps are found from the names that it uses.
  const bool samples = scene.steps.back().call->family == Family::Fetch;
  if (samples) bench.steps.target = bench.steps.action - 1;
  if (samples && scene.steps[bench.steps.target].call->id != CallId::CudaCreateTextureObject) return std::nullopt;

  const auto sourceStep = allocationOn(scene, samples ? bench.steps.target : bench.steps.action, Side::Source);
  const auto source = sourceStep ? readMatrix(plan, *sourceStep) : std::nullopt;
  if (!sourceStep || !source) return std::nullopt;
  bench.steps.source = *sourceStep;
  bench.source = *source;
  bench.type = bufferMadeBy(plan, *sourceStep)->type;

  // A source on the device takes two more steps: a host buffer and its upload.
  const bool needsFeed = source->home != Home::Host && source->home != Home::Pinned;
  if (needsFeed != (scene.steps.size() == 5) || (needsFeed && !readFeed(scene, plan, bench))) return std::nullopt;
  const bool fits = samples ? isBenchTexture(scene, plan, bench) : readDestination(scene, plan, bench);
  return fits ? std::optional(bench) : std::nullopt;
}

}  // namespace pitchlab
