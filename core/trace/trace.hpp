#pragma once

#include <optional>
#include <string>
#include <vector>

#include "core/gpu/gpu_memory.hpp"
#include "core/model/contents.hpp"
#include "core/model/plan.hpp"
#include "core/trace/unwritten_reads.hpp"

namespace pitchlab {

enum class Backend : uint8_t { Model, Gpu };

inline std::string_view backendName(Backend backend) { return backend == Backend::Gpu ? "gpu" : "model"; }

struct StepResult {
  std::string status;
  bool succeeded = true;
  // The model, in a run on the GPU, for a step that was not safe to make or needs a second device.
  Backend ranOn = Backend::Model;
  UnwrittenReads reads = {};
};

struct BufferState {
  // The bytes are the backend's. Which of them are defined is always the model's word.
  Contents contents;
  // In a run on the GPU: some bytes stem from a step that only the model ran.
  bool holdsModelResult = false;
};

// What running a plan did. It is read-only, and describes memory after the last step.
struct Trace {
  Plan plan;
  Backend backend = Backend::Model;
  std::vector<StepResult> steps;
  // By BufferId. A buffer that is no longer alive is empty.
  std::vector<BufferState> buffers;
  // Where the GPU and the model differ, in words.
  std::vector<std::string> disagreements;
  // The real buffers of a run on the GPU, kept for interop.
  GpuMemory gpuMemory;

  bool isAlive(BufferId id) const { return !plan.buffers[id].freedAt; }
};

// Throws GpuError if the GPU cannot finish, and std::bad_alloc.
Trace runPlan(Plan plan, Backend backend);

// Stops the last step once it has written `done` bytes. Only the model can: a real call has no middle to look at.
Trace runPlanPartly(Plan plan, Bytes done);

}  // namespace pitchlab
