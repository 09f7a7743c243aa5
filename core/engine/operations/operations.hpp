#pragma once

#include <variant>

#include "core/engine/memory/buffer.hpp"
#include "core/engine/rules/verdict.hpp"

namespace pitchlab {

class Contents;
struct Kernel;
struct LaunchReport;
struct Plan;
struct PlannedStep;
struct RuleContext;

// What a step does to memory. Each operation states that once. Whoever needs to know asks effectsOf() in effects.hpp,
// and not what kind of operation the step has.
struct Effects {
  // As the step asks, so a region may leave its buffer. A call that CUDA refuses still has them.
  std::vector<Access> reads = {};
  std::vector<Access> writes = {};
  std::optional<BufferId> makes = {};
  std::optional<BufferId> frees = {};
  // The texture that it makes, or fetches from.
  std::optional<TextureId> texture = {};
  // A kernel can follow any pointer, so until it has run, every live buffer is within its reach.
  bool mayReachAnyBuffer = false;
};

// A step in its plan. `report` is null unless it is a launch that has run.
struct PlacedStep {
  const Plan& plan;
  const PlannedStep& planned;
  const LaunchReport* report = nullptr;
};

// A step that CUDA accepts, on its way through the model.
struct ModelStep {
  const Plan& plan;
  const PlannedStep& planned;
  // By BufferId. The buffer that the step makes is already there, unwritten.
  std::vector<Contents>& memory;
  // A copy or a memset stops once it has written this much.
  Bytes limit;
  // Set by a copy of bytes that were all defined, which spares looking at them again.
  bool hasCopiedDefinedBytes = false;
};

// Each operation follows, with its effects and with what it does to the model's memory. Where behaviour is undefined,
// run() does what stays inside the scene's buffers, and leaves undefined every byte that it cannot know.

// A call that has nothing to do, such as cudaFree(NULL), or that CUDA refuses before it names any memory.
struct NoOperation {
  Effects effects(const PlacedStep& /*step*/) const { return {}; }
  void run(ModelStep& /*step*/) const {}
};

struct Allocation {
  BufferId buffer;

  Effects effects(const PlacedStep& step) const;
  // Host memory may start with values.
  void run(ModelStep& step) const;
};

// Keeps what was asked for, so that a finding can say what is wrong with it.
struct RefusedAllocation {
  Buffer wanted;

  Effects effects(const PlacedStep& /*step*/) const { return {}; }
  void run(ModelStep& /*step*/) const {}
};

struct Release {
  BufferId buffer;

  Effects effects(const PlacedStep& /*step*/) const { return {.frees = buffer}; }
  void run(ModelStep& /*step*/) const {}
};

// Any copy. One that CUDA refuses is still described, so that it can be drawn.
struct Transfer {
  Access from;
  Access to;

  const Access& side(Side which) const { return which == Side::Source ? from : to; }
  Effects effects(const PlacedStep& /*step*/) const { return {{from}, {to}}; }
  void run(ModelStep& step) const;
};

// A pointer or a texture among a kernel's arguments, or among the bytes that the host writes.
struct PassedAddress {
  size_t parameter = 0;
  // In the launch's parameters, or in those bytes.
  Bytes at;
  Pointer pointer;
  std::optional<TextureId> texture;
  bool mayWrite = false;
};

// A memset, or bytes that a recorded program's host code has written.
struct Fill {
  Access to;
  uint8_t value;
  // If not empty, each row repeats these bytes in place of the value.
  SharedList<uint8_t> pattern = {};
  std::vector<PassedAddress> addresses = {};
  // The bytes of the pattern that are not known. See Values::omitted.
  SharedList<uint8_t> omitted = {};

  Effects effects(const PlacedStep& /*step*/) const { return {.writes = {to}}; }
  void run(ModelStep& step) const;
};

struct DeviceChoice {
  int device;

  Effects effects(const PlacedStep& /*step*/) const { return {}; }
  void run(ModelStep& /*step*/) const {}
};

struct TextureCreation {
  TextureId texture;

  Effects effects(const PlacedStep& /*step*/) const { return {.texture = texture}; }
  void run(ModelStep& /*step*/) const {}
};

// Samples a texture at a list of coordinates, into a new buffer.
struct Fetch {
  std::optional<TextureId> texture;
  BufferId result;
  SharedList<Coordinate> at;
  // False if the function does not suit the texture, which leaves every result undefined.
  bool isDefined = true;

  Effects effects(const PlacedStep& step) const;
  void run(ModelStep& step) const;
};

// A dim3.
using Extent = std::array<int64_t, 3>;
inline int64_t volumeOf(const Extent& extent) {
  return saturatingMultiply(saturatingMultiply(extent[0], extent[1]), extent[2]);
}

struct Launch {
  // Points into the plan's module. Null if the source does not compile.
  const Kernel* kernel = nullptr;
  Extent grid{};
  Extent block{};
  Bytes sharedMemory;
  // As the kernel reads them, with zeros for the addresses, which each backend has its own of.
  std::vector<uint8_t> parameters;
  std::vector<PassedAddress> addresses;
  // Of each thread, in a recorded program. A scene has 0, and is given the stack that it needs.
  Bytes stackLimit;
  // The kernel's cudaFuncAttributeMaxDynamicSharedMemorySize, if it was given one.
  std::optional<Bytes> sharedLimit;
  // All its blocks are on the device at once, and so may wait for each other.
  bool isCooperative = false;
  // The device that it runs on, and whether that may reach the other's memory.
  int device = 0;
  bool hasPeerAccess = false;
  // cudaLimitMallocHeapSize in a recorded program. 0 for the default.
  Bytes heapLimit;

  Effects effects(const PlacedStep& step) const;
  // Launches share a budget and the module's variables, so the executor has its Launcher run the threads.
  void run(ModelStep& /*step*/) const {}
};

// A call about streams, events or host threads. It moves no bytes, and engine/order says what it does.
struct Ordering {
  // The StreamId or EventId of what it creates.
  size_t made = 0;
  // What a recorded program's host code read or wrote. The bytes themselves come with a Fill.
  std::optional<Access> hostAccess = {};

  Effects effects(const PlacedStep& step) const;
  void run(ModelStep& /*step*/) const {}
};

// Gives every symbol its first value again.
struct DeviceReset {
  Effects effects(const PlacedStep& step) const;
  void run(ModelStep& step) const;
};

// A routine of cuBLAS. engine/algebra reads all about it from the step's arguments.
struct LinearAlgebra {
  Effects effects(const PlacedStep& step) const;
  void run(ModelStep& step) const;
};

using Operation = std::variant<NoOperation, Allocation, RefusedAllocation, Release, Transfer, Fill, DeviceChoice,
                               TextureCreation, Fetch, Launch, Ordering, DeviceReset, LinearAlgebra>;

// What CUDA's rules make of a call's arguments. docs/model.md states the rules in words.
struct Ruling {
  Operation operation;
  Verdict verdict;
};

Ruling ruleOnAllocation(const RuleContext& context);
Ruling ruleOnFree(const RuleContext& context);
Ruling ruleOnFill(const RuleContext& context);
Ruling ruleOnCopy(const RuleContext& context);
Ruling ruleOnDeviceChoice(const RuleContext& context);
Ruling ruleOnTextureCreation(const RuleContext& context);
Ruling ruleOnFetch(const RuleContext& context);
Ruling ruleOnLaunch(const RuleContext& context);
Ruling ruleOnOrder(const RuleContext& context);
Ruling ruleOnLinearAlgebra(const RuleContext& context);

inline Ruling ruleOn(Family family, const RuleContext& context) {
  switch (family) {
    case Family::Allocate: return ruleOnAllocation(context);
    case Family::Release: return ruleOnFree(context);
    case Family::Fill: return ruleOnFill(context);
    case Family::Copy: return ruleOnCopy(context);
    case Family::ChooseDevice: return ruleOnDeviceChoice(context);
    case Family::CreateTexture: return ruleOnTextureCreation(context);
    case Family::Launch: return ruleOnLaunch(context);
    case Family::Order: return ruleOnOrder(context);
    case Family::LinearAlgebra: return ruleOnLinearAlgebra(context);
    case Family::Fetch: break;
  }
  return ruleOnFetch(context);
}

}  // namespace pitchlab
