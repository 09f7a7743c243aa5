"""Programs fail where a GPU fails, and their host code's mistakes with memory are named.

A line that ends in `// <- KIND` must have that finding, and no other line may have a warning or an error. A mistake
that ends the run is chosen by an argument, and tagged `// CASE <- KIND`.
"""

import json
import re
import unittest

from program import ProgramTest, pitchlab

OVERRUNS = r"""
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <string>
#include <vector>
int main(int count, char** words) {
  const std::string which = count > 1 ? words[1] : "";
  const int n = 10, rows = 2, columns = 3;
  float sum = 0, *managed;
  float* heap = (float*)malloc(n * sizeof(float));
  for (int i = 0; i <= n; i++) heap[i] = i;  // <- out-of-bounds
  sum += heap[-1];  // <- out-of-bounds
  char* odd = new char[5];
  odd[4] = 1;
  odd[5] = 1;  // <- out-of-bounds
  std::vector<int> numbers(n);
  memset(numbers.data(), 0, 11 * sizeof(int));  // <- out-of-bounds
  short* image = (short*)malloc(rows * columns);  // <- size-in-elements
  for (int y = 0; y < rows; y++)
    for (int x = 0; x < columns; x++) image[y * columns + x] = 0;
  const int bytes = n * sizeof(short);
  short* counted = (short*)malloc(bytes);
  for (int i = 0; i < bytes; i++) counted[i] = 0;  // <- out-of-bounds
  cudaMallocManaged(&managed, n * sizeof(float));
  managed[n] = 1;  // <- out-of-bounds
  int* pinned;
  cudaMallocHost(&pinned, n);  // <- size-in-elements
  memcpy(pinned, numbers.data(), n * sizeof(int));
  printf("went on\n");

  if (which == "far") memset(heap, 0, 1 << 20);  // far <- out-of-bounds
  if (which == "freed") cudaFree(managed);
  if (which == "freed") sum += managed[2];  // freed <- use-after-free
  int* own = (int*)malloc(64);
  cudaHostRegister(own, 64, 0);
  cudaDeviceReset();
  own[0] = 1;
  if (which == "reset") pinned[1] = 1;  // reset <- use-after-free
  free(own);
}
"""

OWNERS = r"""
#include <cstdio>
#include <memory>
#include <utility>
#include <vector>
template <int Case> struct Array {
  int* data = nullptr;
  explicit Array(int n) { cudaMalloc(&data, n * sizeof(int)); }
  ~Array() { cudaFree(data); }
};
struct Model { Array<0> weights{4}; };
struct Host {
  int* cells = new int[4]();
  ~Host() { delete[] cells; }  // <- shallow-copy
};
struct Moved {
  int* data = nullptr;
  Moved() { cudaMalloc(&data, 16); }
  Moved(Moved&& other) noexcept : data(std::exchange(other.data, nullptr)) {}
  ~Moved() { cudaFree(data); }
};
struct Managed {
  int* data;
  Managed() { cudaMallocManaged(&data, 16); }
  ~Managed() { cudaFree(data); }
};
__global__ void fill(Array<1> a) { a.data[threadIdx.x] = 1; }
__global__ void clear(int* data) { data[threadIdx.x] = 0; }
void look(Model) {}
void look(Managed) {}
int main() {
  {
    Array<1> values(4);
    fill<<<1, 4>>>(values);  // <- shallow-copy
    clear<<<1, 4>>>(values.data);
  }
  {
    Model model;
    look(model);  // <- shallow-copy
    cudaMemset(model.weights.data, 0, 16);
  }
  {
    Array<2> first(4), second(4);
    second = first;  // <- shallow-copy
  }
  {
    Array<3> grown(4);
    grown = Array<3>(8);  // <- shallow-copy
  }
  {
    std::vector<Array<4>> layers;
    layers.emplace_back(4);
    layers.emplace_back(4);  // <- shallow-copy
  }
  {
    std::vector<Array<5>> layers;
    layers.push_back(Array<5>(4));  // <- shallow-copy
  }
  {
    Host original;
    Host copy = original;
  }
  {
    std::vector<Moved> layers;
    for (int i = 0; i < 3; i++) layers.emplace_back();
    auto shared = std::make_shared<Array<6>>(4);
    { auto again = shared; }
    clear<<<1, 4>>>(shared->data);
  }
  int* kept;
  { Array<7> brief(4); kept = brief.data; }
  cudaMemset(kept, 0, 16);  // <- use-after-free
  Managed results;
  look(results);  // <- shallow-copy
  printf("%d\n", results.data[0]);
}
"""

DEVICE = r"""
#include <cstdio>
#include <cstdlib>
#include <cuda.h>
#include <thread>
#define SHOW(call) printf("%d ", (int)(call))
template <int N> __device__ void stir(float* p, int rounds) {
  float a[N];
#pragma unroll
  for (int i = 0; i < N; i++) a[i] = p[i];
  for (int r = 0; r < rounds; r++) {
#pragma unroll
    for (int i = 0; i < N; i++) a[i] = a[i] * a[(i + 1) % N] + 1;
  }
#pragma unroll
  for (int i = 0; i < N; i++) if (threadIdx.x == 0) p[N + i] = a[i];
}
__global__ void greedy(float* p, int rounds) { stir<90>(p, rounds); }
__global__ void __launch_bounds__(1024) bounded(float* p, int rounds) { stir<90>(p, rounds); }
__global__ void architecture(int* p) {
#ifdef __CUDA_ARCH__
  *p = __CUDA_ARCH__;
#endif
}
__global__ void reduce(int* p) {
  const int x = (int)threadIdx.x - 3;
  const int all[] = {__reduce_add_sync(~0u, x), __reduce_min_sync(~0u, x), __reduce_max_sync(~0u, x),
                     (int)__reduce_min_sync(~0u, (unsigned)x), (int)__reduce_max_sync(~0u, (unsigned)x),
                     (int)__reduce_and_sync(~0u, x | 6), (int)__reduce_or_sync(~0u, x & 9),
                     (int)__reduce_xor_sync(~0u, x)};
  if (threadIdx.x < 8) p[threadIdx.x] = all[threadIdx.x];
}
int main() {
  void* q;
  int* pinned;
  cudaMallocHost(&pinned, 64);
  SHOW(cudaHostAlloc(&q, 64, 7));
  SHOW(cudaHostAlloc(&q, 64, 8));  // <- bad-argument
  SHOW(cudaMallocManaged(&q, 64, 2));
  SHOW(cudaMallocManaged(&q, 64, 0));  // <- bad-argument
  SHOW(cudaHostRegister(malloc(64), 64, 11));
  SHOW(cudaHostRegister(malloc(64), 64, 16));  // <- bad-argument
  SHOW(cudaHostGetDevicePointer(&q, pinned, 1));  // <- bad-argument
  SHOW(cudaSetDeviceFlags(cudaDeviceScheduleBlockingSync));
  SHOW(cudaSetDeviceFlags(0x100));  // <- bad-argument
  puts("");

  CUdeviceptr address;
  std::thread([&] {
    SHOW(cudaGetLastError());
    SHOW(cuMemAlloc(&address, 4));  // <- bad-argument
  }).join();
  SHOW(cudaGetLastError());
  puts("");

  float* p;
  cudaMalloc(&p, 1024);
  cudaMemset(p, 0, 1024);
  greedy<<<1, 1024>>>(p, 1);  // <- bad-launch
  SHOW(cudaGetLastError());
  greedy<<<1, 512>>>(p, 1);
  bounded<<<1, 1024>>>(p, 1);
  architecture<<<1, 1>>>(pinned);
  SHOW(cudaDeviceSynchronize());
  cudaDeviceProp d;
  cudaGetDeviceProperties(&d, 0);
  printf("%d %d.%d %d %d %d\n", *pinned, d.major, d.minor, d.maxSurface2D[1], d.maxTextureCubemap, d.clusterLaunch);
  reduce<<<1, 32>>>(pinned);
  cudaDeviceSynchronize();
  for (int i = 0; i < 8; i++) SHOW(pinned[i]);
  puts("");

  cudaStream_t stream;
  cudaStreamCreate(&stream);
  cudaDeviceSetLimit(cudaLimitStackSize, 4096);
  cudaDeviceReset();
  size_t limit;
  unsigned flags;
  cudaDeviceGetLimit(&limit, cudaLimitStackSize);
  cudaGetDeviceFlags(&flags);
  printf("%zu %u ", limit, flags);
  SHOW(cudaStreamDestroy(stream) != cudaSuccess);  // <- bad-argument
  SHOW(cudaFree(p));  // <- bad-free
}
"""

# On an H200 this went 16 calls deep with the usual limit, and 64 with 4096 bytes.
RECURSION = r"""
#include <cstdio>
#include <cstdlib>
__device__ __noinline__ int descend(volatile int* d, int i, int n) {
  volatile int a[8];
  for (int k = 0; k < 8; k++) a[k] = i + k;
  d[0] = i;
  d[i == 1 ? 1 : 2] = 0;
  __threadfence_system();
  if (i >= n) return a[i % 8];
  int r = descend(d, i + 1, n);  // <- stack-overflow
  return r * 3 + a[(i + r) & 7];
}
__global__ void start(volatile int* d, int n) { d[5] = descend(d, 1, n); }
int main(int, char** words) {
  int* d;
  cudaMalloc(&d, 64);
  if (atoi(words[1]) > 0) cudaDeviceSetLimit(cudaLimitStackSize, atoi(words[1]));
  int depth = 0;
  do start<<<1, 1>>>(d, ++depth);
  while (cudaDeviceSynchronize() == cudaSuccess);
  printf("%d %s", depth - 1, cudaGetErrorName(cudaGetLastError()));
}
"""


class Runtime(ProgramTest):
    def check(self, source, *arguments):
        """Runs the program, and then its saved scene, which must have the same findings."""
        saved = self.folder / "saved.json"
        words = [word for argument in arguments for word in ("--arg", argument)]
        # A scene keeps lines, so only a file whose last line ends gives the same diffs.
        result = json.loads(pitchlab("run", "--json", self.write(source + "\n"), "-o", saved, *words).stdout)
        tags = [(re.search(r"// (\w*) ?<- (\S+)", line), number) for number, line in enumerate(source.split("\n"), 1)]
        expected = [(tag[2], number) for tag, number in tags if tag and tag[1] in ("", *arguments)]
        found = [(each["kind"], each.get("line")) for each in result["findings"] if each["severity"] != "note"]
        self.assertCountEqual(found, expected, result["findings"])
        replayed = json.loads(pitchlab("run", "--json", saved).stdout)["findings"]
        # A saved scene names its files without their folder.
        self.assertEqual(replayed, json.loads(json.dumps(result["findings"]).replace(f"{self.folder}/", "")))
        return result

    def assert_says(self, result, *texts):
        messages = "\n".join(finding["message"] for finding in result["findings"])
        for text in texts:
            self.assertIn(text, messages)

    def test_small_overruns_are_named_and_a_far_one_stops_the_program(self):
        result = self.check(OVERRUNS, "far")
        self.assertEqual((result["stdout"], result["program"]["ending"]), ("went on\n", "overrun"))
        self.assert_says(result, "writes byte 40 of heap", "reads byte -4 of heap", "0 to 9", "sizeof(short)")

    def test_freed_memory_is_gone_from_the_host(self):
        self.assert_says(self.check(OVERRUNS, "freed"), "reads byte 8 of managed, which line 33 has freed")
        self.assert_says(self.check(OVERRUNS, "reset"), "writes byte 4 of pinned, which line 37 has freed")

    def test_an_index_outside_a_declared_array_is_named(self):
        result = self.check("""int table[4], after[4];
          int main(int count, char**) {
            float rows[2][3] = {}, varying[count + 2], sum = 0;
            for (int i = 0; i <= 4; i++) table[i] = i;  // <- out-of-bounds
            for (int y = 0; y < 3; y++) sum += rows[y][0];  // <- out-of-bounds
            sum += rows[1][count - 2];  // <- out-of-bounds
            sum += varying[count + 2];  // <- out-of-bounds
            for (int i = 0; i < 6; i++) sum += rows[0][i] + (&rows[0][0])[i];
            for (int* each = &table[0]; each != &table[4]; each++) sum += *each;
          }""")
        self.assert_says(
            result,
            "index 4 of table, where that index runs from 0 to 3",
            "index 2 of rows, where that index runs from 0 to 1",
            "index -1 of rows, where that index runs from 0 to 2",
            "index 3 of varying, where that index runs from 0 to 2",
        )

    def test_a_declared_array_is_not_told_to_count_bytes(self):
        self.check("""int main() {
            float small[16], *large;
            cudaMalloc(&large, 256);
            cudaMemset(large, 0, 256);
            cudaMemcpy(small, large, 256, cudaMemcpyDeviceToHost);  // <- out-of-bounds
          }""")

    def test_a_copied_owner_is_blamed_in_place_of_its_symptoms(self):
        result = self.check(OWNERS)
        self.assert_says(result, "values is passed by value", "first and second have the same pointer data", "Managed&")

    def test_the_device_refuses_what_a_gpu_refuses(self):
        lines = self.check(DEVICE)["stdout"].splitlines()
        self.assertEqual(lines[:3], ["0 1 0 1 0 1 1 0 1 ", "0 201 1 ", "701 0 900 9.0 65536 32768 1"])
        self.assertEqual(lines[3:], ["400 -3 28 0 -1 6 9 -32 ", "1024 8 1 1 "])

    def test_recursion_goes_as_deep_as_on_a_gpu(self):
        self.assertEqual(self.check(RECURSION, "0")["stdout"], "16 cudaErrorIllegalAddress")
        self.assertEqual(self.check(RECURSION, "4096")["stdout"], "64 cudaErrorIllegalAddress")

    def test_a_scene_has_the_same_registers_and_architecture(self):
        source = DEVICE[DEVICE.index("template") : DEVICE.index("int main")].splitlines()
        steps = [
            {"call": "cudaMalloc", "name": "d", "type": "float", "size": 1024},
            {"call": "cudaMalloc", "name": "arch", "type": "int", "size": 4},
            {"call": "launch", "kernel": "architecture", "grid": [1], "block": [1], "args": ["arch"]},
            {"call": "launch", "kernel": "greedy", "grid": [1], "block": [1024], "args": ["d", 1]},
        ]
        result = json.loads(pitchlab("run", "--json", self.scene(*steps, source=source)).stdout)
        self.assertEqual(result["steps"][-1]["status"], "cudaErrorLaunchOutOfResources")
        self.assertEqual(result["buffers"]["arch"]["bytes"], (900).to_bytes(4, "little").hex())


if __name__ == "__main__":
    unittest.main()
