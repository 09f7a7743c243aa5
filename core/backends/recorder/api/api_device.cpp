// A device, its contexts, and errors. It has the attributes of the one that was measured.
#include <algorithm>
#include <nlohmann/json.hpp>

#include "core/backends/recorder/api/api.hpp"
#include "core/backends/recorder/api/flags.hpp"
#include "core/engine/module/module.hpp"
#include "core/engine/ptx/program.hpp"
#include "core/engine/rules/rules.hpp"

namespace pitchlab {
namespace {

uint64_t giveName(ApiCall& call) {
  requireDevice(call, call.integer(2));
  const std::string name = deviceName().substr(0, static_cast<size_t>(std::max(call.integer(1), 1)) - 1);
  for (size_t i = 0; i <= name.size(); ++i) call.give(call.argument(0) + i, name[i]);
  return cudaSuccess;
}

uint64_t giveErrorText(ApiCall& call) {
  const int status = call.integer(0);
  const bool wantsName = call.name.ends_with("Name");
  const auto error = static_cast<cudaError_t>(status);
  if (!call.isDriver()) return textInProgram(call, wantsName ? cudaGetErrorName(error) : cudaGetErrorString(error));
  const std::string name = statusText(status, true);
  call.give(call.argument(1), name.empty() ? 0 : textInProgram(call, wantsName ? name : cudaGetErrorString(error)));
  return name.empty() ? cudaErrorInvalidValue : cudaSuccess;
}

uint64_t giveLastError(ApiCall& call) {
  const int error = call.thread().lastError;
  if (call.name == "cudaGetLastError") call.thread().lastError = cudaSuccess;
  call.session.note({call.stack.line(), call.name, statusText(error, false)});
  return static_cast<uint64_t>(error);
}

// The memory goes only if the program carries on, so that its results are still there at its end.
uint64_t reset(ApiCall& call) {
  Session& session = call.session;
  session.program.print(std::exchange(call.state.printed, {}));
  call.state.fault = call.thread().lastError = cudaSuccess;
  call.state.settings = {};
  for (TextureId id = 0; id < session.addresses.textures.size(); ++id) {
    if (session.plan().textures[id].device == call.device()) session.addresses.textures[id].isDestroyed = true;
  }
  resetStreamsAndEvents(call);
  for (BufferId id = 0; id < session.plan().buffers.size(); ++id) {
    const Buffer& buffer = session.plan().buffers[id];
    // Pinned memory goes with the device that was current when it was made.
    if (buffer.symbol != nullptr || buffer.space == Space::Host || buffer.freedAt ||
        session.plan().steps[buffer.createdAt].device != call.device() || buffer.mipmap ||
        std::exchange(session.addresses.memories[id].isFreed, true))
      continue;
    StepDraft draft(freeingCall(buffer));
    draft.set(draft.plain.call->parameters.front().path, buffer.name);
    draft.recorded = {call.stack.line(), call.name};
    session.addFreeLater(std::move(draft));
    unshare(call, id);
  }
  return cudaSuccess;
}

// Those of a device and of a context are the same. They name one way to wait at most.
unsigned deviceFlagsIn(ApiCall& call, size_t argument) {
  requireFlagsAmong(call, argument, cudaDeviceMask);
  const auto flags = static_cast<unsigned>(call.argument(argument));
  requireGoodFlags(call, std::popcount(flags & cudaDeviceScheduleMask) <= 1);
  return flags;
}

uint64_t setFlags(ApiCall& call) {
  if (call.isDriver()) requireDevice(call, call.integer(0));
  call.state.settings.flags = deviceFlagsIn(call, call.isDriver() ? 1 : 0);
  return cudaSuccess;
}

// The choice only tunes performance.
template <size_t Argument, int Last>
uint64_t acceptChoice(ApiCall& call) {
  requireChoice(call, Argument, 0, Last);
  return cudaSuccess;
}

uint64_t initialize(ApiCall& call) {
  const int status = call.integer(0) == 0 ? CUDA_SUCCESS : CUDA_ERROR_INVALID_VALUE;
  if (status == CUDA_SUCCESS) call.state.isInitialized = true;
  call.session.note({call.stack.line(), call.name, statusText(status, true),
                     status == CUDA_SUCCESS ? HostEvent::Concern::None : HostEvent::Concern::BadFlags});
  return static_cast<uint64_t>(status);
}

uint64_t createContext(ApiCall& call) {
  const bool isPrimary = call.name != "cuCtxCreate";
  if (!isPrimary) deviceFlagsIn(call, 2);
  const int device = call.integer(isPrimary ? 1 : 3);
  requireDevice(call, device);
  const Address context = isPrimary ? primaryContext(device) : call.newHandle();
  call.state.contextDevices[context] = device;
  if (!isPrimary) call.thread().contexts.push_back(context);
  return call.give(call.argument(0), context);
}

// The calls on the stack of current contexts. All contexts of a device share its memory.
uint64_t switchContext(ApiCall& call) {
  std::vector<Address>& contexts = call.thread().contexts;
  if (call.name == "cuCtxGetCurrent") return call.give(call.argument(0), contexts.empty() ? 0 : contexts.back());
  if (call.name == "cuCtxDestroy") {
    std::erase(contexts, call.argument(0));
    return cudaSuccess;
  }
  const bool pops = call.name == "cuCtxPopCurrent";
  if (pops && contexts.empty()) return CUDA_ERROR_INVALID_CONTEXT;
  if (pops && call.argument(0) != 0) call.give(call.argument(0), contexts.back());
  if (call.name != "cuCtxPushCurrent" && !contexts.empty()) contexts.pop_back();
  if (!pops && call.argument(0) != 0) contexts.push_back(call.argument(0));
  return cudaSuccess;
}

// What the program has set, or else the measured default.
uint64_t giveLimit(ApiCall& call) {
  const nlohmann::json& usual = measuredDevice().at("limits");
  const int limit = call.integer(1);
  if (call.state.settings.limits.contains(limit)) return call.give(call.argument(0), call.state.settings.limits[limit]);
  if (limit < 0 || std::cmp_greater_equal(limit, usual.size())) call.stopAsNotModelled();
  if (usual[static_cast<size_t>(limit)].is_null()) return cudaErrorUnsupportedLimit;
  return call.give(call.argument(0), usual[static_cast<size_t>(limit)].get<uint64_t>());
}

uint64_t succeed(ApiCall& /*call*/) { return cudaSuccess; }

// Gives the value to the first argument, after checking the device in another.
template <class Value>
uint64_t answer(ApiCall& call, size_t device, const Value& value) {
  requireDevice(call, call.integer(device));
  return call.give(call.argument(0), value);
}

// Whether a kernel that can call malloc has run since the device was last reset.
bool hasMadeHeap(const Plan& plan) {
  const auto isMalloc = [](const ptx::Routine* routine) { return routine->name == "malloc"; };
  if (!plan.module || !plan.module->program->findRoutine("malloc")) return false;
  for (auto step = plan.steps.rbegin(); step != plan.steps.rend() && step->as<DeviceReset>() == nullptr; ++step) {
    const auto* launch = step->as<Launch>();
    if (launch == nullptr || step->verdict.problem) continue;
    if (std::ranges::any_of(plan.module->program->reachableFrom(launch->kernel->routine), isMalloc)) return true;
  }
  return false;
}

uint64_t setLimit(ApiCall& call) {
  if (call.integer(0) == cudaLimitMallocHeapSize && hasMadeHeap(call.session.plan()))
    throw Refusal(cudaErrorInvalidValue);
  call.state.settings.limits[call.integer(0)] = call.argument(1);
  return succeed(call);
}

}  // namespace

Address textInProgram(ApiCall& call, const std::string& text) {
  Address& address = call.state.texts[text];
  if (address != 0) return address;
  address = call.session.program.ask(protocol::Verb::Allocate, 0, text.size() + 1).address;
  call.session.program.write(address, {reinterpret_cast<const uint8_t*>(text.c_str()), text.size() + 1});
  return address;
}

Address bytesInProgram(ApiCall& call, std::span<const uint8_t> bytes) {
  return textInProgram(call, {bytes.begin(), bytes.end()});
}

uint64_t totalDeviceMemory() { return measuredDevice().at("memory"); }

Bytes stackLimit(const ApiState& state) {
  const auto set = state.settings.limits.find(cudaLimitStackSize);
  if (set == state.settings.limits.end())
    return Bytes(measuredDevice().at("limits").at(cudaLimitStackSize).get<int64_t>());
  return Bytes(static_cast<int64_t>(std::min<uint64_t>(set->second, limits::kBuffer.asSize())));
}

std::string statusText(int status, bool isDriver) {
  if (!isDriver) return cudaGetErrorName(static_cast<cudaError_t>(status));
  return measuredDevice().at("driverErrors").value(std::to_string(status), "");
}

std::vector<ApiFunction> deviceFunctions() {
  using enum Needs;
  return {
      {"cuInit", Nothing, initialize},
      {"cudaGetErrorName cudaGetErrorString cuGetErrorName cuGetErrorString", Nothing, giveErrorText},
      {"cudaGetLastError cudaPeekAtLastError", Nothing, giveLastError},
      {"cudaDriverGetVersion cudaRuntimeGetVersion cuDriverGetVersion", Nothing,
       [](ApiCall& call) { return call.give(call.argument(0), CUDART_VERSION); }},
      {"cudaChooseDevice", Driver, [](ApiCall& call) { return call.give(call.argument(0), 0); }},
      {"cuDeviceGet", Driver, [](ApiCall& call) { return answer(call, 1, call.integer(1)); }},
      {"cudaGetDeviceProperties", Driver,
       [](ApiCall& call) { return answer(call, 1, deviceProperties(call.integer(1))); }},
      {"cudaDeviceGetAttribute cuDeviceGetAttribute", Driver,
       [](ApiCall& call) { return answer(call, 2, deviceAttribute(call.integer(1), call.integer(2))); }},
      {"cuDeviceTotalMem", Driver, [](ApiCall& call) { return answer(call, 1, totalDeviceMemory()); }},
      {"cuDeviceGetName", Driver, giveName},
      {"cudaProfilerStart cudaProfilerStop cuDevicePrimaryCtxRelease", Driver, succeed},
      {"cudaSetDeviceFlags cuDevicePrimaryCtxSetFlags", Driver, setFlags},
      {"cudaGetDeviceFlags", Driver,
       [](ApiCall& call) { return call.give(call.argument(0), call.state.settings.flags | cudaDeviceMapHost); }},
      {"cudaDeviceSetCacheConfig cuCtxSetCacheConfig", Driver, acceptChoice<0, cudaFuncCachePreferEqual>},
      {"cudaFuncSetCacheConfig", Context, acceptChoice<1, cudaFuncCachePreferEqual>},
      {"cudaDeviceSetSharedMemConfig", Driver, acceptChoice<0, cudaSharedMemBankSizeEightByte>},
      {"cudaFuncSetSharedMemConfig", Context, acceptChoice<1, cudaSharedMemBankSizeEightByte>},
      {"cudaDeviceSetLimit cuCtxSetLimit", Context, setLimit},
      {"cudaDeviceGetLimit cuCtxGetLimit", Context, giveLimit},
      {"cudaDeviceReset cuDevicePrimaryCtxReset", Driver, reset},
      {"cuCtxCreate cuDevicePrimaryCtxRetain", Driver, createContext},
      {"cuCtxGetCurrent cuCtxSetCurrent cuCtxPushCurrent cuCtxPopCurrent cuCtxDestroy", Driver, switchContext},
  };
}

}  // namespace pitchlab
