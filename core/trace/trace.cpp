#include "core/trace/trace.hpp"

#include <cstring>

#include "core/base/text.hpp"
#include "core/gpu/gpu_machine.hpp"
#include "core/model/model_machine.hpp"
#include "core/trace/drawing_layout.hpp"

namespace pitchlab {
namespace {

void trackModelResults(Trace& trace, size_t step) {
  const PlannedStep& planned = trace.plan.steps[step];
  const auto written = planned.writtenBuffer();
  if (!written || !trace.steps[step].succeeded) return;
  BufferState& state = trace.buffers[*written];
  const auto read = bufferReadBy(trace.plan, step);
  if (read && trace.buffers[*read].holdsModelResult) state.holdsModelResult = true;
  const bool isModels = planned.verdict.isUndefined() || planned.needsSecondDevice;
  if (trace.steps[step].ranOn != trace.backend && isModels) state.holdsModelResult = true;
}

// Replaces the model's bytes with the GPU's, noting where defined bytes differ.
void readBack(Trace& trace, BufferId id) {
  Contents& contents = trace.buffers[id].contents;
  if (contents.size().isZero()) return;
  std::vector<uint8_t> actual(contents.size().asSize());
  trace.gpuMemory[id].copyTo(actual.data());

  int64_t differing = 0;
  Bytes first;
  const auto model = contents.bytes();
  const auto written = contents.writtenBits();
  for (size_t word = 0; word < written.size(); ++word) {
    const size_t start = word * 64;
    const size_t length = std::min<size_t>(64, model.size() - start);
    if (written[word] == 0 || std::memcmp(&model[start], &actual[start], length) == 0) continue;
    for (size_t i = start; i < start + length; ++i) {
      const Bytes offset(static_cast<int64_t>(i));
      if (model[i] != actual[i] && contents.isWritten(offset) && differing++ == 0) first = offset;
    }
    std::memcpy(&model[start], &actual[start], length);
  }
  if (differing > 0) {
    trace.disagreements.push_back(
        tr("trace.other_bytes", excerpt(trace.plan.buffers[id].name), counted("count.bytes", differing), first));
  }
}

// After the step. A copy that works leaves its source as it was.
UnwrittenReads unwrittenReads(const Plan& plan, const PlannedStep& planned, const std::vector<Contents>& memory,
                              DrawingLayouts& layouts) {
  if (planned.verdict.problem) return {};
  if (const auto* fetch = planned.as<Fetch>(); fetch != nullptr && fetch->texture) {
    const Texture& texture = plan.textures[*fetch->texture];
    return unwrittenReadsOf(*fetch, texture, memory[texture.buffer], memory[fetch->result]);
  }
  const Access* source = planned.access(Side::Source);
  if (source == nullptr || !source->buffer) return {};
  return unwrittenReadsOf(source->region, memory[*source->buffer], layouts.of(*source->buffer));
}

Trace run(Plan plan, Backend backend, Bytes lastStepLimit) {
  Trace trace;
  trace.plan = std::move(plan);
  trace.backend = backend;
  trace.buffers.resize(trace.plan.buffers.size());
  ModelMachine model(trace.plan);
  DrawingLayouts layouts(trace.plan);
  std::optional<GpuMachine> gpu;
  if (backend == Backend::Gpu) gpu.emplace(trace.plan);

  for (size_t step = 0; step < trace.plan.steps.size(); ++step) {
    const PlannedStep& planned = trace.plan.steps[step];
    StepResult result{statusName(planned.verdict.status, planned.call().api), planned.verdict.succeeds()};
    model.execute(step, step + 1 == trace.plan.steps.size() ? lastStepLimit : Bytes(kLargest));
    if (const auto real = gpu ? gpu->execute(step, model.memory()) : std::nullopt) {
      if (real->status != result.status) {
        trace.disagreements.push_back(
            tr("trace.other_status", static_cast<int64_t>(step) + 1, real->status, result.status));
      }
      result = {real->status, real->succeeded, Backend::Gpu};
    }
    result.reads = unwrittenReads(trace.plan, planned, model.memory(), layouts);
    trace.steps.push_back(std::move(result));
    trackModelResults(trace, step);
  }

  if (gpu) trace.gpuMemory = gpu->takeMemory();
  for (BufferId id = 0; id < trace.buffers.size(); ++id) {
    trace.buffers[id].contents = std::move(model.memory()[id]);
    if (gpu) readBack(trace, id);
  }
  return trace;
}

}  // namespace

Trace runPlan(Plan plan, Backend backend) { return run(std::move(plan), backend, Bytes(kLargest)); }

Trace runPlanPartly(Plan plan, Bytes done) { return run(std::move(plan), Backend::Model, done); }

}  // namespace pitchlab
