#pragma once

#include <memory>
#include <optional>
#include <set>
#include <vector>

#include "core/base/result.hpp"
#include "core/engine/device/device_profile.hpp"
#include "core/engine/operations/operations.hpp"

namespace pitchlab {

struct Module;

// The model has a second device, so that lessons can show copies between two.
inline constexpr int kModelDevices = 2;

// A stream or an event.
struct NamedHandle {
  // In the scene, and as the user knows it, which in a recorded program may be `streams[1]`.
  std::string name;
  std::string label;
  bool isNonBlocking = false;
  // The one that was current when it was made.
  int device = 0;
  // It stands for a path through a graph, and the program has no handle for it.
  bool isOfGraph = false;
};

// The streams that are there from the start. The default stream is one of the other two: see CallId::HostThread.
inline constexpr StreamId kDefaultStream = 0;
inline constexpr StreamId kLegacyStream = 1;
inline constexpr StreamId kPerThreadStream = 2;

// One step of a scene, evaluated and judged.
struct PlannedStep {
  Arguments arguments;
  Operation operation;
  Verdict verdict;
  // The current device after the step.
  int device = 0;
  // Only the model has a second device.
  bool needsSecondDevice = false;
  // A program made this call, and no edit has added it.
  bool isRecorded = false;

  const CallInfo& call() const { return arguments.call(); }
  // Empty unless the step names one.
  std::optional<StreamId> stream() const { return arguments.handle(Role::Stream); }
  // Null if the operation is of another kind.
  template <class Wanted>
  const Wanted* as() const {
    return std::get_if<Wanted>(&operation);
  }
  // The memory that the step writes, if it succeeds.
  std::optional<BufferId> writtenBuffer() const;
  // One side of a copy or a memset. Null for other calls.
  const Access* access(Side side) const;
  // False if the argument on that side names the buffer, but is no way to its bytes.
  bool reachesBytes(Side side) const;
};

// A scene with every expression evaluated and every call judged by CUDA's rules. No rule depends on the
// contents of memory, so making a plan allocates no buffer, and the limits are enforced here. Of a launch, only the
// configuration is judged. A run reads its plan, and never changes it.
struct Plan {
  DeviceProfile profile;
  // By BufferId and TextureId. The source's symbols are the first buffers.
  std::vector<Buffer> buffers;
  std::vector<Texture> textures;
  std::vector<NamedHandle> streams{
      {"0", "0"}, {"cudaStreamLegacy", "cudaStreamLegacy"}, {"cudaStreamPerThread", "cudaStreamPerThread"}};
  std::vector<NamedHandle> events;
  std::vector<PlannedStep> steps;
  // By device: whether it may reach the other's memory after the last step.
  std::array<bool, kModelDevices> hasPeerAccess{};
  // Those of the launches that CUDA has accepted.
  std::set<const Kernel*> launchedKernels;
  // Null if the scene has no source, or if that does not compile, which `sourceError` then explains.
  std::shared_ptr<const Module> module;
  std::string sourceError;
  // The scene's, for planning a changed copy of it.
  CompiledSource compiled;
  Shared<Recording> recording;

  int currentDevice() const { return steps.empty() ? 0 : steps.back().device; }
};

// The memory that a copy or a fetch reads.
std::optional<BufferId> bufferReadBy(const Plan& plan, size_t step);

bool hasLaunch(const Plan& plan);

// Why no program could be built from the scene, although it plans: it launches a kernel, and its source does not
// compile.
std::optional<Failure> whyNotBuildable(const Plan& plan);

// Fails for what a compiler would refuse, and for sizes beyond the limits. A call that CUDA would refuse
// is no failure: it is a step with a Problem. A scene with a source must have been through withCompiledSource.
Result<Plan> planScene(const Scene& scene, const DeviceProfile& profile = measuredProfile());

}  // namespace pitchlab
