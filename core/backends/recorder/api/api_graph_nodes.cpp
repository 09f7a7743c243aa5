// The calls that add a node, change it in a graph or in an instantiated one, or ask about it. Those for one type of
// node take the same last arguments.
#include "core/backends/recorder/api/graph.hpp"

namespace pitchlab {
namespace {

// Makes the work from the call's arguments, beginning with that one.
using WorkReader = NodeWork (*)(ApiCall& call, size_t first);

template <cudaGraphNodeType Type>
NodeWork readWork(ApiCall& call, size_t first) {
  return workFrom(call, Type, call.argument(first));
}

NodeWork readFlatCopy(ApiCall& call, size_t first) {
  const auto at = [&](size_t index) { return call.argument(first + index); };
  if (call.name.ends_with("1D")) return workOfCall(call, "cudaMemcpyAsync", {at(0), at(1), at(2), at(3)});
  const char* function = call.name.ends_with("ToSymbol") ? "cudaMemcpyToSymbolAsync" : "cudaMemcpyFromSymbolAsync";
  return workOfCall(call, function, {at(0), at(1), at(2), at(3), at(4)});
}

// From a cudaGraphNodeParams, whose union has each type's struct.
NodeWork readAnyWork(ApiCall& call, size_t first) {
  const auto type = call.read<cudaGraphNodeType>(call.argument(first));
  const Address own = call.argument(first) + offsetof(cudaGraphNodeParams, kernel);
  switch (type) {
    case cudaGraphNodeTypeMemcpy: return workFrom(call, type, own + offsetof(cudaMemcpyNodeParams, copyParams));
    case cudaGraphNodeTypeGraph:
    case cudaGraphNodeTypeWaitEvent:
    case cudaGraphNodeTypeEventRecord:
    case cudaGraphNodeTypeMemFree: return workFrom(call, type, call.read<Address>(own));
    default: return workFrom(call, type, own);
  }
}

// `Count` is the argument that counts the dependencies.
template <WorkReader Read, size_t Count = 3>
uint64_t addWork(ApiCall& call) {
  graphAt(call, call.argument(1));
  std::vector<Address> dependencies = readNodes(call, call.argument(1), call.argument(2), call.argument(Count));
  return call.give(call.argument(0), addNode(call, call.argument(1), Read(call, Count + 1), std::move(dependencies)));
}

template <WorkReader Read>
uint64_t changeWork(ApiCall& call) {
  const bool isOfExec = call.name.find("GraphExec") != std::string::npos;
  NodeWork& work =
      isOfExec ? nodeOfExec(call, call.argument(0), call.argument(1)).work : nodeAt(call, call.argument(0)).work;
  if (work.type == cudaGraphNodeTypeMemAlloc || work.type == cudaGraphNodeTypeMemFree) return cudaErrorInvalidValue;
  if (work.type == cudaGraphNodeTypeGraph) call.stopAsNotModelled("cudaGraphNodeTypeGraph");
  NodeWork changed = Read(call, isOfExec ? 2 : 1);
  if (changed.type != work.type) return cudaErrorInvalidValue;
  // That is an attribute of the node, and none of its parameters.
  if (changed.step && work.step && work.type == cudaGraphNodeTypeKernel)
    changed.step->set("cooperative", work.step->plain.field("cooperative"));
  work = std::move(changed);
  return cudaSuccess;
}

// A list of pointers to copies of the arguments, which the program may read and change.
void** argumentsInProgram(ApiCall& call, const NodeWork& work) {
  std::vector<uint8_t> list(work.arguments.size() * sizeof(Address));
  for (size_t i = 0; i < work.arguments.size(); ++i) {
    const Address copy = bytesInProgram(call, work.arguments[i]);
    std::memcpy(&list[i * sizeof(Address)], &copy, sizeof copy);
  }
  return std::bit_cast<void**>(bytesInProgram(call, list));
}

template <cudaGraphNodeType Type>
uint64_t giveWork(ApiCall& call) {
  const NodeWork& work = nodeAt(call, call.argument(0)).work;
  if (work.type != Type) return cudaErrorInvalidValue;
  if (Type == cudaGraphNodeTypeMemcpy && call.isDriver()) call.stopAsNotModelled();
  auto parameters = work.parameters;
  if (auto* kernel = std::get_if<cudaKernelNodeParams>(&parameters))
    kernel->kernelParams = argumentsInProgram(call, work);
  return std::visit([&](const auto& value) { return call.give(call.argument(1), value); }, parameters);
}

uint64_t setKernelAttribute(ApiCall& call) {
  NodeWork& work = nodeAt(call, call.argument(0)).work;
  if (work.type != cudaGraphNodeTypeKernel || !work.step) return cudaErrorInvalidValue;
  const cudaLaunchAttribute attribute{
      static_cast<cudaLaunchAttributeID>(call.integer(1)), {}, call.read<cudaLaunchAttributeValue>(call.argument(2))};
  call.concern = HostEvent::Concern::None;
  LaunchRequest request{.isCooperative = !work.step->plain.field("cooperative").empty()};
  applyAttribute(call, attribute, request);
  work.step->set("cooperative", request.isCooperative ? "1" : "");
  return cudaSuccess;
}

}  // namespace

std::vector<ApiFunction> graphNodeFunctions() {
  using enum Needs;
  constexpr auto kKernel = cudaGraphNodeTypeKernel;
  constexpr auto kCopy = cudaGraphNodeTypeMemcpy;
  constexpr auto kMemset = cudaGraphNodeTypeMemset;
  constexpr auto kHost = cudaGraphNodeTypeHost;
  constexpr auto kRecord = cudaGraphNodeTypeEventRecord;
  constexpr auto kWait = cudaGraphNodeTypeWaitEvent;
  return {
      {"cudaGraphAddNode", Context, addWork<readAnyWork, 4>},
      {"cudaGraphAddEmptyNode", Context, addWork<readWork<cudaGraphNodeTypeEmpty>>},
      {"cudaGraphAddKernelNode", Context, addWork<readWork<kKernel>>},
      {"cudaGraphAddMemcpyNode", Context, addWork<readWork<kCopy>>},
      {"cudaGraphAddMemcpyNode1D cudaGraphAddMemcpyNodeToSymbol cudaGraphAddMemcpyNodeFromSymbol", Context,
       addWork<readFlatCopy>},
      {"cudaGraphAddMemsetNode", Context, addWork<readWork<kMemset>>},
      {"cudaGraphAddHostNode", Context, addWork<readWork<kHost>>},
      {"cudaGraphAddChildGraphNode", Context, addWork<readWork<cudaGraphNodeTypeGraph>>},
      {"cudaGraphAddEventRecordNode", Context, addWork<readWork<kRecord>>},
      {"cudaGraphAddEventWaitNode", Context, addWork<readWork<kWait>>},
      {"cudaGraphAddMemAllocNode", Context, addWork<readWork<cudaGraphNodeTypeMemAlloc>>},
      {"cudaGraphAddMemFreeNode", Context, addWork<readWork<cudaGraphNodeTypeMemFree>>},

      {"cudaGraphNodeSetParams cudaGraphExecNodeSetParams", Context, changeWork<readAnyWork>},
      {"cudaGraphKernelNodeSetParams cudaGraphExecKernelNodeSetParams", Context, changeWork<readWork<kKernel>>},
      {"cudaGraphMemcpyNodeSetParams cudaGraphExecMemcpyNodeSetParams", Context, changeWork<readWork<kCopy>>},
      {"cudaGraphMemcpyNodeSetParams1D cudaGraphMemcpyNodeSetParamsToSymbol cudaGraphMemcpyNodeSetParamsFromSymbol "
       "cudaGraphExecMemcpyNodeSetParams1D cudaGraphExecMemcpyNodeSetParamsToSymbol "
       "cudaGraphExecMemcpyNodeSetParamsFromSymbol",
       Context, changeWork<readFlatCopy>},
      {"cudaGraphMemsetNodeSetParams cudaGraphExecMemsetNodeSetParams", Context, changeWork<readWork<kMemset>>},
      {"cudaGraphHostNodeSetParams cudaGraphExecHostNodeSetParams", Context, changeWork<readWork<kHost>>},
      {"cudaGraphEventRecordNodeSetEvent cudaGraphExecEventRecordNodeSetEvent", Context, changeWork<readWork<kRecord>>},
      {"cudaGraphEventWaitNodeSetEvent cudaGraphExecEventWaitNodeSetEvent", Context, changeWork<readWork<kWait>>},
      {"cudaGraphKernelNodeSetAttribute", Context, setKernelAttribute},

      {"cudaGraphKernelNodeGetParams", Context, giveWork<kKernel>},
      {"cudaGraphMemcpyNodeGetParams", Context, giveWork<kCopy>},
      {"cudaGraphMemsetNodeGetParams", Context, giveWork<kMemset>},
      {"cudaGraphHostNodeGetParams", Context, giveWork<kHost>},
      {"cudaGraphChildGraphNodeGetGraph", Context, giveWork<cudaGraphNodeTypeGraph>},
      {"cudaGraphEventRecordNodeGetEvent", Context, giveWork<kRecord>},
      {"cudaGraphEventWaitNodeGetEvent", Context, giveWork<kWait>},
      {"cudaGraphMemAllocNodeGetParams", Context, giveWork<cudaGraphNodeTypeMemAlloc>},
      {"cudaGraphMemFreeNodeGetParams", Context, giveWork<cudaGraphNodeTypeMemFree>},
  };
}

}  // namespace pitchlab
