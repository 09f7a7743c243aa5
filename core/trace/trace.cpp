#include "core/trace/trace.hpp"

#include <cstring>

#include "core/base/text.hpp"
#include "core/gpu/gpu_machine.hpp"
#include "core/model/model_machine.hpp"

namespace pitchlab {
namespace {

void trackModelResults(Trace& trace, size_t step) {
  const PlannedStep& planned = trace.plan.steps[step];
  const auto written = planned.writtenBuffer();
  if (!written || !trace.steps[step].succeeded) return;
  BufferState& state = trace.buffers[*written];
  std::optional<BufferId> read;
  if (const auto* transfer = planned.as<Transfer>()) read = transfer->from.buffer;
  if (const auto* fetch = planned.as<Fetch>(); fetch != nullptr && fetch->texture) {
    read = trace.plan.textures[*fetch->texture].buffer;
  }
  if (read && trace.buffers[*read].holdsModelResult) state.holdsModelResult = true;
  if (trace.steps[step].ranOn != trace.backend && planned.verdict.isUndefined()) state.holdsModelResult = true;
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

}  // namespace

Trace runPlan(Plan plan, Backend backend) {
  Trace trace;
  trace.plan = std::move(plan);
  trace.backend = backend;
  trace.buffers.resize(trace.plan.buffers.size());
  ModelMachine model(trace.plan);
  std::optional<GpuMachine> gpu;
  if (backend == Backend::Gpu) gpu.emplace(trace.plan);

  for (size_t step = 0; step < trace.plan.steps.size(); ++step) {
    const PlannedStep& planned = trace.plan.steps[step];
    StepResult result{statusName(planned.verdict.status, planned.call().api), planned.verdict.succeeds()};
    model.execute(step);
    if (const auto real = gpu ? gpu->execute(step, model.memory()) : std::nullopt) {
      if (real->status != result.status) {
        trace.disagreements.push_back(
            tr("trace.other_status", static_cast<int64_t>(step) + 1, real->status, result.status));
      }
      result = {real->status, real->succeeded, Backend::Gpu};
    }
    trace.steps.push_back(std::move(result));
    trackModelResults(trace, step);
  }

  if (gpu) trace.gpuMemory = std::move(gpu->memory());
  for (BufferId id = 0; id < trace.buffers.size(); ++id) {
    trace.buffers[id].contents = std::move(model.memory()[id]);
    if (gpu) readBack(trace, id);
  }
  return trace;
}

}  // namespace pitchlab
