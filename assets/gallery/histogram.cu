// Counts how often each value occurs, with atomic additions.
#include <cstdio>

const int N = 200;
const int BINS = 16;
const int BLOCK = 64;  // At least BINS.

// A block counts in shared memory first, so that few
// of its additions have to go to global memory.
__global__ void histogram(const int* in, int* bins, int n) {
  __shared__ int counts[BINS];
  int t = threadIdx.x;
  int i = blockIdx.x * BLOCK + t;
  if (t < BINS) counts[t] = 0;
  __syncthreads();
  if (i < n) atomicAdd(&counts[in[i]], 1);
  __syncthreads();
  if (t < BINS) atomicAdd(&bins[t], counts[t]);
}

int main() {
  static int in[N], bins[BINS], expected[BINS];
  for (int i = 0; i < N; ++i) {
    // Like the sum of two dice: most are in the middle.
    in[i] = i * 5 % 9 + i * 3 % 8;
    ++expected[in[i]];
  }

  int *d_in, *d_bins;
  cudaMalloc(&d_in, N * sizeof(int));
  cudaMalloc(&d_bins, BINS * sizeof(int));
  cudaMemcpy(d_in, in, N * sizeof(int), cudaMemcpyHostToDevice);
  cudaMemset(d_bins, 0, BINS * sizeof(int));

  int blocks = (N + BLOCK - 1) / BLOCK;
  histogram<<<blocks, BLOCK>>>(d_in, d_bins, N);
  cudaMemcpy(bins, d_bins, BINS * sizeof(int), cudaMemcpyDeviceToHost);

  int wrong = 0;
  for (int b = 0; b < BINS; ++b) wrong += bins[b] != expected[b];
  printf("%d of %d bins are wrong\n", wrong, BINS);

  cudaFree(d_in);
  cudaFree(d_bins);
  return wrong != 0;
}
