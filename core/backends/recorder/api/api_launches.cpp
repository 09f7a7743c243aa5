// The ways in which a program can launch a kernel.
#include "core/backends/recorder/api/graph.hpp"
#include "core/engine/module/module.hpp"

namespace pitchlab {
namespace {

// The runtime's and the driver's structs for these calls are laid out alike.
static_assert(sizeof(cudaLaunchConfig_t) == sizeof(CUlaunchConfig) &&
              sizeof(cudaLaunchAttribute) == sizeof(CUlaunchAttribute));

// Those arguments of the call itself, as the program has spelled them.
std::vector<Tokens> spelledArguments(const ApiCall& call, std::initializer_list<size_t> indices) {
  const auto calls = call.session.wording.text().callsNear(call.name, call.stack.line());
  if (calls.empty()) return {};
  std::vector<Tokens> spelled;
  for (const size_t index : indices) spelled.push_back(index < calls[0].size() ? calls[0][index] : Tokens());
  return spelled;
}

uint64_t launchByRuntime(ApiCall& call) {
  LaunchRequest request{.function = call.argument(0),
                        .grid = dim3From(call.argument(1), call.argument(2)),
                        .block = dim3From(call.argument(3), call.argument(4)),
                        .sharedMemory = call.argument(6),
                        .arguments = call.argument(5),
                        .isCooperative = call.name == "cudaLaunchCooperativeKernel"};
  std::vector<ApiState::Configuration>& configurations = call.thread().configurations;
  if (configurations.empty() || request.isCooperative) {
    request.text[0] = spelledArguments(call, {1, 2, 4});
  } else {
    // A launch with <<< >>> comes from a stub of nvcc's, but belongs to the line that configured it.
    call.stack.returnTo(configurations.back().caller.base, configurations.back().caller.line);
    configurations.pop_back();
    call.name = "cudaLaunchKernel";
    request.text = call.session.wording.text().launchNear(call.stack.line());
  }
  return launchIn(call, call.argument(7), request);
}

uint64_t launchByDriver(ApiCall& call) {
  const auto number = [&](size_t index) { return static_cast<uint32_t>(call.argument(index)); };
  const bool isCooperative = call.name == "cuLaunchCooperativeKernel";
  return launchIn(call, call.argument(8),
                  {.function = call.argument(0),
                   .grid = {number(1), number(2), number(3)},
                   .block = {number(4), number(5), number(6)},
                   .sharedMemory = number(7),
                   .arguments = call.argument(9),
                   .extra = isCooperative ? 0 : call.argument(10),
                   .isCooperative = isCooperative,
                   .text = {spelledArguments(call, {1, 4, 7})}});
}

uint64_t launchWithAttributes(ApiCall& call) {
  const auto configuration = call.read<cudaLaunchConfig_t>(call.argument(0));
  const auto axesOf = [](const dim3& size) { return Dim3{size.x, size.y, size.z}; };
  LaunchRequest request{.function = call.argument(1),
                        .grid = axesOf(configuration.gridDim),
                        .block = axesOf(configuration.blockDim),
                        .sharedMemory = configuration.dynamicSmemBytes,
                        .arguments = call.argument(2)};
  if (call.isDriver()) {
    request.sharedMemory = static_cast<uint32_t>(request.sharedMemory);
    request.extra = call.argument(3);
  }
  for (size_t i = 0; i < configuration.numAttrs; ++i) {
    const Address place = bitsOf(configuration.attrs) + i * sizeof(cudaLaunchAttribute);
    applyAttribute(call, call.read<cudaLaunchAttribute>(place), request);
  }
  // Padding and the rest of each union are rightly left unset.
  call.concern = HostEvent::Concern::None;
  return launchIn(call, bitsOf(configuration.stream), request);
}

// `extra` is a list of pairs, which ends with CU_LAUNCH_PARAM_END.
Address packedArguments(ApiCall& call, Address extra, Bytes needed) {
  const auto wordAt = [&](Address address) { return call.session.program.peek(address).value_or(0); };
  Address buffer = 0;
  uint64_t size = 0;
  for (; wordAt(extra) != CU_LAUNCH_PARAM_END_AS_INT; extra += 2 * sizeof(Address)) {
    if (wordAt(extra) > CU_LAUNCH_PARAM_BUFFER_SIZE_AS_INT) throw Refusal(cudaErrorInvalidValue);
    if (wordAt(extra) == CU_LAUNCH_PARAM_BUFFER_POINTER_AS_INT) buffer = wordAt(extra + sizeof(Address));
    if (wordAt(extra) == CU_LAUNCH_PARAM_BUFFER_SIZE_AS_INT) size = wordAt(wordAt(extra + sizeof(Address)));
  }
  if (size > roundUp(needed, Bytes(16)).asSize()) throw Refusal(cudaErrorLaunchOutOfResources);
  if (size < needed.asSize()) throw Refusal(cudaErrorInvalidValue);
  return buffer;
}

}  // namespace

void applyAttribute(ApiCall& call, const cudaLaunchAttribute& attribute, LaunchRequest& request) {
  const cudaLaunchAttributeValue& value = attribute.val;
  switch (attribute.id) {
    case cudaLaunchAttributeCooperative: request.isCooperative = value.cooperative != 0; return;
    case cudaLaunchAttributeClusterDimension:
      if (std::max({value.clusterDim.x, value.clusterDim.y, value.clusterDim.z}) > 1)
        call.stopAsNotModelled("cudaLaunchAttributeClusterDimension");
      return;
    case cudaLaunchAttributeProgrammaticEvent: call.stopAsNotModelled("cudaLaunchAttributeProgrammaticEvent");
    case cudaLaunchAttributeLaunchCompletionEvent: call.stopAsNotModelled("cudaLaunchAttributeLaunchCompletionEvent");
    case cudaLaunchAttributeDeviceUpdatableKernelNode:
      call.stopAsNotModelled("cudaLaunchAttributeDeviceUpdatableKernelNode");
    case cudaLaunchAttributeSynchronizationPolicy: throw Refusal(cudaErrorInvalidValue);
    default:
      // The others tune performance, or allow an early start that CUDA need not make use of.
      if (static_cast<unsigned>(attribute.id) > cudaLaunchAttributeNvlinkUtilCentricScheduling)
        throw Refusal(cudaErrorInvalidValue);
  }
}

std::vector<Address> placesOfArguments(ApiCall& call, const LaunchRequest& request) {
  const std::vector<KernelParameter>& parameters = kernelBehind(call, request.function).parameters;
  if (request.arguments != 0 && request.extra != 0) throw Refusal(cudaErrorInvalidValue);
  if (parameters.empty()) return {};
  const Bytes size = parameters.back().offset + parameters.back().size;
  const Address packed = request.extra != 0 ? packedArguments(call, request.extra, size) : 0;
  std::vector<Address> places;
  for (const KernelParameter& parameter : parameters) {
    const Address listed = request.arguments + places.size() * sizeof(Address);
    places.push_back(packed != 0 ? packed + parameter.offset.asSize() : call.session.program.peek(listed).value_or(0));
  }
  return places;
}

uint64_t launchIn(ApiCall& call, Address stream, const LaunchRequest& request) {
  kernelBehind(call, request.function);
  requireStream(call, stream);
  const uint64_t status = runLaunch(call, draftOfLaunch(call, request));
  if (call.capturedWork != nullptr) keepKernelParameters(call, request, *call.capturedWork);
  return status;
}

std::vector<ApiFunction> launchFunctions() {
  using enum Needs;
  return {
      {"__cudaLaunchKernel cudaLaunchKernel cudaLaunchCooperativeKernel", Context, launchByRuntime},
      {"cuLaunchKernel cuLaunchCooperativeKernel", Context, launchByDriver},
      {"cudaLaunchKernelExC cuLaunchKernelEx", Context, launchWithAttributes},
  };
}

}  // namespace pitchlab
