"""Kernels' attributes, modules, graphs, pools and two devices.

A line that ends in `// <- KIND` must have that finding, and no other line may have a warning or an error.
"""

import json
import re
import unittest
from pathlib import Path

from program import ProgramTest, pitchlab

MEASURED = Path(__file__).resolve().parents[1] / "programs/measured"

LAUNCHES = r"""
#include <cstdio>
__global__ void last(int* v, int n) {
  extern __shared__ int cells[];
  cells[n - 1] = n;
  v[blockIdx.x] = cells[n - 1];
}
int main() {
  int *v, n = 20000;
  cudaMallocManaged(&v, 2 * sizeof(int));
  last<<<1, 1, n * sizeof(int)>>>(v, n);  // <- bad-launch
  cudaFuncSetAttribute(last, cudaFuncAttributeMaxDynamicSharedMemorySize, n * sizeof(int));
  void* arguments[] = {&v, &n};
  cudaLaunchCooperativeKernel((void*)last, 265, 1, arguments, n * sizeof(int));  // <- bad-launch
  cudaLaunchCooperativeKernel((void*)last, 2, 1, arguments, n * sizeof(int));
  cudaDeviceSynchronize();
  printf("%d\n", v[1]);
}
"""

GRAPHS = r"""
#include <cstdio>
#include <cstdlib>
__global__ void set(int* v, int to) { v[threadIdx.x] = to; }
__global__ void sum(const int* a, const int* b, int* c) { c[threadIdx.x] = a[threadIdx.x] + b[threadIdx.x]; }
void show(void* data) { printf("%d\n", *(int*)data); }
cudaStream_t s, t, u;
cudaEvent_t forked, joined;
cudaGraphExec_t ready;
void branchOff() {
  cudaStreamBeginCapture(s, cudaStreamCaptureModeGlobal);
  cudaEventRecord(forked, s);
  cudaStreamWaitEvent(t, forked);
}
void join() { cudaEventRecord(joined, t), cudaStreamWaitEvent(s, joined); }
void finish() {
  cudaGraph_t graph;
  cudaStreamEndCapture(s, &graph);
  cudaGraphInstantiate(&ready, graph);
}
int main() {
  int *a, *b, *c, *scratch, *host, plain[4];
  for (int** p : {&a, &b, &c}) cudaMalloc(p, 4 * sizeof(int));
  cudaMallocHost(&host, 4 * sizeof(int));
  cudaStreamCreate(&s), cudaStreamCreate(&t), cudaStreamCreate(&u);
  cudaEventCreate(&forked), cudaEventCreate(&joined);

  // All is ordered here, also from one launch to the next in another stream.
  branchOff();
  cudaMallocAsync(&scratch, 4 * sizeof(int), s);
  set<<<1, 4, 0, s>>>(scratch, 1);
  set<<<1, 4, 0, t>>>(b, 2);
  join();
  sum<<<1, 4, 0, s>>>(scratch, b, c);
  cudaFreeAsync(scratch, s);
  cudaMemcpyAsync(host, c, 4 * sizeof(int), cudaMemcpyDeviceToHost, s);
  cudaLaunchHostFunc(s, show, host);
  finish();
  for (cudaStream_t stream : {s, u, t}) cudaGraphLaunch(ready, stream);
  cudaStreamSynchronize(t);
  printf("%d\n", host[3]);

  // A copy to pageable memory orders nothing in a graph.
  branchOff();
  set<<<1, 4, 0, s>>>(a, 3);
  cudaMemcpyAsync(plain, a, sizeof plain, cudaMemcpyDeviceToHost, s);
  sum<<<1, 4, 0, t>>>(a, b, c);  // <- missing-sync
  join();
  cudaMemcpyAsync(host, c, 4 * sizeof(int), cudaMemcpyDeviceToHost, s);
  finish();
  cudaGraphLaunch(ready, s);
  printf("%d\n", host[0]);  // <- missing-sync
  cudaDeviceSynchronize();

  cudaStreamBeginCapture(s, cudaStreamCaptureModeGlobal);
  set<<<1, 4, 0, s>>>(a, 4);  // <- missing-sync
  finish();
  set<<<1, 4, 0, u>>>(a, 5);
  cudaGraphLaunch(ready, s);
  cudaDeviceSynchronize();

  cudaGraph_t graph;
  cudaStreamBeginCapture(s, cudaStreamCaptureModeGlobal);
  cudaMemset(a, 0, 4 * sizeof(int));  // <- bad-argument
  cudaStreamEndCapture(s, &graph);  // <- bad-argument
}
"""

DEVICES = r"""
#include <cstdio>
#include <thread>
__device__ int unused;
__global__ void set(int* v, int to) { v[threadIdx.x] = to; }
__global__ void copy(const int* from, int* to) {
  to[threadIdx.x] = from[threadIdx.x];  // far <- wrong-device
}
int main(int count, char**) {
  int *v[2], *both, devices, device, can, host[4];
  cudaStream_t stream[2];
  cudaEvent_t done[2];
  cudaGetDeviceCount(&devices);
  cudaMallocManaged(&both, sizeof host);
  for (int i = 0; i < devices; i++) {
    cudaSetDevice(i);
    cudaMalloc(&v[i], sizeof host);
    cudaStreamCreate(&stream[i]), cudaEventCreate(&done[i]);
    set<<<1, 4>>>(v[i], 10 + i);
  }
  std::thread([&] { cudaGetDevice(&device); }).join();
  cudaPointerAttributes attributes;
  cudaPointerGetAttributes(&attributes, v[1]);
  cudaDeviceCanAccessPeer(&can, 1, 0);
  printf("%d %d %d %d\n", devices, device, attributes.device, can);

  // A copy between the two waits for both.
  cudaMemcpyPeer(v[1], 1, v[0], 0, sizeof host);
  copy<<<1, 4, 0, stream[1]>>>(v[1], both);
  cudaDeviceSynchronize();
  printf("%d\n", both[0]);
  set<<<1, 4, 0, stream[0]>>>(v[1], 0);  // <- wrong-device
  cudaEventRecord(done[0], stream[1]);  // <- wrong-device
  if (count > 1) copy<<<1, 4>>>(v[0], v[1]);
  printf("%d ", cudaDeviceEnablePeerAccess(0, 0));
  printf("%d\n", cudaDeviceEnablePeerAccess(0, 0));  // <- bad-argument

  cudaSetDevice(0);
  set<<<1, 4>>>(v[0], 20);
  cudaEventRecord(done[0]);
  cudaSetDevice(1);
  cudaStreamWaitEvent(0, done[0]);
  copy<<<1, 4>>>(v[0], v[1]);
  cudaMemcpy(host, v[1], sizeof host, cudaMemcpyDeviceToHost);
  printf("%d\n", host[3]);

  // Waiting for one device does not wait for the other.
  cudaSetDevice(0);
  set<<<1, 4>>>(v[0], 30);
  cudaSetDevice(1);
  cudaDeviceSynchronize();
  copy<<<1, 4>>>(v[0], v[1]);  // <- missing-sync
  cudaDeviceSynchronize();
}
"""

CALLBACKS = r"""
#include <cstdio>
#include <thread>
__global__ void set(int* v, int to) { *v = to; }
int* v;
std::thread follower;
void start(void*) { follower = std::thread([] { printf("%d ", v[0]); }); }
void idle(void*) {}
int main() {
  cudaMallocManaged(&v, sizeof(int));
  cudaStream_t stream;
  cudaStreamCreate(&stream);
  set<<<1, 1, 0, stream>>>(v, 1);
  cudaLaunchHostFunc(stream, start, nullptr);
  follower.join();
  printf("%d ", v[0]);
  set<<<1, 1, 0, stream>>>(v, 2);
  cudaLaunchHostFunc(stream, idle, nullptr);
  std::thread([] { printf("%d", v[0]); }).join();  // <- missing-sync
}
"""

COUNTING = r"""
#include <cstdio>
int main() {
  int count, can;
  cudaGetDeviceCount(&count);
  for (int i = 0; i < count; i++) cudaSetDevice(i), cudaDeviceCanAccessPeer(&can, i, 0);
#ifdef NEEDS_TWO
  if (count NEEDS_TWO) return 1;
#endif
  printf("%d", count);
}
"""

LOADER = r"""
#include <cuda.h>
#include <cstdio>
int main(int, char** words) {
  CUcontext context;
  CUmodule module;
  CUfunction function;
  CUdeviceptr data, calls;
  cuInit(0);
  cuCtxCreate(&context, nullptr, 0, 0);
  int host[4] = {1, 2, 3, 4}, count = 0;
  cuMemAlloc(&data, sizeof host);
  cuMemcpyHtoD(data, host, sizeof host);
  cuModuleLoad(&module, words[1]);
  cuModuleGetFunction(&function, module, "twice");
  cuModuleGetGlobal(&calls, nullptr, module, "calls");
  void* arguments[] = {&data};
  cuLaunchKernel(function, 1, 1, 1, 4, 1, 1, 0, 0, arguments, nullptr);
  cuMemcpyDtoH(host, data, sizeof host);
  cuMemcpyDtoH(&count, calls, sizeof count);
  printf("%d %d\n", host[3], count);
  cuLaunchKernel(function, 1, 1, 1, 5, 1, 1, 0, 0, arguments, nullptr);  // <- no-bounds-check
}
"""

LOADED = """
__device__ int calls = 100;
extern "C" __global__ void twice(int* v) { v[threadIdx.x] *= 2, atomicAdd(&calls, 1); }
"""


class HostApi(ProgramTest):
    def run_and_replay(self, path, *options):
        """The saved scene must have the same findings."""
        saved = self.folder / "saved.json"
        result = json.loads(pitchlab("run", "--json", path, "-o", saved, *options).stdout)
        replayed = json.loads(pitchlab("run", "--json", saved).stdout)
        self.assertEqual([each["message"] for each in replayed["findings"]], self.messages_of(result))
        return result

    def messages_of(self, result):
        return [each["message"] for each in result["findings"]]

    def found_in(self, result):
        return [(each["kind"], each.get("line")) for each in result["findings"] if each["severity"] != "note"]

    def check(self, source, *options):
        result = self.run_and_replay(self.write(source), *options)
        tags = [(re.search(r"// <- (\S+)", line), number) for number, line in enumerate(source.split("\n"), 1)]
        self.assertCountEqual(self.found_in(result), [(tag[1], line) for tag, line in tags if tag], result["findings"])
        return result["stdout"], "\n".join(self.messages_of(result))

    def test_calls_answer_as_on_a_gpu(self):
        for name in ["functions", "modules", "graphs", "pools"]:
            with self.subTest(name):
                saved = self.folder / "saved.json"
                run = pitchlab("run", "--json", MEASURED / f"{name}.cu", "-o", saved, PITCHLAB_DEVICES="1")
                result = json.loads(run.stdout)
                self.assertEqual(result["stdout"].splitlines(), (MEASURED / f"{name}.txt").read_text().splitlines())
                replayed = json.loads(pitchlab("run", "--json", saved).stdout)
                self.assertEqual(self.messages_of(replayed), self.messages_of(result))

    def test_a_launch_may_be_cooperative_and_opt_in_to_shared_memory(self):
        printed, said = self.check(LAUNCHES)
        self.assertEqual(printed, "20000\n")
        self.assertIn("cudaFuncSetAttribute(last, cudaFuncAttributeMaxDynamicSharedMemorySize, 80000)", said)
        self.assertIn("all its 265 blocks on the device at once, and 264 fit", said)

    def test_a_graph_orders_by_its_edges_alone(self):
        printed, said = self.check(GRAPHS)
        self.assertEqual(printed.split(), ["3", "3", "3", "3", "5"])
        self.assertIn("No edges of the graph lead from the one to the other", said)
        self.assertIn("The host does not wait for cudaGraphLaunch", said)
        # Not before the captured line, where it would spoil the capture.
        launch = GRAPHS.split("\n").index("  set<<<1, 4, 0, u>>>(a, 5);") + 2
        self.assertIn(f"Put cudaDeviceSynchronize() before line {launch}", said)
        self.assertIn("It uses the default stream", said)

    def test_only_a_thread_that_a_host_function_starts_comes_after_its_stream(self):
        self.assertEqual(self.check(CALLBACKS)[0], "1 1 2")

    def test_two_devices_have_their_own_memory_streams_and_order(self):
        printed, said = self.check(DEVICES)
        self.assertEqual(printed.splitlines(), ["2 0 1 1", "10", "0 704", "20"])
        self.assertIn("stream[0] was made on device 0, and the current device is 1", said)
        self.assertIn("cudaSetDevice(0); cudaDeviceSynchronize(); cudaSetDevice(1)", said)

    def test_a_kernel_needs_peer_access_for_the_other_devices_memory(self):
        result = self.run_and_replay(self.write(DEVICES), "--arg", "far")
        self.assertIn(("wrong-device", 7), self.found_in(result))

    def test_a_program_sees_one_device_unless_it_wants_two(self):
        def count(source, **variables):
            return json.loads(pitchlab("run", "--json", self.write(source), **variables).stdout)

        self.assertEqual(count(COUNTING)["stdout"], "1")
        self.assertEqual(count(COUNTING, PITCHLAB_DEVICES="2")["stdout"], "2")
        self.assertEqual(count("#define NEEDS_TWO\n" + COUNTING.replace("count NEEDS_TWO", "count < 2"))["stdout"], "2")
        self.assertIn("must be 1 or 2", self.messages_of(count(COUNTING, PITCHLAB_DEVICES="3"))[0])

    def test_a_module_comes_from_a_file_and_needs_ptx(self):
        def built(name, *flags):
            path = self.folder / name
            self.assertEqual(pitchlab("nvcc", *flags, self.write(LOADED, "loaded.cu"), "-o", path).returncode, 0)
            return path

        fatbin = built("loaded.fatbin", "-fatbin")
        self.assertEqual(self.check(LOADER, "--arg", fatbin)[0], "8 104\n")
        cubin = self.folder / "loaded.cubin"
        cubin.write_bytes(b"\x7fELF" + bytes(60))
        result = self.run_and_replay(self.write(LOADER), "--arg", cubin)
        self.assertEqual(result["program"]["ending"], "not-modelled")
        self.assertIn("machine code without PTX", self.messages_of(result)[0])


if __name__ == "__main__":
    unittest.main()
