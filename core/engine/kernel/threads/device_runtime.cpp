#include "core/engine/kernel/threads/device_runtime.hpp"

#include <algorithm>
#include <array>
#include <cstring>

#include "core/engine/module/module.hpp"
#include "core/engine/ptx/addresses.hpp"

namespace pitchlab {
namespace {

constexpr std::string_view kRuntimePrefix = "__cudaCDP2";
constexpr int kInvalidConfiguration = 9;
constexpr uint64_t kTailStream = 3;

// The limits of every GPU that CUDA 13 supports.
bool fitsDevice(const Launch& launch) {
  const int64_t mostThreads = launch.kernel->mostThreads > 0 ? launch.kernel->mostThreads : 1024;
  return std::ranges::max(launch.block) <= mostThreads && volumeOf(launch.block) <= mostThreads &&
         launch.block[2] <= 64 && launch.grid[0] < int64_t{1} << 31 && launch.grid[1] <= 65535 &&
         launch.grid[2] <= 65535 && launch.kernel->staticShared + launch.sharedMemory <= Bytes(48 << 10);
}

// void* GetParameterBufferV2(void* kernel, dim3 grid, dim3 block, unsigned shared). The buffer is a block of the heap.
MarkedValue prepareChild(Execution& execution, GlobalObjects& objects, const WarpInstruction& issued,
                         const ArgumentReader& argument) {
  const std::vector<Kernel>& kernels = execution.plan.module->kernels;
  const size_t routine = argument(0, 0, 8) - ptx::baseOfRegion(ptx::kFunctionRegion);
  const auto kernel = std::ranges::find(kernels, routine, &Kernel::routine);
  if (kernel == kernels.end()) execution.giveUp(IncidentKind::NotModelled, issued, "call cudaGetParameterBufferV2");
  Launch launch = execution.launch;
  launch.kernel = &*kernel;
  launch.addresses.clear();
  launch.isCooperative = false;
  launch.stackLimit = {};
  for (size_t axis = 0; axis < 3; ++axis) {
    launch.grid.at(axis) = static_cast<int64_t>(argument(1, 4 * axis, 4));
    launch.block.at(axis) = static_cast<int64_t>(argument(2, 4 * axis, 4));
  }
  launch.sharedMemory = bytesOf(argument(3, 0, 4));
  const std::vector<KernelParameter>& parameters = kernel->parameters;
  launch.parameters.assign(parameters.empty() ? 0 : (parameters.back().offset + parameters.back().size).asSize(), 0);
  const uint64_t buffer = objects.allocate(launch.parameters.size(), issued.instruction.line);
  // A GPU has room of its own for the arguments, and would go on.
  if (buffer == 0) execution.giveUp(IncidentKind::NotModelled, issued, "call cudaGetParameterBufferV2");
  objects.children().prepared[buffer] = {std::move(launch)};
  return {buffer, ptx::kAddress};
}

// A child can use no address of its parent's shared or local memory, so those get no mark.
void takeArguments(ChildLaunch& child, GlobalObjects& objects, uint64_t buffer, const Execution& execution) {
  std::vector<uint8_t>& bytes = child.launch.parameters;
  for (size_t at = 0; at < bytes.size(); ++at)
    bytes[at] = static_cast<uint8_t>(objects.peek(buffer + at, 1).value_or(MarkedValue()).bits);
  child.marks.resize(bytes.size());
  const size_t count = execution.plan.buffers.size() + execution.program.variables.size();
  for (size_t at = 0; at + sizeof(uint64_t) <= bytes.size(); at += sizeof(uint64_t)) {
    uint64_t word = 0;
    std::memcpy(&word, &bytes[at], sizeof word);
    if (ptx::outlivesBlocks(ptx::regionOf(word), count)) std::fill_n(&child.marks[at], sizeof word, ptx::kAddress);
  }
}

// cudaError_t LaunchDeviceV2(void* buffer, cudaStream_t stream)
int queueChild(Execution& execution, GlobalObjects& objects, const WarpInstruction& issued, size_t lane,
               const ArgumentReader& argument) {
  ChildLaunches& children = objects.children();
  auto prepared = children.prepared.extract(argument(0, 0, 8));
  if (prepared.empty()) execution.giveUp(IncidentKind::NotModelled, issued, "call cudaLaunchDeviceV2");
  ChildLaunch& child = prepared.mapped();
  takeArguments(child, objects, prepared.key(), execution);
  objects.release(prepared.key());
  child.isTail = argument(1, 0, 8) == kTailStream;
  // A grid of no blocks is how a thread with no work for it comes out, and is no mistake.
  if (std::ranges::min(child.launch.grid) == 0 || std::ranges::min(child.launch.block) == 0)
    return kInvalidConfiguration;
  if (!fitsDevice(child.launch)) {
    execution.note(IncidentKind::BadChildLaunch, issued, lane).name = child.launch.kernel->name;
    return kInvalidConfiguration;
  }
  execution.report.launchesKernels = true;
  children.queued.push_back(std::move(child));
  return 0;
}

}  // namespace

// The model keeps the order of the launches, which is all that streams and events could ask for.
bool isOfDeviceRuntime(std::string_view name) {
  constexpr std::array kModelled{"GetParameterBufferV2",  "LaunchDeviceV2", "GetLastError",    "PeekAtLastError",
                                 "StreamCreateWithFlags", "StreamDestroy",  "StreamWaitEvent", "EventCreateWithFlags",
                                 "EventRecord",           "EventDestroy"};
  return name.starts_with(kRuntimePrefix) && std::ranges::count(kModelled, name.substr(kRuntimePrefix.size())) > 0;
}

MarkedValue callDeviceRuntime(Execution& execution, GlobalObjects& objects, const WarpInstruction& issued, size_t lane,
                              std::string_view name, const ArgumentReader& argument) {
  name.remove_prefix(kRuntimePrefix.size());
  execution.report.needsModel = true;
  if (name == "GetParameterBufferV2") return prepareChild(execution, objects, issued, argument);
  std::map<ThreadId, int>& errors = objects.children().lastErrors;
  const ThreadId thread{execution.block, issued.thread(lane)};
  int status = 0;
  if (name == "LaunchDeviceV2") {
    status = queueChild(execution, objects, issued, lane, argument);
    if (status != 0) errors[thread] = status;
  } else if (name.ends_with("LastError") && errors.contains(thread)) {
    status = errors[thread];
    if (name == "GetLastError") errors.erase(thread);
  }
  return {static_cast<uint64_t>(status)};
}

}  // namespace pitchlab
