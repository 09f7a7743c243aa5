#pragma once

#include "core/backends/recorder/api/launch.hpp"

// What the files about graphs and stream capture share. A bad handle is refused as an invalid value.
namespace pitchlab {

// api_graphs.cpp
std::vector<Address>& graphAt(ApiCall& call, Address handle);
GraphNode& nodeAt(ApiCall& call, Address handle);
Address createGraph(ApiCall& call);
Address cloneGraph(ApiCall& call, Address graph);
void destroyGraph(GraphState& state, Address graph);
// A list in the program. Its nodes must be of that graph, and all different.
std::vector<Address> readNodes(ApiCall& call, Address graph, Address list, uint64_t count);
Address addNode(ApiCall& call, Address graph, NodeWork work, std::vector<Address> dependencies);
bool hasMemoryNodes(const GraphState& state, Address graph);

// graph_work.cpp. These refuse what CUDA would.
NodeWork workAt(const ApiCall& call, cudaGraphNodeType type);
// Empty if CUDA's rules refuse the step.
std::optional<NodeWork> workOfStep(ApiCall& call, const StepDraft& draft);
void keepKernelParameters(ApiCall& call, const LaunchRequest& request, NodeWork& work);
// `parameters` leads to the struct that describes a node of that type, or is an event, a graph or device memory.
NodeWork workFrom(ApiCall& call, cudaGraphNodeType type, Address parameters);
// What that call, such as cudaMemcpyAsync, would queue.
NodeWork workOfCall(ApiCall& call, const std::string& function, const std::vector<uint64_t>& arguments);
// Gives the address to `receiver`.
NodeWork workOfAllocation(ApiCall& call, Address receiver, uint64_t size);

// api_graph_execs.cpp
GraphExec& execAt(ApiCall& call, Address handle);
GraphExec::Node& nodeOfExec(ApiCall& call, Address exec, Address node);

// graph_launch.cpp
void cutIntoBranches(std::vector<GraphExec::Node>& nodes);
uint64_t launchGraph(ApiCall& call);

// capture.cpp
Capture::Stream captureStreamOf(const ApiCall& call);
// The capture that the call's stream is in, or null.
Capture* findCapture(ApiCall& call);
// The captures that work in the call's stream would have to wait for, which is not allowed.
std::vector<Capture*> capturesBlockedBy(ApiCall& call);

}  // namespace pitchlab
