// Adds two vectors, with one thread for each element.
#include <cstdio>

const int N = 100;
const int BLOCK = 32;

__global__ void add(const float* a, const float* b, float* c, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  // The last block has more threads than elements.
  if (i < n) c[i] = a[i] + b[i];
}

int main() {
  static float a[N], b[N], c[N], expected[N];
  for (int i = 0; i < N; ++i) {
    a[i] = i;
    b[i] = 100 * (i % 4);
    expected[i] = a[i] + b[i];
  }

  float *d_a, *d_b, *d_c;
  cudaMalloc(&d_a, N * sizeof(float));
  cudaMalloc(&d_b, N * sizeof(float));
  cudaMalloc(&d_c, N * sizeof(float));
  cudaMemcpy(d_a, a, N * sizeof(float), cudaMemcpyHostToDevice);
  cudaMemcpy(d_b, b, N * sizeof(float), cudaMemcpyHostToDevice);

  int blocks = (N + BLOCK - 1) / BLOCK;
  add<<<blocks, BLOCK>>>(d_a, d_b, d_c, N);
  cudaMemcpy(c, d_c, N * sizeof(float), cudaMemcpyDeviceToHost);

  int wrong = 0;
  for (int i = 0; i < N; ++i) wrong += c[i] != expected[i];
  printf("%d of %d sums are wrong\n", wrong, N);

  cudaFree(d_a);
  cudaFree(d_b);
  cudaFree(d_c);
  return wrong != 0;
}
