// Instantiating a graph, and updating the result.
#include <algorithm>

#include "core/backends/recorder/api/flags.hpp"
#include "core/backends/recorder/api/graph.hpp"

namespace pitchlab {
namespace {

using ExecNodes = std::vector<GraphExec::Node>;

// Each node after its dependencies, and otherwise in the order of their making. Refuses a circle.
std::vector<Address> inOrderOfEdges(ApiCall& call, Address graph) {
  std::map<Address, size_t> waiting;
  std::map<Address, std::vector<Address>> dependents;
  // Handles rise.
  std::set<Address> ready;
  for (const Address node : graphAt(call, graph)) {
    const std::vector<Address>& dependencies = nodeAt(call, node).dependencies;
    waiting[node] = dependencies.size();
    for (const Address dependency : dependencies) dependents[dependency].push_back(node);
    if (dependencies.empty()) ready.insert(node);
  }
  std::vector<Address> ordered;
  while (!ready.empty()) {
    ordered.push_back(ready.extract(ready.begin()).value());
    for (const Address dependent : dependents[ordered.back()]) {
      if (--waiting[dependent] == 0) ready.insert(dependent);
    }
  }
  if (ordered.size() != waiting.size()) throw Refusal(cudaErrorInvalidValue);
  return ordered;
}

// Appends the graph's nodes, all after those at `before`. Gives what a node must depend on to come after them all.
std::vector<size_t> appendNodes(ApiCall& call, Address graph, const std::vector<size_t>& before, ExecNodes& nodes) {
  std::map<Address, size_t> indices;
  std::set<size_t> leaves;
  for (const Address handle : inOrderOfEdges(call, graph)) {
    const GraphNode& node = nodeAt(call, handle);
    std::vector<size_t> dependencies = node.dependencies.empty() ? before : std::vector<size_t>();
    for (const Address dependency : node.dependencies) {
      dependencies.push_back(indices.at(dependency));
      leaves.erase(dependencies.back());
    }
    // The node of a child graph stays, as the point at which that is done.
    if (node.work.type == cudaGraphNodeTypeGraph)
      dependencies = appendNodes(call, node.work.address(), dependencies, nodes);
    leaves.insert(indices[handle] = nodes.size());
    nodes.push_back({handle, node.work, std::move(dependencies)});
  }
  return leaves.empty() ? before : std::vector(leaves.begin(), leaves.end());
}

ExecNodes nodesToLaunch(ApiCall& call, Address graph) {
  ExecNodes nodes(1);
  std::vector<size_t> leaves = appendNodes(call, graph, {0}, nodes);
  nodes.push_back({.work = {}, .dependencies = std::move(leaves)});
  return nodes;
}

uint64_t instantiateWith(ApiCall& call, uint64_t flags) {
  GraphState& state = call.state.graphs;
  const Address graph = call.argument(1);
  requireGoodFlags(call, flags < 2 * uint64_t{cudaGraphInstantiateFlagUseNodePriority});
  if ((flags & cudaGraphInstantiateFlagDeviceLaunch) != 0)
    call.stopAsNotModelled("cudaGraphInstantiateFlagDeviceLaunch");
  ExecNodes nodes = nodesToLaunch(call, graph);
  const auto isOfGraph = [&](const auto& each) { return each.second.graph == graph; };
  if (hasMemoryNodes(state, graph) && std::ranges::any_of(state.execs, isOfGraph)) return cudaErrorNotSupported;
  cutIntoBranches(nodes);
  const Address handle = call.newHandle();
  call.give(call.argument(0), handle);
  const auto holder = receiverAt(call, call.argument(0));
  state.execs[handle] = {graph, flags, holder ? holder->path : "graph", std::move(nodes)};
  return cudaSuccess;
}

uint64_t instantiateWithParameters(ApiCall& call) {
  const Address parameters = call.argument(2);
  const Address result = parameters + offsetof(cudaGraphInstantiateParams, result_out);
  call.give(result, cudaGraphInstantiateError);
  const uint64_t status = instantiateWith(call, call.read<uint64_t>(parameters));
  return status == cudaSuccess ? call.give(result, cudaGraphInstantiateSuccess) : status;
}

cudaGraphExecUpdateResultInfo compareForUpdate(const ExecNodes& old, const ExecNodes& fresh) {
  if (old.size() != fresh.size()) return {cudaGraphExecUpdateErrorTopologyChanged, nullptr, nullptr};
  for (size_t i = 0; i < old.size(); ++i) {
    auto* const node = std::bit_cast<cudaGraphNode_t>(fresh[i].handle);
    if (old[i].dependencies != fresh[i].dependencies) return {cudaGraphExecUpdateErrorTopologyChanged, node, nullptr};
    if (old[i].work.type != fresh[i].work.type) return {cudaGraphExecUpdateErrorNodeTypeChanged, node, nullptr};
  }
  return {cudaGraphExecUpdateSuccess, nullptr, nullptr};
}

uint64_t updateExec(ApiCall& call) {
  ExecNodes& nodes = execAt(call, call.argument(0)).nodes;
  ExecNodes fresh = nodesToLaunch(call, call.argument(1));
  const cudaGraphExecUpdateResultInfo info = compareForUpdate(nodes, fresh);
  call.give(call.argument(2), info);
  if (info.result != cudaGraphExecUpdateSuccess) return cudaErrorGraphExecUpdateFailure;
  for (size_t i = 0; i < nodes.size(); ++i) nodes[i].work = std::move(fresh[i].work);
  return cudaSuccess;
}

// Only kernels, copies and memsets can be switched off.
bool& enablingOf(ApiCall& call) {
  GraphExec::Node& node = nodeOfExec(call, call.argument(0), call.argument(1));
  if (!node.work.step) throw Refusal(cudaErrorInvalidValue);
  return node.isEnabled;
}

}  // namespace

GraphExec& execAt(ApiCall& call, Address handle) {
  const auto found = call.state.graphs.execs.find(handle);
  if (found == call.state.graphs.execs.end()) throw Refusal(cudaErrorInvalidValue);
  return found->second;
}

GraphExec::Node& nodeOfExec(ApiCall& call, Address exec, Address node) {
  ExecNodes& nodes = execAt(call, exec).nodes;
  const auto found = std::ranges::find(nodes, node, &GraphExec::Node::handle);
  if (node == 0 || found == nodes.end()) throw Refusal(cudaErrorInvalidValue);
  return *found;
}

std::vector<ApiFunction> graphExecFunctions() {
  using enum Needs;
  return {
      {"cudaGraphInstantiate cudaGraphInstantiateWithFlags", Context,
       [](ApiCall& call) { return instantiateWith(call, call.argument(2)); }},
      {"cudaGraphInstantiateWithParams", Context, instantiateWithParameters},
      {"cudaGraphLaunch", Context, launchGraph},
      {"cudaGraphUpload", Context,
       [](ApiCall& call) -> uint64_t {
         execAt(call, call.argument(0));
         requireStream(call, call.argument(1));
         return cudaSuccess;
       }},
      {"cudaGraphExecDestroy", Context,
       [](ApiCall& call) -> uint64_t {
         return call.state.graphs.execs.erase(call.argument(0)) > 0 ? cudaSuccess : cudaErrorInvalidValue;
       }},
      {"cudaGraphExecUpdate", Context, updateExec},
      {"cudaGraphExecGetFlags", Context,
       [](ApiCall& call) { return call.give(call.argument(1), execAt(call, call.argument(0)).flags); }},
      {"cudaGraphNodeSetEnabled", Context,
       [](ApiCall& call) -> uint64_t {
         enablingOf(call) = call.integer(2) != 0;
         return cudaSuccess;
       }},
      {"cudaGraphNodeGetEnabled", Context,
       [](ApiCall& call) { return call.give(call.argument(2), enablingOf(call) ? 1U : 0U); }},
      // The model keeps nothing back for graphs.
      {"cudaDeviceGraphMemTrim cuDeviceGraphMemTrim", Context,
       [](ApiCall& call) -> uint64_t {
         requireDevice(call, call.integer(0));
         return cudaSuccess;
       }},
  };
}

}  // namespace pitchlab
