// Launches a graph as ordinary steps, in streams of its own. See GraphExec.
#include <algorithm>

#include "core/backends/recorder/api/graph.hpp"
#include "core/base/present.hpp"
#include "core/engine/effects.hpp"
#include "core/language/expression.hpp"

namespace pitchlab {
namespace {

// For each branch, how many of its nodes are sure to be done.
using BranchCounts = std::vector<size_t>;

void raiseTo(BranchCounts& counts, const BranchCounts& other) {
  counts.resize(std::max(counts.size(), other.size()));
  for (size_t branch = 0; branch < other.size(); ++branch) counts[branch] = std::max(counts[branch], other[branch]);
}

class GraphLauncher {
 public:
  // Works on a copy, since another thread may change or destroy the graph while a host function runs.
  explicit GraphLauncher(ApiCall& call)
      : call_(call), session_(call.session), state_(call.state.graphs), exec_(execAt(call, call.argument(0))) {}

  uint64_t launch() {
    requireStream(call_, call_.argument(1));
    const StreamId outer = call_.stream.value_or(kDefaultStream);
    for (const GraphExec::Node& node : exec_.nodes) checkBeforeLaunch(node.work);
    session_.note({call_.stack.line(), call_.name, statusText(cudaSuccess, call_.isDriver())});
    connect(CallId::CudaEventRecord, outer, "start");
    connect(CallId::CudaStreamWaitEvent, streamOf(0), "start");
    for (size_t index = 0; index < exec_.nodes.size() && call_.state.fault == cudaSuccess; ++index) runNode(index);
    connect(CallId::CudaEventRecord, streamOf(0), "end");
    connect(CallId::CudaStreamWaitEvent, outer, "end");
    if (const auto kept = state_.execs.find(call_.argument(0)); kept != state_.execs.end()) {
      kept->second.streams = std::move(exec_.streams);
      kept->second.events = std::move(exec_.events);
    }
    return status_;
  }

 private:
  GraphState::Allocation& allocationOf(const NodeWork& work) {
    return state_.allocations.at(bitsOf(std::get<cudaMemAllocNodeParams>(work.parameters).dptr));
  }

  bool isAlive(BufferId id) { return !session_.plan().buffers[id].freedAt; }

  void checkBeforeLaunch(const NodeWork& work) {
    if (work.type == cudaGraphNodeTypeKernel && work.device != call_.device())
      call_.stopAsNotModelled("cudaSetDevice(" + std::to_string(work.device) + ")");
    if (work.type != cudaGraphNodeTypeMemAlloc || (exec_.flags & cudaGraphInstantiateFlagAutoFreeOnLaunch) != 0) return;
    if (allocationOf(work).wasLaunched && isAlive(allocationOf(work).buffer)) throw Refusal(cudaErrorInvalidValue);
  }

  static StepDraft draftOn(int line, const CallInfo& info) {
    StepDraft draft(info);
    draft.recorded.line = line;
    return draft;
  }

  void makeHandle(const CallInfo& info, const std::string& label) {
    StepDraft draft = draftOn(call_.stack.line(), info);
    draft.set("name", placeholder('s', session_.claimNumber()));
    draft.set("variable", exec_.label + "." + label);
    submit(call_, std::move(draft));
  }

  StreamId streamOf(size_t branch) {
    if (const auto known = exec_.streams.find(branch); known != exec_.streams.end()) return known->second;
    makeHandle(*findAnyCall("cudaGraphInstantiate"), "branch" + std::to_string(branch + 1));
    return exec_.streams[branch] = session_.plan().streams.size() - 1;
  }

  void submitWithEvent(CallId id, int line, EventId event) {
    StepDraft draft = draftOn(line, callInfo(id));
    draft.set("event", session_.plan().events[event].name);
    keep(submit(call_, std::move(draft)));
  }

  // Records one of the graph's own events, or waits for it.
  void connect(CallId id, StreamId stream, const std::string& label) {
    if (!exec_.events.contains(label)) {
      makeHandle(callInfo(CallId::CudaEventCreate), label);
      exec_.events[label] = session_.plan().events.size() - 1;
    }
    call_.stream = stream;
    submitWithEvent(id, call_.stack.line(), exec_.events[label]);
  }

  void keep(uint64_t status) {
    if (status_ == cudaSuccess) status_ = status;
  }

  void runNode(size_t index) {
    const GraphExec::Node& node = exec_.nodes[index];
    const StreamId stream = streamOf(node.branch);
    const auto labelOf = [](size_t each) { return "node" + std::to_string(each); };
    for (const size_t earlier : node.waits) connect(CallId::CudaStreamWaitEvent, stream, labelOf(earlier));
    call_.stream = stream;
    if (node.isEnabled) runWork(node.work);
    if (node.isAwaited) connect(CallId::CudaEventRecord, stream, labelOf(index));
  }

  void runWork(const NodeWork& work) {
    switch (work.type) {
      case cudaGraphNodeTypeKernel: return runKernel(currentStepOf(work));
      case cudaGraphNodeTypeMemcpy:
      case cudaGraphNodeTypeMemset: return moveBytes(work);
      case cudaGraphNodeTypeHost: return runHostFunction(work);
      case cudaGraphNodeTypeEventRecord: return useEvent(CallId::CudaEventRecord, work);
      case cudaGraphNodeTypeWaitEvent: return useEvent(CallId::CudaStreamWaitEvent, work);
      case cudaGraphNodeTypeMemAlloc: return allocateAgain(work);
      case cudaGraphNodeTypeMemFree: return freeBuffer(work.line, state_.allocations.at(work.address()).buffer);
      default: break;
    }
  }

  // With the buffers that the graphs' allocations are by now.
  StepDraft currentStepOf(const NodeWork& work) const {
    StepDraft draft = present(work.step);
    if (state_.allocations.empty()) return draft;
    const auto currentName = [&](std::string_view word) {
      const auto owner = state_.allocationNames.find(word);
      if (owner == state_.allocationNames.end()) return std::string(word);
      return session_.addresses.memories[state_.allocations.at(owner->second).buffer].placeholder;
    };
    for (Step* step : {&draft.plain, &draft.worded}) {
      for (auto& [path, text] : step->fields) text = withIdentifiers(text, currentName);
    }
    return draft;
  }

  void runKernel(StepDraft draft) {
    if (draft.plain.call->family == Family::Launch) return keep(runLaunch(call_, std::move(draft)));
    // A library's routine may be given pinned or managed memory.
    for (const auto& [start, id] : session_.addresses.pinned)
      takeHostWrites(session_, call_.stack, id, Bytes(0), limits::kBuffer);
    keep(submit(call_, std::move(draft)));
    const Plan& plan = session_.plan();
    for (const BufferId id : buffersChangedBy(plan, plan.steps.size() - 1, nullptr))
      giveToHost(session_, id, {Bytes(0), plan.buffers[id].size});
  }

  void moveBytes(const NodeWork& work) {
    for (const auto& [buffer, region] : work.accesses) {
      if (buffer) takeHostWrites(session_, call_.stack, *buffer, region.offset, region.end());
    }
    keep(submit(call_, currentStepOf(work)));
  }

  void runHostFunction(const NodeWork& work) {
    const auto [function, data] = std::get<cudaHostNodeParams>(work.parameters);
    session_.program.print(std::exchange(call_.state.printed, {}));
    submit(call_, draftOn(work.line, callInfo(CallId::CudaLaunchHostFunc)));
    call_.callBack(std::bit_cast<Address>(function), {bitsOf(data)});
  }

  void useEvent(CallId id, const NodeWork& work) {
    const auto event = call_.state.events.find(work.address());
    if (event == call_.state.events.end()) return keep(cudaErrorInvalidValue);
    if (id == CallId::CudaEventRecord) {
      event->second.recordedAt = std::chrono::steady_clock::now();
      state_.events.erase(work.address());
    }
    submitWithEvent(id, work.line, event->second.id);
  }

  void freeBuffer(int line, BufferId id) {
    StepDraft draft = draftOn(line, *findAnyCall("cudaFreeAsync"));
    draft.set("devPtr", session_.addresses.memories[id].placeholder);
    keep(submit(call_, std::move(draft)));
  }

  void allocateAgain(const NodeWork& work) {
    GraphState::Allocation& allocation = allocationOf(work);
    if (!std::exchange(allocation.wasLaunched, true) && isAlive(allocation.buffer)) return;
    if (isAlive(allocation.buffer)) freeBuffer(work.line, allocation.buffer);
    const Memory earlier = session_.addresses.memories[allocation.buffer];
    allocation.buffer = allocateAt(call_, draftOn(work.line, *findAnyCall("cudaMallocAsync")), earlier,
                                   session_.plan().buffers[allocation.buffer].size);
    state_.allocationNames[session_.addresses.memories[allocation.buffer].placeholder] = earlier.address;
  }

  ApiCall& call_;
  Session& session_;
  GraphState& state_;
  GraphExec exec_;
  uint64_t status_ = cudaSuccess;
};

}  // namespace

// Each node takes the first branch whose nodes it all depends on, so the first and the last node are in branch 0.
void cutIntoBranches(std::vector<GraphExec::Node>& nodes) {
  BranchCounts lengths;
  // What is done once a node is, and the same for the last node of each branch.
  std::vector<BranchCounts> doneWith;
  std::vector<BranchCounts> doneInBranch;
  for (GraphExec::Node& node : nodes) {
    BranchCounts done(lengths.size());
    for (const size_t dependency : node.dependencies) raiseTo(done, doneWith[dependency]);
    while (node.branch < lengths.size() && done[node.branch] < lengths[node.branch]) ++node.branch;
    lengths.resize(std::max(lengths.size(), node.branch + 1));
    doneInBranch.resize(lengths.size());

    BranchCounts& known = doneInBranch[node.branch];
    known.resize(lengths.size());
    for (const size_t dependency : node.dependencies) {
      const size_t branch = nodes[dependency].branch;
      if (known[branch] >= doneWith[dependency][branch]) continue;
      node.waits.push_back(dependency);
      nodes[dependency].isAwaited = true;
      raiseTo(known, doneWith[dependency]);
    }
    known[node.branch] = ++lengths[node.branch];
    doneWith.push_back(known);
  }
}

uint64_t launchGraph(ApiCall& call) { return GraphLauncher(call).launch(); }

}  // namespace pitchlab
