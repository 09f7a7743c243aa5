#include <thread>

#include "show.h"

__constant__ int offset;
__global__ void shift(int* v) { v[threadIdx.x] += offset; }
__global__ void add(int* v, int by) { v[threadIdx.x] += by; }
__global__ void scale(int* v, int by) { v[threadIdx.x] *= by; }
__global__ void sum(const int* a, const int* b, int* out) { out[threadIdx.x] = a[threadIdx.x] + b[threadIdx.x]; }
void say(void* data) { printf("host node sees %d\n", *(int*)data); }
void called(cudaStream_t, cudaError_t, void*) {}

int *a, *b, *c, *host;
cudaStream_t s, t;
cudaEvent_t e, f;
cudaGraph_t graph;
cudaGraphExec_t ready;

int statusOf(cudaStream_t stream) {
  cudaStreamCaptureStatus status;
  const int error = cudaStreamIsCapturing(stream, &status);
  return error != 0 ? error : status;
}
int shape(cudaGraph_t g) {
  size_t nodes, edges, roots;
  cudaGraphGetNodes(g, nullptr, &nodes);
  cudaGraphGetEdges(g, nullptr, nullptr, nullptr, &edges);
  cudaGraphGetRootNodes(g, nullptr, &roots);
  return 10000 * nodes + 100 * edges + roots;
}
int first(const int* v) {
  int value;
  cudaDeviceSynchronize();
  cudaMemcpy(&value, v, sizeof value, cudaMemcpyDefault);
  return value;
}

// What the call answers during a capture, what becomes of the capture, and what ending it answers.
#define WHILE_CAPTURING(mode, ...)                                                                     \
  {                                                                                                    \
    cudaStreamBeginCapture(s, cudaStreamCaptureMode##mode);                                            \
    const int answer = (__VA_ARGS__), status = statusOf(s), end = cudaStreamEndCapture(s, &graph);     \
    printf("%s %s: %d %d %d %d\n", #mode, #__VA_ARGS__, answer, status, end, graph ? shape(graph) : -1); \
    fflush(stdout), cudaGetLastError();                                                                \
  }

void refusals() {
  int *p, plain = 0;
  float time;
  cudaStream_t other;
  cudaEvent_t fresh, old;
  cudaEventCreate(&old);
  cudaEventRecord(old, t);
  cudaDeviceSynchronize();
  SHOW(cudaStreamBeginCapture(0, cudaStreamCaptureModeGlobal));
  SHOW(cudaStreamBeginCapture(s, (cudaStreamCaptureMode)5));
  SHOW(cudaStreamEndCapture(s, &graph));
  cudaGetLastError();
  WHILE_CAPTURING(Global, cudaStreamBeginCapture(s, cudaStreamCaptureModeGlobal));
  WHILE_CAPTURING(Global, cudaStreamSynchronize(s));
  WHILE_CAPTURING(Global, cudaStreamQuery(s));
  WHILE_CAPTURING(Global, cudaDeviceSynchronize());
  WHILE_CAPTURING(Relaxed, cudaDeviceSynchronize());
  WHILE_CAPTURING(Global, cudaStreamSynchronize(t));
  WHILE_CAPTURING(Relaxed, cudaStreamSynchronize(t));
  WHILE_CAPTURING(Global, cudaStreamQuery(t));
  WHILE_CAPTURING(Global, cudaEventSynchronize(old));
  WHILE_CAPTURING(Global, cudaEventQuery(old));
  WHILE_CAPTURING(Global, cudaEventElapsedTime(&time, old, old));
  WHILE_CAPTURING(Global, cudaMalloc(&p, 4));
  WHILE_CAPTURING(ThreadLocal, cudaMalloc(&p, 4));
  WHILE_CAPTURING(Relaxed, cudaMalloc(&p, 4));
  WHILE_CAPTURING(Global, cudaFree(p));
  WHILE_CAPTURING(Global, cudaFree(nullptr));
  WHILE_CAPTURING(Relaxed, cudaFree(p));
  WHILE_CAPTURING(Global, cudaMallocHost(&p, 4));
  WHILE_CAPTURING(Global, cudaMallocManaged(&p, 4));
  WHILE_CAPTURING(Global, cudaMemcpy(a, host, 4, cudaMemcpyDefault));
  WHILE_CAPTURING(Global, cudaMemset(a, 0, 4));
  WHILE_CAPTURING(Global, cudaMemsetAsync(a, 0, 4, 0));
  WHILE_CAPTURING(Global, cudaStreamSynchronize(0));
  WHILE_CAPTURING(Global, cudaEventRecord(e, 0));
  WHILE_CAPTURING(Global, statusOf(0));
  WHILE_CAPTURING(Global, add<<<1, 1>>>(a, 0), cudaGetLastError());
  WHILE_CAPTURING(Global, add<<<1, 1, 0, t>>>(a, 0), cudaGetLastError());
  WHILE_CAPTURING(Global, add<<<1, 2000, 0, s>>>(a, 0), cudaGetLastError());
  WHILE_CAPTURING(Global, cudaStreamSynchronize(s), add<<<1, 1, 0, s>>>(a, 0), cudaGetLastError());
  WHILE_CAPTURING(Global, cudaMemcpyAsync(a, host, 400, cudaMemcpyDefault, s));
  WHILE_CAPTURING(Global, cudaMemcpyAsync(a, host, 0, cudaMemcpyDefault, s));
  WHILE_CAPTURING(Global, cudaMemcpyAsync(&plain, b, 4, cudaMemcpyDefault, s));
  WHILE_CAPTURING(Global, cudaStreamAddCallback(s, called, nullptr, 0));
  WHILE_CAPTURING(Global, cudaLaunchHostFunc(s, say, host));
  WHILE_CAPTURING(Global, cudaStreamCreate(&other) + cudaEventCreate(&fresh));
  WHILE_CAPTURING(Global, cudaStreamWaitEvent(s, old));
  WHILE_CAPTURING(Global, cudaStreamWaitEvent(s, fresh));
  WHILE_CAPTURING(Global, cudaStreamWaitEvent(s, old, cudaEventWaitExternal));
  WHILE_CAPTURING(Global, cudaEventRecordWithFlags(f, s, cudaEventRecordExternal));
  WHILE_CAPTURING(Global, cudaEventRecord(e, s), cudaEventSynchronize(e));
  WHILE_CAPTURING(Global, cudaEventRecord(e, s), cudaEventQuery(e));
  WHILE_CAPTURING(Global, cudaEventRecord(e, s), cudaStreamWaitEvent(0, e));
  WHILE_CAPTURING(Global, cudaEventRecord(e, s), cudaStreamWaitEvent(t, e), statusOf(t));
  WHILE_CAPTURING(Global, cudaEventRecord(e, s), cudaStreamWaitEvent(t, e), cudaMemsetAsync(a, 0, 4, t));
  SHOW(statusOf(t));
  WHILE_CAPTURING(Global, cudaEventRecord(e, s), cudaStreamWaitEvent(t, e), cudaStreamEndCapture(t, &graph));
  WHILE_CAPTURING(Global, cudaEventRecord(e, s));
  SHOW(cudaEventSynchronize(e));
  SHOW(cudaEventQuery(e));
  SHOW(cudaEventElapsedTime(&time, old, e));
  SHOW(cudaStreamWaitEvent(t, e));
  SHOW(statusOf(t));
  WHILE_CAPTURING(Global, cudaStreamWaitEvent(s, e));
  cudaStreamCaptureMode mode = cudaStreamCaptureModeRelaxed;
  SHOW(cudaThreadExchangeStreamCaptureMode(&mode) + mode);
  WHILE_CAPTURING(Global, cudaMalloc(&p, 4));
  SHOW(cudaThreadExchangeStreamCaptureMode(&mode) + mode);
  cudaStreamCreateWithFlags(&s, cudaStreamNonBlocking);
  WHILE_CAPTURING(Global, cudaMemcpy(a, host, 4, cudaMemcpyDefault));
  WHILE_CAPTURING(Global, add<<<1, 1>>>(a, 0), cudaGetLastError());
  cudaDeviceSynchronize();
}

void captureDiamond(int by) {
  cudaStreamBeginCapture(s, cudaStreamCaptureModeGlobal);
  cudaMemcpyAsync(a, host, 16, cudaMemcpyHostToDevice, s);
  cudaEventRecord(e, s);
  cudaStreamWaitEvent(t, e);
  add<<<1, 4, 0, s>>>(a, by);
  cudaMemsetAsync(b, 0, 16, t);
  add<<<1, 4, 0, t>>>(b, 100);
  cudaEventRecord(f, t);
  cudaStreamWaitEvent(s, f);
  sum<<<1, 4, 0, s>>>(a, b, c);
  cudaMemcpyAsync(host, c, 16, cudaMemcpyDeviceToHost, s);
  cudaLaunchHostFunc(s, say, host);
  SHOW(cudaStreamEndCapture(s, &graph));
}

void capturing() {
  captureDiamond(1);
  SHOW(shape(graph));
  cudaGraphNode_t nodes[10];
  size_t count = 10;
  SHOW(cudaGraphGetNodes(graph, nodes, &count) + count);
  for (size_t i = 0; i < count; i++) {
    cudaGraphNodeType type;
    size_t before, after;
    cudaGraphNodeGetType(nodes[i], &type);
    cudaGraphNodeGetDependencies(nodes[i], nullptr, nullptr, &before);
    cudaGraphNodeGetDependentNodes(nodes[i], nullptr, nullptr, &after);
    printf("node %zu: type %d, %zu before, %zu after\n", i, type, before, after);
  }
  cudaKernelNodeParams kernel;
  SHOW(cudaGraphKernelNodeGetParams(nodes[0], &kernel));
  SHOW(cudaGraphKernelNodeGetParams(nodes[1], &kernel) + kernel.blockDim.x + 10 * *(int*)kernel.kernelParams[1]);
  SHOW(kernel.func == (void*)add);
  cudaMemsetParams fill;
  SHOW(cudaGraphMemsetNodeGetParams(nodes[2], &fill) + fill.width * 100 + fill.elementSize * 10 + fill.height);
  cudaMemcpy3DParms copy;
  SHOW(cudaGraphMemcpyNodeGetParams(nodes[0], &copy) + copy.extent.width * 100 + copy.extent.height * 10 + copy.kind);
  SHOW(cudaGraphInstantiate(&ready, graph));
  SHOW(cudaGraphDestroy(graph));
  SHOW(cudaGraphUpload(ready, s));
  for (cudaStream_t stream : {s, t, cudaStream_t()}) {
    host[0] = 5;
    cudaGraphLaunch(ready, stream);
    cudaStreamSynchronize(stream);
  }
  cudaGraphLaunch(ready, s);
  cudaGraphLaunch(ready, t);
  cudaStreamSynchronize(t);

  cudaGraphExecUpdateResultInfo info;
  captureDiamond(1000);
  SHOW(cudaGraphExecUpdate(ready, graph, &info) + info.result);
  cudaGraphLaunch(ready, s);
  cudaStreamSynchronize(s);
  WHILE_CAPTURING(Global, cudaGraphLaunch(ready, s));
  WHILE_CAPTURING(Global, cudaMemsetAsync(a, 0, 4, s));
  SHOW(cudaGraphExecUpdate(ready, graph, &info));
  SHOW(info.result);
  cudaGraphInstantiate(&ready, graph);
  WHILE_CAPTURING(Global, add<<<1, 1, 0, s>>>(a, 0), 0);
  SHOW(cudaGraphExecUpdate(ready, graph, &info));
  SHOW(info.result);
  cudaGraphInstantiate(&ready, graph);
  WHILE_CAPTURING(Global, scale<<<1, 2, 0, s>>>(a, 2), 0);
  SHOW(cudaGraphExecUpdate(ready, graph, &info) + info.result);
  SHOW(cudaGraphExecDestroy(ready));

  // Pageable memory is read when the graph runs.
  int plain = 1;
  WHILE_CAPTURING(Global, cudaMemcpyAsync(a, &plain, 4, cudaMemcpyDefault, s));
  cudaGraphInstantiate(&ready, graph);
  plain = 2;
  cudaGraphLaunch(ready, s);
  SHOW(first(a));
}

void building() {
  cudaGraphNode_t zero, plus, times, back, empty, tell, child, mark, wait, found;
  SHOW(cudaGraphCreate(&graph, 1));
  SHOW(cudaGraphCreate(&graph, 0));
  cudaMemsetParams fill = {a, 0, 3, 3, 4, 1};
  SHOW(cudaGraphAddMemsetNode(&zero, graph, nullptr, 0, &fill));
  fill.elementSize = 4;
  SHOW(cudaGraphAddMemsetNode(&zero, graph, nullptr, 1, &fill));
  SHOW(cudaGraphAddMemsetNode(&zero, graph, nullptr, 0, &fill));
  int by = 4;
  void* arguments[] = {&a, &by};
  cudaKernelNodeParams kernel = {(void*)add, dim3(1), dim3(4000), 0, arguments, nullptr};
  SHOW(cudaGraphAddKernelNode(&plus, graph, &zero, 1, &kernel));
  kernel.blockDim = 4;
  cudaGraphNode_t twice[] = {zero, zero};
  SHOW(cudaGraphAddKernelNode(&plus, graph, twice, 2, &kernel));
  SHOW(cudaGraphAddKernelNode(&plus, graph, &zero, 1, &kernel));
  by = 10;
  kernel.func = (void*)scale;
  SHOW(cudaGraphAddKernelNode(&times, graph, nullptr, 0, &kernel));
  SHOW(cudaGraphAddDependencies(graph, &plus, &times, nullptr, 1));
  SHOW(cudaGraphAddDependencies(graph, &plus, &times, nullptr, 1));
  SHOW(cudaGraphAddDependencies(graph, &plus, &plus, nullptr, 1));
  SHOW(cudaGraphRemoveDependencies(graph, &zero, &times, nullptr, 1));
  SHOW(cudaGraphAddDependencies(graph, &times, &zero, nullptr, 1));
  SHOW(cudaGraphInstantiate(&ready, graph));
  SHOW(cudaGraphRemoveDependencies(graph, &times, &zero, nullptr, 1));
  SHOW(cudaGraphAddEmptyNode(&empty, graph, &times, 1));
  SHOW(cudaGraphAddMemcpyNode1D(&back, graph, &empty, 1, host, a, 1600, cudaMemcpyDeviceToHost));
  SHOW(cudaGraphAddMemcpyNode1D(&back, graph, &empty, 1, host, a, 16, cudaMemcpyDeviceToHost));
  cudaHostNodeParams function = {say, host};
  SHOW(cudaGraphAddHostNode(&tell, graph, &back, 1, &function));
  SHOW(shape(graph));
  SHOW(cudaGraphInstantiate(&ready, graph));
  cudaGraphLaunch(ready, s), cudaStreamSynchronize(s);
  by = 100;
  SHOW(cudaGraphKernelNodeSetParams(times, &kernel));
  cudaGraphLaunch(ready, s), cudaStreamSynchronize(s);
  by = 1000;
  SHOW(cudaGraphExecKernelNodeSetParams(ready, times, &kernel));
  SHOW(cudaGraphExecKernelNodeSetParams(ready, zero, &kernel));
  fill.value = 1;
  SHOW(cudaGraphExecMemsetNodeSetParams(ready, zero, &fill));
  cudaGraphLaunch(ready, s), cudaStreamSynchronize(s);
  unsigned isEnabled = 9;
  SHOW(cudaGraphNodeSetEnabled(ready, plus, 0));
  SHOW(cudaGraphNodeSetEnabled(ready, tell, 0));
  SHOW(cudaGraphNodeGetEnabled(ready, plus, &isEnabled) + isEnabled);
  cudaGraphLaunch(ready, s), cudaStreamSynchronize(s);

  cudaGraph_t clone, outer;
  SHOW(cudaGraphClone(&clone, graph));
  SHOW(cudaGraphNodeFindInClone(&found, tell, clone));
  SHOW(cudaGraphAddEmptyNode(&empty, graph, &found, 1));
  SHOW(cudaGraphDestroyNode(found));
  SHOW(shape(clone));
  cudaGraphCreate(&outer, 0);
  SHOW(cudaGraphAddEventWaitNode(&wait, outer, nullptr, 0, e));
  SHOW(cudaGraphAddChildGraphNode(&child, outer, &wait, 1, graph));
  cudaMemcpy3DParms copy = {};
  copy.srcPtr = make_cudaPitchedPtr(a, 16, 4, 1);
  copy.dstPtr = make_cudaPitchedPtr(b, 16, 4, 1);
  copy.extent = make_cudaExtent(16, 1, 1);
  copy.kind = cudaMemcpyDeviceToDevice;
  SHOW(cudaGraphAddMemcpyNode(&back, outer, &child, 1, &copy));
  cudaGraphNodeParams any = {cudaGraphNodeTypeKernel};
  void* others[] = {&b, &by};
  any.kernel.func = (void*)add, any.kernel.gridDim = dim3(1), any.kernel.blockDim = dim3(4), any.kernel.kernelParams = others;
  SHOW(cudaGraphAddNode(&plus, outer, &back, nullptr, 1, &any));
  SHOW(cudaGraphAddEventRecordNode(&mark, outer, &plus, 1, f));
  SHOW(cudaGraphChildGraphNodeGetGraph(child, &clone) + shape(clone));
  SHOW(cudaGraphInstantiateWithFlags(&ready, outer, 1 << 20));
  SHOW(cudaGraphInstantiateWithFlags(&ready, outer, 0));
  cudaEventRecord(e, t);
  cudaGraphLaunch(ready, s);
  cudaEventSynchronize(f);
  SHOW(first(b));
  SHOW(cudaGraphLaunch(nullptr, s));
}

void allocating() {
  int* scratch;
  cudaStreamBeginCapture(s, cudaStreamCaptureModeGlobal);
  SHOW(cudaMallocAsync(&scratch, 16, s));
  cudaMemsetAsync(scratch, 0, 16, s);
  add<<<1, 4, 0, s>>>(scratch, 3);
  sum<<<1, 4, 0, s>>>(scratch, a, a);
  SHOW(cudaFreeAsync(scratch, s));
  SHOW(cudaStreamEndCapture(s, &graph) + shape(graph));
  cudaGraph_t clone;
  SHOW(cudaGraphClone(&clone, graph));
  SHOW(cudaGraphInstantiate(&ready, graph));
  cudaGraphExec_t second;
  SHOW(cudaGraphInstantiate(&second, graph));
  cudaMemsetAsync(a, 0, 16, s);
  cudaGraphLaunch(ready, s), cudaGraphLaunch(ready, s);
  SHOW(first(a));
  WHILE_CAPTURING(Global, cudaFreeAsync(a, s));

  // This memory outlives the launch.
  cudaGraphNode_t made, filled;
  cudaMemAllocNodeParams request = {};
  request.poolProps.allocType = cudaMemAllocationTypePinned;
  request.poolProps.location.type = cudaMemLocationTypeDevice;
  request.bytesize = 16;
  cudaGraphCreate(&graph, 0);
  SHOW(cudaGraphAddMemAllocNode(&made, graph, nullptr, 0, &request));
  cudaMemsetParams fill = {request.dptr, 0, 8, 4, 4, 1};
  SHOW(cudaGraphAddMemsetNode(&filled, graph, &made, 1, &fill));
  cudaGraphInstantiate(&ready, graph);
  SHOW(cudaGraphLaunch(ready, s));
  SHOW(first((int*)request.dptr));
  SHOW(cudaGraphLaunch(ready, s));
  SHOW(cudaFree(request.dptr));
  SHOW(cudaGraphLaunch(ready, s));
  SHOW(cudaFreeAsync(request.dptr, s));
  cudaGraphExecDestroy(ready);
  SHOW(cudaGraphInstantiateWithFlags(&ready, graph, cudaGraphInstantiateFlagAutoFreeOnLaunch));
  SHOW(cudaGraphLaunch(ready, s) + cudaGraphLaunch(ready, s));
  SHOW(first((int*)request.dptr));
  SHOW(cudaDeviceGraphMemTrim(0));
}

int inOtherThread(cudaError_t (*function)()) {
  int status = 0;
  std::thread([&] { status = function(); }).join();
  return status;
}

void mixing() {
  int *p, *managed, by = 2;
  cudaMallocManaged(&managed, 16);
  WHILE_CAPTURING(Global, add<<<1, 4, 0, s>>>(a, 1), 0);
  cudaGraphInstantiate(&ready, graph);
  WHILE_CAPTURING(Global, cudaGraphLaunch(ready, s));
  WHILE_CAPTURING(Global, cudaGraphLaunch(ready, t));
  WHILE_CAPTURING(Global, cudaMallocAsync(&p, 4, t));
  WHILE_CAPTURING(Global, cudaFreeAsync(p, t));
  WHILE_CAPTURING(Global, cudaMemPrefetchAsync(managed, 16, {cudaMemLocationTypeDevice, 0}, 0, s));
  WHILE_CAPTURING(Global, cudaStreamAttachMemAsync(s, managed));
  WHILE_CAPTURING(Global, inOtherThread([] { return cudaStreamSynchronize(t); }));
  WHILE_CAPTURING(ThreadLocal, inOtherThread([] { return cudaStreamSynchronize(t); }));
  WHILE_CAPTURING(Global, inOtherThread([] { return cudaStreamEndCapture(s, &graph); }));
  WHILE_CAPTURING(Global, cudaEventRecord(e, s), cudaStreamWaitEvent(0, e));
  WHILE_CAPTURING(Global, cudaStreamBeginCapture(t, cudaStreamCaptureModeGlobal), cudaEventRecord(e, t), cudaStreamWaitEvent(s, e));
  SHOW(cudaStreamEndCapture(t, &graph));
  WHILE_CAPTURING(Global, cudaMemsetAsync(a, 0, 4, s), cudaEventRecord(e, s), cudaStreamWaitEvent(t, e), cudaMemsetAsync(b, 0, 4, t), cudaEventRecord(f, t), cudaStreamWaitEvent(s, f), cudaMemsetAsync(c, 0, 4, s));
  cudaDeviceSynchronize();

  // A node is put into a capture by hand, and a second capture goes on from it.
  cudaStreamBeginCapture(s, cudaStreamCaptureModeGlobal);
  cudaMemsetAsync(a, 0, 16, s);
  cudaStreamCaptureStatus status;
  const cudaGraphNode_t* tails;
  size_t count;
  cudaGraphNode_t node;
  SHOW(cudaStreamGetCaptureInfo(s, &status, nullptr, &graph, &tails, nullptr, &count) + count);
  SHOW(cudaGraphAddMemcpyNodeToSymbol(&node, graph, tails, count, offset, &by, sizeof by, 0, cudaMemcpyHostToDevice));
  SHOW(cudaStreamUpdateCaptureDependencies(s, &node, nullptr, 1, cudaStreamSetCaptureDependencies));
  SHOW(cudaStreamEndCapture(s, &graph) + shape(graph));
  SHOW(cudaStreamBeginCaptureToGraph(t, graph, &node, nullptr, 1, cudaStreamCaptureModeGlobal));
  shift<<<1, 4, 0, t>>>(a);
  SHOW(cudaStreamEndCapture(t, &graph) + shape(graph));
  CUgraphExec driven;
  SHOW(cuGraphInstantiate(&driven, graph, 0));
  SHOW(cuGraphLaunch(driven, s));
  SHOW(first(a));
}

int main() {
  for (int** p : {&a, &b, &c}) cudaMalloc(p, 16), cudaMemset(*p, 0, 16);
  cudaMallocHost(&host, 16);
  for (int i = 0; i < 4; i++) host[i] = i;
  cudaStreamCreate(&s), cudaStreamCreate(&t);
  cudaEventCreate(&e), cudaEventCreate(&f);
  refusals();
  capturing();
  building();
  allocating();
  mixing();
}
