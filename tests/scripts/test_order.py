"""The order in running programs: host accesses, queries, host functions and threads.

A line tagged `// <- CASE` is where that case's missing-sync belongs, and every other case is right.
"""

import json
import re
import unittest

from program import ProgramTest, pitchlab

START = """#include <cstdio>
#include <cstring>
#include <cuda.h>
#include <mutex>
#include <thread>
__managed__ int total;
__global__ void count() { total++; }
__global__ void fill(int* v, int value) { v[threadIdx.x] = value; }
template <typename F> __global__ void each(F f) { f(threadIdx.x); }
__global__ void addAll(int* v) { atomicAdd_system(v, 1); }
__global__ void addOwn(int* v) { atomicAdd(v, 1); }
__global__ void greet() { printf("hello\\n"); }
int* pinned;
int* managed;
int* device;
cudaStream_t streams[2];
cudaEvent_t start, stop;
int seen;
void look(void* at) {
  seen = *(int*)at;  // <- lookEarly
}
void prepare(void* at) { *(int*)at = 7; }
"""

# Each is a function of the program.
CASES = {
    "readEarly": """fill<<<1, 4, 0, streams[1]>>>(managed, 1);
        seen = managed[2];  // <- readEarly""",
    "readAfterLambda": """int* cells = managed; each<<<1, 4>>>([=] __device__(int i) { cells[i] = i; });
        seen = managed[1];  // <- readAfterLambda""",
    "addTogether": "*managed = 0; addAll<<<1, 4>>>(managed); __sync_fetch_and_add(managed, 1);",
    "addWithoutSystemScope": """*managed = 0; addOwn<<<1, 4>>>(managed);
        __sync_fetch_and_add(managed, 1);  // <- addWithoutSystemScope""",
    "readSystemSumEarly": """*managed = 0; addAll<<<1, 4>>>(managed);
        seen = *managed;  // <- readSystemSumEarly""",
    "readBeside": "fill<<<1, 4, 0, streams[1]>>>(managed, 1); managed[4] = 3; seen = managed[4];",
    "readWhileCopiedFrom": "cudaMemcpyAsync(device, pinned, 16, cudaMemcpyDefault, streams[0]); seen = pinned[0];",
    "refillEarly": """cudaMemcpyAsync(device, pinned, 16, cudaMemcpyDefault, streams[0]);
        memset(pinned, 1, seen + 16);  // <- refillEarly""",
    "ignoreQuery": """fill<<<1, 4, 0, streams[0]>>>(managed, 1); cudaStreamQuery(streams[0]);
        seen = managed[0];  // <- ignoreQuery""",
    "pollStream": """fill<<<1, 4, 0, streams[0]>>>(managed, 1);
        while (cudaStreamQuery(streams[0]) == cudaErrorNotReady) {}
        seen = managed[0] + cudaGetLastError(); printf("polled %d\\n", seen);""",
    "pollEvent": """fill<<<1, 4>>>(managed, 1); cudaEventRecord(stop);
        while (cudaEventQuery(stop) != cudaSuccess) {}
        seen = managed[0];""",
    "timeEarly": """float ms; cudaEventRecord(start); fill<<<1, 4>>>(device, 1); cudaEventRecord(stop);
        cudaEventElapsedTime(&ms, start, stop);  // <- timeEarly""",
    "lookInTurn": """fill<<<1, 4, 0, streams[0]>>>(managed, 5); cudaLaunchHostFunc(streams[0], look, managed);
        cudaStreamSynchronize(streams[0]); printf("looked %d\\n", seen);""",
    "lookEarly": "fill<<<1, 4, 0, streams[0]>>>(managed, 5); cudaLaunchHostFunc(streams[1], look, managed);",
    "sendBeforePrepared": """cudaLaunchHostFunc(streams[0], prepare, pinned);
        cudaMemcpyAsync(device, pinned, 16, cudaMemcpyDefault, streams[1]);  // <- sendBeforePrepared""",
    "joinWithoutWaiting": """std::thread([] { fill<<<1, 4, 0, cudaStreamPerThread>>>(managed, 1); }).join();
        seen = managed[0];  // <- joinWithoutWaiting""",
    "joinAfterWaiting": """std::thread([] {
          fill<<<1, 4, 0, cudaStreamPerThread>>>(managed, 1); cudaStreamSynchronize(cudaStreamPerThread);
        }).join();
        seen = managed[0];""",
    "takeTurns": """static std::mutex mutex;
        auto work = [] {
          std::lock_guard<std::mutex> lock(mutex);
          fill<<<1, 4, 0, cudaStreamPerThread>>>(device, 1); cudaStreamSynchronize(cudaStreamPerThread);
        };
        std::thread one(work), other(work); one.join(); other.join();""",
    "poolInTurn": """int* cells; cudaMallocAsync(&cells, 16, streams[0]); fill<<<1, 4, 0, streams[0]>>>(cells, 1);
        cudaFreeAsync(cells, streams[0]);""",
    "useBeforeAllocated": """int* early; cudaMallocAsync(&early, 16, streams[0]);
        fill<<<1, 4, 0, streams[1]>>>(early, 1);  // <- useBeforeAllocated""",
    "freeInUse": """int* busy; cudaMallocAsync(&busy, 16, streams[0]); fill<<<1, 4, 0, streams[0]>>>(busy, 1);
        cudaFreeAsync(busy, streams[1]);  // <- freeInUse""",
    "relyOnFree": """int* spare; cudaMallocAsync(&spare, 16, streams[0]); fill<<<1, 4, 0, streams[0]>>>(managed, 1);
        cudaFreeAsync(spare, streams[0]);
        seen = managed[0];  // <- relyOnFree""",
    "relyOnDestroy": """cudaStream_t brief; cudaStreamCreate(&brief); fill<<<1, 4, 0, brief>>>(managed, 1);
        cudaStreamDestroy(brief);
        seen = managed[0];  // <- relyOnDestroy""",
    "streamOfOtherThread": """std::thread([] {
          cudaStream_t own; cudaStreamCreate(&own); count<<<1, 1, 0, own>>>();
        }).join();
        seen = total;  // <- streamOfOtherThread""",
    "readEarlyInDriverApi": """cuMemcpyDtoHAsync(pinned, (CUdeviceptr)device, 16, streams[0]);
        seen = pinned[0];  // <- readEarlyInDriverApi""",
    "passMemset": """cudaStream_t apart; cudaStreamCreateWithFlags(&apart, cudaStreamNonBlocking);
        cudaMemset(device, 0, 16);
        fill<<<1, 4, 0, apart>>>(device, 1);  // <- passMemset""",
    "badFlags": """cudaStream_t stream; cudaEvent_t event;
        printf("flags %d %d\\n", cudaStreamCreateWithFlags(&stream, 8), cudaEventCreateWithFlags(&event, 64));""",
    "endEarly": "greet<<<1, 1>>>();  // <- endEarly",
}

MAIN = """int main() {
  cudaMallocHost(&pinned, 32); cudaMallocManaged(&managed, 32); cudaMalloc(&device, 32);
  memset(pinned, 0, 32); memset(managed, 0, 32);
  for (int i = 0; i < 2; i++) cudaStreamCreate(&streams[i]);
  cudaEventCreate(&start); cudaEventCreate(&stop);
"""


def program():
    functions = "".join(f"void {name}() {{\n{body}\n}}\n" for name, body in CASES.items())
    return (
        START + functions + MAIN + "".join(f"cudaDeviceSynchronize(); seen = 0; {name}();\n" for name in CASES) + "}\n"
    )


def missing_syncs(result):
    return {finding["line"]: finding["message"] for finding in result["findings"] if finding["kind"] == "missing-sync"}


class Order(ProgramTest):
    def test_each_missing_sync_is_found_on_its_line_and_saved(self):
        tags = {
            tag[1]: n for n, line in enumerate(program().splitlines(), 1) if (tag := re.search(r"// <- (\w+)", line))
        }
        saved = self.folder / "saved.json"
        result = json.loads(pitchlab("run", "--json", self.write(program()), "-o", saved).stdout)
        found = missing_syncs(result)
        self.assertCountEqual(found, tags.values())
        self.assertEqual(result["stdout"], "polled 1\nlooked 5\nflags 1 1\n")
        line = tags["readEarly"]
        self.assertEqual(
            found[line],
            f"These two can happen in either order: fill (line {line - 1}, in streams[1]) writes managed[2], and the "
            f"host (line {line}) reads it. The host does not wait for fill. Put cudaStreamSynchronize(streams[1]) "
            f"before line {line}.",
        )
        for case, text in (
            ("freeInUse", "in streams[1]) frees it"),
            ("timeEarly", "Put cudaEventSynchronize(stop) before"),
            ("endEarly", "Put cudaDeviceSynchronize() before the program's end"),
            ("relyOnDestroy", "Put cudaDeviceSynchronize() before"),
            ("streamOfOtherThread", "Put cudaDeviceSynchronize() before"),
            ("streamOfOtherThread", "writes total, and"),
            ("readEarlyInDriverApi", "Put cuStreamSynchronize(streams[0]) before"),
            ("passMemset", "The host does not wait for cudaMemset. The default stream and a non-blocking"),
        ):
            self.assertIn(text, found[tags[case]])
        self.assertEqual(missing_syncs(json.loads(pitchlab("run", "--json", saved).stdout)), found)

    def test_a_reset_gives_symbols_their_first_values(self):
        source = self.write("""#include <cstdio>
            __device__ int counter = 3;
            __global__ void count() { counter++; }
            int value() { int v; cudaMemcpyFromSymbol(&v, counter, sizeof v); return v; }
            int main() { count<<<1, 1>>>(); printf("%d ", value()); cudaDeviceReset(); printf("%d", value()); }""")
        self.assertEqual(json.loads(pitchlab("run", "--json", source).stdout)["stdout"], "4 3")


if __name__ == "__main__":
    unittest.main()
