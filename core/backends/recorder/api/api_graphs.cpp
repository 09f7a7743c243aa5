// Graphs as nodes and edges.
#include <algorithm>

#include "core/backends/recorder/api/flags.hpp"
#include "core/backends/recorder/api/graph.hpp"

namespace pitchlab {
namespace {

void destroyNode(GraphState& state, Address handle) {
  const NodeWork& work = state.nodes.at(handle).work;
  if (work.type == cudaGraphNodeTypeGraph) destroyGraph(state, work.address());
  state.nodes.erase(handle);
}

// Without a list, the program asks for the count. A longer list is filled up with NULL.
uint64_t giveNodes(ApiCall& call, Address list, Address count, const std::vector<Address>& nodes) {
  if (list == 0) return call.give(count, nodes.size());
  const auto room = call.read<size_t>(count);
  for (size_t i = 0; i < room; ++i) call.give(list + i * sizeof(Address), i < nodes.size() ? nodes[i] : 0);
  return call.give(count, std::min(room, nodes.size()));
}

// All edges are of the usual kind, which is all zeros.
uint64_t giveEdgeData(ApiCall& call, Address list, Address count) {
  for (size_t i = 0; list != 0 && i < call.read<size_t>(count); ++i)
    call.give(list + i * sizeof(cudaGraphEdgeData), cudaGraphEdgeData{});
  return cudaSuccess;
}

uint64_t giveRoots(ApiCall& call) {
  std::vector<Address> roots = graphAt(call, call.argument(0));
  std::erase_if(roots, [&](Address node) { return !nodeAt(call, node).dependencies.empty(); });
  return giveNodes(call, call.argument(1), call.argument(2), roots);
}

uint64_t giveEdges(ApiCall& call) {
  std::vector<Address> sources;
  std::vector<Address> targets;
  for (const Address node : graphAt(call, call.argument(0))) {
    std::ranges::copy(nodeAt(call, node).dependencies, std::back_inserter(sources));
    targets.resize(sources.size(), node);
  }
  if ((call.argument(1) == 0) != (call.argument(2) == 0)) return cudaErrorInvalidValue;
  giveNodes(call, call.argument(1), call.argument(4), sources);
  giveNodes(call, call.argument(2), call.argument(4), targets);
  return giveEdgeData(call, call.argument(3), call.argument(4));
}

uint64_t giveNeighbours(ApiCall& call) {
  const GraphNode& node = nodeAt(call, call.argument(0));
  std::vector<Address> neighbours = node.dependencies;
  if (call.name.ends_with("DependentNodes")) {
    neighbours = graphAt(call, node.graph);
    std::erase_if(neighbours, [&](Address other) {
      return std::ranges::count(nodeAt(call, other).dependencies, call.argument(0)) == 0;
    });
  }
  giveNodes(call, call.argument(1), call.argument(3), neighbours);
  return giveEdgeData(call, call.argument(2), call.argument(3));
}

// Adds edges or removes them. A circle is refused only when the graph is instantiated.
uint64_t changeEdges(ApiCall& call) {
  const bool adds = call.name.ends_with("AddDependencies");
  graphAt(call, call.argument(0));
  for (uint64_t i = 0; i < call.argument(4); ++i) {
    const Address from = readNodes(call, call.argument(0), call.argument(1) + i * sizeof(Address), 1).front();
    const Address to = readNodes(call, call.argument(0), call.argument(2) + i * sizeof(Address), 1).front();
    std::vector<Address>& dependencies = nodeAt(call, to).dependencies;
    const bool exists = std::ranges::count(dependencies, from) > 0;
    if (from == to || exists == adds) return cudaErrorInvalidValue;
    if (adds) {
      dependencies.push_back(from);
    } else {
      std::erase(dependencies, from);
    }
  }
  return cudaSuccess;
}

uint64_t removeNode(ApiCall& call) {
  const Address handle = call.argument(0);
  const Address graph = nodeAt(call, handle).graph;
  if (hasMemoryNodes(call.state.graphs, graph)) return cudaErrorInvalidValue;
  std::erase(graphAt(call, graph), handle);
  for (const Address other : graphAt(call, graph)) std::erase(nodeAt(call, other).dependencies, handle);
  for (auto& [id, capture] : call.state.graphs.captures) {
    for (auto& [stream, tails] : capture.tails) std::erase(tails, handle);
  }
  for (auto& [event, captured] : call.state.graphs.events) std::erase(captured.tails, handle);
  destroyNode(call.state.graphs, handle);
  return cudaSuccess;
}

uint64_t findInClone(ApiCall& call) {
  for (const Address node : graphAt(call, call.argument(2))) {
    if (call.argument(1) != 0 && nodeAt(call, node).original == call.argument(1))
      return call.give(call.argument(0), node);
  }
  return cudaErrorInvalidValue;
}

}  // namespace

std::vector<Address>& graphAt(ApiCall& call, Address handle) {
  const auto found = call.state.graphs.graphs.find(handle);
  if (found == call.state.graphs.graphs.end()) throw Refusal(cudaErrorInvalidValue);
  return found->second;
}

GraphNode& nodeAt(ApiCall& call, Address handle) {
  const auto found = call.state.graphs.nodes.find(handle);
  if (found == call.state.graphs.nodes.end()) throw Refusal(cudaErrorInvalidValue);
  return found->second;
}

Address createGraph(ApiCall& call) { return call.state.graphs.graphs.try_emplace(call.newHandle()).first->first; }

Address cloneGraph(ApiCall& call, Address graph) {
  const std::vector<Address>& originals = graphAt(call, graph);
  if (hasMemoryNodes(call.state.graphs, graph)) throw Refusal(cudaErrorNotSupported);
  const Address clone = createGraph(call);
  std::map<Address, Address> copies;
  for (const Address original : originals) {
    NodeWork work = nodeAt(call, original).work;
    if (work.type == cudaGraphNodeTypeGraph) work.parameters = cloneGraph(call, work.address());
    copies[original] = addNode(call, clone, std::move(work), {});
  }
  for (const auto& [original, copy] : copies) {
    nodeAt(call, copy).original = original;
    for (const Address dependency : nodeAt(call, original).dependencies)
      nodeAt(call, copy).dependencies.push_back(copies.at(dependency));
  }
  return clone;
}

void destroyGraph(GraphState& state, Address graph) {
  const auto nodes = state.graphs.extract(graph);
  if (nodes.empty()) return;
  for (const Address node : nodes.mapped()) destroyNode(state, node);
}

std::vector<Address> readNodes(ApiCall& call, Address graph, Address list, uint64_t count) {
  std::vector<Address> nodes;
  for (uint64_t i = 0; i < count; ++i) {
    const Address node = call.session.program.peek(list + i * sizeof(Address)).value_or(0);
    if (nodeAt(call, node).graph != graph || std::ranges::count(nodes, node) > 0) throw Refusal(cudaErrorInvalidValue);
    nodes.push_back(node);
  }
  return nodes;
}

Address addNode(ApiCall& call, Address graph, NodeWork work, std::vector<Address> dependencies) {
  const Address handle = call.newHandle();
  graphAt(call, graph).push_back(handle);
  call.state.graphs.nodes[handle] = {graph, std::move(work), std::move(dependencies)};
  return handle;
}

bool hasMemoryNodes(const GraphState& state, Address graph) {
  return std::ranges::any_of(state.graphs.at(graph), [&](Address node) {
    const cudaGraphNodeType type = state.nodes.at(node).work.type;
    return type == cudaGraphNodeTypeMemAlloc || type == cudaGraphNodeTypeMemFree;
  });
}

std::vector<ApiFunction> graphFunctions() {
  using enum Needs;
  return {
      {"cudaGraphCreate", Context,
       [](ApiCall& call) {
         requireFlagsAmong(call, 1, 0);
         return call.give(call.argument(0), createGraph(call));
       }},
      {"cudaGraphDestroy", Context,
       [](ApiCall& call) -> uint64_t {
         graphAt(call, call.argument(0));
         destroyGraph(call.state.graphs, call.argument(0));
         return cudaSuccess;
       }},
      {"cudaGraphClone", Context,
       [](ApiCall& call) { return call.give(call.argument(0), cloneGraph(call, call.argument(1))); }},
      {"cudaGraphNodeFindInClone", Context, findInClone},
      {"cudaGraphDestroyNode", Context, removeNode},
      {"cudaGraphAddDependencies cudaGraphRemoveDependencies", Context, changeEdges},
      {"cudaGraphGetNodes", Context,
       [](ApiCall& call) {
         return giveNodes(call, call.argument(1), call.argument(2), graphAt(call, call.argument(0)));
       }},
      {"cudaGraphGetRootNodes", Context, giveRoots},
      {"cudaGraphGetEdges", Context, giveEdges},
      {"cudaGraphNodeGetDependencies cudaGraphNodeGetDependentNodes", Context, giveNeighbours},
      {"cudaGraphNodeGetType", Context,
       [](ApiCall& call) { return call.give(call.argument(1), nodeAt(call, call.argument(0)).work.type); }},
  };
}

}  // namespace pitchlab
