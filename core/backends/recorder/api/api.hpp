#pragma once

#include <cuda.h>
#include <cuda_runtime_api.h>

#include <bit>
#include <chrono>
#include <cstring>
#include <functional>
#include <nlohmann/json_fwd.hpp>

#include "core/backends/recorder/api/graph_state.hpp"
#include "core/backends/recorder/api/memory_state.hpp"
#include "core/backends/recorder/api/module_state.hpp"
#include "core/backends/recorder/host_memory.hpp"

// Pitchlab's own CUDA runtime and driver. Statuses are numbers, since the two give the same ones the same meaning.
namespace pitchlab {

inline uint64_t bitsOf(const void* pointer) { return std::bit_cast<uint64_t>(pointer); }

inline Address primaryContext(int device) { return AddressBook::otherHandle(static_cast<size_t>(device)); }

// What CUDA keeps for a process besides memory.
struct ApiState {
  struct Event {
    EventId id = 0;
    bool hasTiming = true;
    std::optional<std::chrono::steady_clock::time_point> recordedAt = {};
  };
  // Between <<< >>> and its launch.
  struct Configuration {
    std::array<uint64_t, protocol::kRegisterArguments> arguments;
    CallStack::Frame caller;
  };

  // A texture or surface reference that has been bound.
  struct Reference {
    // A texture's normalized, filterMode, three address modes and read mode.
    using Sampler = std::array<unsigned, 6>;

    BufferId symbol = 0;
    // The step that makes its object, without the sampler, which may change until a launch.
    std::optional<StepDraft> binding;
    std::optional<Sampler> sampler;
    std::optional<TextureId> object;
    std::optional<TextureId> inSymbol;
  };

  // What a program has set for a cublasHandle_t.
  struct CublasHandle {
    Address stream = 0;
    int pointerMode = 0;
    int mathMode = 0;
  };

  // What each host thread has for itself.
  struct Thread {
    // The current one is the last.
    std::vector<Address> contexts;
    int lastError = cudaSuccess;
    std::vector<Configuration> configurations;
    // The streams and events that a query has found not ready.
    std::set<Address> queried;
    cudaStreamCaptureMode captureMode = cudaStreamCaptureModeGlobal;
  };
  // What the program has set for the device, until it resets that.
  struct Settings {
    std::map<int, uint64_t> limits;
    unsigned flags = 0;
    // By the kernel's stand-in or handle.
    std::map<Address, KernelSettings> functions;
  };

  bool isInitialized = false;
  // How many the program sees, and the one that each context is on.
  int devices = 1;
  std::map<Address, int> contextDevices{{primaryContext(0), 0}, {primaryContext(1), 1}};
  // By Report::threadIdentity.
  std::map<uint32_t, Thread> threads;
  Settings settings;
  // Of a kernel. Every later call that needs the device gives it.
  int fault = cudaSuccess;
  // What kernels have printed since the host last waited for them.
  std::string printed;
  size_t handles = kModelDevices;
  std::map<Address, StreamId> streams;
  std::map<Address, Event> events;
  std::map<StreamId, std::map<int, cudaLaunchAttributeValue>> streamAttributes;
  std::map<std::string, Address> texts;
  ModuleState modules;
  GraphState graphs;
  PoolState pools;
  VirtualMemory virtualMemory;
  // By the address of the host's variable.
  std::map<Address, Reference> references;
  std::map<Address, CublasHandle> cublasHandles;
};

// Ends a call with a status, before it has become a step.
class Refusal : public std::exception {
 public:
  explicit Refusal(int why) : status(why) {}
  int status;
};

// One call that the program has made, with its raw registers and stack. The program stands still until it is answered.
struct ApiCall {
  Session& session;
  ApiState& state;
  const protocol::Report& report;
  CallStack stack;
  // Without the suffix of its version.
  std::string name;
  // Has the calling thread run a function of the program, and returns when that has. Its reports and those of other
  // threads are answered meanwhile, so anything in the session and the state may change.
  std::function<void(Address function, const protocol::CallArguments& arguments)> callBack;
  // The same for a function that only works out a number, and is no work of a stream.
  std::function<uint64_t(Address function, const protocol::CallArguments& arguments)> evaluate;
  // Set by requireStream, and given to the call's steps.
  std::optional<StreamId> stream = {};
  bool isStep = false;
  HostEvent::Concern concern = HostEvent::Concern::None;
  // If set, the call's step is not run, and becomes this.
  NodeWork* describedWork = nullptr;
  // The node that a capture has made of the call.
  NodeWork* capturedWork = nullptr;

  // The thread's current one.
  int device() const;
  Address newHandle() const { return AddressBook::otherHandle(state.handles++); }
  ApiState::Thread& thread() const { return state.threads[report.threadIdentity]; }
  bool isDriver() const { return !name.starts_with("cuda") && !name.starts_with("__"); }
  // Structs of more than 16 bytes are on the stack, and take no place among these.
  uint64_t argument(size_t index) const {
    return index < report.registers.size() ? report.registers.at(index)
                                           : report.stack.at(index - report.registers.size());
  }
  int integer(size_t index) const { return static_cast<int>(argument(index)); }
  uint64_t onStack(size_t word) const { return report.stack.at(word); }

  // These three refuse a bad pointer. Members that the program never set read as zero, and are a concern.
  template <class Struct>
  Struct read(Address address) {
    std::array<uint8_t, sizeof(Struct)> bytes{};
    std::memcpy(bytes.data(), readStruct(address, bytes.size()).data(), bytes.size());
    return std::bit_cast<Struct>(bytes);
  }
  template <class Value>
  uint64_t give(Address address, const Value& value) {
    stopIfOnDevice(address, Ending::Reason::DeviceWrite);
    if (!session.program.write(address, {reinterpret_cast<const uint8_t*>(&value), sizeof value}))
      throw Refusal(cudaErrorInvalidValue);
    return cudaSuccess;
  }
  std::vector<uint8_t> readStruct(Address address, size_t size);

  // CUDA follows such a pointer in host code, and crashes as the program's own code would.
  void stopIfOnDevice(Address address, Ending::Reason reason) const;
  [[noreturn]] void stopAsNotModelled(const std::string& what = {}) const;
};

// A value for one of a step's parameters.
struct Field {
  std::string path;
  uint64_t value = 0;
  // Its place in the program's call. Without one it is a struct's member.
  std::optional<size_t> argument = {};
};
// The program's first arguments, which are the call's parameters in their order.
std::vector<Field> leadingFields(const ApiCall& call, const CallInfo& info, size_t first = 0);
// Throws Refusal for a value that no scene could hold.
StepDraft draftOf(ApiCall& call, const CallInfo& info, const std::vector<Field>& fields);
// Runs the step, and gives its status. In a stream that is being captured, the step becomes a node.
uint64_t submit(ApiCall& call, StepDraft draft);
inline uint64_t submit(ApiCall& call, const CallInfo& info, const std::vector<Field>& fields) {
  return submit(call, draftOf(call, info, fields));
}

// Gives whether the step has become the work of a graph's node, and so is not to run now. Throws Refusal.
bool keepForGraph(ApiCall& call, const StepDraft& draft);
// The status of a call that means something else, or is not allowed, while streams are captured. Empty for any other.
std::optional<uint64_t> answerForCapture(ApiCall& call);
// Answers the call as if the program had called that function with those arguments.
uint64_t callAs(ApiCall& call, const std::string& function, const std::vector<uint64_t>& arguments);
// Adds a step if the scene's current device is not the thread's, and gives whether it did.
bool followDevice(ApiCall& call);

// `type` is what the number counts the bytes of. It is empty for a number that counts no bytes.
std::string wordsFor(ApiCall& call, const std::vector<Tokens>& candidates, int64_t value,
                     std::optional<ElementType> type);
std::string wordsFor(ApiCall& call, const std::vector<Tokens>& candidates, const Pointer& pointer);
// A copy of the text that the program can read. It lasts until the program ends, as CUDA's own strings do.
Address textInProgram(ApiCall& call, const std::string& text);
Address bytesInProgram(ApiCall& call, std::span<const uint8_t> bytes);
// The variable that receives a pointer, a pitch or a handle.
std::optional<HostObject> receiverAt(ApiCall& call, Address address);
ElementType typeOfFormat(ApiCall& call, const cudaChannelFormatDesc& format);
ElementType typeOfFormat(ApiCall& call, CUarray_format format, unsigned channels);
// cudaMallocAsync, with the stream that requireStream has set.
uint64_t allocateInStream(ApiCall& call);
// Adds an allocation whose address the program has already. The draft has all but its name, its type and its size.
BufferId allocateAt(ApiCall& call, StepDraft draft, Memory memory, Bytes size);
// For a buffer that is freed. Pinned and managed memory leaves the program too, unless it was only registered.
void unshare(ApiCall& call, BufferId id);

// What a real device answered. A second one is its twin.
const nlohmann::json& measuredDevice();
// Attributes count from 1. Throws Refusal for any other.
int deviceAttribute(int which, int device = 0);
std::string deviceName();
cudaDeviceProp deviceProperties(int device);
// Refuses a device that the program does not see.
void requireDevice(const ApiCall& call, int ordinal);
uint64_t totalDeviceMemory();
// The bytes of stack that each thread of a kernel has.
Bytes stackLimit(const ApiState& state);
// Empty for a status that the driver is not known to have.
std::string statusText(int status, bool isDriver);

// What must hold before a function can run. Otherwise it returns the status that CUDA would.
enum class Needs : uint8_t {
  // It has no status, and the timeline does not show it.
  Nothing,
  // The driver's calls need cuInit.
  Driver,
  Context,
  // A context, and it waits for the device, so what kernels have printed comes out.
  IdleDevice,
};

// A row of the table of functions. `run` answers the call, and returns its status.
struct ApiFunction {
  // With spaces between them.
  std::string_view names;
  Needs needs;
  uint64_t (*run)(ApiCall& call);
};

// Null for one that is not modelled.
const ApiFunction* functionNamed(const std::string& name);

// One list for each file.
std::vector<ApiFunction> allocationFunctions();
std::vector<ApiFunction> copyFunctions();
std::vector<ApiFunction> textureFunctions();
std::vector<ApiFunction> kernelFunctions();
std::vector<ApiFunction> deviceFunctions();
std::vector<ApiFunction> streamFunctions();
std::vector<ApiFunction> launchFunctions();
std::vector<ApiFunction> attributeFunctions();
std::vector<ApiFunction> tuningFunctions();
std::vector<ApiFunction> moduleFunctions();
std::vector<ApiFunction> captureFunctions();
std::vector<ApiFunction> graphFunctions();
std::vector<ApiFunction> graphNodeFunctions();
std::vector<ApiFunction> graphExecFunctions();
std::vector<ApiFunction> poolFunctions();
std::vector<ApiFunction> mappingFunctions();
std::vector<ApiFunction> peerFunctions();
std::vector<ApiFunction> referenceFunctions();
std::vector<ApiFunction> cublasFunctions();

// Before a launch: brings what kernels see of texture and surface references up to date. Throws Refusal.
void applyReferences(ApiCall& call);

// Refuses a handle that is no stream.
void requireStream(ApiCall& call, Address stream);
// The device of the stream that it has set.
int deviceOfStream(ApiCall& call);
// For cudaDeviceReset, which destroys all those of the current device.
void resetStreamsAndEvents(ApiCall& call);

}  // namespace pitchlab
