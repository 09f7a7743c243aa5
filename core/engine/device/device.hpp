#pragma once

#include <memory>
#include <optional>
#include <stdexcept>
#include <string>
#include <vector>

#include "core/engine/device/device_profile.hpp"
#include "core/engine/memory/contents.hpp"
#include "core/engine/plan.hpp"

namespace pitchlab {

struct LaunchReport;
struct Trace;

// A call that Pitchlab made for its own ends has failed. A scene's calls report a status instead.
class GpuError : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

// The real allocation behind one Buffer.
class DeviceBuffer {
 public:
  virtual ~DeviceBuffer() = default;

  // An array can only be read whole, and comes row by row with no padding.
  virtual void read(void* destination, Bytes offset, Bytes count) const = 0;
};

// By BufferId. Runs share the buffers that they do not change.
using DeviceMemory = std::vector<std::shared_ptr<const DeviceBuffer>>;

// What a real call returned.
struct GpuStep {
  std::string status;
  bool succeeded = true;
  // What a kernel printed.
  std::string output = {};
  // How long a kernel ran, if that was measured.
  std::optional<float> milliseconds = {};
};

// One plan on its way through a device. It throws GpuError if CUDA fails, or if CUDA makes or frees an object
// otherwise than the plan says: the plan could then no longer tell which steps are safe.
class DeviceRun {
 public:
  virtual ~DeviceRun() = default;

  // Steps must come in order, each after the model has run it. `report` is the model's, if the step is a launch.
  // `model` supplies the values of new host memory, and the result of a step that is not safe to make. Such a step
  // gives no GpuStep.
  virtual std::optional<GpuStep> execute(size_t step, const LaunchReport* report,
                                         const std::vector<Contents>& model) = 0;

  // Usually each step's work is done before the next call is made. From now on streams run as they would in a program,
  // and are held up by uneven times, so that a missing order shows.
  virtual void overlapStreams() = 0;

  // In place of steps that are not made again. An inherited buffer must not be written to.
  virtual void inherit(BufferId id, const DeviceBuffer& buffer) = 0;
  virtual void release(BufferId id) = 0;

  virtual DeviceMemory takeMemory() = 0;
};

// A GPU, as the engine sees it. All its methods may throw GpuError and std::bad_alloc.
class Device {
 public:
  virtual ~Device() = default;

  // The plan must outlive the run. Runs share the device's symbols and its printed output, so this waits until the
  // run before has ended. One that makes only some steps has no kernels and no symbols of its own.
  virtual std::unique_ptr<DeviceRun> start(const Plan& plan, bool makesAllSteps) = 0;

  // Makes the copies and memsets that an edit affects on the GPU alone, which is far quicker than the model. Their
  // buffers are pending, unless they are read back. Empty if anything else is affected, or if the model is about as
  // quick.
  virtual std::optional<Trace> preview(Plan plan, const Trace& earlier, bool readsBack) = 0;

  // False once a fault has ended the CUDA context, after which every call fails.
  virtual bool isResponding() = 0;
};

struct Gpu {
  std::string name;
  std::string computeCapability;
  std::string driverCudaVersion;
  Bytes memory;
  DeviceProfile profile;
  Device* device = nullptr;
};

}  // namespace pitchlab
