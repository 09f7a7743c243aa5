// Cooperative groups within a block, and libcu++'s atomics, barriers and asynchronous copies.
#include <cooperative_groups.h>
#include <cooperative_groups/memcpy_async.h>
#include <cooperative_groups/reduce.h>
#include <cooperative_groups/scan.h>
#include <cuda_pipeline.h>

#include <cstdio>
#include <cuda/atomic>
#include <cuda/barrier>
#include <cuda/pipeline>
#include <cuda/semaphore>
namespace cg = cooperative_groups;

constexpr int kThreads = 128, kRounds = 4, kCount = kThreads * kRounds;
using Barrier = cuda::barrier<cuda::thread_scope_block>;

__global__ void tiles(const int* in, int* out) {
  const auto block = cg::this_thread_block();
  const auto eight = cg::tiled_partition<8>(block);
  const auto warp = cg::tiled_partition<32>(block);
  const auto wide = cg::tiled_partition<64>(block);
  const int v = in[threadIdx.x];
  int sum = cg::reduce(eight, v, cg::plus<int>()) + cg::inclusive_scan(warp, v) + cg::exclusive_scan(eight, v);
  sum += int(cg::reduce(warp, float(v), cg::greater<float>())) + eight.shfl_down(v, 1) + eight.ballot(v & 1);
  sum += cg::reduce(wide, v, cg::plus<int>()) + cg::inclusive_scan(wide, v) + wide.shfl(v, 40);
  wide.sync();
  const auto odd = cg::binary_partition(warp, v & 1);
  sum += cg::reduce(odd, v, cg::less<int>()) + cg::labeled_partition(warp, v % 3).size() +
         cg::inclusive_scan(odd, float(v));
  sum += cg::invoke_one_broadcast(warp, [&] { return 5; });
  out[threadIdx.x] = sum;
}

__global__ void coalesced(const int* in, int* out) {
  __shared__ int count;
  if (threadIdx.x == 0) count = 0;
  __syncthreads();
  if (in[threadIdx.x] % 3 == 0) {
    const auto active = cg::coalesced_threads();
    const float sum = cg::reduce(active, 1.0f, cg::plus<float>());
    if (active.thread_rank() == 0) atomicAdd(&count, int(sum));
  }
  __syncthreads();
  out[threadIdx.x] = count;
}

__global__ void groupCopy(const int* in, int* out) {
  __shared__ alignas(16) int tile[kThreads];
  const auto block = cg::this_thread_block();
  int sum = 0;
  for (int round = 0; round < kRounds; round++) {
    cg::memcpy_async(block, tile, in + round * kThreads, sizeof tile);
    cg::wait(block);
    sum += tile[kThreads - 1 - threadIdx.x];
    block.sync();
  }
  out[threadIdx.x] = sum;
}

__global__ void barrierCopy(const int* in, int* out) {
  __shared__ alignas(16) int tile[kThreads];
  __shared__ Barrier barrier;
  const auto block = cg::this_thread_block();
  if (threadIdx.x == 0) init(&barrier, kThreads);
  block.sync();
  int sum = 0;
  for (int round = 0; round < kRounds; round++) {
    if (round % 2 == 0)
      cuda::memcpy_async(block, tile, in + round * kThreads, sizeof tile, barrier);
    else
      cuda::memcpy_async(block, tile, in + round * kThreads, cuda::aligned_size_t<16>(sizeof tile), barrier);
    barrier.arrive_and_wait();
    sum += tile[kThreads - 1 - threadIdx.x];
    barrier.wait(barrier.arrive());
  }
  out[threadIdx.x] = sum;
}

__global__ void pipelined(const int* in, int* out) {
  __shared__ alignas(16) int tiles[2][kThreads];
  __shared__ cuda::pipeline_shared_state<cuda::thread_scope_block, 2> state;
  const auto block = cg::this_thread_block();
  auto pipeline = cuda::make_pipeline(block, &state);
  int sum = 0;
  for (int round = 0, fetched = 0; round < kRounds; round++) {
    for (; fetched < kRounds && fetched < round + 2; fetched++) {
      pipeline.producer_acquire();
      cuda::memcpy_async(block, tiles[fetched % 2], in + fetched * kThreads, sizeof tiles[0], pipeline);
      pipeline.producer_commit();
    }
    pipeline.consumer_wait();
    sum += tiles[round % 2][kThreads - 1 - threadIdx.x];
    pipeline.consumer_release();
  }
  out[threadIdx.x] = sum;
}

__global__ void primitives(const int* in, int* out) {
  __shared__ int4 tile[kThreads];
  __pipeline_memcpy_async(&tile[threadIdx.x], in + 4 * threadIdx.x, 16, 4);
  __pipeline_commit();
  __pipeline_wait_prior(0);
  __syncthreads();
  const int4 v = tile[kThreads - 1 - threadIdx.x];
  out[threadIdx.x] = v.x + v.z + v.w;
}

__device__ cuda::binary_semaphore<cuda::thread_scope_device> lock(1);
__device__ int guarded;

__global__ void atomics(const int* in, int* out) {
  __shared__ cuda::atomic<int, cuda::thread_scope_block> ready;
  __shared__ int message;
  __shared__ float total;
  __shared__ unsigned short narrow[2];
  if (threadIdx.x == 0) ready.store(0, cuda::memory_order_relaxed), total = 0, narrow[0] = narrow[1] = 0;
  __syncthreads();
  if (threadIdx.x == kThreads - 1) {
    message = in[9];
    ready.store(1, cuda::memory_order_release);
  }
  ready.wait(0, cuda::memory_order_acquire);
  const int heard = message;
  cuda::atomic_ref<float, cuda::thread_scope_block>(total).fetch_add(0.5f);
  cuda::atomic_ref<unsigned short, cuda::thread_scope_block>(narrow[1])++;
  if (threadIdx.x % 32 == 0) {
    lock.acquire();
    guarded++;
    lock.release();
  }
  __syncthreads();
  out[threadIdx.x] = heard + int(total) + narrow[1] + guarded;
}

int main() {
  int *in, *out;
  cudaMallocManaged(&in, kCount * sizeof(int));
  cudaMallocManaged(&out, kThreads * sizeof(int));
  for (int i = 0; i < kCount; i++) in[i] = i * 37 % 101;
  for (auto kernel : {tiles, coalesced, groupCopy, barrierCopy, pipelined, primitives, atomics}) {
    kernel<<<1, kThreads>>>(in, out);
    const cudaError_t status = cudaDeviceSynchronize();
    unsigned digest = 0;
    for (int i = 0; i < kThreads; i++) digest = digest * 31 + out[i];
    printf("%s %d %08x\n", cudaGetErrorName(status), out[0], digest);
  }
}
