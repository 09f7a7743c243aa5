#pragma once

#include <cuda_runtime_api.h>

#include <variant>

#include "core/backends/recorder/session.hpp"

// A program's graphs. They are no part of a scene: launching one adds its work as ordinary steps.
namespace pitchlab {

// What a node does.
struct NodeWork {
  cudaGraphNodeType type = cudaGraphNodeTypeEmpty;
  // Where the program described it, and on which device.
  int line = 0;
  int device = 0;
  // Of a kernel, a copy or a memset. It gets its stream at each launch.
  std::optional<StepDraft> step = {};
  // The memory that a copy or a memset names. Host code may change it until a launch.
  std::vector<Access> accesses = {};
  // What the program gets back if it asks. Of an event, a child graph or memory that is freed, the address is all.
  std::variant<Address, cudaKernelNodeParams, cudaMemcpy3DParms, cudaMemsetParams, cudaHostNodeParams,
               cudaMemAllocNodeParams>
      parameters = Address{0};
  // The bytes of each of a kernel's arguments.
  std::vector<std::vector<uint8_t>> arguments = {};

  Address address() const { return std::get<Address>(parameters); }
};

struct GraphNode {
  Address graph = 0;
  NodeWork work;
  std::vector<Address> dependencies = {};
  // The node that it was cloned from.
  Address original = 0;
};

// A graph that is ready to be launched, with its child graphs taken in.
//
// It is cut into branches, each of which becomes a stream. A node joins a branch only if it depends on all that is
// there already, and waits for its other dependencies by events. So the steps have the order of the edges and no other.
struct GraphExec {
  struct Node {
    Address handle = 0;
    NodeWork work;
    // These and `waits` are indices of earlier nodes.
    std::vector<size_t> dependencies = {};
    bool isEnabled = true;
    size_t branch = 0;
    std::vector<size_t> waits = {};
    bool isAwaited = false;
  };

  Address graph = 0;
  uint64_t flags = 0;
  // The program's variable.
  std::string label;
  // The first and the last are empty. All others come after the one and before the other.
  std::vector<Node> nodes;
  // What launches have made so far: by branch, and by the event's label.
  std::map<size_t, StreamId> streams = {};
  std::map<std::string, EventId> events = {};
};

struct Capture {
  // A stream, and for cudaStreamPerThread its thread.
  using Stream = std::pair<StreamId, uint32_t>;

  Address graph = 0;
  Stream origin;
  uint32_t thread = 0;
  int device = 0;
  cudaStreamCaptureMode mode = cudaStreamCaptureModeGlobal;
  bool isInvalidated = false;
  // For each stream that takes part: the nodes that its next one will depend on.
  std::map<Stream, std::vector<Address>> tails = {};
};

struct GraphState {
  struct CapturedEvent {
    uint64_t capture = 0;
    std::vector<Address> tails;
  };
  // What an allocation node gives. It is a new buffer at each launch, under the same address.
  struct Allocation {
    BufferId buffer = 0;
    bool wasLaunched = false;
  };

  // Each graph's nodes, in the order of their making.
  std::map<Address, std::vector<Address>> graphs;
  std::map<Address, GraphNode> nodes;
  std::map<Address, GraphExec> execs;
  // Those that have not ended, by their id.
  std::map<uint64_t, Capture> captures;
  // Those that were last recorded in a capture.
  std::map<Address, CapturedEvent> events;
  std::map<Address, Allocation> allocations;
  // Their addresses, by the placeholder of each buffer that they have been.
  std::map<std::string, Address, std::less<>> allocationNames;
};

}  // namespace pitchlab
