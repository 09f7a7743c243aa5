#pragma once

#include <optional>
#include <stop_token>
#include <string>
#include <vector>

#include "core/base/limits.hpp"
#include "core/engine/device/device.hpp"
#include "core/engine/effects.hpp"
#include "core/engine/kernel/block_rerun.hpp"
#include "core/engine/kernel/launch_report.hpp"
#include "core/engine/memory/contents.hpp"
#include "core/engine/memory/undo.hpp"
#include "core/engine/plan.hpp"
#include "core/engine/run/unwritten_reads.hpp"

namespace pitchlab {

struct BlockDetail;
class LaunchProgress;

enum class Backend : uint8_t { Model, Gpu };

inline std::string_view backendName(Backend backend) { return backend == Backend::Gpu ? "gpu" : "model"; }

struct StepResult {
  std::string status;
  bool succeeded = true;
  // The model, in a run on the GPU, for a step that was not safe to make or needs a second device.
  Backend ranOn = Backend::Model;
  UnwrittenReads reads = {};
  // What a kernel printed, on the backend that ran it.
  std::string output = {};
  // How long a kernel ran on the GPU. The model has no such time.
  std::optional<float> milliseconds = {};
  // Of all that the result depends on.
  uint64_t fingerprint = 0;
};

struct BufferState {
  // The bytes are the backend's. Which of them are defined is always the model's word.
  Contents contents;
  // In a run on the GPU: some bytes stem from a step that only the model ran.
  bool holdsModelResult = false;
  // In a preview: only the GPU has the bytes, and `contents` is blank.
  bool isPending = false;
  // The same only for the very same bytes, and 0 without any.
  uint64_t serial = 0;
  // By which a later run recognizes what it needs.
  uint64_t fingerprint = 0;
  UndoList undo = {};
  // The written bits in device memory. They are sent there when first drawn, for all runs that share these bytes.
  struct DeviceBits {
    std::shared_ptr<const DeviceBuffer> buffer;
  };
  std::shared_ptr<DeviceBits> bitsOnGpu = {};

  static BufferState holding(Contents contents);
  BufferState share() const;
};

// What running a plan did. It is read-only, and describes memory after the last step.
struct Trace {
  Trace() = default;
  Trace(Plan planned, Backend chosen);

  Plan plan;
  Backend backend = Backend::Model;
  std::vector<StepResult> steps;
  LaunchReports launches;
  // By BufferId. A buffer that is no longer alive is empty.
  std::vector<BufferState> buffers;
  // Where the GPU and the model differ, in words.
  std::vector<std::string> disagreements;
  // The real buffers of a run on the GPU, kept for interop.
  DeviceMemory gpuMemory;

  // The model has not checked it yet.
  bool isPreview = false;
  bool wasStopped = false;
  // The others were known from an earlier run, or needed no memory.
  int64_t stepsCarriedOut = 0;

  // Takes the next step's result from there.
  void recall(const Trace& earlier, size_t step);
  bool isAlive(BufferId id) const { return !plan.buffers[id].freedAt; }
  // Unlike the plan's, it takes in what a launch's threads did.
  const Verdict& verdict(size_t step) const { return verdictOf(plan.steps[step], launches.at(step)); }
  std::vector<BufferId> buffersChangedAt(size_t step) const { return buffersChangedBy(plan, step, launches.at(step)); }
};

// The rows to draw a buffer by, with what the launches have shown of them.
Layout drawingLayout(const Trace& trace, BufferId id);

struct RunControl {
  // Ends the launches, which then count as unfinished.
  std::stop_token stop = {};
  // Keeps what it takes to look into the threads of the last step, if that is a launch, and to go back cheaply.
  bool keepsDetail = false;
  // Stops the last copy or memset once it has written that much. Only the model can: a real call has no middle to look
  // at.
  Bytes lastStepLimit{kLargest};
  // Runs to take over from whatever the edits since have not affected. Some may be null.
  std::vector<const Trace*> earlier = {};
  // Otherwise the trace has the steps' results alone. For the model only.
  bool keepsMemory = true;
  // For all launches together.
  int64_t instructions = limits::kAllInstructions;
  // Makes each call for real too. The plan must have been made for its profile.
  Device* device = nullptr;
  // See DeviceRun::overlapStreams.
  bool overlapsStreams = false;
  // How many of the host's threads run a launch's blocks, or 0 for one on each core.
  size_t threads = 0;
  // Is told of each launch. May be null.
  LaunchProgress* progress = nullptr;
};

// Throws GpuError if the GPU cannot finish, and std::bad_alloc.
Trace runPlan(Plan plan, const RunControl& control = {});

// For a small change to a large buffer, on the model: writes to the earlier run's own memory, which nobody may be
// reading, and after which that run is of no use. Does nothing, and gives nothing, for any other change.
std::optional<Trace> runPlanInPlace(Plan plan, const RunControl& control);

// For one block of the last step, which must be a launch that has run, with its detail kept.
BlockRerun rerunOfBlock(const Trace& trace, int64_t block, const std::stop_token& stop);
// Runs it again, on the model, for all that its threads read and wrote.
BlockDetail inspectBlock(const Trace& trace, int64_t block, const std::stop_token& stop = {});

}  // namespace pitchlab
