// Multiplies two matrices, tile by tile in shared memory.
#include <cstdio>

const int N = 16;  // A multiple of TILE.
const int TILE = 8;

__global__ void multiply(const float* a, const float* b, float* c) {
  __shared__ float tileA[TILE][TILE];
  __shared__ float tileB[TILE][TILE];
  int tx = threadIdx.x, ty = threadIdx.y;
  int col = blockIdx.x * TILE + tx;
  int row = blockIdx.y * TILE + ty;
  float sum = 0;
  for (int start = 0; start < N; start += TILE) {
    // Each thread fetches one cell of each tile.
    tileA[ty][tx] = a[row * N + start + tx];
    tileB[ty][tx] = b[(start + ty) * N + col];
    __syncthreads();
    for (int k = 0; k < TILE; ++k) {
      sum += tileA[ty][k] * tileB[k][tx];
    }
    // Nobody may refill a tile that is still in use.
    __syncthreads();
  }
  c[row * N + col] = sum;
}

float a[N][N], b[N][N], c[N][N], expected[N][N];

int main() {
  // Small whole numbers, whose sums are exact.
  for (int y = 0; y < N; ++y) {
    for (int x = 0; x < N; ++x) {
      a[y][x] = (x + 2 * y) % 5;
      b[y][x] = (3 * x + y) % 7;
    }
  }
  for (int y = 0; y < N; ++y) {
    for (int x = 0; x < N; ++x) {
      for (int k = 0; k < N; ++k) expected[y][x] += a[y][k] * b[k][x];
    }
  }

  float *d_a, *d_b, *d_c;
  cudaMalloc(&d_a, sizeof(a));
  cudaMalloc(&d_b, sizeof(b));
  cudaMalloc(&d_c, sizeof(c));
  cudaMemcpy(d_a, a, sizeof(a), cudaMemcpyHostToDevice);
  cudaMemcpy(d_b, b, sizeof(b), cudaMemcpyHostToDevice);

  dim3 block(TILE, TILE);
  dim3 grid(N / TILE, N / TILE);
  multiply<<<grid, block>>>(d_a, d_b, d_c);
  cudaMemcpy(c, d_c, sizeof(c), cudaMemcpyDeviceToHost);

  int wrong = 0;
  for (int y = 0; y < N; ++y) {
    for (int x = 0; x < N; ++x) wrong += c[y][x] != expected[y][x];
  }
  printf("%d of %d cells are wrong\n", wrong, N * N);

  cudaFree(d_a);
  cudaFree(d_b);
  cudaFree(d_c);
  return wrong != 0;
}
