// Sums a vector. Each block adds up its part in a tree.
#include <cstdio>

const int N = 250;
const int BLOCK = 64;  // A power of two.
const int BLOCKS = (N + BLOCK - 1) / BLOCK;

__global__ void reduce(const int* in, int* sums, int n) {
  __shared__ int partial[BLOCK];
  int t = threadIdx.x;
  int i = blockIdx.x * BLOCK + t;
  partial[t] = i < n ? in[i] : 0;
  __syncthreads();
  // Each round folds the upper half onto the lower.
  for (int half = BLOCK / 2; half > 0; half /= 2) {
    if (t < half) partial[t] += partial[t + half];
    __syncthreads();
  }
  if (t == 0) sums[blockIdx.x] = partial[0];
}

int main() {
  static int in[N], sums[BLOCKS], expected[BLOCKS];
  for (int i = 0; i < N; ++i) {
    in[i] = i % 7 + 1;
    expected[i / BLOCK] += in[i];
  }

  int *d_in, *d_sums;
  cudaMalloc(&d_in, N * sizeof(int));
  cudaMalloc(&d_sums, BLOCKS * sizeof(int));
  cudaMemcpy(d_in, in, N * sizeof(int), cudaMemcpyHostToDevice);

  reduce<<<BLOCKS, BLOCK>>>(d_in, d_sums, N);
  cudaMemcpy(sums, d_sums, BLOCKS * sizeof(int), cudaMemcpyDeviceToHost);

  int total = 0, wrong = 0;
  for (int b = 0; b < BLOCKS; ++b) {
    total += sums[b];
    wrong += sums[b] != expected[b];
  }
  printf("total %d; %d of %d sums are wrong\n", total, wrong, BLOCKS);

  cudaFree(d_in);
  cudaFree(d_sums);
  return wrong != 0;
}
